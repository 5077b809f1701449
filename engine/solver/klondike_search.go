package solver

import "context"

// klondikeSearch is a depth-first search of layouts. It starts afresh in another
// order now and then, so that one early mistake cannot use up its time, and keeps
// what it has exhausted.
type klondikeSearch struct {
	klondikeDeal
	solver *Solver

	pause   int    // the count of positions at which this attempt ends
	whim    uint64 // changes the order of the steps, unless 0
	stopped bool
	waiting []klondikeStep
	line    []klondikeStep // of the last attempt, from its end backwards
}

// How the steps are ordered. The weights were fitted on deals 1 to 1000.
const (
	appealTurnsUp    = 40
	appealFaceDown   = 3 // for each card under the anchor
	appealEmptyPile  = 15
	appealTalonHome  = 10
	appealFreesNext  = 25 // a card from the talon lets an anchor move
	appealFreesLater = 14 // or would, after one more
	appealLooseCard  = -20
	appealWhims      = 32

	firstAttempt = 300 // positions
)

// decide searches from a settled layout.
func (k *klondikeSearch) decide(ctx context.Context, start layout, left func() int) Verdict {
	s := k.solver
	s.answers.reset()
	began := s.positions
	for attempt := uint64(0); ; attempt++ {
		k.pause = s.positions + min(left(), firstAttempt+(s.positions-began)/16)
		k.whim, k.waiting, k.line = attempt, k.waiting[:0], k.line[:0]
		if verdict := k.dive(ctx, start, 0); verdict != Undecided || k.stopped || left() <= 0 {
			return verdict
		}
	}
}

// dive is Unwinnable unless it finds a win that no other call has looked for. A
// winning line takes its next card from the talon out of the layout's reach, so
// the memory notes which cards have been tried, and a layout that is met again is
// searched only for the rest. A call that is cut short takes its note back, and
// so do all that led to it: the next attempt comes this way again.
func (k *klondikeSearch) dive(ctx context.Context, l layout, parentCode uint64) Verdict {
	if l.won() {
		return Winnable
	}
	s, key := k.solver, l.key()
	tried := lanes(s.answers.find(key))
	if (l.reach|floorLanes)&^tried == 0 {
		return Unwinnable
	}
	s.positions++
	k.stopped = !s.breathe(ctx, 3) || !k.note(key, tried|l.reach|floorLanes)
	if k.stopped {
		return Undecided
	}
	dug := (l.code^parentCode)>>talonBits != 0
	if tried == 0 && (dug && !k.diggable(l.code, k.moved(&l), l.anchors) || k.hopeless(&l)) {
		k.note(key, ^lanes(0))
		return Unwinnable
	}
	l.reach &^= tried
	verdict := Undecided
	if s.positions < k.pause {
		verdict = k.trySteps(ctx, &l)
	}
	if verdict == Undecided {
		k.note(key, tried)
	}
	return verdict
}

// note reports whether there was room.
func (k *klondikeSearch) note(key uint64, tried lanes) bool {
	memory := &k.solver.answers
	if memory.count > 0 {
		if slot := memory.slot(key); slot.question == key {
			slot.reach = draws(tried)
			return true
		}
	}
	return memory.add(answer{key, draws(tried)})
}

func (k *klondikeSearch) trySteps(ctx context.Context, l *layout) Verdict {
	first := len(k.waiting)
	k.waiting = k.steps(l, k.waiting)
	k.appraise(l, k.waiting[first:], &k.whim)
	for last := len(k.waiting) - 1; last >= first; last-- {
		best := last
		for i := first; i < last; i++ {
			if k.waiting[i].appeal > k.waiting[best].appeal {
				best = i
			}
		}
		step := k.waiting[best]
		k.waiting[best], k.waiting = k.waiting[last], k.waiting[:last]
		if verdict := k.dive(ctx, step.to, l.code); verdict != Unwinnable {
			k.line = append(k.line, step)
			return verdict
		}
	}
	return Unwinnable
}

// appraise fills in the appeal of each step from l, with errors unless whim is 0.
func (d *klondikeDeal) appraise(l *layout, steps []klondikeStep, whim *uint64) {
	for i := range steps {
		if *whim != 0 {
			*whim = mixA(*whim)
		}
		steps[i].appeal = d.appeal(l, &steps[i]) + int(*whim%appealWhims)
	}
}

// appeal guesses how good a step from l is.
func (d *klondikeDeal) appeal(l *layout, step *klondikeStep) (appeal int) {
	depth, next := d.depth[step.card.index()], &step.to
	switch {
	case l.anchors&step.card != 0 && depth > 0:
		return appealTurnsUp + appealFaceDown*depth
	case l.anchors&step.card != 0:
		return appealEmptyPile
	case l.talon&step.card == 0:
		return appealLooseCard
	case step.toHome:
		appeal = appealTalonHome
	}
	open, builders := next.open(), step.card.some().builders()
	if next.anchors&(next.fitting()&open.cards()|(builders&open.builders()).cards()) != 0 {
		return appeal + appealFreesNext
	}
	if next.anchors&(builders&next.reach.some()).builders().cards() != 0 {
		return appeal + appealFreesLater
	}
	return appeal
}

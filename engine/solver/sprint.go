package solver

import (
	"math/bits"
	"slices"

	"solitaire/engine"
)

// sprinter finds most FreeCell wins several times as fast as search does. It
// queues moves by an estimate, and makes only those that it expands, on a layout
// of its own. So it proves nothing: it gives up early, and its lines count only
// once the engine has replayed them.
type sprinter struct {
	table
	layouts  [sprintLength]sprintLayout
	expanded int
	seen     [4 * sprintLength]uint32
	crowd    [256]uint8 // by family

	steps  [16 * sprintLength]step
	queued int
	queue  buckets
}

const (
	sprintLength = 512
	// mostSteps is above the number of moves that any layout has.
	mostSteps = 256
)

// step is a move that waits to be made.
type step struct {
	parent, next uint16
	score        int16 // of the sprintLayout that it leads to
	move         engine.Move
	from         engine.Pile
}

// pace says what a sprint charges for, and how many layouts it expands.
type pace struct {
	// A layout's score, as in weights.
	cardInPlay, fixedCard, looseBlocker, usedPile, lowBase, usedCell, highCell, onFitting, onUrgent, step int
	// Credits for uncovering a card that fits a foundation, can move, takes a
	// cell's card or takes a run.
	showsFitting, showsMover, showsForCell, showsForRun int
	// Charges for splitting a run, and for each doubling of the layout's family.
	split, crowd int
	length       int
}

// paces are tried in turn. Each was fitted on the deals that those before it miss.
var paces = [...]pace{
	{cardInPlay: 5, fixedCard: 32, looseBlocker: 5, usedPile: 59, lowBase: 7, usedCell: 65, highCell: 4, onFitting: 3, onUrgent: 5, step: 9, showsFitting: 48, showsMover: 38, showsForCell: 17, showsForRun: 18, split: 38, crowd: 7, length: 150},
	{cardInPlay: 2, fixedCard: 21, looseBlocker: 9, usedPile: 85, lowBase: 3, usedCell: 42, highCell: 3, onFitting: 5, onUrgent: 5, step: 5, showsFitting: 28, showsMover: 40, showsForCell: 14, showsForRun: 10, split: 48, crowd: 17, length: 250},
	{cardInPlay: 7, fixedCard: 10, looseBlocker: 0, usedPile: 22, lowBase: 10, usedCell: 40, highCell: 3, onFitting: 4, onUrgent: -3, step: 2, showsFitting: 17, showsMover: 31, showsForCell: 7, showsForRun: 10, split: 33, crowd: 10, length: 512},
	{cardInPlay: 10, fixedCard: 10, looseBlocker: 4, usedPile: 40, lowBase: 10, usedCell: 30, highCell: 4, onFitting: 2, onUrgent: 1, step: 0, showsFitting: 20, showsMover: 20, showsForCell: 9, showsForRun: 14, split: 15, crowd: 20, length: 512},
}

// sprint returns a win, or else an Undecided Result.
func (s *Solver) sprint(p *engine.Position, left func() int) Result {
	if s.sprinter == nil {
		s.sprinter = new(sprinter)
	}
	for i := 0; i < len(paces) && left() > 0; i++ {
		line := s.sprinter.run(p, &paces[i], min(paces[i].length, left()))
		s.positions += s.sprinter.expanded
		if line != nil {
			return won(*p, line)
		}
		if s.sprinter.queue.empty() {
			break
		}
	}
	return Result{}
}

func (r *sprinter) run(p *engine.Position, pace *pace, length int) []engine.Move {
	r.expanded, r.queued = 0, 1
	r.queue.reset()
	clear(r.seen[:])
	clear(r.crowd[:])
	r.layouts[0] = r.lay(p, pace)
	r.expand()
	for !r.queue.empty() && r.expanded < length && r.queued < len(r.steps)-mostSteps {
		s := &r.steps[r.queue.first()]
		r.queue.pop(uint32(s.next))
		hash := r.layouts[s.parent].hashAfter(s.move)
		if !r.fresh(hash) {
			continue
		}
		l := &r.layouts[r.expanded]
		*l = r.layouts[s.parent]
		l.score, l.parent, l.move = s.score+int16(pace.step), s.parent, s.move
		r.carry(l, s.move, s.from)
		r.autoPlay(l)
		if l.fitting == 0 {
			return r.line(l)
		}
		if l.hash == hash || r.fresh(l.hash) {
			r.expand()
		}
	}
	return nil
}

func (r *sprinter) fresh(hash uint64) bool {
	slot, mark := &r.seen[hash%uint64(len(r.seen))], uint32(hash>>32)|1
	fresh := *slot != mark
	*slot = mark
	return fresh
}

// expand queues the moves from the latest layout.
func (r *sprinter) expand() {
	l := &r.layouts[r.expanded]
	var o openings
	r.survey(l, &o)
	size := &r.crowd[l.family]
	*size = min(*size, 254) + 1
	o.surcharge += r.pace.crowd * bits.Len8(*size)

	for cells := l.cells; cells != 0; cells &= cells - 1 {
		c := firstCard(cells)
		r.offer(l, &o, step{move: engine.Move{Card: c}, from: engine.Cell}, 1, r.charge(c, 1, onCell, 0), o.surcharge)
	}
	for pile, c := range l.top[:r.piles] {
		rest := l.piles[pile]
		for length, more := 1, c != engine.NoCard; more && length <= o.longestRun; length++ {
			under := l.under[c&63]
			rest, more = rest.Without(c), r.bases[c&63].Has(under)
			if length == 1 || r.bases[c&63]&o.tops != 0 || !more && o.empty.IsNumbered() {
				surcharge := o.surcharge - o.cover[pile]*length + r.uncovering(l, &o, under, more)
				r.offer(l, &o, step{move: engine.Move{Card: c}, from: engine.Pile(pile)}, length, r.charge(c, length, under, rest), surcharge)
			}
			c = under
		}
	}
	r.expanded++
}

// uncovering estimates what it is worth to show c.
func (r *sprinter) uncovering(l *sprintLayout, o *openings, c engine.Card, splitsRun bool) (surcharge int) {
	if l.fitting.Has(c) {
		surcharge -= r.pace.showsFitting
	}
	if o.forCells.Has(c) {
		surcharge -= r.pace.showsForCell
	}
	if splitsRun {
		return surcharge + r.pace.split
	}
	if o.forRuns.Has(c) {
		surcharge -= r.pace.showsForRun
	}
	if r.bases[c&63]&o.tops != 0 {
		surcharge -= r.pace.showsMover
	}
	return surcharge
}

// offer queues s to each place that takes its run. The run was charged so much
// where it lay; the surcharge counts only towards the order.
func (r *sprinter) offer(l *sprintLayout, o *openings, s step, length, charged, surcharge int) {
	c, score := s.move.Card, int(l.score)-charged
	under := l.under[c&63]
	if length == 1 && l.fitting.Has(c) {
		r.push(s, engine.Home, score-r.pace.cardInPlay, surcharge)
	}
	for bases := r.bases[c&63] & o.tops; bases != 0; bases &= bases - 1 {
		on := firstCard(bases)
		to := o.pileOf[on&63]
		r.push(s, to, score+r.charge(c, length, on, l.piles[to]), surcharge+o.cover[to]*length)
	}
	wholeRun := !r.bases[c&63].Has(under)
	if o.empty.IsNumbered() && under != engine.NoCard && (length == 1 || wholeRun && length <= o.longestRun/2) {
		r.push(s, o.empty, score+r.charge(c, length, engine.NoCard, 0), surcharge)
	}
	if o.freeCell && length == 1 && under != onCell {
		r.push(s, engine.Cell, score+r.charge(c, 1, onCell, 0), surcharge)
	}
}

func (r *sprinter) push(s step, to engine.Pile, score, surcharge int) {
	s.move.To, s.score, s.parent = to, int16(score), uint16(r.expanded)
	s.next = uint16(r.queue.push(uint32(r.queued), score+surcharge))
	r.steps[r.queued] = s
	r.queued++
}

func (r *sprinter) line(l *sprintLayout) []engine.Move {
	line := make([]engine.Move, 0, 64)
	for ; l != &r.layouts[0]; l = &r.layouts[l.parent] {
		line = append(line, l.move)
	}
	slices.Reverse(line)
	return line
}

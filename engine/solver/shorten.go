package solver

import (
	"context"

	"solitaire/engine"
)

// note is what shortening knows about the way to a position.
type note struct {
	moves   uint16 // single moves, with take-backs weighted
	contact uint16 // how far along the old line it last was
}

const (
	beamWidth = 24
	// What the beam charges, beside the model's score, for a card in the stock
	// and for each single move within a run shortcut.
	stockCard = 20
	extraMove = 2
	// takeBackMoves is how many such moves a take-back is as bad as.
	takeBackMoves = 6
)

// effort weighs presses, which cost a player time, above the single moves that
// make the score. A take-back is in a menu, and so takes two.
func effort(r Result) int { return 2*(len(r.Line)+r.takeBacks) + r.Moves }

// polish retraces a line twice: freely, and then closely. The model must keep the
// holds, and its moves must be presses.
func (s *Solver) polish(ctx context.Context, m model, p engine.Position, r Result) Result {
	for _, loyalty := range [...]int{0, 10} {
		r = easier(r, s.retrace(ctx, m, p, r.Line, loyalty))
	}
	return r
}

// easier returns other if it wins with less effort than r, which wins.
func easier(r, other Result) Result {
	if other.Verdict == Winnable && effort(other) < effort(r) {
		return other
	}
	return r
}

// retrace is a beam search, a press at a time, that keeps the best few positions
// and always the one furthest along the old line. So it takes any short cut that
// it comes across, and ends no later than that line. Falling a press behind the
// leader costs a position loyalty points: with many, the beam combs the line's
// surroundings; with none, it looks for another way altogether.
func (s *Solver) retrace(ctx context.Context, m model, start engine.Position, line []engine.Move, loyalty int) Result {
	s.seen.reset()
	s.notes.reset()
	defer func() { s.positions += s.seen.count() }()

	// The old line's positions are visits 1, 2, 3 and so on, so that a visit's
	// number is its contact. The beam's own visits have salted keys.
	const salt = 1
	p := start
	for _, press := range line {
		s.moves = m.focus(&p, s.moves[:0])
		p.Press(press, nil)
		if _, fresh := s.seen.add(m.key(&p), 0, press); fresh {
			s.notes.extend()
		}
		if s.full() {
			return Result{}
		}
	}
	onLine := uint32(s.seen.count())
	s.moves = m.focus(&start, s.moves[:0])
	leader := node{position: start}
	leader.visit, _ = s.seen.add(m.key(&start).then(salt), 0, engine.Move{})
	*s.notes.at(s.notes.extend()) = note{}

	beam := append(make([]node, 0, beamWidth), leader)
	var trace engine.Trace
	for presses := 1; presses <= len(line); presses++ {
		s.open.reset()
		lead, before := s.notes.at(leader.visit).contact, leader.visit
		for i := range beam {
			parent := &beam[i]
			if s.full() || !s.breathe(ctx, 2*len(s.moves)) {
				return Result{}
			}
			s.moves = m.focus(&parent.position, s.moves[:0])
			for _, press := range s.moves {
				if s.child, trace = parent.position, trace[:0]; !s.child.Press(press, &trace) {
					continue
				}
				k := m.key(&s.child)
				visit, fresh := s.seen.add(k.then(salt), parent.visit, press)
				if !fresh {
					continue
				}
				if s.child.Won() {
					return won(start, s.seen.line(visit))
				}
				n := s.notes.at(s.notes.extend())
				*n = *s.notes.at(parent.visit)
				n.moves += uint16(singleMoves(trace) + takeBackMoves*takeBacks(trace))
				if _, at := s.seen.find(k); at != 0 && at <= onLine {
					n.contact = uint16(at)
				}
				if n.contact > s.notes.at(leader.visit).contact {
					leader = node{position: s.child, visit: visit}
				}
				r := m.rate(&s.child)
				score := r.score + stockCard*r.stage + extraMove*(int(n.moves)-presses) + loyalty*(int(lead)-int(n.contact))
				s.open.push(&s.child, visit, 0, score)
			}
		}
		if beam = beam[:0]; leader.visit != before {
			beam = append(beam, leader)
		}
		for len(beam) < beamWidth && s.open.waiting > 0 {
			if s.open.pop(&s.parent); s.parent.visit != leader.visit {
				beam = append(beam, s.parent)
			}
		}
	}
	return Result{}
}

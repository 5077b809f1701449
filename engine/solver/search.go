package solver

import (
	"context"
	"math"
	"math/bits"
	"runtime"

	"solitaire/engine"
)

// A model is a way of looking at positions: which of them count as the same, and
// which look promising. Its moves all come from the engine.
type model interface {
	// focus prepares for the successors of p, and appends the moves to try.
	focus(p *engine.Position, moves []engine.Move) []engine.Move
	// play makes one of those moves on a copy of p, and reports whether it could.
	play(p *engine.Position, m engine.Move) bool
	// key identifies the position in focus or a successor of it.
	key(p *engine.Position) key
	// rate judges the position whose key was taken last.
	rate(p *engine.Position) rating
}

// A forecaster is a model that can tell where most moves lead without making them.
// The search makes such a move only if it comes to expand the result.
type forecaster interface {
	// foresee returns the key that a move from the position in focus leads to, if it can tell.
	foresee(p *engine.Position, m engine.Move) (k key, ok bool)
	// forecast rates the result of the move that was foreseen last.
	forecast() rating
}

// rating says when a position should be expanded.
type rating struct {
	stage  int    // its queue: the cards in the stock
	score  int    // lower is better
	family uint64 // shared by positions that differ only by shuffling cards about
}

// walk is one search's task.
type walk struct {
	model model
	bound int // positions
	// stepCost is added to a score for each move that led there.
	stepCost int
	// whim, unless 0, seeds errors of judgement.
	whim uint64
}

// outcome is how a search ended. Its verdict holds in the model, which need not
// be the game.
type outcome struct {
	verdict Verdict
	// best is the visit that won or else, the start aside, looked best; 0 if none.
	best uint32
	// improves reports whether best looked better than the start.
	improves bool
}

const (
	// breath is how many successors are tried, in about 150 µs, between giving way
	// to other goroutines and looking for cancellation.
	breath = 800
	// worstError is the most that a whim adds to a score or takes from it.
	worstError = 20
	// families is the size of the table that counts each family's positions.
	families = 1 << 11
)

// search expands every position that the model reaches from start, the most
// promising first, until one is won or a bound is met. Scores decide only the
// order: no position is ever dropped, so running out of them means that the
// model has no win.
func (s *Solver) search(ctx context.Context, w walk, start engine.Position) outcome {
	s.seen.reset()
	s.open.reset()
	clear(s.crowd[:])
	limit := s.positions + w.bound // a model may count positions of its own
	defer func() { s.positions += s.seen.count() }()

	s.moves = w.model.focus(&start, s.moves[:0])
	root, _ := s.seen.add(w.model.key(&start), 0, engine.Move{})
	if start.Won() {
		return outcome{verdict: Winnable, best: root}
	}
	first := w.model.rate(&start)
	s.open.push(&start, root, first.stage, first.score)

	var out outcome
	seer, _ := w.model.(forecaster)
	for lowest := math.MaxInt; s.open.waiting > 0; {
		if s.positions+s.seen.count() >= limit || s.full() || !s.breathe(ctx, len(s.moves)) {
			return out
		}
		s.open.pop(&s.parent)
		parent := &s.parent.position
		arrival := s.seen.visits.at(s.parent.visit)
		if s.parent.pending && !w.model.play(parent, arrival.move) {
			return out
		}
		if parent.Won() {
			return outcome{verdict: Winnable, best: s.parent.visit}
		}
		s.moves = w.model.focus(parent, s.moves[:0])
		for _, m := range s.moves {
			var k key
			next, pending := parent, false
			if seer != nil {
				k, pending = seer.foresee(parent, m)
			}
			if !pending {
				s.child, next = *parent, &s.child
				if !w.model.play(next, m) {
					continue
				}
				k = w.model.key(next)
			}
			visit, fresh := s.seen.add(k, s.parent.visit, m)
			if !fresh {
				continue
			}
			var r rating
			switch {
			case pending:
				r = seer.forecast()
			case next.Won():
				return outcome{verdict: Winnable, best: visit}
			default:
				r = w.model.rate(next)
			}
			r.score += w.stepCost * int(arrival.depth)
			if w.whim != 0 {
				r.score += int(mixA(k.a+w.whim)%(2*worstError+1)) - worstError
			}
			if overall := r.stage*scores + r.score; overall < lowest {
				lowest, out.best, out.improves = overall, visit, overall < first.stage*scores+first.score
			}
			s.open.push(next, visit, r.stage, r.score+s.crowding(r.family)).pending = pending
		}
	}
	out.verdict = Unwinnable
	return out
}

// crowding counts a position towards its family, and returns a penalty that
// grows with the family. Without it, a search spends its time on the countless
// arrangements of a good-looking dead end. The penalty stays clear of the highest
// score, where all order is lost and lines wander.
func (s *Solver) crowding(family uint64) int {
	size := &s.crowd[family%families]
	*size++
	return 5*bits.Len32(*size/4) + min(int(*size)/4, scores/3)
}

// giveWay yields now and then in a long loop that cannot be cancelled.
func giveWay(i int) {
	if i%(4*breath) == 4*breath-1 {
		runtime.Gosched()
	}
}

// breathe gives way to other goroutines now and then, so that a search never
// delays a press. It reports whether the search may go on.
func (s *Solver) breathe(ctx context.Context, work int) bool {
	if s.sinceBreath += work + 1; s.sinceBreath < breath {
		return true
	}
	s.sinceBreath = 0
	if s.GiveWay != nil {
		s.GiveWay()
	}
	return ctx.Err() == nil
}

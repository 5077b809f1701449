package solver

import (
	"context"

	"solitaire/engine"
)

// prove decides p within bound positions. Its Result has a Line or a Guess.
func (s *Solver) prove(ctx context.Context, p engine.Position, bound int) Result {
	before := s.positions
	left := func() int { return bound - (s.positions - before) }
	if ctx.Err() != nil {
		return Result{Guess: firstOf(p.DistinctMoves(nil))}
	}
	r := methodFor(&p).prove(ctx, s, p, left)
	if r.Verdict == Undecided && r.Guess == (engine.Move{}) {
		r.Guess = firstOf(p.DistinctMoves(nil))
	}
	return r
}

func firstOf(line []engine.Move) engine.Move {
	if len(line) == 0 {
		return engine.Move{}
	}
	return line[0]
}

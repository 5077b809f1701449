package solver

import (
	"context"

	"solitaire/engine"
)

// Turn is where a game turned from winnable to lost, as indices into its history.
// The positions between the two are undecided.
type Turn struct {
	// LastWinnable is the latest position proved winnable, or -1.
	LastWinnable int
	// FirstLost is the earliest position proved lost, or -1.
	FirstLost int
	// Better has a shortened line that wins from LastWinnable. It is Undecided if
	// there is no such position, or if it was only known and the search finds none.
	Better Result
}

// Review finds the turn of a game, from its positions in order and the index of
// one that is known to be winnable, or -1. The last may be lost, winnable or won.
func (s *Solver) Review(ctx context.Context, history []engine.Position, known int) Turn {
	if len(history) == 0 {
		return Turn{LastWinnable: -1, FirstLost: -1}
	}
	return s.review(ctx, history, known, methodFor(&history[0]).reviewBound())
}

// reviewer closes in on the turn. Whatever leads to a winnable position is
// winnable, so each verdict settles all on one side of it.
type reviewer struct {
	solver   *Solver
	history  []engine.Position
	winnable int
	lost     int
	better   Result // from winnable, unless that was only known
}

// review goes in rounds of ever larger searches, so that the cheap verdicts narrow
// the gap before anything is spent on the dear ones. In all it searches about
// twice bound.
func (s *Solver) review(ctx context.Context, history []engine.Position, known, bound int) Turn {
	r := reviewer{solver: s, history: history, winnable: min(known, len(history)-1), lost: len(history)}
	for _, round := range [...]struct{ share, doubts int }{{256, 8}, {32, 4}, {6, 2}, {1, 1}} {
		r.narrow(ctx, bound/round.share, round.doubts, 2*bound)
	}
	turn := Turn{LastWinnable: r.winnable, FirstLost: r.lost}
	if r.lost == len(history) {
		turn.FirstLost = -1
	}
	if r.winnable >= 0 && r.better.Verdict != Winnable {
		r.better = s.prove(ctx, history[r.winnable], methodFor(&history[0]).hintBound())
	}
	if better := s.counted(r.better); better.Verdict == Winnable {
		turn.Better = s.Shorten(ctx, history[r.winnable], better)
	}
	return turn
}

// narrow bisects the gap until so many searches have been undecided. Such a
// search says nothing of its neighbours, so both sides of it stay in question.
func (r *reviewer) narrow(ctx context.Context, bound, doubts, total int) {
	undecided := map[int]bool{}
	for len(undecided) < doubts && r.solver.positions < total && ctx.Err() == nil {
		i, found := r.untried(undecided)
		if !found {
			return
		}
		switch result := r.solver.prove(ctx, r.history[i], min(bound, total-r.solver.positions)); result.Verdict {
		case Winnable:
			r.winnable, r.better = i, result
		case Unwinnable:
			r.lost = i
		case Undecided:
			undecided[i] = true
		}
	}
}

// untried returns the middle of the gap's longest stretch without an undecided position.
func (r *reviewer) untried(undecided map[int]bool) (middle int, found bool) {
	longest, length := 0, 0
	for i := r.winnable + 1; i < r.lost; i++ {
		length++
		if undecided[i] {
			length = 0
		}
		if length > longest {
			longest, middle = length, i-length/2
		}
	}
	return middle, longest > 0
}

package solver

import (
	"context"

	"solitaire/engine"
)

// A method is all that the solver knows about one family of games.
type method interface {
	// covers reports whether the method's proofs are sound for p. It compares all
	// of the mechanics with a literal, so that one which is new or has changed is
	// not covered until someone has checked the argument.
	covers(p *engine.Position) bool
	// prove decides p, adding its work to s.positions until left is used up.
	prove(ctx context.Context, s *Solver, p engine.Position, left func() int) Result
	// shorten looks for a better line than that of r, which wins p.
	shorten(ctx context.Context, s *Solver, p engine.Position, r Result) Result
	// dead is Dead for a position that is not won.
	dead(p engine.Position) bool
	// turn returns a player's next presses, or none if it gives up. It is handed a
	// Blind position, and the presses after one that shows a card are not made.
	turn(ctx context.Context, s *Solver, who player, blind engine.Position) []engine.Move
	// hintBound is how many positions prove searches in well under a second.
	hintBound() int
	// reviewBound is the most that a review spends on one position, and half of
	// what it spends in all.
	reviewBound() int
}

// methodFor is the one place where a game is matched with its proofs.
func methodFor(p *engine.Position) method {
	for _, m := range [...]method{
		faceUp{},
		assembly{},
		klondike{},
		tommy{},
	} {
		if m.covers(p) {
			return m
		}
	}
	return exact{}
}

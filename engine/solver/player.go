package solver

import (
	"context"

	"solitaire/engine"
)

// player plays as a person might, knowing only the cards that are face up. Before
// each draw it thinks through a few moves and makes those that leave the best
// position. When no card is hidden, it thinks harder and looks for a win.
type player struct {
	glance int    // positions thought through before a draw
	study  int    // and when no card is hidden
	whim   uint64 // 0 for a player without errors of judgement
}

// steadyPlayer vouches that a deal can be won without knowing the stock.
func steadyPlayer() player { return player{glance: 60, study: 400} }

// casualPlayer returns the nth of the players, from 0, whose wins grade a deal.
func casualPlayer(n int) player { return player{glance: 8, study: 1300, whim: uint64(n) + 1} }

// patience is the presses after which a player takes no further turn.
const patience = 300

// play lets a player play p out. It returns the line that won, or nil.
func (s *Solver) play(ctx context.Context, who player, p engine.Position) []engine.Move {
	if line, wins := s.playOut(ctx, who, p); wins {
		return line
	}
	return nil
}

// playOut returns all that a player presses. This is what keeps every player from
// seeing a hidden card: it is shown only Blind positions, and thinks again whenever
// a card comes to light.
func (s *Solver) playOut(ctx context.Context, who player, p engine.Position) (line []engine.Move, wins bool) {
	for m := methodFor(&p); !p.Won() && len(line) < patience && ctx.Err() == nil; {
		presses, unseen := m.turn(ctx, s, who, p.Blind()), p.Unseen()
		if len(presses) == 0 {
			break
		}
		for i := 0; i < len(presses) && p.Unseen() == unseen; i++ {
			p.Press(presses[i], nil)
			line = append(line, presses[i])
		}
	}
	return line, p.Won()
}

package play

import (
	"context"
	"slices"
	"strings"

	"solitaire/engine"
	"solitaire/engine/solver"
)

// onlyJudged begins stored advice that is a verdict and nothing more.
const onlyJudged = "judged "

// Advice is what the solver said of the current position. It is stored, so that
// a double tap or a restart shows it again.
type Advice struct {
	Given   bool
	Judged  bool // only the verdict was asked for
	Verdict solver.Verdict
	Move    *engine.Choice // the next press of a winning line or, if undecided, a guess
	Back    int            // unless winnable: how many moves Rewind takes back, or 0 if it cannot help
}

// Advice returns the advice that stands.
func (g *Game) Advice() Advice {
	verdict, judged := strings.CutPrefix(g.Game.Advice, onlyJudged)
	a := Advice{Given: verdict != "", Judged: judged}
	switch verdict {
	case solver.Winnable.String():
		a.Verdict = solver.Winnable
	case solver.Unwinnable.String():
		a.Verdict = solver.Unwinnable
	}
	if !a.Given || judged {
		return a
	}
	if a.Verdict != solver.Winnable {
		if presses := g.lastKnownWinnable(); presses >= 0 {
			a.Back = len(g.Play.Moves()) - len(g.Play.MovesUpTo(presses))
		}
	}
	position, trial := g.Play.Position(), g.Play.Position()
	if hint := movesOf(g.Hint); len(hint) == 1 && trial.Press(hint[0], nil) {
		a.Move = new(position.Describe(hint[0]))
	}
	return a
}

// Dead reports whether a small search proves that the game can go no further.
func (g *Game) Dead() bool { return !g.Over() && solver.Dead(g.Play.Position()) }

// HasWayBack reports whether Rewind is sure to find a position that can be won.
func (g *Game) HasWayBack() bool { return len(g.Solution) > 0 || len(g.Line) > 0 }

func (g *Game) clearAdvice() { g.Game.Advice, g.Hint = "", nil }

func (g *Game) setAdvice(verdict solver.Verdict, moves ...engine.Move) {
	g.Assisted, g.Game.Advice, g.Hint = true, verdict.String(), engine.EncodeMoves(moves)
}

// movesOf reads stored moves that only guide the player, so that unreadable ones are none.
func movesOf(stored []byte) []engine.Move {
	moves, _ := engine.DecodeMoves(stored)
	return moves
}

// walk visits each position on the stored ways from the deal to a win, with the
// press that follows it and whether the solver chose that press. The latest
// line comes last.
func (g *Game) walk(visit func(p *engine.Position, next engine.Move, bySolver bool)) {
	along := func(lead, line []engine.Move) {
		if len(line) == 0 {
			return
		}
		p := g.Play.Rules.Deal(g.Play.Deck)
		for i, m := range slices.Concat(lead, line) {
			visit(&p, m, i >= len(lead))
			p.Press(m, nil)
		}
	}
	along(nil, movesOf(g.Solution))
	along(movesOf(g.Lead), movesOf(g.Line))
}

// nextOnWay looks the current position up on the stored ways to a win. Taking
// its last appearance there is what keeps hints from going in circles.
func (g *Game) nextOnWay() (next engine.Move, found, bySolver bool) {
	now := g.Play.Position()
	g.walk(func(p *engine.Position, m engine.Move, solvers bool) {
		if *p == now && (solvers || !bySolver) {
			next, found, bySolver = m, true, solvers
		}
	})
	return next, found, bySolver
}

// lastKnownWinnable returns the most presses that can be kept while staying on
// a stored way to a win, or -1.
func (g *Game) lastKnownWinnable() int {
	winnable := map[engine.Position]bool{}
	g.walk(func(p *engine.Position, _ engine.Move, _ bool) { winnable[*p] = true })
	for presses, p := range slices.Backward(g.Play.History()) {
		if winnable[p] {
			return presses
		}
	}
	return -1
}

// follow stores a line that wins after some of the game's presses.
func (g *Game) follow(presses int, found solver.Result) {
	if presses == 0 && len(g.Solution) == 0 {
		g.Solution, g.Par = engine.EncodeMoves(found.Line), found.Moves
	}
	g.Lead, g.Line = engine.EncodeMoves(g.Play.MovesUpTo(presses)), engine.EncodeMoves(found.Line)
}

func (s *Session) advise(ctx context.Context, g *Game) error {
	next, onWay, bySolver := g.nextOnWay()
	if bySolver {
		g.setAdvice(solver.Winnable, next)
		return nil
	}
	if earlier := g.Advice(); earlier.Given && !earlier.Judged {
		return nil // searches repeat exactly, so another would say the same
	}
	return s.search(ctx, func(search *solver.Solver) error {
		switch result := search.Hint(ctx, g.Play.Position()); {
		case result.Verdict == solver.Winnable:
			g.follow(g.Play.Presses(), result)
			g.setAdvice(solver.Winnable, result.Line[0])
		case onWay:
			g.setAdvice(solver.Winnable, next)
		case result.Verdict == solver.Unwinnable:
			turn := search.Review(ctx, g.Play.History(), g.lastKnownWinnable())
			if turn.Better.Verdict == solver.Winnable {
				g.follow(turn.LastWinnable, turn.Better)
			}
			g.setAdvice(solver.Unwinnable)
		default:
			g.setAdvice(solver.Undecided, g.freshGuess(result.Guess))
		}
		return ctx.Err()
	})
}

func (s *Session) judge(ctx context.Context, g *Game) error {
	if g.Game.Advice != "" {
		return nil
	}
	verdict := solver.Winnable
	if _, onWay, _ := g.nextOnWay(); !onWay {
		err := s.search(ctx, func(search *solver.Solver) error {
			verdict = search.Judge(ctx, g.Play.Position()).Verdict
			return ctx.Err()
		})
		if err != nil {
			return err
		}
	}
	g.Assisted, g.Game.Advice = true, onlyJudged+verdict.String()
	return nil
}

// freshGuess swaps a guess that leads back to an earlier position for a move
// that does not, if there is one.
func (g *Game) freshGuess(guess engine.Move) engine.Move {
	now, history := g.Play.Position(), g.Play.History()
	for _, m := range now.Moves([]engine.Move{guess}) {
		if next := now; next.Press(m, nil) && !slices.Contains(history, next) {
			return m
		}
	}
	return guess
}

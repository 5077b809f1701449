package solver

import (
	"context"

	"solitaire/engine"
)

// assembly is the method for games with one pass through a stock, in which suits
// never matter and each pile is a single run.
type assembly struct{ exact }

func (assembly) covers(p *engine.Position) bool {
	proved := engine.Mechanics{
		Piles: uint8(p.Piles()), Build: engine.AnySuit, Runs: engine.Singly, TakeBacks: true,
		Stock: engine.OnePass, DrawCount: 1, Safe: engine.Always, Finish: engine.NoFinish,
	}
	if p.Mechanics() != proved {
		return false
	}
	for pile := range p.Piles() {
		for c := p.Top(pile); p.Under(c) != engine.NoCard; c = p.Under(c) {
			if !p.InRun(c) {
				return false
			}
		}
	}
	return true
}

// prove takes turns between the tally game and a hunt for a win, each with more
// room than before. A finished tally game proves the loss or else prunes the hunt.
// The hunt ignores holds and the piles' order until it runs out of positions
// without them; with both, it is the exact search.
func (assembly) prove(ctx context.Context, s *Solver, p engine.Position, left func() int) (r Result) {
	const firstLook, firstHunt = 100, 6000
	usedPileCharges := [...]int{-pileCard, 20, 8}
	m, looser := newSuitless(&p), s.newTallyGame(ctx, &p)
	stock := len(p.Cards(engine.Stock))
	for round, look, hunt := 0, firstLook, firstHunt; left() > 0 && ctx.Err() == nil; round++ {
		looser.allowance = min(look, left())
		verdict := looser.judge(&p, stock)
		if verdict == Unwinnable {
			return Result{Verdict: Unwinnable}
		}
		if verdict == Winnable || s.answers.full() {
			m.tally, looser.allowance = looser, left()/2
		}
		// A deal that defeats one way of judging positions is often easy for another.
		m.usedPile = usedPileCharges[round%len(usedPileCharges)]
		out := s.search(ctx, walk{model: m, bound: min(hunt, left()), stepCost: 1 - round%2}, p)
		if r.Guess == (engine.Move{}) {
			r.Guess = firstOf(s.seen.line(out.best))
		}
		switch {
		case out.verdict == Winnable:
			return won(p, s.seen.line(out.best))
		case out.verdict == Undecided && s.full() && m.tally != nil:
			return r
		case out.verdict == Undecided:
			hunt *= 2
			if round > 0 {
				look = 3 * hunt
			}
		case m.ordered:
			return Result{Verdict: Unwinnable}
		case !m.holds && s.lostByHand(ctx, m, p, min(4*hunt, left())):
			return Result{Verdict: Unwinnable}
		case !m.holds:
			m.holds = true
		default:
			m.ordered = true
		}
	}
	return r
}

// lostByHand searches the game without automatic play. That contains every real
// line, since each automatic move can be made by hand, and in it neither holds nor
// the piles' order matter, so the hunt's key is exact.
func (s *Solver) lostByHand(ctx context.Context, hunt *suitless, p engine.Position, bound int) bool {
	p.HoldAll()
	return s.search(ctx, walk{model: hunt, bound: bound}, p).verdict == Unwinnable
}

func (assembly) shorten(ctx context.Context, s *Solver, p engine.Position, r Result) Result {
	m := newSuitless(&p)
	m.holds, m.longDraws = true, true
	return s.polish(ctx, m, p, withLongDraws(p, r))
}

func (assembly) dead(p engine.Position) bool {
	if p.Top(engine.Stock) != engine.NoCard {
		return false
	}
	m := newSuitless(&p)
	m.ordered = true
	return newDeadSearch(&p).stuck(m, p)
}

// turn goes up to a draw, or up to the win.
func (assembly) turn(ctx context.Context, s *Solver, who player, blind engine.Position) []engine.Move {
	visible, canDraw := blind.WithoutStock(), blind.Top(engine.Stock) != engine.NoCard
	m := newSuitless(&visible)
	m.modest = canDraw || who.whim != 0
	m.usedPile = 20 // an empty pile is worth much to one who cannot see what is coming
	w := walk{model: m, bound: who.study, stepCost: 4, whim: who.whim}
	if canDraw {
		w.bound = who.glance
	}
	out := s.search(ctx, w, visible)
	switch {
	case canDraw && out.improves:
		return append(s.seen.line(out.best), engine.Draw())
	case canDraw:
		return []engine.Move{engine.Draw()}
	case out.verdict != Winnable:
		return nil
	}
	return s.seen.line(out.best)
}

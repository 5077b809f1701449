package solver

import (
	"context"

	"solitaire/engine"
)

// faceUp is the method for games with every card face up, a foundation for each
// suit and cautious automatic play, with or without cells.
type faceUp struct{ exact }

func (faceUp) covers(p *engine.Position) bool {
	m := p.Mechanics()
	anySuit := engine.Mechanics{
		Piles: m.Piles, Cells: m.Cells, Build: engine.AnySuit, Runs: engine.ByShortcut,
		BySuit: true, TakeBacks: true, Safe: engine.TwoAbove, Finish: engine.WhenSorted,
	}
	byColour := engine.Mechanics{
		Piles: m.Piles, Cells: m.Cells, Build: engine.OtherColour, Runs: engine.ByShortcut,
		BySuit: true, TakeBacks: false, Safe: engine.ByColour, Finish: engine.WhenSorted,
	}
	return (m == anySuit || m == byColour) && p.Unseen() == 0
}

func (faceUp) hintBound() int { return 450_000 }

// prove searches with the suits of loose cards ignored, and names only
// those cards whose suits turn out to matter. These are the steps by which an
// exhausted search proves a loss.
//
// 1. Holds do not matter, and nor does it hurt to send a due card home. Take any
// winning line, and keep each card at home from when it is first due and
// uncovered. Only a card one rank lower could be put on it, and that one fits its
// foundation and is due too, so it goes home instead. The line still wins, and
// is a line of released positions: no holds, automatic play run out. The safe rule
// by colour has the same property: a card that builds on a due one is due.
//
// 2. The order of the piles and of the cells does not matter: a due card stays due,
// so automatic play sends the same cards home in any order. Where colours count,
// every card is named, and the argument ends here.
//
// 3. Positions with one key allow the same moves among piles and cells, the same
// take-backs and the same moves home, except where an unnamed loose card goes
// home from the top in one and lies elsewhere in the other. An exchange supplies
// exactly that move.
//
// 4. The automatic play after such matching moves sends the same cards home,
// since a due card in a run, or anchoring one, is covered only by due cards. The
// results can differ only in where the remaining loose cards of rank Spent lie.
// Nothing loose is lower, so they are all on top, and single moves that cause no
// automatic play take them to each other's places.
//
// So with exchanges, or when none was missed, the search reaches the key of every
// position on a winning line. A win counts only if it used no exchange. If it did
// use some, those cards are named and the search starts again.
func (faceUp) prove(ctx context.Context, s *Solver, p engine.Position, left func() int) (r Result) {
	if p.Mechanics().Build == engine.OtherColour {
		if r := s.sprint(&p, left); r.Verdict == Winnable {
			return r
		}
	}
	start := p
	start.Release(nil)
	style := styleOf(&p)
	m := newSuited(&start, &style.weights)
	for {
		m.missed = 0
		out := s.search(ctx, walk{model: m, bound: left(), stepCost: style.step}, start)
		line := s.seen.line(out.best)
		exchanged := exchangedCards(line)
		switch {
		case out.verdict == Winnable && exchanged == 0:
			if r := won(p, line); r.Verdict == Winnable {
				return r
			}
			return won(p, spellOut(p, line))
		case out.verdict == Unwinnable && (m.exchanges || m.missed == 0):
			return Result{Verdict: Unwinnable}
		case !m.exchanges && r.Guess == engine.Move{}:
			r.Guess = firstOf(spellOut(p, line))
		}
		if out.verdict == Undecided {
			return r
		}
		m.named |= exchanged
		m.exchanges = !m.exchanges
	}
}

func exchangedCards(line []engine.Move) (cards engine.CardSet) {
	for _, m := range line {
		if m.To >= exchangeWith {
			cards = cards.With(m.Card)
		}
	}
	return cards
}

func (faceUp) shorten(ctx context.Context, s *Solver, p engine.Position, r Result) Result {
	m := newSuited(&p, &shorteningWeights)
	m.named, m.literal = everyCard, true
	return s.polish(ctx, m, p, r)
}

// The steps at prove carry over: none of them leaves fewer cards home.
func (faceUp) dead(p engine.Position) bool {
	search := newDeadSearch(&p)
	p.Release(nil)
	m := newSuited(&p, &styleOf(&p).weights)
	for search.stuck(m, p) {
		if m.missed == 0 {
			return true
		}
		m.named, m.missed = m.named|m.missed, 0
	}
	return false
}

func (faceUp) turn(ctx context.Context, s *Solver, who player, p engine.Position) []engine.Move {
	start := p
	start.Release(nil)
	style := styleOf(&p)
	out := s.search(ctx, walk{model: newSuited(&start, &style.weights), bound: style.study, whim: who.whim}, start)
	if out.verdict != Winnable {
		return nil
	}
	return spellOut(p, s.seen.line(out.best))
}

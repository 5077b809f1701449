package solver

import (
	"context"
	"math/bits"
	"slices"

	"solitaire/engine"
)

// A tally counts, four bits to a rank, the cards on the piles and foundations of
// a suitless game, and forgets where they lie. Moves among piles and
// foundations, holds and automatic play leave it as it is. Only a card that
// leaves the waste changes it.
type tally uint64

func tallyOf(c engine.Card) tally { return 1 << (4 * c.Rank()) }

func placedTally(p *engine.Position) (placed tally) {
	for pile := range engine.Waste {
		for c := p.Top(pile); c != engine.NoCard; c = p.Under(c) {
			placed += tallyOf(c)
		}
	}
	return placed
}

func (t tally) count(r engine.Rank) int { return int(t >> (4 * r & 63) & 15) }

// admits reports whether any layout of these cards has a place for c.
//
// Piles and foundations are all unbroken runs of ranks, and a foundation's
// starts at the ace. So where a rank above the ace outnumbers the rank below by
// n, at least n piles have it on top. If those piles, summed over the ranks, are
// all the piles there are, then none is empty, no other rank is on top, and no
// run ends just below a rank that is as numerous, since that would take one more
// pile. That leaves a pile showing a rank above c that outnumbers c's, or a
// foundation that ends just below c at a rank that does.
func (t tally) admits(c engine.Card, piles int) bool {
	r := c.Rank()
	if r == engine.Ace || t.count(r+1) > t.count(r) {
		return true
	}
	for below := engine.Ace; below < engine.King; below++ {
		piles -= max(0, t.count(below+1)-t.count(below))
	}
	return piles > 0 || t.count(r-1) > t.count(r) && t.hasAllBelow(r)
}

func (t tally) hasAllBelow(r engine.Rank) bool {
	for below := engine.Ace; below < r; below++ {
		if t.count(below) == 0 {
			return false
		}
	}
	return true
}

// welcomes reports whether c, on top of the waste, may as well leave it at once.
//
// While c waits, only the cards in the stock can join its rank in the tally. If
// the rank above outnumbers those too, or the rank below does and no lower one is
// missing, then each of them is admitted whenever it comes. Counting c early then
// never takes a pile, and spoils no test in admits for another rank.
func (t tally) welcomes(c engine.Card, stock tally) bool {
	r := c.Rank()
	most := t.count(r) + stock.count(r)
	return r == engine.Ace || t.count(r+1) > most || t.count(r-1) > most && t.hasAllBelow(r)
}

// draws is a set of places in the stock, each that of the next card to be drawn.
type draws uint64

func (d draws) first() int { return bits.TrailingZeros64(uint64(d)) }

// tallyGame is a looser game in which a card may leave the waste whenever the
// tally admits it. Every real line is a line of this game too, so if the waste
// and stock cannot be emptied here, the real game is lost.
//
// What happens above a card of the waste does not depend on the cards beneath,
// so the search remembers only the draws and the tally, and never the waste,
// whose variety is what defeats a search of real positions.
type tallyGame struct {
	solver *Solver
	ctx    context.Context
	piles  int
	// The stock ends at lastDraw however much of it is left, so that the answers
	// for one position of a game serve the others.
	stock   [lastDraw]engine.Card
	undrawn [lastDraw + 1]tally
	// allowance is how many more answers may be worked out. An answer for which
	// it did not last is never kept or used.
	allowance int
	cutShort  bool
}

const lastDraw = engine.DeckSize

// newTallyGame keeps the answers that the solver has if they are about this stock.
func (s *Solver) newTallyGame(ctx context.Context, start *engine.Position) *tallyGame {
	g := &tallyGame{solver: s, ctx: ctx, piles: int(start.Piles())}
	stock := start.Cards(engine.Stock)
	for i, c := range stock {
		next := lastDraw - 1 - i
		g.stock[next], g.undrawn[next] = c, g.undrawn[next+1]+tallyOf(c)
	}
	earlier := s.answers.stock
	shared := min(len(stock), len(earlier))
	if s.answers.piles != g.piles || !slices.Equal(stock[:shared], earlier[:shared]) || s.answers.full() {
		s.answers.reset()
	}
	if len(stock) > len(s.answers.stock) {
		s.answers.stock, s.answers.piles = stock, g.piles
	}
	return g
}

// judge takes the start, or a position that follows from it, with that many cards
// in its stock. Winnable means only that the looser game is. After Undecided, a
// call with a new allowance goes on from where this one stopped.
func (g *tallyGame) judge(p *engine.Position, stock int) Verdict {
	g.cutShort = false
	next := lastDraw - stock
	base := placedTally(p) + g.undrawn[next]
	reach := g.excursions(next, base)
	for c := p.Top(engine.Waste); c != engine.NoCard && reach != 0; c = p.Under(c) {
		reach = g.remove(c, reach, base)
		base += tallyOf(c)
		g.solver.sinceBreath++
	}
	switch {
	case g.cutShort:
		return Undecided
	case reach>>lastDraw == 0:
		return Unwinnable
	}
	return Winnable
}

// excursions returns the draws at which the waste can be as it is now, after next
// draws. Base counts every card that is not in the waste.
func (g *tallyGame) excursions(next int, base tally) draws {
	if next == lastDraw || g.cutShort {
		return 1 << next
	}
	c, now := g.stock[next], base-g.undrawn[next]
	if now.welcomes(c, g.undrawn[next+1]) {
		return 1<<next | g.excursions(next+1, base)
	}
	question := uint64(now) | uint64(next+1)<<56
	if reach := g.solver.answers.find(question); reach != 0 {
		return reach
	}
	if g.allowance <= 0 || !g.solver.breathe(g.ctx, 0) {
		g.cutShort = true
		return 0
	}
	buried := base - tallyOf(c)
	reach := 1<<next | g.remove(c, g.excursions(next+1, buried), buried)
	if g.cutShort || !g.solver.answers.add(answer{question, reach}) {
		g.cutShort = true
		return 0
	}
	g.allowance--
	g.solver.positions++
	return reach
}

// remove takes c from the top of the waste at any of those draws, and returns
// the draws at which the card beneath it can be on top.
func (g *tallyGame) remove(c engine.Card, at draws, base tally) (reach draws) {
	// A draw that is already in reach has had its excursions counted.
	for ; at != 0; at &= (at - 1) &^ reach {
		if next := at.first(); (base - g.undrawn[next]).admits(c, g.piles) {
			reach |= g.excursions(next, base+tallyOf(c))
		}
	}
	return reach
}

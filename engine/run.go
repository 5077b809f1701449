package engine

import (
	"math"
	"slices"
)

// room is what a run shortcut can park cards in.
type room struct {
	cells int
	piles pileSet
}

// cards is the longest run that can cross.
func (r room) cards() int { return (r.cells + 1) << r.piles.count() }

// roomFor returns the free cells, and the empty piles besides the destination.
func (p *Position) roomFor(to Pile) room {
	r := room{cells: p.FreeCells()}
	for pile, c := range p.top[:p.Piles()] {
		if c == NoCard && Pile(pile) != to {
			r.piles |= 1 << pile
		}
	}
	return r
}

// run appends a pile's top cards for as long as each is built on the next.
func (p *Position) run(pile Pile, cards []Card) []Card {
	for c := p.top[pile]; c != NoCard; c = p.under[c] {
		cards = append(cards, c)
		if !p.InRun(c) {
			break
		}
	}
	return cards
}

// Shortcuts appends the run shortcuts worth offering, for which there is room.
// An empty pile is offered only whole runs, and not one that is a whole pile.
// Press may still refuse one in which a held card loses its place.
func (p *Position) Shortcuts(presses []Move) []Move {
	if p.rules.Runs != ByShortcut {
		return presses
	}
	spare := p.roomFor(Home)
	longest := spare.cards()
	if longest == 1 {
		return presses
	}
	var t targets
	t.survey(p, true)
	for _, c := range p.top[:p.Piles()] {
		for depth := 1; depth < longest && p.InRun(c); depth++ {
			c = p.under[c]
			onto := t.taking(c)
			if depth >= longest/2 || p.InRun(c) || p.under[c] == NoCard {
				onto &^= t.empty
			}
			presses = appendMoves(presses, c, false, onto, false)
		}
	}
	return presses
}

// shortcut plays the single moves that carry m's card and the run on it across.
func (p *Position) shortcut(m Move, trace *Trace) bool {
	from, depth := p.Locate(m.Card)
	if _, ok := p.target(m, from); !ok || !from.IsNumbered() || !m.To.IsNumbered() {
		return false
	}
	var space [King]Card
	run, spare := p.run(from, space[:0]), p.roomFor(m.To)
	if depth >= len(run) || depth >= spare.cards() {
		return false
	}
	// A held card can be left without the card that it was to land on, so the
	// shortcut is played on a copy.
	next, traced := *p, 0
	if trace != nil {
		traced = len(*trace)
	}
	if !next.carry(run[:depth+1], m.To, spare, trace) {
		if trace != nil {
			*trace = (*trace)[:traced]
		}
		return false
	}
	*p = next
	return true
}

// carry moves a run, listed from the top down, by parking its upper part in the
// cells or on a spare pile.
func (p *Position) carry(run []Card, to Pile, spare room, trace *Trace) bool {
	if len(run) <= spare.cells+1 {
		return p.carryByCells(run, to, trace)
	}
	upper, others := cheapestSplit(len(run), spare), room{spare.cells, spare.piles.withoutFirst()}
	return p.carry(run[:upper], spare.piles.first(), others, trace) &&
		p.carry(run[upper:], to, others, trace) &&
		p.carry(run[:upper], to, others, trace)
}

// carryByCells skips cards that go home on the way, and so everything after a win.
func (p *Position) carryByCells(run []Card, to Pile, trace *Trace) bool {
	for _, c := range run[:len(run)-1] {
		if !p.isHome(c) && !p.Play(Move{c, Cell}, trace) {
			return false
		}
	}
	for _, c := range slices.Backward(run) {
		if !p.isHome(c) && !p.Play(Move{c, to}, trace) {
			return false
		}
	}
	return true
}

// cheapestSplit returns how many cards to park on a spare pile so that the run
// crosses in the fewest moves, since each one counts in the player's score.
func cheapestSplit(cards int, spare room) (upper int) {
	others := room{spare.cells, spare.piles.withoutFirst()}
	most, best := others.cards(), math.MaxInt
	for parked := max(1, cards-most); parked < cards && parked <= most; parked++ {
		if cost := 2*carryCost(parked, others) + carryCost(cards-parked, others); cost < best {
			upper, best = parked, cost
		}
	}
	return upper
}

// carryCost counts the moves of the cheapest carry. With s spare piles, s-choose-k
// of the cards can cross in 2^k moves each, and each cell lets as many again cross
// in twice that.
func carryCost(cards int, spare room) (moves int) {
	piles, choices := spare.piles.count(), 1
	for k := 0; cards > 0; k++ {
		direct := min(cards, choices)
		byCells := min(cards-direct, choices*spare.cells)
		moves += (direct + 2*byCells) << k
		cards -= direct + byCells
		choices = choices * (piles - k) / (k + 1)
	}
	return moves
}

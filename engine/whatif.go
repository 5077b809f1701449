package engine

import (
	"math/rand/v2"
	"slices"
)

// The changes in this file are no moves. They make the positions that a search
// reasons about, which no player could reach.

// Release frees every held card and lets automatic play run.
func (p *Position) Release(trace *Trace) {
	p.held = 0
	p.autoPlay(trace)
}

// HoldAll holds every card, so that none goes home by itself before the finish.
func (p *Position) HoldAll() { p.held = everyCard }

// Exchange makes two cards of one rank change places.
func (p *Position) Exchange(a, b Card) {
	p.under[a], p.under[b] = p.under[b], p.under[a]
	for _, cards := range [][]Card{p.under[:], p.top[:]} {
		for i, c := range cards {
			if c == a || c == b {
				cards[i] = a ^ b ^ c
			}
		}
	}
}

// WithoutStock returns the position with its stock taken away, so
// that nothing is left of its order.
func (p *Position) WithoutStock() Position {
	visible := p.WithStockSeen()
	for c := p.top[Stock]; c != NoCard; c = p.under[c] {
		visible.under[c] = NoCard
	}
	visible.top[Stock] = NoCard
	return visible
}

// WithStockSeen returns the position as if the player had been through the stock.
func (p *Position) WithStockSeen() Position {
	seen := *p
	for c := p.top[Stock]; c != NoCard; c = p.under[c] {
		seen.unseen = seen.unseen.Without(c)
	}
	return seen
}

// Blind returns the position with its unseen cards sorted, so that it is the same
// for all positions that look the same.
func (p *Position) Blind() Position { return p.hiding(p.unseen.Cards()) }

// Guess returns the position with its unseen cards shuffled. Their true order
// has no part in the result.
func (p *Position) Guess(random *rand.Rand) Position { return p.hiding(p.unseen.shuffled(random)) }

// hiding puts cards in the places of the unseen ones.
func (p *Position) hiding(cards []Card) Position {
	q := *p
	var space [DeckSize]Card
	for pile := range PileLimit {
		q.top[pile] = NoCard
		for _, c := range slices.Backward(p.appendDownwards(space[:0], pile)) {
			if p.unseen.Has(c) {
				c, cards = cards[0], cards[1:]
			}
			q.under[c], q.top[pile] = q.top[pile], c
		}
	}
	return q
}

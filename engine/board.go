package engine

import "slices"

// Board is what a player can see of a position. Each list runs from bottom to
// top.
type Board struct {
	Rules       Rules
	Piles       [][]Card // the face-up cards
	FaceDown    []int    // how many cards lie face down under each pile
	Cells       []Card   // NoCard for a free one
	Foundations [Foundations][]Card
	Waste       []Card
	Stock       int     // how many cards are still to be drawn
	StockSeen   []Card  // those cards, once the player has been through them
	Reachable   CardSet // seen cards of stock and waste that draws alone bring to the top
	Held        CardSet // taken back from home
	Wanted      CardSet // seen, and fitting a foundation once uncovered
}

// Board returns the visible part of a position of this game.
func (r Rules) Board(p Position) Board {
	b := Board{
		Rules: r, Piles: make([][]Card, r.Piles), FaceDown: make([]int, r.Piles),
		Cells: slices.Clone(p.cells()), Waste: p.Cards(Waste), Stock: p.height(Stock),
		Held: p.held, Wanted: p.Fitting() &^ p.unseen,
	}
	for i := range b.Piles {
		cards := p.Cards(Pile(i))
		b.Piles[i] = slices.DeleteFunc(cards, p.unseen.Has)
		b.FaceDown[i] = len(cards) - len(b.Piles[i])
	}
	for i := range b.Foundations {
		b.Foundations[i] = p.Cards(Home + Pile(i))
		b.Wanted &^= SetOf(b.Foundations[i]...)
	}
	if b.Stock > 0 && !p.unseen.Has(p.top[Stock]) {
		b.StockSeen = p.Cards(Stock)
	}
	for c := range p.reachable() {
		b.Reachable = b.Reachable.With(c)
	}
	return b
}

// CardsHome counts the cards on the foundations.
func (b Board) CardsHome() (n int) {
	for _, f := range b.Foundations {
		n += len(f)
	}
	return n
}

// Won reports whether every card is home.
func (b Board) Won() bool { return b.CardsHome() == DeckSize }

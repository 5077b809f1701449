package engine

import (
	"errors"
	"fmt"
	"slices"
)

// Deal lays out a deck.
func (r Rules) Deal(deck Deck) Position { return r.deal(deck, nil) }

func (r Rules) deal(deck Deck, trace *Trace) Position {
	p, cards := Position{rules: r.Mechanics}, deck[:]
	if r.AcesHome {
		cards = slices.DeleteFunc(cards, OfRank(Ace).Has)
		for suit := range Suit(Foundations) {
			p.push(NewCard(Ace, suit), Home+Pile(suit))
		}
	}
	var first, pile Pile // first is where the round began
	for _, c := range cards[:r.Dealt] {
		if r.Staircase && pile != first {
			p.unseen = p.unseen.With(c)
		}
		p.push(c, pile)
		pile++
		if pile == p.Piles() {
			if r.Staircase {
				first++
			}
			pile = first
		}
	}
	for _, c := range slices.Backward(cards[r.Dealt:]) {
		p.unseen = p.unseen.With(c)
		p.push(c, Stock)
	}
	if r.PlaysAtDeal {
		p.autoPlay(trace)
	}
	return p
}

// Setup says where every card lies, the hidden ones too. Each list runs from
// bottom to top.
type Setup struct {
	Piles       [][]Card
	FaceDown    []int  // how many of each pile's cards are face down; it may be short
	Cells       []Card // NoCard for a free one; it may be short
	Foundations [Foundations][]Card
	Waste       []Card
	Stock       []Card // unseen
}

// Arrange returns a position that need not come from a deal. As after a deal,
// automatic play waits for the first move unless the game plays at the deal.
func (r Rules) Arrange(s Setup) (Position, error) {
	if err := r.checkPlaces(s); err != nil {
		return Position{}, err
	}
	if err := s.checkCards(r.BySuit); err != nil {
		return Position{}, err
	}
	p := r.arrange(s)
	if r.PlaysAtDeal {
		p.autoPlay(nil)
	}
	return p, nil
}

func (r Rules) arrange(s Setup) Position {
	p := Position{rules: r.Mechanics, unseen: SetOf(s.Stock...)}
	lay := func(pile Pile, cards ...Card) {
		for _, c := range cards {
			p.push(c, pile)
		}
	}
	for i, n := range s.FaceDown {
		p.unseen |= SetOf(s.Piles[i][:n]...)
	}
	for i, cards := range s.Piles {
		lay(Pile(i), cards...)
	}
	for i, cards := range s.Foundations {
		lay(Home+Pile(i), cards...)
	}
	copy(p.cells(), s.Cells)
	lay(Waste, s.Waste...)
	lay(Stock, s.Stock...)
	return p
}

func (r Rules) checkPlaces(s Setup) error {
	switch {
	case len(s.Piles) != int(r.Piles) || len(s.FaceDown) > len(s.Piles):
		return fmt.Errorf("the game has %d piles, not %d", r.Piles, max(len(s.Piles), len(s.FaceDown)))
	case len(s.Cells) > int(r.Cells):
		return fmt.Errorf("the game has %d cells, not %d", r.Cells, len(s.Cells))
	case !r.HasStock() && len(s.Waste)+len(s.Stock) > 0:
		return errors.New("the game has no stock or waste")
	case r.Stock == SelfTurning && len(s.Waste) > 1:
		return errors.New("the game's waste holds only one card")
	}
	for i, n := range s.FaceDown {
		if n != 0 && (!r.Staircase || n < 0 || n >= len(s.Piles[i])) {
			return fmt.Errorf("pile %d cannot have %d of its cards face down", i+1, n)
		}
	}
	return nil
}

func (s Setup) checkCards(bySuit bool) error {
	inCells := slices.DeleteFunc(slices.Clone(s.Cells), func(c Card) bool { return c == NoCard })
	var present CardSet
	for _, c := range slices.Concat(slices.Concat(s.Piles...), slices.Concat(s.Foundations[:]...), inCells, s.Waste, s.Stock) {
		if !c.valid() {
			return fmt.Errorf("%d is not a card", c)
		} else if present.Has(c) {
			return fmt.Errorf("%s appears twice", c.Code())
		}
		present = present.With(c)
	}
	if missing := everyCard &^ present; missing != 0 {
		return fmt.Errorf("%s is missing", missing.first().Code())
	}
	for i, cards := range s.Foundations {
		for height, c := range cards {
			if int(c.Rank()) != height+1 || bySuit && c.Suit() != Suit(i) {
				return fmt.Errorf("%s is out of place on foundation %d", c.Code(), i+1)
			}
		}
	}
	return nil
}

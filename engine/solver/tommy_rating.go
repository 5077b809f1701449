package solver

import "solitaire/engine"

// rewindTaste is what a rewound game is charged for.
type rewindTaste struct {
	covered int // for each card home that came before a pile's top, bar the earliest top
	piled   int // for each card in a pile
	uneven  int // for the square of each foundation's height
	lowest  int // for the height of the lowest
	latest  int // for each card up to the latest that is home
	// For a card home that must have waited in a pile, by how many are shut to it:
	// once, and for each card that turned meanwhile.
	waited, waitedFor [tommyPiles]int
}

// newRewindTaste returns the weights that were fitted on deals 1 to 1000 or, for a
// later round, a variation of them. A deal that defeats one taste at any width is
// often easy for another.
func newRewindTaste(round int) rewindTaste {
	random := uint64(round)
	vary := func(weight int) int {
		if round == 0 {
			return weight
		}
		random = mixA(random)
		return weight * (4 + int(random%25)) / 16 // from a quarter to seven quarters
	}
	return rewindTaste{
		covered: vary(32), piled: vary(32), uneven: vary(21), lowest: vary(-128), latest: vary(-32),
		waited:    [...]int{vary(16), vary(64), vary(320), vary(768)},
		waitedFor: [...]int{vary(6), vary(4), vary(4), vary(-4)},
	}
}

// rate scores r, and reports false if it is lost because some card has no pile to
// wait in. The nth card of a rank to go home waits until n cards of each lower rank
// have come. Either it or one that goes later came no later than the nth of its
// rank to come. That card is in a pile for the whole time between, so it cannot be
// in one that gains meanwhile a card which leaves after it.
func (w *rewinder) rate(r *rewound) (score int, ok bool) {
	taste, earliest := &w.taste, engine.DeckSize
	for _, pile := range r.piles {
		covered := (r.home & arrivalsBefore(pile.end())).count()
		earliest = min(earliest, covered)
		score += taste.covered*covered + taste.piled*pile.count()
	}
	for _, height := range r.heights {
		score += taste.uneven * int(height) * int(height)
	}
	score += taste.lowest*int(r.heights[0]) + taste.latest*r.home.end() - taste.covered*earliest

	var awaited [engine.Foundations]arrivals // all before the latest nth card so far
	p0, p1, p2, p3, stock := r.piles[0], r.piles[1], r.piles[2], r.piles[3], ^w.placed
	for rank := engine.Ace; rank <= r.heights[engine.Foundations-1]; rank++ {
		n := w.home[rank&15]
		for cards := r.home & w.ofRank[rank&15]; cards != 0; cards, n = cards&(cards-1), n+1 {
			card := cards & -cards
			meanwhile := awaited[n&3] & -card & stock
			awaited[n&3] |= card - 1
			shut := (p0 & meanwhile).any() + (p1 & meanwhile).any() + (p2 & meanwhile).any() + (p3 & meanwhile).any()
			if shut == w.pileCount || card&stock == 0 && shut > 0 && w.mayWait(r, rank, meanwhile) < cards.count() {
				return 0, false
			}
			score += taste.waited[shut&3]*meanwhile.any() + taste.waitedFor[shut&3]*meanwhile.count()
		}
	}
	return score, true
}

// mayWait counts the cards of a rank that are home, bar those which started in a
// pile that one of the given cards has covered.
func (d *tommyDeal) mayWait(r *rewound, rank engine.Rank, covers arrivals) int {
	cards := r.home & d.ofRank[rank]
	for i, pile := range r.piles {
		if pile&covers != 0 {
			cards &^= d.piles[i]
		}
	}
	return cards.count()
}

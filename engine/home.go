package engine

// Fitting returns the cards that fit a foundation, wherever they lie.
func (p *Position) Fitting() CardSet {
	a, b, c, d := nextRank(p.top[Home]), nextRank(p.top[Home+1]), nextRank(p.top[Home+2]), nextRank(p.top[Home+3])
	if p.rules.BySuit {
		const clubs = everyCard & 0x1111111111111111
		return a&clubs | b&(clubs<<Diamonds) | c&(clubs<<Hearts) | d&(clubs<<Spades)
	}
	return (a | b | c | d) & everyCard
}

func nextRank(top Card) CardSet { return OfRank(top.Rank() + 1) }

// foundationFor returns the leftmost foundation that c fits.
func (p *Position) foundationFor(c Card) (Pile, bool) {
	if p.rules.BySuit {
		f := Home + Pile(c.Suit())
		return f, nextRank(p.top[f]).Has(c)
	}
	for f := Home; f < Waste; f++ {
		if nextRank(p.top[f]).Has(c) {
			return f, true
		}
	}
	return Home, false
}

func (p *Position) isHome(c Card) bool {
	if p.rules.BySuit {
		return c <= p.top[Home+Pile(c.Suit())]
	}
	pile, _ := p.Locate(c)
	return pile.IsHome()
}

// Spent is the highest rank that no card in play can need to build on: two
// above the lowest foundation.
func (p *Position) Spent() Rank {
	return min(p.top[Home], p.top[Home+1], p.top[Home+2], p.top[Home+3]).Rank() + 2
}

// safe returns the cards that are low enough to go home by themselves.
func (p *Position) safe() CardSet {
	switch p.rules.Safe {
	case TwoAbove:
		return upToRank(p.Spent())
	case OneAbove:
		return upToRank(p.Spent() - 1)
	case ByColour:
		// A card that fits is one above its own suit, so the lower foundation of its
		// colour can stand for the other suit of that colour.
		black := min(p.top[Home+Pile(Clubs)], p.top[Home+Pile(Spades)]).Rank()
		red := min(p.top[Home+Pile(Diamonds)], p.top[Home+Pile(Hearts)]).Rank()
		return redCards&upToRank(min(black+2, red+3)) | blackCards&upToRank(min(red+2, black+3))
	}
	return everyCard
}

// finishing reports whether every card now goes home by itself.
func (p *Position) finishing() bool {
	if p.blockers != 0 {
		return false
	}
	return p.rules.Finish == WhenFaceUp || p.rules.Finish == WhenSorted && p.top[Stock] == NoCard && p.top[Waste] == NoCard
}

// Due returns the cards that automatic play sends home when they are on top and
// not held. Where a draw turns several cards, it never takes one from the waste.
func (p *Position) Due() CardSet {
	if p.finishing() {
		return p.Fitting()
	}
	return p.Fitting() & p.safe()
}

// autoPlay makes the moves that follow by themselves.
func (p *Position) autoPlay(trace *Trace) {
	for {
		if p.rules.Stock == SelfTurning && p.top[Waste] == NoCard && p.top[Stock] != NoCard {
			p.draw(true, trace)
		}
		due, finishing := p.Fitting(), p.finishing()
		if !finishing {
			due &= p.safe() &^ p.held
		}
		if from, found := p.firstShowing(due); found {
			to, _ := p.foundationFor(p.top[from])
			p.shift(p.top[from], from, to, true, trace)
		} else if finishing && p.canDraw() {
			p.draw(true, trace)
		} else {
			return
		}
	}
}

// firstShowing finds one of the cards where automatic play looks: on top of the
// waste, in the cells, then on top of the piles, each from the left.
func (p *Position) firstShowing(cards CardSet) (Pile, bool) {
	if cards.Has(p.top[Waste]) && p.rules.DrawCount <= 1 {
		return Waste, true
	}
	for i, c := range p.cells() {
		if cards.Has(c) {
			return Cell + Pile(i), true
		}
	}
	for i, c := range p.top[:p.Piles()] {
		if cards.Has(c) {
			return Pile(i), true
		}
	}
	return 0, false
}

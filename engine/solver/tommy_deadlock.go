package solver

import (
	"math/bits"

	"solitaire/engine"
)

// arrivals is a set of Sir Tommy's cards, numbered in the order of their coming
// into play. A pile is such a set, and its top is its latest card.
type arrivals uint64

func (a arrivals) first() int { return bits.TrailingZeros64(uint64(a)) & 63 }

// end is one more than the latest card's number, and 0 if there is none.
func (a arrivals) end() int { return bits.Len64(uint64(a)) }

func (a arrivals) last() int { return (a.end() - 1) & 63 }

func (a arrivals) count() int { return bits.OnesCount64(uint64(a)) }

// any is 1 if the set has a card, and otherwise 0.
func (a arrivals) any() int { return int(-a >> 63) }

func arrivalsBefore(number int) arrivals { return 1<<number - 1 }

// byRank has a count for each rank.
type byRank [16]int8

// tommyDeal numbers the cards that are not home in one position: those in the
// piles, each from the bottom, then the turned card and the stock.
type tommyDeal struct {
	cards     [64]engine.Card
	number    [64]uint8 // by card
	ofRank    [16]arrivals
	all       arrivals
	placed    arrivals             // already in a pile
	piles     [tommyPiles]arrivals // which one
	home      byRank
	pileCount int
}

func newTommyDeal(p *engine.Position) *tommyDeal {
	d := &tommyDeal{home: ranksHome(p), pileCount: int(p.Piles())}
	add := func(c engine.Card) {
		n := d.all.end()
		d.cards[n], d.number[c] = c, uint8(n)
		d.ofRank[c.Rank()] |= 1 << n
		d.all |= 1 << n
	}
	for pile := range p.Piles() {
		for _, c := range p.Cards(pile) {
			add(c)
		}
		d.piles[pile], d.placed = d.all&^d.placed, d.all
	}
	for _, pile := range [...]engine.Pile{engine.Waste, engine.Stock} {
		for c := p.Top(pile); c != engine.NoCard; c = p.Under(c) {
			add(c)
		}
	}
	return d
}

func (d *tommyDeal) rank(number int) engine.Rank { return d.cards[number&63].Rank() & 15 }

func ranksHome(p *engine.Position) (home byRank) {
	for f := engine.Home; f < engine.Home+engine.Foundations; f++ {
		home[p.Top(f).Rank()]++
	}
	for r := engine.King; r > 0; r-- {
		home[r-1] += home[r]
	}
	return home
}

// deadlocked reports whether the piles of p, a position of this deal, cannot be
// cleared even if every card still to come waited outside them until needed.
func (d *tommyDeal) deadlocked(p *engine.Position) bool {
	c := clearing{deal: d, home: ranksHome(p)}
	for r := range c.spare {
		c.spare[r] = engine.Foundations
	}
	for pile := range p.Piles() {
		for card := p.Top(pile); card != engine.NoCard; card = p.Under(card) {
			c.piles[pile] |= 1 << d.number[card]
		}
	}
	return !c.possible()
}

// clearing is a looser game, of taking the cards off the piles. The nth card of a
// rank goes home after n of every lower rank, none of which is then in a pile. That
// is all it asks, so every winning line contains a way to clear the piles.
type clearing struct {
	deal  *tommyDeal
	piles [tommyPiles]arrivals
	home  byRank // at the start, or from the piles since
	spare byRank // at first every card there is; then those not in a pile
	piled byRank
}

// possible reports false only if there is no way. It gives up after a few choices.
func (c clearing) possible() bool {
	for cards := c.piles[0] | c.piles[1] | c.piles[2] | c.piles[3]; cards != 0; cards &= cards - 1 {
		r := c.deal.rank(cards.first())
		c.piled[r]++
		c.spare[r]--
	}
	choices := 16
	return c.finish(&choices)
}

// finish takes a card without trying anything else if all of its rank may go,
// since it then uses up nothing that another could need.
func (c clearing) finish(choices *int) bool {
	var allowed byRank // how many of each rank may be home
	for progress := true; progress; {
		allowed[engine.Ace], progress = engine.Foundations, false
		for r := engine.Ace; r < engine.King; r++ {
			allowed[r+1] = min(allowed[r], c.spare[r])
		}
		for pile := range c.piles {
			for c.piles[pile] != 0 {
				if r := c.deal.rank(c.piles[pile].last()); c.home[r]+c.piled[r] > allowed[r] {
					break
				}
				c.take(pile)
				progress = true
			}
		}
	}
	if *choices--; c.piles == [tommyPiles]arrivals{} || *choices < 0 {
		return true
	}
	for pile, cards := range c.piles {
		if r := c.deal.rank(cards.last()); cards != 0 && c.home[r] < allowed[r] {
			next := c
			if next.take(pile); next.finish(choices) {
				return true
			}
		}
	}
	return false
}

func (c *clearing) take(pile int) {
	top := c.piles[pile].last()
	r := c.deal.rank(top)
	c.piles[pile] ^= 1 << top
	c.home[r]++
	c.spare[r]++
	c.piled[r]--
}

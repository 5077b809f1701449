package solver

import (
	"math/bits"

	"solitaire/engine"
)

// lanes is a set of cards with 16 bits for each suit and a bit for each rank. The
// suits run clubs, diamonds, spades, hearts, so that the next lane has the other
// colour and the next but one has the same.
type lanes uint64

// kinds is a set of kinds of card. A kind is a rank and a colour, which is all
// that building looks at. Its two cards are twins.
type kinds uint32

const (
	// floorLanes has each suit's rank 0, on which its foundation stands.
	floorLanes lanes = 0x0001_0001_0001_0001
	kingLanes        = floorLanes << engine.King
	deckLanes        = 2*kingLanes - 2*floorLanes
)

// swapMajors gives the lane of a suit, or the suit of a lane.
func swapMajors(suit int) int { return suit ^ suit>>1 }

// laneOf returns the set of one card, or none for NoCard.
func laneOf(c engine.Card) lanes {
	return 1 << (16*swapMajors(int(c.Suit())) + int(c.Rank())) & deckLanes
}

func lanesOf(cards ...engine.Card) (set lanes) {
	for _, c := range cards {
		set |= laneOf(c)
	}
	return set
}

// homeLanes returns the cards that are home, with the floor.
func homeLanes(p *engine.Position) lanes {
	home := floorLanes
	for f := engine.Home; f < engine.Home+engine.Foundations; f++ {
		if top := laneOf(p.Top(f)); top != 0 {
			home |= top | top.suit()&^top.upwards()
		}
	}
	return home
}

func (l lanes) first() lanes { return l & -l }

func (l lanes) count() int { return bits.OnesCount64(uint64(l)) }

// index, card, suit and upwards are for a set of one card.
func (l lanes) index() int { return bits.TrailingZeros64(uint64(l)) & 63 }

func (l lanes) card() engine.Card {
	return engine.NewCard(engine.Rank(l.index()%16), engine.Suit(swapMajors(l.index()/16)))
}

func (l lanes) suit() lanes { return 0xffff << (l.index() & 48) }

// upwards returns the card and the higher ones of its suit.
func (l lanes) upwards() lanes { return l.suit() & -l }

func (l lanes) twins() lanes { return lanes(bits.RotateLeft64(uint64(l), 32)) }

// unbroken returns the cards of each suit from the floor up to the first gap.
func (l lanes) unbroken() lanes { return l &^ (l + floorLanes) }

// some returns the kinds of which the set has a card, and both those of which it has two.
func (l lanes) some() kinds { return kinds(l) | kinds(l>>32) }
func (l lanes) both() kinds { return kinds(l) & kinds(l>>32) }

func (k kinds) first() kinds { return k & -k }

func (k kinds) cards() lanes { return lanes(k) | lanes(k)<<32 }

// bases returns the kinds that these build on, and builders those that build on these.
func (k kinds) bases() kinds    { return kinds(bits.RotateLeft32(uint32(k), 17)) & deckLanes.some() }
func (k kinds) builders() kinds { return kinds(bits.RotateLeft32(uint32(k), 15)) }

// openKinds returns the kinds with more cards face up than loose cards to lie on them.
func openKinds(up, loose lanes) kinds {
	return up.some()&^loose.some().bases() | up.both()&^loose.both().bases()
}

// lackingKinds returns the kinds with fewer.
func lackingKinds(up, loose lanes) kinds {
	return loose.some().bases()&^up.some() | loose.both().bases()&^up.both()
}

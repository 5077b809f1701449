// Package engine holds the rules of the games: cards, deals, legal moves,
// automatic play, the printed notation and history. Buttons, typed moves and the
// solver all get their moves here. A game is a Rules value, declared in a file of
// its own and listed in Games.
//
// It needs only the standard library and makes no sentences. A Board, a Choice and
// a Refusal are meant for players, and never depend on a card not yet seen.
package engine

import (
	"math/bits"
	"strings"
)

// Rank runs from Ace (1) to King (13).
type Rank uint8

// The ranks that have names.
const (
	Ace   Rank = 1
	Jack  Rank = 11
	Queen Rank = 12
	King  Rank = 13
)

// String is the rank as printed on a card: "A", "10", "K".
func (r Rank) String() string {
	return [...]string{"", "A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K"}[r]
}

// Suit is one of the four suits, in the order of the foundations.
type Suit uint8

// The suits.
const (
	Clubs Suit = iota
	Diamonds
	Hearts
	Spades
)

// String is the suit's symbol.
func (s Suit) String() string { return [...]string{"♣", "♦", "♥", "♠"}[s] }

// IsRed reports whether the suit is diamonds or hearts.
func (s Suit) IsRed() bool { return s == Diamonds || s == Hearts }

// Card is a playing card, or NoCard. Its value is stored, so it must not change.
type Card uint8

const (
	// NoCard is the top of an empty pile. Its rank is 0.
	NoCard Card = 0
	// CardLimit is above every card's value, for tables indexed by card.
	CardLimit = 56
	// DeckSize is the number of cards in a game.
	DeckSize = 52

	rankLetters = "A23456789TJQK"
	suitLetters = "CDHS"
)

// NewCard returns the card of that rank and suit.
func NewCard(r Rank, s Suit) Card { return Card(r)<<2 | Card(s) }

// Rank returns the card's rank.
func (c Card) Rank() Rank { return Rank(c >> 2) }

// Suit returns the card's suit.
func (c Card) Suit() Suit { return Suit(c & 3) }

func (c Card) valid() bool { return c.Rank() >= Ace && c.Rank() <= King }

// String is the card as players read it: "10♥".
func (c Card) String() string { return c.Rank().String() + c.Suit().String() }

// Code is the card in notation: "TH".
func (c Card) Code() string {
	return string([]byte{rankLetters[c.Rank()-1], suitLetters[c.Suit()]})
}

// ParseCard reads what Card.Code wrote.
func ParseCard(code string) (Card, bool) {
	if len(code) != 2 {
		return NoCard, false
	}
	rank, suit := strings.IndexByte(rankLetters, code[0]), strings.IndexByte(suitLetters, code[1])
	if rank < 0 || suit < 0 {
		return NoCard, false
	}
	return NewCard(Rank(rank+1), Suit(suit)), true
}

// CardSet is a set of cards.
type CardSet uint64

const (
	everyCard  CardSet = (1<<DeckSize - 1) << 4
	redCards           = everyCard & 0x6666666666666666
	blackCards         = everyCard &^ redCards
)

// SetOf returns the set of those cards.
func SetOf(cards ...Card) (s CardSet) {
	for _, c := range cards {
		s = s.With(c)
	}
	return s
}

// OfRank returns the four cards of a rank.
func OfRank(r Rank) CardSet { return 0b1111 << (NewCard(r, Clubs) & 63) }

func upToRank(r Rank) CardSet { return 1<<NewCard(r+1, Clubs) - 1 }

// Cards lists the set in the order of a sorted deck.
func (s CardSet) Cards() (cards []Card) {
	for ; s != 0; s &= s - 1 {
		cards = append(cards, s.first())
	}
	return cards
}

func (s CardSet) first() Card { return Card(bits.TrailingZeros64(uint64(s))) }

// Has reports whether c is in the set.
func (s CardSet) Has(c Card) bool { return s>>(c&63)&1 != 0 }

// With returns the set with c added.
func (s CardSet) With(c Card) CardSet { return s | 1<<(c&63) }

// Without returns the set with c removed.
func (s CardSet) Without(c Card) CardSet { return s &^ (1 << (c & 63)) }

package engine

import (
	"errors"
	"math/rand/v2"
)

// MaxDeal is the highest deal number; the lowest is 1.
const MaxDeal = 1<<31 - 1

// Deck is the 52 cards in the order in which they are dealt.
type Deck [DeckSize]Card

func sortedDeck() (d Deck) {
	for i := range d {
		d[i] = NewCard(Ace, Clubs) + Card(i)
	}
	return d
}

// NumberedDeck shuffles as Microsoft FreeCell does, so that a deal number means
// the same layout here as in Freecell Solver.
func NumberedDeck(number int) (d Deck) {
	left := sortedDeck()
	state := uint32(number)
	for i := range d {
		state = (state*214013 + 2531011) & MaxDeal
		count := DeckSize - i
		pick := int(state>>16) % count
		d[i], left[pick] = left[pick], left[count-1]
	}
	return d
}

// ShuffledDeck returns a deck that has no deal number.
func ShuffledDeck(random *rand.Rand) Deck {
	return Deck(everyCard.shuffled(random))
}

// Reshuffled returns the deck with some of its cards shuffled among their places.
// With a game's unseen cards, it gives a game that must look the same.
func (d Deck) Reshuffled(cards CardSet, random *rand.Rand) Deck {
	order := cards.shuffled(random)
	for i, c := range d {
		if cards.Has(c) {
			d[i], order = order[0], order[1:]
		}
	}
	return d
}

func (s CardSet) shuffled(random *rand.Rand) []Card {
	cards := s.Cards()
	random.Shuffle(len(cards), func(i, j int) { cards[i], cards[j] = cards[j], cards[i] })
	return cards
}

// Bytes is the deck's stored form.
func (d Deck) Bytes() []byte {
	data := make([]byte, DeckSize)
	for i, c := range d {
		data[i] = byte(c)
	}
	return data
}

// DecodeDeck reads what Deck.Bytes wrote.
func DecodeDeck(data []byte) (d Deck, err error) {
	if len(data) != DeckSize {
		return d, errors.New("the deck does not have 52 cards")
	}
	var seen CardSet
	for i, b := range data {
		c := Card(b)
		if !c.valid() || seen.Has(c) {
			return d, errors.New("the deck has an unknown or repeated card")
		}
		d[i], seen = c, seen.With(c)
	}
	return d, nil
}

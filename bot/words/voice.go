package words

import (
	"errors"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"solitaire/engine"
)

// Voice names cards and moves, in symbols or in words for a screen reader.
// Whatever it gives as a move can be typed back.
type Voice struct {
	*Language
	InWords bool
}

func (l *Language) nameCards() error {
	ranks, ranksOnto, suits := l.items("card.ranks"), l.items("card.ranks_onto"), l.items("card.suits")
	if len(ranks) != int(engine.King) || len(ranksOnto) != int(engine.King) || len(suits) != 4 {
		return errors.New("card.ranks and card.ranks_onto need 13 items, and card.suits 4")
	}
	for c := engine.NewCard(engine.Ace, engine.Clubs); c < engine.CardLimit; c++ {
		l.cards[c] = l.Say("card.name", "rank", ranks[c.Rank()-1], "suit", suits[c.Suit()])
		l.cardsOnto[c] = l.Say("card.name", "rank", ranksOnto[c.Rank()-1], "suit", suits[c.Suit()])
	}
	return nil
}

// Card names a card.
func (v Voice) Card(c engine.Card) string {
	if v.InWords {
		return v.cards[c]
	}
	return c.String()
}

// onto names a card as a move's destination.
func (v Voice) onto(c engine.Card) string {
	if v.InWords {
		return v.cardsOnto[c]
	}
	return c.String()
}

// Cards lists up to most cards, and counts the rest.
func (v Voice) Cards(cards []engine.Card, most int) string {
	var names []string
	for i, c := range cards {
		if i == most-1 && len(cards) > most {
			return v.List(append(names, v.Count("count.more", len(cards)-i)))
		}
		names = append(names, v.Card(c))
	}
	return v.List(names)
}

// Move names a choice, as on its button.
func (v Voice) Move(c engine.Choice) string {
	switch {
	case c.Move == engine.Draw():
		return v.Say("move.draw")
	case c.IsDraw() && v.InWords:
		return v.Say("move.long_draw")
	case c.IsDraw():
		return v.Say("move.draw") + " ⏩"
	case v.InWords:
		return v.moveInWords(c)
	}
	return runOf(c.Cards) + " → " + v.destination(c)
}

func runOf(cards []engine.Card) string {
	base, top := cards[0].String(), cards[len(cards)-1].String()
	switch len(cards) {
	case 1:
		return base
	case 2:
		return base + " " + top
	}
	return base + "…" + top
}

func (v Voice) destination(c engine.Choice) string {
	switch {
	case c.To == engine.Home:
		return v.Say("move.home")
	case c.IsToCell():
		return v.Say("move.cell")
	case c.IsToEmpty():
		return v.Say("move.empty")
	}
	return c.Onto.String()
}

func (v Voice) moveInWords(c engine.Choice) string {
	cards := v.cards[c.Card]
	if c.IsRun() {
		cards = v.Say("move.run", "card", cards, "more", strconv.Itoa(len(c.Cards)-1))
	}
	switch {
	case c.To == engine.Home:
		return v.Say("move.to_home", "cards", cards)
	case c.IsToCell():
		return v.Say("move.to_cell", "cards", cards)
	case c.IsToEmpty():
		return v.Say("move.to_empty", "cards", cards)
	}
	return v.Say("move.to_card", "cards", cards, "onto", v.onto(c.Onto))
}

// Moves names choices one after the other.
func (v Voice) Moves(line []engine.Choice) string {
	names := make([]string, len(line))
	for i, choice := range line {
		names[i] = v.Move(choice)
	}
	return strings.Join(names, ", ")
}

// Refusal says why a move cannot be made.
func (v Voice) Refusal(r engine.Refusal) string {
	pairs := []string{
		"card", v.Card(r.Card), "other", v.Card(r.Other), "onto", v.onto(r.Other),
		"number", strconv.Itoa(r.Number), "limit", strconv.Itoa(r.Limit),
	}
	if r.Rank != 0 {
		first, second := engine.Diamonds, engine.Hearts
		if r.Reason == engine.NeedsBlack {
			first, second = engine.Clubs, engine.Spades
		}
		pairs = append(pairs, "rank", v.items("card.ranks_any")[r.Rank-1],
			"first", v.Card(engine.NewCard(r.Rank, first)), "second", v.Card(engine.NewCard(r.Rank, second)))
	}
	return Capital(v.Say("illegal."+string(r.Reason), pairs...))
}

// Capital begins a sentence, which may open with a card's name.
func Capital(text string) string {
	first, size := utf8.DecodeRuneInString(text)
	return string(unicode.ToUpper(first)) + text[size:]
}

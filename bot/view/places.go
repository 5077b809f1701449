package view

import (
	"math"
	"slices"
	"unicode/utf8"

	"solitaire/bot/discord"
	"solitaire/engine"
)

const (
	placesPerRow = 4
	// placeRows is what Discord's five leave after the first row, the spare one and the menu.
	placeRows = 2
)

// place is a button that always belongs to one pile: its move, or else its top card.
type place struct {
	move *engine.Choice
	top  engine.Card
}

// arrange gives each pile, and the waste, its place, and returns the moves that have none.
func arrange(b engine.Board, choices []engine.Choice) (rows [][]place, others []engine.Choice) {
	others = slices.Clone(choices)
	take := func(cards []engine.Card, move engine.Choice, found bool) (p place) {
		if len(cards) > 0 {
			p.top = cards[len(cards)-1]
		}
		if found {
			p.move = &move
			others = slices.DeleteFunc(others, func(c engine.Choice) bool { return c.Move == move.Move })
		}
		return p
	}
	var places []place
	for i, cards := range b.Piles {
		move, found := engine.Plainest(others, engine.Pile(i))
		if b.Rules.Build == engine.WasteOnly {
			// Here the question is always which pile to put the turned card on.
			move, found = onto(others, engine.Pile(i))
		}
		places = append(places, take(cards, move, found))
	}
	if b.Rules.HasDraw() {
		move, found := engine.Plainest(others, engine.Waste)
		places = append(places, take(b.Waste, move, found))
	}
	perRow := max(placesPerRow, (len(places)+placeRows-1)/placeRows)
	return slices.Collect(slices.Chunk(places, perRow)), others
}

func onto(choices []engine.Choice, pile engine.Pile) (engine.Choice, bool) {
	i := slices.IndexFunc(choices, func(c engine.Choice) bool { return c.To == pile })
	if i < 0 {
		return engine.Choice{}, false
	}
	return choices[i], true
}

// A phone's line holds about lineLength letters, of which a button's frame takes frameLength.
const lineLength, frameLength = 43, 6

// pick adds to a row the moves that most deserve a button, and returns the rest.
// Both stay in the order of the board. So that the message keeps its height, the
// row stays on one line of a phone, but for the hint and for cards in the stock.
func (s screen) pick(buttons []discord.Button, moves []engine.Choice) (_ []discord.Button, rest []engine.Choice) {
	position, room, length := s.game.Play.Position(), buttonsPerRow-len(buttons), 0
	for _, button := range buttons {
		length += frameLength + utf8.RuneCountInString(button.Label)
	}
	worth := func(c engine.Choice) int {
		if s.isHint(c) {
			return math.MaxInt16
		}
		return promise(&position, c)
	}
	ranked := slices.Clone(moves)
	slices.SortStableFunc(ranked, func(a, b engine.Choice) int { return worth(b) - worth(a) })
	var picked []engine.Move
	for _, c := range ranked {
		needs := frameLength + utf8.RuneCountInString(s.Move(c))
		fits := length+needs <= lineLength || s.InWords || s.isHint(c) || c.IsReach()
		if fits && worth(c) > 0 && len(picked) < room {
			picked, length = append(picked, c.Move), length+needs
		}
	}
	for _, c := range moves {
		if slices.Contains(picked, c.Move) {
			buttons = append(buttons, s.moveButton(c))
		} else {
			rest = append(rest, c)
		}
	}
	return buttons, rest
}

// promise ranks kinds of move by how often they are of use. It looks only at
// what is on view, so a button's place says nothing about the solution.
func promise(p *engine.Position, c engine.Choice) int {
	switch {
	case c.IsTakeBack():
		return 0
	case c.To == engine.Home:
		return 6
	case c.From.IsNumbered() && p.InRun(c.Card):
		// It already lies where it belongs.
		if c.Onto == engine.NoCard {
			return 1
		}
		return 2
	case c.Onto != engine.NoCard:
		return 5
	case c.IsRun() || c.IsReach():
		return 4
	}
	return 3
}

package render

import (
	"slices"

	"solitaire/engine"
)

// mark is what to point out at one pile. Its colours say whether it belongs to
// the last move, a hint or a mistake, and are 0 where there is nothing to show.
type mark struct {
	from, to  colour     // of a move that begins here, and of one that ends here
	signs     []signpost // where cards are to go from here
	arrived   int        // how many cards have just come to a foundation
	leftwards bool       // which way the last move left
}

// awaits reports whether a card is still to come.
func (m mark) awaits() bool { return m.to != 0 && m.to != lastColour }

type marks struct {
	piles    [engine.PileLimit]mark
	lit      [engine.CardLimit]colour // each card's halo
	stockLit colour
}

// noteLast marks where a press began and where its cards are now, and not the
// piles that a run only passed through.
func (m *marks) noteLast(b engine.Board, last engine.Trace) {
	var moved, drawn engine.CardSet
	var from, to engine.Pile
	for _, step := range last {
		if step.To.IsHome() {
			m.piles[step.To].arrived++
			m.lit[top(b.Foundations[step.To-engine.Home])] = lastColour
		}
		switch {
		case step.Auto:
		case step.Kind() == engine.Drawn:
			drawn = drawn.With(step.Card)
		default:
			if moved == 0 {
				from = step.From
			}
			moved, to = moved.With(step.Card), step.To
		}
	}
	switch {
	case moved != 0:
		m.piles[from].from, m.piles[from].leftwards = lastColour, isLeftOf(to, from)
	case drawn.Has(top(b.Waste)):
		m.lit[top(b.Waste)] = lastColour
	case drawn != 0: // and it went straight home
		m.piles[engine.Stock].from = lastColour
	}
	for p, cards := range b.Piles {
		if i := slices.IndexFunc(cards, moved.Has); i >= 0 {
			m.piles[p] = mark{to: lastColour}
			m.light(cards[i:], lastColour)
		}
	}
	for _, c := range b.Cells {
		if moved.Has(c) {
			m.lit[c] = lastColour
		}
	}
	m.lit[engine.NoCard] = 0
}

// isLeftOf reports whether a move from a numbered pile goes to the left.
func isLeftOf(to, from engine.Pile) bool { return to.IsCell() || to < from }

// noteChoice marks a move that is still to be made.
func (m *marks) noteChoice(b engine.Board, choice engine.Choice, c colour) {
	from := choice.From
	if choice.IsDraw() || choice.IsReach() {
		from, m.stockLit = engine.Stock, c
	}
	m.piles[from].from = c
	m.piles[from].signs = append(m.piles[from].signs, signpost{move: engine.Move{To: choice.To}, colour: c})
	if choice.IsDraw() {
		return
	}
	// Where an earlier choice lit only the upper part of this run, it stays lit.
	cards := choice.Cards
	if i := slices.IndexFunc(cards, func(card engine.Card) bool { return m.lit[card] != 0 }); i > 0 {
		cards = cards[:i]
	}
	m.light(cards, c)
	m.piles[destination(b, choice.Move)].to = c
}

func (m *marks) light(cards []engine.Card, c colour) {
	for _, card := range cards {
		m.lit[card] = c
	}
}

// destination is the very pile, cell or foundation on which a move would land.
func destination(b engine.Board, move engine.Move) engine.Pile {
	switch move.To {
	case engine.Cell:
		return engine.Cell + engine.Pile(max(slices.Index(b.Cells, engine.NoCard), 0))
	case engine.Home:
		for i, f := range b.Foundations {
			if top(f).Rank()+1 == move.Card.Rank() && (!b.Rules.BySuit || engine.Suit(i) == move.Card.Suit()) {
				return engine.Home + engine.Pile(i)
			}
		}
	}
	return move.To
}

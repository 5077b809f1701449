package words

import (
	"slices"
	"strconv"
	"strings"

	"solitaire/engine"
)

// Board describes a board in plain lines. Every list ends with its top card.
func (v Voice) Board(b engine.Board) []string {
	lines := v.AbovePiles(b)
	for i, cards := range b.Piles {
		names := v.names(b, cards)
		if down := b.FaceDown[i]; down > 0 {
			names = v.Count("text.face_down", down) + ", " + names
		}
		lines = append(lines, v.Say("text.pile", "number", strconv.Itoa(i+1), "cards", names))
	}
	return lines
}

// AbovePiles describes home, the cells, the stock and the waste.
func (v Voice) AbovePiles(b engine.Board) []string {
	var home []engine.Card
	for _, f := range b.Foundations {
		if len(f) > 0 {
			home = append(home, f[len(f)-1])
		}
	}
	lines := []string{v.Say("text.home", "cards", v.names(b, home))}
	if len(b.Cells) > 0 {
		lines = append(lines, v.Say("text.cells", "cards", v.names(b, b.Cells)))
	}
	if !b.Rules.HasStock() {
		return lines
	}
	stock := v.Count("text.stock", b.Stock)
	if len(b.StockSeen) > 0 {
		next := slices.Clone(b.StockSeen)
		slices.Reverse(next)
		stock = v.Say("text.stock_seen", "cards", v.names(b, next))
	}
	return append(lines, stock, v.Say("text.waste", "cards", v.names(b, b.Waste)))
}

func (v Voice) names(b engine.Board, cards []engine.Card) string {
	if len(cards) == 0 {
		return v.Say("text.empty")
	}
	names := make([]string, len(cards))
	for i, c := range cards {
		switch {
		case c == engine.NoCard:
			names[i] = v.Say("text.free")
		case b.Held.Has(c):
			names[i] = v.Say("text.held", "card", v.Card(c))
		default:
			names[i] = v.Card(c)
		}
	}
	return strings.Join(names, ", ")
}

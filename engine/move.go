package engine

import (
	"fmt"
	"strconv"
	"strings"
)

// Pile names a place for cards. The numbered piles come first, from 0.
type Pile uint8

const (
	// MaxPiles is the most numbered piles that a game can have. It can be raised
	// as far as 16 without changing anything that is stored.
	MaxPiles = 10
	// MaxCells is the most cells that a game can have.
	MaxCells = 4
	// Foundations is how many foundations there are.
	Foundations = 4

	// Cell is the first cell. As a move's destination it means the leftmost free one.
	Cell Pile = MaxPiles
	// Home is the first foundation. As a move's destination it means whichever
	// foundation the card fits.
	Home = Cell + MaxCells
	// Waste holds the drawn cards.
	Waste = Home + Foundations
	// Stock holds the cards still to be drawn.
	Stock = Waste + 1
	// PileLimit is above every pile, for tables indexed by pile.
	PileLimit = Stock + 1
)

// IsNumbered reports whether p is one of the numbered piles.
func (p Pile) IsNumbered() bool { return p < Cell }

// IsCell reports whether p is a cell.
func (p Pile) IsCell() bool { return p >= Cell && p < Home }

// IsHome reports whether p is a foundation.
func (p Pile) IsHome() bool { return p >= Home && p < Waste }

// Number is a numbered pile's number as players see it.
func (p Pile) Number() int { return int(p) + 1 }

// Move takes a card to a numbered pile, Cell or Home, or is a draw. It may name
// a covered card, which stands for the run that lies on it or, in stock or waste,
// for the draws that bring it to the top. The zero Move is no move.
type Move struct {
	Card Card
	To   Pile
}

// Draw is the move that turns cards from the stock.
func Draw() Move { return Move{To: Waste} }

// LongDraw is the press that draws until the waste's top card can move, a card
// has gone home or the stock is empty.
func LongDraw() Move { return Move{To: Stock} }

// IsDraw reports whether m is Draw or LongDraw.
func (m Move) IsDraw() bool { return m == Draw() || m == LongDraw() }

func (m Move) wellFormed() bool {
	return m.IsDraw() || m.Card.valid() && (m.To <= Cell || m.To == Home)
}

// String is the move in notation: "7H-3", "7H-c", "AS-h", "d" or, for LongDraw, "d+".
func (m Move) String() string {
	switch {
	case !m.wellFormed():
		return "?"
	case m == Draw():
		return "d"
	case m == LongDraw():
		return "d+"
	case m.To == Home:
		return m.Card.Code() + "-h"
	case m.To == Cell:
		return m.Card.Code() + "-c"
	}
	return m.Card.Code() + "-" + strconv.Itoa(m.To.Number())
}

// Notation writes moves as programs print them.
func Notation(moves []Move) string {
	words := make([]string, len(moves))
	for i, m := range moves {
		words[i] = m.String()
	}
	return strings.Join(words, " ")
}

// ParseMoves reads exactly what Notation wrote. Package notation reads what people type.
func ParseMoves(text string) (moves []Move, err error) {
	for word := range strings.FieldsSeq(text) {
		m, ok := parsePrinted(word)
		if !ok {
			return nil, fmt.Errorf("%q is not a move", word)
		}
		moves = append(moves, m)
	}
	return moves, nil
}

func parsePrinted(word string) (Move, bool) {
	code, _, _ := strings.Cut(word, "-")
	card, _ := ParseCard(code)
	for to := range PileLimit {
		if m := (Move{card, to}); m.wellFormed() && m.String() == word {
			return m, true
		}
	}
	return Move{}, false
}

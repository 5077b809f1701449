package engine

import (
	"cmp"
	"slices"
)

// Choice is a press described for a player.
type Choice struct {
	Move
	From  Pile
	Cards []Card // the card that moves and the run on it, from the bottom up; none for a draw
	Onto  Card   // the top card of the numbered pile that it goes to, if any
	Draws int    // how many draws away the card is, in a reach
}

// IsReach reports whether the press draws to a seen card before moving it.
func (c Choice) IsReach() bool { return c.Draws > 0 }

// IsTakeBack reports whether the card comes from a foundation.
func (c Choice) IsTakeBack() bool { return c.From.IsHome() }

// IsRun reports whether several cards move.
func (c Choice) IsRun() bool { return len(c.Cards) > 1 }

// IsToCell reports whether the card goes to a cell.
func (c Choice) IsToCell() bool { return c.To == Cell }

// IsToEmpty reports whether the card goes to an empty pile.
func (c Choice) IsToEmpty() bool { return c.To.IsNumbered() && c.Onto == NoCard }

// ChoiceID is equal for choices that a player would call the same move, in one
// position or in two: one empty pile is as good as another.
type ChoiceID struct {
	card, onto Card
	to         Pile
}

// ID returns the choice's identity.
func (c Choice) ID() ChoiceID {
	if c.To.IsNumbered() {
		return ChoiceID{card: c.Card, onto: c.Onto}
	}
	return ChoiceID{card: c.Card, to: c.To}
}

// Describe returns the choice that a legal press stands for.
func (p *Position) Describe(m Move) Choice {
	if m.IsDraw() {
		return Choice{Move: m, From: Stock}
	}
	from, depth := p.Locate(m.Card)
	choice := Choice{Move: m, From: from, Cards: []Card{m.Card}}
	if from.IsNumbered() {
		cards := p.Cards(from)
		choice.Cards = cards[len(cards)-1-depth:]
	} else if from >= Waste {
		choice.Draws = p.drawsTo(m.Card)
	}
	if m.To.IsNumbered() {
		choice.Onto = p.top[m.To]
	}
	return choice
}

// Choices lists the presses worth offering, in the order of the board, which
// says nothing about the solution or about any unseen card: the draws, the waste,
// reaches, the cells, the piles, then take-backs. Every legal move is there,
// except that several empty piles are one choice and pointless moves are left out.
func (p *Position) Choices() []Choice {
	presses := p.Reaches(p.DistinctMoves(nil))
	if slices.Contains(presses, Draw()) {
		presses = append(presses, LongDraw())
	}
	for _, m := range p.Shortcuts(nil) {
		if trial := *p; trial.Press(m, nil) {
			presses = append(presses, m)
		}
	}
	var choices []Choice
	for _, m := range presses {
		choices = append(choices, p.Describe(m))
	}
	slices.SortStableFunc(choices, func(a, b Choice) int { return a.boardOrder() - b.boardOrder() })
	return choices
}

func (c Choice) boardOrder() int {
	switch {
	case c.IsDraw():
		return -2
	case c.From >= Waste:
		return -1
	case c.From.IsCell():
		return int(c.From - Cell)
	}
	return MaxCells + int(c.From)
}

// Plainest returns the move of one pile, cell or the waste that deserves its
// button: home, else onto a card, else to an empty pile, else to a cell, and of
// those the longest run. It is never a draw or a reach.
func Plainest(choices []Choice, from Pile) (plainest Choice, found bool) {
	for _, c := range choices {
		if c.From != from || c.IsDraw() || c.IsReach() {
			continue
		}
		if !found || cmp.Or(c.plainness()-plainest.plainness(), len(c.Cards)-len(plainest.Cards)) > 0 {
			plainest, found = c, true
		}
	}
	return plainest, found
}

func (c Choice) plainness() int {
	switch {
	case c.To == Home:
		return 3
	case c.Onto != NoCard:
		return 2
	case c.IsToEmpty():
		return 1
	}
	return 0
}

package notation

import (
	"slices"

	"solitaire/engine"
)

// resolve returns the legal press that t means in p. Its error is an engine.Refusal.
func (t typed) resolve(p *engine.Position) (engine.Choice, error) {
	m, err := t.move(p)
	if err != nil {
		return engine.Choice{}, err
	}
	if !accepts(p, m) {
		return engine.Choice{}, p.Refusal(m)
	}
	choice := p.Describe(m)
	if t.run&^engine.SetOf(choice.Cards...) != 0 || t.others > 0 && t.others != len(choice.Cards)-1 {
		return engine.Choice{}, engine.Refusal{Reason: engine.NotAMove}
	}
	return choice, nil
}

func accepts(p *engine.Position, m engine.Move) bool {
	trial := *p
	return trial.Press(m, nil)
}

func (t typed) move(p *engine.Position) (engine.Move, error) {
	number := max(t.from.number, t.to.number)
	switch {
	case p.Won():
		return engine.Move{}, engine.Refusal{Reason: engine.AlreadyWon}
	case t.to.kind == draw:
		return engine.Draw(), nil
	case t.to.kind == longDraw:
		return engine.LongDraw(), nil
	case number > int(p.Piles()):
		return engine.Move{}, engine.Refusal{Reason: engine.NoSuchPile, Number: number, Limit: int(p.Piles())}
	}
	card, err := t.from.source(p)
	if err != nil {
		return engine.Move{}, err
	}
	to, err := t.to.destination(p, card)
	if err != nil {
		return engine.Move{}, err
	}
	if t.from.kind == pile && to.IsNumbered() {
		card = footFor(p, card, to)
	}
	return engine.Move{Card: card, To: to}, nil
}

// footFor returns the card that a pile's number stands for: its top card or, if
// that cannot go there, the foot of the run that can.
func footFor(p *engine.Position, top engine.Card, to engine.Pile) engine.Card {
	foot := top
	for !accepts(p, engine.Move{Card: foot, To: to}) {
		if !p.InRun(foot) {
			return top
		}
		foot = p.Under(foot)
	}
	return foot
}

func (s spot) source(p *engine.Position) (engine.Card, error) {
	card, ifNone := s.card, engine.Refusal{}
	switch {
	case s.kind == pile:
		card, ifNone = p.Top(engine.Pile(s.number-1)), engine.Refusal{Reason: engine.PileEmpty, Number: s.number}
	case s.kind == waste && p.Mechanics().HasStock():
		card, ifNone = p.Top(engine.Waste), engine.Refusal{Reason: engine.WasteEmpty}
	case s.kind == waste:
		ifNone.Reason = engine.NoWaste
	}
	if card == engine.NoCard {
		return card, ifNone
	}
	return card, nil
}

func (s spot) destination(p *engine.Position, moving engine.Card) (engine.Pile, error) {
	switch s.kind {
	case pile:
		return engine.Pile(s.number - 1), nil
	case home:
		return engine.Home, nil
	case cell:
		return engine.Cell, nil
	case empty:
		for to := range p.Piles() {
			if p.Top(to) == engine.NoCard {
				return to, nil
			}
		}
		return 0, engine.Refusal{Reason: engine.NoEmptyPile}
	}
	return pileShowing(p, s.card, moving)
}

// pileShowing returns the destination that a card stands for.
func pileShowing(p *engine.Position, base, moving engine.Card) (engine.Pile, error) {
	at, depth := p.Locate(base)
	follows := moving.Rank() == base.Rank()+1 && (moving.Suit() == base.Suit() || !p.Mechanics().BySuit)
	switch {
	case p.Unseen().Has(base):
		return 0, engine.Refusal{Reason: engine.NotSeen, Card: base}
	case at.IsHome() && follows:
		return engine.Home, nil
	case !at.IsNumbered():
		return 0, engine.Refusal{Reason: engine.NotOnAPile, Card: moving, Other: base}
	case depth > 0 && (p.Unseen().Has(moving) || !slices.Contains(p.Cards(at), moving)):
		return 0, engine.Refusal{Reason: engine.Covered, Card: base, Other: p.Top(at)}
	}
	return at, nil
}

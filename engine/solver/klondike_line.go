package solver

import (
	"slices"

	"solitaire/engine"
)

// speller turns steps into presses. Its position stays at or below the layouts
// that they pass through: a card goes home only when a step needs that.
type speller struct {
	position engine.Position
	presses  []engine.Move
}

// spell returns the presses for steps from the settled layout of p, and for as
// many more cards home as it takes to be done, or as much of that as can be played.
func spell(p engine.Position, start layout, steps []klondikeStep, done func(*engine.Position) bool) []engine.Move {
	s, home := speller{position: p}, start.home
	for _, step := range steps {
		play := func(s *speller) bool {
			return done(&s.position) || s.takeBack(step.from) && s.move(step.card, step.toHome)
		}
		if !s.achieve(home, play) {
			return s.presses
		}
		home = step.to.home
	}
	s.achieve(home, func(s *speller) bool { return done(&s.position) })
	return s.presses
}

// achieve sends home cards from a set until the task can be done, and then does it
// with only those that it needed. It reports whether it could.
func (s *speller) achieve(home lanes, task func(*speller) bool) bool {
	after := func(sent []lanes) (speller, bool) {
		trial := *s
		for _, card := range sent {
			trial.move(card, true)
		}
		ok := task(&trial)
		return trial, ok
	}
	var sent []lanes
	for ahead := *s; ; {
		if trial := ahead; task(&trial) {
			break
		}
		card, ok := ahead.moveAny(home&^homeLanes(&ahead.position), true)
		if !ok {
			return false
		}
		sent = append(sent, card)
	}
	for i := len(sent) - 1; i >= 0; i-- {
		fewer := slices.Concat(sent[:i], sent[i+1:])
		if _, ok := after(fewer); ok {
			sent = fewer
		}
	}
	*s, _ = after(sent)
	return true
}

// takeBack leaves no cards home but those.
func (s *speller) takeBack(home lanes) bool {
	for {
		extra := homeLanes(&s.position) &^ home
		if extra == 0 {
			return true
		}
		if _, ok := s.moveAny(extra, false); !ok {
			return false
		}
	}
}

func (s *speller) moveAny(cards lanes, toHome bool) (moved lanes, ok bool) {
	for ; cards != 0; cards &= cards - 1 {
		if s.move(cards.first(), toHome) {
			return cards.first(), true
		}
	}
	return 0, false
}

// move sends a card home or to a pile, and first draws to it or moves the run on
// it to its twin. It reports whether it could; if not, nothing has changed.
func (s *speller) move(card lanes, toHome bool) bool {
	p, c, before := &s.position, card.card(), *s
	to, ok := engine.Home, p.Fitting().Has(c)
	if !toHome {
		to, ok = pileTaking(p, c)
	}
	if !ok {
		return false
	}
	seen := p.WithStockSeen()
	switch from, depth := seen.Locate(c); {
	case seen.Unseen().Has(c):
		return false
	case from.IsNumbered() && toHome && depth > 0:
		run := p.Cards(from)
		s.move(laneOf(run[len(run)-depth]), false)
	case from == engine.Stock:
		// A long draw never passes a card that can move.
		for p.Unseen().Has(c) {
			s.press(engine.LongDraw())
		}
	}
	if s.press(engine.Move{Card: c, To: to}) || toHome && homeLanes(p)&card != 0 {
		return true
	}
	*s = before
	return false
}

func (s *speller) press(m engine.Move) bool {
	ok := s.position.Press(m, nil)
	if ok {
		s.presses = append(s.presses, m)
	}
	return ok
}

func pileTaking(p *engine.Position, c engine.Card) (engine.Pile, bool) {
	rules := p.Mechanics()
	for pile := range p.Piles() {
		if rules.Takes(p.Top(pile), c) {
			return pile, true
		}
	}
	return 0, false
}

// klondikePresses is the model in which lines are shortened. Its moves are the
// presses on offer.
type klondikePresses struct{ literal }

func (klondikePresses) focus(p *engine.Position, moves []engine.Move) []engine.Move {
	moves = p.Reaches(p.DistinctMoves(moves))
	if p.Top(engine.Stock) != engine.NoCard {
		moves = append(moves, engine.LongDraw())
	}
	return moves
}

// What a position is charged for. The weights were fitted on deals 1 to 30.
const (
	klondikeFaceDown  = 30
	klondikeUnseen    = 3 // in the stock
	klondikeInPlay    = 3
	klondikeNoKing    = 4  // a pile that no king stands on
	klondikeTalon     = 8  // for each card of stock and waste
	klondikeLongTalon = 31 // in draw three, which finishes only without them
)

func (klondikePresses) rate(p *engine.Position) (r rating) {
	inPlay, faceDown, piled := engine.DeckSize-p.CardsHome(), 0, 0
	for pile := range p.Piles() {
		for c := p.Top(pile); c != engine.NoCard; c = p.Under(c) {
			piled++
			if p.Unseen().Has(c) {
				faceDown++
			}
			if p.Under(c) == engine.NoCard && c.Rank() != engine.King {
				r.score += klondikeNoKing
			}
		}
	}
	r.score += klondikeFaceDown*faceDown + klondikeUnseen*(unseenCount(p)-faceDown) + klondikeInPlay*inPlay
	if p.Mechanics().DrawCount > 1 {
		r.score += klondikeLongTalon * (inPlay - piled)
	} else {
		r.score += klondikeTalon * (inPlay - piled)
	}
	return r
}

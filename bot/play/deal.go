package play

import (
	"context"

	"solitaire/engine"
	"solitaire/engine/solver"
	"solitaire/storage"
)

// Wish is what a player asks of /play. What they leave out stays as it is in a
// game in progress, and takes its default in a new one.
type Wish struct {
	Rules      *engine.Rules
	Deal       int
	Difficulty *solver.Difficulty
	Audience   Audience
}

func (w Wish) action() Action {
	action := Action{Kind: NewDeal, Deal: w.Deal, Audience: w.Audience}
	if w.Difficulty != nil {
		action.Difficulty = *w.Difficulty
	}
	return action
}

// wantsAnother reports whether the wish is for another deal than a game has.
func (w Wish) wantsAnother(g *Game) bool {
	if w.Deal != 0 {
		return w.Deal != g.Number
	}
	return w.Difficulty != nil && (g.Chosen || *w.Difficulty != g.Grade())
}

func (s *Session) ordinarySeat(rules engine.Rules) storage.Seat {
	return storage.Seat{Mode: storage.Ordinary, User: s.User, Rules: rules.Key, Place: s.Place}
}

// Play returns the player's game in progress, or deals one. If the wish is for
// another deal than one with a move in it, it asks first.
func (s *Session) Play(ctx context.Context, wish Wish) (Outcome, error) {
	if wish.Deal < 0 || wish.Deal > engine.MaxDeal {
		return Outcome{}, ErrNoSuchDeal
	}
	return retrying(func() (Outcome, error) {
		rules := engine.Games()[0]
		if wish.Rules != nil {
			rules = *wish.Rules
		}
		// A deal number without a game has always meant the default game.
		if wish.Rules == nil && wish.Deal == 0 {
			last, err := s.game(ctx, s.visit.Last)
			if err != nil {
				return Outcome{}, err
			}
			if last != nil && wish == (Wish{}) && s.canResume(last) {
				return Outcome{Game: last}, nil
			}
			if last != nil && last.Mode == storage.Ordinary {
				rules = last.Play.Rules
			}
		}
		return s.playSeat(ctx, rules, wish)
	})
}

func (s *Session) canResume(g *Game) bool {
	return !g.Over() && !g.Replaced && g.Crew == nil && s.closedHere(g) == nil
}

func (s *Session) playSeat(ctx context.Context, rules engine.Rules, wish Wish) (Outcome, error) {
	seat, action := s.ordinarySeat(rules), wish.action()
	g, err := s.seated(ctx, seat)
	switch {
	case err != nil:
		return Outcome{}, err
	case g != nil && g.hasSeen(s.Event):
		return Outcome{Game: g}, nil
	case g == nil || g.Over():
		action.Audience = Everyone
		if wish.Audience.private(s.Home.PrivateBoards) {
			action.Audience = Owner
		}
		return s.deal(ctx, seat, rules, g, action)
	case wish.wantsAnother(g) && g.Started.IsZero():
		return s.deal(ctx, seat, rules, g, action)
	case wish.wantsAnother(g):
		// The wish's audience is for the next game, so it travels with the question.
		return Outcome{g, Asks{action}}, s.show(ctx, g)
	case wish.Audience.private(g.Private) == g.Private:
		return Outcome{Game: g}, s.show(ctx, g)
	}
	g.Private = !g.Private
	g.remember(s.Event)
	return Outcome{Game: g}, s.save(ctx, g)
}

// deal puts a new game in an ordinary or a shared seat.
func (s *Session) deal(ctx context.Context, seat storage.Seat, rules engine.Rules, old *Game, action Action) (Outcome, error) {
	deal, err := s.takeDeal(ctx, rules, action)
	if err != nil {
		return Outcome{}, err
	}
	g, err := s.service.newGame(storage.Game{
		Mode: seat.Mode, Rules: rules.Key, User: s.User, Place: s.Place, Deal: deal,
		Chosen: action.Deal != 0, Private: action.Audience.private(old != nil && old.Private),
	})
	if err != nil {
		return Outcome{}, err
	}
	if seat.Mode == storage.Shared {
		s.openBoard(g, old)
		return s.replace(ctx, old, g)
	}
	played, won, err := s.store.Experience(ctx, s.scope(), s.User, rules.Key, deal.Number)
	if err != nil {
		return Outcome{}, err
	}
	// Dealing again before a first move leaves the player as new as before.
	g.First = !played || old != nil && old.First && old.Started.IsZero()
	g.Repeat = won
	if !won {
		g.Entries = []storage.Entry{{Scope: s.scope()}}
	}
	return s.replace(ctx, old, g)
}

func (s *Session) takeDeal(ctx context.Context, rules engine.Rules, action Action) (deal storage.Deal, err error) {
	if action.Deal == 0 {
		return s.readyDeal(ctx, dealKind{rules.Key, action.Difficulty, numbered})
	}
	deck := engine.NumberedDeck(action.Deal)
	err = s.search(ctx, func(search *solver.Solver) error {
		_, solution, err := search.Choose(ctx, rules, solver.Any, func() engine.Deck { return deck })
		deal = newDeal(deck, action.Deal, action.Difficulty, solution)
		return err
	})
	return deal, err
}

// replace seats a new game. The old one, if it counts and is not over, is lost
// in the same transaction.
func (s *Session) replace(ctx context.Context, old, g *Game) (Outcome, error) {
	if old == nil {
		g.remember(s.Event)
		return Outcome{g, Dealt{}}, s.save(ctx, g)
	}
	g.Events = old.Events
	g.remember(s.Event)
	g.LastPress = old.LastPress
	event := Dealt{Left: !old.Over() && !old.Started.IsZero(), ReplacesOpenGame: !old.Over()}
	if event.Left {
		old.end(storage.GaveUp, s.Now)
	} else if !old.Over() {
		old.Expires = s.Now
	}
	old.Replaced, old.Events = true, nil
	return Outcome{g, event}, s.save(ctx, old, g)
}

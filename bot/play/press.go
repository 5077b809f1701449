package play

import (
	"context"
	"fmt"
	"hash/crc32"

	"solitaire/engine"
	"solitaire/storage"
)

// Target is the game that a button was drawn for. If that game is gone, the
// rest finds the seat that it had.
type Target struct {
	Stamp
	Owner storage.ID // 0 on a shared board
	Rules engine.Rules
	Date  storage.Date // a daily's, or 0
}

// Target names the game as it stands.
func (g *Game) Target() Target { return Target{g.Stamp(), g.Seat().User, g.Play.Rules, g.Seat().Date} }

// Press carries out an action if the game is still as stamped. Otherwise it
// changes nothing and returns the seat's game as it is now.
func (s *Session) Press(ctx context.Context, target Target, action Action) (Outcome, error) {
	press := crc32.ChecksumIEEE(fmt.Append(nil, s.User, target.Stamp, action))
	return retrying(func() (Outcome, error) {
		g, seat, err := s.pressed(ctx, target)
		switch {
		case err != nil:
			return Outcome{}, err
		case g == nil && action.Kind == NewDeal && (seat.Mode == storage.Ordinary || seat.Mode == storage.Shared):
			// The ending on this message has outlasted its record.
			return s.deal(ctx, seat, target.Rules, nil, action)
		case g == nil:
			return Outcome{}, ErrNoGame
		}
		if closed, err := s.admit(ctx, g); closed != nil || err != nil {
			return Outcome{g, closed}, err
		}
		switch {
		case g.Stamp() != target.Stamp && action.Kind != Show:
			return s.catchUp(ctx, g, press)
		case action.Kind == Keep && g.Crew == nil:
			return Outcome{g, Kept{}}, s.show(ctx, g)
		case !g.allows(action):
			return Outcome{Game: g}, s.show(ctx, g)
		case g.Crew == nil && g.wouldLose(action) && !action.Confirmed:
			return Outcome{g, Asks{action}}, s.show(ctx, g)
		}
		g.LastPress = press
		if g.Crew != nil {
			return s.pressShared(ctx, g, action)
		}
		return s.carryOut(ctx, g, action)
	})
}

// pressed returns the target's seat and the game that now has it, if any.
func (s *Session) pressed(ctx context.Context, target Target) (g *Game, seat storage.Seat, err error) {
	g, err = s.game(ctx, target.ID)
	switch {
	case err != nil:
		return nil, seat, err
	case g != nil && !s.mayPress(g):
		return nil, seat, ErrNoGame
	case g != nil && !g.Replaced:
		return g, g.Seat(), nil
	case g != nil:
		seat = g.Seat()
	case target.Owner == 0:
		seat = s.sharedSeat()
	case target.Date != 0:
		seat = s.dailySeat(target.Rules, target.Date)
	default:
		seat = s.ordinarySeat(target.Rules)
	}
	g, err = s.seated(ctx, seat)
	return g, seat, err
}

// mayPress is what keeps any id, however forged, from reaching another's game.
func (s *Session) mayPress(g *Game) bool {
	switch g.Mode {
	case storage.Shared:
		return g.Channel == s.Channel
	case storage.DailyAttempt:
		return g.User == s.User
	}
	return g.User == s.User && g.Place == s.Place
}

// catchUp answers a press on a board that is behind its game.
func (s *Session) catchUp(ctx context.Context, g *Game, press uint32) (Outcome, error) {
	switch {
	case g.LastPress == press:
		return Outcome{g, Repeated{}}, nil
	case g.Crew != nil && g.justChangedByAnother(s.User, s.Now):
		return Outcome{g, Beaten{}}, nil
	}
	return Outcome{g, Stale{}}, s.show(ctx, g)
}

// CanLeave reports whether the game may be left for a new deal.
func (g *Game) CanLeave() bool { return g.Mode == storage.Ordinary || g.Mode == storage.Shared }

// CanGiveUp is false only for an ordinary game that does not count yet.
func (g *Game) CanGiveUp() bool { return g.Mode != storage.Ordinary || !g.Started.IsZero() }

// allows reports whether an action would do anything.
func (g *Game) allows(action Action) bool {
	if action.Kind == NewDeal {
		return g.CanLeave()
	}
	if g.Over() {
		return false
	}
	switch action.Kind {
	case GiveUp:
		return g.CanGiveUp()
	case Undo, Restart:
		return g.Play.Presses() > 0
	case Redo:
		return len(g.Undone) > 0
	case Rewind:
		return g.Advice().Back > 0
	}
	return action.Kind != Show
}

func (g *Game) wouldLose(action Action) bool {
	return action.Kind == Restart || action.Kind == GiveUp ||
		action.Kind == NewDeal && !g.Over() && !g.Started.IsZero()
}

func (s *Session) carryOut(ctx context.Context, g *Game, action Action) (Outcome, error) {
	if action.Kind == NewDeal {
		return s.deal(ctx, g.Seat(), g.Play.Rules, g, action)
	}
	event, err := s.apply(ctx, g, action)
	if err != nil {
		return Outcome{}, err
	}
	return Outcome{g, event}, s.save(ctx, g)
}

func (s *Session) apply(ctx context.Context, g *Game, action Action) (Event, error) {
	switch action.Kind {
	case Move, Redo:
		if err := s.move(g, action); err != nil {
			return nil, err
		}
		return Moved{Presses: 1, WentHome: g.Play.Last().WentHome()}, nil
	case Undo:
		keep := g.Play.Presses() - 1
		press, _ := g.Play.LastChoice()
		event := Undid{press, g.Play.WouldPeek(keep)}
		g.rewind(keep)
		return event, nil
	case Restart:
		g.rewind(0)
		return Restarted{}, nil
	case Rewind:
		return Rewound{g.rewind(g.lastKnownWinnable())}, nil
	case Hint:
		return nil, s.advise(ctx, g)
	case Judge:
		return nil, s.judge(ctx, g)
	case GiveUp:
		g.end(storage.GaveUp, s.Now)
		return nil, nil
	}
	return Kept{}, nil
}

func (s *Session) move(g *Game, action Action) (err error) {
	if err := s.mayMove(g); err != nil {
		return err
	}
	if action.Kind == Redo {
		g.Undone, err = g.Play.Redo(g.Undone)
	} else {
		g.Undone, err = nil, g.Play.Press(action.Move)
	}
	if err == nil {
		g.moved(s.User, s.Now)
	}
	return err
}

func (s *Session) mayMove(g *Game) error {
	if len(g.Play.Moves()) >= MaxMoves {
		return ErrTooManyMoves
	}
	if g.Crew != nil {
		return g.mayMoveShared(s.User, s.Now)
	}
	return nil
}

package play

import (
	"cmp"
	"context"
	"slices"
	"time"

	"solitaire/engine"
	"solitaire/storage"
)

const (
	// TurnWait is how long a player waits to move twice running while another is active.
	TurnWait = 20 * time.Second
	// activeFor is how long after a press somebody counts as being at the board.
	activeFor = 2 * time.Minute
	// hostingLapses is how long a host can be idle before the next to press takes over.
	hostingLapses = 10 * time.Minute
	// justNow is how long a change may take to reach everybody's screen.
	justNow = 3 * time.Second
)

func (s *Session) sharedSeat() storage.Seat {
	return storage.Seat{Mode: storage.Shared, Place: s.Channel}
}

// Together returns this channel's shared board, or opens one.
func (s *Session) Together(ctx context.Context, wish Wish) (Outcome, error) {
	seat := s.sharedSeat()
	return retrying(func() (Outcome, error) {
		g, err := s.seated(ctx, seat)
		if err != nil {
			return Outcome{}, err
		}
		rules := engine.Games()[0]
		if g != nil {
			rules = g.Play.Rules
		}
		if wish.Rules != nil {
			rules = *wish.Rules
		}
		switch {
		case g == nil:
		case g.hasSeen(s.Event):
			return Outcome{Game: g}, nil
		case g.Over():
		case !g.Started.IsZero() || rules.Key == g.Rules && !wish.wantsAnother(g):
			return Outcome{Game: g}, s.show(ctx, g)
		}
		return s.deal(ctx, seat, rules, g, wish.action())
	})
}

// openBoard makes a new game a shared one. The host of a game that is left for it stays.
func (s *Session) openBoard(g, old *Game) {
	g.Channel, g.Crew = s.Channel, &storage.Crew{Language: s.Language()}
	if old != nil && !old.Over() {
		g.Crew.Language = old.Crew.Language
		if host := old.member(old.User); host != nil {
			g.User, g.Crew.Members = host.User, []storage.Member{{Person: host.Person, Active: host.Active}}
		}
	}
	g.join(s.Person, s.Now)
}

func (g *Game) member(user storage.ID) *storage.Member {
	for i, member := range g.Crew.Members {
		if member.User == user {
			return &g.Crew.Members[i]
		}
	}
	return nil
}

// Who returns one of the crew. Somebody who has deleted their data has no name.
func (g *Game) Who(user storage.ID) storage.Person {
	if member := g.member(user); member != nil {
		return member.Person
	}
	return storage.Person{}
}

// join notes that a player is changing the board, which ends any proposal.
func (g *Game) join(player storage.Person, now time.Time) {
	if host := g.member(g.User); host == nil || now.Sub(host.Active) >= hostingLapses {
		g.User = player.User
	}
	if g.member(player.User) == nil {
		g.Crew.Members = append(g.Crew.Members, storage.Member{Person: player})
	}
	member := g.member(player.User)
	member.Person, member.Active = player, now
	g.Crew.Actor, g.Crew.Proposal = player.User, storage.Proposal{}
	g.Expires = storage.DateOf(now).UTC().Add(kept)
}

func (g *Game) credit(author storage.ID, now time.Time) {
	g.Crew.Authors = append(g.Crew.Authors, author)
	g.member(author).Moved = now
}

// LastAuthor returns who made the last press on a shared board, or 0.
func (g *Game) LastAuthor() storage.ID {
	if len(g.Crew.Authors) == 0 {
		return 0
	}
	return g.Crew.Authors[len(g.Crew.Authors)-1]
}

func (g *Game) justChangedByAnother(user storage.ID, now time.Time) bool {
	actor := g.member(g.Crew.Actor)
	return actor != nil && actor.User != user && now.Sub(actor.Active) < justNow
}

func (g *Game) mayMoveShared(user storage.ID, now time.Time) error {
	accompanied := slices.ContainsFunc(g.Crew.Members, func(m storage.Member) bool {
		return m.User != user && now.Sub(m.Active) < activeFor
	})
	if !accompanied || g.LastAuthor() != user {
		return nil
	}
	if until := g.member(user).Moved.Add(TurnWait); now.Before(until) {
		return Wait{OthersTurn, until}
	}
	return nil
}

// Proposal returns the action that waits for a yes on a shared board, and who asked for it.
func (g *Game) Proposal() (action Action, by storage.Person, waiting bool) {
	if g.Crew == nil {
		return action, by, false
	}
	action, waiting = ParseAction(g.Crew.Proposal.Action)
	return action, g.Who(g.Crew.Proposal.By), waiting
}

// pressShared carries an action out if the player may decide it alone or is the
// second to ask for it. Otherwise the action becomes the board's proposal.
func (s *Session) pressShared(ctx context.Context, g *Game, action Action) (Outcome, error) {
	proposed, proposer, _ := g.Proposal()
	g.join(s.Person, s.Now)
	seconded := proposed.Kind == action.Kind && proposer.User != s.User
	inCharge := g.User == s.User || s.Admin && action.Kind == GiveUp
	switch {
	case !g.needsConsent(s.User, action), seconded:
	case inCharge && (action.Confirmed || !g.wouldLose(action)):
	case proposed.Kind == action.Kind && !inCharge:
		return Outcome{}, ErrNeedsSecond
	default:
		action.Confirmed = false
		g.Crew.Proposal = storage.Proposal{By: s.User, Action: action.String()}
		return Outcome{Game: g}, s.save(ctx, g)
	}
	return s.carryOut(ctx, g, action)
}

func (g *Game) needsConsent(user storage.ID, action Action) bool {
	switch action.Kind {
	case Move, Redo, Keep:
		return false
	case Undo:
		return g.LastAuthor() != user
	}
	return !g.Over()
}

// Credit is one player's part in a shared game.
type Credit struct {
	storage.Person
	Moves, Home int
}

// Credits lists who made the moves of a shared game, the busiest first.
func (g *Game) Credits() (credits []Credit) {
	for i, turn := range g.Play.Replay() {
		author := g.Who(g.Crew.Authors[i])
		at := slices.IndexFunc(credits, func(c Credit) bool { return c.User == author.User })
		if at < 0 {
			at, credits = len(credits), append(credits, Credit{Person: author})
		}
		credits[at].Moves += len(turn.Trace.Moves())
		credits[at].Home += turn.Trace.NetHome()
	}
	slices.SortStableFunc(credits, func(a, b Credit) int { return cmp.Or(b.Moves-a.Moves, b.Home-a.Home) })
	return credits
}

// ActorMoved reports whether the last change to a shared board was a move.
func (g *Game) ActorMoved() bool {
	actor := g.member(g.Crew.Actor)
	return actor != nil && actor.User == g.LastAuthor() && actor.Moved.Equal(actor.Active)
}

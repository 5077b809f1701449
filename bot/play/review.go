package play

import (
	"context"

	"solitaire/engine"
	"solitaire/engine/solver"
	"solitaire/storage"
)

// Finished returns a finished game of the player's, or of this channel's shared
// board. For id 0 it is the one that they last finished here.
func (s *Session) Finished(ctx context.Context, id storage.GameID) (*Game, error) {
	if id == 0 {
		return s.lastFinished(ctx)
	}
	g, err := s.game(ctx, id)
	switch {
	case err != nil:
		return nil, err
	case g == nil || !s.mayReview(g):
		return nil, ErrNothingFinished
	case !g.Over():
		return nil, ErrNotOver
	}
	return g, nil
}

func (s *Session) mayReview(g *Game) bool {
	return s.mayPress(g) || g.Crew != nil && g.Place == s.Place && g.member(s.User) != nil
}

// lastFinished also looks at the game last played, which a deadline or another
// player may have ended.
func (s *Session) lastFinished(ctx context.Context) (latest *Game, err error) {
	missing := ErrNothingFinished
	for _, id := range []storage.GameID{s.visit.Last, s.visit.Finished} {
		g, err := s.game(ctx, id)
		switch {
		case err != nil:
			return nil, err
		case g == nil:
		case !g.Over():
			missing = ErrNotOver
		case latest == nil || g.Ended.After(latest.Ended):
			latest = g
		}
	}
	if latest == nil {
		return nil, missing
	}
	return latest, nil
}

// Review finds where a finished game could last be won, and where it was first lost.
func (s *Session) Review(ctx context.Context, g *Game) (turn solver.Turn, err error) {
	if g.Outcome == storage.Won {
		return solver.Turn{LastWinnable: g.Play.Presses(), FirstLost: -1}, nil
	}
	err = s.search(ctx, func(search *solver.Solver) error {
		turn = search.Review(ctx, g.Play.History(), g.lastKnownWinnable())
		return ctx.Err()
	})
	return turn, err
}

// ParLine returns the game's deal after some presses of the par line, the press
// that comes next if any, and how many there are in all.
func (g *Game) ParLine(presses int) (at *engine.Game, next *engine.Choice, length int) {
	line := movesOf(g.Solution)
	at = engine.NewGame(g.Play.Rules, g.Play.Deck)
	for i, m := range line {
		if i == presses {
			position := at.Position()
			return at, new(position.Describe(m)), len(line)
		}
		if at.Press(m) != nil {
			break
		}
	}
	return at, nil, len(line)
}

// Again deals a finished game's cards again: by its number, or else as
// practice once nobody can play them for rank.
func (s *Session) Again(ctx context.Context, g *Game) (Outcome, error) {
	switch g.Mode {
	case storage.Ordinary, storage.Shared:
		wish := Wish{Rules: &g.Play.Rules, Deal: g.Number}
		if g.Private {
			wish.Audience = Owner
		}
		return s.Play(ctx, wish)
	case storage.DailyAttempt:
		if s.Now.Before(g.Deadline) {
			return Outcome{}, Wait{StillLive, g.Deadline}
		}
	case storage.ChallengeAttempt:
		c, err := s.store.Challenge(ctx, g.Challenge)
		if err != nil {
			return Outcome{}, err
		}
		if c != nil && c.Settled.IsZero() && s.Now.Before(c.Deadline) {
			return Outcome{}, Wait{StillLive, c.Deadline}
		}
	}
	return s.practise(ctx, g.Play.Rules, g.Deal, g.Date)
}

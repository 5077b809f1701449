package play

import (
	"context"
	"errors"
	"slices"
	"time"

	"solitaire/storage"
)

// finishEntrant returns a game's challenge with its result entered, and settled
// if it waits for nobody else.
func (s *Service) finishEntrant(ctx context.Context, g *Game, now time.Time) (*storage.Challenge, []storage.Rivalry, error) {
	c, err := s.store.Challenge(ctx, g.Challenge)
	if err != nil || c == nil || !c.Settled.IsZero() {
		return nil, nil, err
	}
	if entrant := c.FindEntrant(g.User); entrant != nil {
		entrant.Result = g.Result()
	}
	c.Due = now // for its card
	duel := c.FindEntrant(c.Host.User) != nil && c.FindEntrant(c.Opponent.User) != nil
	if AllFinished(c) && (duel || len(c.Entrants) == MaxEntrants) {
		return c, settle(c, now), nil
	}
	return c, nil, nil
}

// settleIfDue returns a challenge, or nil, having settled it if its time is up.
func (s *Service) settleIfDue(ctx context.Context, id storage.ID, now time.Time) (*storage.Challenge, error) {
	return retrying(func() (*storage.Challenge, error) {
		c, err := s.store.Challenge(ctx, id)
		if err != nil || c == nil || !c.Settled.IsZero() || now.Before(c.Deadline) {
			return c, err
		}
		for i, entrant := range c.Entrants {
			if entrant.Result.Outcome != storage.Playing {
				continue
			}
			// Loading a game ends it, which changes the challenge and so brings a retry.
			if _, err := s.load(ctx, storage.Query{Game: entrant.Result.Game}, now); err != nil && !errors.Is(err, storage.ErrDamaged) {
				return nil, err
			}
			c.Entrants[i].Result.Outcome, c.Entrants[i].Result.Ended = storage.Expired, c.Deadline
		}
		return c, s.store.Save(ctx, storage.Change{Challenge: c, Rivalries: settle(c, now)})
	})
}

// settle closes a challenge, and returns what it adds to the head-to-head
// records. Saving the two together is what makes it happen once.
func settle(c *storage.Challenge, now time.Time) (rivalries []storage.Rivalry) {
	c.Settled, c.Due = now, now
	for _, own := range c.Entrants {
		for _, other := range c.Entrants {
			if own.Result.User != other.Result.User {
				rivalries = append(rivalries, rivalry(c, own.Result, other))
			}
		}
	}
	return rivalries
}

func rivalry(c *storage.Challenge, own storage.Result, other storage.Entrant) storage.Rivalry {
	r := storage.Rivalry{Scope: own.User, User: own.User, Rival: storage.Person{User: other.Result.User, Name: other.Name}}
	r.LastSettledAt = c.Settled
	if c.InServer {
		r.Scope = c.Place
	}
	switch lead := own.Merit() - other.Result.Merit(); {
	case lead > 0:
		r.Won = 1
	case lead < 0:
		r.Lost = 1
	default:
		r.Tied = 1
	}
	return r
}

// Ranking orders a challenge's entrants as a daily's are.
func Ranking(c *storage.Challenge, viewer storage.ID) storage.Standings {
	standings := storage.Standings{Players: len(c.Entrants)}
	for _, e := range c.Entrants {
		standings.Rows = append(standings.Rows, storage.Standing{
			Person: storage.Person{User: e.Result.User, Name: e.Name}, Score: e.Result.Merit(), Result: e.Result,
		})
	}
	rows := standings.Rows
	slices.SortStableFunc(rows, func(a, b storage.Standing) int { return b.Score - a.Score })
	for i := range rows {
		rows[i].Place = 1 + slices.IndexFunc(rows, func(row storage.Standing) bool { return row.Score == rows[i].Score })
		if rows[i].User == viewer {
			standings.Own = &rows[i]
		}
	}
	return standings
}

// tendChallenge settles a challenge that is due and redraws its card, which is
// possible only where the bot is a member.
func (s *Service) tendChallenge(ctx context.Context, id storage.ID, herald Herald) error {
	c, err := s.settleIfDue(ctx, id, s.now())
	if err != nil || c == nil {
		return err
	}
	if c.InServer && c.Message != 0 {
		found, err := s.store.Look(ctx, storage.Query{Server: c.Place})
		if err == nil && found.Server.Member {
			err = herald.EditCard(ctx, c, found.Server)
		}
		// After a rejection, the next change or press tries again.
		if err != nil && !errors.Is(err, ErrRejected) {
			return err
		}
	}
	c.Due = time.Time{}
	if c.Settled.IsZero() {
		c.Due = c.Deadline
	}
	// After a conflict it has changed again, and is rightly still due.
	if err := s.store.Save(ctx, storage.Change{Challenge: c}); !errors.Is(err, storage.ErrConflict) {
		return err
	}
	return nil
}

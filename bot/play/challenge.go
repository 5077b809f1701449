package play

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"solitaire/engine"
	"solitaire/engine/solver"
	"solitaire/storage"
)

// ChallengeTime is how long a challenge is open.
const ChallengeTime = 24 * time.Hour

// Challenge opens a race on a fresh secret deal. One player can ping another
// with that once a day, if the other has used the bot. A command that is delivered twice gets the same challenge.
func (s *Session) Challenge(ctx context.Context, rules engine.Rules, grade solver.Difficulty, opponent storage.Person) (*storage.Challenge, error) {
	return retrying(func() (*storage.Challenge, error) {
		c, err := s.store.Challenge(ctx, s.Event)
		if err != nil || c != nil {
			return c, err
		}
		canPing, err := s.mayChallenge(ctx, opponent.User)
		if err != nil {
			return nil, err
		}
		deal, err := s.readyDeal(ctx, dealKind{rules.Key, grade, secret})
		if err != nil {
			return nil, err
		}
		deadline := s.Now.Add(ChallengeTime)
		return s.openChallenge(ctx, &storage.Challenge{
			ID: s.Event, Rules: rules.Key, Deal: deal, Place: s.Place, InServer: s.Server != 0, Channel: s.Channel,
			Language: s.Language(), Host: s.Person, Opponent: opponent, Pinged: canPing,
			Deadline: deadline, Due: deadline, Expires: deadline.Add(kept),
		})
	})
}

func (s *Session) openChallenge(ctx context.Context, c *storage.Challenge) (*storage.Challenge, error) {
	if c.Pinged {
		err := s.commit(ctx, storage.Change{Challenge: c, Markers: []storage.Marker{newInvitationMarker(c)}}, s.visit)
		if !errors.Is(err, storage.ErrUsed) {
			return c, err
		}
		c.Pinged = false
	}
	return c, s.commit(ctx, storage.Change{Challenge: c}, s.visit)
}

func newInvitationMarker(c *storage.Challenge) storage.Marker {
	return storage.Marker{User: c.Host.User, Name: storage.InvitationMarker(c.Opponent.User), Expires: c.Deadline}
}

// SetChallengeMessage stores the ID of a challenge's public message, so that the
// jobs can edit it before anybody has pressed it.
func (s *Service) SetChallengeMessage(ctx context.Context, id, messageID storage.ID) error {
	return s.updateChallenge(ctx, id, func(c *storage.Challenge, _ *storage.Change) { c.Message = messageID })
}

// updateChallenge changes a challenge that is not settled. update may add to the change.
func (s *Service) updateChallenge(ctx context.Context, id storage.ID, update func(*storage.Challenge, *storage.Change)) error {
	_, err := retrying(func() (*storage.Challenge, error) {
		c, err := s.store.Challenge(ctx, id)
		if err != nil || c == nil || !c.Settled.IsZero() {
			return nil, err
		}
		change := storage.Change{Challenge: c}
		update(c, &change)
		return c, s.store.Save(ctx, change)
	})
	return err
}

// mayChallenge also reports whether opponent can be pinged. Discord's policy
// forbids contacting somebody who has never used the bot.
func (s *Session) mayChallenge(ctx context.Context, opponent storage.ID) (canPing bool, err error) {
	if opponent == s.User {
		return false, ErrOwnOpponent
	}
	hosted, err := s.countOpen(ctx, s.User, func(c storage.Challenge) bool { return c.Host.User == s.User })
	switch {
	case err != nil:
		return false, err
	case hosted >= MaxHosted:
		return false, ErrTooManyChallenges
	case opponent == 0:
		return false, nil
	}
	found, playerErr := s.store.Look(ctx, storage.Query{User: opponent})
	invited, invitedErr := s.countOpen(ctx, opponent, func(c storage.Challenge) bool { return c.Opponent.User == opponent })
	between, betweenErr := s.countOpen(ctx, opponent, func(c storage.Challenge) bool {
		return c.Host.User == s.User && c.Opponent.User == opponent || c.Host.User == opponent && c.Opponent.User == s.User
	})
	switch err := errors.Join(playerErr, invitedErr, betweenErr); {
	case err != nil:
		return false, err
	case found.Player.NoInvitations:
		return false, ErrNoInvitations
	case between > 0:
		return false, ErrAlreadyInvited
	case invited >= MaxInvited:
		return false, ErrTooManyInvited
	}
	return found.Player.Seen != 0, nil
}

// countOpen leaves out the challenge that another process may just have made of this very command.
func (s *Session) countOpen(ctx context.Context, user storage.ID, counts func(storage.Challenge) bool) (n int, err error) {
	open, err := s.store.OpenChallenges(ctx, user)
	for _, c := range open {
		if c.ID != s.Event && s.Now.Before(c.Deadline) && counts(c) {
			n++
		}
	}
	return n, err
}

// ChallengeHere returns one of this place's challenges, settled if its time is up.
func (s *Session) ChallengeHere(ctx context.Context, id storage.ID) (*storage.Challenge, error) {
	c, err := s.service.settleIfDue(ctx, id, s.Now)
	if err == nil && (c == nil || c.Place != s.Place) {
		return nil, ErrNoChallenge
	}
	return c, err
}

// Join returns the player's one attempt at a challenge, beginning it if need be.
// card is the challenge's public message.
func (s *Session) Join(ctx context.Context, id, card storage.ID) (Outcome, error) {
	return retrying(func() (Outcome, error) {
		c, err := s.ChallengeHere(ctx, id)
		if err != nil {
			return Outcome{}, err
		}
		g, err := s.seated(ctx, storage.Seat{Mode: storage.ChallengeAttempt, User: s.User, Place: id})
		switch {
		case err != nil:
			return Outcome{}, err
		case g != nil:
			return Outcome{Game: g}, s.show(ctx, g)
		case !c.Settled.IsZero():
			return Outcome{}, ErrChallengeOver
		case seatsTaken(c, s.User) >= MaxEntrants:
			return Outcome{}, ErrChallengeFull
		}
		c.Message = card
		return s.beginChallenge(ctx, c)
	})
}

// seatsTaken counts the entrants, and the seats kept for the host and the
// opponent unless the user is one of them.
func seatsTaken(c *storage.Challenge, user storage.ID) int {
	if user == c.Host.User || user == c.Opponent.User {
		return len(c.Entrants)
	}
	return len(c.People())
}

func (s *Session) beginChallenge(ctx context.Context, c *storage.Challenge) (Outcome, error) {
	g, err := s.beginAttempt(ctx, storage.Game{
		Mode: storage.ChallengeAttempt, Rules: c.Rules, Place: c.Place, Challenge: c.ID, Deal: c.Deal, Deadline: c.Deadline,
	})
	if err != nil {
		return Outcome{}, err
	}
	c.Entrants = append(c.Entrants, storage.Entrant{Name: s.Name, Result: g.Result()})
	c.Due = s.Now // for its message, in case this interaction's edit of that is lost
	err = s.commit(ctx, storage.Change{
		Games: []*storage.Game{g.Game}, Challenge: c,
		Markers: []storage.Marker{{User: s.User, Name: fmt.Sprint("challenge/", c.ID), Expires: c.Deadline}},
	}, s.visiting(g))
	if errors.Is(err, storage.ErrUsed) {
		return Outcome{}, ErrChallengeUsed
	}
	return Outcome{g, Dealt{}}, err
}

// EndChallenge lets the host settle a challenge in which nobody is still playing.
func (s *Session) EndChallenge(ctx context.Context, id storage.ID) (*storage.Challenge, error) {
	return retrying(func() (*storage.Challenge, error) {
		c, err := s.ChallengeHere(ctx, id)
		if err != nil || !c.Settled.IsZero() {
			return c, err
		}
		if c.Host.User != s.User || !AllFinished(c) {
			return nil, ErrCannotEnd
		}
		return c, s.store.Save(ctx, storage.Change{Challenge: c, Rivalries: settle(c, s.Now)})
	})
}

// AllFinished reports whether no entrant is still playing.
func AllFinished(c *storage.Challenge) bool {
	return !slices.ContainsFunc(c.Entrants, func(e storage.Entrant) bool { return e.Result.Outcome == storage.Playing })
}

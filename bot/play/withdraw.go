package play

import (
	"context"
	"slices"

	"solitaire/storage"
)

// Discord can make a public message ephemeral, and says so only once it is sent.
// These methods revert what was stored for a message that nobody else sees.

// WithdrawSharedGame removes a shared game from its channel, unless somebody has moved.
func (s *Service) WithdrawSharedGame(ctx context.Context, id storage.GameID) error {
	return s.updateGame(ctx, id, func(g *storage.Game) {
		if g.Started.IsZero() {
			g.Replaced, g.Expires = true, s.now()
		}
	})
}

// WithdrawShare lets a result be shared again where interactionID shared it.
func (s *Service) WithdrawShare(ctx context.Context, id storage.GameID, interactionID storage.ID) error {
	return s.updateGame(ctx, id, func(g *storage.Game) {
		g.Shares = slices.DeleteFunc(g.Shares, func(share storage.Share) bool { return share.Event == interactionID })
	})
}

// WithdrawChallenge closes a challenge, and releases the marker of its ping, which reached nobody.
func (s *Service) WithdrawChallenge(ctx context.Context, id storage.ID) error {
	return s.updateChallenge(ctx, id, func(c *storage.Challenge, change *storage.Change) {
		change.Rivalries = settle(c, s.now())
		c.Expires = s.now()
		if c.Pinged {
			change.ReleasedMarkers = []storage.Marker{newInvitationMarker(c)}
		}
	})
}

// updateGame changes the record of a game, if it exists.
func (s *Service) updateGame(ctx context.Context, id storage.GameID, update func(*storage.Game)) error {
	_, err := retrying(func() (*storage.Game, error) {
		found, err := s.store.Look(ctx, storage.Query{Game: id})
		if err != nil || found.Game == nil {
			return nil, err
		}
		update(found.Game)
		return found.Game, s.store.Save(ctx, storage.Change{Games: []*storage.Game{found.Game}})
	})
	return err
}

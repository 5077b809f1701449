package play

import (
	"context"
	"slices"

	"solitaire/engine"
	"solitaire/storage"
)

// featuredByDefault is how many games, from the top of the list, a server features at first.
const featuredByDefault = 2

// Featured lists the games whose dailies a server features.
func Featured(server storage.Server) []engine.Rules {
	chosen := slices.DeleteFunc(engine.Games(), func(r engine.Rules) bool { return !slices.Contains(server.Featured, r.Key) })
	if len(chosen) == 0 {
		return engine.Games()[:featuredByDefault]
	}
	return chosen
}

func (s *Session) changeServer(ctx context.Context, change func(*storage.Server)) error {
	changed := s.Home
	err := s.store.ChangeServers(ctx, func(server *storage.Server) {
		change(server)
		server.Used, server.Locale = max(server.Used, storage.DateOf(s.Now)), s.ServerLocale
		changed = *server
	}, s.Server)
	if err == nil {
		s.Home = changed
	}
	return err
}

// SetZone changes the server's time zone from its next rollover.
func (s *Session) SetZone(ctx context.Context, zone string) error {
	return s.changeServer(ctx, func(server *storage.Server) {
		today := dayAt(*server, s.Now)
		server.Zone, server.NextZone = today.Zone, zone
		server.EveBegan, server.SwitchAt, server.SwitchDate = today.Began, today.Ends, today.Date+1
	})
}

// SetLanguage sets the language of what the whole server reads, or with "" follows Discord's.
func (s *Session) SetLanguage(ctx context.Context, code string) error {
	return s.changeServer(ctx, func(server *storage.Server) { server.Language = code })
}

// SetPrivateBoards says whether new games here are private unless asked otherwise.
func (s *Session) SetPrivateBoards(ctx context.Context, private bool) error {
	return s.changeServer(ctx, func(server *storage.Server) { server.PrivateBoards = private })
}

// SetFeatured features a game's daily or stops doing so. The last one stays.
func (s *Session) SetFeatured(ctx context.Context, game engine.Rules, featured bool) error {
	return s.changeServer(ctx, func(server *storage.Server) {
		var keys []string
		for _, rules := range Featured(*server) {
			if rules.Key != game.Key {
				keys = append(keys, rules.Key)
			}
		}
		if featured || len(keys) == 0 {
			keys = append(keys, game.Key)
		}
		server.Featured = keys
	})
}

// RemoveResults takes a player out of this server's stats, and reports whether
// they were in them. It gives no new attempt.
func (s *Session) RemoveResults(ctx context.Context, user storage.ID) (had bool, err error) {
	if err := s.service.meetDeadlines(ctx, s.Now); err != nil {
		return false, err
	}
	return s.store.RemoveResults(ctx, s.Server, user, s.Now)
}

// ResetStats empties this server's stats. It gives no new attempt.
func (s *Session) ResetStats(ctx context.Context) error {
	if err := s.service.meetDeadlines(ctx, s.Now); err != nil {
		return err
	}
	return s.store.ResetStats(ctx, s.Server, s.Now)
}

// IsFeatured reports whether a server features the game with that key.
func IsFeatured(server storage.Server, key string) bool {
	return slices.ContainsFunc(Featured(server), func(r engine.Rules) bool { return r.Key == key })
}

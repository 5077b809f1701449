package bolt

import (
	"context"
	"fmt"

	"solitaire/storage"
)

// Look implements [storage.Store].
func (s *Store) Look(ctx context.Context, q storage.Query) (storage.Found, error) {
	repairs := s.Repairs()
	found, err := read(ctx, s, func(tx *txn) storage.Found { return tx.look(q) })
	wantsGame := q.Game != 0 || q.Seat != storage.Seat{} || q.Last
	if err == nil && wantsGame && found.Game == nil && s.Repairs() != repairs {
		return found, fmt.Errorf("%w: the game did not survive the repair", storage.ErrDamaged)
	}
	return found, err
}

func (tx *txn) look(q storage.Query) storage.Found {
	found := storage.Found{
		Player: storage.Player{User: q.User},
		Visit:  storage.Visit{Person: storage.Person{User: q.User}, Place: q.Place},
		Server: storage.Server{ID: q.Server},
	}
	found.Player = or(tx.players().find(idKey(q.User)), found.Player)
	found.Visit = or(tx.visits().find(visitKey(q.User, q.Place)), found.Visit)
	if q.Server != 0 {
		found.Server = or(tx.servers().find(idKey(q.Server)), found.Server)
	}
	switch {
	case q.Game != 0:
		found.Game = tx.games().find(gameKey(q.Game))
	case q.Seat != storage.Seat{}:
		for _, k := range tx.index().firstKeys(seatIndex(q.Seat), 1) {
			found.Game = tx.games().find(k)
		}
	case q.Last && found.Visit.Last != 0:
		found.Game = tx.games().find(gameKey(found.Visit.Last))
	}
	return found
}

// Save implements [storage.Store].
func (s *Store) Save(ctx context.Context, c storage.Change) error {
	if err := s.update(ctx, func(tx *txn) { tx.save(c) }); err != nil {
		return err
	}
	for _, g := range c.Games {
		g.Revision++
	}
	if c.Challenge != nil {
		c.Challenge.Revision++
	}
	return nil
}

func (tx *txn) save(c storage.Change) {
	for _, g := range c.Games {
		tx.saveGame(*g)
	}
	if c.Challenge != nil {
		tx.saveChallenge(*c.Challenge)
	}
	for _, m := range c.Markers {
		tx.claim(m)
	}
	if tx.err != nil {
		return
	}
	for _, m := range c.ReleasedMarkers {
		tx.markers().remove(markerKey(m.User, m.Name))
	}
	for _, r := range c.Results {
		tx.openBook(r.Scope).record(r)
	}
	for _, r := range c.Rivalries {
		tx.openBook(r.Scope).addRivalry(r)
	}
	if c.Visit != nil {
		tx.visit(*c.Visit)
	}
}

func (tx *txn) saveGame(g storage.Game) {
	games := tx.games()
	stored := games.find(gameKey(g.ID))
	current := stored == nil && g.Revision == 0 || stored != nil && stored.Revision == g.Revision && g.Revision != 0
	takesSeat := !g.Replaced && (stored == nil || stored.Replaced || stored.Seat() != g.Seat())
	if !current || takesSeat && tx.index().hasPrefix(seatIndex(g.Seat())) {
		tx.fail(storage.ErrConflict)
		return
	}
	g.Revision++
	games.replace(stored, g)
}

func (tx *txn) saveChallenge(c storage.Challenge) {
	stored := tx.challenges().find(idKey(c.ID))
	current := stored == nil && c.Revision == 0 || stored != nil && stored.Revision == c.Revision && c.Revision != 0
	if !current {
		tx.fail(storage.ErrConflict)
		return
	}
	c.Revision++
	tx.challenges().replace(stored, c)
}

func (tx *txn) claim(m storage.Marker) {
	if tx.markers().has(markerKey(m.User, m.Name)) {
		tx.fail(storage.ErrUsed)
		return
	}
	tx.markers().replace(nil, m)
}

// visit writes only what differs.
func (tx *txn) visit(v storage.Visit) {
	if stored := tx.visits().find(visitKey(v.User, v.Place)); stored == nil || *stored != v {
		tx.visits().replace(stored, v)
	}
	if player := tx.players().find(idKey(v.User)); player == nil || player.Seen < v.Seen {
		tx.players().change(storage.Player{User: v.User}, func(p *storage.Player) { p.Seen = v.Seen })
	}
	if !v.InServer {
		return
	}
	if server := tx.servers().find(idKey(v.Place)); server == nil || server.Used < v.Seen {
		tx.servers().change(storage.Server{ID: v.Place}, func(s *storage.Server) { s.Used = v.Seen })
	}
}

// Experience implements [storage.Store].
func (s *Store) Experience(ctx context.Context, scope, user storage.ID, rules string, deal int) (played, won bool, err error) {
	err = s.view(ctx, func(tx *txn) {
		played = tx.index().hasPrefix(personIndex(user, aGame).name(rules))
		won = tx.book(scope).hasWon(user, rules, deal)
	})
	return played, won, err
}

// Daily implements [storage.Store].
func (s *Store) Daily(ctx context.Context, rules string, date storage.Date) (*storage.Daily, error) {
	return read(ctx, s, func(tx *txn) *storage.Daily { return tx.dailies().find(dailyKey(rules, date)) })
}

// OfferDaily implements [storage.Store].
func (s *Store) OfferDaily(ctx context.Context, offer storage.Daily) (storage.Daily, error) {
	return write(ctx, s, func(tx *txn) storage.Daily {
		stored := tx.dailies().find(dailyKey(offer.Rules, offer.Date))
		if stored == nil {
			tx.dailies().replace(nil, offer)
		}
		return or(stored, offer)
	})
}

// Challenge implements [storage.Store].
func (s *Store) Challenge(ctx context.Context, id storage.ID) (*storage.Challenge, error) {
	return read(ctx, s, func(tx *txn) *storage.Challenge { return tx.challenges().find(idKey(id)) })
}

// OpenChallenges implements [storage.Store].
func (s *Store) OpenChallenges(ctx context.Context, user storage.ID) ([]storage.Challenge, error) {
	return read(ctx, s, func(tx *txn) []storage.Challenge { return tx.challenges().listed(personIndex(user, anOpenRace)) })
}

// Claimed implements [storage.Store].
func (s *Store) Claimed(ctx context.Context, user storage.ID, name string) (bool, error) {
	return read(ctx, s, func(tx *txn) bool { return tx.markers().has(markerKey(user, name)) })
}

package bolt

import (
	"slices"

	"solitaire/storage"
)

func gameKey(id storage.GameID) key                { return key(nil).game(id) }
func visitKey(user, place storage.ID) key          { return idKey(user).id(place) }
func markerKey(user storage.ID, name string) key   { return idKey(user).name(name) }
func dailyKey(rules string, date storage.Date) key { return key(nil).name(rules).date(date) }

func (tx *txn) games() shelf[storage.Game] {
	return shelf[storage.Game]{
		table:    tx.table(gamesBucket),
		keyOf:    func(g *storage.Game) key { return gameKey(g.ID) },
		listings: gameListings,
		tidy:     tidyGame,
	}
}

func gameListings(g *storage.Game) []key {
	listings := make([]key, 0, 5)
	for _, user := range g.People() {
		if user != 0 {
			listings = append(listings, personIndex(user, aGame).name(g.Rules))
		}
	}
	if !g.Replaced {
		listings = append(listings, seatIndex(g.Seat()))
	}
	if g.Place != 0 {
		listings = append(listings, placeIndex(g.Place, aGame))
	}
	listings = timed(listings, byDue, aGame, g.Due())
	return timed(listings, byExpiry, aGame, g.Expires)
}

func tidyGame(g *storage.Game) {
	tidyTimes(&g.Started, &g.Ended, &g.Deadline, &g.Expires)
	g.Entries = slices.Clone(g.Entries)
	for i := range g.Entries {
		tidyTimes(&g.Entries[i].Deadline)
	}
	if g.Crew == nil {
		return
	}
	g.Crew = new(*g.Crew)
	g.Crew.Members = slices.Clone(g.Crew.Members)
	for i := range g.Crew.Members {
		tidyTimes(&g.Crew.Members[i].Active, &g.Crew.Members[i].Moved)
	}
}

func (tx *txn) challenges() shelf[storage.Challenge] {
	return shelf[storage.Challenge]{
		table:    tx.table(challengesBucket),
		keyOf:    func(c *storage.Challenge) key { return idKey(c.ID) },
		listings: challengeListings,
		tidy:     tidyChallenge,
	}
}

func challengeListings(c *storage.Challenge) []key {
	listings := []key{placeIndex(c.Place, aChallenge)}
	for _, user := range c.People() {
		listings = append(listings, personIndex(user, aChallenge))
		if c.Settled.IsZero() {
			listings = append(listings, personIndex(user, anOpenRace))
		}
	}
	listings = timed(listings, byDue, aChallenge, c.Due)
	return timed(listings, byExpiry, aChallenge, c.Expires)
}

func tidyChallenge(c *storage.Challenge) {
	tidyTimes(&c.Deadline, &c.Settled, &c.Due, &c.Expires)
	c.Entrants = slices.Clone(c.Entrants)
	for i := range c.Entrants {
		tidyTimes(&c.Entrants[i].Result.Started, &c.Entrants[i].Result.Ended)
	}
}

func (tx *txn) players() shelf[storage.Player] {
	return shelf[storage.Player]{
		table:    tx.table(playersBucket),
		keyOf:    func(p *storage.Player) key { return idKey(p.User) },
		listings: func(p *storage.Player) []key { return []key{key{byLastSeen, aPlayer}.date(p.Seen)} },
	}
}

func (tx *txn) visits() shelf[storage.Visit] {
	return shelf[storage.Visit]{
		table:    tx.table(visitsBucket),
		keyOf:    func(v *storage.Visit) key { return visitKey(v.User, v.Place) },
		listings: func(v *storage.Visit) []key { return []key{placeIndex(v.Place, aVisit)} },
	}
}

func (tx *txn) markers() shelf[storage.Marker] {
	return shelf[storage.Marker]{
		table:    tx.table(markersBucket),
		keyOf:    func(m *storage.Marker) key { return markerKey(m.User, m.Name) },
		listings: listMarkerIndexKeys,
		tidy:     func(m *storage.Marker) { tidyTimes(&m.Expires) },
	}
}

func listMarkerIndexKeys(m *storage.Marker) (keys []key) {
	if inviteeID := m.InviteeID(); inviteeID != 0 {
		keys = append(keys, personIndex(inviteeID, aMarker))
	}
	return timed(keys, byExpiry, aMarker, m.Expires)
}

func (tx *txn) servers() shelf[storage.Server] {
	return shelf[storage.Server]{
		table: tx.table(serversBucket),
		keyOf: func(s *storage.Server) key { return idKey(s.ID) },
		tidy:  func(s *storage.Server) { tidyTimes(&s.SwitchAt, &s.EveBegan) },
	}
}

func (tx *txn) bulletins() shelf[storage.Bulletin] {
	return shelf[storage.Bulletin]{
		table: tx.table(bulletinsBucket),
		keyOf: func(b *storage.Bulletin) key { return idKey(b.Server) },
		listings: func(b *storage.Bulletin) (listings []key) {
			for _, user := range b.People() {
				listings = append(listings, personIndex(user, aBulletin))
			}
			return listings
		},
	}
}

func (tx *txn) dailies() shelf[storage.Daily] {
	return shelf[storage.Daily]{
		table: tx.table(dailiesBucket),
		keyOf: func(d *storage.Daily) key { return dailyKey(d.Rules, d.Date) },
	}
}

package postgres

import (
	"context"
	"errors"
	"fmt"

	"solitaire/storage"
)

// list runs one query.
func list[T any](ctx context.Context, s *Store, fields func(*T) []any, sql string, args ...any) (records []T, err error) {
	err = s.repeatable(ctx, func(c *call) error {
		collect(c, &records, fields, sql, args...)
		return nil
	})
	return records, err
}

const look = `SELECT p.settings, p.seen, s.settings, s.used,
		coalesce(v.name, ''), coalesce(v.in_server, false), v.seen, v.last_game, v.finished_game, g.id, g.state
	FROM (SELECT) AS one
	LEFT JOIN players p ON p.id = $1
	LEFT JOIN visits v ON v.user_id = $1 AND v.place_id = $2
	LEFT JOIN servers s ON s.id = $3
	LEFT JOIN games g ON `

// Look takes one round trip.
func (s *Store) Look(ctx context.Context, q storage.Query) (storage.Found, error) {
	sql, args := look+`false`, []any{id(q.User), id(q.Place), id(q.Server)}
	switch seat := q.Seat; {
	case q.Game != 0:
		sql, args = look+`g.id = $4`, append(args, id(q.Game))
	case seat != storage.Seat{}:
		sql = look + `g.seated AND (g.seat_user, g.seat_place, g.seat_date, g.seat_rules, g.mode) = ($4, $5, $6, $7, $8)`
		args = append(args, id(seat.User), id(seat.Place), date(seat.Date), seat.Rules, string(seat.Mode))
	case q.Last:
		sql = look + `g.id = v.last_game`
	}

	var found storage.Found
	var game id
	var state []byte
	err := s.repeatable(ctx, func(c *call) error {
		p, v := &found.Player, &found.Visit
		c.scan([]any{
			document{&p.Settings}, (*date)(&p.Seen), document{&found.Server}, (*date)(&found.Server.Used),
			&v.Name, &v.InServer, (*date)(&v.Seen), (*id)(&v.Last), (*id)(&v.Finished), &game, &state,
		}, sql, args...)
		return nil
	})
	found.Player.User, found.Visit.User, found.Visit.Place, found.Server.ID = q.User, q.User, q.Place, q.Server
	if err != nil || state == nil {
		return found, err
	}
	var record storage.Game
	if damage := (document{&record}).ScanBytes(state); damage != nil {
		err = s.repeatable(ctx, func(c *call) error {
			c.queue(`DELETE FROM games WHERE id = $1`, game)
			return nil
		})
		return found, errors.Join(fmt.Errorf("game %d: %w", game, damage), err)
	}
	found.Game = &record
	return found, nil
}

// Save takes one round trip, or two if there are results or rivalries.
func (s *Store) Save(ctx context.Context, change storage.Change) error {
	users, scopes := involved(change)
	err := s.write(ctx, func(c *call) error {
		if len(scopes) > 0 {
			c.begin()
		}
		c.lock(users, scopes)
		c.saveGames(change.Games)
		if change.Challenge != nil {
			c.saveChallenge(*change.Challenge)
		}
		for _, m := range change.Markers {
			c.queue(checked(`INSERT INTO markers VALUES ($1, $2, $3) ON CONFLICT DO NOTHING`, used), markerFields(&m)...)
		}
		for _, m := range change.ReleasedMarkers {
			c.queue(`DELETE FROM markers WHERE user_id = $1 AND name = $2`, id(m.User), m.Name)
		}
		if change.Visit != nil {
			c.saveVisit(change.Visit)
		}
		return c.enter(change.Results, change.Rivalries, false)
	})
	if err != nil {
		return err
	}
	for _, g := range change.Games {
		g.Revision++
	}
	if change.Challenge != nil {
		change.Challenge.Revision++
	}
	return nil
}

// involved lists the users whose own records a change writes, and the scopes whose stats it writes.
func involved(change storage.Change) (users, scopes []storage.ID) {
	for _, g := range change.Games {
		users = append(users, g.User)
	}
	for _, m := range change.Markers {
		users = append(users, m.User)
	}
	for _, r := range change.Results {
		users, scopes = append(users, r.User), append(scopes, r.Scope)
	}
	for _, r := range change.Rivalries {
		users, scopes = append(users, r.User, r.Rival.User), append(scopes, r.Scope)
	}
	if change.Visit != nil {
		users = append(users, change.Visit.User)
	}
	return users, scopes
}

// checked makes a statement fail with a state if it writes no row.
func checked(sql, state string) string {
	return `WITH written AS (` + sql + ` RETURNING 1) SELECT require_row(count(*), '` + state + `') FROM written`
}

func (c *call) saveGames(games []*storage.Game) {
	if len(games) > 1 {
		keys := make([]storage.GameID, len(games))
		for i, g := range games {
			keys[i] = g.ID
		}
		c.queue(`SELECT FROM games WHERE id = ANY($1) ORDER BY id FOR UPDATE`, ids(keys))
	}
	for _, g := range games {
		c.saveGame(*g)
	}
}

func (c *call) saveGame(g storage.Game) {
	sql := `UPDATE games SET (revision, mode, rules, user_id, place_id, crew, seated, seat_user, seat_rules, seat_place, seat_date, due, expires, state)
		= ($2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15) WHERE id = $1 AND revision = $2::bigint - 1`
	if g.Revision == 0 {
		sql = `INSERT INTO games VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15) ON CONFLICT DO NOTHING`
	}
	g.Revision++
	c.queue(checked(sql, conflict), gameRow(&g)...)
}

func (c *call) saveChallenge(challenge storage.Challenge) {
	sql := `UPDATE challenges SET (revision, place_id, people, settled, due, expires, state)
		= ($2, $3, $4, $5, $6, $7, $8) WHERE id = $1 AND revision = $2::bigint - 1`
	if challenge.Revision == 0 {
		sql = `INSERT INTO challenges VALUES ($1, $2, $3, $4, $5, $6, $7, $8) ON CONFLICT DO NOTHING`
	}
	challenge.Revision++
	c.queue(checked(sql, conflict), challengeRow(&challenge)...)
}

// saveVisit looks before it raises a date, because an upsert locks its row even
// when it changes nothing, and all of a server's presses would queue for that row.
func (c *call) saveVisit(v *storage.Visit) {
	c.queue(`INSERT INTO visits VALUES ($1, $2, $3, $4, $5, $6, $7) ON CONFLICT (user_id, place_id)
		DO UPDATE SET (name, in_server, seen, last_game, finished_game) = ($3, $4, $5, $6, $7)`, visitFields(v)...)
	c.queue(`INSERT INTO players SELECT $1, $2 WHERE NOT EXISTS (SELECT FROM players WHERE id = $1::bigint AND seen >= $2::date)
		ON CONFLICT (id) DO UPDATE SET seen = greatest(players.seen, $2)`, id(v.User), date(v.Seen))
	if v.InServer {
		c.queue(`INSERT INTO servers SELECT $1, $2 WHERE NOT EXISTS (SELECT FROM servers WHERE id = $1::bigint AND used >= $2::date)
			ON CONFLICT (id) DO UPDATE SET used = greatest(servers.used, $2)`, id(v.Place), date(v.Seen))
	}
}

// Experience implements storage.Store.
func (s *Store) Experience(ctx context.Context, scope, user storage.ID, rules string, deal int) (played, won bool, err error) {
	err = s.repeatable(ctx, func(c *call) error {
		c.scan([]any{&played, &won}, `SELECT EXISTS (SELECT FROM games WHERE user_id = $2 AND rules = $3)
			OR EXISTS (SELECT FROM games WHERE crew @> ARRAY[$2::bigint] AND rules = $3),
			EXISTS (SELECT FROM results WHERE `+inLedger+` AND user_id = $2 AND rules = $3 AND deal = $4 AND deal <> 0 AND outcome = 'won')`,
			id(scope), id(user), rules, deal)
		return nil
	})
	return played, won, err
}

// Daily implements storage.Store.
func (s *Store) Daily(ctx context.Context, rules string, day storage.Date) (*storage.Daily, error) {
	return only(list(ctx, s, dailyFields, selectDailies+`WHERE rules = $1 AND date = $2`, rules, date(day)))
}

// OfferDaily implements storage.Store.
func (s *Store) OfferDaily(ctx context.Context, offer storage.Daily) (stands storage.Daily, err error) {
	err = s.repeatable(ctx, func(c *call) error {
		c.queue(`INSERT INTO dailies VALUES ($1, $2, $3) ON CONFLICT DO NOTHING`, dailyRow(&offer)...)
		c.scan(dailyFields(&stands), selectDailies+`WHERE rules = $1 AND date = $2`, offer.Rules, date(offer.Date))
		return nil
	})
	return stands, err
}

// Challenge implements storage.Store.
func (s *Store) Challenge(ctx context.Context, challenge storage.ID) (*storage.Challenge, error) {
	return only(list(ctx, s, stateField[storage.Challenge], selectChallenges+`WHERE id = $1`, id(challenge)))
}

// OpenChallenges implements storage.Store.
func (s *Store) OpenChallenges(ctx context.Context, user storage.ID) ([]storage.Challenge, error) {
	return list(ctx, s, stateField[storage.Challenge], selectChallenges+`WHERE people @> ARRAY[$1::bigint] AND settled IS NULL ORDER BY id`, id(user))
}

// Claimed implements storage.Store.
func (s *Store) Claimed(ctx context.Context, user storage.ID, marker string) (bool, error) {
	markers, err := list(ctx, s, markerFields, selectMarkers+`WHERE user_id = $1 AND name = $2`, id(user), marker)
	return len(markers) > 0, err
}

package postgres

import (
	"context"

	"solitaire/storage"
)

// Records implements storage.Store.
func (s *Store) Records(ctx context.Context, scope, user storage.ID, since storage.Date) (map[string]storage.Record, error) {
	type game struct {
		rules string
		storage.Record
	}
	fields := func(g *game) []any {
		return []any{&g.rules, &g.Totals.Played, &g.Totals.Won, &g.Totals.Players, document{&g.Tally}}
	}
	var games []game
	var dailies []storage.Result
	err := s.repeatable(ctx, func(c *call) error {
		c.snapshot()
		collect(c, &games, fields, `SELECT rules, played, won, players,
			(SELECT tally FROM tallies t WHERE (t.ledger_id, t.user_id, t.rules) = (totals.ledger_id, $2, totals.rules))
			FROM totals WHERE `+inLedger+` AND played > 0`, id(scope), id(user))
		// Going game by game lets the index skip the player's other results.
		collect(c, &dailies, resultFields, `SELECT r.* FROM totals t, LATERAL (`+selectResults+
			`WHERE l.id = t.ledger_id AND r.user_id = $2 AND r.rules = t.rules AND r.date >= $3 OFFSET 0) r
			WHERE t.`+inLedger+` ORDER BY r.date`, id(scope), id(user), date(max(since, 1)))
		return nil
	})
	if err != nil {
		return nil, err
	}
	records := map[string]storage.Record{}
	for _, g := range games {
		for _, r := range dailies {
			if r.Rules == g.rules {
				g.Dailies = append(g.Dailies, r)
			}
		}
		records[g.rules] = g.Record
	}
	return records, nil
}

// Rivalries implements storage.Store.
func (s *Store) Rivalries(ctx context.Context, scope, user storage.ID) ([]storage.Rivalry, error) {
	return list(ctx, s, rivalryFields, selectRivalries+`WHERE l.scope_id = $1 AND r.user_id = $2 ORDER BY r.rival_id`, id(scope), id(user))
}

const (
	onBoard         = `WHERE ` + inLedger + ` AND period = $2 AND rules = $3 AND start = $4 `
	selectStandings = `SELECT user_id, points, coalesce((SELECT name FROM visits v WHERE v.user_id = s.user_id AND v.place_id = $1), '') FROM `
)

func standingFields(s *storage.Standing) []any { return []any{(*id)(&s.User), &s.Score, &s.Name} }

// Standings reads the ladder first, to learn where in the index the page begins.
func (s *Store) Standings(ctx context.Context, scope storage.ID, leaderboard storage.Leaderboard, viewer storage.ID, page, pageSize int) (storage.Standings, error) {
	b := boardOf(leaderboard)
	args := func(more ...any) []any {
		return append([]any{id(scope), string(b.period), b.rules, date(b.start)}, more...)
	}
	var standings storage.Standings
	var ladder []storage.Rung
	var own []storage.Standing
	var results []storage.Result
	err := s.repeatable(ctx, func(c *call) error {
		c.snapshot()
		collect(c, &ladder, func(r *storage.Rung) []any { return []any{&r.Score, &r.Players} },
			`SELECT points, players FROM rungs `+onBoard+`AND players > 0 ORDER BY points DESC`, args()...)
		collect(c, &own, standingFields, selectStandings+`scores s `+onBoard+`AND user_id = $5`, args(id(viewer))...)
		if err := c.send(); err != nil {
			return err
		}
		var from, skip int
		standings, from, skip = storage.Ladder(ladder).Page(page, pageSize)
		const rows = `(SELECT user_id, points FROM scores ` + onBoard + `AND points <= $5 ORDER BY points DESC, user_id OFFSET $6 LIMIT $7) s `
		collect(c, &standings.Rows, standingFields, selectStandings+rows+`ORDER BY points DESC, user_id`, args(from, skip, pageSize)...)
		if b.period == storage.Day {
			collect(c, &results, resultFields, `SELECT r.* FROM (SELECT user_id FROM `+rows+`UNION SELECT $8) shown, LATERAL (`+selectResults+
				`WHERE (l.scope_id, r.user_id, r.rules, r.date) = ($1, shown.user_id, $3, $4) LIMIT 1) r`, args(from, skip, pageSize, id(viewer))...)
		}
		return nil
	})
	if err != nil {
		return storage.Standings{}, err
	}

	complete := func(row *storage.Standing) {
		row.Place = storage.Ladder(ladder).Place(row.Score)
		for _, r := range results {
			if r.User == row.User {
				row.Result = r
			}
		}
	}
	for i := range standings.Rows {
		complete(&standings.Rows[i])
	}
	if len(own) > 0 {
		standings.Own = &own[0]
		complete(standings.Own)
	}
	return standings, nil
}

// GroupStreak steps back through the index, one entry for each date.
func (s *Store) GroupStreak(ctx context.Context, scope storage.ID, last storage.Date) (days int, err error) {
	err = s.repeatable(ctx, func(c *call) error {
		c.scan([]any{&days}, `WITH RECURSIVE streak (day) AS (
				SELECT $2::date + 1
				UNION ALL SELECT day - 1 FROM streak
				WHERE day - 1 = (SELECT date FROM results WHERE `+inLedger+` AND outcome = 'won' AND date > 'epoch' AND date < day ORDER BY date DESC LIMIT 1)
			) SELECT count(*) - 1 FROM streak`, id(scope), date(last))
		return nil
	})
	return days, err
}

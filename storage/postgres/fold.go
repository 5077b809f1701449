package postgres

import (
	"reflect"
	"slices"

	"solitaire/storage"
)

// owner names a tally.
type owner struct {
	scope, user storage.ID
	rules       string
}

func ownerOf(r storage.Result) owner { return owner{r.Scope, r.User, r.Rules} }

// account is a tally while results are folded into it. The caller holds its user's lock.
type account struct {
	owner
	ledger        int64
	before, tally storage.Tally

	read     map[storage.Result]bool // the stored results that have been read
	results  []storage.Result        // those, as the new ones have left them
	complete bool                    // no stored result is unread
	points   map[board]int           // to be added
}

// board names a leaderboard in a ledger.
type board struct {
	period storage.Period
	rules  string
	start  storage.Date
}

func boardOf(l storage.Leaderboard) board { return board{l.Period, l.Rules, l.Start()} }

func accountFields(a *account) []any {
	return []any{&a.ledger, (*id)(&a.scope), (*id)(&a.user), &a.rules, document{&a.before}}
}

// enter sends the queue with the reads that results need, and queues their
// writes. Results that are loaded are records already, so no won deal bars them.
func (c *call) enter(results []storage.Result, rivalries []storage.Rivalry, loading bool) error {
	_, scopes := involved(storage.Change{Results: results, Rivalries: rivalries})
	if len(scopes) == 0 {
		return nil
	}
	c.queue(`INSERT INTO ledgers (scope_id) SELECT DISTINCT scope FROM unnest($1::bigint[]) AS scope
		WHERE NOT EXISTS (SELECT FROM ledgers WHERE scope_id = scope) ORDER BY scope ON CONFLICT DO NOTHING`, ids(scopes))
	for _, r := range rivalries {
		c.queue(`INSERT INTO rivalries AS r SELECT id, $2, $3, $4, $5, $6, $7, $8 FROM ledgers WHERE scope_id = $1
			ON CONFLICT (ledger_id, user_id, rival_id) DO UPDATE SET rival_name = $4, won = r.won + $5, lost = r.lost + $6, tied = r.tied + $7, settled = $8`,
			rivalryFields(&r)...)
	}
	if len(results) == 0 {
		return nil
	}

	accounts, err := c.readAccounts(results, loading)
	if err != nil {
		return err
	}
	for _, r := range results {
		roundTimes(reflect.ValueOf(&r))
		if err := c.fold(accounts[ownerOf(r)], r, loading); err != nil {
			return err
		}
	}
	c.writeAccounts(accounts)
	return nil
}

// readAccounts reads the tallies of some results, and the stored results that bear on them or else all.
func (c *call) readAccounts(results []storage.Result, all bool) (map[owner]*account, error) {
	accounts := map[owner]*account{}
	var owners [][]any
	for _, r := range results {
		if accounts[ownerOf(r)] == nil {
			accounts[ownerOf(r)] = &account{}
			owners = append(owners, []any{id(r.Scope), id(r.User), r.Rules})
		}
	}
	const wanted = `unnest($1::bigint[], $2::bigint[], $3::text[]) AS o (scope_id, user_id, rules)`
	var tallies []account
	collect(c, &tallies, accountFields, `SELECT l.id, o.scope_id, o.user_id, o.rules,
		(SELECT tally FROM tallies t WHERE (t.ledger_id, t.user_id, t.rules) = (l.id, o.user_id, o.rules))
		FROM `+wanted+` JOIN ledgers l USING (scope_id)`, byColumn(owners)...)

	stored := make([][]storage.Result, len(results))
	if all {
		// OFFSET keeps the planner to the index, even on a table that has grown since it was analysed.
		collect(c, &stored[0], resultFields, `SELECT r.* FROM `+wanted+`, LATERAL (`+selectResults+
			`WHERE (l.scope_id, r.user_id, r.rules) = (o.scope_id, o.user_id, o.rules) OFFSET 0) r`, byColumn(owners)...)
	} else {
		for i, r := range results {
			c.readRelated(&stored[i], r)
		}
	}
	if err := c.send(); err != nil {
		return nil, err
	}

	for _, a := range tallies {
		a.tally, a.complete, a.read, a.points = a.before, all, map[storage.Result]bool{}, map[board]int{}
		accounts[a.owner] = &a
	}
	for _, r := range slices.Concat(stored...) {
		accounts[ownerOf(r)].note(r)
	}
	return accounts, nil
}

const selectOwn = selectResults + `WHERE l.scope_id = $1 AND r.user_id = $2 AND r.rules = $3 `

// readRelated queues a read of the same game's result, and of a win on the same deal.
func (c *call) readRelated(into *[]storage.Result, r storage.Result) {
	sql, args := selectOwn+`AND r.date = $4`, []any{id(r.Scope), id(r.User), r.Rules, date(r.Date), r.Deal}
	if r.Date == 0 {
		sql, args = sql+` AND r.game_id = $6`, append(args, id(r.Game))
	}
	collect(c, into, resultFields, sql+` UNION ALL `+selectOwn+`AND r.deal = $5 AND r.deal <> 0 AND r.outcome = 'won'`, args...)
}

func (a *account) note(stored storage.Result) {
	if !a.read[stored] {
		a.read[stored] = true
		a.results = append(a.results, stored)
	}
}

func (c *call) fold(a *account, r storage.Result, loading bool) error {
	prior := storage.Prior{Tally: a.tally, Results: func() ([]storage.Result, error) { return c.allResults(a) }}
	earlier := -1
	for i, old := range a.results {
		if old.Date == r.Date && (r.Date != 0 || old.Game == r.Game) {
			prior.Earlier, earlier = &a.results[i], i
		}
		if !loading && r.Deal != 0 && old.Deal == r.Deal && old.Outcome == storage.Won {
			prior.DealWon = true
		}
	}
	effect, err := storage.Fold(prior, r)
	if err != nil || !effect.Keep && !effect.Drop {
		return err
	}
	if earlier >= 0 {
		a.results = slices.Delete(a.results, earlier, earlier+1)
	}
	if effect.Keep {
		a.results = append(a.results, r)
	}
	a.tally = effect.Tally
	for _, score := range effect.Scores {
		a.points[boardOf(score.Board)] += score.Points
	}
	return nil
}

func (c *call) allResults(a *account) ([]storage.Result, error) {
	if !a.complete {
		var stored []storage.Result
		collect(c, &stored, resultFields, selectOwn, id(a.scope), id(a.user), a.rules)
		if err := c.send(); err != nil {
			return nil, err
		}
		for _, r := range stored {
			a.note(r)
		}
		a.complete = true
	}
	return slices.Clone(a.results), nil
}

// writeAccounts leaves for last the rows that a whole scope shares, so that
// they are locked only while the server commits.
func (c *call) writeAccounts(accounts map[owner]*account) {
	var results, tallies, scores, totals [][]any
	for _, a := range accounts {
		changed := false
		for _, r := range a.results {
			if !a.read[r] {
				results, changed = append(results, append([]any{a.ledger}, resultFields(&r)[1:]...)), true
			}
			delete(a.read, r)
		}
		for r := range a.read {
			changed = true
			c.queue(`DELETE FROM results WHERE (ledger_id, user_id, rules, date, game_id) = ($1, $2, $3, $4, $5)`,
				a.ledger, id(r.User), r.Rules, date(r.Date), id(r.Game))
		}
		if !changed {
			continue
		}
		tallies, totals = append(tallies, []any{a.ledger, id(a.user), a.rules, a.tally}), append(totals, a.totalsRow())
		for b, points := range a.points {
			scores = append(scores, []any{a.ledger, id(a.user), string(b.period), b.rules, date(b.start), points})
		}
	}
	c.queueRows(results, `INSERT INTO results SELECT * FROM unnest($1::bigint[], $2::bigint[], $3::text[], $4::date[], $5::bigint[], $6::bigint[],
		$7::text[], $8::boolean[], $9::integer[], $10::integer[], $11::integer[], $12::timestamptz[], $13::timestamptz[])`)
	c.queueRows(tallies, `INSERT INTO tallies SELECT * FROM unnest($1::bigint[], $2::bigint[], $3::text[], $4::json[])
		ON CONFLICT (ledger_id, user_id, rules) DO UPDATE SET tally = excluded.tally`)
	c.queueRows(scores, addScores)
	c.queueRows(totals, addTotals)
}

func (a *account) totalsRow() []any {
	change := storage.TotalsChange(a.before, a.tally)
	return []any{a.ledger, a.rules, change.Played, change.Won, change.Players}
}

// queueRows queues a statement that takes an array for each column, unless there are no rows.
func (c *call) queueRows(rows [][]any, sql string) {
	if len(rows) > 0 {
		c.queue(sql, byColumn(rows)...)
	}
}

// addScores moves each player from the rung of their old score, if any, to that of their new one.
const addScores = `WITH gains AS (
		SELECT ledger_id, user_id, period, rules, start, sum(points) AS gain
		FROM unnest($1::bigint[], $2::bigint[], $3::text[], $4::text[], $5::date[], $6::integer[]) AS g (ledger_id, user_id, period, rules, start, points)
		GROUP BY 1, 2, 3, 4, 5
	), changes AS MATERIALIZED (
		SELECT g.*, (SELECT points FROM scores s
			WHERE (s.ledger_id, s.user_id, s.period, s.rules, s.start) = (g.ledger_id, g.user_id, g.period, g.rules, g.start)) AS was
		FROM gains g
	), saved AS (
		INSERT INTO scores SELECT ledger_id, user_id, period, rules, start, coalesce(was, 0) + gain FROM changes WHERE was IS NULL OR gain <> 0
		ON CONFLICT (ledger_id, user_id, period, rules, start) DO UPDATE SET points = excluded.points
	), steps AS (
		SELECT ledger_id, period, rules, start, coalesce(was, 0) + gain AS points, 1 AS players FROM changes
		UNION ALL SELECT ledger_id, period, rules, start, was, -1 FROM changes WHERE was IS NOT NULL
	) ` + addSteps

const addSteps = `INSERT INTO rungs SELECT ledger_id, period, rules, start, points, sum(players) FROM steps
	GROUP BY 1, 2, 3, 4, 5 HAVING sum(players) <> 0 ORDER BY 1, 2, 3, 4, 5
	ON CONFLICT (ledger_id, period, rules, start, points) DO UPDATE SET players = rungs.players + excluded.players`

const addTotals = `INSERT INTO totals AS t SELECT ledger_id, rules, sum(played), sum(won), sum(players)
	FROM unnest($1::bigint[], $2::text[], $3::integer[], $4::integer[], $5::integer[]) AS change (ledger_id, rules, played, won, players)
	GROUP BY 1, 2 ORDER BY 1, 2
	ON CONFLICT (ledger_id, rules) DO UPDATE SET played = t.played + excluded.played, won = t.won + excluded.won, players = t.players + excluded.players`

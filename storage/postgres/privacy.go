package postgres

import (
	"context"

	"github.com/jackc/pgx/v5"

	"solitaire/storage"
)

// Conditions on the user in a query's first argument.
const (
	inGame      = `WHERE user_id = $1 OR crew @> ARRAY[$1::bigint] `
	amongPeople = `WHERE people @> ARRAY[$1::bigint] `
)

// About implements storage.Store.
func (s *Store) About(ctx context.Context, user storage.ID) (b storage.Batch, err error) {
	err = s.repeatable(ctx, func(c *call) error {
		c.snapshot()
		c.queueUserData(&b, user)
		return nil
	})
	return b, err
}

func (c *call) queueUserData(b *storage.Batch, user storage.ID) {
	collect(c, &b.Players, playerFields, selectPlayers+`WHERE id = $1`, id(user))
	collect(c, &b.Visits, visitFields, selectVisits+`WHERE user_id = $1 ORDER BY place_id`, id(user))
	collect(c, &b.Bulletins, bulletinFields, selectBulletins+amongPeople+`ORDER BY server_id`, id(user))
	collectGames(c, &b.Games, inGame+`ORDER BY id`, id(user))
	collect(c, &b.Challenges, stateField, selectChallenges+amongPeople+`ORDER BY id`, id(user))
	collect(c, &b.Markers, markerFields, selectMarkers+`WHERE user_id = $1 ORDER BY name`, id(user))
	collect(c, &b.Results, resultFields, selectResults+`WHERE r.user_id = $1
		AND r.ledger_id = ANY(ARRAY(SELECT ledger_id FROM tallies WHERE user_id = $1)) ORDER BY l.scope_id, r.rules, r.started`, id(user))
	collect(c, &b.Rivalries, rivalryFields, selectRivalries+`WHERE r.user_id = $1 ORDER BY l.scope_id, r.rival_id`, id(user))
}

// collectGames is like collect, and leaves out corrupt games, so that one of them
// cannot block an export or a deletion.
func collectGames(c *call, games *[]storage.Game, condition string, args ...any) {
	c.queue(selectGames+condition, args...).Query(func(rows pgx.Rows) error {
		*games = nil
		for rows.Next() {
			var state []byte
			if err := rows.Scan(&state); err != nil {
				return err
			}
			var game storage.Game
			if (document{&game}).ScanBytes(state) == nil {
				*games = append(*games, game)
			}
		}
		return nil
	})
}

func (c *call) retireLedger(scope storage.ID) {
	c.queue(`UPDATE ledgers SET scope_id = NULL WHERE scope_id = $1`, id(scope))
}

func (c *call) deletePlayer(user storage.ID) error {
	var b storage.Batch
	c.queue(`SELECT FROM games `+inGame+`ORDER BY id FOR UPDATE`, id(user))
	c.queue(`DELETE FROM games WHERE user_id = $1 AND crew IS NULL`, id(user))
	collectGames(c, &b.Games, inGame+`ORDER BY id FOR UPDATE`, id(user))
	collect(c, &b.Challenges, stateField, selectChallenges+amongPeople+`ORDER BY id FOR UPDATE`, id(user))
	c.queue(`DELETE FROM markers WHERE name = $1 AND starts_with(name, 'invitation/')`, storage.InvitationMarker(user))
	c.queue(`DELETE FROM visits WHERE user_id = $1`, id(user))
	c.queue(`DELETE FROM players WHERE id = $1`, id(user))
	collect(c, &b.Bulletins, bulletinFields, selectBulletins+amongPeople+`ORDER BY server_id FOR UPDATE`, id(user))
	if err := c.send(); err != nil {
		return err
	}
	for _, game := range b.Games {
		game.Forget(user)
		c.saveGame(game)
	}
	c.queue(`DELETE FROM games `+inGame, id(user)) // any that is left is corrupt
	for _, challenge := range b.Challenges {
		challenge.Forget(user)
		c.saveChallenge(challenge)
	}
	for _, bulletin := range b.Bulletins {
		bulletin.Forget(user)
		c.saveBulletin(bulletin)
	}
	_, err := c.deleteStats(0, user)
	// The user's own scope is empty by now. One that is not belongs to somebody else.
	c.queue(`UPDATE ledgers l SET scope_id = NULL WHERE scope_id = $1
		AND NOT EXISTS (SELECT FROM tallies WHERE ledger_id = l.id) AND NOT EXISTS (SELECT FROM rivalries WHERE ledger_id = l.id)`, id(user))
	return err
}

// deleteStats takes a user out of one scope's ledger or, for scope 0, out of
// all, even those that wait to be swept.
func (c *call) deleteStats(scope, user storage.ID) (had bool, err error) {
	var ledgers []storage.ID
	collect(c, &ledgers, idField, `SELECT id FROM ledgers WHERE ($2::bigint = 0 OR scope_id = $2) AND id = ANY(ARRAY(
			SELECT ledger_id FROM tallies WHERE user_id = $1 UNION SELECT ledger_id FROM rivalries WHERE user_id = $1 OR rival_id = $1
		)) ORDER BY id FOR KEY SHARE`, id(user), id(scope))
	if err := c.send(); err != nil || len(ledgers) == 0 {
		return false, err
	}

	const theirs = ` WHERE ledger_id = ANY($1) AND user_id = $2 `
	args := []any{ids(ledgers), id(user)}
	var accounts []account
	c.queue(`DELETE FROM rivalries WHERE ctid = ANY(ARRAY(SELECT ctid FROM rivalries WHERE ledger_id = ANY($1) AND (user_id = $2 OR rival_id = $2)
		ORDER BY ledger_id, user_id, rival_id FOR UPDATE))`, args...)
	c.queue(`DELETE FROM results`+theirs, args...)
	collect(c, &accounts, accountFields, `DELETE FROM tallies`+theirs+`RETURNING ledger_id, 0, user_id, rules, tally`, args...)
	if err := c.send(); err != nil {
		return false, err
	}
	c.queue(`WITH steps AS (DELETE FROM scores`+theirs+`RETURNING *, -1 AS players) `+addSteps, args...)
	var totals [][]any
	for _, a := range accounts {
		totals = append(totals, a.totalsRow())
	}
	c.queueRows(totals, addTotals)
	return true, nil
}

package postgres

import (
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5/pgconn"

	"solitaire/storage"
)

// portion is the most rows of one table that a call deletes in bulk.
const portion = 500

// Due implements storage.Store.
func (s *Store) Due(ctx context.Context, now time.Time, limit int) (games []storage.GameID, challenges []storage.ID, err error) {
	err = s.repeatable(ctx, func(c *call) error {
		collect(c, &games, idField, `SELECT id FROM games WHERE due <= $1 ORDER BY due LIMIT $2`, now, limit)
		collect(c, &challenges, idField, `SELECT id FROM challenges WHERE due <= $1 ORDER BY due LIMIT $2`, now, limit)
		return nil
	})
	return games, challenges, err
}

// Idle implements storage.Store.
func (s *Store) Idle(ctx context.Context, before storage.Date, limit int) ([]storage.ID, error) {
	return list(ctx, s, idField[storage.ID], `SELECT id FROM players WHERE seen < $1 ORDER BY seen LIMIT $2`, date(before), limit)
}

// Lease goes by the database's clock, so the machines' clocks need not agree.
func (s *Store) Lease(ctx context.Context, holder string, term time.Duration) (held bool, err error) {
	err = s.repeatable(ctx, func(c *call) error {
		held = false
		c.scan([]any{&held}, `INSERT INTO leases VALUES ('chores', $1, clock_timestamp() + $2::interval)
			ON CONFLICT (name) DO UPDATE SET holder = $1, expires = excluded.expires WHERE leases.holder = $1 OR leases.expires <= clock_timestamp()
			RETURNING true`, holder, term)
		return nil
	})
	return held && term > 0 && err == nil, err
}

// deleteSome queues the deletion of a portion of rows, and clears done if there may be more.
func (c *call) deleteSome(done *bool, table, condition string, arg any) {
	sql := fmt.Sprintf(`DELETE FROM %[1]s WHERE ctid = ANY(ARRAY(SELECT ctid FROM %[1]s WHERE %s LIMIT %d FOR UPDATE SKIP LOCKED))`, table, condition, portion)
	c.queue(sql, arg).Exec(func(tag pgconn.CommandTag) error {
		*done = *done && tag.RowsAffected() < portion
		return nil
	})
}

// Sweep also deletes the ledgers that were reset, and old notes of deletions.
func (s *Store) Sweep(ctx context.Context, now, retentionTime time.Time) (done bool, err error) {
	const atOnce = 50
	err = s.repeatable(ctx, func(c *call) error {
		done = true
		c.begin()
		const expired = `expires <= $1 ORDER BY expires`
		c.deleteSome(&done, "games", expired, retentionTime)
		c.deleteSome(&done, "challenges", expired, retentionTime)
		c.deleteSome(&done, "markers", expired, now)
		c.deleteSome(&done, "deletions", `at <= $1`, retentionTime.Add(-deletionsKept))
		var ledgers []storage.ID
		collect(c, &ledgers, idField, `SELECT id FROM ledgers WHERE scope_id IS NULL LIMIT $1 FOR UPDATE SKIP LOCKED`, atOnce)
		if err := c.send(); err != nil || len(ledgers) == 0 {
			return err
		}

		// Tallies go after the rest, because they lead DeletePlayer to a player's rows.
		emptied := true
		for _, tables := range [][]string{{"results", "scores", "rungs", "rivalries"}, {"tallies"}} {
			for _, table := range tables {
				c.deleteSome(&emptied, table, `ledger_id = ANY($1) ORDER BY ledger_id`, ids(ledgers))
			}
			if err := c.send(); err != nil || !emptied {
				done = false
				return err
			}
		}
		c.queue(`DELETE FROM ledgers WHERE id = ANY($1)`, ids(ledgers))
		done = done && len(ledgers) < atOnce
		return nil
	})
	return done && err == nil, err
}

// PurgeServer implements storage.Store.
func (s *Store) PurgeServer(ctx context.Context, server storage.ID, usedBefore storage.Date) (done bool, err error) {
	err = s.repeatable(ctx, func(c *call) error {
		done = true
		var record storage.Server
		c.begin()
		c.lock([]storage.ID{server}, nil)
		c.scan(serverFields(&record), selectServers+`WHERE id = $1 FOR UPDATE`, id(server))
		if err := c.send(); err != nil || !record.Abandoned(usedBefore) {
			return err
		}
		for _, table := range []string{"games", "challenges", "visits"} {
			c.deleteSome(&done, table, `place_id = $1`, id(server))
			// Rows that were skipped count too.
			c.queue(`SELECT FROM `+table+` WHERE place_id = $1 LIMIT 1`, id(server)).Exec(func(tag pgconn.CommandTag) error {
				done = done && tag.RowsAffected() == 0
				return nil
			})
		}
		if err := c.send(); err != nil || !done {
			return err
		}
		c.queue(`DELETE FROM servers WHERE id = $1`, id(server))
		c.queue(`DELETE FROM bulletins WHERE server_id = $1`, id(server))
		c.retireLedger(server)
		return nil
	})
	return done && err == nil, err
}

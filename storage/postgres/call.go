package postgres

import (
	"context"
	"maps"
	"slices"

	"github.com/jackc/pgx/v5"

	"solitaire/storage"
)

// call is one operation on one connection. Its statements wait in a queue, and
// send makes one round trip of them. Without begin, each trip is a transaction.
type call struct {
	ctx   context.Context
	conn  *pgx.Conn
	batch pgx.Batch

	inTransaction bool
	committing    bool // from here on, a lost connection leaves the outcome unknown
}

func (c *call) queue(sql string, args ...any) *pgx.QueuedQuery { return c.batch.Queue(sql, args...) }

func (c *call) send() error {
	batch := c.batch
	c.batch = pgx.Batch{}
	return c.conn.SendBatch(c.ctx, &batch).Close()
}

// begin starts a transaction that writes. The server ends it if this process
// freezes or loses its network, so that its locks do not stop the others.
func (c *call) begin() {
	c.inTransaction = true
	c.queue(`BEGIN ISOLATION LEVEL READ COMMITTED`)
	c.queue(`SET LOCAL idle_in_transaction_session_timeout = '5s'`)
}

// snapshot starts a transaction that reads as of one moment.
func (c *call) snapshot() {
	c.inTransaction = true
	c.queue(`BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY`)
}

// lock holds some ids alone, and shares others, until the transaction ends.
// Advisory locks serve because a user or a scope may have no row yet.
func (c *call) lock(alone, shared []storage.ID) {
	locks := map[storage.ID]string{}
	for _, key := range shared {
		locks[key] = `SELECT pg_advisory_xact_lock_shared($1)`
	}
	for _, key := range alone {
		locks[key] = `SELECT pg_advisory_xact_lock($1)`
	}
	delete(locks, 0)
	for _, key := range slices.Sorted(maps.Keys(locks)) {
		c.queue(locks[key], id(key))
	}
}

// scan queues a query of at most one row. Without a row, the targets stay as they are.
func (c *call) scan(targets []any, sql string, args ...any) {
	c.queue(sql, args...).Query(func(rows pgx.Rows) error {
		if rows.Next() {
			return rows.Scan(targets...)
		}
		return nil
	})
}

// collect queues a query whose rows replace a list.
func collect[T any](c *call, list *[]T, fields func(*T) []any, sql string, args ...any) {
	c.queue(sql, args...).Query(func(rows pgx.Rows) error {
		*list = nil
		for rows.Next() {
			var record T
			if err := rows.Scan(fields(&record)...); err != nil {
				return err
			}
			*list = append(*list, record)
		}
		return nil
	})
}

package postgres

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"

	"solitaire/storage"
)

// write runs work, and then sends and commits whatever it left in the queue.
func (s *Store) write(ctx context.Context, work func(*call) error) error {
	return s.run(ctx, s.timeout, false, work)
}

// repeatable is like write, for work that does no harm if it is done twice.
func (s *Store) repeatable(ctx context.Context, work func(*call) error) error {
	return s.run(ctx, s.timeout, true, work)
}

// unhurried is like write, with no time limit of its own and no second try.
func (s *Store) unhurried(ctx context.Context, work func(*call) error) error {
	conn, err := s.pool.Acquire(ctx)
	if err != nil {
		return unavailable(err)
	}
	_, err = s.attempt(&call{ctx: ctx}, conn, work)
	return err
}

// run tries once more if its connection proves dead, as they all do after the
// database restarts, unless the work may have been committed.
func (s *Store) run(ctx context.Context, timeout time.Duration, repeatable bool, work func(*call) error) error {
	start := time.Now()
	for try := 1; ; try++ {
		conn, deadline, err := s.acquire(ctx, start, timeout)
		if err != nil {
			return unavailable(err)
		}
		limited, cancel := context.WithDeadline(ctx, deadline)
		c := call{ctx: limited}
		lost, err := s.attempt(&c, conn, work)
		cancel()
		if !lost || try == 2 || c.committing && !repeatable {
			return err
		}
	}
}

// acquire waits for a connection, and returns it with the call's deadline. Time
// in the queue counts only from the database's last answer to anybody, so that
// a rush is not taken for an outage.
func (s *Store) acquire(ctx context.Context, start time.Time, timeout time.Duration) (*pgxpool.Conn, time.Time, error) {
	deadline := func() time.Time {
		if answered := s.answered.Load(); answered != nil && answered.After(start) {
			return answered.Add(timeout)
		}
		return start.Add(timeout)
	}
	waiting, giveUp := context.WithCancelCause(ctx)
	defer giveUp(nil)
	var watch func()
	watch = func() {
		if left := time.Until(deadline()); left > 0 && waiting.Err() == nil {
			time.AfterFunc(left, watch)
		} else {
			giveUp(context.DeadlineExceeded)
		}
	}
	defer time.AfterFunc(time.Until(deadline()), watch).Stop()

	conn, err := s.pool.Acquire(waiting)
	if err != nil && waiting.Err() != nil {
		err = context.Cause(waiting)
	}
	return conn, deadline(), err
}

// attempt runs work on a connection and gives that back.
func (s *Store) attempt(c *call, conn *pgxpool.Conn, work func(*call) error) (lost bool, err error) {
	defer conn.Release()
	c.conn = conn.Conn()
	err = work(c)
	if err == nil {
		if c.inTransaction {
			c.queue(`COMMIT`)
		}
		c.committing = true
		err = c.send()
	}
	if state := sqlState(err); err == nil || state == conflict || state == used {
		s.answered.Store(new(time.Now()))
	}
	if err == nil {
		return false, nil
	}
	lost = c.ctx.Err() == nil && (c.conn.IsClosed() || sqlState(err) == readOnly)
	if lost {
		s.pool.Reset()
	}
	err = c.explain(err)
	if c.inTransaction {
		// If this fails too, the pool closes the connection.
		_, _ = c.conn.Exec(c.ctx, `ROLLBACK`)
	}
	if c.conn.IsClosed() {
		// pgx may wait 15 seconds for a silent server's goodbye. The pool need not.
		conn.Hijack()
	}
	return lost, err
}

const (
	conflict  = "SOL01" // raised by require_row
	used      = "SOL02"
	duplicate = "23505" // as when a game returns to a seat that is taken
	readOnly  = "25006" // the server has become a standby
)

func sqlState(err error) string {
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok {
		return refusal.Code
	}
	return ""
}

// explain turns an error into one that the contract names, where there is one.
func (c *call) explain(err error) error {
	state := sqlState(err)
	switch state {
	case conflict:
		return storage.ErrConflict
	case duplicate:
		return fmt.Errorf("%w: %w", storage.ErrConflict, err)
	case used:
		return storage.ErrUsed
	case "":
		if c.conn.IsClosed() || errors.Is(err, context.DeadlineExceeded) {
			return unavailable(err)
		}
		return err
	}
	// These classes are the server's trouble: connections, transaction state,
	// resources, locks, shutdowns, the system and internal errors.
	if slices.Contains([]string{"08", "25", "53", "55", "57", "58", "XX"}, state[:2]) {
		return unavailable(err)
	}
	return err
}

func unavailable(err error) error {
	if errors.Is(err, context.Canceled) {
		return err
	}
	return fmt.Errorf("%w: %w", storage.ErrUnavailable, err)
}

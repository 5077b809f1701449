// Package postgres is the store that several processes can share. It keeps no
// state in a connection, so it works behind PgBouncer in transaction mode.
//
// Writers cannot deadlock, because they all lock in one order: users and scopes
// by id, with advisory locks; then the rows of games, challenges, markers,
// visits, players, servers, bulletins, ledgers, rivalries, rungs and totals,
// each by key. Bulk deletions skip whatever is locked.
package postgres

import (
	"context"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"solitaire/storage"
)

// callTimeout leaves time to answer a player within Discord's three seconds.
const callTimeout = 2 * time.Second

// Store is a storage.Store in a PostgreSQL database.
type Store struct {
	pool     *pgxpool.Pool
	timeout  time.Duration
	answered atomic.Pointer[time.Time] // when the database last answered a call
}

var _ storage.Store = (*Store)(nil)

// Open connects to the database at a postgres:// URL and brings its tables up to date.
func Open(ctx context.Context, url string) (*Store, error) {
	s, err := connect(ctx, url)
	if err != nil {
		return nil, err
	}
	if err := s.prepare(ctx); err != nil {
		s.pool.Close()
		return nil, fmt.Errorf("opening the PostgreSQL database: %w", err)
	}
	return s, nil
}

func connect(ctx context.Context, url string) (*Store, error) {
	config, err := parseURL(url)
	if err != nil {
		return nil, fmt.Errorf("the PostgreSQL URL %w", err)
	}
	pool, err := pgxpool.NewWithConfig(context.WithoutCancel(ctx), config)
	if err != nil {
		return nil, err
	}
	s := &Store{pool: pool, timeout: callTimeout}
	// PgBouncer lets a client in, and keeps it waiting, while the database is away.
	greet := func(c *call) error { return c.conn.Ping(c.ctx) }
	if err := s.run(ctx, config.ConnConfig.ConnectTimeout, true, greet); err != nil {
		pool.Close()
		return nil, fmt.Errorf("connecting to the PostgreSQL database: %w", err)
	}
	return s, nil
}

// Probe proves that the database can write.
func (s *Store) Probe(ctx context.Context) error {
	return s.repeatable(ctx, func(c *call) error {
		c.queue(`INSERT INTO leases VALUES ('probe', '', now()) ON CONFLICT (name) DO UPDATE SET expires = now()`)
		return nil
	})
}

// Close ends the connections.
func (s *Store) Close() error {
	s.pool.Close()
	return nil
}

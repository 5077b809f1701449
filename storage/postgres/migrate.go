package postgres

import (
	"cmp"
	"context"
	"database/sql"
	"embed"
	"fmt"
	"io/fs"
	"time"

	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"

	"solitaire/storage"
)

//go:embed migrations/*.sql
var migrations embed.FS

const versionTable = "solitaire_migrations"

// listMigrations returns the files in order. The file at index i makes version i+1.
func listMigrations() []string {
	names, _ := fs.Glob(migrations, "migrations/*.sql") // the pattern is valid
	return names
}

// prepare does what must precede play, in one process at a time.
func (s *Store) prepare(ctx context.Context) error {
	db := stdlib.OpenDB(*s.pool.Config().ConnConfig)
	defer db.Close()
	turn, err := awaitTurn(ctx, db)
	if err != nil {
		return fmt.Errorf("%w: %w", storage.ErrUnavailable, err)
	}
	defer func() { _ = turn.Rollback() }()
	err = s.repeatable(ctx, func(c *call) error {
		status, err := c.readStatus()
		return cmp.Or(err, status.checkMigration())
	})
	if err != nil {
		return err
	}
	if err := migrate(ctx, db); err != nil {
		return err
	}
	if err := s.initRetentionTime(ctx); err != nil {
		return err
	}
	return s.repeatDeletions(ctx)
}

// awaitTurn returns a transaction that holds the lock on starting. Goose's
// session lock would be lost behind PgBouncer, and its table lock outlives a
// killed process. Those who wait poll, so that they cannot fill PgBouncer's
// pool while the holder needs a second connection.
func awaitTurn(ctx context.Context, db *sql.DB) (*sql.Tx, error) {
	for {
		tx, err := db.BeginTx(ctx, nil)
		if err != nil {
			return nil, err
		}
		var mine bool
		err = tx.QueryRowContext(ctx, `SELECT pg_try_advisory_xact_lock(hashtext('solitaire'), 0),
			set_config('idle_in_transaction_session_timeout', '0', true)`).Scan(&mine, new(string))
		if mine {
			return tx, nil
		}
		_ = tx.Rollback()
		if err != nil {
			return nil, err
		}
		time.Sleep(50 * time.Millisecond)
	}
}

func migrate(ctx context.Context, db *sql.DB) error {
	files, err := fs.Sub(migrations, "migrations")
	if err != nil {
		return err
	}
	provider, err := goose.NewProvider(goose.DialectPostgres, db, files, goose.WithTableName(versionTable))
	if err != nil {
		return err
	}
	_, err = provider.Up(ctx)
	return err
}

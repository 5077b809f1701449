package postgres

import (
	"context"
	"errors"
	"fmt"

	"solitaire/storage"
)

// Reader reads a database of any released schema, as it would be once opened. It
// changes nothing, so it neither creates the tables nor upgrades them.
type Reader struct{ store *Store }

// NewReader connects to the database at a postgres:// URL.
func NewReader(ctx context.Context, url string) (*Reader, error) {
	store, err := connect(ctx, url)
	if err != nil {
		return nil, err
	}
	return &Reader{store}, nil
}

// Close ends the connections.
func (r *Reader) Close() error { return r.store.Close() }

// Status is how a database stands before the bot opens it.
type Status struct {
	StoredVersion int // of the schema; 0 if there are no tables
	KnownVersion  int
	isOwner       bool // of the tables
}

// checkMigration returns why the user could not upgrade the tables that exist.
func (s Status) checkMigration() error {
	if s.StoredVersion > 0 && s.StoredVersion < s.KnownVersion && !s.isOwner {
		return errors.New("the tables must be upgraded, and belong to another user; connect as their owner")
	}
	return nil
}

// Check returns an error if the bot could not open the database or write to it.
func (r *Reader) Check(ctx context.Context) (status Status, err error) {
	err = r.store.repeatable(ctx, func(c *call) error {
		if status, err = c.readStatus(); err != nil {
			return err
		}
		var isReadOnly, canCreate bool
		c.scan([]any{&isReadOnly, &canCreate}, `SELECT current_setting('transaction_read_only')::boolean,
			coalesce(has_schema_privilege(current_schema(), 'CREATE'), false)`)
		switch err := c.send(); {
		case err != nil:
			return err
		case isReadOnly:
			return errors.New("the database is read-only; it may be a standby, or out of disk space")
		case status.StoredVersion < status.KnownVersion && !canCreate:
			return errors.New("the user cannot create tables; make it the database's owner")
		}
		return status.checkMigration()
	})
	return status, err
}

func (c *call) readStatus() (status Status, err error) {
	status.KnownVersion = len(listMigrations())
	var hasTables, areRowsHidden bool
	c.scan([]any{&hasTables, &status.isOwner, &areRowsHidden},
		`SELECT true, pg_has_role(relowner, 'USAGE'), row_security_active(oid) FROM pg_class WHERE oid = to_regclass($1)`, versionTable)
	if err := c.send(); err != nil || !hasTables {
		return status, err
	}
	if areRowsHidden {
		return status, errors.New("the tables belong to another user; connect as their owner, or give this user BYPASSRLS")
	}
	c.scan([]any{&status.StoredVersion}, `SELECT coalesce(max(version_id), 0) FROM `+versionTable)
	if err := c.send(); err != nil {
		return status, err
	}
	if status.StoredVersion > status.KnownVersion {
		return status, fmt.Errorf("its schema is version %d and this program knows only up to %d: run a newer release", status.StoredVersion, status.KnownVersion)
	}
	return status, nil
}

// readSnapshot runs read on one state of the database. Without tables, it is not called.
func (r *Reader) readSnapshot(ctx context.Context, read func(c *call, schemaVersion int) error) error {
	return r.store.unhurried(ctx, func(c *call) error {
		c.snapshot()
		c.waitForever()
		status, err := c.readStatus()
		if err != nil || status.StoredVersion == 0 {
			return err
		}
		return read(c, status.StoredVersion)
	})
}

// Dump is like the store's.
func (r *Reader) Dump(ctx context.Context, take func(storage.Batch) error) error {
	return r.readSnapshot(ctx, func(c *call, schemaVersion int) error {
		var missed []storage.Deletion
		collect(c, &missed, journalFields, selectJournal+missedDeletions)
		if err := c.send(); err != nil {
			return err
		}
		rivalriesQuery := selectRivalries
		if schemaVersion == 1 {
			rivalriesQuery = `WITH rivalries AS (SELECT *, NULL::timestamptz AS settled FROM rivalries) ` + selectRivalries
		}
		dump := func(take func(storage.Batch) error) error { return c.dump(rivalriesQuery, take) }
		return storage.ReplayDeletions(missed, dump, take)
	})
}

// ReadRetention returns the retention time and the journal.
func (r *Reader) ReadRetention(ctx context.Context) (retention storage.Retention, err error) {
	err = r.readSnapshot(ctx, func(c *call, schemaVersion int) error {
		c.queueJournal(&retention)
		if schemaVersion > 1 {
			c.scan([]any{(*instant)(&retention.Time)}, `SELECT at FROM retention`)
		}
		return c.send()
	})
	return retention, err
}

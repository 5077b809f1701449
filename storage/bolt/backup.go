package bolt

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"
)

// snapshotKey marks a snapshot until it is opened as the database, whatever its name.
const snapshotKey = "snapshot"

// Tend writes a snapshot if one is due and returns its path, or "". It then
// deletes the copies that have expired, so now must be a time to trust.
func (s *Store) Tend(ctx context.Context, now time.Time) (path string, err error) {
	s.backingUp.Lock()
	defer s.backingUp.Unlock()
	// Snapshots go on without a journal, as deletions are refused meanwhile.
	journalErr := s.syncJournal(ctx)
	files, err := s.Backups.list()
	if err != nil {
		return "", err
	}
	if err := s.Backups.redate(files, now); err != nil {
		return "", err
	}
	if s.Backups.due(files, now) {
		path, err = s.snapshot(ctx, now)
		if err != nil {
			return "", err
		}
	}
	return path, errors.Join(journalErr, s.Backups.prune(now), s.trimJournal())
}

// BackUp writes a checked snapshot and returns its path. It deletes nothing.
func (s *Store) BackUp(ctx context.Context, now time.Time) (string, error) {
	s.backingUp.Lock()
	defer s.backingUp.Unlock()
	if err := s.createJournal(ctx); err != nil {
		return "", err
	}
	return s.snapshot(ctx, now)
}

// snapshot copies records and not pages, so nothing that was deleted comes along.
// Presses go on meanwhile.
func (s *Store) snapshot(ctx context.Context, now time.Time) (string, error) {
	if err := s.makeDirectory(s.Backups.Dir); err != nil {
		return "", err
	}
	lastDeletion, repairs, part := s.journal.getLastNumber(), s.Repairs(), s.Backups.partPath()
	defer os.Remove(part)
	var damage error
	err := s.build(part, func(b *builder) error {
		// The database's own count, if a repair has not lost it, is copied over this.
		if err := errors.Join(s.setJournalPosition(b, lastDeletion), b.copy(rawRecord{stateBucket, key(snapshotKey), nil})); err != nil {
			return err
		}
		damage = s.withSource(ctx, func(src *source) error {
			err := src.records(func(bucket string, k key, value []byte) error {
				return errors.Join(ctx.Err(), b.copy(rawRecord{bucket, k, value}))
			})
			return errors.Join(err, src.verdict())
		})
		return damage
	})
	if s.mend(damage, repairs) {
		return "", fmt.Errorf("%w; the database has since been repaired, so the next backup should succeed", err)
	}
	if err != nil {
		return "", err
	}
	path, err := s.Backups.nextName(now, "")
	if err != nil {
		return "", err
	}
	return path, publish(part, path)
}

package bolt

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"solitaire/storage"
)

// journalState is a store's position in its journal.
type journalState struct {
	sync.Mutex               // held from a deletion's entry to its commit
	lastNumber atomic.Uint64 // a repair reads it without the lock
}

func (j *journalState) getLastNumber() entryNumber { return entryNumber(j.lastNumber.Load()) }

// applyDeletion makes a deletion that no restore will undo, or else none.
func (s *Store) applyDeletion(ctx context.Context, scope, user storage.ID, now time.Time, apply func(*txn)) error {
	s.journal.Lock()
	defer s.journal.Unlock()
	if err := s.usable(ctx); err != nil {
		return err
	}
	entry := journalEntry{
		number:   s.journal.getLastNumber() + 1,
		Deletion: storage.Deletion{Scope: storage.ComputeFingerprint(scope), User: storage.ComputeFingerprint(user), At: now},
	}
	retract, err := s.appendJournal(entry)
	if err != nil {
		return fmt.Errorf("%w: nothing was deleted, because the deletion cannot be journaled: %w", storage.ErrUnavailable, err)
	}
	err = s.update(ctx, func(tx *txn) {
		apply(tx)
		tx.table(stateBucket).setCount(key(lastDeletionKey), int(entry.number))
	})
	if err != nil {
		return errors.Join(err, retract())
	}
	s.journal.lastNumber.Store(uint64(entry.number))
	return nil
}

// journalPathKey holds the absolute path of the journal that the database last used.
const journalPathKey = "journal path"

// isJournalLost reports whether the journal is missing from usedPath, where the
// database last had it. Its disk may be unmounted, and would hide a new journal
// once mounted again, so only a requested backup creates one there.
func (h home) isJournalLost(usedPath []byte) bool {
	_, err := os.Stat(getJournalPath(h.Backups.Dir))
	return isAbsent(err) && string(usedPath) == h.getAbsoluteJournalPath()
}

func (h home) getAbsoluteJournalPath() string {
	path := getJournalPath(h.Backups.Dir)
	if filepath.IsAbs(path) {
		return path
	}
	// A shell's working directory may be a link to the bot's.
	workingDirectory, _ := os.Getwd()
	workingDirectory, _ = filepath.EvalSymlinks(workingDirectory)
	return filepath.Join(workingDirectory, path)
}

// syncJournal is createJournal, except that it fails if the journal is lost.
func (s *Store) syncJournal(ctx context.Context) error {
	isLost, err := read(ctx, s, func(tx *txn) bool { return s.isJournalLost(tx.table(stateBucket).get(key(journalPathKey))) })
	if isLost {
		return s.newMissingJournalError()
	}
	if err != nil {
		return err
	}
	return s.createJournal(ctx)
}

// createJournal ensures that the journal exists, and has reached the database's number.
func (s *Store) createJournal(ctx context.Context) error {
	s.journal.Lock()
	defer s.journal.Unlock()
	if err := s.checkpointJournal(s.journal.getLastNumber()); err != nil {
		return err
	}
	return s.update(ctx, func(tx *txn) {
		state, path := tx.table(stateBucket), s.getAbsoluteJournalPath()
		if string(state.get(key(journalPathKey))) != path {
			state.put(key(journalPathKey), []byte(path))
		}
	})
}

// trimJournal drops the entries that every copy in the directory has seen.
func (s *Store) trimJournal() error {
	s.journal.Lock()
	defer s.journal.Unlock()
	j, err := readJournal(s.Backups.Dir)
	if err != nil || len(j.entries) == 0 || len(j.entries) == 1 && j.entries[0].isCheckpoint() {
		return err
	}
	files, err := s.Backups.list()
	if err != nil {
		return err
	}
	lastNumber := s.journal.getLastNumber()
	seenByAll := lastNumber
	for _, f := range files {
		seen := readLastDeletionAt(s.Backups.pathOf(f))
		if !seen.isInSequenceOf(lastNumber) {
			return nil // another database's copy, or an unreadable one, may need every entry
		}
		seenByAll = min(seenByAll, seen)
	}
	needed := slices.DeleteFunc(slices.Clone(j.entries), func(e journalEntry) bool {
		return e.number <= seenByAll || !e.number.isInSequenceOf(lastNumber)
	})
	if len(needed) == 0 {
		needed = []journalEntry{{number: lastNumber}}
	}
	if slices.Equal(needed, j.entries) {
		return nil
	}
	return s.writeJournal(needed)
}

// CheckJournal reports why a deletion could not be journaled, or replayed after a
// restore, for the database at path. It changes nothing.
func CheckJournal(path string, o Options) error {
	h := newHome(path, o)
	j, err := readJournal(h.Backups.Dir)
	switch {
	case err != nil:
		return err
	case j.corruptLineCount > 0:
		return fmt.Errorf("%s has %d corrupt lines, so an older backup may lack deletions; check the disk, and run solitaire backup", j.path, j.corruptLineCount)
	case len(j.entries) > 0:
		file, err := os.OpenFile(j.path, os.O_WRONLY|os.O_APPEND, 0)
		if err != nil {
			return fmt.Errorf("deletions are refused, because they cannot be journaled: %w", err)
		}
		return file.Close()
	}
	src, err := openSource(h.path)
	if errors.Is(err, ErrInUse) {
		return h.newMissingJournalError()
	}
	if err != nil {
		return nil // Check reports it
	}
	defer src.close()
	if usedPath, _ := src.findState(journalPathKey); h.isJournalLost(usedPath) {
		return h.newMissingJournalError()
	}
	return nil
}

package bolt

import (
	"context"
	"errors"
	"fmt"
	"os"
	"sync"

	"solitaire/storage"

	"github.com/gofrs/flock"
	"go.etcd.io/bbolt"
)

// readWholeUpTo is the largest file that is read whole before the first answer,
// in some tens of milliseconds. A larger one is skimmed, and left to [Store.Verify].
const readWholeUpTo = 32 << 20

// Open opens the database, after migrating or repairing it if need be, or creates
// it readable by its owner alone. A file that is in use, is not ours, is of a
// newer format or has lost pages is refused untouched.
func Open(path string, o Options) (*Store, error) {
	s := &Store{home: newHome(path, o), writes: make(chan *pending), closing: make(chan struct{})}
	if err := s.open(); err != nil {
		return nil, s.advise(err)
	}
	s.close = sync.OnceValue(s.shutDown)
	s.writer.Go(s.commitWrites)
	if err := s.update(context.Background(), s.initState); err != nil {
		return nil, errors.Join(s.advise(err), s.Close())
	}
	// Play needs no journal, and a deletion or a backup reports the error again.
	if err := s.syncJournal(context.Background()); err != nil {
		s.Log.Warn("deletions cannot be journaled, and will be refused", "error", err)
	}
	return s, nil
}

func (s *Store) open() (err error) {
	s.locked, err = s.lock()
	if err != nil {
		return err
	}
	defer func() {
		if err != nil {
			_ = s.locked.Unlock()
		}
	}()
	// A kill may have left these, which would otherwise never expire.
	_ = os.Remove(s.nextPath())
	_ = os.Remove(s.Backups.partPath())
	if err := s.prepare(); err != nil {
		return err
	}
	return s.openFile()
}

// initState writes only what differs, so a database opens on a full disk.
func (s *Store) initState(tx *txn) {
	state := tx.table(stateBucket)
	if lastNumber := int(s.journal.getLastNumber()); state.count(key(lastDeletionKey)) != lastNumber {
		state.setCount(key(lastDeletionKey), lastNumber)
	}
	state.delete(key(snapshotKey))
	tx.initRetentionTime()
}

// prepare leaves a sound file of the current format that has seen every deletion.
func (s *Store) prepare() error {
	src, err := openSource(s.path)
	if errors.Is(err, errBlank) {
		if err := s.create(); err != nil {
			return err
		}
		src, err = openSource(s.path)
	}
	if err != nil {
		return err
	}
	defer src.close()
	plan, err := s.planOpen(src)
	if err != nil {
		return err
	}
	s.journal.lastNumber.Store(uint64(plan.lastNumber))
	if src.format < FormatVersion {
		return s.upgrade(src, plan)
	}
	if len(plan.deletions) > 0 {
		return s.rebuildFile(src, plan)
	}
	// Without a list of free pages bbolt will read them all, and must meet no fault.
	src.skim = src.pages*src.pageSize > readWholeUpTo && src.freeList != noFreeList
	src.readThrough()
	src.close()
	s.skimmed = src.skim
	if src.fault != nil || src.damaged == 0 {
		return src.pageFault()
	}
	s.Log.Error("the database is damaged", "error", src.verdict())
	return s.repairFile()
}

// mayStartAfresh refuses where an empty database's backups would push good ones out.
func (h home) mayStartAfresh() error {
	copies, err := h.Backups.list()
	if len(copies) > 0 {
		return errBlank
	}
	return err
}

func (h home) create() error {
	if err := h.mayStartAfresh(); err != nil {
		return err
	}
	j, err := readJournal(h.Backups.Dir)
	if err != nil {
		return err
	}
	lastNumber := j.getLastNumber(newSequence())
	if err := h.build(h.nextPath(), func(b *builder) error { return h.setJournalPosition(b, lastNumber) }); err != nil {
		return err
	}
	_, err = h.replace("", lastNumber)
	return err
}

// renew builds the database's next file from a source, which it closes.
func (h home) renew(src *source, plan replayPlan) error {
	defer src.close()
	return h.build(h.nextPath(), func(b *builder) error {
		if err := h.rebuild(b, src, plan); err != nil {
			return err
		}
		return src.pageFault()
	})
}

func (h home) upgrade(src *source, plan replayPlan) error {
	h.Log.Info("upgrading the database", "from", src.format, "to", FormatVersion)
	if err := h.renew(src, plan); err != nil {
		return fmt.Errorf("the upgrade failed and changed nothing: %w", err)
	}
	kept, err := h.replace(beforeUpgrade, plan.lastNumber)
	if err != nil {
		return err
	}
	if src.damaged > 0 {
		h.Log.Error("the database had damaged records, whose bytes are in the old file", "records", src.damaged)
	}
	h.Log.Info("upgraded the database", "old file", kept)
	return nil
}

func (s *Store) openFile() error {
	return guarded(func() error {
		// Each commit decides whether to write the list of free pages, and Close always does.
		db, err := bbolt.Open(s.path, 0o600, &bbolt.Options{Timeout: lockWait, NoFreelistSync: true, InitialMmapSize: addressesToReserve()})
		if err != nil {
			return err
		}
		db.AllocSize = 1 << 20
		s.db, s.pageSize = db, uint64(db.Info().PageSize)
		return nil
	})
}

// Check reads a whole database and changes nothing. It returns nil if there is
// none yet and Open would create one.
func Check(path string, o Options) error {
	h := newHome(path, o)
	src, err := openSource(h.path)
	if errors.Is(err, errBlank) {
		return h.advise(h.mayStartAfresh())
	}
	if err != nil {
		return h.advise(err)
	}
	defer src.close()
	if _, err := h.planOpen(src); err != nil {
		return h.advise(err)
	}
	err = src.dump(func(storage.Batch) error { return nil }, discardRecord)
	if err == nil && src.fault == nil && src.damaged > 0 {
		return h.advise(fmt.Errorf("%w. Check the disk; starting the bot repairs what can be repaired", src.verdict()))
	}
	return h.advise(errors.Join(err, src.pageFault()))
}

// InUse reports whether a store has the database open.
func InUse(path string) bool {
	lock := flock.New(newHome(path, Options{}).lockPath(), flock.SetFlag(os.O_RDONLY))
	defer lock.Close()
	free, err := lock.TryRLock()
	return !free && err == nil
}

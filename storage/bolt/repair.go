package bolt

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"solitaire/storage"
)

// repairPause follows a repair that did not help, since each try reads the whole file.
const repairPause = 10 * time.Minute

// mender is the state of a store's repairs.
type mender struct {
	sync.Mutex
	notBefore time.Time
	repairs   atomic.Int64
	unmended  atomic.Bool
}

// Repairs counts the times that the file has been repaired, from Open on.
func (s *Store) Repairs() int64 { return s.mender.repairs.Load() }

// Damaged reports whether the file has damage that could not be repaired.
func (s *Store) Damaged() bool { return s.mender.unmended.Load() }

// mending runs an operation, and if that meets damage, once more after a repair.
func (s *Store) mending(operation func() error) error {
	repairs := s.Repairs()
	err := operation()
	if s.mend(err, repairs) {
		return operation()
	}
	return err
}

// mend logs and repairs any damage that an error tells of. It reports whether
// there has been a repair since the count that the operation began at.
func (s *Store) mend(cause error, repairs int64) bool {
	if !errors.Is(cause, storage.ErrDamaged) && !errors.Is(cause, errBadPages) {
		return false
	}
	s.mender.Lock()
	defer s.mender.Unlock()
	if s.Repairs() != repairs {
		return true
	}
	s.Log.Error("the database is damaged", "error", cause)
	if time.Now().Before(s.mender.notBefore) {
		return false
	}
	err := s.repair()
	s.mender.unmended.Store(err != nil)
	if err != nil {
		s.Log.Error("the database cannot be repaired while the bot runs", "error", s.advise(err))
	}
	if s.Repairs() == repairs {
		s.mender.notBefore = time.Now().Add(repairPause)
	}
	return s.Repairs() != repairs
}

// repair stops everything else only if a reading shows that a new file will help.
func (s *Store) repair() error {
	if err := s.check(context.Background()); !errors.Is(err, storage.ErrDamaged) {
		return err
	}
	s.swap.Lock()
	defer s.swap.Unlock()
	if err := s.usable(context.Background()); err != nil {
		return err
	}
	if err := s.db.Close(); err != nil {
		return err
	}
	return errors.Join(s.repairFile(), s.openFile())
}

// repairFile replaces the file, which is closed, with one made of its intact
// records. The index and the stats are worked out again from those.
func (s *Store) repairFile() error {
	src, err := openSource(s.path)
	if err != nil {
		return err
	}
	// The store has applied every deletion, and may not yet have counted the latest.
	stored, _ := src.readLastDeletion()
	plan := replayPlan{lastNumber: s.journal.getLastNumber()}
	if stored == plan.lastNumber+1 {
		plan.lastNumber = stored
	}
	if err := s.rebuildFile(src, plan); err != nil {
		return fmt.Errorf("the repair failed and changed nothing: %w", err)
	}
	return nil
}

// rebuildFile replaces the file that src reads. If any of it was corrupt, that is
// a repair, and the old file is kept.
func (s *Store) rebuildFile(src *source, plan replayPlan) error {
	if err := s.renew(src, plan); err != nil {
		return err
	}
	if src.damaged == 0 && len(plan.deletions) > 0 {
		_, err := s.replace("", plan.lastNumber)
		return err
	}
	kept, err := s.replace(beforeRepair, plan.lastNumber)
	if err != nil {
		return err
	}
	s.mender.repairs.Add(1)
	s.Log.Warn("repaired the database from its intact records; check the disk", "damaged records", src.damaged, "old file", kept)
	return nil
}

// Verify reads what Open only skimmed, while presses go on, and repairs it if need be.
func (s *Store) Verify(ctx context.Context) error {
	if !s.skimmed {
		return nil
	}
	return s.mending(func() error { return s.check(ctx) })
}

func (s *Store) check(ctx context.Context) error {
	return s.withSource(ctx, func(src *source) error {
		if err := src.records(func(string, key, []byte) error { return ctx.Err() }); err != nil {
			return err
		}
		return src.verdict()
	})
}

// withSource lends the state of this moment, to be read page by page.
func (s *Store) withSource(ctx context.Context, use func(*source) error) error {
	return s.viewOnce(ctx, func(tx *txn) {
		src, err := sourceAt(tx.bolt, s.pageSize)
		if err != nil {
			tx.fail(err)
			return
		}
		defer src.close()
		tx.fail(use(src))
	})
}

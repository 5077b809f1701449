package bolt

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"

	"go.etcd.io/bbolt"

	"solitaire/storage"
)

const (
	// maxSharers keeps one commit short however many writers wait.
	maxSharers = 512
	// maxListedPages is the longest list of free pages that a commit writes.
	// Without the list, a start after a crash reads the whole file; but a long
	// one, as after a large reset, would slow every press.
	maxListedPages = 8192
)

var errClosed = fmt.Errorf("%w: it is closed", storage.ErrUnavailable)

// pending is a write that waits for its commit.
type pending struct {
	apply func(*txn)
	err   error
	done  chan struct{}
}

func (s *Store) usable(ctx context.Context) error {
	select {
	case <-s.closing:
		return errClosed
	default:
		return ctx.Err()
	}
}

// read runs a function on one state of the database, and returns its answer.
func read[T any](ctx context.Context, s *Store, work func(*txn) T) (T, error) {
	return answer(ctx, s.view, work)
}

// write is read for a function that changes the database.
func write[T any](ctx context.Context, s *Store, work func(*txn) T) (T, error) {
	return answer(ctx, s.update, work)
}

func answer[T any](ctx context.Context, transact func(context.Context, func(*txn)) error, work func(*txn) T) (T, error) {
	var value, none T
	if err := transact(ctx, func(tx *txn) { value = work(tx) }); err != nil {
		return none, err
	}
	return value, nil
}

func (s *Store) view(ctx context.Context, work func(*txn)) error {
	return s.mending(func() error { return s.viewOnce(ctx, work) })
}

func (s *Store) viewOnce(ctx context.Context, work func(*txn)) error {
	s.swap.RLock()
	defer s.swap.RUnlock()
	if err := s.usable(ctx); err != nil {
		return err
	}
	tx, err := s.db.Begin(false)
	if err != nil {
		return fmt.Errorf("%w: %w", storage.ErrUnavailable, err)
	}
	defer func() { _ = tx.Rollback() }() // fails only if closed already
	return run(tx, work).err
}

// update runs apply in a durable transaction, which it may share with other
// callers. apply may run again, so it must only assign to what lies outside.
func (s *Store) update(ctx context.Context, apply func(*txn)) error {
	return s.mending(func() error {
		if err := s.usable(ctx); err != nil {
			return err
		}
		w := &pending{apply: apply, done: make(chan struct{})}
		select {
		case s.writes <- w:
			<-w.done
			return w.err
		case <-ctx.Done():
			return ctx.Err()
		case <-s.closing:
			return errClosed
		}
	})
}

// commitWrites commits together whatever arrived during the previous commit.
// Unlike bbolt's own Batch it has no timer for a lone write to wait on.
func (s *Store) commitWrites() {
	for {
		select {
		case first := <-s.writes:
			s.commit(s.withWaiting(first))
		case <-s.closing:
			return
		}
	}
}

func (s *Store) withWaiting(first *pending) []*pending {
	writes := []*pending{first}
	for len(writes) < maxSharers {
		select {
		case w := <-s.writes:
			writes = append(writes, w)
		default:
			return writes
		}
	}
	return writes
}

var errRollBack = errors.New("roll back")

func (s *Store) commit(writes []*pending) {
	s.swap.RLock()
	defer s.swap.RUnlock()
	pages := s.db.Stats()
	s.db.NoFreelistSync = pages.FreePageN+pages.PendingPageN > maxListedPages

	culprit, err := s.tryCommit(writes)
	for culprit >= 0 {
		close(writes[culprit].done)
		writes = slices.Delete(writes, culprit, culprit+1)
		culprit, err = s.tryCommit(writes)
	}
	for _, w := range writes {
		if err != nil {
			w.err = err
		}
		close(w.done)
	}
}

// tryCommit commits the writes, unless one fails after changing something. Then
// it commits nothing and returns that one's index, and otherwise -1.
func (s *Store) tryCommit(writes []*pending) (culprit int, err error) {
	culprit = -1
	err = guarded(func() error {
		return s.db.Update(func(tx *bbolt.Tx) error {
			changed := false
			for i, w := range writes {
				outcome := run(tx, w.apply)
				w.err = outcome.err
				if outcome.changed && outcome.err != nil {
					culprit = i
					return errRollBack
				}
				changed = changed || outcome.changed
			}
			if !changed {
				return errRollBack
			}
			return nil
		})
	})
	if err == nil || errors.Is(err, errRollBack) {
		return culprit, nil
	}
	return culprit, fmt.Errorf("%w: %w", storage.ErrUnavailable, err)
}

func run(tx *bbolt.Tx, work func(*txn)) *txn {
	t := &txn{bolt: tx}
	t.fail(guarded(func() error {
		work(t)
		return nil
	}))
	return t
}

// guarded turns bbolt's panics and memory faults over a damaged page into an
// error, so that they cost one operation.
func guarded(work func() error) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%w: %v", storage.ErrDamaged, cause)
		}
	}()
	return work()
}

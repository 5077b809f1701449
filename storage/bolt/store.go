// Package bolt is the default store: one bbolt file, for one process.
//
// Every key and value is under a checksum, and whatever is derived can be worked
// out again, so a damaged record costs that record alone. docs/storage.md
// describes the file, its backups and its repair.
package bolt

import (
	"context"
	"errors"
	"sync"

	"github.com/gofrs/flock"
	"go.etcd.io/bbolt"

	"solitaire/storage"
)

// Store is an open database.
type Store struct {
	home
	locked *flock.Flock

	swap     sync.RWMutex // shared to use db, and held alone to replace its file
	db       *bbolt.DB
	pageSize uint64
	skimmed  bool // Open did not read it whole

	writes  chan *pending
	closing chan struct{}
	writer  sync.WaitGroup
	close   func() error

	backingUp sync.Mutex
	journal   journalState
	mender    mender
	lease     lease
}

var _ storage.Store = (*Store)(nil)

// Close waits for the operations in progress and closes the file.
func (s *Store) Close() error { return s.close() }

func (s *Store) shutDown() error {
	close(s.closing)
	s.writer.Wait()
	s.swap.Lock()
	defer s.swap.Unlock()
	s.db.NoFreelistSync = false
	// This writes the list of free pages. Failing only slows the next start.
	_ = guarded(func() error { return s.db.Update(func(*bbolt.Tx) error { return nil }) })
	return errors.Join(s.db.Close(), s.locked.Unlock())
}

const probeKey = "probe"

// Probe implements [storage.Store]. It asks for more room than any game needs,
// since a full disk still lets small writes reuse freed pages.
func (s *Store) Probe(ctx context.Context) error {
	probe := key(probeKey)
	if err := s.update(ctx, func(tx *txn) { tx.table(stateBucket).put(probe, make([]byte, 64<<10)) }); err != nil {
		return err
	}
	return s.update(ctx, func(tx *txn) { tx.table(stateBucket).delete(probe) })
}

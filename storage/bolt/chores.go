package bolt

import (
	"context"
	"sync"
	"time"

	"solitaire/storage"
)

// What one transaction deletes, in a few milliseconds, so that presses get their turn.
const (
	recordsAtOnce = 100
	keysAtOnce    = 1000
)

// Due implements [storage.Store].
func (s *Store) Due(ctx context.Context, now time.Time, limit int) (games []storage.GameID, challenges []storage.ID, err error) {
	err = s.view(ctx, func(tx *txn) {
		games, challenges = nil, nil
		for _, k := range tx.upTo(now, byDue, aGame, limit) {
			games = append(games, storage.GameID(k.leadingID()))
		}
		for _, k := range tx.upTo(now, byDue, aChallenge, limit) {
			challenges = append(challenges, k.leadingID())
		}
	})
	return games, challenges, err
}

// Sweep implements [storage.Store]. It also frees the stats that were reset.
func (s *Store) Sweep(ctx context.Context, now, retentionTime time.Time) (done bool, err error) {
	return write(ctx, s, func(tx *txn) bool {
		most := max(
			tx.games().removeAll(tx.upTo(retentionTime, byExpiry, aGame, recordsAtOnce)),
			tx.challenges().removeAll(tx.upTo(retentionTime, byExpiry, aChallenge, recordsAtOnce)),
			tx.markers().removeAll(tx.upTo(now, byExpiry, aMarker, recordsAtOnce)),
		)
		tx.emptySomeTrash()
		return most < recordsAtOnce && !tx.table(trashBucket).hasPrefix(nil)
	})
}

func (s shelf[R]) removeAll(keys []key) (removed int) {
	for _, k := range keys {
		s.remove(k)
	}
	return len(keys)
}

func (tx *txn) emptySomeTrash() {
	for _, number := range tx.table(trashBucket).firstKeys(nil, 1) {
		tx.bookNumbered(number).shred()
	}
}

// shred deletes some of a book that no scope has. Any rest waits in the trash.
func (b book) shred() {
	keys := b.firstKeys(b.number, keysAtOnce)
	for _, k := range keys {
		b.delete(b.number.join(k))
		if k[0] == ofUser {
			b.tx.index().delete(personIndex(k[1:].leadingID(), aBook).join(b.number))
		}
	}
	if trash := b.tx.table(trashBucket); len(keys) < keysAtOnce {
		trash.delete(b.number)
	} else {
		trash.mark(b.number)
	}
}

// Idle implements [storage.Store].
func (s *Store) Idle(ctx context.Context, before storage.Date, limit int) ([]storage.ID, error) {
	return read(ctx, s, func(tx *txn) (users []storage.ID) {
		for k := range tx.index().scan(key{byLastSeen, aPlayer}, nil) {
			if len(users) >= limit || k.leadingDate() >= before {
				break
			}
			users = append(users, k[dateSize:].leadingID())
		}
		return users
	})
}

// PurgeServer implements [storage.Store].
func (s *Store) PurgeServer(ctx context.Context, server storage.ID, usedBefore storage.Date) (done bool, err error) {
	return write(ctx, s, func(tx *txn) bool {
		if !or(tx.servers().find(idKey(server)), storage.Server{}).Abandoned(usedBefore) {
			return true
		}
		some := func(kind byte) []key { return tx.index().firstKeys(placeIndex(server, kind), recordsAtOnce) }
		most := max(tx.games().removeAll(some(aGame)), tx.challenges().removeAll(some(aChallenge)), tx.visits().removeAll(some(aVisit)))
		if most == recordsAtOnce {
			return false
		}
		tx.resetStats(server)
		tx.bulletins().remove(idKey(server))
		tx.servers().remove(idKey(server))
		tx.table(damagedBucket).deletePrefix(idKey(server))
		return true
	})
}

// lease need not be stored, since only one process has the file.
type lease struct {
	sync.Mutex
	holder string
	ends   time.Time
}

// Lease implements [storage.Store].
func (s *Store) Lease(ctx context.Context, holder string, term time.Duration) (bool, error) {
	if err := s.usable(ctx); err != nil {
		return false, err
	}
	s.lease.Lock()
	defer s.lease.Unlock()
	now := time.Now()
	if holder != s.lease.holder && now.Before(s.lease.ends) {
		return false, nil
	}
	s.lease.holder, s.lease.ends = holder, now.Add(term)
	return term > 0, nil
}

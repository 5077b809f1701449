package bolt

import (
	"context"
	"time"

	"solitaire/storage"
)

// About implements [storage.Store].
func (s *Store) About(ctx context.Context, user storage.ID) (storage.Batch, error) {
	return read(ctx, s, func(tx *txn) storage.Batch {
		about := storage.Batch{
			Players:    tx.players().all(idKey(user)),
			Visits:     tx.visits().all(idKey(user)),
			Markers:    tx.markers().all(idKey(user)),
			Games:      tx.games().listed(personIndex(user, aGame)),
			Challenges: tx.challenges().listed(personIndex(user, aChallenge)),
			Bulletins:  tx.bulletins().listed(personIndex(user, aBulletin)),
		}
		for _, b := range tx.booksOf(user) {
			if !tx.table(trashBucket).has(b.number) {
				about.Results = append(about.Results, loadAll[storage.Result](b.table, b.their(user, theirResults), nil)...)
				about.Rivalries = append(about.Rivalries, b.rivalries(user)...)
			}
		}
		return about
	})
}

// DeletePlayer implements [storage.Store].
func (s *Store) DeletePlayer(ctx context.Context, user storage.ID, now time.Time) error {
	return s.applyDeletion(ctx, 0, user, now, func(tx *txn) { tx.deletePlayer(user) })
}

func (tx *txn) deletePlayer(user storage.ID) {
	for _, g := range tx.games().listed(personIndex(user, aGame)) {
		if g.Crew == nil {
			tx.games().remove(gameKey(g.ID))
			continue
		}
		g.Forget(user)
		g.Revision++
		tx.games().store(g)
	}
	for _, c := range tx.challenges().listed(personIndex(user, aChallenge)) {
		c.Forget(user)
		c.Revision++
		tx.challenges().store(c)
	}
	for _, b := range tx.bulletins().listed(personIndex(user, aBulletin)) {
		b.Forget(user)
		tx.bulletins().store(b)
	}
	for _, b := range tx.booksOf(user) {
		b.remove(user)
	}
	// The user's own scope is empty by now. One that is not belongs to somebody else.
	if own := tx.book(user); !own.hasPrefix(own.number) {
		tx.table(booksBucket).delete(idKey(user))
	}
	tx.markers().removeAll(tx.index().keys(personIndex(user, aMarker)))
	for _, place := range tx.visits().keys(idKey(user)) {
		tx.visits().remove(idKey(user).join(place))
	}
	tx.players().remove(idKey(user))
	tx.table(damagedBucket).deletePrefix(idKey(user))
}

// RemoveResults implements [storage.Store].
func (s *Store) RemoveResults(ctx context.Context, scope, user storage.ID, now time.Time) (had bool, err error) {
	err = s.applyDeletion(ctx, scope, user, now, func(tx *txn) { had = tx.book(scope).remove(user) })
	return had, err
}

// ResetStats implements [storage.Store].
func (s *Store) ResetStats(ctx context.Context, scope storage.ID, now time.Time) error {
	return s.applyDeletion(ctx, scope, 0, now, func(tx *txn) { tx.resetStats(scope) })
}

func (tx *txn) resetStats(scope storage.ID) {
	tx.book(scope).shred()
	tx.table(booksBucket).delete(idKey(scope))
}

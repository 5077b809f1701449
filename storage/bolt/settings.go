package bolt

import (
	"context"
	"slices"

	"solitaire/storage"
)

// ChangePlayer implements [storage.Store].
func (s *Store) ChangePlayer(ctx context.Context, user storage.ID, change func(*storage.Player)) (storage.Player, error) {
	return write(ctx, s, func(tx *txn) storage.Player { return tx.players().change(storage.Player{User: user}, change) })
}

// Servers implements [storage.Store].
func (s *Store) Servers(ctx context.Context) ([]storage.Server, error) {
	return read(ctx, s, func(tx *txn) []storage.Server { return tx.servers().all(nil) })
}

// ChangeServers implements [storage.Store].
func (s *Store) ChangeServers(ctx context.Context, change func(*storage.Server), ids ...storage.ID) error {
	ids = slices.Compact(slices.Sorted(slices.Values(ids)))
	return s.update(ctx, func(tx *txn) {
		for _, id := range ids {
			tx.servers().change(storage.Server{ID: id}, change)
		}
	})
}

// Bulletin implements [storage.Store].
func (s *Store) Bulletin(ctx context.Context, server storage.ID) (storage.Bulletin, error) {
	return read(ctx, s, func(tx *txn) storage.Bulletin {
		return or(tx.bulletins().find(idKey(server)), storage.Bulletin{Server: server})
	})
}

// Bulletins implements [storage.Store].
func (s *Store) Bulletins(ctx context.Context) ([]storage.Bulletin, error) {
	return read(ctx, s, func(tx *txn) []storage.Bulletin {
		return slices.DeleteFunc(tx.bulletins().all(nil), func(b storage.Bulletin) bool { return b.Channel == 0 })
	})
}

// ChangeBulletin implements [storage.Store].
func (s *Store) ChangeBulletin(ctx context.Context, server storage.ID, change func(*storage.Bulletin)) (storage.Bulletin, error) {
	return write(ctx, s, func(tx *txn) storage.Bulletin { return tx.bulletins().change(storage.Bulletin{Server: server}, change) })
}

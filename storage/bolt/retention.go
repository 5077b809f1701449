package bolt

import (
	"context"
	"time"

	"solitaire/storage"
)

// retentionTimeKey holds the retention time, in Unix microseconds.
const retentionTimeKey = "retention time"

func encodeRetentionTime(t time.Time) []byte { return encodeCount(int(t.UnixMicro())) }

// decodeRetentionTime returns the zero time for no value.
func decodeRetentionTime(value []byte) time.Time {
	if value == nil {
		return time.Time{}
	}
	return time.UnixMicro(int64(decodeCount(value))).UTC()
}

// AdvanceRetentionTime implements [storage.Store].
func (s *Store) AdvanceRetentionTime(ctx context.Context, now time.Time, maxStep time.Duration) (time.Time, error) {
	return write(ctx, s, func(tx *txn) time.Time {
		state := tx.table(stateBucket)
		next := storage.ComputeRetentionTime(decodeRetentionTime(state.get(key(retentionTimeKey))), now, maxStep)
		state.put(key(retentionTimeKey), encodeRetentionTime(next))
		return next
	})
}

// initRetentionTime starts a missing retention time at the last date of play.
func (tx *txn) initRetentionTime() {
	state := tx.table(stateBucket)
	if state.has(key(retentionTimeKey)) {
		return
	}
	var lastDate storage.Date
	for k := range tx.index().scan(key{byLastSeen, aPlayer}, nil) {
		lastDate = k.leadingDate()
	}
	if lastDate != 0 {
		state.put(key(retentionTimeKey), encodeRetentionTime(lastDate.UTC()))
	}
}

// ExpirePlayer implements [storage.Store].
func (s *Store) ExpirePlayer(ctx context.Context, user storage.ID, seenBefore storage.Date) (isDeleted bool, err error) {
	return write(ctx, s, func(tx *txn) bool {
		player := tx.players().find(idKey(user))
		if player == nil || player.Seen >= seenBefore {
			return false
		}
		tx.deletePlayer(user)
		return true
	})
}

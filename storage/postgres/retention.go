package postgres

import (
	"context"
	"time"

	"solitaire/storage"
)

// initRetentionTime starts a missing retention time at the last date of play.
func (s *Store) initRetentionTime(ctx context.Context) error {
	return s.repeatable(ctx, func(c *call) error {
		c.queue(`UPDATE retention SET at = (SELECT nullif(max(seen), 'epoch')::timestamp AT TIME ZONE 'UTC' FROM players) WHERE at IS NULL`)
		return nil
	})
}

// AdvanceRetentionTime implements storage.Store.
func (s *Store) AdvanceRetentionTime(ctx context.Context, now time.Time, maxStep time.Duration) (next time.Time, err error) {
	err = s.write(ctx, func(c *call) error {
		var stored time.Time
		c.begin()
		c.scan([]any{(*instant)(&stored)}, `SELECT at FROM retention FOR UPDATE`)
		if err := c.send(); err != nil {
			return err
		}
		next = storage.ComputeRetentionTime(stored, now, maxStep)
		c.queue(`UPDATE retention SET at = $1`, next)
		return nil
	})
	return next, err
}

// ExpirePlayer implements storage.Store.
func (s *Store) ExpirePlayer(ctx context.Context, user storage.ID, seenBefore storage.Date) (isDeleted bool, err error) {
	err = s.write(ctx, func(c *call) error {
		isDeleted = false
		c.begin()
		c.lock([]storage.ID{user}, nil)
		c.scan([]any{&isDeleted}, `SELECT seen < $2 FROM players WHERE id = $1`, id(user), date(seenBefore))
		if err := c.send(); err != nil || !isDeleted {
			return err
		}
		return c.deletePlayer(user)
	})
	return isDeleted && err == nil, err
}

func (c *call) queueJournal(retention *storage.Retention) {
	collect(c, &retention.Deletions, journalFields, selectJournal+`(TABLE deletions UNION TABLE deletions_to_repeat) AS known ORDER BY at`)
}

// ReadRetention returns the journal that the store has already.
func (d Draft) ReadRetention(context.Context) (retention storage.Retention, err error) {
	d.c.queueJournal(&retention)
	err = d.c.send()
	return retention, err
}

// WriteRetention stores the source's retention time, and adds its deletions to the journal.
func (d Draft) WriteRetention(_ context.Context, retention storage.Retention) error {
	d.c.queue(`UPDATE retention SET at = $1`, instant(retention.Time))
	for _, deletion := range retention.Deletions {
		d.c.queue(`INSERT INTO deletions VALUES ($1, coalesce($2, fingerprint(0)), coalesce($3, fingerprint(0))) ON CONFLICT DO NOTHING`,
			journalFields(&deletion)...)
	}
	return d.c.send()
}

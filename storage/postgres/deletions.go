package postgres

import (
	"context"
	"fmt"
	"time"

	"solitaire/storage"
)

// deletionsKept is the age of the oldest backup that can be restored without
// bringing deleted data back.
const deletionsKept = 35 * 24 * time.Hour

// deletion is of a user, of a scope's stats, or of a user's stats in a scope.
type deletion struct {
	at          time.Time
	scope, user storage.ID
}

func deletionFields(d *deletion) []any {
	return []any{(*instant)(&d.at), (*id)(&d.scope), (*id)(&d.user)}
}

// In the tables, the fingerprint of 0 stands for no ID.
const selectJournal = `SELECT at, nullif(scope, fingerprint(0)), nullif(player, fingerprint(0)) FROM `

func journalFields(d *storage.Deletion) []any {
	return []any{(*instant)(&d.At), (*fingerprint)(&d.Scope), (*fingerprint)(&d.User)}
}

// missedDeletions are those of deletions_to_repeat that a restored backup has not seen.
const missedDeletions = `(TABLE deletions_to_repeat EXCEPT TABLE deletions) AS missed `

// DeletePlayer implements storage.Store.
func (s *Store) DeletePlayer(ctx context.Context, user storage.ID, now time.Time) error {
	_, err := s.delete(ctx, deletion{at: now, user: user})
	return err
}

// RemoveResults implements storage.Store.
func (s *Store) RemoveResults(ctx context.Context, scope, user storage.ID, now time.Time) (had bool, err error) {
	if scope == 0 || user == 0 {
		return false, nil // in a deletion, 0 would mean all
	}
	return s.delete(ctx, deletion{now, scope, user})
}

// ResetStats implements storage.Store.
func (s *Store) ResetStats(ctx context.Context, scope storage.ID, now time.Time) error {
	_, err := s.delete(ctx, deletion{at: now, scope: scope})
	return err
}

// delete journals each deletion, so that it can be repeated after a restore.
func (s *Store) delete(ctx context.Context, d deletion) (hadStats bool, err error) {
	err = s.write(ctx, func(c *call) (err error) {
		c.begin()
		if d.user == 0 {
			c.lock([]storage.ID{d.scope}, nil)
		} else {
			c.lock([]storage.ID{d.user}, []storage.ID{d.scope})
		}
		hadStats, err = c.applyDeletion(d)
		c.queue(`INSERT INTO deletions VALUES ($1, fingerprint($2), fingerprint($3)) ON CONFLICT DO NOTHING`, deletionFields(&d)...)
		return err
	})
	return hadStats, err
}

func (c *call) applyDeletion(d deletion) (hadStats bool, err error) {
	switch {
	case d.user == 0:
		c.retireLedger(d.scope)
		return false, nil
	case d.scope == 0:
		return false, c.deletePlayer(d.user)
	}
	return c.deleteStats(d.scope, d.user)
}

// repeatDeletions makes the deletions that came after a restored backup was taken.
func (s *Store) repeatDeletions(ctx context.Context) error {
	waiting, err := list(ctx, s, idField[storage.ID], `SELECT 1 FROM deletions_to_repeat LIMIT 1`)
	if err != nil || len(waiting) == 0 {
		return err
	}
	return s.Fill(ctx, func(draft Draft) error {
		c := draft.c
		var missed []deletion
		collect(c, &missed, deletionFields, `WITH known (id) AS (
				SELECT 0 UNION SELECT scope_id FROM ledgers UNION SELECT id FROM players UNION SELECT user_id FROM tallies
				UNION SELECT user_id FROM games UNION SELECT unnest(crew) FROM games UNION SELECT unnest(people) FROM challenges
			) SELECT at, s.id, u.id FROM `+missedDeletions+`
			JOIN known s ON fingerprint(s.id) = scope JOIN known u ON fingerprint(u.id) = player ORDER BY at`)
		if err := c.send(); err != nil {
			return err
		}
		for _, d := range missed {
			if err := c.replayDeletion(d); err != nil {
				return fmt.Errorf("repeat the deletion of %v: %w", d.at, err)
			}
		}
		// Those that found nobody may still apply to another backup.
		c.queue(`WITH done AS (DELETE FROM deletions_to_repeat RETURNING *) INSERT INTO deletions TABLE done ON CONFLICT DO NOTHING`)
		return nil
	})
}

// replayDeletion takes out every record that d could reach, and loads again what
// storage.ReplayDeletions leaves of them.
func (c *call) replayDeletion(d deletion) error {
	var reached storage.Batch
	if d.scope == 0 {
		c.queueUserData(&reached, d.user)
	} else {
		collect(c, &reached.Results, resultFields, selectResults+`WHERE l.scope_id = $1 AND $2::bigint IN (0, r.user_id)
			AND greatest(r.started, r.ended) > $3`, id(d.scope), id(d.user), d.at)
		collectGames(c, &reached.Games, `WHERE due <= $1 AND $2::bigint IN (0, user_id)`, d.at, id(d.user))
	}
	collect(c, &reached.Rivalries, rivalryFields, selectRivalries+`WHERE $1::bigint IN (0, l.scope_id)
		AND $2::bigint IN (0, r.user_id, r.rival_id)`, id(d.scope), id(d.user))
	if err := c.send(); err != nil {
		return err
	}
	reached.Markers = nil // they outlast a deletion

	if _, err := c.applyDeletion(d); err != nil {
		return err
	}
	for _, game := range reached.Games {
		c.queue(`DELETE FROM games WHERE id = $1`, id(game.ID))
	}
	for _, challenge := range reached.Challenges {
		c.queue(`DELETE FROM challenges WHERE id = $1`, id(challenge.ID))
	}
	for _, bulletin := range reached.Bulletins {
		c.queue(`DELETE FROM bulletins WHERE server_id = $1`, id(bulletin.Server))
	}
	entry := storage.Deletion{Scope: storage.ComputeFingerprint(d.scope), User: storage.ComputeFingerprint(d.user), At: d.at}
	dump := func(take func(storage.Batch) error) error { return take(reached) }
	return storage.ReplayDeletions([]storage.Deletion{entry}, dump, c.load)
}

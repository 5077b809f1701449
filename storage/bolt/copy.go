package bolt

import (
	"context"
	"errors"
	"fmt"
	"os"

	"solitaire/storage"
)

// Reader reads a database or a backup of any format, as it would be once opened.
// It changes no file, and holds none open between calls.
type Reader struct {
	home
	plan      replayPlan
	retention storage.Retention
}

// NewReader finds the deletions that the file at path has not seen. A database has
// them in o.Backups.Dir. A backup has them beside it, or where origin has.
func NewReader(path string, o Options, origin Origin) (*Reader, error) {
	r := &Reader{home: newHome(path, o)}
	src, err := r.openSource()
	if err != nil {
		return nil, err
	}
	defer src.close()
	journals, err := r.readJournals(src, origin)
	if err != nil {
		return nil, err
	}
	if r.plan, err = r.planReplay(src, journals, src.isBackup()); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	retentionTime, _ := src.findState(retentionTimeKey)
	r.retention.Time = decodeRetentionTime(retentionTime)
	for _, j := range journals {
		r.retention.Deletions = append(r.retention.Deletions, storage.SubtractDeletions(listTimedDeletions(j.entries), r.retention.Deletions)...)
	}
	return r, nil
}

// Origin is the database of which a file may be a backup.
type Origin struct {
	Path            string // "" if it is no longer a file
	BackupDirectory string
}

func (r *Reader) readJournals(src *source, origin Origin) ([]journal, error) {
	own, err := readJournal(r.Backups.Dir)
	// A file without a journal of its own may be a backup that was renamed, and has no mark.
	if err != nil || len(own.entries) > 0 && !src.isBackup() {
		return []journal{own}, err
	}
	return newHome(origin.Path, Options{Backups: Backups{Dir: origin.BackupDirectory}}).readJournalsOfCopy(r.path)
}

func (r *Reader) openSource() (*source, error) {
	src, err := openSource(r.path)
	if errors.Is(err, errBlank) {
		return nil, fmt.Errorf("there is no database %s", r.path)
	}
	return src, r.advise(err)
}

// ReadRetention returns the retention time and the journal.
func (r *Reader) ReadRetention(context.Context) (storage.Retention, error) { return r.retention, nil }

// Dump is like the store's, except that it fails on a corrupt record.
func (r *Reader) Dump(ctx context.Context, take func(storage.Batch) error) error {
	src, err := r.openSource()
	if err != nil {
		return err
	}
	defer src.close()
	if err := r.plan.replay(src, withContext(ctx, take), discardRecord); err != nil {
		return err
	}
	if err := src.verdict(); err != nil {
		return fmt.Errorf("database %s: %w; solitaire restore --salvage keeps all that can still be read", r.path, err)
	}
	return nil
}

// Draft is a new file before it takes the database's name.
type Draft struct {
	builder *builder
	journal journal
	// copied are the deletions that the journal is to gain.
	copied []storage.Deletion
}

// Load is like the store's.
func (d *Draft) Load(_ context.Context, batch storage.Batch) error {
	return transact(d.builder.db, func(tx *txn) { tx.load(batch) })
}

// Dump is like the store's.
func (d *Draft) Dump(ctx context.Context, take func(storage.Batch) error) error {
	tx, err := d.builder.db.Begin(false)
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }() // fails only if closed already
	src, err := sourceAt(tx, uint64(d.builder.db.Info().PageSize))
	if err != nil {
		return err
	}
	defer src.close()
	return src.dumpIntact(ctx, take)
}

// ReadRetention returns the journal of the backups that the new file will have beside it.
func (d *Draft) ReadRetention(context.Context) (storage.Retention, error) {
	return storage.Retention{Deletions: listTimedDeletions(d.journal.entries)}, nil
}

// WriteRetention stores the source's retention time, and adds its deletions to the journal.
func (d *Draft) WriteRetention(_ context.Context, retention storage.Retention) error {
	d.copied = storage.SubtractDeletions(retention.Deletions, listTimedDeletions(d.journal.entries))
	if retention.Time.IsZero() {
		return nil
	}
	return d.builder.copy(rawRecord{stateBucket, key(retentionTimeKey), encodeRetentionTime(retention.Time)})
}

// Fill lets fill load a new database at path, where there must be none or an empty
// one. After any failure, even a kill, that path is as it was.
func Fill(path string, o Options, fill func(*Draft) error) error {
	h := newHome(path, o)
	lock, err := h.lock()
	if err != nil {
		return h.advise(err)
	}
	defer lock.Close()
	if err := h.requireEmpty(); err != nil {
		return err
	}
	draft := &Draft{}
	if draft.journal, err = readJournal(h.Backups.Dir); err != nil {
		return err
	}

	// The source may have had deletions that it no longer lists, so the numbers do not continue.
	lastNumber := newReplacementSequence()
	entries := append(draft.journal.entries, journalEntry{number: lastNumber})
	defer os.Remove(h.nextPath())
	err = h.build(h.nextPath(), func(b *builder) error {
		draft.builder = b
		if err := fill(draft); err != nil {
			return err
		}
		for _, deletion := range draft.copied {
			lastNumber++
			entries = append(entries, journalEntry{number: lastNumber, Deletion: deletion})
		}
		return h.setJournalPosition(b, lastNumber)
	})
	if err != nil {
		return err
	}
	if err := h.writeJournal(entries); err != nil {
		return err
	}
	return publish(h.nextPath(), h.path)
}

func (h home) requireEmpty() error {
	src, err := openSource(h.path)
	if errors.Is(err, errBlank) {
		return nil
	}
	if err != nil {
		return h.advise(err)
	}
	defer src.close()
	if err := src.dump(func(storage.Batch) error { return storage.ErrNotEmpty }, discardRecord); err != nil {
		return err
	}
	return h.advise(src.verdict())
}

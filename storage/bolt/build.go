package bolt

import (
	"errors"
	"os"
	"strconv"

	"go.etcd.io/bbolt"

	"solitaire/storage"
)

// builder writes a new file under a name that nothing reads. Creating, migrating,
// repairing, restoring and backing up all build one, check it, and then rename it.
type builder struct {
	db      *bbolt.DB
	waiting []rawRecord
	size    int
}

type rawRecord struct {
	bucket string
	key    key
	value  []byte
}

// bytesAtOnce bounds the memory that building takes.
const bytesAtOnce = 1 << 20

// build leaves a whole, checked and synced file at path, or none.
func (h home) build(path string, fill func(*builder) error) (err error) {
	_ = os.Remove(path) // left by a kill
	defer func() {
		if err != nil {
			_ = os.Remove(path)
		}
	}()
	db, err := bbolt.Open(path, 0o600, &bbolt.Options{NoSync: true, NoGrowSync: true, Timeout: lockWait})
	if err != nil {
		return err
	}
	h.adopt(path)
	b := &builder{db: db}
	if err := errors.Join(b.fill(fill), db.Close()); err != nil {
		return err
	}
	return checkFile(path)
}

func (b *builder) fill(fill func(*builder) error) error {
	if err := b.db.Update(createBuckets); err != nil {
		return err
	}
	if err := fill(b); err != nil {
		return err
	}
	// The second flush is empty, and leaves the same state under both of the file's heads.
	return errors.Join(b.flush(), b.flush(), b.db.Sync())
}

func createBuckets(tx *bbolt.Tx) error {
	for _, name := range append(bucketNames(), formatBucket) {
		if _, err := tx.CreateBucket([]byte(name)); err != nil {
			return err
		}
	}
	return tx.Bucket([]byte(formatBucket)).Put([]byte(formatKey), []byte(strconv.Itoa(FormatVersion)))
}

func checkFile(path string) error {
	src, err := openSource(path)
	if err != nil {
		return err
	}
	defer src.close()
	src.readThrough()
	return src.verdict()
}

func transact(db *bbolt.DB, work func(*txn)) error {
	return guarded(func() error {
		return db.Update(func(tx *bbolt.Tx) error { return run(tx, work).err })
	})
}

// copy adds a record as it is.
func (b *builder) copy(r rawRecord) error {
	b.waiting = append(b.waiting, r)
	b.size += len(r.key) + len(r.value) + elementSize
	if b.size < bytesAtOnce {
		return nil
	}
	return b.flush()
}

// setJournalPosition stores which journal the new file uses, and the last entry that it has seen.
func (h home) setJournalPosition(b *builder, lastNumber entryNumber) error {
	return errors.Join(
		b.copy(rawRecord{stateBucket, key(journalPathKey), []byte(h.getAbsoluteJournalPath())}),
		b.copy(rawRecord{stateBucket, key(lastDeletionKey), encodeCount(int(lastNumber))}),
	)
}

func (b *builder) flush() error {
	records := b.waiting
	b.waiting, b.size = nil, 0
	return transact(b.db, func(tx *txn) {
		for _, r := range records {
			t := tx.table(r.bucket)
			t.bucket.FillPercent = 0.9 // they come in order
			t.put(r.key, r.value)
		}
	})
}

// load adds records with all that is derived from them. A visit whose player or
// server has no record makes one, or their data would never expire.
func (b *builder) load(batch storage.Batch) error {
	return transact(b.db, func(tx *txn) {
		tx.load(batch)
		for _, v := range batch.Visits {
			tx.visit(v)
		}
	})
}

// rebuild adds every record of src that can be read and that plan does not delete.
func (h home) rebuild(b *builder, src *source, plan replayPlan) error {
	if len(plan.deletions) > 0 {
		h.Log.Info("repeating the deletions that this file has not seen", "deletions", len(plan.deletions))
	}
	if err := plan.replay(src, b.load, b.copy); err != nil {
		return err
	}
	return h.setJournalPosition(b, plan.lastNumber)
}

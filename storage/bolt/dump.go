package bolt

import (
	"context"

	"solitaire/storage"
)

// batchSize is how many records are handed over, or loaded, together.
const batchSize = 2000

// Dump implements [storage.Store].
func (s *Store) Dump(ctx context.Context, take func(storage.Batch) error) error {
	// What was taken cannot be taken back, so any repair must come first.
	if err := s.mending(func() error { return s.check(ctx) }); err != nil {
		return err
	}
	return s.withSource(ctx, func(src *source) error { return src.dumpIntact(ctx, take) })
}

// dumpIntact passes the records to take, and then fails if any was corrupt.
func (src *source) dumpIntact(ctx context.Context, take func(storage.Batch) error) error {
	if err := src.dump(withContext(ctx, take), discardRecord); err != nil {
		return err
	}
	return src.verdict()
}

func withContext(ctx context.Context, take func(storage.Batch) error) func(storage.Batch) error {
	return func(batch storage.Batch) error {
		if err := ctx.Err(); err != nil {
			return err
		}
		return take(batch)
	}
}

func discardRecord(rawRecord) error { return nil }

// dump passes the intact records of a file of any format to take. It passes to keep
// what else must outlast a rebuild: the retention time and the quarantined bytes.
func (src *source) dump(take func(storage.Batch) error, keep func(rawRecord) error) error {
	if src.format == 1 {
		return migrate(src, take, keep)
	}
	out := collector{take: take}
	err := src.records(func(bucket string, k key, value []byte) error {
		if bucket == damagedBucket || bucket == stateBucket && string(k) == retentionTimeKey {
			return keep(rawRecord{bucket, k, value})
		}
		return out.collect(bucket, k, value)
	})
	if err != nil {
		return err
	}
	return out.flush()
}

// collector gathers records into batches.
type collector struct {
	take func(storage.Batch) error
	storage.Batch
	size int
}

// collect adds a stored value if it is a record, and not derived from others.
func (c *collector) collect(bucket string, k key, value []byte) error {
	switch bucket {
	case playersBucket:
		return collectStored(c, &c.Players, value)
	case serversBucket:
		return collectStored(c, &c.Servers, value)
	case visitsBucket:
		return collectStored(c, &c.Visits, value)
	case bulletinsBucket:
		return collectStored(c, &c.Bulletins, value)
	case dailiesBucket:
		return collectStored(c, &c.Dailies, value)
	case gamesBucket:
		return collectStored(c, &c.Games, value)
	case challengesBucket:
		return collectStored(c, &c.Challenges, value)
	case markersBucket:
		return collectStored(c, &c.Markers, value)
	}
	if bucket != statsBucket || k[bookNumberSize] != ofUser {
		return nil
	}
	switch k[bookNumberSize+1+idSize] {
	case theirResults:
		return collectStored(c, &c.Results, value)
	case theirRivalries:
		return collectStored(c, &c.Rivalries, value)
	}
	return nil
}

func collectStored[R any](c *collector, list *[]R, value []byte) error {
	r, err := unmarshal[R](value)
	if err != nil {
		return err
	}
	return collect(c, list, *r)
}

// collect appends a record to one of the collector's own lists.
func collect[R any](c *collector, list *[]R, r R) error {
	*list = append(*list, r)
	c.size++
	if c.size < batchSize {
		return nil
	}
	return c.flush()
}

func (c *collector) flush() error {
	if c.size == 0 {
		return nil
	}
	batch := c.Batch
	c.Batch, c.size = storage.Batch{}, 0
	return c.take(batch)
}

// Load implements [storage.Store].
func (s *Store) Load(ctx context.Context, batch storage.Batch) error {
	return s.update(ctx, func(tx *txn) { tx.load(batch) })
}

func (tx *txn) load(batch storage.Batch) {
	tx.players().storeAll(batch.Players)
	tx.servers().storeAll(batch.Servers)
	tx.visits().storeAll(batch.Visits)
	tx.bulletins().storeAll(batch.Bulletins)
	tx.dailies().storeAll(batch.Dailies)
	tx.games().storeAll(batch.Games)
	tx.challenges().storeAll(batch.Challenges)
	tx.markers().storeAll(batch.Markers)
	for rest := batch.Results; len(rest) > 0; {
		first, n := rest[0], 1
		for n < len(rest) && rest[n].Scope == first.Scope && rest[n].User == first.User && rest[n].Rules == first.Rules {
			n++
		}
		// A stored result counted when it was played, even if its deal was won later.
		tx.openBook(first.Scope).fold(rest[:n], false)
		rest = rest[n:]
	}
	for _, r := range batch.Rivalries {
		tx.openBook(r.Scope).addRivalry(r)
	}
}

func (s shelf[R]) storeAll(records []R) {
	for _, r := range records {
		s.store(r)
	}
}

package bolt

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"iter"
	"math"
	"slices"

	"go.etcd.io/bbolt"

	"solitaire/storage"
)

// The buckets, which docs/storage.md describes.
const (
	stateBucket      = "state"
	playersBucket    = "players"
	serversBucket    = "servers"
	visitsBucket     = "visits"
	bulletinsBucket  = "bulletins"
	dailiesBucket    = "dailies"
	gamesBucket      = "games"
	challengesBucket = "challenges"
	markersBucket    = "markers"
	indexBucket      = "index"
	booksBucket      = "books"
	statsBucket      = "stats"
	trashBucket      = "trash"
	damagedBucket    = "damaged"
)

// bucketNames lists them in the order in which they are read: the trash before
// the stats, and players and servers before their visits.
func bucketNames() []string {
	return []string{
		stateBucket, playersBucket, serversBucket, visitsBucket, bulletinsBucket, dailiesBucket, gamesBucket,
		challengesBucket, markersBucket, indexBucket, booksBucket, trashBucket, statsBucket, damagedBucket,
	}
}

// txn is a transaction that remembers its first error, which fails the operation.
type txn struct {
	bolt    *bbolt.Tx
	err     error
	changed bool
}

func (tx *txn) fail(err error) {
	if tx.err == nil {
		tx.err = err
	}
}

// table is a bucket in which each value ends in a checksum of itself and its key.
type table struct {
	tx     *txn
	name   string
	bucket *bbolt.Bucket
}

func (tx *txn) table(name string) table { return table{tx, name, tx.bolt.Bucket([]byte(name))} }

func checksum(k key, value []byte) uint32 {
	return crc32.Update(crc32.ChecksumIEEE(k)+uint32(len(k)), crc32.IEEETable, value)
}

func seal(k key, value []byte) []byte {
	return binary.BigEndian.AppendUint32(slices.Clip(value), checksum(k, value))
}

func unseal(k key, sealed []byte) (value []byte, intact bool) {
	end := len(sealed) - crc32.Size
	if end < 0 || checksum(k, sealed[:end]) != binary.BigEndian.Uint32(sealed[end:]) {
		return nil, false
	}
	return sealed[:end], true
}

func (t table) require(sound bool) bool {
	if !sound {
		t.tx.fail(fmt.Errorf("%w in %q", storage.ErrDamaged, t.name))
	}
	return sound
}

// seek returns the first key from k on. A search that a damaged key has misled
// ends beside that key, so a miss checks both of its neighbours.
func (t table) seek(k key) (found key, sealed []byte) {
	c := t.bucket.Cursor()
	found, sealed = c.Seek(k)
	if found.equal(k) {
		return found, sealed
	}
	if found != nil {
		_, intact := unseal(found, sealed)
		t.require(intact && k.before(found))
	}
	if previous, itsValue := c.Prev(); previous != nil {
		_, intact := unseal(previous, itsValue)
		t.require(intact && key(previous).before(k))
	}
	return found, sealed
}

// get returns nil for a key that is absent. The bytes die with the transaction.
func (t table) get(k key) []byte {
	found, sealed := t.seek(k)
	if !found.equal(k) {
		return nil
	}
	value, intact := unseal(k, sealed)
	t.require(intact)
	return value
}

func (t table) has(k key) bool { return t.get(k) != nil }
func (t table) mark(k key)     { t.put(k, nil) }

func (t table) put(k key, value []byte) {
	t.tx.changed = true
	t.tx.fail(t.bucket.Put(k, seal(k, value)))
}

func (t table) delete(k key) {
	if t.has(k) {
		t.tx.changed = true
		t.tx.fail(t.bucket.Delete(k))
	}
}

// scan yields the keys with a prefix, less that prefix, starting at prefix+from.
// The table must not change meanwhile.
func (t table) scan(prefix, from key) iter.Seq2[key, []byte] {
	return func(yield func(key, []byte) bool) {
		start := prefix.join(from)
		t.seek(start) // for its checks, which leave its cursor elsewhere
		c := t.bucket.Cursor()
		for k, sealed := c.Seek(start); k != nil && t.tx.err == nil; k, sealed = c.Next() {
			value, intact := unseal(k, sealed)
			if !t.require(intact) || !bytes.HasPrefix(k, prefix) || !yield(k[len(prefix):], value) {
				return
			}
		}
	}
}

// keys is scan for callers that go on to change the table.
func (t table) keys(prefix key) []key { return t.firstKeys(prefix, math.MaxInt) }

func (t table) firstKeys(prefix key, most int) (rests []key) {
	for rest := range t.scan(prefix, nil) {
		if len(rests) == most {
			break
		}
		rests = append(rests, slices.Clone(rest))
	}
	return rests
}

func (t table) hasPrefix(prefix key) bool { return len(t.firstKeys(prefix, 1)) > 0 }

func (t table) deletePrefix(prefix key) {
	for _, rest := range t.keys(prefix) {
		t.delete(prefix.join(rest))
	}
}

func encodeCount(n int) []byte { return binary.AppendUvarint(nil, uint64(n)) }

func decodeCount(value []byte) int {
	n, _ := binary.Uvarint(value)
	return int(n)
}

func (t table) count(k key) int       { return decodeCount(t.get(k)) }
func (t table) setCount(k key, n int) { t.put(k, encodeCount(n)) }

// add changes a counter. One that reaches zero leaves no key behind.
func (t table) add(k key, delta int) {
	if n := t.count(k) + delta; n > 0 {
		t.setCount(k, n)
	} else {
		t.delete(k)
	}
}

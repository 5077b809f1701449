package bolt

import (
	"errors"
	"fmt"
	"sync"

	"github.com/fxamacker/cbor/v2"

	"solitaire/storage"
)

// Records are CBOR, with the names that their fields have in JSON. Every press
// reads several, and this reads them in a third of the time.
var codec = sync.OnceValues(func() (cbor.EncMode, cbor.DecMode) {
	encoder, encoderErr := cbor.EncOptions{Time: cbor.TimeRFC3339Nano}.EncMode()
	decoder, decoderErr := cbor.DecOptions{UTF8: cbor.UTF8DecodeInvalid}.DecMode()
	if err := errors.Join(encoderErr, decoderErr); err != nil {
		panic(err)
	}
	return encoder, decoder
})

func unmarshal[R any](value []byte) (*R, error) {
	_, decoder := codec()
	r := new(R)
	if err := decoder.Unmarshal(value, r); err != nil {
		return r, fmt.Errorf("%w: %w", storage.ErrDamaged, err)
	}
	return r, nil
}

func decode[R any](tx *txn, value []byte) *R {
	r, err := unmarshal[R](value)
	tx.fail(err)
	return r
}

// load returns the record under a key, or nil.
func load[R any](t table, k key) *R {
	value := t.get(k)
	if value == nil {
		return nil
	}
	return decode[R](t.tx, value)
}

// loadAll returns the records that scan finds.
func loadAll[R any](t table, prefix, from key) (records []R) {
	for _, value := range t.scan(prefix, from) {
		records = append(records, *decode[R](t.tx, value))
	}
	return records
}

func save[R any](t table, k key, r *R) {
	encoder, _ := codec()
	value, err := encoder.Marshal(r)
	t.tx.fail(err)
	t.put(k, value)
}

// or returns a copy of a record, or blank if there is none.
func or[R any](r *R, blank R) R {
	if r == nil {
		return blank
	}
	return *r
}

package bolt

import (
	"bytes"
	"encoding/binary"
	"slices"
	"time"

	"solitaire/storage"
)

// key is built from big-endian parts, so that keys sort as their parts do.
// Building never changes the key built on.
type key []byte

const idSize = 8

func idKey(id storage.ID) key { return key(nil).id(id) }

func (k key) long(n uint64) key          { return binary.BigEndian.AppendUint64(slices.Clip(k), n) }
func (k key) number(n uint32) key        { return binary.BigEndian.AppendUint32(slices.Clip(k), n) }
func (k key) id(id storage.ID) key       { return k.long(uint64(id)) }
func (k key) game(id storage.GameID) key { return k.long(uint64(id)) }
func (k key) date(d storage.Date) key    { return k.number(uint32(d)) }
func (k key) time(t time.Time) key       { return k.long(uint64(max(t.UnixMicro(), 0))) }
func (k key) tag(t byte) key             { return append(slices.Clip(k), t) }
func (k key) name(s string) key          { return append(append(slices.Clip(k), s...), 0) }
func (k key) join(other key) key         { return append(slices.Clip(k), other...) }

func (k key) leadingID() storage.ID     { return storage.ID(binary.BigEndian.Uint64(k)) }
func (k key) leadingNumber() uint32     { return binary.BigEndian.Uint32(k) }
func (k key) leadingDate() storage.Date { return storage.Date(k.leadingNumber()) }

func (k key) cutName() (name string, rest key) {
	before, after, _ := bytes.Cut(k, []byte{0})
	return string(before), after
}

func (k key) equal(other key) bool  { return bytes.Equal(k, other) }
func (k key) before(other key) bool { return bytes.Compare(k, other) < 0 }

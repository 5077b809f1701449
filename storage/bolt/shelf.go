package bolt

import (
	"slices"
	"time"

	"solitaire/storage"
)

// The first byte of a key in the index says what it finds records by. Then come
// the value looked for, the kind of record, and the record's own key.
const (
	byPerson   = 'u' // a user whom the record names
	byPlace    = 'p'
	bySeat     = 's'
	byDue      = 'd' // here and below, the kind comes before the value
	byExpiry   = 'x'
	byLastSeen = 'i'
)

// The kinds of record, as the index names them.
const (
	aGame          = 'g'
	aChallenge     = 'c'
	anOpenRace     = 'o' // a challenge that is not settled
	aVisit         = 'v'
	aBulletin      = 'b'
	aMarker        = 'm'
	aPlayer        = 'p'
	aBook          = 's'
	timeSize       = 8
	dateSize       = 4
	bookNumberSize = 4
)

func personIndex(user storage.ID, kind byte) key { return key{byPerson}.id(user).tag(kind) }
func placeIndex(place storage.ID, kind byte) key { return key{byPlace}.id(place).tag(kind) }

func seatIndex(s storage.Seat) key {
	return key{bySeat}.id(s.User).name(string(s.Mode)).name(s.Rules).id(s.Place).date(s.Date)
}

// shelf is a table of one kind of record, which keeps the index in step with it.
type shelf[R any] struct {
	table
	keyOf func(*R) key
	// listings, if set, returns the index's keys for a record, less its own key.
	listings func(*R) []key
	// tidy, if set, puts a copy's times in their stored form.
	tidy func(*R)
}

func (s shelf[R]) find(k key) *R      { return load[R](s.table, k) }
func (s shelf[R]) all(prefix key) []R { return loadAll[R](s.table, prefix, nil) }

// store writes a record over whatever has its key.
func (s shelf[R]) store(r R) { s.replace(s.find(s.keyOf(&r)), r) }

// replace writes a record over the stored one, which may be nil.
func (s shelf[R]) replace(stored *R, r R) {
	if s.tidy != nil {
		s.tidy(&r)
	}
	k := s.keyOf(&r)
	save(s.table, k, &r)
	s.relist(k, stored, &r)
}

func (s shelf[R]) remove(k key) {
	s.relist(k, s.find(k), nil)
	s.delete(k)
}

// change applies a function to a record, or to blank if there is none.
func (s shelf[R]) change(blank R, change func(*R)) R {
	k := s.keyOf(&blank)
	r := or(s.find(k), blank)
	change(&r)
	s.store(r)
	return or(s.find(k), blank)
}

// relist touches only the index's keys that differ, which for a move is none.
func (s shelf[R]) relist(k key, before, after *R) {
	old, current := s.listingsOf(before), s.listingsOf(after)
	for _, listing := range old {
		if !slices.ContainsFunc(current, listing.equal) {
			s.tx.index().delete(listing.join(k))
		}
	}
	for _, listing := range current {
		if !slices.ContainsFunc(old, listing.equal) {
			s.tx.index().mark(listing.join(k))
		}
	}
}

func (s shelf[R]) listingsOf(r *R) []key {
	if r == nil || s.listings == nil {
		return nil
	}
	return s.listings(r)
}

// listed returns the records under a prefix of the index, each of whose keys is an id.
func (s shelf[R]) listed(prefix key) (records []R) {
	for rest := range s.tx.index().scan(prefix, nil) {
		r := s.find(rest[len(rest)-idSize:])
		if s.require(r != nil) {
			records = append(records, *r)
		}
	}
	return records
}

func (tx *txn) index() table { return tx.table(indexBucket) }

// upTo returns the keys of up to limit records of a kind whose time has come.
func (tx *txn) upTo(now time.Time, by, kind byte, limit int) (keys []key) {
	end := key(nil).time(now)
	for rest := range tx.index().scan(key{by, kind}, nil) {
		if len(keys) >= limit || end.before(rest[:timeSize]) {
			break
		}
		keys = append(keys, slices.Clone(rest[timeSize:]))
	}
	return keys
}

// timed adds a listing for a time, unless that is zero.
func timed(listings []key, by, kind byte, t time.Time) []key {
	if t.IsZero() {
		return listings
	}
	return append(listings, key{by, kind}.time(t))
}

// tidyTimes leaves times as the contract keeps them.
func tidyTimes(times ...*time.Time) {
	for _, t := range times {
		*t = t.Truncate(time.Microsecond).UTC()
	}
}

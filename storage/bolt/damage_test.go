package bolt

import (
	"bytes"
	"encoding/binary"
	"errors"
	"flag"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"solitaire/storage"
)

var flips = flag.Int("flips", 200, "how many bits the tests of damage flip")

// anatomy is a sound file, what it answers, and where its parts lie.
type anatomy struct {
	content []byte
	answers string
	head
	inUse []uint64 // pages, the heads and the list of free ones included
}

func dissect(t *testing.T) anatomy {
	s := populated(t)
	a := anatomy{answers: s.answers(), content: s.file(), inUse: []uint64{0, 1}}
	src := must(openSource(s.path))
	defer src.close()
	a.head, src.freeList = src.head, noFreeList
	a.content = a.content[:a.pages*a.pageSize]
	src.readThrough()
	for id, taken := range src.taken {
		if taken || uint64(id) == a.freeList {
			a.inUse = append(a.inUse, uint64(id))
		}
	}
	return a
}

func (a anatomy) page(content []byte, id uint64) page { return content[id*a.pageSize:][:a.pageSize] }

// find returns the first page in use of a kind.
func (a anatomy) find(kind uint16) uint64 {
	for _, id := range a.inUse {
		if a.page(a.content, id).kind() == kind && id != a.root {
			return id
		}
	}
	panic("no such page")
}

func TestNoFlippedBitChangesAnAnswerUnlogged(t *testing.T) {
	a, random := dissect(t), rand.New(rand.NewPCG(10, 1))
	outcomes := map[string]int{}
	for i := range *flips {
		content, id := bytes.Clone(a.content), a.inUse[random.IntN(len(a.inUse))]
		p := a.page(content, id)
		// A third fall near the page's start, where bbolt's own structure lies.
		at := random.IntN([]int{64, len(bytes.TrimRight(p, "\x00")) + 1}[min(i%3, 1)]) % len(p)
		p[at] ^= 1 << random.IntN(8)
		s := newSite(t)
		s.put(content)
		if err := s.start(); err != nil {
			outcomes["refused"]++
			if !strings.Contains(err.Error(), "put a copy") && !errors.Is(err, errTooNew) || !bytes.Equal(s.file(), content) {
				t.Fatalf("page %d, byte %d: the file has changed, or there is no advice in %v", id, at, err)
			}
			continue
		}
		switch same := s.answers() == a.answers; {
		case !same && !s.loggedDamage():
			t.Fatalf("page %d, byte %d: an answer has changed unlogged", id, at)
		case !same:
			outcomes["one record lost"]++
		case s.loggedDamage():
			outcomes["repaired whole"]++
		default:
			outcomes["harmless"]++
		}
		check(s.DeletePlayer(s.ctx, alice, noon()))
		s.stop()
		check(Check(s.path, s.options()))
	}
	t.Log(outcomes)
	if len(outcomes) < 4 {
		t.Errorf("the flips did not reach every kind of place: %v", outcomes)
	}
}

// spoil flips a bit under the running store, in each copy of some bytes.
func (s *site) spoil(sought []byte, at int, bit byte) {
	content, file := must(os.ReadFile(s.path)), must(os.OpenFile(s.path, os.O_WRONLY, 0))
	defer file.Close()
	for from := 0; ; from++ {
		i := bytes.Index(content[from:], sought)
		if i < 0 {
			return
		}
		from += i
		must(file.WriteAt([]byte{sought[at] ^ bit}, int64(from+at)))
	}
}

func (s *site) stored(bucket string) (records [][]byte) {
	check(s.view(s.ctx, func(tx *txn) {
		for k, value := range tx.table(bucket).scan(nil, nil) {
			records = append(records, k.join(seal(k, value)))
		}
	}))
	return records
}

func TestWhatIsDerivedIsRepairedWhileTheStoreRuns(t *testing.T) {
	a, random := dissect(t), rand.New(rand.NewPCG(10, 2))
	s := newSite(t)
	s.put(a.content)
	check(s.start())
	met := 0
	for i := range *flips / 5 {
		records := s.stored([]string{indexBucket, statsBucket, statsBucket, booksBucket}[i%4])
		record := records[random.IntN(len(records))]
		if bytes.Contains(record, []byte("scope")) {
			continue // a result or a rivalry, which nothing else holds
		}
		repairs := s.Repairs()
		s.spoil(record, random.IntN(len(record)), 1<<random.IntN(8))
		if s.answers() != a.answers {
			t.Fatalf("damage to %q changed an answer", record)
		}
		met += int(s.Repairs() - repairs)
		check(s.mending(func() error { return s.check(s.ctx) }))
		if s.Repairs() != repairs+1 || !s.loggedDamage() {
			t.Fatalf("damage to %q: %d repairs", record, s.Repairs()-repairs)
		}
	}
	if met == 0 {
		t.Error("no answer met the damage")
	}
}

func TestAKeyThatMisleadsASearchIsNoticed(t *testing.T) {
	a := dissect(t)
	listing := key{byLastSeen, aPlayer}.date(monday).id(bob)
	for at := range listing {
		s := newSite(t)
		s.put(a.content)
		check(s.start())
		s.spoil(listing.join(seal(listing, nil)), at, 2)
		if idle := must(s.Idle(s.ctx, monday+1, 10)); len(idle) != 3 {
			t.Errorf("byte %d: got %v", at, idle)
		}
		s.stop()
	}
}

func TestADamagedGameIsReportedOnceAndItsSeatIsFree(t *testing.T) {
	for part, at := range map[string]int{"key": 2, "value": 20} {
		s, g := populated(t), gameInPlay(9)
		s.move(g)
		records := s.stored(gamesBucket)
		s.spoil(records[slices.IndexFunc(records, func(r []byte) bool { return bytes.HasPrefix(r, gameKey(g.ID)) })], at, 4)
		if _, err := s.Look(s.ctx, storage.Query{Seat: g.Seat()}); !errors.Is(err, storage.ErrDamaged) {
			t.Errorf("%s: got %v", part, err)
		}
		s.move(gameInPlay(9))
		if kept := s.kept(); len(kept) != 1 || !strings.Contains(kept[0], beforeRepair) || !s.loggedDamage() {
			t.Errorf("%s: kept %v, and logged %s", part, kept, &s.log)
		}
	}
}

func TestBrokenPagesEndInAdvice(t *testing.T) {
	a := dissect(t)
	branch, leaf := a.find(branchPage), a.find(leafPage)
	put := binary.NativeEndian.PutUint64
	for name, spoil := range map[string]func(content []byte){
		"the free list's kind":         func(c []byte) { a.page(c, a.freeList)[8] ^= 0x40 },
		"the free list's count":        func(c []byte) { a.page(c, a.freeList)[11] ^= 0x40 },
		"a page in use listed as free": func(c []byte) { put(a.page(c, a.freeList)[16:], leaf) },
		"a branch's count":             func(c []byte) { a.page(c, branch)[10]-- },
		"a branch points at itself":    func(c []byte) { put(a.page(c, branch)[24:], branch) },
		"a leaf's count":               func(c []byte) { a.page(c, leaf)[10]-- },
		"a leaf is wiped":              func(c []byte) { clear(a.page(c, leaf)) },
	} {
		s := newSite(t)
		s.put(a.content)
		check(s.start())
		snapshot := must(s.BackUp(s.ctx, noon()))
		content := bytes.Clone(a.content)
		spoil(content)
		s.put(content)
		wantError(t, s.start(), "solitaire restore "+snapshot, "--salvage")

		// A large file is only skimmed, which must still find what would be fatal.
		src := must(openSource(s.path))
		src.skim = true
		src.readThrough()
		src.close()
		if src.fault == nil && !strings.HasPrefix(name, "a leaf") {
			t.Errorf("%s: skimming missed it", name)
		}

		if restored := must(Restore(s.path, s.path, true, s.options())); restored.Damage == nil {
			t.Errorf("%s: salvaging told of no damage", name)
		}
		check(s.start())
		if strings.Contains(name, "free") && s.answers() != a.answers {
			t.Errorf("%s: salvaging lost something", name)
		}
	}
}

func TestABadPageInAFileWithNoFreeListEndsInAdvice(t *testing.T) {
	a, s := dissect(t), newSite(t)
	s.put(a.content)
	check(s.start())
	s.db.NoFreelistSync = true
	check(transact(s.db, func(*txn) {}))
	content := must(os.ReadFile(s.path)) // as a crash would leave it
	a.page(content, a.find(branchPage))[8] ^= 0x40
	s.put(content)
	wantError(t, s.start(), "--salvage")
}

func TestAPageLostWhileTheStoreRunsCostsOnlyItsOperations(t *testing.T) {
	s := populated(t)
	var root int64
	check(s.view(s.ctx, func(tx *txn) { root = int64(tx.table(statsBucket).bucket.Root()) }))
	file := must(os.OpenFile(s.path, os.O_WRONLY, 0))
	must(file.WriteAt(make([]byte, 64), root*int64(s.pageSize)))
	check(file.Close())
	if _, err := s.Records(s.ctx, serverA, alice, 0); !errors.Is(err, storage.ErrDamaged) || !s.Damaged() {
		t.Errorf("got %v, and Damaged is %v", err, s.Damaged())
	}
	s.move(gameInPlay(9))
	if _, err := s.BackUp(s.ctx, noon()); err == nil || len(s.kept()) > 0 {
		t.Errorf("got %v, and kept %v", err, s.kept())
	}
}

package bolt

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"sync"
	"testing"

	"go.etcd.io/bbolt"

	"solitaire/storage"
	"solitaire/storage/storetest"
)

func TestTheContract(t *testing.T) {
	storetest.Run(t, func(t *testing.T) storage.Store {
		s := newSite(t)
		check(s.start())
		return s.Store
	})
}

func bboltFile(t *testing.T, bucket, k, value string) []byte {
	path := filepath.Join(t.TempDir(), "other.db")
	db := must(bbolt.Open(path, 0o600, nil))
	check(db.Update(func(tx *bbolt.Tx) error { return must(tx.CreateBucket([]byte(bucket))).Put([]byte(k), []byte(value)) }))
	check(db.Close())
	return must(os.ReadFile(path))
}

func TestOtherFilesAreRefusedUntouched(t *testing.T) {
	for want, content := range map[string][]byte{
		"not a solitaire database": bytes.Repeat([]byte("a letter\n"), 5000),
		"Name another file":        bboltFile(t, "accounts", "k", "v"),
		"upgrade the bot":          bboltFile(t, formatBucket, formatKey, strconv.Itoa(FormatVersion+1)),
		"cut short":                populated(t).file()[:20000],
	} {
		s := newSite(t)
		s.put(content)
		wantError(t, s.start(), want)
		wantError(t, Check(s.path, s.options()), want)
		if !bytes.Equal(s.file(), content) {
			t.Errorf("%s: the file was changed", want)
		}
	}
}

func TestOneProcessHasTheFile(t *testing.T) {
	s := populated(t)
	snapshot := must(s.BackUp(s.ctx, noon()))
	_, openErr := Open(s.path, s.options())
	_, restoreErr := Restore(s.path, snapshot, false, s.options())
	if !errors.Is(openErr, ErrInUse) || !errors.Is(restoreErr, ErrInUse) || !InUse(s.path) {
		t.Errorf("got %v and %v", openErr, restoreErr)
	}
	s.stop()
	if InUse(s.path) {
		t.Error("it is in use after Close")
	}
	olderRelease := must(bbolt.Open(s.path, 0o600, nil))
	defer olderRelease.Close()
	if _, err := Restore(s.path, snapshot, false, s.options()); !errors.Is(err, ErrInUse) {
		t.Errorf("got %v", err)
	}
}

// A full disk left such a file at the first start of a release that made it in place.
func TestAFileThatWasNeverSetUpIsMadeAgain(t *testing.T) {
	s := newSite(t)
	check(must(bbolt.Open(s.path, 0o600, nil)).Close())
	s.put(s.file()[:os.Getpagesize()])
	check(s.start())
	check(s.Probe(s.ctx))
}

func TestALinkToTheDatabaseSurvivesItsReplacement(t *testing.T) {
	s, target := newSite(t), filepath.Join(t.TempDir(), "elsewhere.db")
	check(os.WriteFile(target, format1(), 0o600))
	if err := os.Symlink(target, s.path); err != nil {
		t.Skip(err)
	}
	check(s.start())
	s.stop()
	if must(os.Lstat(s.path)).Mode().IsRegular() || checkFile(target) != nil {
		t.Error("the link was replaced, and not the file")
	}
}

func gameInPlay(id int) *storage.Game {
	random := rand.NewChaCha8([32]byte{byte(id)})
	g := &storage.Game{
		ID: storage.GameID(rand.Uint64()), Mode: storage.Ordinary, Rules: "streets", User: alice + storage.ID(id), Place: serverA,
		Deal:    storage.Deal{Cards: make([]byte, 52), Number: 7, Difficulty: "normal", Solution: make([]byte, 160), Par: 90},
		History: make([]byte, 80), Entries: []storage.Entry{{Scope: serverA}}, Events: []storage.ID{bob}, Started: noon(),
	}
	must(random.Read(g.Solution))
	return g
}

func (s *site) move(g *storage.Game) {
	found := must(s.Look(s.ctx, storage.Query{User: g.User, Place: serverA, Server: serverA, Game: g.ID}))
	if found.Game != nil {
		g = found.Game
	}
	g.History[0]++
	visit := storage.Visit{Person: storage.Person{User: g.User, Name: "Player"}, Place: serverA, InServer: true, Seen: monday, Last: g.ID}
	change := storage.Change{Games: []*storage.Game{g}}
	if visit != found.Visit {
		change.Visit = &visit
	}
	check(s.Save(s.ctx, change))
}

func TestAMoveChangesOneLeaf(t *testing.T) {
	s, g := populated(t), gameInPlay(9)
	s.move(g)
	roots := func() map[string]string {
		found := map[string]string{}
		check(s.withSource(s.ctx, func(src *source) error {
			for name, bucket := range src.buckets {
				found[name] = string(bucket.value)
			}
			return nil
		}))
		return found
	}
	before := roots()
	s.move(g)
	for name, after := range roots() {
		if changed := after != before[name]; changed != (name == gamesBucket) {
			t.Errorf("%s: changed is %v", name, changed)
		}
	}
}

func TestWritesThatWaitShareACommitAndFailAlone(t *testing.T) {
	s := populated(t)
	var writes []*pending
	for i := range 9 {
		change := storage.Change{Games: []*storage.Game{gameInPlay(10 + i)}}
		switch i % 3 {
		case 1: // fails before it has written
			change.Games[0].Revision = 5
		case 2: // and after
			change.Markers = []storage.Marker{{User: alice, Name: storage.DailyMarker("streets", monday)}}
		}
		writes = append(writes, &pending{apply: func(tx *txn) { tx.save(change) }, done: make(chan struct{})})
	}
	commits := func() (n int) {
		check(s.view(s.ctx, func(tx *txn) { n = tx.bolt.ID() }))
		return n
	}
	before := commits()
	s.commit(append([]*pending(nil), writes...))
	for i, w := range writes {
		saved := len(must(s.About(s.ctx, alice+storage.ID(10+i))).Games) == 1
		if want := []error{nil, storage.ErrConflict, storage.ErrUsed}[i%3]; !errors.Is(w.err, want) || saved != (want == nil) {
			t.Errorf("write %d: %v, and saved is %v", i, w.err, saved)
		}
	}
	if got := commits() - before; got != 1 {
		t.Errorf("%d commits", got)
	}
}

// The reader of pages must find no fault in any file that bbolt writes, while it writes.
func TestBackupsAmidRandomWritesAreSound(t *testing.T) {
	s, random := populated(t), rand.New(rand.NewPCG(1, 2))
	s.db.NoSync = true
	var backups sync.WaitGroup
	for round := range 300 {
		check(s.update(s.ctx, func(tx *txn) {
			for range 30 {
				k := key(nil).number(random.Uint32N(600))
				if random.IntN(100) < []int{10, 95}[round/50%2] {
					tx.table(damagedBucket).delete(k)
				} else {
					tx.table(damagedBucket).put(k, make([]byte, random.IntN(1+random.IntN(9000))))
				}
			}
		}))
		if round%60 == 0 {
			backups.Go(func() { must(s.BackUp(s.ctx, noon())) })
		}
		if round%5 == 0 {
			check(s.check(s.ctx))
		}
	}
	backups.Wait()
	s.stop()
	check(Check(s.path, s.options()))
}

// BenchmarkMove is a Look and a Save, without the disk's syncs.
func BenchmarkMove(b *testing.B) {
	s := newSite(b)
	check(s.start())
	s.db.NoSync = true
	games := make([]*storage.Game, 2000)
	for i := range games {
		games[i] = gameInPlay(i)
		s.move(games[i])
	}
	for i := 0; b.Loop(); i++ {
		s.move(games[i%len(games)])
	}
}

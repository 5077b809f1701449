package bolt

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"solitaire/storage"
	"solitaire/storage/storetest"
)

// These are among storetest.Populate's.
const (
	alice, bob, carol storage.ID   = 7000000000000000001, 7000000000000000002, 7000000000000000003
	serverA, serverB  storage.ID   = 8000000000000000001, 8000000000000000002
	monday            storage.Date = 20850

	day = 24 * time.Hour
)

func noon() time.Time { return monday.UTC().Add(12 * time.Hour) }

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

// site is a folder with a database, its backups and its log.
type site struct {
	*Store
	t       testing.TB
	ctx     context.Context
	path    string
	backups Backups
	clock   time.Time

	mu  sync.Mutex
	log strings.Builder
}

func newSite(t testing.TB) *site {
	path := filepath.Join(t.TempDir(), "solitaire.db")
	s := &site{t: t, ctx: t.Context(), path: path, backups: Backups{Dir: path + ".backups", Every: day, Keep: 7}, clock: noon()}
	t.Cleanup(s.stop)
	return s
}

func populated(t *testing.T) *site {
	s := newSite(t)
	check(s.start())
	storetest.Populate(t, s.Store)
	return s
}

func (s *site) Write(line []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.log.Write(line)
}

func (s *site) options() Options {
	return Options{Backups: s.backups, Log: slog.New(slog.NewTextHandler(s, nil)), Now: func() time.Time { return s.clock }}
}

func (s *site) start() (err error) {
	s.stop()
	s.Store, err = Open(s.path, s.options())
	return err
}

func (s *site) stop() {
	if s.Store != nil {
		check(s.Close())
	}
}

// put stops the store and replaces its file, as cp would.
func (s *site) put(content []byte) {
	s.stop()
	check(os.WriteFile(s.path, content, 0o600))
}

// file stops the store and reads its file.
func (s *site) file() []byte {
	s.stop()
	return must(os.ReadFile(s.path))
}

func (s *site) loggedDamage() bool { return strings.Contains(s.log.String(), "level=ERROR") }

// kept lists the copies among the backups, the oldest first.
func (s *site) kept() []string { return must(filepath.Glob(filepath.Join(s.backups.Dir, "*.db"))) }

// tendDays lets days pass, with a look at the backups on each.
func (s *site) tendDays(days int) {
	for range days {
		s.clock = s.clock.Add(day)
		must(s.Tend(s.ctx, s.clock))
	}
}

// answers asks all that the store can be asked, one answer to a line.
func (s *site) answers() string {
	var out strings.Builder
	say := func(answer any, err error) { fmt.Fprintf(&out, "%s %v\n", must(json.Marshal(answer)), err) }
	for _, user := range []storage.ID{alice, bob, carol} {
		for _, scope := range []storage.ID{serverA, serverB, user} {
			say(s.Records(s.ctx, scope, user, 0))
			say(s.Rivalries(s.ctx, scope, user))
			say(s.GroupStreak(s.ctx, scope, monday-1))
			say(s.Look(s.ctx, storage.Query{User: user, Place: scope, Server: scope, Seat: storage.Seat{Mode: storage.Ordinary, User: user, Rules: "streets", Place: scope}}))
			for _, period := range []storage.Period{storage.Day, storage.Week, storage.Month, storage.AllTime, storage.MostWins} {
				say(s.Standings(s.ctx, scope, storage.Leaderboard{Period: period, Rules: "streets", Date: monday - 1}, user, 0, 10))
			}
		}
		say(s.About(s.ctx, user))
		say(s.OpenChallenges(s.ctx, user))
	}
	games, challenges, err := s.Due(s.ctx, noon().Add(30*day), 100)
	say([]any{games, challenges}, err)
	say(s.Idle(s.ctx, monday+1, 100))
	say(s.Servers(s.ctx))
	say(s.Bulletins(s.ctx))
	say(s.Daily(s.ctx, "streets", monday))
	return out.String()
}

// mentions reports whether a file has an id as a number or as text.
func mentions(content []byte, id storage.ID) bool {
	return bytes.Contains(content, idKey(id)) || bytes.Contains(content, fmt.Append(nil, id))
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("got %v, want an error with %q", err, part)
		}
	}
}

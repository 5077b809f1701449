//go:build unix

package postgres

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/sync/errgroup"

	"solitaire/storage"
	"solitaire/storage/postgres/pgtest"
	"solitaire/storage/storetest"
)

const (
	user, guild storage.ID   = 1, 100
	today       storage.Date = 20850
)

func newGame() *storage.Game {
	return &storage.Game{ID: 1, Mode: storage.Ordinary, Rules: "streets", User: user, Place: guild}
}

func move(game *storage.Game) storage.Change {
	return storage.Change{
		Games: []*storage.Game{game},
		Visit: &storage.Visit{Person: storage.Person{User: game.User}, Place: guild, InServer: true, Seen: today, Last: game.ID},
	}
}

func lookAt(t *testing.T, s *Store, game storage.GameID) (storage.Found, error) {
	return s.Look(t.Context(), storage.Query{User: user, Place: guild, Server: guild, Game: game})
}

func testProcessesStartTogether(t *testing.T, server *pgtest.Server) {
	for _, address := range []string{server.Address(), server.Bouncer(t, 2)} {
		direct := server.Database(t)
		var starts errgroup.Group
		for range 6 {
			starts.Go(func() error {
				s, err := Open(t.Context(), strings.Replace(direct, server.Address(), address, 1))
				if err != nil {
					return err
				}
				return s.Close()
			})
		}
		check(t, starts.Wait())
		var applied, locks int
		pgtest.Exec(t, direct, `SELECT count(*), (SELECT count(*) FROM pg_locks WHERE locktype = 'advisory')
			FROM solitaire_migrations WHERE version_id = 1`, &applied, &locks)
		if applied != 1 || locks != 0 {
			t.Errorf("the first migration ran %d times and left %d locks", applied, locks)
		}
	}
}

func testANewerSchemaIsRefused(t *testing.T, server *pgtest.Server) {
	url := server.Database(t)
	open(t, url)
	pgtest.Exec(t, url, `INSERT INTO solitaire_migrations (version_id, is_applied) VALUES (999, true)`)
	if _, err := Open(t.Context(), url); err == nil || !strings.Contains(err.Error(), "version 999") {
		t.Errorf("got %v", err)
	}
}

func testNoErrorHasThePassword(t *testing.T, server *pgtest.Server) {
	for _, pattern := range []string{
		"postgres://solitaire:hunter2@%s/postgres",
		"postgres://solitaire@%s/postgres?password=hunter2",
		"postgres://solitaire:hunter2@%s/postgres?sslmode=sometimes",
		"postgres://solitaire:hunter2@%s/postgres?pool_max_conns=many",
		"postgres://solitaire:hunter2%%zz@%s/postgres",
		"postgres://solitaire:hunter2 #@%s/postgres",
		"postgres://solitaire:" + server.Password + "@%s/missing",
	} {
		_, err := Open(t.Context(), fmt.Sprintf(pattern, server.Address()))
		if text := fmt.Sprintf("%v %+v", err, err); err == nil || strings.Contains(text, "hunter2") || strings.Contains(text, server.Password) {
			t.Errorf("%s: got %v", pattern, err)
		}
	}
	// Each of these would have part of the password taken for a name.
	for _, url := range []string{"postgres://u:x@hunter2@h/d", "postgres://u:12/hunter2@h/d", "postgres://u:12?hunter2@h/d", "postgres://h?password=hunter2@x"} {
		if _, err := parseURL(url); !errors.Is(err, errBadURL) {
			t.Errorf("%s: got %v", url, err)
		}
	}
}

func openWired(t *testing.T, server *pgtest.Server) (*Store, *pgtest.Wire) {
	wire := server.Wire(t)
	return open(t, strings.Replace(server.Database(t), server.Address(), wire.Address, 1)+"&pool_max_conns=1"), wire
}

func testRoundTrips(t *testing.T, server *pgtest.Server) {
	s, wire := openWired(t, server)
	game, day := newGame(), today
	check(t, s.Save(t.Context(), move(game)))
	look := func() error { _, err := lookAt(t, s, game.ID); return err }
	for _, c := range []struct {
		what  string
		trips int64
		pause time.Duration
		call  func() error
	}{
		{"a look", 1, 0, look},
		{"a look after pgx would have pinged", 1, 1100 * time.Millisecond, look},
		{"a save", 1, 0, func() error { return s.Save(t.Context(), move(game)) }},
		{"a save with a result", 2, 0, func() error {
			day++
			change := move(game)
			change.Results = []storage.Result{{Scope: guild, User: user, Rules: "streets", Date: day, Outcome: storage.Won, Ended: day.UTC()}}
			return s.Save(t.Context(), change)
		}},
	} {
		check(t, c.call()) // a connection asks once what types a statement takes
		time.Sleep(c.pause)
		before := wire.Trips.Load()
		check(t, c.call())
		if got := wire.Trips.Load() - before; got != c.trips {
			t.Errorf("%s took %d round trips, want %d", c.what, got, c.trips)
		}
	}
}

func testADeadNetwork(t *testing.T, server *pgtest.Server) {
	s, wire := openWired(t, server)
	s.timeout = 100 * time.Millisecond
	wire.Stalled.Store(true)
	_, err := lookAt(t, s, 1)
	for _, err := range []error{err, s.Save(t.Context(), move(newGame())), s.Probe(t.Context())} {
		if !errors.Is(err, storage.ErrUnavailable) {
			t.Errorf("got %v", err)
		}
	}
	wire.Stalled.Store(false)
	for start := time.Now(); s.Probe(t.Context()) != nil; {
		if time.Since(start) > time.Minute {
			t.Fatal("the store did not recover")
		}
	}
}

func testARushIsNotAnOutage(t *testing.T, server *pgtest.Server) {
	s := open(t, server.Database(t)+"&pool_max_conns=1")
	s.timeout = callTimeout
	const calls = 25
	var rush errgroup.Group
	for range calls {
		rush.Go(func() error {
			_, err := s.ChangePlayer(t.Context(), user, func(*storage.Player) { time.Sleep(callTimeout / (calls - 5)) })
			return err
		})
	}
	check(t, rush.Wait())
}

func testALostAnswerIsNotWrittenTwice(t *testing.T, server *pgtest.Server) {
	s, wire := openWired(t, server)
	change := storage.Change{Rivalries: []storage.Rivalry{{Scope: guild, User: user, Rival: storage.Person{User: 2}, Won: 1}}}
	check(t, s.Save(t.Context(), change))
	wire.CutAnswer.Store(true)
	if err := s.Save(t.Context(), change); !errors.Is(err, storage.ErrUnavailable) {
		t.Errorf("got %v", err)
	}
	rivalries, err := s.Rivalries(t.Context(), guild, user)
	if check(t, err); rivalries[0].Won > 2 {
		t.Errorf("two saves counted %d wins", rivalries[0].Won)
	}
}

func TestCallsFailWhileTheServerIsAwayAndThenRecover(t *testing.T) {
	server := pgtest.Start(t)
	s, game := open(t, server.Database(t)), newGame()
	check(t, s.Save(t.Context(), move(game)))

	server.Crash()
	_, err := lookAt(t, s, game.ID)
	for _, err := range []error{err, s.Save(t.Context(), move(game)), s.Probe(t.Context())} {
		if !errors.Is(err, storage.ErrUnavailable) || strings.Contains(err.Error(), server.Password) {
			t.Errorf("got %v", err)
		}
	}
	server.Start(t)
	check(t, s.Save(t.Context(), move(game)))

	// A restart between two presses costs neither of them.
	server.Stop()
	server.Start(t)
	found, err := lookAt(t, s, game.ID)
	if check(t, err); found.Game.Revision != 2 {
		t.Errorf("the game is at revision %d", found.Game.Revision)
	}
}

func testAMoveWaitsForNoServerRow(t *testing.T, server *pgtest.Server) {
	s, game := open(t, server.Database(t)), newGame()
	check(t, s.Save(t.Context(), move(game)))
	check(t, s.ChangeServers(t.Context(), func(*storage.Server) { check(t, s.Save(t.Context(), move(game))) }, guild))
}

func testADamagedGameIsReportedOnce(t *testing.T, server *pgtest.Server) {
	url := server.Database(t)
	s := open(t, url)
	check(t, s.Save(t.Context(), move(newGame())))
	pgtest.Exec(t, url, `UPDATE games SET state = '{"history": 7}'`)
	if _, err := lookAt(t, s, 1); !errors.Is(err, storage.ErrDamaged) {
		t.Errorf("got %v", err)
	}
	if found, err := lookAt(t, s, 1); err != nil || found.Game != nil {
		t.Errorf("then got %v, %v", found.Game, err)
	}
	check(t, s.Save(t.Context(), move(newGame())))
}

func dumpText(t *testing.T, url string) string {
	return runProgram(t, "pg_dump", "--data-only", "--exclude-table=markers", url)
}

func testAResetLedgerIsSweptAway(t *testing.T, server *pgtest.Server) {
	url := server.Database(t)
	s, now := open(t, url), today.UTC()
	storetest.Populate(t, s)
	all := storetest.Contents(t, s)
	for _, record := range all.Servers {
		check(t, s.ResetStats(t.Context(), record.ID, now))
	}
	for _, player := range all.Players {
		named := func() bool { return strings.Contains(dumpText(t, url), fmt.Sprint(player.User)) }
		before := named()
		check(t, s.DeletePlayer(t.Context(), player.User, now))
		if after := named(); !before || after {
			t.Errorf("a backup names the player before the deletion: %t, and after: %t", before, after)
		}
	}
	for done := false; !done; {
		var err error
		done, err = s.Sweep(t.Context(), now.Add(deletionsKept), now.Add(deletionsKept))
		check(t, err)
	}
	var left int
	pgtest.Exec(t, url, `SELECT (SELECT count(*) FROM ledgers) + (SELECT count(*) FROM deletions)`, &left)
	if left != 0 {
		t.Errorf("%d ledgers and notes of deletions are left", left)
	}
}

// The commands are those of docs/cluster.md.
func testDeletionsSurviveARestore(t *testing.T, server *pgtest.Server) {
	url, restored := server.Database(t), server.Database(t)
	backup, notes := filepath.Join(t.TempDir(), "solitaire.dump"), filepath.Join(t.TempDir(), "deletions.csv")
	s := open(t, url)
	storetest.Populate(t, s)
	all := storetest.Contents(t, s)
	now := all.FindLatestTime()
	returner, leaver := all.Players[0].User, all.Players[1].User

	check(t, s.DeletePlayer(t.Context(), returner, now))
	_, err := s.ChangePlayer(t.Context(), returner, func(p *storage.Player) { p.Language = "de" })
	check(t, err)
	runProgram(t, "pg_dump", "--format=custom", "--file", backup, url)
	check(t, s.DeletePlayer(t.Context(), leaver, now.Add(time.Hour)))
	check(t, s.ResetStats(t.Context(), all.Servers[0].ID, now.Add(2*time.Hour)))
	_, err = s.RemoveResults(t.Context(), all.Servers[1].ID, all.Players[2].User, now.Add(3*time.Hour))
	check(t, err)
	runProgram(t, "psql", url, "-c", `\copy deletions to '`+notes+`' csv`)

	runProgram(t, "pg_restore", "--single-transaction", "--no-owner", "--dbname", restored, backup)
	runProgram(t, "psql", restored, "-c", `\copy deletions_to_repeat from '`+notes+`' csv`)
	if diff := cmp.Diff(storetest.Contents(t, s), storetest.Contents(t, open(t, restored))); diff != "" {
		t.Errorf("the restored store differs (-want +got):\n%s", diff)
	}
	var noted, waiting int
	pgtest.Exec(t, restored, `SELECT (SELECT count(*) FROM deletions), (SELECT count(*) FROM deletions_to_repeat)`, &noted, &waiting)
	if noted != 4 || waiting != 0 {
		t.Errorf("%d deletions are noted and %d wait", noted, waiting)
	}
}

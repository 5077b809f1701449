package bolt

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"hash/crc32"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"solitaire/storage"
	"solitaire/storage/storetest"
)

// The fixture's servers, two of its players, and the date on which it was left.
const (
	tokyo, losAngeles    storage.ID   = 1200000000004194305, 1200000000008388609
	neverJoined, removed storage.ID   = 1200000000012582913, 1200000000016777217
	firstPlayer, deleted storage.ID   = 1200000000020971521, 1200000000041943041
	lastPlayed           storage.Date = 20822
)

func format1() []byte {
	return must(io.ReadAll(must(gzip.NewReader(bytes.NewReader(must(os.ReadFile("testdata/format-1.db.gz")))))))
}

func atFormat1(t *testing.T) *site {
	s := newSite(t)
	s.clock = lastPlayed.UTC().Add(20 * time.Hour)
	s.put(format1())
	return s
}

func sortedLines(text string) []string { return slices.Sorted(strings.Lines(text)) }

// asFormat1Read lists what testdata/format-1.txt does.
func (s *site) asFormat1Read(t *testing.T) []string {
	var out strings.Builder
	all := storetest.Contents(t, s.Store)
	scopes := []storage.ID{tokyo, losAngeles, neverJoined, removed}
	for _, p := range all.Players {
		fmt.Fprintln(&out, "player", p.User, p.FourColour, p.Board)
		scopes = append(scopes, p.User)
	}
	for _, g := range all.Games {
		var scopes []storage.ID
		for _, e := range g.Entries {
			scopes = append(scopes, e.Scope)
		}
		fmt.Fprintf(&out, "game %d %d %d %s %d %d %x %x %q %d %d %s %t %t %d %v\n", g.ID, g.Revision, g.User, g.Rules, g.Place, int(g.Date),
			crc32.ChecksumIEEE(g.Cards), crc32.ChecksumIEEE(g.History), g.Outcome, g.Number, g.Par, g.Difficulty, g.Assisted, g.Private, g.MostHome, scopes)
	}
	for _, r := range all.Results {
		points := min(int(r.Date), r.Points()) // only dailies had any
		fmt.Fprintf(&out, "result %d %d %s %d %d %q %d %d %d\n", r.Scope, r.User, r.Rules, r.Game, int(r.Date), r.Outcome, r.Moves, points, r.Started.UnixMicro())
	}
	for _, v := range all.Visits {
		fmt.Fprintln(&out, "visit", v.User, v.Place, v.Last)
	}
	for _, scope := range scopes {
		for _, p := range all.Players {
			for rules, r := range must(s.Records(s.ctx, scope, p.User, 0)) {
				if r.Played > 0 {
					fmt.Fprintln(&out, "record", scope, p.User, rules, r.Played, r.Won, r.Streak, r.BestStreak, r.FewestMoves, r.WinsByTens, r.DailyWins, r.Totals)
				}
			}
		}
		s.listStandings(&out, scope, "streets")
		s.listStandings(&out, scope, "assembly")
		fmt.Fprintln(&out, "streak", scope, must(s.GroupStreak(s.ctx, scope, lastPlayed-1)))
	}
	return sortedLines(out.String())
}

func (s *site) listStandings(out io.Writer, scope storage.ID, rules string) {
	for date := lastPlayed - 9; date <= lastPlayed+1; date++ {
		periods := []storage.Period{storage.Day}
		if date == lastPlayed-1 || date == lastPlayed-8 {
			periods = append(periods, storage.Week, storage.Month, storage.AllTime, storage.MostWins)
		}
		for _, period := range periods {
			for _, row := range must(s.Standings(s.ctx, scope, storage.Leaderboard{Period: period, Rules: rules, Date: date}, 0, 0, 10)).Rows {
				if period != storage.Day {
					fmt.Fprintln(out, "standing", scope, rules, period, date, row.Place, row.User, row.Score)
				} else if row.Result.Outcome != storage.Playing { // format 1 did not list those
					fmt.Fprintln(out, "standing", scope, rules, period, date, row.Place, row.User, row.Result.Moves)
				}
			}
		}
	}
}

func (s *site) wantFormat1Whole(t *testing.T) {
	t.Helper()
	if diff := cmp.Diff(sortedLines(string(must(os.ReadFile("testdata/format-1.txt")))), s.asFormat1Read(t)); diff != "" {
		t.Fatal(diff)
	}
}

func (s *site) keptAside() (n int) {
	check(s.view(s.ctx, func(tx *txn) { n = len(tx.table(damagedBucket).keys(nil)) }))
	return n
}

func TestFormat1OpensWhole(t *testing.T) {
	s := atFormat1(t)
	check(Check(s.path, s.options()))
	check(s.start())
	s.wantFormat1Whole(t)
	if kept := s.kept(); len(kept) != 1 || !bytes.Equal(must(os.ReadFile(kept[0])), format1()) {
		t.Errorf("the old file is not in %v", kept)
	}
	if s.keptAside() != 1 || s.loggedDamage() {
		t.Errorf("%d damaged records are kept; the log: %s", s.keptAside(), &s.log)
	}
	check(s.DeletePlayer(s.ctx, firstPlayer, s.clock))
	if s.keptAside() != 0 {
		t.Error("a damaged record outlasts its owner")
	}
	s.tendDays(8)
	if kept := s.kept(); len(kept) != 7 || strings.Contains(kept[0], beforeUpgrade) {
		t.Errorf("the old file has not expired: %v", kept)
	}
}

func TestTheMigrationFillsInWhatIsNew(t *testing.T) {
	s := atFormat1(t)
	check(s.start())
	all := storetest.Contents(t, s.Store)
	for _, g := range all.Games {
		seated := must(s.Look(s.ctx, storage.Query{Seat: g.Seat()})).Game
		current := g.Date >= lastPlayed // the day before had closed everywhere
		switch {
		case seated == nil || seated.ID != g.ID, (g.Mode == storage.DailyAttempt) != (g.Date != 0):
			t.Errorf("not in its seat: %+v", g)
		case g.Over() != g.Entries[0].Scored, g.Over() != (storage.DateOf(g.Expires) == lastPlayed+30), !g.Over() && !g.Expires.IsZero():
			t.Errorf("scored or expiring wrongly: %+v", g)
		case g.Date != 0 && (!g.Deadline.Equal(g.Date.UTC().Add(38*time.Hour)) || g.Solution == nil):
			t.Errorf("a daily lacks its deadline or its solution: %+v", g)
		case current != must(s.Claimed(s.ctx, g.User, storage.DailyMarker(g.Rules, g.Date))):
			t.Errorf("marked wrongly: %+v", g)
		case len(g.Lead) == 0 && len(g.Line) > 0, !g.Over() && len(g.Line)+len(g.Solution) == 0:
			t.Errorf("hints have no line: %+v", g)
		}
	}
	if about := must(s.About(s.ctx, deleted)); len(about.Markers) == 0 || len(about.Players) > 0 {
		t.Errorf("of the deleted player there is %+v", about)
	}
	var servers []storage.ID
	for _, server := range all.Servers {
		servers = append(servers, server.ID)
		if server.Used != lastPlayed || server.Member != (server.ID == tokyo || server.ID == losAngeles) {
			t.Errorf("got %+v", server)
		}
	}
	for _, v := range all.Visits {
		if v.Seen != lastPlayed || v.InServer != slices.Contains(servers, v.Place) {
			t.Errorf("got %+v", v)
		}
	}
	if len(servers) != 4 || all.Servers[0].NextZone != "Asia/Tokyo" {
		t.Errorf("got %+v", all.Servers)
	}
	want := []storage.Bulletin{
		{Server: tokyo, Channel: 1200000000004194306, Date: lastPlayed},
		{Server: losAngeles, Refused: 1200000000008388611, Date: lastPlayed - 8},
	}
	if diff := cmp.Diff(want, all.Bulletins); diff != "" {
		t.Error(diff)
	}
}

func TestEachEntryOfAnOpenDailyGetsItsPlacesDeadline(t *testing.T) {
	at := func(hours time.Duration) time.Time { return monday.UTC().Add(hours * time.Hour) }
	servers := map[storage.ID]oldServer{
		1: {Zone: "Asia/Tokyo"},
		2: {Zone: "Pacific/Kiritimati"}, // earlier than the stored deadline
		3: {Zone: "UTC", NextZone: "America/Los_Angeles", SwitchDate: monday},
		4: {Zone: "Europe/Paris", NextZone: "America/Los_Angeles", SwitchDate: monday + 1},
	}
	old := oldGame{oldSlot: oldSlot{User: alice, Date: monday}, Scopes: []storage.ID{1, 2, 3, 4, alice}, Deadline: at(17)}
	for i, entry := range old.convert(servers, noon()).Entries {
		if want := at([]time.Duration{17, 17, 34, 25, 26}[i]); !entry.Deadline.Equal(want) {
			t.Errorf("scope %d: got %v, want %v", entry.Scope, entry.Deadline, want)
		}
	}
}

func TestAMigrationByAClockThatIsBehindMakesNobodyIdle(t *testing.T) {
	s := atFormat1(t)
	s.clock = time.Unix(1000, 0)
	check(s.start())
	if idle := must(s.Idle(s.ctx, lastPlayed, 10)); len(idle) > 0 || must(s.Servers(s.ctx))[0].Used != lastPlayed {
		t.Errorf("idle: %v", idle)
	}
	must(s.Sweep(s.ctx, lastPlayed.UTC(), lastPlayed.UTC()))
	s.wantFormat1Whole(t)
}

func TestMigration_IgnoresAClockThatIsAhead(t *testing.T) {
	right, ahead := atFormat1(t), atFormat1(t)
	ahead.clock = ahead.clock.Add(9999*day + time.Millisecond)
	for _, s := range []*site{right, ahead} {
		check(s.start())
	}
	if diff := cmp.Diff(storetest.Contents(t, right.Store), storetest.Contents(t, ahead.Store)); diff != "" {
		t.Error(diff)
	}
}

func TestAMigrationKeepsAndLogsWhatItCannotRead(t *testing.T) {
	s := atFormat1(t)
	s.put(bytes.ReplaceAll(format1(), []byte(`"board":"words"`), []byte(`"board":"wordy"`)))
	check(s.start())
	if s.keptAside() != 2 || !s.loggedDamage() {
		t.Errorf("%d damaged records are kept; the log: %s", s.keptAside(), &s.log)
	}
}

func TestAMigrationThatCannotKeepTheOldFileChangesNothing(t *testing.T) {
	s := atFormat1(t)
	check(os.WriteFile(s.backups.Dir, nil, 0o600))
	wantError(t, s.start(), "keeping the old file")
	if !bytes.Equal(s.file(), format1()) {
		t.Error("the file was changed")
	}
}

func TestAKillAtAnyMomentOfTheMigrationLosesNothing(t *testing.T) {
	if path := os.Getenv("MIGRATE"); path != "" {
		fmt.Print("(")
		must(Open(path, Options{}))
		fmt.Print(")")
		time.Sleep(time.Minute)
	}
	var whole time.Duration
	random := rand.New(rand.NewPCG(1, 2))
	for round := range 20 {
		s := atFormat1(t)
		child := exec.Command(os.Args[0], "-test.run", "^"+t.Name()+"$")
		child.Env = append(os.Environ(), "MIGRATE="+s.path)
		progress := must(child.StdoutPipe())
		check(child.Start())
		must(progress.Read(make([]byte, 1)))
		if began := time.Now(); round == 0 {
			must(progress.Read(make([]byte, 1)))
			whole = time.Since(began)
		} else {
			time.Sleep(time.Duration(random.Int64N(int64(whole))))
		}
		check(child.Process.Kill())
		_ = child.Wait()
		check(s.start())
		s.wantFormat1Whole(t)
		for _, kept := range s.kept() {
			if !bytes.Equal(must(os.ReadFile(kept)), format1()) {
				t.Fatal("the old file is not whole")
			}
		}
		if len(s.kept()) == 0 {
			t.Fatal("the old file is gone")
		}
	}
}

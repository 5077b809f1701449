package main

import (
	"context"
	"flag"
	"fmt"
	"log/slog"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"solitaire/bot/play"
	"solitaire/engine"
	"solitaire/engine/solver"
	"solitaire/storage"
	"solitaire/storage/bolt"
	"solitaire/storage/postgres/pgtest"
	"solitaire/storage/storetest"
)

var (
	deletionSeedCount = flag.Int("deletion-seeds", 1, "how many seeds the simulation of deletions runs on each set of stores")
	deletionStepCount = flag.Int("deletion-steps", 110, "about how many steps each of them takes")
)

const (
	day  = 24 * time.Hour
	year = 365 * day
)

// modelRecord is a stored record, as the reference model knows it.
type modelRecord struct {
	Kind          string
	UserID, Scope storage.ID
	GameID        storage.GameID
}

type recordSet map[modelRecord]bool

// modelBackup is a snapshot or a dump, and what restoring it must now give.
type modelBackup struct {
	path     string
	isDump   bool
	expected recordSet
	// isReplaced is set once another database has been in use, so that a restore needs the flag.
	isReplaced bool
	// isIncomplete is set once the journal lacks the true time of a deletion that the flag would need.
	isIncomplete bool
}

// deletionSimulation is an operator's and the players' random actions. A deletion
// removes what exists from the store and from every backup, and nothing else does.
type deletionSimulation struct {
	t        *testing.T
	random   *rand.Rand
	postgres *pgtest.Server // nil for files alone
	filePath string

	database string
	store    storage.Store
	service  *play.Service
	now      time.Time

	expected recordSet
	backups  []modelBackup
}

func TestDeletions_NeverReturnAndTakeNothingElse(t *testing.T) {
	t.Parallel()
	for _, stores := range []string{"file", "file and PostgreSQL"} {
		t.Run(stores, func(t *testing.T) {
			t.Parallel()
			var server *pgtest.Server
			if stores != "file" {
				server = pgtest.Start(t)
			}
			for seed := range *deletionSeedCount {
				t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) { simulateDeletions(t, server, uint64(seed)) })
			}
		})
	}
}

func simulateDeletions(t *testing.T, server *pgtest.Server, seed uint64) {
	s := &deletionSimulation{
		t: t, random: rand.New(rand.NewPCG(seed, 20)), postgres: server, filePath: filepath.Join(t.TempDir(), "solitaire.db"),
		now: time.Date(2027, 3, 8, 12, 0, 0, 0, time.UTC), expected: recordSet{},
	}
	s.openStore(s.filePath)
	defer func() { check(s.store.Close()) }()
	s.runJobs()
	s.playGame()

	actions := []struct {
		name   string
		weight int
		run    func()
	}{
		{"play", 8, s.playGame},
		{"backup", 3, s.createBackup},
		{"delete a player", 2, s.deletePlayer},
		{"remove results", 1, s.removeResults},
		{"reset", 1, s.resetStats},
		{"restore", 2, s.restoreBackup},
		{"copy", 1, s.copyStore},
		{"rollback", 1, s.rollBack},
		{"move", 1, s.moveCopyOverFile},
		{"clock jump", 2, s.jumpClock},
	}
	var weighted []int
	for index, action := range actions {
		weighted = append(weighted, slices.Repeat([]int{index}, action.weight)...)
	}
	schedule := slices.Repeat(weighted, max(1, *deletionStepCount/len(weighted)))
	s.random.Shuffle(len(schedule), func(i, j int) { schedule[i], schedule[j] = schedule[j], schedule[i] })
	var history []string
	for _, index := range schedule {
		action := actions[index]
		s.now = s.now.Add(time.Second)
		history = append(history, action.name)
		action.run()
		if diff := cmp.Diff(s.expected, s.readRecords()); diff != "" {
			t.Fatalf("after %q (-lost +returned):\n%s", history, diff)
		}
	}
}

func pickRandom[T any](random *rand.Rand, from []T) T { return from[random.IntN(len(from))] }

func (s *deletionSimulation) pickUser() storage.ID  { return storage.ID(1 + s.random.IntN(4)) }
func (s *deletionSimulation) pickGuild() storage.ID { return storage.ID(101 + s.random.IntN(2)) }

// readWrongClock is a machine's clock, which may be years out.
func (s *deletionSimulation) readWrongClock() time.Time {
	return s.now.Add(pickRandom(s.random, []time.Duration{0, -3 * year, 3 * year}))
}

func (s *deletionSimulation) openStore(database string) {
	log := slog.New(slog.DiscardHandler)
	settings := defaultConfig()
	settings.Database = database
	s.database, s.store = database, must(openStore(s.t.Context(), settings, log))
	s.service = play.New(play.Config{
		Store: s.store, Log: log, Now: func() time.Time { return s.now },
		Random:      rand.NewChaCha8([32]byte{byte(s.random.Uint32()), byte(s.random.Uint32()), byte(s.random.Uint32()), byte(s.random.Uint32())}),
		SearchSlots: 1, PressesPerMinute: 1e6, SearchesPerMinute: 1e6,
	})
}

func (s *deletionSimulation) readRecords() recordSet {
	all, actual := storetest.Contents(s.t, s.store), recordSet{}
	for _, player := range all.Players {
		actual[modelRecord{Kind: "player", UserID: player.User}] = true
	}
	for _, visit := range all.Visits {
		actual[modelRecord{Kind: "visit", UserID: visit.User, Scope: visit.Place}] = true
	}
	for _, game := range all.Games {
		actual[modelRecord{"game", game.User, game.Place, game.ID}] = true
	}
	for _, result := range all.Results {
		actual[modelRecord{"result", result.User, result.Scope, result.Game}] = true
	}
	return actual
}

// playGame has a user deal, move and give up, which leaves a result.
func (s *deletionSimulation) playGame() { s.playGameAs(s.pickUser(), s.pickGuild()) }

func (s *deletionSimulation) playGameAs(userID, guildID storage.ID) {
	ctx := s.t.Context()
	interactionID := storage.ID(s.now.Sub(storage.ID(0).CreatedAt()).Milliseconds()) << 22
	request := play.Request{Person: storage.Person{User: userID}, Event: interactionID, Place: guildID, Server: guildID}
	check(s.service.Serve(ctx, request, play.Focus{}, func(session *play.Session) error {
		game := must(session.Play(ctx, play.Wish{Rules: new(engine.Assembly()), Difficulty: new(solver.Any)})).Game
		game = must(session.Press(ctx, game.Target(), play.Action{Kind: play.Move, Move: engine.Draw()})).Game
		must(session.Press(ctx, game.Target(), play.Action{Kind: play.GiveUp, Confirmed: true}))
		s.expected[modelRecord{Kind: "player", UserID: userID}] = true
		s.expected[modelRecord{Kind: "visit", UserID: userID, Scope: guildID}] = true
		s.expected[modelRecord{"game", userID, guildID, game.ID}] = true
		s.expected[modelRecord{"result", userID, guildID, game.ID}] = true
		return nil
	}))
}

func (s *deletionSimulation) expectDeletion(matches func(modelRecord) bool) {
	deleteFrom := func(records recordSet) {
		maps.DeleteFunc(records, func(record modelRecord, _ bool) bool { return matches(record) })
	}
	deleteFrom(s.expected)
	for _, backup := range s.backups {
		deleteFrom(backup.expected)
	}
}

func (s *deletionSimulation) deletePlayer() {
	userID, now := s.pickUser(), s.now
	// Only between a file and its own backups do numbers, and not times, order deletions.
	if s.postgres == nil {
		now = s.readWrongClock()
	}
	for i, backup := range s.backups {
		s.backups[i].isIncomplete = backup.isIncomplete || backup.isReplaced && now.Before(s.now)
	}
	s.forgetUser(userID, now)
}

func (s *deletionSimulation) forgetUser(userID storage.ID, now time.Time) {
	must(forget(s.t.Context(), s.store, userID, now))
	s.expectDeletion(func(r modelRecord) bool { return r.UserID == userID })
}

func (s *deletionSimulation) removeResults() {
	userID, guildID := s.pickUser(), s.pickGuild()
	must(s.store.RemoveResults(s.t.Context(), guildID, userID, s.now))
	s.expectDeletion(func(r modelRecord) bool { return r.Kind == "result" && r.Scope == guildID && r.UserID == userID })
}

func (s *deletionSimulation) resetStats() { s.resetGuild(s.pickGuild()) }

func (s *deletionSimulation) resetGuild(guildID storage.ID) {
	check(s.store.ResetStats(s.t.Context(), guildID, s.now))
	s.expectDeletion(func(r modelRecord) bool { return r.Kind == "result" && r.Scope == guildID })
}

func (s *deletionSimulation) createBackup() {
	backup := modelBackup{isDump: isPostgres(s.database), expected: maps.Clone(s.expected)}
	if backup.isDump {
		backup.path = filepath.Join(s.t.TempDir(), "solitaire.dump")
		s.runProgram("pg_dump", "--format=custom", "--file", backup.path, s.database)
	} else {
		backup.path = must(s.store.(*bolt.Store).BackUp(s.t.Context(), s.readWrongClock()))
	}
	s.backups = append(s.backups, backup)
}

// restoreBackup restores one of the backups of the current kind of store, in any of the documented ways.
func (s *deletionSimulation) restoreBackup() {
	usable := those(s.backups, func(b modelBackup) bool { return b.isDump == isPostgres(s.database) && len(b.expected) > 0 })
	if len(usable) == 0 {
		return
	}
	backup, database := pickRandom(s.random, usable), s.filePath
	check(s.store.Close())
	var flags []string
	if backup.isReplaced && !backup.isDump {
		s.assertRefused("restore", backup.path)
		s.assertRefused("copy", backup.path, filepath.Join(s.t.TempDir(), "other.db"))
		flags = []string{"--ignore-missing-deletions"}
	}
	if backup.isIncomplete {
		s.openStore(s.database)
		return
	}
	switch method := s.random.IntN(4); {
	case backup.isDump:
		journal := filepath.Join(s.t.TempDir(), "deletions.csv")
		database = s.postgres.Database(s.t)
		s.runProgram("psql", s.database, "-c", `\copy deletions to '`+journal+`' csv`)
		s.runProgram("pg_restore", "--single-transaction", "--no-owner", "--dbname", database, backup.path)
		s.runProgram("psql", database, "-c", `\copy deletions_to_repeat from '`+journal+`' csv`)
	case method == 0 && !backup.isReplaced:
		check(os.WriteFile(s.filePath, must(os.ReadFile(backup.path)), 0o600))
	case method == 1:
		check(os.Remove(s.filePath))
		database = s.pickDestination()
		s.runCommand(append([]string{"copy", backup.path, database}, flags...)...)
		s.markBackupsReplaced(!isPostgres(database))
	case method == 2:
		check(os.Remove(s.filePath))
		fallthrough
	default:
		s.runCommand(append([]string{"restore", backup.path}, flags...)...)
		s.markBackupsReplaced(backup.isReplaced)
	}
	s.expected = maps.Clone(backup.expected)
	s.openStore(database)
}

func (s *deletionSimulation) pickDestination() string {
	if s.postgres != nil && !isPostgres(s.database) {
		return s.postgres.Database(s.t)
	}
	return s.filePath
}

// copyStore moves to the other kind of store or, with files alone, to a new file and back.
func (s *deletionSimulation) copyStore() {
	if len(s.expected) == 0 {
		return
	}
	check(s.store.Close())
	source, destination := s.database, s.pickDestination()
	if source == destination {
		source = s.copyAside()
		check(os.Remove(s.filePath))
	}
	s.runCommand("copy", source, destination)
	if source == s.filePath {
		check(os.Remove(s.filePath)) // its backups stay
	}
	s.markBackupsReplaced(destination == s.filePath)
	s.openStore(destination)
}

func (s *deletionSimulation) markBackupsReplaced(isReplaced bool) {
	for i := range s.backups {
		s.backups[i].isReplaced = s.backups[i].isReplaced || isReplaced
	}
}

// copyAside closes the store, and returns the path of a copy with a journal of its own.
func (s *deletionSimulation) copyAside() string {
	path := filepath.Join(s.t.TempDir(), "other.db")
	check(s.store.Close())
	s.runCommand("copy", s.database, path)
	return path
}

// rollBack plays on a copy that has missed a deletion, and then returns it to the journal that has it.
func (s *deletionSimulation) rollBack() {
	if isPostgres(s.database) {
		return
	}
	userID, guildID := s.pickUser(), s.pickGuild()
	s.playGameAs(userID, guildID)
	stalePath := s.copyAside()
	s.openStore(s.filePath)
	if s.now = s.now.Add(time.Second); s.random.IntN(2) == 0 {
		s.forgetUser(userID, s.now)
	} else {
		s.resetGuild(guildID)
	}
	check(s.store.Close())
	s.openStore(stalePath)
	s.now = s.now.Add(time.Second)
	s.playGameAs(userID, guildID)
	check(s.store.Close())
	check(os.Remove(s.filePath))
	s.runCommand("copy", stalePath, s.filePath)
	s.markBackupsReplaced(true)
	s.openStore(s.filePath)
}

// moveCopyOverFile makes a deletion in a copy, and moves that into place without its journal.
func (s *deletionSimulation) moveCopyOverFile() {
	if len(s.expected) == 0 {
		return
	}
	path := s.copyAside()
	s.openStore(path)
	s.forgetUser(s.pickUser(), s.now)
	check(s.store.Close())
	check(os.Rename(path, s.filePath))
	for i := range s.backups {
		s.backups[i].isReplaced, s.backups[i].isIncomplete = true, true
	}
	s.openStore(s.filePath)
}

// jumpClock runs the jobs after a long outage, or once with a time that is years out.
func (s *deletionSimulation) jumpClock() {
	trueTime := s.now.Add(pickRandom(s.random, []time.Duration{0, 40 * day, 3 * year}))
	s.now = trueTime.Add(pickRandom(s.random, []time.Duration{0, 3 * year}))
	s.runJobs()
	s.now = trueTime
}

func (s *deletionSimulation) runJobs() {
	check(s.service.Chores(s.t.Context(), time.Minute, nil, noMembership{}))
}

// noMembership is a bot that only users have installed, whose guilds can expire.
type noMembership struct{}

func (noMembership) ListGuilds() []storage.ID                                  { return nil }
func (noMembership) IsMember(context.Context, storage.ID) (bool, error)        { return false, nil }
func (noMembership) FetchMembership(context.Context, storage.ID) (bool, error) { return false, nil }

func (s *deletionSimulation) runCommand(args ...string) {
	s.t.Helper()
	if result := runWith(map[string]string{"SOLITAIRE_DATABASE": s.filePath}, args...); result.code != 0 {
		s.t.Fatalf("%v: %+v", args, result)
	}
}

func (s *deletionSimulation) assertRefused(args ...string) {
	s.t.Helper()
	if result := runWith(map[string]string{"SOLITAIRE_DATABASE": s.filePath}, args...); !strings.Contains(result.stderr, "deletions.txt") || result.code == 0 {
		s.t.Fatalf("%v was not refused: %+v", args, result)
	}
}

func (s *deletionSimulation) runProgram(name string, args ...string) {
	s.t.Helper()
	if output, err := exec.Command(pgtest.Program(s.t, name), args...).CombinedOutput(); err != nil {
		s.t.Fatalf("%s: %v\n%s", name, err, output)
	}
}

package bolt

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"solitaire/storage"
)

func TestSnapshotsComeWhenDueAndSevenStay(t *testing.T) {
	s := populated(t)
	first := must(s.Tend(s.ctx, s.clock))
	if first == "" || must(s.Tend(s.ctx, s.clock.Add(day-time.Minute))) != "" {
		t.Error("a snapshot was missed, or came early")
	}
	s.tendDays(7)
	if kept := s.kept(); len(kept) != 7 || slices.Contains(kept, first) {
		t.Errorf("kept %v", kept)
	}
	// Neither a run of snapshots nor a long rest drops them all.
	for range 8 {
		must(s.BackUp(s.ctx, s.clock))
	}
	must(s.Tend(s.ctx, s.clock))
	afterRun := len(s.kept())
	must(s.Tend(s.ctx, s.clock.Add(400*day)))
	if afterRun != 15 || len(s.kept()) != 7 {
		t.Errorf("kept %d, and then %d", afterRun, len(s.kept()))
	}
}

func TestAnEmptyOrMissingFileBesideBackupsIsRefused(t *testing.T) {
	s := populated(t)
	snapshot := must(s.Tend(s.ctx, s.clock))
	s.put(nil)
	wantError(t, s.start(), "solitaire restore "+snapshot, "start afresh")
	check(os.Remove(s.path))
	wantError(t, s.start(), "solitaire restore "+snapshot, "start afresh")
	wantError(t, Check(s.path, s.options()), "start afresh")
	check(os.Rename(s.backups.Dir, s.backups.Dir+".old"))
	check(s.start())
}

func TestDamageFailsTheBackupAndPrunesNothing(t *testing.T) {
	s := populated(t)
	s.tendDays(7)
	good := s.kept()
	s.spoil(s.stored(gamesBucket)[0], 30, 1)
	_, err := s.Tend(s.ctx, s.clock.Add(day))
	if kept := s.kept(); !errors.Is(err, storage.ErrDamaged) || !slices.Equal(kept[:7], good) || !s.loggedDamage() {
		t.Fatalf("got %v, and kept %v", err, kept)
	}
	check(Check(must(s.Tend(s.ctx, s.clock.Add(day))), s.options()))
}

func TestAWrongClockOfflineDoesNoLastingHarm(t *testing.T) {
	s := populated(t)
	s.tendDays(7)
	behind := must(s.BackUp(s.ctx, time.Unix(0, 0)))
	must(s.BackUp(s.ctx, s.clock.Add(3000*day)))
	must(s.BackUp(s.ctx, s.clock))
	if len(s.kept()) != 10 {
		t.Fatalf("kept %v", s.kept())
	}
	s.clock = s.clock.Add(day + time.Minute)
	if must(s.Tend(s.ctx, s.clock)) == "" || !slices.Contains(s.kept(), behind) {
		t.Errorf("the day's snapshot or the one dated behind is not in %v", s.kept())
	}
	s.tendDays(7)
	if _, taken, _ := s.backups.Newest(); len(s.kept()) != 7 || !taken.Equal(s.clock) {
		t.Errorf("kept %v", s.kept())
	}
}

func TestWithBackupsOffOnlyReplacedFilesExpire(t *testing.T) {
	s := atFormat1(t)
	s.backups.Keep = 0
	check(s.start())
	asked := must(s.BackUp(s.ctx, s.clock))
	s.tendDays(6)
	before := len(s.kept())
	s.tendDays(1)
	if before != 2 || !slices.Equal(s.kept(), []string{asked}) {
		t.Errorf("kept %d, and then %v", before, s.kept())
	}
}

func TestABackupHoldsNothingOfADeletedPlayer(t *testing.T) {
	s := populated(t)
	// Stats this large wait in the trash when they are reset.
	var many storage.Batch
	for i := range 2 * keysAtOnce {
		many.Results = append(many.Results, storage.Result{Scope: serverB, User: alice, Rules: "streets", Game: storage.GameID(1000 + i)})
	}
	check(s.Load(s.ctx, many))
	check(s.ResetStats(s.ctx, serverB, noon()))
	if !mentions(must(os.ReadFile(must(s.BackUp(s.ctx, noon())))), alice) {
		t.Fatal("the search finds nothing")
	}
	check(s.DeletePlayer(s.ctx, alice, noon()))
	check(s.update(s.ctx, func(tx *txn) { tx.markers().remove(markerKey(alice, storage.DailyMarker("streets", monday))) }))
	for _, path := range []string{must(s.BackUp(s.ctx, noon())), filepath.Join(s.backups.Dir, journalName)} {
		if mentions(must(os.ReadFile(path)), alice) {
			t.Errorf("%s names the player", path)
		}
	}
}

// deleteInEveryWay returns the answers that follow.
func (s *site) deleteInEveryWay() string {
	check(s.DeletePlayer(s.ctx, alice, noon()))
	must(s.RemoveResults(s.ctx, serverA, bob, noon()))
	check(s.ResetStats(s.ctx, serverB, noon()))
	return s.answers()
}

func TestDeletionsSurviveEveryKindOfRestore(t *testing.T) {
	for name, restore := range map[string]func(s *site, snapshot string){
		"the command": func(s *site, snapshot string) { must(Restore(s.path, snapshot, false, s.options())) },
		"cp":          func(s *site, snapshot string) { s.put(must(os.ReadFile(snapshot))) },
		"a lost database": func(s *site, snapshot string) {
			check(os.Remove(s.path))
			must(Restore(s.path, snapshot, false, s.options()))
		},
		"another machine": func(s *site, snapshot string) {
			other := newSite(s.t)
			s.path, s.backups = other.path, other.backups
			must(Restore(s.path, snapshot, false, s.options()))
		},
	} {
		s := populated(t)
		before, snapshot := s.answers(), must(s.Tend(s.ctx, s.clock))
		original, want := must(os.ReadFile(snapshot)), s.deleteInEveryWay()
		s.tendDays(3)
		s.stop()
		restore(s, snapshot)
		check(s.start())
		if got := s.answers(); got != want || got == before || !bytes.Equal(must(os.ReadFile(snapshot)), original) {
			t.Errorf("%s: a deletion was undone, or the snapshot was changed", name)
		}
	}
}

func TestAFormat1BackupCatchesUpToo(t *testing.T) {
	s := atFormat1(t)
	check(s.start())
	check(s.DeletePlayer(s.ctx, firstPlayer, s.clock))
	s.put(format1())
	check(s.start())
	if about := must(s.About(s.ctx, firstPlayer)); len(about.Games)+len(about.Results) > 0 {
		t.Error("the player is back")
	}
}

func TestAPlayerWhoCameBackIsNotDeletedAgain(t *testing.T) {
	s := populated(t)
	s.tendDays(1)
	s.deleteInEveryWay()
	s.move(gameInPlay(0))
	want, snapshot := s.answers(), must(s.BackUp(s.ctx, s.clock))
	check(s.start())
	restarted := s.answers()
	s.stop()
	must(Restore(s.path, snapshot, false, s.options()))
	check(s.start())
	if restarted != want || s.answers() != want {
		t.Error("what was played after a deletion is gone")
	}
}

func TestADeletionIsNotedOnlyWhileABackupNeedsIt(t *testing.T) {
	s := populated(t)
	noted := func(user storage.ID) bool {
		text, _ := os.ReadFile(filepath.Join(s.backups.Dir, journalName))
		return strings.Contains(string(text), formatFingerprint(storage.ComputeFingerprint(user)))
	}
	check(s.DeletePlayer(s.ctx, carol, noon()))
	s.tendDays(1)
	stale := must(os.ReadFile(s.kept()[0]))
	check(s.DeletePlayer(s.ctx, alice, noon()))
	s.tendDays(6)
	if noted(carol) || !noted(alice) {
		t.Error("the journal does not match what the backups hold")
	}
	s.tendDays(1)
	if noted(alice) {
		t.Error("the journal outlasts the backups")
	}

	// A deletion made after a file from elsewhere has been in use reaches the backups too.
	recent := s.kept()[0]
	s.put(stale)
	wantError(t, s.start(), journalName, "--ignore-missing-deletions")
	options := s.options()
	options.IgnoreMissingDeletions = true
	must(Restore(s.path, s.path, false, options))
	check(s.start())
	check(s.DeletePlayer(s.ctx, bob, must(s.About(s.ctx, bob)).FindLatestTime()))
	s.stop()
	must(Restore(s.path, recent, false, options))
	check(s.start())
	if len(must(s.About(s.ctx, bob)).Players) > 0 {
		t.Error("the player is back")
	}
}

func TestALineCutShortSpoilsNoOther(t *testing.T) {
	s := populated(t)
	snapshot := must(s.BackUp(s.ctx, noon()))
	path := getJournalPath(s.backups.Dir)
	torn := formatLine(s.journal.getLastNumber()+1, noFingerprint, formatFingerprint(storage.ComputeFingerprint(bob)))[:30]
	check(os.WriteFile(path, append(must(os.ReadFile(path)), torn...), 0o600))
	want := s.deleteInEveryWay()
	s.put(must(os.ReadFile(snapshot)))
	check(s.start())
	if s.answers() != want || !s.loggedDamage() {
		t.Errorf("the answers differ, or nothing is logged in %s", &s.log)
	}
}

func TestADeletionThatCannotBeNotedIsRefused(t *testing.T) {
	s := populated(t)
	want := s.answers()
	check(os.Remove(getJournalPath(s.backups.Dir)))
	check(os.MkdirAll(getJournalPath(s.backups.Dir), 0o700))
	if err := s.DeletePlayer(s.ctx, alice, noon()); !errors.Is(err, storage.ErrUnavailable) || s.answers() != want {
		t.Errorf("got %v", err)
	}
}

func TestRestoreChecksTheSnapshotAndKeepsTheOldFileForAWhile(t *testing.T) {
	s := populated(t)
	snapshot := must(s.BackUp(s.ctx, noon()))
	old, bad := s.file(), filepath.Join(t.TempDir(), "bad.db")
	for want, content := range map[string][]byte{
		"--salvage":       bytes.ReplaceAll(must(os.ReadFile(snapshot)), []byte("fourColour"), []byte("fourColous")),
		"empty":           nil,
		"not a solitaire": []byte("a letter"),
	} {
		check(os.WriteFile(bad, content, 0o600))
		_, err := Restore(s.path, bad, false, s.options())
		wantError(t, err, want, "nothing has changed")
	}
	kept := must(Restore(s.path, snapshot, false, s.options())).OldFile
	if !bytes.Equal(must(os.ReadFile(kept)), old) {
		t.Error("the old file is not kept as it was")
	}
	check(s.start())
	s.tendDays(8)
	if slices.Contains(s.kept(), kept) {
		t.Error("the old file does not expire")
	}
}

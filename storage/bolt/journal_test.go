package bolt

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"hash/crc32"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"go.etcd.io/bbolt"

	"solitaire/storage"
	"solitaire/storage/storetest"
)

func (s *site) hasPlayer(user storage.ID) bool { return len(must(s.About(s.ctx, user)).Players) > 0 }

func (s *site) listResults(t *testing.T, scope storage.ID) []storage.Result {
	return slices.DeleteFunc(storetest.Contents(t, s.Store).Results, func(r storage.Result) bool { return r.Scope != scope })
}

// rollBackAndWin puts the format 1 fixture back, with a win added as its release stores one.
func (s *site) rollBackAndWin(endedAt time.Time) storage.Result {
	s.put(format1())
	win := storage.Result{Scope: tokyo, User: firstPlayer, Rules: "streets", Game: 7, Outcome: storage.Won, Moves: 70, Started: endedAt, Ended: endedAt}
	value := must(json.Marshal(oldResult{Result: win, OldRules: win.Rules, OldGame: win.Game}))
	value = binary.BigEndian.AppendUint32(value, crc32.ChecksumIEEE(value))
	db := must(bbolt.Open(s.path, 0o600, nil))
	check(db.Update(func(tx *bbolt.Tx) error {
		return tx.Bucket([]byte("stats")).Bucket(idKey(tokyo)).Put(key{'u'}.id(firstPlayer).tag('r').name("new"), value)
	}))
	check(db.Close())
	return win
}

func TestUpgrade_KeepsWhatWasEarnedAfterARollback(t *testing.T) {
	for name, reset := range map[string]func(*site){
		"a reset by this release": func(s *site) {
			check(s.start())
			check(s.ResetStats(s.ctx, tokyo, s.clock))
		},
		"a reset by 168a8c5, which has no time": func(s *site) {
			entry := journalEntry{number: 1, Deletion: storage.Deletion{Scope: storage.ComputeFingerprint(tokyo)}}
			check(newHome(s.path, s.options()).writeJournal([]journalEntry{entry}))
			check(os.Chtimes(getJournalPath(s.backups.Dir), s.clock, s.clock))
		},
	} {
		s := atFormat1(t)
		reset(s)
		expected := []storage.Result{s.rollBackAndWin(s.clock.Add(time.Second))}
		check(s.start())
		if diff := cmp.Diff(expected, s.listResults(t, tokyo)); diff != "" {
			t.Errorf("%s (-expected +actual):\n%s", name, diff)
		}
	}
}

func TestRestore_AppliesReleasedJournalToReleasedSnapshot(t *testing.T) {
	const deletedUser, resetGuild, removedUser storage.ID = 1200000000071303169, 1200000000016777217, 1200000000050331649
	s := newSite(t)
	snapshot := filepath.Join(t.TempDir(), "solitaire-20270107T171000Z.db")
	check(os.WriteFile(snapshot, storetest.ReadGzipFile(t, "testdata/format-2-snapshot.db.gz"), 0o600))
	countRemoved := func() int { return len(must(s.Records(s.ctx, losAngeles, removedUser, 0))["streets"].Dailies) }

	_, err := Restore(s.path, snapshot, false, s.options())
	wantError(t, err, getJournalPath(filepath.Dir(snapshot)), "nothing has changed")
	options := s.options()
	options.IgnoreMissingDeletions = true
	must(Restore(s.path, snapshot, false, options))
	check(s.start())
	if !s.hasPlayer(deletedUser) || len(s.listResults(t, resetGuild)) == 0 || countRemoved() == 0 {
		t.Fatal("the snapshot lacks what the journal deletes")
	}

	s = newSite(t)
	check(os.WriteFile(getJournalPath(filepath.Dir(snapshot)), must(os.ReadFile("testdata/format-2-deletions.txt")), 0o600))
	must(Restore(s.path, snapshot, false, s.options()))
	check(s.start())
	if s.hasPlayer(deletedUser) || len(s.listResults(t, resetGuild)) > 0 || countRemoved() > 0 || !s.hasPlayer(removedUser) {
		t.Error("the restored file differs from the journal")
	}
}

func TestDeletion_IsRefusedWhileTheBackupDirectoryIsMissing(t *testing.T) {
	s := populated(t)
	must(s.BackUp(s.ctx, noon()))
	expected := s.answers()
	check(os.Rename(s.backups.Dir, s.backups.Dir+".unmounted"))
	check(s.start())
	snapshot, err := s.Tend(s.ctx, noon())
	if wantError(t, err, journalName); snapshot == "" {
		t.Error("no snapshot was written without the journal")
	}
	err = s.DeletePlayer(s.ctx, alice, noon())
	if wantError(t, err, journalName, "nothing was deleted"); s.answers() != expected {
		t.Error("the refused deletion changed the store")
	}
	wantError(t, CheckJournal(s.path, s.options()), journalName, "deletions are refused")

	check(errors.Join(os.RemoveAll(s.backups.Dir), os.Rename(s.backups.Dir+".unmounted", s.backups.Dir)))
	check(s.DeletePlayer(s.ctx, alice, noon()))
}

func TestOpen_CreatesAJournalInANewBackupDirectory(t *testing.T) {
	s := populated(t)
	s.backups.Dir = filepath.Join(t.TempDir(), "backups")
	s.stop()
	check(CheckJournal(s.path, s.options()))
	check(s.start())
	check(s.DeletePlayer(s.ctx, alice, noon()))
}

func TestRestore_KeepsTheBoundOfAnUntimedEntry(t *testing.T) {
	s := atFormat1(t)
	entry := journalEntry{number: 1, Deletion: storage.Deletion{Scope: storage.ComputeFingerprint(tokyo)}}
	check(newHome(s.path, s.options()).writeJournal([]journalEntry{entry}))
	check(os.Chtimes(getJournalPath(s.backups.Dir), s.clock, s.clock))
	expected := []storage.Result{s.rollBackAndWin(s.clock.Add(time.Second))}
	check(s.start())
	check(s.DeletePlayer(s.ctx, alice, s.clock.Add(day)))
	check(os.Chtimes(getJournalPath(s.backups.Dir), s.clock.Add(day), s.clock.Add(day)))
	s.stop()
	must(Restore(s.path, s.kept()[0], false, s.options()))
	check(s.start())
	if diff := cmp.Diff(expected, s.listResults(t, tokyo)); diff != "" {
		t.Errorf("(-expected +actual):\n%s", diff)
	}
}

func TestOpen_AppliesNoJournalOfAnotherDatabase(t *testing.T) {
	s, other := populated(t), populated(t)
	check(s.DeletePlayer(s.ctx, alice, noon().AddDate(3, 0, 0)))
	expected := other.answers()
	s.put(other.file())
	check(s.start())
	if s.answers() != expected {
		t.Error("the moved database lost records")
	}
}

// In each case, alice is deleted after the snapshot and the journal no longer says so.
func TestRestore_RefusesWhenDeletionsAreMissing(t *testing.T) {
	for name, loseEntry := range map[string]func(s *site, journalPath string){
		"the journal is lost": func(_ *site, journalPath string) { check(os.Remove(journalPath)) },
		"the journal and the database are lost": func(s *site, journalPath string) {
			s.stop()
			check(errors.Join(os.Remove(journalPath), os.Remove(s.path)))
		},
		"a backup has created a new journal": func(s *site, journalPath string) {
			check(os.Remove(journalPath))
			must(s.BackUp(s.ctx, noon()))
		},
		"the entry is corrupt": func(s *site, journalPath string) {
			s.stop()
			text := must(os.ReadFile(journalPath))
			text[len(text)-12] ^= 1
			check(errors.Join(os.WriteFile(journalPath, text, 0o600), os.Remove(s.path)))
		},
		"the entry has been trimmed": func(s *site, _ string) { s.tendDays(8) },
		"another database has the directory": func(s *site, _ string) {
			s.stop()
			check(errors.Join(os.RemoveAll(s.backups.Dir), os.Remove(s.path)))
			check(s.start())
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := populated(t)
			content := must(os.ReadFile(must(s.BackUp(s.ctx, noon()))))
			snapshot := filepath.Join(t.TempDir(), "renamed.db")
			check(os.WriteFile(snapshot, content, 0o600))
			check(s.DeletePlayer(s.ctx, alice, noon()))
			loseEntry(s, getJournalPath(s.backups.Dir))
			s.stop()

			_, restoreErr := Restore(s.path, snapshot, false, s.options())
			_, copyErr := NewReader(snapshot, Options{}, Origin{s.path, s.backups.Dir})
			s.put(content)
			for _, err := range []error{restoreErr, copyErr, s.start(), Check(s.path, s.options())} {
				wantError(t, err, ErrMissingDeletions.Error(), getJournalPath(s.backups.Dir))
			}
			options := s.options()
			options.IgnoreMissingDeletions = true
			must(Restore(s.path, snapshot, false, options))
			check(s.start())
			check(s.DeletePlayer(s.ctx, bob, noon()))
		})
	}
}

func TestRestore_RefusesAfterADeletionInAnotherDirectory(t *testing.T) {
	s := populated(t)
	snapshot := must(s.BackUp(s.ctx, noon()))
	check(os.Rename(s.backups.Dir, s.backups.Dir+".unmounted"))
	must(s.BackUp(s.ctx, noon()))
	check(s.DeletePlayer(s.ctx, alice, s.clock))
	s.stop()
	check(errors.Join(os.RemoveAll(s.backups.Dir), os.Rename(s.backups.Dir+".unmounted", s.backups.Dir)))
	_, err := Restore(s.path, snapshot, false, s.options())
	wantError(t, err, ErrMissingDeletions.Error())
	_, err = NewReader(snapshot, Options{}, Origin{s.path, s.backups.Dir})
	wantError(t, err, ErrMissingDeletions.Error())
}

func TestRestore_TakesAnotherMachinesBackupsOverAnUnusedDatabase(t *testing.T) {
	original := populated(t)
	snapshot := must(original.BackUp(original.ctx, noon()))
	check(original.DeletePlayer(original.ctx, alice, noon()))
	for _, isCopiedIntoPlace := range []bool{false, true} {
		s := newSite(t)
		check(s.start())
		s.stop()
		if isCopiedIntoPlace {
			check(errors.Join(os.RemoveAll(s.backups.Dir), os.CopyFS(s.backups.Dir, os.DirFS(original.backups.Dir))))
			snapshot = s.kept()[0]
		}
		must(Restore(s.path, snapshot, false, s.options()))
		check(s.start())
		if s.answers() != original.answers() {
			t.Error("the restored database differs from the original")
		}
	}
}

func TestRestore_RefusesAMirrorFromBeforeACopy(t *testing.T) {
	original, s := populated(t), newSite(t)
	snapshot := must(original.BackUp(original.ctx, noon()))
	check(Fill(s.path, s.options(), func(*Draft) error { return nil }))
	_, err := Restore(s.path, snapshot, false, s.options())
	wantError(t, err, "another database has been in use")
}

func TestUnmarkedBackup_BringsNoDeletedDataBack(t *testing.T) {
	s := populated(t)
	unmarked, path := s.file(), filepath.Join(t.TempDir(), "monday.db")
	check(os.WriteFile(path, unmarked, 0o600))
	check(s.start())
	check(s.DeletePlayer(s.ctx, alice, must(s.About(s.ctx, alice)).FindLatestTime()))
	must(s.BackUp(s.ctx, noon()))
	s.stop()

	copied := storetest.Contents(t, must(NewReader(path, Options{}, Origin{s.path, s.backups.Dir})))
	if slices.ContainsFunc(copied.Players, func(p storage.Player) bool { return p.User == alice }) {
		t.Error("a copy has the deleted player")
	}
	check(os.Remove(getJournalPath(s.backups.Dir)))
	s.put(unmarked)
	wantError(t, s.start(), ErrMissingDeletions.Error())
}

func TestRestore_AppliesDeletionsToABackupWhateverTheirTime(t *testing.T) {
	s := populated(t)
	snapshot := must(s.BackUp(s.ctx, noon()))
	check(s.DeletePlayer(s.ctx, alice, time.Unix(1000, 0)))
	expected := s.answers()
	s.put(must(os.ReadFile(snapshot)))
	check(s.start())
	if s.answers() != expected {
		t.Error("a deletion dated by a clock that was behind was undone")
	}
}

func TestExpirePlayer_IsNotJournaled(t *testing.T) {
	s := populated(t)
	must(s.BackUp(s.ctx, noon()))
	must(s.ExpirePlayer(s.ctx, alice, monday+1))
	if entries := must(readJournal(s.backups.Dir)).entries; len(entries) != 1 || !entries[0].isCheckpoint() {
		t.Errorf("the journal has %+v", entries)
	}
}

func TestOpen_StartsRetentionTimeAtLastPlay(t *testing.T) {
	s := atFormat1(t)
	check(s.start())
	actual := must(s.AdvanceRetentionTime(s.ctx, s.clock.Add(40*day), time.Minute))
	if expected := lastPlayed.UTC().Add(time.Minute); !actual.Equal(expected) {
		t.Errorf("actual %v, expected %v", actual, expected)
	}
}

func TestCheckJournal_ReportsAnUnreadableOne(t *testing.T) {
	s := populated(t)
	check(CheckJournal(s.path, s.options()))
	path := getJournalPath(s.backups.Dir)
	if check(os.Chmod(path, 0o400)); os.Geteuid() != 0 {
		wantError(t, CheckJournal(s.path, s.options()), path, "deletions are refused")
	}
	check(os.Chmod(path, 0o600))
	check(os.WriteFile(path, []byte(strings.Repeat("x\n", 2)), 0o600))
	wantError(t, CheckJournal(s.path, s.options()), path, "2 corrupt lines")
	check(errors.Join(os.Remove(path), os.Mkdir(path, 0o700)))
	wantError(t, CheckJournal(s.path, s.options()), path, "read the journal")
}

package main

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"solitaire/bot/discordtest"
	"solitaire/storage"
	"solitaire/storage/postgres/pgtest"
	"solitaire/storage/storetest"
)

func assertResult(t *testing.T, actual ran, expectedCode int, expectedTexts ...string) {
	t.Helper()
	for _, expected := range expectedTexts {
		if actual.code != expectedCode || !strings.Contains(actual.stdout+actual.stderr, expected) {
			t.Errorf("actual %+v, expected exit code %d and %q", actual, expectedCode, expected)
		}
	}
}

func TestSettings_RejectWhatWouldStartOnTheWrongDatabase(t *testing.T) {
	const url = "postgres://bot:hunter2@127.0.0.1:5432/games"
	t.Chdir(t.TempDir())
	for _, c := range []struct {
		variable, value string
		expected        []string
	}{
		{"DATABASE_URL", url, []string{"DATABASE_URL", "SOLITAIRE_DATABASE"}},
		{"SOLITAIRE_DATABASE", "games.db # the games", []string{"SOLITAIRE_DATABASE has a # comment"}},
		{"SOLITAIRE_DATABASE", `"games.db"	#the games`, []string{"# comment"}},
		{"SOLITAIRE_DATABASE", url + " # production", []string{"# comment"}},
		{"SOLITAIRE_LISTEN", ":9090 # metrics", []string{"SOLITAIRE_LISTEN has a # comment"}},
		{"SOLITAIRE_DATABASE", url + "?sslmode=no-verify", []string{`"sslmode"`}},
		{"SOLITAIRE_DATABASE", url + "?sslaccept=strict", []string{`"sslaccept"`}},
		{"SOLITAIRE_DATABASE", "u:hunter2@host", []string{"starts with postgres://"}},
	} {
		for _, command := range []string{"check", "run"} {
			actual := runWith(map[string]string{"DISCORD_TOKEN": secret, "SOLITAIRE_API_URL": "http://127.0.0.1:1", c.variable: c.value}, command)
			assertResult(t, actual, exitNeedsOperator, c.expected...)
			if strings.Contains(actual.stderr, "hunter2") || len(must(os.ReadDir("."))) > 0 {
				t.Errorf("%s with %s: printed the password, or made a file: %+v", command, c.value, actual)
			}
		}
	}

	// With a database, DATABASE_URL belongs to some other program.
	env := map[string]string{"DATABASE_URL": url}
	assertResult(t, runWith(env, "check", "--database", "solitaire.db"), 0, "database: solitaire.db")
	check(os.WriteFile("solitaire.db", nil, 0o600))
	assertResult(t, runWith(env, "check"), 0, "database: solitaire.db")
}

func TestCommands_NeverPrintAPasswordWithoutAScheme(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, database := range []string{"u:hunter2@host/x", "u:hunter2@host", ":hunter2@host/x", "u:/hunter2@host", "pg://u:hunter2@host/x"} {
		for _, args := range [][]string{
			{"check", "--database", database}, {"check", database}, {"--config", database, "check"},
			{"copy", database, "new.db"}, {"copy", "old.db", database}, {"restore", database}, {"forget", database},
		} {
			if actual := runWith(nil, args...); actual.code == 0 || strings.Contains(actual.stdout+actual.stderr, "hunter2") {
				t.Errorf("%v: %+v", args, actual)
			}
		}
	}
}

func TestForget_RejectsAGuildID(t *testing.T) {
	const guildID = "8000000000000000001"
	for _, database := range []string{filepath.Join(t.TempDir(), "solitaire.db"), pgtest.URL(t)} {
		withStore(t, database, func(s storage.Store) { storetest.Populate(t, s) })
		expected := contentsOf(t, database)
		assertResult(t, runWith(nil, "forget", guildID, "--database", database), exitFailed, "id of a server", "nothing was deleted")
		if diff := cmp.Diff(expected, contentsOf(t, database)); diff != "" {
			t.Errorf("(-expected +actual):\n%s", diff)
		}
	}
}

func TestCopy_LeavesAReleasedSourceUnchanged(t *testing.T) {
	for _, fixture := range []string{"format-1", "format-2"} {
		directory, content := t.TempDir(), storetest.ReadGzipFile(t, "../../storage/bolt/testdata/"+fixture+".db.gz")
		source, destination := filepath.Join(directory, "old.db"), filepath.Join(t.TempDir(), "new.db")
		check(os.WriteFile(source, content, 0o400))
		assertResult(t, runWith(nil, "copy", source, destination), 0, "the two are the same")
		if !bytes.Equal(must(os.ReadFile(source)), content) || len(must(os.ReadDir(directory))) != 1 {
			t.Errorf("%s: the source or its directory has changed", fixture)
		}
		check(os.Chmod(source, 0o600))
		if diff := cmp.Diff(contentsOf(t, source), contentsOf(t, destination)); diff != "" {
			t.Errorf("%s: the copy differs from the upgrade (-expected +actual):\n%s", fixture, diff)
		}
	}
}

func TestRestoreAndCopy_NameALostJournal(t *testing.T) {
	k := newKeptStore(t)
	k.stop()
	snapshot, journal := k.command(0, "", "backup"), filepath.Join(k.settings.Backups.Dir, "deletions.txt")
	check(os.Remove(journal))
	k.command(exitFailed, journal, "forget", "7000000000000000001")
	for _, args := range [][]string{
		{"restore", snapshot, "--database", k.settings.Database},
		{"copy", snapshot, filepath.Join(t.TempDir(), "new.db")},
	} {
		_ = os.Remove(journal) // a restore begins a new one
		assertResult(t, runWith(nil, args...), exitFailed, journal, "--ignore-missing-deletions")
		assertResult(t, runWith(nil, append(args, "--ignore-missing-deletions")...), 0, snapshot)
	}
}

func TestHealth_KeepsAFailedManualBackupUntilOneSucceeds(t *testing.T) {
	t.Parallel()
	k := newKeptStore(t)
	k.command(0, "", "backup")
	// A directory in the way of the snapshot's temporary file.
	temporaryPath := filepath.Join(k.settings.Backups.Dir, "solitaire-backup.part")
	check(os.MkdirAll(filepath.Join(temporaryPath, "child"), 0o700))
	k.command(exitFailed, "solitaire-backup.part", "backup")

	k.tend(t.Context(), time.Now()) // no backup is due
	if k.Health(t.Context()) == nil {
		t.Error("a scheduled run with nothing to do cleared the failure")
	}
	check(os.RemoveAll(temporaryPath))
	k.command(0, "", "backup")
	check(k.Health(t.Context()))
}

// runWithFileLimit runs the binary where no file can grow, as on a full disk.
func (h *host) runWithFileLimit(args ...string) ran {
	command := exec.Command("sh", append([]string{"-c", `ulimit -f 0 && exec "$0" "$@"`, realBinary()}, args...)...)
	command.Dir, command.Env = h.dir, h.command().Env
	output, _ := command.CombinedOutput()
	return ran{code: command.ProcessState.ExitCode(), stdout: string(output)}
}

func TestDoctorAndBackup_NameAFullDisk(t *testing.T) {
	h := newHost(t, discordtest.Options{SizesOnly: true})
	h.start()
	assertResult(t, h.runWithFileLimit("doctor"), exitFailed, "WRONG  store", "WRONG  backups", "file too large")
	h.stop(syscall.SIGTERM)
	h.wrapper = underLimit("-f 0")
	h.start()
	assertResult(t, h.runWithFileLimit("backup"), exitFailed, "could not write its answer", "file too large")
}

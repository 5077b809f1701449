package main

import (
	"bytes"
	"context"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"solitaire/storage"
	"solitaire/storage/storetest"
)

// Two of storetest.Populate's players.
const leaver, stayer storage.ID = 7000000000000000001, 7000000000000000002

// keptStore is a populated database, and the part of the bot that looks after it.
type keptStore struct {
	t        *testing.T
	settings config
	log      syncBuffer
	discord  atomic.Pointer[time.Time]
	*upkeep
	stop func()
}

func newKeptStore(t *testing.T) *keptStore {
	flags := configFlags{Database: filepath.Join(t.TempDir(), "solitaire.db")}
	k := &keptStore{t: t, settings: must(flags.load("", func(string) string { return "" }))}
	k.start()
	storetest.Populate(t, k.store)
	return k
}

func (k *keptStore) start() {
	log := slog.New(slog.NewTextHandler(&k.log, nil))
	u := newUpkeep(must(openStore(k.t.Context(), k.settings, log)), k.settings, log)
	u.pause = 5 * time.Millisecond
	ctx, cancel := context.WithCancel(k.t.Context())
	var running sync.WaitGroup
	running.Go(func() {
		u.Run(ctx, func() (time.Time, bool) {
			if now := k.discord.Load(); now != nil {
				return *now, true
			}
			return time.Time{}, false
		})
	})
	k.upkeep, k.stop = u, func() {
		cancel()
		running.Wait()
		check(u.store.Close())
	}
	k.t.Cleanup(k.stop)
	eventually(k.t, "errands are taken", func() bool { return exists(errandsDir(k.settings.Database)) })
}

func (k *keptStore) command(wantCode int, want string, args ...string) string {
	k.t.Helper()
	got := runWith(nil, append(args, "--database", k.settings.Database)...)
	if got.code != wantCode || !strings.Contains(got.stdout+got.stderr, want) {
		k.t.Fatalf("%v: got %+v, want %q", args, got, want)
	}
	return strings.TrimSpace(got.stdout)
}

func (k *keptStore) has(user storage.ID) bool {
	return len(must(k.store.About(k.t.Context(), user)).Results) > 0
}

// counted sums the series of a metric that have a label's value, or none.
func (k *keptStore) counted(name, label string) (sum float64) {
	registry := prometheus.NewRegistry()
	registry.MustRegister(k.Collectors()...)
	for _, family := range must(registry.Gather()) {
		for _, series := range family.GetMetric() {
			if family.GetName() == name && (label == "" || series.GetLabel()[0].GetValue() == label) {
				sum += series.GetCounter().GetValue()
			}
		}
	}
	return sum
}

func TestTheRestoreDrill(t *testing.T) {
	t.Parallel()
	for _, running := range []bool{true, false} {
		k := newKeptStore(t)
		if !running {
			k.stop()
		}
		snapshot := k.command(0, ".db.backups", "backup")
		k.command(0, "Deleted the data of user 7000000000000000001", "forget", " <@7000000000000000001>")
		k.command(0, "had no data", "forget", "7000000000000000001")
		if running {
			k.command(exitFailed, "stop the bot first", "restore", snapshot)
		}
		k.stop()

		check(os.Truncate(k.settings.Database, 0))
		k.command(exitFailed, "solitaire restore "+snapshot, "backup")
		k.command(0, "Restored", "restore", snapshot)
		k.start()
		if k.has(leaver) || !k.has(stayer) {
			t.Errorf("running is %v: the leaver is back, or the other is gone", running)
		}
	}
}

func TestMistakesAboutTheStoreAreNamed(t *testing.T) {
	dir := t.TempDir()
	for line, want := range map[string]string{
		"backup":             "there is no database",
		"forget 1234":        "there is no database",
		"forget @someone":    "Copy User ID",
		"restore nothing.db": "nothing.db was not restored",
	} {
		got := runWith(map[string]string{"SOLITAIRE_DATABASE": filepath.Join(dir, "x.db")}, strings.Fields(line)...)
		if got.code == 0 || !strings.Contains(got.stderr, want) || exists(filepath.Join(dir, "x.db")) {
			t.Errorf("%q: got %+v, want %q and no database", line, got, want)
		}
	}
}

func TestBackupsFollowDiscordsClock(t *testing.T) {
	k, now := newKeptStore(t), time.Date(2031, 5, 6, 7, 8, 9, 0, time.UTC)
	k.discord.Store(&now)
	eventually(t, "a backup is counted", func() bool { return k.counted("solitaire_backups_total", "ok") == 1 })
	if finding := must(examineBackups(k.settings, now.Add(time.Hour))); !strings.Contains(finding, "20310506T070809Z.db, is 1h0m0s old") {
		t.Error(finding)
	}
	if _, err := examineBackups(k.settings, now.Add(49*time.Hour)); err == nil {
		t.Error("two missed backups are not a fault")
	}
}

func TestAFailedBackupReachesTheLogTheMetricsAndHealth(t *testing.T) {
	k := newKeptStore(t)
	check(k.Health(t.Context()))
	file := must(os.OpenFile(k.settings.Database, os.O_WRONLY, 0))
	must(file.Write(bytes.ReplaceAll(must(os.ReadFile(file.Name())), []byte("fourColour"), []byte("fourColous"))))
	check(file.Close())

	k.command(exitFailed, "has since been repaired", "backup")
	failed, repairs := k.counted("solitaire_backups_total", "failed"), k.counted("solitaire_repairs_total", "")
	if k.Health(t.Context()) == nil || failed != 1 || repairs != 1 || !strings.Contains(k.log.String(), "the backup failed") {
		t.Errorf("%v failed, %v repairs, and the log: %s", failed, repairs, &k.log)
	}
	k.discord.Store(new(time.Now()))
	eventually(t, "the next backup restores health", func() bool { return k.Health(t.Context()) == nil })
}

func TestExaminingTheStoreChangesNothing(t *testing.T) {
	k := newKeptStore(t)
	examine := func(want string) {
		t.Helper()
		finding, err := examineStore(t.Context(), k.settings)
		if err != nil {
			finding = err.Error()
		}
		if !strings.Contains(finding, want) {
			t.Errorf("got %q, want %q", finding, want)
		}
	}
	examine("is in use")
	k.stop()
	examine("is sound")
	check(os.Truncate(k.settings.Database, 20000))
	examine("--salvage")
	check(os.Remove(k.settings.Database))
	examine("will be made")
	if exists(k.settings.Database) {
		t.Error("it was made")
	}
}

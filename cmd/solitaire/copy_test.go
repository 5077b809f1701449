//go:build unix

package main

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"solitaire/storage"
	"solitaire/storage/bolt"
	"solitaire/storage/postgres/pgtest"
	"solitaire/storage/storetest"
)

func withStore(t testing.TB, database string, use func(storage.Store)) {
	store := must(openStore(t.Context(), config{Database: database}, slog.New(slog.DiscardHandler)))
	defer store.Close()
	use(store)
}

func contentsOf(t *testing.T, database string) (all storage.Batch) {
	withStore(t, database, func(s storage.Store) { all = storetest.Contents(t, s) })
	return all
}

// meddled is a draft with something done to each batch that it loads.
type meddled struct {
	copyDraft
	meddle func(*storage.Batch) error
}

func (m meddled) Load(ctx context.Context, b storage.Batch) error {
	b.Games = append([]storage.Game(nil), b.Games...)
	return errors.Join(m.meddle(&b), m.copyDraft.Load(ctx, b))
}

// liveSource is a store that a bot still writes to.
type liveSource struct{ storage.Store }

func (liveSource) ReadRetention(context.Context) (storage.Retention, error) {
	return storage.Retention{}, nil
}

func TestCopy(t *testing.T) {
	t.Parallel()
	server, dir := pgtest.Start(t), t.TempDir()
	first, database, last := filepath.Join(dir, "first.db"), server.Database(t), filepath.Join(dir, "last.db")
	withStore(t, first, func(s storage.Store) { storetest.Populate(t, s) })
	refused := func(from, to, want string) {
		t.Helper()
		if got := runWith(nil, "copy", from, to); got.code == 0 || !strings.Contains(got.stderr, want) || strings.Contains(got.stderr, server.Password) {
			t.Errorf("got %+v, want %q", got, want)
		}
	}
	refused(last, database, "there is no database")
	refused(database, last, "the source is empty")
	refused(first, strings.Replace(database, "postgres:", "pg:", 1), "starts with postgres://")

	withStore(t, first, func(source storage.Store) {
		refused(first, database, "in use")
		for want, meddle := range map[string]func(*storage.Batch) error{
			"disk full":               func(*storage.Batch) error { return errors.New("disk full") },
			"the copy's games differ": func(b *storage.Batch) error { b.Games[0].MostHome++; return nil },
			"the source's players changed": func(*storage.Batch) error {
				return source.Load(t.Context(), storage.Batch{Players: []storage.Player{{User: 5}}})
			},
		} {
			for _, to := range []string{database, last} {
				must(source.ExpirePlayer(t.Context(), 5, 1))
				err := fillStore(t.Context(), to, bolt.Options{}, func(draft copyDraft) error {
					_, err := copyRecords(t.Context(), liveSource{source}, meddled{draft, meddle}, nil, io.Discard)
					return err
				})
				if err == nil || !strings.Contains(err.Error(), want) {
					t.Errorf("got %v, want %q", err, want)
				}
			}
			if left := contentsOf(t, database); !cmp.Equal(left, storage.Batch{}) || exists(last) {
				t.Errorf("after %q there is left %+v, or a file", want, left)
			}
		}
	})

	want := contentsOf(t, first)
	for _, step := range [][2]string{{first, database}, {database, last}} {
		got := runWith(nil, "copy", step[0], step[1])
		if got.code != 0 || !strings.Contains(got.stdout, " 27 results") || !strings.Contains(got.stderr, "Copying: ") || strings.Contains(got.stdout, server.Password) {
			t.Fatalf("got %+v", got)
		}
		refused(step[0], step[1], "already holds data")
		if diff := cmp.Diff(want, contentsOf(t, step[1]), cmpopts.EquateEmpty()); diff != "" {
			t.Errorf("the copy differs (-want +got):\n%s", diff)
		}
	}
	if left := must(filepath.Glob(filepath.Join(dir, "*.next"))); len(left) > 0 {
		t.Errorf("left behind %v", left)
	}

	for _, args := range [][]string{{"backup"}, {"restore", first}} {
		if got := runWith(map[string]string{"SOLITAIRE_DATABASE": database}, args...); got.code == 0 || !strings.Contains(got.stderr, "docs/cluster.md") {
			t.Errorf("%s: got %+v", args[0], got)
		}
	}
}

func TestCopy_DoesNotUpgradeADestinationThatItRefuses(t *testing.T) {
	t.Parallel()
	source, destination := filepath.Join(t.TempDir(), "solitaire.db"), pgtest.Start(t).Database(t)
	withStore(t, source, func(s storage.Store) { storetest.Populate(t, s) })
	pgtest.RunScript(t, destination, storetest.ReadGzipFile(t, "../../storage/postgres/testdata/schema-1.sql.gz"))
	actual := runWith(nil, "copy", source, destination)
	var version int
	pgtest.Exec(t, destination, `SELECT max(version_id) FROM solitaire_migrations`, &version)
	if !strings.Contains(actual.stderr, "already holds data") || version != 1 {
		t.Errorf("schema %d after %+v", version, actual)
	}
}

package storetest

import (
	"compress/gzip"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"solitaire/storage"
)

// ReadGzipFile returns the uncompressed content of a fixture.
func ReadGzipFile(t testing.TB, path string) []byte {
	t.Helper()
	file, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	reader, err := gzip.NewReader(file)
	if err != nil {
		t.Fatal(err)
	}
	content, err := io.ReadAll(reader)
	if err != nil {
		t.Fatal(err)
	}
	return content
}

// AssertMatchesRelease compares store with the listing at listingPath, which a
// release wrote: a line for each record, and for each figure derived from results.
func AssertMatchesRelease(t *testing.T, store storage.Store, listingPath string) {
	t.Helper()
	defer report(t)
	expected := slices.Sorted(strings.Lines(string(ReadGzipFile(t, listingPath))))
	all := Contents(t, store)
	actual := slices.Concat(
		formatRecords("player", all.Players),
		formatRecords("server", all.Servers),
		formatRecords("visit", all.Visits),
		formatRecords("bulletin", all.Bulletins),
		formatRecords("daily", all.Dailies),
		formatRecords("game", all.Games),
		formatRecords("challenge", all.Challenges),
		formatRecords("marker", all.Markers),
		formatRecords("result", all.Results),
		formatRecords("rivalry", all.Rivalries),
	)
	for _, result := range all.Results {
		actual = append(actual, formatStats(t, store, result)...)
	}
	slices.Sort(actual)
	if diff := cmp.Diff(expected, slices.Compact(actual)); diff != "" {
		t.Errorf("store differs from %s (-expected +actual):\n%s", listingPath, diff)
	}
}

func formatRecords[R any](kind string, records []R) (lines []string) {
	for _, record := range records {
		lines = append(lines, fmt.Sprintf("%s %s\n", kind, must(json.Marshal(record))))
	}
	return lines
}

// formatStats lists the stats and the leaderboard rows that r contributes to.
func formatStats(t *testing.T, store storage.Store, r storage.Result) []string {
	stats := must(store.Records(t.Context(), r.Scope, r.User, 0))[r.Rules]
	lines := []string{
		fmt.Sprintf("tally %d %d %s %s\n", r.Scope, r.User, r.Rules, must(json.Marshal(stats.Tally))),
		fmt.Sprintf("totals %d %s %s\n", r.Scope, r.Rules, must(json.Marshal(stats.Totals))),
	}
	for _, score := range r.Scores() {
		board := score.Board
		row := must(store.Standings(t.Context(), r.Scope, board, r.User, 0, 1)).Own
		if row != nil {
			lines = append(lines, fmt.Sprintf("rank %d %d %s %q %s %d %d\n",
				r.Scope, r.User, board.Period, board.Rules, board.Start(), row.Place, row.Score))
		}
	}
	return lines
}

// AssertFieldsTagged fails for each field of values, at any depth, whose
// serialized name is only its Go name, and so would change with a rename.
func AssertFieldsTagged(t *testing.T, values ...any) {
	t.Helper()
	for _, value := range values {
		for _, field := range FindUntaggedFields(reflect.TypeOf(value)) {
			t.Errorf("field %s is serialized and has no name in a json tag", field)
		}
	}
}

// FindUntaggedFields returns the fields that AssertFieldsTagged reports.
func FindUntaggedFields(root reflect.Type) (untagged []string) {
	switch root.Kind() {
	case reflect.Pointer, reflect.Slice, reflect.Array, reflect.Map:
		return FindUntaggedFields(root.Elem())
	case reflect.Struct:
		for field := range root.Fields() {
			name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
			if name == "-" || !field.IsExported() && !field.Anonymous {
				continue
			}
			isFlattened := field.Anonymous && field.Type.Kind() == reflect.Struct
			if name == "" && !isFlattened {
				untagged = append(untagged, root.String()+"."+field.Name)
			}
			untagged = append(untagged, FindUntaggedFields(field.Type)...)
		}
	}
	return untagged
}

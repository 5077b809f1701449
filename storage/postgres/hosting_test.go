//go:build unix

package postgres

import (
	"fmt"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"solitaire/storage"
	"solitaire/storage/postgres/pgtest"
	"solitaire/storage/storetest"
)

func testOpenAcceptsProvidersURLs(t *testing.T, server *pgtest.Server) {
	url := server.Database(t)
	for _, options := range []string{
		"pgbouncer=true&connection_limit=1",
		"supa=base-pooler.x",
		"schema=public&pool_timeout=20&connect_timeout=15",
		"channel_binding=prefer&gssencmode=disable&keepalives=1&keepalives_idle=30",
		"options=-c%20work_mem%3D8MB&application_name=cards&TimeZone=Asia/Tokyo&statement_timeout=30s",
	} {
		check(t, open(t, url+"&"+options).Probe(t.Context()))
	}
}

func TestValidateURL_NamesTheOptionAndNoValue(t *testing.T) {
	for options, expected := range map[string]string{
		"sslmode=no-verify":                        `option "sslmode"`,
		"connect_timeout=5&pool_max_conns=hunter2": `option "pool_max_conns"`,
		"sslmode=verify-full&sslrootcert=/hunter2": `option "sslrootcert"`,
		"sslmode=hunter2&connect_timeout=hunter2":  `option "sslmode" or "connect_timeout"`,
		"sslaccept=hunter2":                        `option "sslaccept", which is not supported`,
		"statement_timeout=hunter2":                `option "statement_timeout"`,
		"schema=hunter2":                           `option "schema", which is not supported`,
		"password=a&hunter2=b":                     `option "?"`,
	} {
		actual := fmt.Sprint(ValidateURL("postgres://bot:hunter2@127.0.0.1:5432/games?" + options))
		if !strings.Contains(actual, expected) || strings.Contains(actual, "hunter2") {
			t.Errorf("%s: actual %q, expected %q", options, actual, expected)
		}
	}
}

func testTablesAreClosedToDefaultGrants(t *testing.T, server *pgtest.Server) {
	const grant = `ALTER DEFAULT PRIVILEGES IN SCHEMA public GRANT ALL ON TABLES TO anon;`
	created, upgraded, restored := server.Database(t), server.Database(t), server.Database(t)
	pgtest.Exec(t, created, `CREATE ROLE anon`)
	for _, url := range []string{created, upgraded, restored} {
		pgtest.Exec(t, url, grant)
	}
	storetest.Populate(t, open(t, created))
	pgtest.RunScript(t, upgraded, storetest.ReadGzipFile(t, "testdata/schema-1.sql.gz"))
	open(t, upgraded)
	for _, url := range []string{created, upgraded} {
		var openTables []string
		pgtest.Exec(t, url, `SELECT array_agg(relname::text) FROM pg_class WHERE relnamespace = 'public'::regnamespace AND relkind = 'r'
			AND (NOT relrowsecurity OR has_table_privilege('anon', oid, 'SELECT, INSERT, UPDATE, DELETE, TRUNCATE'))`, &openTables)
		if len(openTables) > 0 {
			t.Errorf("anon can use the tables %v", openTables)
		}
	}

	pgtest.RunScript(t, restored, []byte(runProgram(t, "pg_dump", "--no-owner", created)))
	if actual := runProgram(t, "psql", "-qAt", restored, "-c", "SET ROLE anon", "-c", "SELECT count(*) FROM games"); actual != "0\n" {
		t.Errorf("after a restore, anon counts %q games", actual)
	}
}

func testOtherRoleNeedsBypassRLSAndAnUpgradedSchema(t *testing.T, server *pgtest.Server) {
	const grant = `GRANT ALL ON ALL TABLES IN SCHEMA public TO bot_role; GRANT ALL ON ALL SEQUENCES IN SCHEMA public TO bot_role`
	ownerURL := createSchema1Database(t, server)
	roleURL := ownerURL + "&options=-c%20role%3Dbot_role"
	assertRefused := func(expected string) {
		if _, err := Open(t.Context(), roleURL); !strings.Contains(fmt.Sprint(err), expected) {
			t.Errorf("actual %v, expected %q", err, expected)
		}
	}
	runProgram(t, "psql", ownerURL, "-c", `CREATE ROLE bot_role`, "-c", grant)
	assertRefused("must be upgraded")
	expected := storetest.Contents(t, open(t, ownerURL))
	runProgram(t, "psql", ownerURL, "-c", grant)
	assertRefused("BYPASSRLS")
	pgtest.Exec(t, ownerURL, `ALTER ROLE bot_role BYPASSRLS`)
	if diff := cmp.Diff(expected, storetest.Contents(t, open(t, roleURL))); diff != "" {
		t.Errorf("(-expected +actual):\n%s", diff)
	}
}

func runProgram(t *testing.T, name string, args ...string) (stdout string) {
	t.Helper()
	var stderr strings.Builder
	command := exec.Command(pgtest.Program(t, name), args...)
	command.Stderr = &stderr
	output, err := command.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s", name, err, &stderr)
	}
	return string(output)
}

func testReaderChangesNothing(t *testing.T, server *pgtest.Server) {
	dumpSchema := func(url string) string {
		// pg_dump's first lines have a random key.
		_, script, _ := strings.Cut(runProgram(t, "pg_dump", "--schema-only", url), "SET statement_timeout")
		script, _, _ = strings.Cut(script, `\unrestrict`)
		return script
	}
	for url, expectedVersion := range map[string]int{server.Database(t): 0, createSchema1Database(t, server): 1} {
		before := dumpSchema(url)
		reader, err := NewReader(t.Context(), url)
		check(t, err)
		defer reader.Close()
		status, err := reader.Check(t.Context())
		check(t, err)
		standbyReader, err := NewReader(t.Context(), url+"&options=-c%20default_transaction_read_only%3Don")
		check(t, err)
		defer standbyReader.Close()
		actual := storetest.Contents(t, standbyReader)
		_, err = standbyReader.ReadRetention(t.Context())
		check(t, err)
		if status.StoredVersion != expectedVersion || dumpSchema(url) != before {
			t.Errorf("schema %d: status %+v, or the schema has changed", expectedVersion, status)
		}
		if diff := cmp.Diff(storetest.Contents(t, open(t, url)), actual); diff != "" {
			t.Errorf("schema %d: the reader differs from the store (-expected +actual):\n%s", expectedVersion, diff)
		}
	}
}

func testOpenStartsRetentionTimeAtLastPlay(t *testing.T, server *pgtest.Server) {
	lastPlayed := time.Date(2027, 1, 7, 0, 0, 0, 0, time.UTC)
	actual, err := open(t, createSchema1Database(t, server)).AdvanceRetentionTime(t.Context(), lastPlayed.AddDate(0, 0, 40), time.Minute)
	if expected := lastPlayed.Add(time.Minute); err != nil || !actual.Equal(expected) {
		t.Errorf("actual %v, expected %v; error %v", actual, expected, err)
	}
}

// The operator restores a backup, lets people play, and only then supplies the journal.
func testLateReplayKeepsNewerRecords(t *testing.T, server *pgtest.Server) {
	url := server.Database(t)
	s := open(t, url)
	storetest.Populate(t, s)
	before := storetest.Contents(t, s)
	guildID, userID, deletedAt := before.Servers[0].ID, before.Players[0].User, before.FindLatestTime()
	later := deletedAt.Add(time.Second)
	check(t, s.Save(t.Context(), storage.Change{
		Games:     []*storage.Game{{ID: 900, Mode: storage.Ordinary, Rules: "tommy", User: userID, Place: guildID, Started: later}},
		Results:   []storage.Result{{Scope: guildID, User: userID, Rules: "tommy", Game: 900, Outcome: storage.Won, Started: later, Ended: later}},
		Rivalries: []storage.Rivalry{{Scope: guildID, User: 5, Rival: storage.Person{User: userID}, Won: 1, LastSettledAt: later}},
	}))
	expected := storetest.Replay(t, storetest.Contents(t, s),
		storage.Deletion{Scope: storage.ComputeFingerprint(guildID), At: deletedAt},
		storage.Deletion{User: storage.ComputeFingerprint(userID), At: deletedAt})
	pgtest.Exec(t, url, fmt.Sprintf(`INSERT INTO deletions_to_repeat VALUES ('%s', fingerprint(%d), fingerprint(0)), ('%[1]s', fingerprint(0), fingerprint(%[3]d))`,
		deletedAt.Format(time.RFC3339Nano), guildID, userID))

	reader, err := NewReader(t.Context(), url)
	check(t, err)
	defer reader.Close()
	read := storetest.Contents(t, reader)
	opened := storetest.Contents(t, open(t, url))
	for _, actual := range []storage.Batch{read, opened} {
		if diff := cmp.Diff(expected, actual, cmpopts.EquateEmpty()); diff != "" {
			t.Errorf("(-expected +actual):\n%s", diff)
		}
	}
	stats, err := s.Records(t.Context(), guildID, userID, 0)
	if check(t, err); len(stats) != 1 || stats["tommy"].Totals != (storage.Totals{Played: 1, Won: 1, Players: 1}) {
		t.Errorf("the guild's stats are %+v", stats)
	}
}

func testCorruptGameBlocksNoExportOrDeletion(t *testing.T, server *pgtest.Server) {
	url := server.Database(t)
	s := open(t, url)
	storetest.Populate(t, s)
	userID := storetest.Contents(t, s).Players[0].User
	pgtest.Exec(t, url, `UPDATE games SET state = '{"history": 7}'`)
	_, err := s.About(t.Context(), userID)
	check(t, err)
	check(t, s.DeletePlayer(t.Context(), userID, today.UTC()))
	if strings.Contains(dumpText(t, url), fmt.Sprint(userID)) {
		t.Error("the database still names the user")
	}
}

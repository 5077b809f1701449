//go:build unix

package postgres

import (
	"testing"

	"solitaire/storage/postgres/pgtest"
	"solitaire/storage/storetest"
)

func createSchema1Database(t *testing.T, server *pgtest.Server) (url string) {
	url = server.Database(t)
	pgtest.RunScript(t, url, storetest.ReadGzipFile(t, "testdata/schema-1.sql.gz"))
	return url
}

func testOpenReadsSchema1Whole(t *testing.T, server *pgtest.Server) {
	url := createSchema1Database(t, server)
	storetest.AssertMatchesRelease(t, open(t, url), "testdata/schema-1.txt.gz")
}

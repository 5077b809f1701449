//go:build unix

// Package pgtest gives tests real PostgreSQL and PgBouncer servers of their own,
// on loopback. Where the programs are not installed a test is skipped, unless
// CI is true: then it fails.
package pgtest

import (
	"bytes"
	"context"
	"crypto/rand"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/jackc/pgx/v5"
)

// Server is a PostgreSQL server that lasts until its test ends.
type Server struct {
	*daemon
	databases atomic.Int32
}

// URL starts a server and returns the URL of an empty database in it.
func URL(t testing.TB) string { return Start(t).Database(t) }

// Start starts a server, with settings such as "fsync=on". By default it
// survives its own crash, but not the machine's.
func Start(t testing.TB, settings ...string) *Server {
	t.Helper()
	initdb := Program(t, "initdb")
	d := newDaemon(t, rand.Text())
	data, passwordFile := filepath.Join(d.dir, "data"), d.write(t, "password", d.Password)
	out, err := d.command(initdb, "-D", data, "-U", "solitaire", "--pwfile", passwordFile, "-A", "scram-sha-256", "-E", "UTF8", "--no-locale", "--no-sync").CombinedOutput()
	if err != nil {
		t.Fatalf("initdb: %v\n%s", err, out)
	}
	d.args = []string{filepath.Join(filepath.Dir(initdb), "postgres"), "-D", data, "-p", d.port, "-h", "127.0.0.1", "-k", ""}
	for _, setting := range append([]string{"fsync=off"}, settings...) {
		d.args = append(d.args, "-c", setting)
	}
	d.Start(t)
	return &Server{daemon: d}
}

// Database makes an empty database and returns its URL.
func (s *Server) Database(t testing.TB) string {
	t.Helper()
	name := fmt.Sprint("test", s.databases.Add(1))
	Exec(t, s.url("postgres"), "CREATE DATABASE "+name)
	return s.url(name)
}

// Bouncer starts a PgBouncer in transaction mode, with so many connections to
// each of the server's databases, and returns its address.
func (s *Server) Bouncer(t testing.TB, connections int) string {
	t.Helper()
	program := Program(t, "pgbouncer")
	d := newDaemon(t, s.Password)
	users := d.write(t, "users", fmt.Sprintf("%q %q\n", "solitaire", d.Password))
	d.args = []string{program, d.write(t, "pgbouncer.ini", fmt.Sprintf(`[databases]
* = host=127.0.0.1 port=%s
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = %s
unix_socket_dir =
auth_type = plain
auth_file = %s
pool_mode = transaction
default_pool_size = %d
server_round_robin = 1
`, s.port, d.port, users, connections))}
	d.Start(t)
	return d.Address()
}

// Exec runs statements in a database, and scans the first row of a query into any targets.
func Exec(t testing.TB, url, sql string, targets ...any) {
	t.Helper()
	ctx := context.Background()
	conn, err := pgx.Connect(ctx, url)
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close(ctx)
	if len(targets) == 0 {
		_, err = conn.Exec(ctx, sql)
	} else {
		err = conn.QueryRow(ctx, sql, pgx.QueryExecModeExec).Scan(targets...)
	}
	if err != nil {
		t.Fatalf("%s: %v", sql, err)
	}
}

// RunScript runs SQL through psql, as a dump needs.
func RunScript(t testing.TB, url string, script []byte) {
	t.Helper()
	command := exec.Command(Program(t, "psql"), "--quiet", "--no-psqlrc", "--set=ON_ERROR_STOP=1", url)
	command.Stdin = bytes.NewReader(script)
	if output, err := command.CombinedOutput(); err != nil {
		t.Fatalf("psql: %v\n%s", err, output)
	}
}

// Program finds one of PostgreSQL's programs or PgBouncer, where Debian puts them or on the PATH.
func Program(t testing.TB, name string) string {
	t.Helper()
	paths, _ := filepath.Glob("/usr/lib/postgresql/*/bin/" + name)
	slices.Reverse(paths)
	for _, path := range append(paths, name, "/usr/sbin/"+name) {
		if found, err := exec.LookPath(path); err == nil {
			return found
		}
	}
	if os.Getenv("CI") == "true" {
		t.Fatalf("%s is not installed", name)
	}
	t.Skipf("%s is not installed", name)
	return ""
}

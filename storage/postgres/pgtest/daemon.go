//go:build unix

package pgtest

import (
	"context"
	"math/rand/v2"
	"net"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strconv"
	"syscall"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
)

// daemon is a server's process, with a folder and a port that outlast it.
type daemon struct {
	Password string

	dir, port string
	account   *syscall.Credential
	args      []string
	process   *exec.Cmd
}

func newDaemon(t testing.TB, password string) *daemon {
	// t.TempDir would be closed to another account.
	dir, err := os.MkdirTemp("", "pgtest")
	if err != nil {
		t.Fatal(err)
	}
	d := &daemon{Password: password, dir: dir, port: FreePort(t)}
	t.Cleanup(func() {
		d.Crash()
		os.RemoveAll(dir)
	})
	if os.Geteuid() == 0 {
		// Neither program will run as root.
		nobody, err := user.Lookup("nobody")
		if err != nil {
			t.Fatal(err)
		}
		uid, _ := strconv.Atoi(nobody.Uid)
		gid, _ := strconv.Atoi(nobody.Gid)
		d.account = &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}
		if err := os.Chown(dir, uid, gid); err != nil {
			t.Fatal(err)
		}
	}
	return d
}

// FreePort finds a port on loopback that a server can stop and start on. It is
// below the range of outgoing connections, which could take it meanwhile.
func FreePort(t testing.TB) string {
	for range 100 {
		port := strconv.Itoa(10000 + rand.IntN(20000))
		if listener, err := net.Listen("tcp", "127.0.0.1:"+port); err == nil {
			listener.Close()
			return port
		}
	}
	t.Fatal("no port is free")
	return ""
}

func (d *daemon) write(t testing.TB, name, text string) string {
	path := filepath.Join(d.dir, name)
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

func (d *daemon) command(args ...string) *exec.Cmd {
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Dir, cmd.SysProcAttr = d.dir, &syscall.SysProcAttr{Credential: d.account}
	return cmd
}

// Address is the server's host and port.
func (d *daemon) Address() string { return "127.0.0.1:" + d.port }

func (d *daemon) url(database string) string {
	return "postgres://solitaire:" + d.Password + "@" + d.Address() + "/" + database + "?sslmode=disable"
}

// Start starts the server again after Stop or Crash, and waits until it answers.
func (d *daemon) Start(t testing.TB) {
	t.Helper()
	log, err := os.OpenFile(filepath.Join(d.dir, "log"), os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o644)
	if err != nil {
		t.Fatal(err)
	}
	defer log.Close()
	d.process = d.command(d.args...)
	d.process.Stdout, d.process.Stderr = log, log
	if err := d.process.Start(); err != nil {
		t.Fatal(err)
	}
	for start := time.Now(); ; time.Sleep(20 * time.Millisecond) {
		conn, err := pgx.Connect(context.Background(), d.url("postgres"))
		if err == nil {
			conn.Close(context.Background())
			return
		}
		if time.Since(start) > 2*time.Minute {
			t.Fatalf("%s did not start: %v\n%s", d.args[0], err, d.Log())
		}
	}
}

// Stop shuts the server down as a restart does, ending its connections.
func (d *daemon) Stop() { d.end(syscall.SIGINT) }

// Crash ends the server at once, so that it must recover from its log.
func (d *daemon) Crash() { d.end(syscall.SIGQUIT) }

func (d *daemon) end(signal os.Signal) {
	if d.process != nil && d.process.Process != nil {
		_ = d.process.Process.Signal(signal)
		_ = d.process.Wait()
	}
	d.process = nil
}

// PID is the id of the server's first process.
func (d *daemon) PID() int { return d.process.Process.Pid }

// Log returns what the server has logged.
func (d *daemon) Log() string {
	text, _ := os.ReadFile(filepath.Join(d.dir, "log"))
	return string(text)
}

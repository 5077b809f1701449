package main

import (
	"context"
	"encoding/pem"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"solitaire/bot/discordtest"
)

var binaryDir = filepath.Join(os.TempDir(), fmt.Sprint("solitaire-test-", os.Getpid()))

// realBinary is built as users build it: without the tests and without cgo.
var realBinary = sync.OnceValue(func() string {
	path := filepath.Join(binaryDir, "solitaire")
	build := exec.Command("go", "build", "-o", path, ".")
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	if output, err := build.CombinedOutput(); err != nil {
		panic(string(output))
	}
	return path
})

func TestMain(m *testing.M) {
	defer os.RemoveAll(binaryDir)
	m.Run()
}

// host is a folder, a stand-in and the real binary running between them. They
// speak TLS and HTTP/2, as the bot and Discord do.
type host struct {
	*discordtest.Server
	t       testing.TB
	dir     string
	wrapper []string // a program that runs the binary
	process *exec.Cmd
	log     *syncBuffer
}

func newHost(t testing.TB, options discordtest.Options) *host {
	options.IdentifiesResetAfter = 5 * time.Second // restarts by the hundred would be rationed
	lender := httptest.NewTLSServer(nil)           // has a certificate for loopback
	lender.Close()
	options.Certificates = lender.TLS.Certificates
	h := &host{Server: must(discordtest.Start(options)), t: t, dir: t.TempDir()}
	check(os.WriteFile(h.trusted(), pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: lender.Certificate().Raw}), 0o600))
	settings := "listen: 127.0.0.1:0\nlimits:\n  presses_per_minute: 1000000\n  hints_per_minute: 1000000\n"
	if _, timed := t.(*testing.B); timed {
		settings += "backups:\n  keep: 0\n" // a day's snapshot would be charged to whichever call it fell on
	}
	configAt(h.dir, settings)
	t.Cleanup(func() {
		h.stop(syscall.SIGKILL)
		if h.Close(); t.Failed() {
			t.Log(h.log)
		}
	})
	return h
}

func (h *host) database() string { return filepath.Join(h.dir, "solitaire.db") }
func (h *host) trusted() string  { return filepath.Join(h.dir, "trusted.pem") }

func (h *host) command() *exec.Cmd {
	args := append(h.wrapper, realBinary())
	command := exec.Command(args[0], args[1:]...)
	command.Dir, command.Env = h.dir, []string{"DISCORD_TOKEN= Bot " + h.Token() + "\n", "SOLITAIRE_API_URL=" + h.URL(), "SSL_CERT_FILE=" + h.trusted()}
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	return command
}

// start returns how long the bot took to be ready.
func (h *host) start() time.Duration { return h.startUntil("msg=ready") }

func (h *host) startUntil(logged string) time.Duration {
	h.process, h.log = h.command(), &syncBuffer{}
	h.process.Stderr = h.log
	began := time.Now()
	check(h.process.Start())
	eventually(h.t, "the bot logs "+logged, func() bool { return strings.Contains(h.log.String(), logged) })
	return time.Since(began)
}

func (h *host) stop(signal syscall.Signal) (exitCode int) {
	if h.process.ProcessState == nil {
		_ = syscall.Kill(-h.process.Process.Pid, signal)
		_ = h.process.Wait()
	}
	return h.process.ProcessState.ExitCode()
}

func (h *host) get(path string) (status int, body string) {
	address := regexp.MustCompile(`/metrics" address=(\S+)`).FindStringSubmatch(h.log.String())[1]
	request := must(http.NewRequestWithContext(context.Background(), http.MethodGet, "http://"+address+path, nil))
	request.Close = true
	response, err := http.DefaultClient.Do(request)
	check(err)
	defer response.Body.Close()
	return response.StatusCode, string(must(io.ReadAll(response.Body)))
}

func (h *host) metric(name string) float64 {
	_, body := h.get("/metrics")
	return must(strconv.ParseFloat(regexp.MustCompile(`(?m)^` + regexp.QuoteMeta(name) + ` (\S+)`).FindStringSubmatch(body)[1], 64))
}

package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"solitaire/bot/discordtest"
	"solitaire/storage"
	"solitaire/storage/postgres/pgtest"
)

var clusterPresses = flag.Int("presses", 400, "how many answers the tests of a cluster wait for")

// clusterSize keeps the quick tests small, since each process stocks its own deals.
func clusterSize() int {
	if *clusterPresses > 1000 {
		return 3
	}
	return 2
}

// cluster is real processes behind one stand-in.
type cluster struct {
	*discordtest.Server
	nodes []*host
}

// newCluster starts processes together, on the endpoint. With none, it starts one on the gateway.
func newCluster(t testing.TB, database string, endpoints int) *cluster {
	first := newHost(t, discordtest.Options{SizesOnly: true, NoRateLimits: true})
	c := &cluster{Server: first.Server, nodes: []*host{first}}
	for range endpoints - 1 {
		node := &host{Server: c.Server, t: t, dir: t.TempDir()}
		check(os.WriteFile(node.trusted(), must(os.ReadFile(first.trusted())), 0o600))
		t.Cleanup(func() {
			if node.stop(syscall.SIGKILL); t.Failed() {
				t.Log(node.log)
			}
		})
		c.nodes = append(c.nodes, node)
	}
	var urls []string
	for _, node := range c.nodes {
		settings := string(must(os.ReadFile(first.dir + "/config.yaml")))
		settings, _, _ = strings.Cut(settings, "database:")
		settings += fmt.Sprintf("database: %q\n", database)
		if endpoints > 0 {
			address := "127.0.0.1:" + pgtest.FreePort(t)
			urls = append(urls, "http://"+address+"/interactions")
			settings += "interactions:\n  listen: " + address + "\n"
		}
		configAt(node.dir, settings)
	}
	c.SetEndpoints(urls...)
	for _, node := range c.nodes {
		node.startUntil("")
	}
	for _, node := range c.nodes {
		eventually(t, "every process is ready", func() bool { return strings.Contains(node.log.String(), "msg=ready") })
	}
	return c
}

// load is players pressing as fast as they are answered.
type load struct {
	witnesses []*witness
	answered  atomic.Int64
	kills     atomic.Int64
	stop      func()

	mu       sync.Mutex
	failures map[string]int
}

func (c *cluster) startLoad(t *testing.T, players int, pause time.Duration) *load {
	l := &load{witnesses: newWitnesses(c.Server, players), failures: map[string]int{}}
	var playing sync.WaitGroup
	var stopping atomic.Bool
	for _, w := range l.witnesses {
		playing.Go(func() {
			// Each ends on an answer, so that they know how their game stands.
			for err := errNoBoard; (err != nil || !stopping.Load()) && t.Context().Err() == nil; time.Sleep(pause) {
				kills := l.kills.Load()
				err = w.act(t.Context())
				l.note(err, l.kills.Load() > kills)
			}
		})
	}
	l.stop = func() {
		stopping.Store(true)
		playing.Wait()
	}
	t.Cleanup(l.stop)
	return l
}

func (l *load) note(err error, amidKill bool) {
	if err == nil {
		l.answered.Add(1)
		return
	}
	if errors.Is(err, discordtest.ErrNoAnswer) || errors.Is(err, context.DeadlineExceeded) {
		err = fmt.Errorf("no answer (a process was killed meanwhile: %t)", amidKill)
	}
	l.mu.Lock()
	l.failures[err.Error()]++
	l.mu.Unlock()
	time.Sleep(100 * time.Millisecond)
}

// await waits for more answers, for as long as they keep coming.
func (l *load) await(t *testing.T, answers int) {
	for goal, now := l.answered.Load()+int64(answers), l.answered.Load(); now < goal; now = l.answered.Load() {
		eventually(t, "presses are answered", func() bool { return l.answered.Load() > now })
	}
}

func (l *load) audit(t *testing.T, c *cluster, database string) {
	l.stop()
	withStore(t, database, func(store storage.Store) {
		b := auditBooks(t, store, storage.ID(l.witnesses[0].Place.Guild))
		for _, w := range l.witnesses {
			w.audit(t, b.games)
		}
		t.Logf("%d boards shown, %v; deliveries %+v; without a board: %v", l.answered.Load(), b, c.EndpointStats(), l.failures)
	})
}

func TestAClusterLosesNothingAmidKillsAndRestarts(t *testing.T) {
	t.Parallel()
	server := pgtest.Start(t)
	database := server.Database(t)
	c, random := newCluster(t, database, clusterSize()), rand.New(rand.NewPCG(1, 2))
	c.SetDuplicates(0.1)
	l := c.startLoad(t, min(*clusterPresses/50, 48), 0)
	restarts := 0
	for round := 1; l.answered.Load() < int64(*clusterPresses); round++ {
		l.await(t, min(*clusterPresses/4, 2000))
		if round%2 == 0 && (round == 2 || round%10 == 0) {
			restartDatabase(t, c, server, restarts%2 == 0)
			restarts++
			continue
		}
		node := c.nodes[random.IntN(len(c.nodes))]
		node.stop(syscall.SIGKILL)
		l.kills.Add(1)
		if log := node.log.String(); strings.Contains(log, server.Password) || strings.Contains(log, "panic") {
			t.Error(log)
		}
		node.start()
	}
	t.Logf("%d kills, %d restarts of PostgreSQL", l.kills.Load(), restarts)
	l.audit(t, c, database)
	if strings.Contains(server.Log(), "deadlock") {
		t.Error(server.Log())
	}
}

// restartDatabase checks what a player and a health check are told meanwhile.
func restartDatabase(t *testing.T, c *cluster, server *pgtest.Server, crash bool) {
	if crash {
		server.Crash()
	} else {
		server.Stop()
	}
	health := func(want int) {
		for _, node := range c.nodes {
			eventually(t, "/healthz says "+http.StatusText(want), func() bool {
				status, body := node.get("/healthz")
				return status == want && (want == http.StatusOK || strings.Contains(body, "database"))
			})
		}
	}
	health(http.StatusServiceUnavailable)
	user := c.NewUser("Latecomer")
	reply, err := c.Client(user, c.DM(user)).Command(t.Context(), "play")
	if err != nil || !strings.Contains(reply.Message.Content, "saved games") {
		t.Errorf("without the database a player got %q, %v", reply.Message.Content, err)
	}
	server.Start(t)
	health(http.StatusOK)
}

func TestARollingRestartAnswersEveryPress(t *testing.T) {
	t.Parallel()
	database := pgtest.URL(t)
	c := newCluster(t, database, clusterSize())
	nodes, players, pause := c.nodes[:1], 4, 100*time.Millisecond // each process drains for three seconds
	if *clusterPresses > 1000 {
		nodes, players, pause = c.nodes, 24, 0
	}
	l := c.startLoad(t, players, pause)
	for _, node := range nodes {
		l.await(t, *clusterPresses/20)
		if code := node.stop(syscall.SIGTERM); code != 0 {
			t.Errorf("a process ended with %d", code)
		}
		node.start()
	}
	l.await(t, *clusterPresses/20)
	l.audit(t, c, database)
	if len(l.failures) > 0 || c.EndpointStats().Failed > 0 {
		t.Error("some presses got no board")
	}
}

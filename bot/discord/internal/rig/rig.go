// Package rig runs a connection against the stand-in, for the tests of the
// packages that make one up.
package rig

import (
	"bytes"
	"context"
	"errors"
	"flag"
	"fmt"
	"log/slog"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"solitaire/bot/discord"
	"solitaire/bot/discord/gateway"
	"solitaire/bot/discordtest"
	"solitaire/bot/discordtest/openapi"
)

// InteractionTokenPrefix starts every interaction token, on Discord and the stand-in alike.
const InteractionTokenPrefix = "aW50ZXJhY3Rpb246"

// Rig is a Conn running against the stand-in, and the Handler that it serves.
// Every rig checks at the end that no token leaked and nothing was refused.
type Rig struct {
	t        testing.TB
	Server   *discordtest.Server
	Place    discordtest.Place
	Player   *discordtest.Client
	Config   discord.Config
	Gateway  gateway.Timing // unless Config has a Source
	Commands []discord.Command
	Conn     *discord.Conn
	Stop     context.CancelFunc
	Ended    func() error // waits for Run

	ExpectRefusals bool
	plan           atomic.Pointer[func(*discord.Interaction) discord.Plan]

	mu       sync.Mutex
	log      bytes.Buffer
	outcomes map[string]int
}

func New(t testing.TB, opts discordtest.Options) *Rig {
	t.Helper()
	if !opts.SizesOnly {
		opts.Validator = openapi.FromEnv()
	}
	opts.IdentifyInterval, opts.StrictIdentify = identifyGap, true
	server, err := discordtest.Start(opts)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(server.Close)
	r := attach(t, server)
	r.Place = server.AddGuild()
	r.Player = server.Client(server.NewUser("Player"), r.Place)
	return r
}

const identifyGap = 20 * time.Millisecond

func attach(t testing.TB, server *discordtest.Server) *Rig {
	r := &Rig{t: t, Server: server, outcomes: map[string]int{}}
	r.Config = discord.Config{
		Token: server.Token(), APIURL: server.URL(),
		Log:    slog.New(slog.NewTextHandler(r, &slog.HandlerOptions{Level: slog.LevelDebug})),
		Timing: discord.Timing{Backoff: 10 * time.Millisecond, MaxBackoff: 80 * time.Millisecond},
		Observe: func(name, outcome string, _ time.Duration) {
			r.mu.Lock()
			defer r.mu.Unlock()
			r.outcomes[name+" "+outcome]++
		},
	}
	r.Gateway.IdentifyGap, r.Commands = identifyGap, testCommands()
	r.Respond(discord.Public, Board("dealt"))
	return r
}

// Running gives a rig that is ready, after any changes to its configuration.
func Running(t testing.TB, changes ...func(*discord.Config)) *Rig {
	t.Helper()
	r := New(t, discordtest.Options{})
	for _, change := range changes {
		change(&r.Config)
	}
	r.Launch().AwaitReady()
	return r
}

func (r *Rig) Launch() *Rig {
	r.t.Helper()
	config := r.Config
	if config.Source == nil {
		config.Source = gateway.New(r.Gateway)
	}
	conn, err := discord.New(config)
	if err != nil {
		r.t.Fatal(err)
	}
	ctx, stop := context.WithCancel(context.Background())
	done := make(chan error, 1)
	go func() { done <- conn.Run(ctx, r.Commands, r) }()
	r.Conn, r.Stop = conn, stop
	r.Ended = sync.OnceValue(func() error {
		select {
		case err := <-done:
			return err
		case <-time.After(10 * time.Second):
			r.t.Errorf("Run has not returned; log:\n%s", r.Logged())
			return nil
		}
	})
	r.t.Cleanup(func() {
		stop()
		said := fmt.Sprint(r.Ended(), r.Logged(), r.Observed())
		if strings.Contains(said, r.Config.Token) || strings.Contains(said, InteractionTokenPrefix) {
			r.t.Errorf("a token leaked: %s", said)
		}
		if refusals := r.Server.Refusals(); len(refusals) > 0 && !r.ExpectRefusals {
			r.t.Errorf("the stand-in refused: %v", refusals)
		}
	})
	return r
}

func (r *Rig) IsReady() bool {
	select {
	case <-r.Conn.Ready():
		return true
	default:
		return false
	}
}

func (r *Rig) AwaitReady() { r.t.Helper(); r.Eventually("ready", r.IsReady) }

func (r *Rig) Eventually(what string, holds func() bool) {
	r.t.Helper()
	for deadline := time.Now().Add(15 * time.Second); !holds(); time.Sleep(2 * time.Millisecond) {
		if time.Now().After(deadline) {
			r.t.Fatalf("never %s; gateway %+v; outcomes %v; guilds %v; log:\n%s", what, r.Server.GatewayStats(), r.Observed(), r.Conn.GuildIDs(), r.Logged())
		}
	}
}

func (r *Rig) AwaitOutcome(nameAndOutcome string, count int) {
	r.t.Helper()
	r.Eventually(fmt.Sprint("observed ", count, " × ", nameAndOutcome), func() bool { return r.Observed()[nameAndOutcome] == count })
}

func (r *Rig) Play() discordtest.Message {
	r.t.Helper()
	reply, err := r.Player.Command(r.t.Context(), "play")
	if err != nil {
		r.t.Fatalf("/play: %v; log:\n%s", err, r.Logged())
	}
	return reply.Message
}

func (r *Rig) Press(m discordtest.Message) discordtest.Reply {
	r.t.Helper()
	reply, err := r.Player.Press(r.t.Context(), m, "move")
	if err != nil {
		r.t.Fatalf("press: %v; log:\n%s", err, r.Logged())
	}
	return reply
}

// Inject gives the next requests on a route these faults, and counts all its requests.
func (r *Rig) Inject(route discordtest.Route, faults ...discordtest.Fault) *atomic.Int64 {
	var seen atomic.Int64
	r.Server.SetFault(func(req discordtest.Request) discordtest.Fault {
		if req.Route == route {
			if n := int(seen.Add(1)); n <= len(faults) {
				return faults[n-1]
			}
		}
		return discordtest.Fault{}
	})
	return &seen
}

func (r *Rig) Write(line []byte) (int, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.log.Write(line)
}

func (r *Rig) Logged() string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.log.String()
}

func (r *Rig) Observed() map[string]int {
	r.mu.Lock()
	defer r.mu.Unlock()
	return maps.Clone(r.outcomes)
}

// Together runs all the cases at once: they mostly wait, and t.Parallel runs only one a core.
func Together[Case any](t *testing.T, cases map[string]Case, run func(*testing.T, Case)) {
	var all sync.WaitGroup
	for name, c := range cases {
		all.Go(func() { t.Run(name, func(t *testing.T) { run(t, c) }) })
	}
	all.Wait()
}

// Front puts a proxy before the stand-in's REST API, for faults that the stand-in lacks.
func (r *Rig) Front() *http.ServeMux {
	target, err := url.Parse(r.Server.URL())
	if err != nil {
		r.t.Fatal(err)
	}
	proxy := httputil.NewSingleHostReverseProxy(target)
	proxy.ErrorHandler = func(w http.ResponseWriter, _ *http.Request, _ error) { w.WriteHeader(http.StatusBadGateway) }
	mux := http.NewServeMux()
	mux.Handle("/", proxy)
	server := httptest.NewServer(mux)
	r.t.Cleanup(server.Close)
	r.Config.APIURL = server.URL + "/"
	return mux
}

// Contents lists the text of what a client sees.
func Contents(c *discordtest.Client) (seen []string) {
	for _, m := range c.Messages() {
		seen = append(seen, m.Content)
	}
	return seen
}

// WantFatal checks that an error is fatal, and what it advises.
func WantFatal(t *testing.T, err error, advice string) {
	t.Helper()
	if !errors.Is(err, discord.ErrFatal) || !strings.Contains(err.Error(), advice) {
		t.Errorf("got %v, want ErrFatal with %q", err, advice)
	}
}

// Clock is real time that a test can make jump, for a stand-in's Options.Now.
type Clock struct{ skipped atomic.Int64 }

// Now includes the jumps.
func (c *Clock) Now() time.Time { return time.Now().Add(time.Duration(c.skipped.Load())).Round(0) }

// Skip jumps, forward or back.
func (c *Clock) Skip(d time.Duration) { c.skipped.Add(int64(d)) }

// Answered counts the interactions that have ended, with any name and outcome.
func (r *Rig) Answered() (n int) {
	for _, count := range r.Observed() {
		n += count
	}
	return n
}

// AwaitAnswered waits until so many interactions have ended.
func (r *Rig) AwaitAnswered(n int) {
	r.t.Helper()
	r.Eventually(fmt.Sprint("answered ", n), func() bool { return r.Answered() == n })
}

// Twin gives another process of the same bot, not yet launched.
func (r *Rig) Twin() *Rig {
	twin := attach(r.t, r.Server)
	twin.Place, twin.Player = r.Place, r.Player
	return twin
}

// Main runs more tests at once than there are cores, since they mostly wait.
func Main(m *testing.M) {
	_ = flag.Set("test.parallel", "6") // the command line, which is parsed later, overrides it
	m.Run()
}

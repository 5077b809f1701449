package endpoint_test

import (
	stdcmp "cmp"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"solitaire/bot/discord"
	"solitaire/bot/discord/endpoint"
	"solitaire/bot/discord/internal/rig"
	"solitaire/bot/discordtest"
)

func TestMain(m *testing.M) { rig.Main(m) }

// serve has a rig listen on loopback, and gives its URL.
func serve(t *testing.T, r *rig.Rig, timing endpoint.Timing) string {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	timing.Drain = stdcmp.Or(timing.Drain, 10*time.Millisecond)
	r.Config.Source = endpoint.New(listener, timing)
	return "http://" + listener.Addr().String() + "/interactions"
}

// fleet launches several processes at once behind one stand-in.
func fleet(t *testing.T, count int, timing endpoint.Timing) (processes []*rig.Rig, urls []string) {
	t.Helper()
	processes = []*rig.Rig{rig.New(t, discordtest.Options{})}
	for len(processes) < count {
		processes = append(processes, processes[0].Twin())
	}
	for _, r := range processes {
		urls = append(urls, serve(t, r, timing))
	}
	processes[0].Server.SetEndpoints(urls...)
	for _, r := range processes {
		r.Launch()
	}
	for _, r := range processes {
		r.AwaitReady()
	}
	if err := processes[0].Server.WaitReady(t.Context()); err != nil {
		t.Fatal(err)
	}
	return processes, urls
}

func TestEveryKindOfAnswerGoesByTheCallback(t *testing.T) {
	t.Parallel()
	processes, urls := fleet(t, 1, endpoint.Timing{})
	r := processes[0]
	if err := r.Server.Probe(t.Context(), urls[0]); err != nil {
		t.Error(err)
	}
	pressed := r.Play()
	r.Answer(discord.Response{Delivery: discord.Update, Message: rig.Board("moved"), Choices: []discord.Choice{{Name: "a", Value: "a"}}})
	if reply := r.Press(pressed); !reply.Updated {
		t.Errorf("answered %+v", reply)
	}
	if choices, err := r.Player.Autocomplete(t.Context(), "play", "moves", ""); err != nil || len(choices) != 1 {
		t.Errorf("suggested %v, %v", choices, err)
	}
	finish := r.Occupy()
	r.Eventually("sent the 202 at the deferral", func() bool { return r.Server.EndpointStats().Accepted == 4 })
	finish()
	if n := r.Server.GatewayStats().Connections; n != 0 || !r.Conn.Connected() || strings.Contains(r.Logged(), "WARN") {
		t.Errorf("%d gateway connections; log:\n%s", n, r.Logged())
	}
}

func TestBadRequestsAreTurnedAway(t *testing.T) {
	t.Parallel()
	processes, urls := fleet(t, 1, endpoint.Timing{})
	forged := http.Header{
		"X-Signature-Timestamp": {strconv.FormatInt(time.Now().Unix(), 10)},
		"X-Signature-Ed25519":   {strings.Repeat("ab", 64)},
	}
	huge := strings.Repeat(" ", 300<<10)
	for name, c := range map[string]struct {
		method, path string
		body         io.Reader
		status       int
	}{
		"a forged press":      {"POST", "", strings.NewReader(`{"type":3,"id":"5","token":"t","user":{"id":"6"}}`), 401},
		"too large":           {"POST", "", strings.NewReader(huge), 413},
		"a visit by browser":  {"GET", "", nil, 405},
		"a mistyped location": {"POST", "/x", nil, 404},
	} {
		req, _ := http.NewRequestWithContext(t.Context(), c.method, urls[0]+c.path, c.body)
		req.Header = forged.Clone()
		req.Header.Set("Expect", "100-continue")
		resp, err := http.DefaultClient.Do(req)
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		resp.Body.Close()
		if resp.StatusCode != c.status {
			t.Errorf("%s: status %d, want %d", name, resp.StatusCode, c.status)
		}
	}

	// A body of unknown length is not read to its end.
	sent := io.MultiReader(strings.NewReader(strings.Repeat(" ", 32<<20)))
	address, _ := url.Parse(urls[0])
	conn, err := net.Dial("tcp", address.Host)
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	req, _ := http.NewRequestWithContext(t.Context(), "POST", urls[0], sent)
	req.Header = forged
	if req.Write(conn) == nil {
		t.Error("all of 32 MiB was read")
	}

	if outcomes := processes[0].Observed(); len(outcomes) != 0 {
		t.Errorf("reached the bot: %v", outcomes)
	}
}

func TestASilentClientIsCutOff(t *testing.T) {
	t.Parallel()
	_, urls := fleet(t, 1, endpoint.Timing{})
	address, _ := url.Parse(urls[0])
	conn, err := net.Dial("tcp", address.Host)
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	fmt.Fprint(conn, "POST /interactions HTTP/1.1\r\n")
	_ = conn.SetReadDeadline(time.Now().Add(time.Minute))
	if _, err := io.ReadAll(conn); err != nil {
		t.Error(err)
	}
}

func TestSignaturesAgeByDiscordsClock(t *testing.T) {
	var clock rig.Clock
	clock.Skip(-24 * time.Hour)
	r := rig.New(t, discordtest.Options{Now: clock.Now})
	r.Server.SetEndpoints(serve(t, r, endpoint.Timing{}))
	r.Launch().AwaitReady()
	r.Play()
	r.AwaitAnswered(1)
	clock.Skip(72 * time.Hour)
	// A timestamp alone proves nothing, so some response must show the new time first.
	if _, err := r.Conn.Post(t.Context(), discord.ID(r.Place.Channel), "", rig.Board("post")); err != nil {
		t.Fatal(err)
	}
	r.Play()
}

func TestAMissingEndpointURLIsReported(t *testing.T) {
	r := rig.New(t, discordtest.Options{})
	serve(t, r, endpoint.Timing{})
	r.Launch().AwaitReady()
	if log := r.Logged(); !strings.Contains(log, "the app has no endpoint URL") {
		t.Errorf("log:\n%s", log)
	}
}

func TestServersAreLearntByListing(t *testing.T) {
	t.Parallel()
	r := rig.New(t, discordtest.Options{})
	want := []discordtest.ID{r.Place.Guild}
	for range 250 {
		want = append(want, r.Server.AddGuild().Guild)
	}
	r.Server.SetEndpoints(serve(t, r, endpoint.Timing{Listing: time.Millisecond}))
	r.Inject(discordtest.RouteGuilds, discordtest.Fault{}, discordtest.Fault{Status: 502}) // at the second page
	r.Launch().AwaitReady()
	if actual := r.Conn.GuildIDs(); fmt.Sprint(actual) != fmt.Sprint(want) {
		t.Errorf("at Ready, in guilds %v", actual)
	}
	r.Server.RemoveBot(r.Place)
	r.AwaitGuilds(want[1:]...)
	if r.Server.Invalid() != 0 {
		t.Errorf("%d refused requests", r.Server.Invalid())
	}
	r.Server.RevokeToken()
	rig.WantFatal(t, r.Ended(), "Reset Token")
}

func TestANewServerIsSeenBeforeTheNextListing(t *testing.T) {
	t.Parallel()
	processes, _ := fleet(t, 1, endpoint.Timing{})
	r := processes[0]
	botless, joined := r.Server.AddBotlessGuild(), r.Server.AddGuild()
	for place, want := range map[discordtest.Place]bool{botless: false, joined: true} {
		if got, err := r.Conn.InGuild(t.Context(), discord.ID(place.Guild)); got != want || err != nil {
			t.Errorf("InGuild = %v, %v; want %v", got, err, want)
		}
	}
	r.AwaitGuilds(r.Place.Guild, joined.Guild)
}

func TestADuplicateInTwoProcessesIsAnsweredOnce(t *testing.T) {
	t.Parallel()
	const commands = 20
	processes, _ := fleet(t, 2, endpoint.Timing{})
	a, b := processes[0], processes[1]
	response := discord.Response{Delivery: discord.Public, Message: rig.Board("card"), Then: &discord.Response{Message: rig.Board("board")}}
	a.Answer(response)
	b.Answer(response)
	a.Server.SetDuplicates(1)
	for n := range commands {
		a.Play()
		a.AwaitAnswered(n + 1)
		b.AwaitAnswered(n + 1)
	}
	if shown := rig.Contents(a.Player); !slices.Equal(shown, slices.Repeat([]string{"card", "board"}, commands)) {
		t.Errorf("shown: %q", shown)
	}
	if n := a.Observed()["test duplicate"] + b.Observed()["test duplicate"]; n != commands || strings.Contains(a.Logged()+b.Logged(), "WARN msg=\"an") {
		t.Errorf("%d duplicates; logs:\n%s%s", n, a.Logged(), b.Logged())
	}
}

func TestARollingRestartLosesNoPress(t *testing.T) {
	t.Parallel()
	const players = 4
	processes, urls := fleet(t, 3, endpoint.Timing{Drain: 100 * time.Millisecond})
	server := processes[0].Server
	var runs, presses atomic.Int64
	boards := make([]discordtest.Message, players)
	for i := range boards {
		boards[i] = processes[0].Play()
	}
	for _, r := range processes {
		r.SetWork(discord.Update, func(context.Context) (discord.Response, error) {
			runs.Add(1)
			time.Sleep(20 * time.Millisecond) // so that presses are always in flight
			return discord.Response{Delivery: discord.Update, Message: discord.Message{Content: "moved"}}, nil
		})
	}

	var done atomic.Bool
	var playing sync.WaitGroup
	for _, board := range boards {
		playing.Go(func() {
			for !done.Load() {
				presses.Add(1)
				if _, err := processes[0].Player.Press(t.Context(), board, "move"); err != nil {
					t.Error(err)
				}
			}
		})
	}
	for i, r := range processes {
		r.Stop()
		if err := r.Ended(); err != nil || r.Conn.Connected() {
			t.Errorf("ended with %v", err)
		}
		urls[i] = serve(t, r, endpoint.Timing{})
		r.Launch().AwaitReady()
		server.SetEndpoints(urls...)
	}
	done.Store(true)
	playing.Wait()
	if stats := server.EndpointStats(); stats.Failed != 0 || stats.Passed == 0 || runs.Load() != presses.Load() {
		t.Errorf("%d presses, %d runs, %+v", presses.Load(), runs.Load(), stats)
	}
}

func TestProcessesThatRegisterAtOnceAllLearnTheCommands(t *testing.T) {
	first := rig.New(t, discordtest.Options{})
	processes := []*rig.Rig{first, first.Twin(), first.Twin()}
	refused := make(chan struct{})
	first.Server.SetFault(func(req discordtest.Request) discordtest.Fault {
		if req.Method == http.MethodPut {
			<-refused
		}
		return discordtest.Fault{}
	})
	for _, r := range processes {
		serve(t, r, endpoint.Timing{})
		r.Launch()
	}
	first.Eventually("over the route's limit", func() bool {
		return slices.ContainsFunc(processes, func(r *rig.Rig) bool { return strings.Contains(r.Logged(), "could not register") })
	})
	close(refused)
	for _, r := range processes {
		r.Eventually("given the ids", func() bool { return r.Conn.Mention("play") != "/play" })
		if mention := r.Conn.Mention("play"); mention != "</play:"+first.Server.Commands()[0].ID.String()+">" {
			t.Errorf("mentions %s", mention)
		}
	}
}

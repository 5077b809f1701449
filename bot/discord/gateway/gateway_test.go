package gateway_test

import (
	"context"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"solitaire/bot/discord"
	"solitaire/bot/discord/internal/rig"
	"solitaire/bot/discordtest"
)

func closeWith(code int) func(*discordtest.Server) {
	return func(s *discordtest.Server) { s.CloseGateway(code) }
}

func TestReconnects(t *testing.T) {
	t.Parallel()
	type fault struct {
		inject              func(*discordtest.Server)
		then                []discordtest.Handshake
		identifies, resumes int
	}
	drop := (*discordtest.Server).DropGateway
	then := func(h ...discordtest.Handshake) []discordtest.Handshake { return h }
	rig.Together(t, map[string]fault{
		"drop":                      {drop, nil, 1, 1},
		"op 7":                      {(*discordtest.Server).RequestReconnect, nil, 1, 1},
		"op 9, resumable":           {func(s *discordtest.Server) { s.InvalidateSessions(true) }, nil, 1, 1},
		"op 9":                      {func(s *discordtest.Server) { s.InvalidateSessions(false) }, nil, 2, 0},
		"4000":                      {closeWith(4000), nil, 1, 1},
		"4008":                      {closeWith(4008), nil, 1, 1},
		"4007":                      {closeWith(4007), nil, 2, 0},
		"4009":                      {closeWith(4009), nil, 2, 0},
		"op 7 for hello":            {drop, then(discordtest.ReconnectForHello), 1, 1},
		"op 7 for RESUMED":          {drop, then(discordtest.ReconnectForReady), 1, 1},
		"op 9 for RESUMED":          {drop, then(discordtest.InvalidForReady), 2, 0},
		"op 11 for hello":           {drop, then(discordtest.AckBeforeHello), 1, 1},
		"op 11 for RESUMED":         {drop, then(discordtest.AckBeforeReady), 1, 1},
		"resuming keeps on failing": {drop, slices.Repeat(then(discordtest.ReconnectForHello), 3), 2, 0},
	}, func(t *testing.T, f fault) {
		r := rig.Running(t)
		r.Server.QueueHandshakes(f.then...)
		f.inject(r.Server)
		r.Eventually("back", func() bool {
			stats := r.Server.GatewayStats()
			return stats.Identifies == f.identifies && stats.Resumes == f.resumes && stats.Open == 1 && r.Conn.Connected()
		})
		r.Play()
		if stray := r.Server.GatewayStats().StrayResumes; stray != 0 {
			t.Errorf("%d resumes ignored resume_gateway_url", stray)
		}
	})
}

func TestFirstHandshakeGoesWrong(t *testing.T) {
	t.Parallel()
	rig.Together(t, map[string]discordtest.Handshake{
		"no hello": discordtest.NoHello, "no READY": discordtest.NoReady,
		"op 7 for hello": discordtest.ReconnectForHello, "op 7 for READY": discordtest.ReconnectForReady,
		"op 11 for hello": discordtest.AckBeforeHello, "op 11 for READY": discordtest.AckBeforeReady,
		"op 9 for READY": discordtest.InvalidForReady,
	}, func(t *testing.T, h discordtest.Handshake) {
		r := rig.New(t, discordtest.Options{})
		r.Gateway.Handshake = 500 * time.Millisecond
		r.Server.QueueHandshakes(h)
		r.Launch().AwaitReady()
		r.Play()
	})
}

func TestSilenceIsNoticedAndMissedPressesAreReplayed(t *testing.T) {
	t.Parallel()
	r := rig.New(t, discordtest.Options{HeartbeatInterval: 200 * time.Millisecond})
	r.Launch().AwaitReady()
	r.Eventually("past two heartbeats", func() bool { return r.Server.GatewayStats().Heartbeats > 3 })
	r.Server.SilenceGateway()
	r.Play()
	r.AwaitOutcome("test deferred", 1)
	if stats := r.Server.GatewayStats(); stats.Identifies != 1 || stats.Resumes == 0 {
		t.Errorf("want a resume, got %+v", stats)
	}
	r.AwaitGuilds(r.Place.Guild)
}

func TestFatalFaultsEndRunWithAdvice(t *testing.T) {
	t.Parallel()
	type fault struct {
		inject func(*discordtest.Server)
		advice string
	}
	rig.Together(t, map[string]fault{
		"token reset": {(*discordtest.Server).RevokeToken, "Reset Token"},
		"4010":        {closeWith(4010), "start the bot again"},
		"4011":        {closeWith(4011), "more shards"},
		"4012":        {closeWith(4012), "upgrade the bot"},
		"4013":        {closeWith(4013), "intent"},
		"4014":        {closeWith(4014), "intent"},
	}, func(t *testing.T, f fault) {
		r := rig.Running(t)
		f.inject(r.Server)
		rig.WantFatal(t, r.Ended(), f.advice)
		if n := r.Server.GatewayStats().Connections; n != 1 || r.Conn.Connected() {
			t.Errorf("%d connections, connected %v", n, r.Conn.Connected())
		}
	})
	t.Run("wrong token", func(t *testing.T) {
		r := rig.New(t, discordtest.Options{})
		r.Config.Token, r.ExpectRefusals = "not.the.token", true
		rig.WantFatal(t, r.Launch().Ended(), "DISCORD_TOKEN")
	})
}

func TestOutageAtStartIsRetried(t *testing.T) {
	for _, route := range []discordtest.Route{discordtest.RouteGatewayBot, discordtest.RouteApplication} {
		r := rig.New(t, discordtest.Options{})
		requests := r.Inject(route, discordtest.Fault{Status: 503, NotJSON: true}, discordtest.Fault{Status: 502},
			discordtest.Fault{Status: 403, Code: 40333}, discordtest.Fault{Status: 403, NotJSON: true},
			discordtest.Fault{Status: 429, RetryAfter: 30 * time.Millisecond})
		r.Launch().AwaitReady()
		if requests.Load() < 6 {
			t.Errorf("%s: ready after %d requests", route, requests.Load())
		}
	}
}

func TestShardsStartWithinLimitsAndGrow(t *testing.T) {
	r := rig.New(t, discordtest.Options{Shards: 4, MaxConcurrency: 2})
	places := []discordtest.Place{r.Place, r.Server.GroupDM()}
	for range 12 {
		time.Sleep(time.Millisecond) // a guild's shard follows from its age
		places = append(places, r.Server.AddGuild())
	}
	guildIDs := []discordtest.ID{r.Place.Guild}
	for _, place := range places[2:] {
		guildIDs = append(guildIDs, place.Guild)
	}
	// A shard that claimed another's guilds would drop them from the set.
	assertServed := func(identifyCount int) {
		t.Helper()
		r.Eventually("connected", func() bool { return r.Server.GatewayStats().Identifies >= identifyCount && r.Conn.Connected() })
		for _, place := range places {
			r.Player.Place = place
			r.Play()
		}
		r.AwaitGuilds(guildIDs...)
	}
	r.Launch().AwaitReady()
	assertServed(4)

	// No session hears of these removals, so only the new shards' lists can show them.
	r.Server.SilenceGateway()
	for _, place := range places[2:7] {
		r.Server.RemoveBot(place)
	}
	guildIDs = slices.Delete(guildIDs, 1, 6)
	r.Server.SetShards(5)
	assertServed(9)
}

func TestIdentifiesAreRationed(t *testing.T) {
	t.Parallel()
	const wait = 300 * time.Millisecond
	rig.Together(t, map[string]discordtest.Options{
		"after a crash loop":     {IdentifiesLeft: 900},
		"with only the reserve":  {IdentifiesLeft: 50, IdentifiesResetAfter: wait},
		"with none left for now": {IdentifiesLeft: -1, IdentifiesResetAfter: wait},
	}, func(t *testing.T, opts discordtest.Options) {
		start := time.Now()
		r := rig.New(t, opts)
		r.Gateway.Ration = time.Hour
		if opts.IdentifiesResetAfter == 0 {
			r.Gateway.Ration = wait
		}
		r.Launch().AwaitReady()
		if took := time.Since(start); took < wait {
			t.Errorf("identified after only %v", took)
		}
	})
	t.Run("when every identify is refused", func(t *testing.T) {
		// Refused identifies leave Discord's count as it was, so only the process's own stops this.
		r := rig.New(t, discordtest.Options{})
		r.Config.Timing = discord.Timing{Backoff: time.Microsecond, MaxBackoff: time.Microsecond}
		r.Gateway.IdentifyGap = time.Microsecond
		r.Server.QueueHandshakes(slices.Repeat([]discordtest.Handshake{discordtest.InvalidForReady}, 200)...)
		r.Launch().Eventually("rationed", func() bool { return strings.Contains(r.Logged(), "unusually often") })
		if n := r.Server.GatewayStats().Identifies; n != 100 {
			t.Errorf("%d identifies before rationing, want 100", n)
		}
	})
}

func TestGuildIDs_FollowEventsAndOutlastOutages(t *testing.T) {
	r := rig.New(t, discordtest.Options{})
	down := r.Server.AddGuild()
	r.Server.Outage(down)
	r.Launch().AwaitReady()
	r.AwaitGuilds(r.Place.Guild, down.Guild)

	later := r.Server.AddGuild()
	r.Server.Outage(later)
	r.Server.AddBot(down)
	r.Server.RemoveBot(down)
	r.Play() // which the gateway delivers after those events
	r.AwaitGuilds(r.Place.Guild, later.Guild)
}

func TestNoGoroutineOutlivesRun(t *testing.T) {
	ours := func() (stacks []string) {
		all := make([]byte, 4<<20)
		for stack := range strings.SplitSeq(string(all[:runtime.Stack(all, true)]), "\n\n") {
			if !strings.Contains(stack, "testing.tRunner") &&
				(strings.Contains(stack, "discordgo") || strings.Contains(stack, "bot/discord.") || strings.Contains(stack, "discord/gateway.") || strings.Contains(stack, "persistConn")) {
				stacks = append(stacks, stack)
			}
		}
		return stacks
	}
	r := rig.New(t, discordtest.Options{})
	r.Server.QueueHandshakes(discordtest.ReconnectForHello, discordtest.ReconnectForReady, discordtest.InvalidForReady, discordtest.AckBeforeReady)
	r.Launch().AwaitReady()
	r.Play()
	// Stop in the middle of a handshake that would take 15 s to time out.
	r.Server.QueueHandshakes(discordtest.NoHello)
	r.Server.InvalidateSessions(false)
	r.Eventually("dialled again", func() bool { return r.Server.GatewayStats().Connections == 5 })
	r.Stop()
	if err := r.Ended(); err != nil {
		t.Error(err)
	}
	defer func() {
		if t.Failed() {
			t.Log(strings.Join(ours(), "\n\n"))
		}
	}()
	r.Eventually("rid of its goroutines", func() bool { return len(ours()) == 0 && r.Server.GatewayStats().Open == 0 })
}

func TestReplayedInteractionsActOnlyIfTheyCanBeAnswered(t *testing.T) {
	var clock rig.Clock
	r := rig.New(t, discordtest.Options{Now: clock.Now})
	r.Launch().AwaitReady()
	runs := r.Count(discord.Public)
	r.Server.QueueHandshakes(discordtest.LateReady)
	r.Server.DropGateway()
	gone, cancel := context.WithCancel(t.Context())
	cancel()
	for range 3 {
		_, _ = r.Player.Command(gone, "play")
	}
	clock.Skip(time.Minute) // of which the bot hears nothing before the replay
	r.Eventually("resumed", func() bool {
		r.Server.EndGatewayOutage()
		return r.Server.GatewayStats().Resumes == 1
	})
	r.AwaitOutcome("test expired", 3)
	if m := r.Play(); m.Content != "1" || runs.Load() != 1 {
		t.Errorf("%d runs; answered %+v", runs.Load(), m)
	}
}

func TestAnOutageIsWaitedOutWithHeartbeats(t *testing.T) {
	t.Parallel()
	r := rig.New(t, discordtest.Options{HeartbeatInterval: 500 * time.Millisecond})
	r.Gateway.Handshake = time.Second
	r.Server.QueueHandshakes(discordtest.LateReady)
	r.Launch().Eventually("past the handshake's time", func() bool { return r.Server.GatewayStats().Heartbeats > 4 })
	if r.Conn.Connected() || !strings.Contains(r.Logged(), "not yet given a session") {
		t.Errorf("connected %v; log:\n%s", r.Conn.Connected(), r.Logged())
	}
	r.Server.EndGatewayOutage()
	r.AwaitReady()
	if stats := r.Server.GatewayStats(); stats.Connections != 1 || stats.Identifies != 1 {
		t.Errorf("hung up: %+v", stats)
	}
}

// Closing a discordgo session takes a second, which the next link must not wait
// for. The best of several tries leaves room for a loaded machine.
func TestARoutineReconnectWaitsForNothing(t *testing.T) {
	for range 5 {
		r := rig.Running(t, func(c *discord.Config) { c.Timing.Backoff, c.Timing.MaxBackoff = time.Hour, time.Hour })
		start := time.Now()
		r.Server.RequestReconnect()
		r.Eventually("resumed", func() bool { return r.Server.GatewayStats().Resumes == 1 })
		if took := time.Since(start); took < time.Second {
			t.Log("resumed in", took)
			return
		}
	}
	t.Error("every resume took over a second")
}

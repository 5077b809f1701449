package discord_test

import (
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"solitaire/bot/discord"
	"solitaire/bot/discord/internal/rig"
	"solitaire/bot/discordtest"
)

func TestA429ThatOutlastsTheFirstResponseIsDeferred(t *testing.T) {
	t.Parallel()
	const wait = 3200 * time.Millisecond
	r := rig.Running(t)
	pressed := r.Play()
	r.Respond(discord.Update, rig.Board("moved"))
	r.Inject(discordtest.RouteCallback, discordtest.Fault{Status: 429, RetryAfter: wait})
	start := time.Now()
	if reply := r.Press(pressed); !reply.Deferred || reply.Message.Content != "moved" || time.Since(start) < wait {
		t.Errorf("after %v: %+v", time.Since(start), reply)
	}
}

func TestTheLimitOnOldMessagesIsRememberedForTheirChannel(t *testing.T) {
	t.Parallel()
	r, skip := stopped(t)
	first, second := r.Play(), r.Play()
	skip(2 * time.Hour)
	fresh := r.Play()
	r.Respond(discord.Update, rig.Board("moved"))
	var limited atomic.Bool
	limited.Store(true)
	r.Server.SetFault(func(req discordtest.Request) discordtest.Fault {
		if req.Files > 0 && limited.CompareAndSwap(true, false) {
			return discordtest.Fault{Status: 429, Code: 30046, RetryAfter: 4 * time.Second}
		}
		return discordtest.Fault{}
	})
	var waiting sync.WaitGroup
	defer waiting.Wait()
	deferrals := make(chan bool, 2)
	press := func(m discordtest.Message) {
		reply, err := r.Player.Press(t.Context(), m, "move")
		deferrals <- err == nil && reply.Deferred
	}
	waiting.Go(func() { press(first) })
	r.Eventually("refused", func() bool { return r.Server.Invalid() == 1 })
	if r.Press(fresh).Deferred {
		t.Error("a new message waited for the limit on old ones")
	}
	press(second)
	if one, other := <-deferrals, <-deferrals; !one || !other {
		t.Error("an old message did not wait for the limit")
	}
}

func TestALimitOnTheAddressIsRememberedAndNothingActs(t *testing.T) {
	rig.Together(t, map[string]discordtest.Fault{
		"global":     {Status: 429, RetryAfter: time.Minute, Global: true},
		"Cloudflare": {Status: 429, RetryAfter: time.Minute, NotJSON: true},
	}, func(t *testing.T, ban discordtest.Fault) {
		r, skip := stopped(t)
		runs := r.Count(discord.Public)
		r.Server.SetFault(func(discordtest.Request) discordtest.Fault { return ban })
		for n := range 5 {
			go func() { _, _ = r.Player.Command(t.Context(), "play") }()
			r.AwaitAnswered(n + 1)
		}
		if _, err := r.Conn.Post(t.Context(), discord.ID(r.Place.Channel), "", rig.Board("table")); err == nil {
			t.Error("posted")
		}
		if r.Server.Invalid() != 1 || runs.Load() != 1 || r.Observed()["test expired"] != 4 {
			t.Errorf("%d refused requests, %d runs, outcomes %v", r.Server.Invalid(), runs.Load(), r.Observed())
		}
		r.Server.SetFault(nil)
		skip(time.Minute)
		r.Play()
	})
}

func TestTheBotsGlobalLimitHoldsUpNoAnswer(t *testing.T) {
	r := rig.Running(t)
	r.Inject(discordtest.RouteChannelMessages, discordtest.Fault{Status: 429, RetryAfter: time.Minute, Global: true})
	for _, place := range []discordtest.Place{r.Place, r.Server.AddGuild()} {
		if _, err := r.Conn.Post(t.Context(), discord.ID(place.Channel), "", rig.Board("table")); err == nil {
			t.Error("posted")
		}
	}
	r.Play()
	if n := r.Server.Invalid(); n != 1 {
		t.Errorf("%d refused requests", n)
	}
}

func TestShortRefusalsAreNotHammered(t *testing.T) {
	t.Parallel()
	r := rig.Running(t)
	r.Server.SetFault(func(discordtest.Request) discordtest.Fault {
		return discordtest.Fault{Status: 429, RetryAfter: time.Millisecond}
	})
	go func() { _, _ = r.Player.Command(t.Context(), "play") }()
	r.AwaitAnswered(1)
	if n := r.Server.Invalid(); n > 4 {
		t.Errorf("one command made %d refused requests", n)
	}
}

package discord_test

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"solitaire/bot/discord"
	"solitaire/bot/discord/internal/rig"
	"solitaire/bot/discordtest"
)

func transientFaults() map[string][]discordtest.Fault {
	return map[string][]discordtest.Fault{
		"429":                {{Status: 429, RetryAfter: 200 * time.Millisecond}},
		"global 429":         {{Status: 429, RetryAfter: 200 * time.Millisecond, Global: true}},
		"429 in HTML":        {{Status: 429, RetryAfter: time.Second, NotJSON: true}},
		"5xx":                {{Status: 500}, {Status: 502, NotJSON: true}, {Status: 503}},
		"Cloudflare":         {{Status: 403, Code: 40333}},
		"drop":               {{Drop: true}, {Drop: true}},
		"hang":               {{Hang: true}},
		"502 after effect":   {{Status: 502, AfterEffect: true}},
		"drop after effect":  {{Drop: true, AfterEffect: true}},
		"hang after effect":  {{Hang: true, AfterEffect: true}},
		"retry loses answer": {{Status: 500}, {Drop: true, AfterEffect: true}},
	}
}

func TestAnswersOutlastTransientFaults(t *testing.T) {
	t.Parallel()
	routes := map[string]discordtest.Route{"callback": discordtest.RouteCallback, "edit": discordtest.RouteOriginal}
	rig.Together(t, routes, func(t *testing.T, route discordtest.Route) {
		rig.Together(t, transientFaults(), func(t *testing.T, faults []discordtest.Fault) {
			r := rig.Running(t, func(c *discord.Config) { c.Timing.Deliver = 3 * time.Second })
			pressed := r.Play()
			r.AwaitOutcome("test ok", 1)
			r.Respond(discord.Update, rig.Board("moved"))
			var callbacks, requests atomic.Int64
			r.Server.SetFault(func(req discordtest.Request) discordtest.Fault {
				if req.Route == route {
					if n := int(requests.Add(1)); n <= len(faults) {
						return faults[n-1]
					}
				} else if req.Route == discordtest.RouteCallback && callbacks.Add(1) == 1 {
					return discordtest.Fault{Status: 500} // which leads to an edit
				}
				return discordtest.Fault{}
			})
			start := time.Now()
			r.Press(pressed)
			if route == discordtest.RouteCallback && faults[0].AfterEffect {
				r.AwaitOutcome("test ok", 2) // the upload had arrived, and is not repeated
			} else {
				r.AwaitOutcome("test deferred", 1)
			}
			if took := time.Since(start); took < faults[0].RetryAfter {
				t.Errorf("retried after %v", took)
			}
			if shown := r.Player.Messages(); len(shown) != 1 || shown[0].Content != "moved" || len(shown[0].Attachments) != 1 {
				t.Errorf("shown: %+v", shown)
			}
		})
	})
}

func TestHopelessAnswersAreGivenUp(t *testing.T) {
	type hopeless struct {
		skip         time.Duration // by the stand-in's clock, while the bot works
		deferFirst   bool
		fault        discordtest.Fault
		fewest, most int64 // requests after the work
	}
	rig.Together(t, map[string]hopeless{
		"10062":                   {skip: 4 * time.Second, fewest: 1, most: 1},
		"dead token":              {skip: 16 * time.Minute, deferFirst: true, fewest: 1, most: 1},
		"429 beyond the deadline": {fault: discordtest.Fault{Status: 429, RetryAfter: time.Minute}, fewest: 2, most: 2},
		"endless 502":             {fault: discordtest.Fault{Status: 502}, fewest: 2, most: 12},
	}, func(t *testing.T, h hopeless) {
		var clock rig.Clock
		var requests atomic.Int64
		r := rig.New(t, discordtest.Options{Now: clock.Now})
		r.Config.Timing.Answer, r.Config.Timing.Deliver, r.ExpectRefusals = 500*time.Millisecond, 300*time.Millisecond, true
		if h.deferFirst {
			deferSoon(&r.Config)
		}
		r.Launch().AwaitReady()
		r.SetWork(discord.Public, func(ctx context.Context) (discord.Response, error) {
			if h.deferFirst {
				_, _ = r.Player.WaitFor(ctx, func(m discordtest.Message) bool { return m.Thinking })
			}
			clock.Skip(h.skip)
			r.Server.SetFault(func(discordtest.Request) discordtest.Fault { requests.Add(1); return h.fault })
			return discord.Response{Delivery: discord.Public, Message: rig.Board("lost")}, nil
		})
		go func() { _, _ = r.Player.Command(t.Context(), "play") }()
		r.AwaitOutcome("test undelivered", 1)
		if n := requests.Load(); n < h.fewest || n > h.most {
			t.Errorf("%d requests, want %d to %d", n, h.fewest, h.most)
		}
	})
}

func TestAnInteractionAnsweredBeforeARestartIsLeftAlone(t *testing.T) {
	r := rig.Running(t)
	reply, err := r.Player.Command(t.Context(), "play")
	if err != nil {
		t.Fatal(err)
	}
	r.Stop()
	_ = r.Ended()
	time.Sleep(r.Gateway.IdentifyGap)
	r.Respond(discord.Private, rig.Board("again"))
	r.Launch().AwaitReady()
	if err := r.Server.Redeliver(t.Context(), reply.Interaction); err != nil {
		t.Fatal(err)
	}
	r.AwaitOutcome("test duplicate", 1)
	if shown := rig.Contents(r.Player); !slices.Equal(shown, []string{"dealt"}) {
		t.Errorf("shown: %q", shown)
	}
}

// discordgo makes all edits without a file queue for one lock.
func TestSlowEditsHoldUpNobody(t *testing.T) {
	const players = 10
	r := rig.Running(t, deferSoon)
	r.SetWork(discord.Public, func(context.Context) (discord.Response, error) {
		time.Sleep(2 * r.Config.Timing.Defer)
		return discord.Response{Delivery: discord.Public, Message: discord.Message{Content: "text"}}, nil
	})
	var editing atomic.Int64
	proceed := make(chan struct{})
	r.Server.SetFault(func(req discordtest.Request) discordtest.Fault {
		if req.Route == discordtest.RouteOriginal {
			editing.Add(1)
			<-proceed
		}
		return discordtest.Fault{}
	})
	var all sync.WaitGroup
	defer all.Wait()
	defer close(proceed)
	for range players {
		all.Go(func() {
			if _, err := r.Player.Command(t.Context(), "play"); err != nil {
				t.Error(err)
			}
		})
	}
	r.Eventually("editing all at once", func() bool { return editing.Load() >= players })
	r.Respond(discord.Public, rig.Board("quick"))
	r.Play()
}

func TestRefusedAttachments(t *testing.T) {
	type refusal struct {
		fault         discordtest.Fault
		noFallback    bool
		late          bool
		text, outcome string
	}
	denied := discordtest.Fault{DenyAttachments: true}
	rig.Together(t, map[string]refusal{
		"denied":            {denied, false, false, "moved as text", "fallback"},
		"denied in an edit": {denied, false, true, "moved as text", "fallback"},
		"too large":         {discordtest.Fault{Status: 413, NotJSON: true}, false, false, "moved as text", "fallback"},
		"no fallback":       {denied, true, false, "sorry", "error"},
	}, func(t *testing.T, c refusal) {
		r := rig.Running(t, deferSoon)
		pressed := r.Play()
		r.Server.SetFault(func(req discordtest.Request) discordtest.Fault {
			if req.Files == 0 {
				return discordtest.Fault{}
			}
			return c.fault
		})
		m := rig.Board("moved")
		if c.noFallback {
			m.Fallback = nil
		}
		r.SetWork(discord.Update, func(context.Context) (discord.Response, error) {
			if c.late {
				time.Sleep(2 * r.Config.Timing.Defer)
			}
			return discord.Response{Delivery: discord.Update, Message: m}, nil
		})
		reply := r.Press(pressed)
		_, hasButton := reply.Message.Button("Move")
		if got := reply.Message; got.Content != c.text || len(got.Attachments) != 0 || reply.Updated == c.noFallback || hasButton == c.noFallback {
			t.Errorf("answered %+v", reply)
		}
		r.AwaitOutcome("test "+c.outcome, 1)
	})
}

// The rig looks for tokens; this gives them every chance to appear.
func TestEchoedTokensAreRedacted(t *testing.T) {
	r := rig.New(t, discordtest.Options{})
	echo := func(w http.ResponseWriter, req *http.Request) {
		w.WriteHeader(http.StatusBadRequest)
		_, _ = fmt.Fprintf(w, `{"message":"bad request for %s from %s"}`, req.URL, req.Header.Get("Authorization"))
	}
	mux := r.Front()
	mux.HandleFunc("/api/v10/interactions/", echo)
	mux.HandleFunc("/api/v10/channels/", echo)
	r.Launch().AwaitReady()

	go func() { _, _ = r.Player.Command(t.Context(), "play") }()
	r.AwaitOutcome("test undelivered", 1)
	if !strings.Contains(r.Logged(), "[token]/callback from") {
		t.Errorf("the refusal was not logged: %s", r.Logged())
	}
	_, err := r.Conn.Post(t.Context(), 1, "", discord.Message{Content: "recap"})
	if err == nil || !strings.HasSuffix(err.Error(), "from Bot [token]") {
		t.Errorf("Post: %v", err)
	}
}

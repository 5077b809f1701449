package discord_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"solitaire/bot/discord"
	"solitaire/bot/discord/internal/rig"
	"solitaire/bot/discordtest"
)

func TestMain(m *testing.M) { rig.Main(m) }

const apology = "Something went wrong. Please try again."

func deferSoon(c *discord.Config) { c.Timing.Defer = 100 * time.Millisecond }

// afterCallback gives a channel that closes at the bot's next first response.
func afterCallback(r *rig.Rig) <-chan struct{} {
	called := make(chan struct{})
	once := sync.OnceFunc(func() { close(called) })
	r.Server.SetFault(func(discordtest.Request) discordtest.Fault { once(); return discordtest.Fault{} })
	return called
}

func TestLateAnswersArriveRightlyWhateverWasPlanned(t *testing.T) {
	type outcome struct {
		planned, delivered discord.Delivery
		player, onlooker   []string
	}
	both, old, updated := []string{"dealt", "late"}, []string{"dealt"}, []string{"late"}
	rig.Together(t, map[string]outcome{
		"update, update":   {discord.Update, discord.Update, updated, updated},
		"update, private":  {discord.Update, discord.Private, both, old},
		"update, public":   {discord.Update, discord.Public, both, both},
		"private, private": {discord.Private, discord.Private, both, old},
		"private, public":  {discord.Private, discord.Public, both, both},
		"private, update":  {discord.Private, discord.Update, both, old},
		"public, public":   {discord.Public, discord.Public, both, both},
		"public, private":  {discord.Public, discord.Private, both, old},
		"public, update":   {discord.Public, discord.Update, both, both},
	}, func(t *testing.T, o outcome) {
		r := rig.Running(t, deferSoon)
		pressed := r.Play()
		r.Eventually("answered", func() bool { return len(r.Observed()) > 0 })
		before := r.Observed()["test deferred"]
		deferred := afterCallback(r)
		r.SetWork(o.planned, func(context.Context) (discord.Response, error) {
			<-deferred
			return discord.Response{Delivery: o.delivered, Message: rig.Board("late")}, nil
		})
		if !r.Press(pressed).Deferred {
			t.Error("not deferred")
		}
		r.AwaitOutcome("test deferred", before+1)
		onlooker := r.Server.Client(r.Server.NewUser("Onlooker"), r.Place)
		if diff := cmp.Diff([][]string{o.player, o.onlooker}, [][]string{rig.Contents(r.Player), rig.Contents(onlooker)}); diff != "" {
			t.Errorf("what the player and an onlooker see: %s", diff)
		}
		for _, m := range r.Player.Messages() {
			if len(m.Attachments) != 1 || m.Attachments[0].Description != m.Content {
				t.Errorf("%q has attachments %+v", m.Content, m.Attachments)
			}
		}
	})
}

func TestWithoutLikelyACommandDefersPrivately(t *testing.T) {
	r := rig.Running(t, deferSoon)
	r.SetPlan(func(*discord.Interaction) discord.Plan {
		return discord.Plan{Name: "test", Run: func(context.Context) (discord.Response, error) {
			thinking, err := r.Player.WaitFor(t.Context(), func(m discordtest.Message) bool { return m.Thinking })
			if err != nil || !thinking.Private {
				t.Errorf("deferred as %+v: %v", thinking, err)
			}
			return discord.Response{Delivery: discord.Public, Message: rig.Board("late")}, nil
		}}
	})
	if m := r.Play(); m.Content != "late" {
		t.Errorf("answered %+v", m)
	}
	r.AwaitOutcome("test deferred", 1)
	if shown := r.Player.Messages(); len(shown) != 1 || shown[0].Private || shown[0].Content != "late" {
		t.Errorf("shown: %+v", shown)
	}
}

func TestErrorsBecomePrivateWords(t *testing.T) {
	type failing struct {
		run           func(context.Context) (discord.Response, error)
		text, outcome string
		logged        string
	}
	fail := func(err error) func(context.Context) (discord.Response, error) {
		return func(context.Context) (discord.Response, error) {
			return discord.Response{Delivery: discord.Public}, err
		}
	}
	rig.Together(t, map[string]failing{
		"expected":       {fail(rig.ErrExpected), rig.ErrExpected.Error(), "refused", ""},
		"unexpected":     {fail(errors.New("disk full")), "sorry", "error", "disk full"},
		"panic":          {func(context.Context) (discord.Response, error) { panic("oops") }, "sorry", "error", "answer_test.go"},
		"no Run":         {nil, "sorry", "error", "panic"},
		"Explain panics": {fail(errors.New("inexplicable")), apology, "error", "cannot explain"},
		"time-out": {func(ctx context.Context) (discord.Response, error) {
			<-ctx.Done()
			return discord.Response{}, ctx.Err()
		}, "too slow", "timeout", "deadline"},
		"stuck": {func(context.Context) (discord.Response, error) {
			<-t.Context().Done()
			return discord.Response{}, nil
		}, "too slow", "timeout", "deadline"},
		"rejected by Discord": {func(context.Context) (discord.Response, error) {
			return discord.Response{Delivery: discord.Public, Message: discord.Message{Content: strings.Repeat("x", 2001)}}, nil
		}, "sorry", "error", "50035"},
	}, func(t *testing.T, f failing) {
		r := rig.Running(t, deferSoon, func(c *discord.Config) { c.Timing.Work = time.Second })
		r.ExpectRefusals = f.logged == "50035"
		r.SetWork(discord.Public, f.run)
		r.Play()
		r.AwaitOutcome("test "+f.outcome, 1)
		if shown := r.Player.Messages(); len(shown) != 1 || !shown[0].Private || shown[0].Content != f.text {
			t.Errorf("shown: %+v", shown)
		}
		if log := r.Logged(); !strings.Contains(log, f.logged) || strings.Contains(log, "level=ERROR") != (f.logged != "") {
			t.Errorf("log: %s", log)
		}
	})
}

func TestPanicInPlanCostsOneInteraction(t *testing.T) {
	r := rig.Running(t)
	r.SetPlan(func(*discord.Interaction) discord.Plan { panic("oops") })
	if m := r.Play(); m.Content != apology || !m.Private {
		t.Errorf("answered %+v", m)
	}
	r.AwaitOutcome("unplanned error", 1)
	r.Respond(discord.Update, rig.Board("fine")) // a command has nothing to update
	if m := r.Play(); m.Content != "fine" || !m.Private {
		t.Errorf("answered %+v", m)
	}
}

func TestAutocompleteAlwaysAnswers(t *testing.T) {
	type suggesting struct {
		option string
		run    func(context.Context) (discord.Response, error)
		want   int
	}
	offer := func(choices ...discord.Choice) func(context.Context) (discord.Response, error) {
		return func(context.Context) (discord.Response, error) { return discord.Response{Choices: choices}, nil }
	}
	rig.Together(t, map[string]suggesting{
		"strings":      {"moves", offer(discord.Choice{Name: "A♦ home", Value: "AD-h"}), 1},
		"integers":     {"deal", offer(discord.Choice{Name: "617", Value: "617"}), 1},
		"not integers": {"deal", offer(discord.Choice{Name: "x", Value: "x"}), 0},
		"too many":     {"moves", offer(slices.Repeat([]discord.Choice{{Name: "a", Value: "a"}}, 30)...), 25},
		"none":         {"moves", offer(), 0},
		"panic":        {"moves", nil, 0},
		"stuck":        {"moves", func(context.Context) (discord.Response, error) { <-t.Context().Done(); return discord.Response{}, nil }, 0},
	}, func(t *testing.T, s suggesting) {
		r := rig.Running(t, func(c *discord.Config) { c.Timing.Defer = 500 * time.Millisecond })
		r.SetWork(discord.Private, s.run)
		if choices, err := r.Player.Autocomplete(t.Context(), "play", s.option, "6"); err != nil || len(choices) != s.want {
			t.Errorf("got %v, %v; want %d choices", choices, err, s.want)
		}
	})
}

func TestAnEventDeliveredTwiceActsOnce(t *testing.T) {
	r := rig.Running(t)
	r.Server.DuplicateNext()
	r.Play()
	r.AwaitOutcome("unplanned duplicate", 1)
	r.AwaitOutcome("test ok", 1)
}

func TestOverloadIsShedAndSheddingIsBounded(t *testing.T) {
	r := rig.Running(t, func(c *discord.Config) { c.MaxInFlight = 1 })
	defer r.Occupy()()
	if m := r.Play(); m.Content != discord.ErrOverloaded.Error() || !m.Private {
		t.Errorf("answered %+v", m)
	}
	if choices, err := r.Player.Autocomplete(t.Context(), "play", "moves", ""); err != nil || len(choices) != 0 {
		t.Errorf("suggested %v, %v", choices, err)
	}
	r.AwaitOutcome("test shed", 2)

	stalled := make(chan struct{})
	defer close(stalled)
	r.Server.SetFault(func(discordtest.Request) discordtest.Fault { <-stalled; return discordtest.Fault{Delay: 1} })
	const maxShedding = 256
	for range maxShedding + 10 {
		go func() { _, _ = r.Player.Command(t.Context(), "play") }()
	}
	r.Eventually("dropped any", func() bool { return r.Observed()["unplanned dropped"] >= 10 })
	r.ExpectRefusals = true // the players give up when the test ends
	if n := strings.Count(r.Logged(), "overloaded"); n != 1 {
		t.Errorf("warned %d times", n)
	}
}

func TestStoppingFinishesWorkInFlight(t *testing.T) {
	r := rig.Running(t)
	finish := r.Occupy()
	r.Stop()
	r.Eventually("off the gateway", func() bool { return r.Server.GatewayStats().Open == 0 && !r.Conn.Connected() })
	var finishing sync.WaitGroup
	defer finishing.Wait()
	finishing.Go(func() { time.Sleep(50 * time.Millisecond); finish() })
	if err := r.Ended(); err != nil || len(r.Observed()) != 1 || !slices.Equal(rig.Contents(r.Player), []string{"finished"}) {
		t.Errorf("Run returned %v with outcomes %v, showing %q", err, r.Observed(), rig.Contents(r.Player))
	}
}

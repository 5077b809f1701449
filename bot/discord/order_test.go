package discord_test

import (
	"context"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"solitaire/bot/discord"
	"solitaire/bot/discord/internal/rig"
	"solitaire/bot/discordtest"
)

// In each case the first press's board is slow or in doubt when the second's is ready.
func TestAnOlderBoardNeverCoversANewer(t *testing.T) {
	t.Parallel()
	type fault = discordtest.Fault
	rig.Together(t, map[string][]fault{
		"the upload lands after it was cancelled": {{Delay: 2 * time.Second, Linger: true}},
		"the upload's reply is lost":              {{Hang: true, AfterEffect: true}},
		"the upload is slow":                      {{Delay: 700 * time.Millisecond}},
		"the edit is slow":                        {{Status: 500}, {Delay: 2 * time.Second, Linger: true}},
		"the edit is retried":                     {{Status: 500}, {Status: 502, Delay: 500 * time.Millisecond, AfterEffect: true}},
	}, func(t *testing.T, faults []fault) {
		r := rig.Running(t)
		pressed := r.Play()
		r.Count(discord.Update)
		var uploads atomic.Int64
		r.Server.SetFault(func(req discordtest.Request) fault {
			if strings.Contains(string(req.JSON), `"content":"1"`) {
				if n := int(uploads.Add(1)); n <= len(faults) {
					return faults[n-1]
				}
			}
			return fault{}
		})
		start := time.Now()
		go func() { _, _ = r.Player.Press(t.Context(), pressed, "move") }()
		r.Eventually("in trouble", func() bool { return int(uploads.Load()) >= len(faults) })
		r.Press(pressed)
		r.AwaitAnswered(3)
		time.Sleep(time.Until(start.Add(faults[0].Delay + 200*time.Millisecond))) // for what lingers
		if shown := rig.Contents(r.Player); !slices.Equal(shown, []string{"2"}) {
			t.Errorf("shown: %q", shown)
		}
	})
}

func TestARetriedFirstBoardNeverCoversAPress(t *testing.T) {
	t.Parallel()
	r := rig.Running(t)
	var uploads atomic.Int64
	r.Server.SetFault(func(req discordtest.Request) discordtest.Fault {
		if req.Files > 0 {
			switch uploads.Add(1) {
			case 1:
				return discordtest.Fault{Status: 500}
			case 2: // the edit after the deferral
				return discordtest.Fault{Status: 429, RetryAfter: 500 * time.Millisecond, AfterEffect: true}
			}
		}
		return discordtest.Fault{}
	})
	pressed := r.Play()
	r.Respond(discord.Update, rig.Board("moved"))
	r.Press(pressed)
	r.AwaitAnswered(2)
	if shown := rig.Contents(r.Player); !slices.Equal(shown, []string{"moved"}) {
		t.Errorf("shown: %q", shown)
	}
}

func TestLikelyIsAskedOnlyAtADeferral(t *testing.T) {
	t.Parallel()
	r := rig.Running(t, func(c *discord.Config) { c.Timing.Defer = time.Second })
	for _, slow := range []bool{false, true} {
		var learnt atomic.Int64 // Private, until Run knows better
		asked := make(chan struct{})
		r.SetPlan(func(*discord.Interaction) discord.Plan {
			return discord.Plan{
				Likely: func() discord.Delivery { close(asked); return discord.Delivery(learnt.Load()) },
				Run: func(context.Context) (discord.Response, error) {
					learnt.Store(int64(discord.Public))
					if slow {
						<-asked
					}
					return discord.Response{Delivery: discord.Public, Message: rig.Board("dealt")}, nil
				},
			}
		})
		followUps := r.Inject(discordtest.RouteFollowUp)
		reply, err := r.Player.Command(t.Context(), "play")
		wasAsked := false
		select {
		case <-asked:
			wasAsked = true
		default:
		}
		if err != nil || reply.Message.Private || wasAsked != reply.Deferred || slow && followUps.Load() != 0 {
			t.Errorf("slow %v, asked %v, %d follow-ups: %+v, %v", slow, wasAsked, followUps.Load(), reply, err)
		}
	}
}

// late has the work end only once the answer has been deferred as planned.
func late(r *rig.Rig, planned discord.Delivery, response discord.Response) {
	deferred := afterCallback(r)
	r.SetWork(planned, func(context.Context) (discord.Response, error) {
		<-deferred
		return response, nil
	})
}

func TestThenFollowsAnUpdate(t *testing.T) {
	rig.Together(t, map[string]bool{"at once": false, "deferred": true}, func(t *testing.T, slow bool) {
		r := rig.Running(t, deferSoon)
		card := r.Play()
		joined := discord.Response{Delivery: discord.Update, Message: rig.Board("1 entrant"), Then: &discord.Response{Message: rig.Board("your board")}}
		r.Answer(joined)
		if slow {
			late(r, discord.Update, joined)
		}
		r.Press(card)
		r.AwaitAnswered(2)
		onlooker := r.Server.Client(r.Server.NewUser("Onlooker"), r.Place)
		want := [][]string{{"1 entrant", "your board"}, {"1 entrant"}}
		if diff := cmp.Diff(want, [][]string{rig.Contents(r.Player), rig.Contents(onlooker)}); diff != "" {
			t.Error(diff)
		}
	})
}

func TestOnlyThoseNamedArePingedEvenAfterADeferral(t *testing.T) {
	rig.Together(t, map[string]bool{"at once": false, "deferred": true}, func(t *testing.T, slow bool) {
		r := rig.Running(t, deferSoon)
		invitation := discord.Response{Delivery: discord.Public, Message: discord.Message{Content: "<@5> challenges <@6> @everyone", Ping: []discord.ID{6, 6}}}
		r.Answer(invitation)
		if slow {
			late(r, discord.Public, invitation)
		}
		r.Play()
		r.AwaitAnswered(1)
		if shown := r.Player.Messages(); len(shown) != 1 || shown[0].Private || !slices.Equal(shown[0].Notified, []string{"<@6>"}) {
			t.Errorf("shown: %+v", shown)
		}
	})
}

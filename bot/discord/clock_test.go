package discord_test

import (
	"context"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"solitaire/bot/discord"
	"solitaire/bot/discord/internal/rig"
	"solitaire/bot/discordtest"
)

func wantDiscordsTime(t *testing.T, r *rig.Rig, clock *rig.Clock, when string) {
	t.Helper()
	// A Date has whole seconds, and a loaded machine reads a reply late.
	if off := r.Conn.Now().Sub(clock.Now()); off.Abs() > 10*time.Second {
		t.Errorf("%s, the time is off by %v", when, off)
	}
}

func TestNowIsDiscordsWhateverTheMachineSays(t *testing.T) {
	const month = 30 * 24 * time.Hour
	var clock rig.Clock
	clock.Skip(-month)
	r := rig.New(t, discordtest.Options{Now: clock.Now})
	r.Launch().AwaitReady()
	if r.Conn.IsTimeConfirmed() {
		t.Error("the Date header alone confirmed the time")
	}
	if skew := r.Conn.Skew().Round(time.Minute); skew != month || !strings.Contains(r.Logged(), "ahead of Discord's") {
		t.Errorf("skew %v; log:\n%s", skew, r.Logged())
	}

	old, err := r.Player.Command(t.Context(), "play")
	if err != nil {
		t.Fatal(err)
	}
	wantDiscordsTime(t, r, &clock, "after the first interaction")
	clock.Skip(3 * month)
	r.SetWork(discord.Public, func(context.Context) (discord.Response, error) {
		wantDiscordsTime(t, r, &clock, "within the next interaction")
		return discord.Response{Message: rig.Board("dealt")}, nil
	})
	r.Play()
	r.AwaitAnswered(2)

	for _, jump := range []time.Duration{month, -2 * month} {
		clock.Skip(jump)
		r.Play()
	}
	r.AwaitAnswered(4)

	r.Stop()
	_ = r.Ended()
	time.Sleep(r.Gateway.IdentifyGap)
	r.Launch().AwaitReady()
	if err := r.Server.Redeliver(t.Context(), old.Interaction); err != nil {
		t.Fatal(err)
	}
	r.AwaitAnswered(5)
	r.Play() // its work checks the time, which the old interaction must not have set
}

func TestNowFollowsAnInjectedClockAtOnce(t *testing.T) {
	r, skip := stopped(t)
	before := r.Conn.Now()
	skip(72 * time.Hour)
	if now := r.Conn.Now(); now.Sub(before) != 72*time.Hour || now.Format(time.RFC3339) != "2031-05-09T07:08:09Z" {
		t.Errorf("from %v to %v", before, now)
	}
}

// An interaction looks old to a clock that runs fast, and must still be played.
func TestAClockThatRanAheadLosesNoPress(t *testing.T) {
	var elapsed atomic.Int64
	r := rig.Running(t, func(c *discord.Config) { c.Elapsed = func() time.Duration { return time.Duration(elapsed.Load()) } })
	elapsed.Add(int64(time.Hour))
	if m := r.Play(); m.Content != "dealt" {
		t.Errorf("answered %+v", m)
	}
	wantDiscordsTime(t, r, new(rig.Clock), "after one interaction")
}

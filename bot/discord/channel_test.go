package discord_test

import (
	"errors"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"solitaire/bot/discord"
	"solitaire/bot/discord/internal/rig"
	"solitaire/bot/discordtest"
)

func TestPostArrivesOnce(t *testing.T) {
	t.Parallel()
	faults := transientFaults()
	faults["attachment denied"] = []discordtest.Fault{{DenyAttachments: true}}
	rig.Together(t, faults, func(t *testing.T, faults []discordtest.Fault) {
		r := rig.Running(t, func(c *discord.Config) { c.Timing.Deliver = 3 * time.Second })
		r.Inject(discordtest.RouteChannelMessages, faults...)
		id, err := r.Conn.Post(t.Context(), discord.ID(r.Place.Channel), "day-1", rig.Board("@everyone"))
		if shown := r.Player.Messages(); err != nil || len(shown) != 1 || len(shown[0].Pings) != 0 || discord.ID(shown[0].ID) != id {
			t.Errorf("posted %v, %v; shown: %+v", id, err, shown)
		}
	})
}

func post(t *testing.T, r *rig.Rig, place discordtest.Place) discord.ID {
	t.Helper()
	id, err := r.Conn.Post(t.Context(), discord.ID(place.Channel), "", rig.Board("table"))
	if err != nil {
		t.Fatal(err)
	}
	return id
}

func TestOnlyAMissingChannelOrPermissionIsBlamed(t *testing.T) {
	t.Parallel()
	type trouble struct {
		cause      func(*discordtest.Server, discordtest.Place)
		fault      discordtest.Fault
		blamed     bool
		isRejected bool
	}
	rig.Together(t, map[string]trouble{
		"denied":          {cause: (*discordtest.Server).DenyChannel, blamed: true},
		"deleted":         {cause: (*discordtest.Server).DeleteChannel, blamed: true},
		"bot removed":     {cause: (*discordtest.Server).RemoveBot, blamed: true},
		"Cloudflare":      {fault: discordtest.Fault{Status: 403, Code: 40333}},
		"403 in HTML":     {fault: discordtest.Fault{Status: 403, NotJSON: true}},
		"a proxy's 404":   {fault: discordtest.Fault{Status: 404, NotJSON: true}},
		"our own fault":   {fault: discordtest.Fault{Status: 400, Code: 50035}, isRejected: true},
		"AutoMod":         {fault: discordtest.Fault{Status: 400, Code: 200000}, isRejected: true},
		"token refused":   {fault: discordtest.Fault{Status: 401}, isRejected: true},
		"a lasting 429":   {fault: discordtest.Fault{Status: 429, RetryAfter: time.Hour}},
		"a lasting fault": {fault: discordtest.Fault{Status: 502}},
	}, func(t *testing.T, c trouble) {
		r := rig.Running(t, func(c *discord.Config) { c.Timing.Deliver = 2 * time.Second })
		message := post(t, r, r.Place)
		if c.cause != nil {
			c.cause(r.Server, r.Place)
		}
		r.Server.SetFault(func(discordtest.Request) discordtest.Fault { return c.fault })
		channel := discord.ID(r.Place.Channel)
		_, posting := r.Conn.Post(t.Context(), channel, "n", rig.Board("table"))
		for _, err := range []error{posting, r.Conn.Edit(t.Context(), channel, message, rig.Board("table"))} {
			if err == nil || errors.Is(err, discord.ErrCannotPost) != c.blamed || errors.Is(err, discord.ErrMessageGone) ||
				errors.Is(err, discord.ErrRejected) != c.isRejected {
				t.Errorf("got %v", err)
			}
		}
	})
}

func TestEditReplacesAMessageUntilItIsDeleted(t *testing.T) {
	r := rig.Running(t)
	channel, message := discord.ID(r.Place.Channel), post(t, r, r.Place)
	if err := r.Conn.Edit(t.Context(), channel, message, rig.Board("standings")); err != nil {
		t.Fatal(err)
	}
	if m := r.Player.Messages()[0]; m.Content != "standings" || len(m.Attachments) != 1 || m.Edits != 1 {
		t.Errorf("shown: %+v", m)
	}
	r.Server.DeleteMessage(discordtest.ID(message))
	if err := r.Conn.Edit(t.Context(), channel, message, rig.Board("x")); !errors.Is(err, discord.ErrMessageGone) || errors.Is(err, discord.ErrCannotPost) {
		t.Errorf("editing a deleted message: %v", err)
	}
}

// stopped gives a running rig whose time moves only when it is told to.
func stopped(t *testing.T) (r *rig.Rig, skip func(time.Duration)) {
	t.Helper()
	var skipped atomic.Int64
	now := func() time.Time {
		return time.Date(2031, 5, 6, 7, 8, 9, 0, time.UTC).Add(time.Duration(skipped.Load()))
	}
	r = rig.New(t, discordtest.Options{Now: now})
	r.Config.Elapsed, r.Config.WallClock = r.Server.Elapsed, now
	r.Launch().AwaitReady()
	return r, func(d time.Duration) { skipped.Add(int64(d)) }
}

func TestChannelLimitsAreKeptWithoutARefusal(t *testing.T) {
	t.Parallel()
	type burst struct {
		age   time.Duration
		edits int
	}
	rig.Together(t, map[string]burst{"new": {0, 7}, "old": {2 * time.Hour, 4}}, func(t *testing.T, b burst) {
		r, skip := stopped(t)
		message := post(t, r, r.Place)
		skip(b.age)
		var all sync.WaitGroup
		for range b.edits {
			all.Go(func() {
				if err := r.Conn.Edit(t.Context(), discord.ID(r.Place.Channel), message, rig.Board("edited")); err != nil {
					t.Error(err)
				}
			})
		}
		all.Wait()
		if edits := r.Player.Messages()[0].Edits; edits != b.edits || r.Server.Invalid() != 0 {
			t.Errorf("%d edits, %d refused", edits, r.Server.Invalid())
		}
	})
}

func TestTheGlobalLimitIsKeptWithoutARefusal(t *testing.T) {
	t.Parallel()
	r := rig.Running(t)
	var all sync.WaitGroup
	for range 70 {
		channel := discord.ID(r.Server.AddChannel(r.Place).Channel)
		all.Go(func() {
			if _, err := r.Conn.Post(t.Context(), channel, "", discord.Message{Content: "table"}); err != nil {
				t.Error(err)
			}
		})
	}
	all.Wait()
	if n := r.Server.Invalid(); n != 0 {
		t.Errorf("%d refused", n)
	}
}

func TestMembershipIsTheBotUsers(t *testing.T) {
	r := rig.Running(t)
	later, left := r.Server.AddGuild(), r.Server.AddGuild()
	r.Server.RemoveBot(left)
	r.Play() // which the gateway delivers after those events
	for place, want := range map[discordtest.Place]bool{
		r.Place: true, later: true, left: false,
		r.Server.AddBotlessGuild(): false, r.Server.AddForeignGuild(): false, r.Server.GroupDM(): false,
	} {
		if got, err := r.Conn.InGuild(t.Context(), discord.ID(place.Guild)); got != want || err != nil {
			t.Errorf("InGuild(%v) = %v, %v", place, got, err)
		}
	}
	if len(r.Conn.GuildIDs()) != 2 || r.Conn.Name() != "Solitaire" {
		t.Errorf("%q is in %d servers", r.Conn.Name(), len(r.Conn.GuildIDs()))
	}
}

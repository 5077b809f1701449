package discord_test

import (
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"solitaire/bot/discord"
	"solitaire/bot/discord/internal/rig"
	"solitaire/bot/discordtest"
)

func keyed(delivery discord.Delivery, key, content string) discord.Response {
	return discord.Response{Delivery: delivery, Key: key, Message: rig.Board(content)}
}

// live stops the bot, which waits for retirements, and lists each message's
// text with a + for its buttons and a # for its picture.
func live(t *testing.T, r *rig.Rig) (shown []string) {
	t.Helper()
	r.Stop()
	if err := r.Ended(); err != nil || r.Server.Invalid() != 0 {
		t.Errorf("ended with %v, after %d refused requests", err, r.Server.Invalid())
	}
	for _, m := range r.Player.Messages() {
		shown = append(shown, m.Content+strings.Repeat("+", len(m.Rows))+strings.Repeat("#", len(m.Attachments)))
	}
	return shown
}

func TestANewMessageRetiresTheLastUnderItsKey(t *testing.T) {
	type where = func(*rig.Rig) discordtest.Place
	member := func(r *rig.Rig) discordtest.Place { return r.Place }
	botless := func(r *rig.Rig) discordtest.Place { return r.Server.AddBotlessGuild() }
	group := func(r *rig.Rig) discordtest.Place { return r.Server.GroupDM() }
	dm := func(r *rig.Rig) discordtest.Place { return r.Server.DM(r.Player.User) }
	type earlier struct {
		place    where
		delivery discord.Delivery
		age      time.Duration
		pressed  bool // just now
		retired  bool
	}
	const expired = 15 * time.Minute
	rig.Together(t, map[string]earlier{
		"by its token":              {group, discord.Public, 13 * time.Minute, false, true},
		"private, by its token":     {member, discord.Private, time.Minute, false, true},
		"by a press's token":        {group, discord.Private, time.Hour, true, true},
		"by the channel":            {member, discord.Public, expired, false, true},
		"by the DM":                 {dm, discord.Public, 48 * time.Hour, false, true},
		"not if private":            {member, discord.Private, expired, false, false},
		"not without the bot user":  {botless, discord.Public, expired, false, false},
		"not in a group DM, if old": {group, discord.Public, expired, false, false},
	}, func(t *testing.T, e earlier) {
		r, skip := stopped(t)
		r.Player.Place = e.place(r)
		r.Answer(keyed(e.delivery, "game", "old"))
		first := r.Play()
		r.AwaitAnswered(1)
		skip(e.age)
		if e.pressed {
			r.Answer(keyed(discord.Update, "game", "old"))
			r.Press(first)
			r.AwaitAnswered(2)
		}
		r.Answer(keyed(e.delivery, "game", "new"))
		r.Play()
		want := []string{"old+#", "new+#"}
		if e.retired {
			want[0] = "old"
		}
		if diff := cmp.Diff(want, live(t, r)); diff != "" {
			t.Error(diff)
		}
	})
}

func TestRetirementFollowsWhatAMessageShows(t *testing.T) {
	t.Parallel()
	r := rig.Running(t)
	answered := 0
	do := func(response discord.Response, pressed ...discordtest.Message) (m discordtest.Message) {
		r.Answer(response)
		if len(pressed) > 0 {
			m = r.Press(pressed[0]).Message
		} else {
			m = r.Play()
		}
		answered++
		r.AwaitAnswered(answered)
		return m
	}
	redealt, help := do(keyed(discord.Public, "a", "a")), do(keyed(discord.Public, "b", "b"))
	var requests atomic.Int64
	r.Server.SetFault(func(req discordtest.Request) discordtest.Fault {
		if req.Files > 0 || req.Route != discordtest.RouteCallback {
			requests.Add(1)
		}
		return discordtest.Fault{}
	})
	do(keyed(discord.Update, "c", "c"), redealt)
	do(keyed(discord.Update, "", "help"), help)
	if n := requests.Load(); n != 2 {
		t.Errorf("two updates took %d requests", n)
	}
	do(keyed(discord.Public, "a", "a again"))
	do(keyed(discord.Public, "b", "b again"))

	joined := keyed(discord.Update, "", "help")
	joined.Then = new(keyed(discord.Private, "d", "")) // a picture alone cannot be dropped
	do(joined, help)
	joined.Then = new(keyed(discord.Private, "d", "d"))
	do(joined, help)

	late(r, discord.Private, keyed(discord.Private, "e", "e"))
	r.Play()
	r.AwaitAnswered(answered + 1)
	answered++
	r.Inject(discordtest.RouteCallback, discordtest.Fault{Drop: true, AfterEffect: true})
	do(keyed(discord.Private, "e", "e in doubt"))
	do(keyed(discord.Private, "e", "e again"))

	want := []string{"c+#", "help+#", "a again+#", "b again+#", "#", "d+#", "e", "e in doubt", "e again+#"}
	if diff := cmp.Diff(want, live(t, r)); diff != "" {
		t.Error(diff)
	}
}

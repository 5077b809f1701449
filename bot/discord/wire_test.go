package discord_test

import (
	stdcmp "cmp"
	"context"
	"fmt"
	"runtime/pprof"
	"strings"
	"testing"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"solitaire/bot/discord"
	"solitaire/bot/discord/internal/rig"
	"solitaire/bot/discordtest"
)

func TestCommandsAreRegistered(t *testing.T) {
	r := rig.Running(t)
	commands := r.Server.Commands()
	play, server := commands[0], commands[1]
	got := fmt.Sprint(play.Contexts, play.IntegrationTypes, play.DefaultMemberPermissions == nil,
		server.Contexts, server.IntegrationTypes, *server.DefaultMemberPermissions,
		int64(*play.Options[1].MinValue), int64(*play.Options[1].MaxValue), play.Options[2].Choices[0].Bare,
		*play.Options[5].MaxLength, server.Options[0].Options[0].ChannelTypes)
	if want := "[0 1 2] [0 1] true [0] [0] 32 0 1099511627776 true 50 [0 5]"; got != want {
		t.Errorf("registered %s, want %s", got, want)
	}
	if got, want := r.Conn.Mention("server recap"), "</server recap:"+server.ID.String()+">"; got != want {
		t.Errorf("Mention = %s, want %s", got, want)
	}

	r.Play()
	r.AwaitOutcome("test ok", 1)
	invite := fmt.Sprintf("client_id=%v&scope=bot+applications.commands&permissions=35840", discordtest.ApplicationID)
	if log := r.Logged(); strings.Count(log, "level=")-strings.Count(log, "level=DEBUG") != 1 || !strings.Contains(log, invite) {
		t.Errorf("want only the invite link above debug level, got:\n%s", log)
	}
}

func TestInteractionsAreDecoded(t *testing.T) {
	r := rig.Running(t)
	seen := make(chan *discord.Interaction, 1)
	r.SetPlan(func(in *discord.Interaction) discord.Plan {
		seen <- in
		return discord.Plan{Run: func(context.Context) (discord.Response, error) {
			return discord.Response{Message: discord.Message{Content: "menu", Rows: []discord.Row{{Menu: &discord.Menu{ID: "more", Options: []discord.MenuOption{{Value: "v", Label: "V"}}}}}}}, nil
		}}
	})
	user, ctx := r.Player.User.ID, t.Context()
	check := func(err error, want discord.Interaction) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		got := <-seen
		want.ID, want.User, want.Guild, want.Channel = got.ID, discord.ID(user), discord.ID(r.Player.Place.Guild), discord.ID(r.Player.Place.Channel)
		want.Name, want.Locale = stdcmp.Or(want.Name, "Player"), stdcmp.Or(want.Locale, "en-GB")
		if want.Guild != 0 {
			want.GuildLocale = stdcmp.Or(want.GuildLocale, "en-GB")
		}
		if diff := cmp.Diff(&want, got, cmpopts.EquateEmpty()); diff != "" {
			t.Error(diff)
		}
	}

	options := map[string]string{"deal": "1099511627776", "private": "true", "player": user.String(), "moves": `7♥ "x"`}
	var typed []discordtest.Option
	for name, value := range options {
		typed = append(typed, discordtest.Option{Name: name, Value: value})
	}
	reply, err := r.Player.Command(ctx, "play", typed...)
	check(err, discord.Interaction{Command: "play", Options: options, Users: map[string]discord.User{"player": {ID: discord.ID(user), Name: "Player"}}})
	_, err = r.Player.Select(ctx, reply.Message, "more", "v")
	check(err, discord.Interaction{Kind: discord.KindComponent, CustomID: "more", Values: []string{"v"}, Message: discord.ID(reply.Message.ID), OnPrivateMessage: true})
	_, err = r.Player.Autocomplete(ctx, "play", "moves", "A")
	check(err, discord.Interaction{Kind: discord.KindAutocomplete, Command: "play", Options: map[string]string{"moves": "A"}})
	for _, r.Player.Permissions = range []discordtest.Permissions{discordtest.ManageGuild, discordtest.Administrator} {
		channel := r.Place.Channel.String()
		_, err = r.Player.Command(ctx, "server recap", discordtest.Option{Name: "channel", Value: channel})
		check(err, discord.Interaction{ManagesGuild: true, Command: "server recap", Options: map[string]string{"channel": channel}})
	}
	r.Player.Permissions = 0
	for _, r.Player.Place = range []discordtest.Place{r.Server.DM(r.Player.User), r.Server.GroupDM(), r.Server.AddForeignGuild()} {
		_, err = r.Player.Command(ctx, "play")
		check(err, discord.Interaction{Command: "play"})
	}

	foreign, robot, nameless := r.Player.Place, r.Server.NewBot("Robot"), r.Server.NewUser("")
	r.Player.Locale = "pt-BR"
	r.Server.SetLocale(foreign, "de")
	r.Server.SetNick(foreign, r.Player.User, "Nick")
	r.Server.SetNick(foreign, robot, "Tin")
	r.Server.DenyExternalApps(foreign)
	for named, want := range map[discordtest.User]discord.User{robot: {Name: "Tin", Bot: true}, nameless: {Name: "user" + nameless.ID.String()}} {
		want.ID = discord.ID(named.ID)
		_, err = r.Player.Command(ctx, "play", discordtest.Option{Name: "player", Value: named.ID.String()})
		check(err, discord.Interaction{
			Name: "Nick", Locale: "pt-BR", GuildLocale: "de", ForcedPrivate: true,
			Command: "play", Options: map[string]string{"player": named.ID.String()}, Users: map[string]discord.User{"player": want},
		})
	}
	r.Player.Place = r.Server.AddBotlessGuild()
	r.Server.DenyExternalApps(r.Player.Place) // which does not bind an installed app
	_, err = r.Player.Command(ctx, "play")
	check(err, discord.Interaction{Locale: "pt-BR", Command: "play"})
}

func TestAnUpdateReplacesTheWholeMessage(t *testing.T) {
	r := rig.Running(t)
	pressed := r.Play()
	r.Respond(discord.Update, discord.Message{
		Content: "<@1> @everyone",
		Rows: []discord.Row{
			{Menu: &discord.Menu{ID: "game", Options: []discord.MenuOption{{Value: "g", Label: "G", Default: true}}}},
			{Buttons: []discord.Button{{ID: "a", Label: "A"}, {ID: "b", Label: "B", Style: discord.Blue}}},
			{}, {Menu: &discord.Menu{ID: "empty"}},
			{Buttons: []discord.Button{{ID: "c", Label: "C", Style: discord.Green}, {ID: "d", Label: "D", Style: discord.Red, Disabled: true}}},
			{Menu: &discord.Menu{ID: "m", Placeholder: "More", Options: []discord.MenuOption{{Value: "v", Label: "V", Description: "about"}}}},
		},
		File: &discord.File{Name: "win.gif", Description: "alt", Data: []byte("GIF89a")},
	})
	want := discordtest.Message{
		Content: "<@1> @everyone",
		Rows: []discordtest.Row{
			{Menu: &discordtest.Menu{CustomID: "game", Options: []discordtest.MenuOption{{Value: "g", Label: "G", Default: true}}}},
			{Buttons: []discordtest.Button{{CustomID: "a", Label: "A", Style: discordtest.Secondary}, {CustomID: "b", Label: "B", Style: discordtest.Primary}}},
			{Buttons: []discordtest.Button{{CustomID: "c", Label: "C", Style: discordtest.Success}, {CustomID: "d", Label: "D", Style: discordtest.Danger, Disabled: true}}},
			{Menu: &discordtest.Menu{CustomID: "m", Placeholder: "More", Options: []discordtest.MenuOption{{Value: "v", Label: "V", Description: "about"}}}},
		},
		Attachments: []discordtest.Attachment{{Filename: "win.gif", Description: "alt", Size: 6, Data: []byte("GIF89a")}},
	}
	shown := cmp.Options{
		cmpopts.EquateEmpty(), cmpopts.IgnoreFields(discordtest.Attachment{}, "ID"),
		cmpopts.IgnoreFields(discordtest.Message{}, "ID", "Place", "Time", "Edits", "User", "Command"),
	}
	if diff := cmp.Diff(want, r.Press(pressed).Message, shown); diff != "" {
		t.Error(diff)
	}
	r.Respond(discord.Update, discord.Message{Content: "bare"})
	if diff := cmp.Diff(discordtest.Message{Content: "bare"}, r.Press(pressed).Message, shown); diff != "" {
		t.Error(diff)
	}
}

func TestNewRefusesBadConfigurationWithoutQuotingIt(t *testing.T) {
	for _, cfg := range []discord.Config{
		{}, {Token: "secret\n"}, {Token: "Bot secret"}, {Token: "secret", MaxInFlight: -1},
		{Token: "secret", APIURL: "secret.example"}, {Token: "secret", APIURL: "ftp://user:secret@example.com"},
	} {
		if _, err := discord.New(cfg); err == nil || strings.Contains(err.Error(), "secret") {
			t.Errorf("%+v: %v", cfg, err)
		}
	}
}

func TestEscape(t *testing.T) {
	for text, want := range map[string]string{
		"7♥ onto 8♠":             "7♥ onto 8♠",
		"**a** `b` \\":           "\\*\\*a\\*\\* \\`b\\` \\\\",
		"<@1> @here":             "\\<@\u200b1\\> @\u200bhere",
		"[a](https://b.example)": `\[a\](https\://b\.example)`,
		"a\r\n# b\u2028c":        `a  \# b c`,
		"a\u202eb\x00\x1b\xff":   "ab\ufffd",
		"שרה":                    "\u2068שרה\u2069",
		"\u2067a\u200cb":         "a\u200cb",
		"👩\u200d🚀":               "👩\u200d🚀",
	} {
		if got := discord.Escape(text); got != want {
			t.Errorf("Escape(%q) = %q, want %q", text, got, want)
		}
	}
	rapid.Check(t, func(t *rapid.T) {
		got := discord.Escape(rapid.String().Draw(t, "text"))
		escaped := false
		for _, r := range got {
			if unicode.IsControl(r) || !escaped && strings.ContainsRune("`*_~|<>#[]:", r) {
				t.Fatalf("%q is live in %q", r, got)
			}
			escaped = !escaped && r == '\\'
		}
		if escaped || !utf8.ValidString(got) {
			t.Fatalf("%q could spoil the text after it", got)
		}
	})
}

// BenchmarkPress includes the stand-in's work. For this package's share, take
// a CPU profile and give pprof -tagfocus=side=bot.
func BenchmarkPress(b *testing.B) {
	r := rig.New(b, discordtest.Options{SizesOnly: true, NoRateLimits: true})
	m := discord.Message{
		Content: "Streets and Alleys · deal 617 · <@1200000000000000002> · 23 moves\n7♥ onto 8♠. A♣ and 2♣ went home.",
		File:    &discord.File{Name: "board.png", Description: strings.Repeat("7♥ 8♠ ", 50), Data: append(rig.Picture(), make([]byte, 40<<10)...)},
		Rows:    make([]discord.Row, 3),
	}
	for i := range 13 {
		m.Rows[i/5].Buttons = append(m.Rows[i/5].Buttons, discord.Button{ID: fmt.Sprintf("g:0123456789abcdef:23:beef:%d", i), Label: "6♣ → 7♥"})
	}
	r.Respond(discord.Update, m)
	pprof.Do(b.Context(), pprof.Labels("side", "bot"), func(context.Context) { r.Launch() })
	r.AwaitReady()
	pressed := r.Play()
	b.ReportAllocs()
	for b.Loop() {
		r.Press(pressed)
	}
}

// BenchmarkStart reports the time from New to Ready, and from stopping to Run's return.
func BenchmarkStart(b *testing.B) {
	var starting, stopping time.Duration
	for b.Loop() {
		r := rig.New(b, discordtest.Options{SizesOnly: true, NoRateLimits: true})
		start := time.Now()
		<-r.Launch().Conn.Ready()
		ready := time.Now()
		r.Stop()
		_ = r.Ended()
		starting, stopping = starting+ready.Sub(start), stopping+time.Since(ready)
	}
	b.ReportMetric(starting.Seconds()*1000/float64(b.N), "ms/start")
	b.ReportMetric(stopping.Seconds()*1000/float64(b.N), "ms/stop")
}

package discord_test

import (
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"solitaire/bot/discord"
	"solitaire/bot/discord/internal/rig"
	"solitaire/bot/discordtest"
)

func outline(commands []discordtest.Command) (lines []string) {
	for _, c := range commands {
		lines = append(lines, fmt.Sprint(c.Name, " ", c.Type, c.IntegrationTypes, c.Contexts))
	}
	return lines
}

func TestRegistrationFollowsTheApp(t *testing.T) {
	type app struct {
		settings discordtest.App
		want     []string
	}
	rig.Together(t, map[string]app{
		"with Activities":      {discordtest.App{Activities: true}, []string{"play 1 [0 1] [0 1 2]", "server 1 [0] [0]", "launch 4 [0 1] [0]"}},
		"without User Install": {discordtest.App{NoUserInstall: true}, []string{"play 1 [0] [0 1]", "server 1 [0] [0]"}},
	}, func(t *testing.T, a app) {
		r := rig.New(t, discordtest.Options{})
		r.Server.SetApp(a.settings)
		r.Launch().AwaitReady()
		if diff := cmp.Diff(a.want, outline(r.Server.Commands())); diff != "" {
			t.Error(diff)
		}
		r.Play()
	})
}

func restart(r *rig.Rig) {
	r.Stop()
	_ = r.Ended()
	time.Sleep(r.Gateway.IdentifyGap)
	r.Launch().AwaitReady()
}

func TestTranslationsAreRegisteredOnce(t *testing.T) {
	r := rig.New(t, discordtest.Options{})
	r.Server.SetApp(discordtest.App{Activities: true})
	play := &r.Commands[0]
	play.Names, play.Descriptions = discord.Localized{"ru": "играть"}, discord.Localized{"de": "Spiele ♠"}
	play.Options[0].Names, play.Options[0].Descriptions = discord.Localized{"pt-BR": "jogo"}, discord.Localized{"fr": "Jeu"}
	play.Options[0].Choices[0].Names = discord.Localized{"es-419": "Calles"}
	var puts atomic.Int64
	r.Server.SetFault(func(req discordtest.Request) discordtest.Fault {
		if req.Method == http.MethodPut {
			puts.Add(1)
		}
		return discordtest.Fault{}
	})
	r.Launch().AwaitReady()
	c := r.Server.Commands()[0]
	got := fmt.Sprint(c.Names, c.Descriptions, c.Options[0].Names, c.Options[0].Descriptions, c.Options[0].Choices[0].Names)
	if want := "map[ru:играть] map[de:Spiele ♠\ufe0e] map[pt-BR:jogo] map[fr:Jeu] map[es-419:Calles]"; got != want {
		t.Errorf("registered %s", got)
	}

	restart(r)
	if puts.Load() != 1 || r.Conn.Mention("play") != "</play:"+c.ID.String()+">" {
		t.Errorf("after a restart: %d registrations, mention %s", puts.Load(), r.Conn.Mention("play"))
	}
	play.Options[0].Choices[0].Names["es-419"] = "Callejones"
	restart(r)
	if puts.Load() != 2 {
		t.Error("a changed translation was not registered")
	}
}

func TestARefusedRegistrationStopsNothingAndIsRetried(t *testing.T) {
	rig.Together(t, map[string]discordtest.Fault{
		"400": {Status: 400, Code: 50240}, "403": {Status: 403, Code: 50001}, "Cloudflare": {Status: 403, Code: 40333}, "502": {Status: 502},
	}, func(t *testing.T, refusal discordtest.Fault) {
		r := rig.New(t, discordtest.Options{NoRateLimits: true})
		r.Launch().AwaitReady()
		r.Server.SetFault(func(req discordtest.Request) discordtest.Fault {
			if req.Method == http.MethodPut {
				return refusal
			}
			return discordtest.Fault{}
		})
		r.Commands = append(r.Commands, discord.Command{Name: "review", Description: "Review"})
		restart(r)
		r.Play()
		if log := r.Logged(); !strings.Contains(log, "slash commands") || strings.Contains(log, "upgrade") || r.Conn.Mention("play") == "/play" {
			t.Errorf("mention %s; log:\n%s", r.Conn.Mention("play"), log)
		}
		r.Server.SetFault(nil)
		r.Eventually("registered", func() bool { return r.Conn.Mention("review") != "/review" })
	})
}

func TestRunWarnsOfWhatExamineFinds(t *testing.T) {
	type setUp struct {
		app            discordtest.App
		topic, mention string
	}
	rig.Together(t, map[string]setUp{
		"sound":           {},
		"leftover URL":    {discordtest.App{EndpointURL: "https://user:secret@old.example/i"}, "interactions", "hears nothing"},
		"no user install": {discordtest.App{NoUserInstall: true}, "installs", "User Install"},
		"no bot scope":    {discordtest.App{CommandsOnlyLink: true}, "installs", "scope bot"},
	}, func(t *testing.T, s setUp) {
		r := rig.New(t, discordtest.Options{})
		r.Server.SetApp(s.app)
		r.Launch().AwaitReady()
		for _, f := range r.Conn.Examine(t.Context(), r.Commands, false) {
			if wrong := f.Remedy != ""; wrong != (f.Topic == s.topic) {
				t.Errorf("found %+v", f)
			} else if wrong && (!strings.Contains(f.Text+f.Remedy, s.mention) || !strings.Contains(r.Logged(), f.Remedy)) {
				t.Errorf("found %+v; log:\n%s", f, r.Logged())
			}
		}
		if log := r.Logged(); strings.Contains(log, "level=WARN") != (s.topic != "") || strings.Contains(log, "secret") {
			t.Errorf("log:\n%s", log)
		}
	})
}

package main

import (
	"context"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"solitaire/bot/discordtest"
)

// patient is a bot that has been set up well.
type patient struct {
	*discordtest.Server
	env map[string]string
}

func newPatient(t *testing.T, opts discordtest.Options) patient {
	p := patient{Server: must(discordtest.Start(opts))}
	t.Cleanup(p.Close)
	p.env = map[string]string{
		"DISCORD_TOKEN": p.Token(), "SOLITAIRE_API_URL": p.URL(), "SOLITAIRE_DATABASE": filepath.Join(t.TempDir(), "games.db"),
	}
	return p
}

func (p patient) runOnce(t *testing.T) {
	ctx, stop := context.WithCancel(t.Context())
	var output syncBuffer
	ended := make(chan int, 1)
	go func() {
		defer stop()
		ended <- run(ctx, nil, console{stdout: &output, stderr: &output, getenv: func(key string) string { return p.env[key] }})
	}()
	err := p.WaitReady(ctx)
	stop()
	if code := <-ended; err != nil || code != 0 {
		t.Fatalf("exit %d, %v:\n%s", code, err, output.String())
	}
}

func TestDoctorSaysWhatIsWrongAndHowToMendIt(t *testing.T) {
	set := func(key, value string) func(patient) { return func(p patient) { p.env[key] = value } }
	app := func(a discordtest.App) func(patient) { return func(p patient) { p.SetApp(a) } }
	for name, c := range map[string]struct {
		spoil         func(patient)
		neverRun      bool
		skew          time.Duration
		wrong, remedy string
	}{
		"sound":           {},
		"no token":        {spoil: set("DISCORD_TOKEN", ""), wrong: "token", remedy: "Reset Token"},
		"reset token":     {spoil: func(p patient) { p.RevokeToken() }, wrong: "token", remedy: "Reset Token"},
		"wrong address":   {spoil: func(p patient) { p.env["SOLITAIRE_API_URL"] += "/x" }, wrong: "token", remedy: "SOLITAIRE_API_URL"},
		"leftover URL":    {spoil: app(discordtest.App{EndpointURL: "https://old.example"}), wrong: "interactions", remedy: "clear the Interactions Endpoint URL"},
		"missing URL":     {spoil: set("SOLITAIRE_INTERACTIONS_LISTEN", "127.0.0.1:8080"), wrong: "interactions", remedy: "/interactions"},
		"no bot scope":    {spoil: app(discordtest.App{CommandsOnlyLink: true}), wrong: "installs", remedy: "scope bot"},
		"no user install": {spoil: app(discordtest.App{NoUserInstall: true}), wrong: "installs commands", remedy: "tick User Install"},
		"never run":       {neverRun: true, wrong: "commands", remedy: "start this version"},
		"slow clock":      {skew: time.Hour, wrong: "clock", remedy: "behind"},
		"unreadable journal": {spoil: func(p patient) {
			check(os.WriteFile(p.env["SOLITAIRE_DATABASE"]+".backups/deletions.txt", []byte("garbage"), 0o600))
		}, wrong: "backups", remedy: "deletions.txt"},
		"damaged store": {spoil: func(p patient) {
			check(os.WriteFile(p.env["SOLITAIRE_DATABASE"], []byte(strings.Repeat("not a database", 4000)), 0o600))
		}, wrong: "store", remedy: "games.db"},
	} {
		t.Run(name, func(t *testing.T) {
			p := newPatient(t, discordtest.Options{Now: func() time.Time { return time.Now().Add(c.skew) }})
			if !c.neverRun {
				p.runOnce(t)
			}
			if c.spoil != nil {
				c.spoil(p)
			}
			got := runWith(p.env, "doctor")
			var wrong []string
			for _, match := range regexp.MustCompile(`(?m)^WRONG +(\w+)`).FindAllStringSubmatch(got.stdout, -1) {
				wrong = append(wrong, match[1])
			}
			if strings.Join(wrong, " ") != c.wrong || (got.code == 0) != (c.wrong == "") || !strings.Contains(got.stdout, c.remedy) ||
				!strings.Contains(got.stdout, " backups ") || strings.Contains(got.stdout+got.stderr, p.Token()) {
				t.Errorf("exit %d:\n%s%s", got.code, got.stdout, got.stderr)
			}
		})
	}
}

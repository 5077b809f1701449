package discord_test

import (
	"strings"
	"sync"
	"testing"

	"solitaire/bot/discord"
	"solitaire/bot/discord/internal/rig"
	"solitaire/bot/discordtest"
)

func TestSuitsStayTextEverywhere(t *testing.T) {
	const typed, sent = "A♠ 2♣\ufe0f 3♥\ufe0e 4♦", "A♠\ufe0e 2♣\ufe0e 3♥\ufe0e 4♦\ufe0e"
	r := rig.Running(t)
	var bodies strings.Builder
	var mu sync.Mutex
	r.Server.SetFault(func(req discordtest.Request) discordtest.Fault {
		mu.Lock()
		defer mu.Unlock()
		bodies.Write(req.JSON)
		return discordtest.Fault{}
	})
	m := discord.Message{Content: typed, Rows: []discord.Row{
		{Buttons: []discord.Button{{ID: "♠", Label: typed}}},
		{Menu: &discord.Menu{ID: "m", Placeholder: typed, Options: []discord.MenuOption{{Value: "♣", Label: typed, Description: typed}}}},
	}}
	r.Answer(discord.Response{Message: m, Choices: []discord.Choice{{Name: typed, Value: "♥"}}})
	shown := r.Play()
	choices, err := r.Player.Autocomplete(t.Context(), "play", "moves", "")
	if err != nil || choices[0].Value != "♥" || shown.Buttons()[0].CustomID != "♠" || shown.Menus()[0].Options[0].Value != "♣" {
		t.Errorf("a value was changed: %+v, %+v, %v", choices, shown, err)
	}
	mu.Lock()
	defer mu.Unlock()
	if n := strings.Count(bodies.String(), `"`+sent+`"`); n != 6 || shown.Content != "A♠ 2♣ 3♥ 4♦" {
		t.Errorf("%d of 6 texts are right in %s", n, bodies.String())
	}
}

func TestLengthIsWhatDiscordCounts(t *testing.T) {
	r := rig.Running(t)
	r.ExpectRefusals = true
	full := strings.Repeat("♠🃏", 500)
	for text, fits := range map[string]bool{full: true, full + "x": false} {
		r.Respond(discord.Public, discord.Message{Content: text})
		if shown := r.Play().Content == text; shown != fits || (discord.Length(text) <= 2000) != fits {
			t.Errorf("length %d, shown %v", discord.Length(text), shown)
		}
	}
}

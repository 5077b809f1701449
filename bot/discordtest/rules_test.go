package discordtest

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strconv"
	"testing"
	"time"
)

func TestRateLimits(t *testing.T) {
	r := newLimitedGame(t, Options{})
	messages := "/channels/" + r.player.Place.Channel.String() + "/messages"
	for left := 4; left >= 0; left-- {
		if got := r.call("POST", messages, `{"content":"x"}`).want(200, 0).header.Get("X-RateLimit-Remaining"); got != strconv.Itoa(left) {
			t.Errorf("%s remaining, want %d", got, left)
		}
	}
	r.call("POST", messages, `{"content":"x"}`).want(429, 0, `"global":false`, "retry_after")
	r.advance(2 * time.Hour)
	r.call("POST", messages, `{"content":"x"}`).want(200, 0)

	old := messages + "/" + r.player.Messages()[0].ID.String()
	for range 3 {
		r.call("PATCH", old, `{"content":"y"}`).want(200, 0)
	}
	r.call("PATCH", old, `{"content":"y"}`).want(429, codeTooManyOldEdits)
	if r.Invalid() != 2 {
		t.Errorf("counted %d refusals", r.Invalid())
	}

	// Real time empties the bucket too, so a slow machine may need several goes.
	for range 2000 {
		if res := r.call("GET", "/applications/@me", ""); res.status != 200 {
			res.want(429, 0, `"global":true`)
			return
		}
	}
	t.Error("never met the global limit")
}

func TestChannelEdits(t *testing.T) {
	r := newGame(t, Options{})
	path := func(m Message) string { return fmt.Sprintf("/channels/%d/messages/%d", m.Place.Channel, m.ID) }
	board := r.board()
	r.call("PATCH", path(board), `{"content":"7♠"}`).want(400, codeInvalidForm, "U+FE0E")
	r.call("PATCH", path(board), `{"content":"7♠\ufe0e <@5>"}`).want(200, 0)
	if m, _ := r.player.Message(board.ID); m.Content != "7♠ <@5>" || len(m.Pings) != 1 || len(m.Notified) != 0 || len(m.Attachments) != 1 {
		t.Errorf("shown: %+v", m)
	}
	in := r.command("play")
	in.answer(`{"type":4,"data":{"content":"secret","flags":64}}`).want(204, 0)
	r.call("PATCH", path(in.reply().Message), `{"content":"x"}`).want(404, codeUnknownMessage)
	r.call("PATCH", fmt.Sprintf("/webhooks/%d/%s/messages/%d", ApplicationID, in.Token, board.ID), `{"content":"x"}`).want(404, codeUnknownMessage)
	r.RemoveBot(board.Place)
	r.call("PATCH", path(board), `{"content":"x"}`).want(403, codeMissingAccess)
}

func TestAnswersAreForcedPrivateWithoutExternalApps(t *testing.T) {
	r := newGame(t, Options{})
	r.player.Place = r.AddForeignGuild()
	r.DenyExternalApps(r.player.Place)
	if !r.board().Private {
		t.Error("a member's answer is public")
	}
	r.player.Permissions = Administrator
	if r.board().Private {
		t.Error("an admin's answer is private")
	}
}

func TestTranslationsObeyTheDefaultsRules(t *testing.T) {
	r := newRig(t, Options{NoRateLimits: true})
	command := func(fields string) string { return `[{"name":"a","description":"d",` + fields + `}]` }
	option := func(fields string) string { return `{"type":3,"name":"o#","description":"d",` + fields + `}` }
	choices := func(locale string) string {
		return `"choices":[` + times(25, `{"name":"n","value":"v","name_localizations":{`+locale+`}}`) + `]`
	}
	long := `"de":"` + text(100) + `","fr":"` + text(100) + `"`
	r.call("PUT", commandsPath, command(`"name_localizations":{"ru":"ход"},"options":[`+times(3, option(choices(long)))+`]`)).want(200, 0)
	for fields, reason := range map[string]string{
		`"name_localizations":{"es":"b"}`:                                         "locales",
		`"name_localizations":{"de":"Zug"}`:                                       "lower-case",
		`"description_localizations":{"de":"` + text(101) + `"}`:                  "between 1 and 100",
		`"options":[` + times(1, option(choices(`"de":""`))) + `]`:                "between 1 and 100",
		`"options":[` + times(2, option(`"name_localizations":{"de":"x"}`)) + `]`: "also a name",
		`"options":[` + times(4, option(choices(long))) + `]`:                     "over 8000",
	} {
		r.call("PUT", commandsPath, command(fields)).want(400, codeInvalidForm, reason)
	}
}

func TestCommandsMustSuitTheApp(t *testing.T) {
	r := newRig(t, Options{})
	r.SetApp(App{Activities: true, NoUserInstall: true})
	r.call("PUT", commandsPath, `[{"name":"a","description":"d","integration_types":[1]}]`).want(400, codeInvalidForm, "no user install")
	r.call("PUT", commandsPath, `[{"name":"a","description":"d"}]`).want(400, codeEntryPointRemoved)
}

func TestCarelessEndpointsAreCaught(t *testing.T) {
	r := newGame(t, Options{})
	careless := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		if body, _ := io.ReadAll(req.Body); !bytes.Contains(body, []byte(`"data"`)) {
			writeJSON(w, http.StatusOK, object{"type": 1})
			return
		}
		w.WriteHeader(http.StatusAccepted)
	}))
	defer careless.Close()
	wantIn(t, fmt.Sprint(r.Probe(t.Context(), careless.URL)), "not 401")

	r.SetEndpoints(careless.URL)
	go func() { _, _ = r.player.Command(t.Context(), "play") }()
	for r.EndpointStats() == (EndpointStats{}) {
		time.Sleep(time.Millisecond)
	}
	wantIn(t, fmt.Sprint(r.Refusals()), "the 202 came before the callback")
}

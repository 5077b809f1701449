package openapi

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"solitaire/bot/discordtest"
)

// A cut-down file in the shape of Discord's lets the plumbing be tested without it.
const tinySpec = `{"paths":{"/applications/{application_id}/commands":{"put":{"requestBody":{"content":{"application/json":
	{"schema":{"items":{"properties":{"nsfw":{"type":"boolean"},"default_member_permissions":{"type":"integer"}}}}}}}}}}}`

func TestTheStandInRefusesWhatTheSchemaDoes(t *testing.T) {
	path := filepath.Join(t.TempDir(), "openapi.json")
	if _, err := Load(path); err == nil {
		t.Error("loaded a missing file")
	}
	if err := os.WriteFile(path, []byte(tinySpec), 0o600); err != nil {
		t.Fatal(err)
	}
	validate, err := Load(path)
	if err != nil {
		t.Fatal(err)
	}
	server, err := discordtest.Start(discordtest.Options{Validator: validate})
	if err != nil {
		t.Fatal(err)
	}
	defer server.Close()

	// The stand-in's own checks know nothing of nsfw.
	for nsfw, want := range map[string]int{`false`: 200, `"no"`: 400} {
		body := `[{"name":"c","description":"d","default_member_permissions":"32","nsfw":` + nsfw + `}]`
		url := fmt.Sprintf("%s/api/v10/applications/%d/commands", server.URL(), discordtest.ApplicationID)
		req, _ := http.NewRequest(http.MethodPut, url, strings.NewReader(body))
		req.Header = http.Header{"Content-Type": {"application/json"}, "User-Agent": {"DiscordBot (test, 1)"}, "Authorization": {"Bot " + server.Token()}}
		res, err := http.DefaultClient.Do(req)
		if err != nil {
			t.Fatal(err)
		}
		res.Body.Close()
		if res.StatusCode != want {
			t.Errorf("nsfw %s: status %d, want %d", nsfw, res.StatusCode, want)
		}
	}
	if got := server.Refusals(); len(got) != 1 || !strings.Contains(got[0].Reason, "/0/nsfw") {
		t.Errorf("refusals: %v", got)
	}
}

func TestDiscordsOwnFile(t *testing.T) {
	validate := FromEnv()
	if validate == nil {
		t.Skip("DISCORD_OPENAPI is not set")
	}
	const board = `{"content":"x","attachments":[{"id":"0","filename":"board.png"}],
		"components":[{"type":1,"components":[{"type":2,"style":2,"label":"Undo","custom_id":"u"}]}]}`
	for _, c := range []struct {
		method      string
		route       discordtest.Route
		body, cause string
	}{
		{"GET", discordtest.RouteGateway, "", ""},
		{"GET", discordtest.RouteGatewayBot, "", ""},
		{"GET", discordtest.RouteOriginal, "", ""},
		{"DELETE", discordtest.RouteOriginal, "", ""},
		{"PATCH", discordtest.RouteOriginal, board, ""},
		{"POST", discordtest.RouteFollowUp, board, ""},
		{"POST", discordtest.RouteChannelMessages, board, ""},
		{"POST", discordtest.RouteCallback, `{"type":4,"data":` + board + `}`, ""},
		{"POST", discordtest.RouteCallback, `{"type":7,"data":` + board + `}`, ""},
		{"POST", discordtest.RouteCallback, `{"type":8,"data":{"choices":[]}}`, ""},
		{"PUT", discordtest.RouteCommands, `[{"name":"c","description":"d","default_member_permissions":"32"}]`, ""},
		{"DELETE", discordtest.RouteGateway, "", "not found"},
		{"POST", discordtest.RouteCallback, `{"type":4,"data":{"content":"x","tts":"no"}}`, "/data/tts"},
		{"PATCH", discordtest.RouteOriginal, `{"attachments":[{"id":0}]}`, "/attachments/0/id"},
	} {
		var body []byte
		if c.body != "" {
			body = []byte(c.body)
		}
		err := validate(c.method, c.route, body)
		if (err == nil) != (c.cause == "") || err != nil && !strings.Contains(err.Error(), c.cause) {
			t.Errorf("%s %s %s: got %v, want %q", c.method, c.route, c.body, err, c.cause)
		}
	}
}

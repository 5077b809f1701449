package demo

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"image/gif"
	"image/png"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/gorilla/websocket"

	"solitaire/bot/discord"
	"solitaire/bot/discord/gateway"
	"solitaire/bot/discordtest"
	"solitaire/bot/discordtest/openapi"
)

// echo is a bot that says what it was asked.
type echo struct{ picture, animation []byte }

func (e echo) Plan(in *discord.Interaction) discord.Plan {
	r := discord.Response{Delivery: discord.Public, Message: discord.Message{
		Content: fmt.Sprint(in.Options["text"], in.CustomID, in.Values),
		File:    &discord.File{Name: "board.png", Description: "a board", Data: e.picture},
	}}
	switch {
	case in.Kind == discord.KindAutocomplete:
		r.Choices = []discord.Choice{{Name: "More", Value: in.Options["text"] + "!"}}
	case in.Kind == discord.KindComponent:
		r.Delivery = discord.Update
	case in.Command == "where":
		r.Message = discord.Message{Content: in.Locale, File: &discord.File{Name: "replay.gif", Data: e.animation}}
	case in.Command == "export":
		r.Delivery, r.Message.File = discord.Private, &discord.File{Name: "data.json", Data: []byte(`"<script>"`)}
	}
	return discord.Plan{Name: "echo", Run: func(context.Context) (discord.Response, error) { return r, nil }}
}

func (echo) GuildsListed([]discord.ID, func(discord.ID) bool) error { return nil }
func (echo) GuildJoined(discord.ID) error                           { return nil }
func (echo) GuildRemoved(discord.ID) error                          { return nil }

type site struct {
	http.Handler
	t *testing.T
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func newSite(t *testing.T) site {
	clock := new(Clock)
	standIn := must(discordtest.Start(discordtest.Options{Now: clock.Now, Validator: openapi.FromEnv()}))
	t.Cleanup(standIn.Close)
	handler := New(t.Context(), standIn, clock, "games.example")

	var picture, animation bytes.Buffer
	blank := image.NewGray(image.Rect(0, 0, 11, 7))
	if err := errors.Join(png.Encode(&picture, blank), gif.Encode(&animation, blank, nil)); err != nil {
		t.Fatal(err)
	}
	conn := must(discord.New(discord.Config{Token: standIn.Token(), APIURL: standIn.URL(), Version: "test", Source: gateway.New(gateway.Timing{}), Elapsed: standIn.Elapsed}))
	stopped := make(chan error)
	go func() {
		stopped <- conn.Run(t.Context(), []discord.Command{
			{Name: "say", Description: "d", Options: []discord.Option{{Type: discord.String, Name: "text", Description: "d", Autocomplete: true}}},
			{Name: "where", Description: "d"},
			{Name: "export", Description: "d", AdminOnly: true},
		}, echo{picture.Bytes(), animation.Bytes()})
	}()
	t.Cleanup(func() {
		if err := <-stopped; err != nil || len(standIn.Refusals()) > 0 {
			t.Errorf("bot: %v, refusals: %v", err, standIn.Refusals())
		}
	})
	if err := standIn.WaitReady(t.Context()); err != nil {
		t.Fatal(err)
	}
	return site{handler, t}
}

// do sends a request, a POST if it has a body, with headers as name and value in turn.
func (s site) do(status int, path, body string, headers ...string) *httptest.ResponseRecorder {
	s.t.Helper()
	req := httptest.NewRequest(http.MethodGet, "http://127.0.0.1:8080"+path, strings.NewReader(body))
	if body != "" {
		req.Method = http.MethodPost
	}
	for i := 0; i < len(headers); i += 2 {
		req.Header.Set(headers[i], headers[i+1])
	}
	if host := req.Header.Get("Host"); host != "" {
		req.Host = host
	}
	res := httptest.NewRecorder()
	s.ServeHTTP(res, req)
	if res.Code != status {
		s.t.Fatalf("%s %v: got %d %s, want %d", path, headers, res.Code, res.Body, status)
	}
	return res
}

func (s site) view(player int) view { return s.viewOf(fmt.Sprint(player, "/server")) }

func (s site) viewOf(playerAndPlace string) (v view) {
	s.t.Helper()
	if err := json.Unmarshal(s.do(200, "/api/"+playerAndPlace+"/view", "").Body.Bytes(), &v); err != nil {
		s.t.Fatal(err)
	}
	return v
}

const sayHello = `{"Command":"say","Options":[{"Name":"text","Value":"hello"}]}`

func TestCommandsPressesAndMenusReachTheBot(t *testing.T) {
	s := newSite(t)
	s.do(200, "/api/1/server/command", sayHello)
	m := s.view(2).Messages[0]
	file := m.Attachments[0]
	if m.Content != "hello[]" || m.Command != "say" || file.Width != 11 || file.Height != 7 || file.Description != "a board" {
		t.Errorf("got %+v", m)
	}
	if kind := s.do(200, file.URL, "").Header().Get("Content-Type"); kind != "image/png" {
		t.Errorf("the picture is served as %s", kind)
	}
	for fields, want := range map[string]string{`"CustomID":"undo"`: "undo[]", `"CustomID":"menu","Value":"v"`: "menu[v]"} {
		s.do(200, "/api/2/server/press", fmt.Sprintf(`{"Message":"%d",%s}`, m.ID, fields))
		if got := s.view(1).Messages; len(got) != 1 || got[0].Content != want {
			t.Errorf("got %+v, want %q in place", got, want)
		}
	}
	choices := s.do(200, "/api/3/server/autocomplete", `{"Command":"say","Focused":{"Name":"text","Value":"7h"}}`)
	if got := strings.TrimSpace(choices.Body.String()); got != `[{"name":"More","value":"7h!"}]` {
		t.Errorf("got %s", got)
	}
}

func TestPrivateRepliesAndAdminCommandsStayWithTheirPlayer(t *testing.T) {
	s := newSite(t)
	s.do(422, "/api/2/server/command", `{"Command":"export"}`)
	s.do(200, "/api/1/server/command", `{"Command":"export"}`)
	admin, member := s.view(1), s.view(2)
	if len(admin.Commands) != 3 || len(member.Commands) != 2 || len(member.Messages) != 0 {
		t.Fatalf("the admin sees %+v, a member %+v", admin, member)
	}
	m := admin.Messages[0]
	h := s.do(200, m.Attachments[0].URL, "").Header()
	if !m.Private || h.Get("Content-Type") != "application/octet-stream" || h.Get("Content-Disposition") != "attachment; filename=data.json" {
		t.Errorf("got %+v with %v", m, h)
	}
	s.do(404, strings.Replace(m.Attachments[0].URL, "/api/1/", "/api/2/", 1), "")
	s.do(422, "/api/2/server/press", fmt.Sprintf(`{"Message":"%d","CustomID":"x"}`, m.ID))
}

func TestBadRequestsAndOtherSitesAreRefused(t *testing.T) {
	s := newSite(t)
	s.do(404, "/api/5/server/view", "")
	s.do(404, "/api/1/moon/view", "")
	s.do(400, "/api/1/server/command", `{"Command":`)
	s.do(400, "/api/1/server/command", `{"Command":"`+strings.Repeat("x", maxActionBytes)+`"}`)
	s.do(403, "/api/1/server/command", sayHello, "Sec-Fetch-Site", "cross-site")
	s.do(403, "/api/1/server/command", sayHello, "Origin", "http://127.0.0.1:9090")
	s.do(403, "/api/1/server/view", "", "Sec-Fetch-Site", "same-site")
	s.do(403, "/api/1/server/command", sayHello, "Host", "rebound.example:8080", "Sec-Fetch-Site", "same-origin")
	s.do(403, "/", "", "Host", "127.0.0.1.rebound.example")
	if got := s.view(1).Messages; len(got) != 0 {
		t.Errorf("refused requests posted %+v", got)
	}
	for _, host := range []string{"localhost:8080", "[::1]:8080", "192.0.2.7", "Games.example:80"} {
		s.do(200, "/api/1/server/view", "", "Host", host, "Sec-Fetch-Site", "same-origin")
	}
	linked := s.do(200, "/", "", "Sec-Fetch-Site", "cross-site")
	if !strings.Contains(linked.Header().Get("Content-Security-Policy"), "frame-ancestors 'none'") {
		t.Errorf("the page can be framed: %v", linked.Header())
	}
}

func TestEverythingThatThePageLoadsIsEmbedded(t *testing.T) {
	s := newSite(t)
	reference := regexp.MustCompile(`(?:src=|href=|from )"\.?([^"]+)"`)
	loaded := map[string]bool{"/index.html": true}
	files := must(fs.Glob(page, "page/*"))
	for _, name := range files {
		for _, match := range reference.FindAllStringSubmatch(string(must(page.ReadFile(name))), -1) {
			s.do(200, match[1], "")
			loaded[match[1]] = true
		}
	}
	if len(loaded) != len(files) {
		t.Errorf("the page loads %v of %v", loaded, files)
	}
}

func TestPlacesLanguagesAndTheClock(t *testing.T) {
	s := newSite(t)
	s.do(200, "/api/1/dm/command?locale=pt-BR", `{"Command":"where"}`)
	s.do(200, "/api/1/server/next-day", "{}")
	s.do(200, "/api/1/server/next-hour", "{}")
	s.do(200, "/api/1/group/command", `{"Command":"where"}`)
	inDM, inGroup := s.viewOf("1/dm").Messages, s.viewOf("2/group").Messages
	if len(inDM) != 1 || len(inGroup) != 1 || len(s.viewOf("2/dm").Messages)+len(s.view(1).Messages) != 0 {
		t.Fatalf("the DM has %+v and the group %+v", inDM, inGroup)
	}
	if inDM[0].Content != "pt-BR" || inGroup[0].Content != "en-GB" || inGroup[0].Time.Sub(inDM[0].Time) < 13*time.Hour || inGroup[0].Time.UTC().Hour() != 13 {
		t.Errorf("got %+v, then %+v", inDM, inGroup)
	}
	if kind := s.do(200, inDM[0].Attachments[0].URL, "").Header().Get("Content-Type"); kind != "image/gif" {
		t.Errorf("the animation is served as %s", kind)
	}
}

func TestAnOpenPageHearsOfChanges(t *testing.T) {
	s := newSite(t)
	server := httptest.NewServer(s)
	defer server.Close()
	address := "ws" + strings.TrimPrefix(server.URL, "http") + "/api/changes"
	socket, res, err := websocket.DefaultDialer.Dial(address, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer res.Body.Close()
	defer socket.Close()
	_ = socket.SetReadDeadline(time.Now().Add(time.Minute))
	for range 2 {
		if _, _, err := socket.ReadMessage(); err != nil {
			t.Fatal(err)
		}
		s.do(200, "/api/1/server/command", sayHello)
	}
}

package discordtest

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"mime/multipart"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/gorilla/websocket"
)

// The tests play the bot by hand, with raw JSON, HTTP and WebSocket frames.

const (
	png          = pngSignature + "picture"
	commandsPath = "/applications/1200000000000000001/commands"
	testCommands = `[
	{"name":"play","description":"d","options":[
		{"type":3,"name":"game","description":"d","choices":[{"name":"Assembly","value":"assembly"}]},
		{"type":4,"name":"deal","description":"d","min_value":1},
		{"type":5,"name":"private","description":"d"},
		{"type":6,"name":"player","description":"d"}]},
	{"name":"move","description":"d","integration_types":[0],"options":[
		{"type":3,"name":"moves","description":"d","required":true,"autocomplete":true,"max_length":5}]},
	{"name":"server","description":"d","contexts":[0],"default_member_permissions":"32","options":[
		{"type":1,"name":"recap","description":"d","options":[{"type":7,"name":"channel","description":"d"}]}]}]`
)

// A rig is a stand-in on a fake clock.
type rig struct {
	*Server
	t       testing.TB
	elapsed atomic.Int64
	bot     *link
	player  *Client
}

func newRig(t testing.TB, opts Options) *rig {
	r := &rig{t: t}
	opts.Now = func() time.Time {
		return time.Date(2027, 1, 1, 0, 0, 0, 0, time.UTC).Add(time.Duration(r.elapsed.Load()))
	}
	server, err := Start(opts)
	if err != nil {
		t.Fatal(err)
	}
	r.Server = server
	t.Cleanup(r.Close)
	return r
}

// newGame adds a connected bot with commands, and a player in a guild.
// It has no rate limits.
func newGame(t testing.TB, opts Options) *rig {
	opts.NoRateLimits = true
	return newLimitedGame(t, opts)
}

func newLimitedGame(t testing.TB, opts Options) *rig {
	r := newRig(t, opts)
	r.player = r.Client(r.NewUser("Player 1"), r.AddGuild())
	r.call("PUT", commandsPath, testCommands).want(200, 0)
	r.bot = r.dial(connectPath)
	r.bot.logIn(`"intents":0`)
	return r
}

func (r *rig) advance(d time.Duration) { r.elapsed.Add(int64(d)) }

type response struct {
	t      testing.TB
	status int
	header http.Header
	body   string
}

// request builds a well-formed request, with one PNG part for each file.
func (r *rig) request(method, path, payload string, files ...string) *http.Request {
	body, kind := bytes.NewBufferString(payload), "application/json"
	if len(files) > 0 {
		body.Reset()
		form := multipart.NewWriter(body)
		_ = form.WriteField("payload_json", payload)
		for i, data := range files {
			part, _ := form.CreateFormFile(fmt.Sprintf("files[%d]", i), "board.png")
			_, _ = io.WriteString(part, data)
		}
		form.Close()
		kind = form.FormDataContentType()
	}
	req, _ := http.NewRequestWithContext(r.t.Context(), method, r.URL()+"/api/v10"+path, body)
	req.Header.Set("Content-Type", kind)
	req.Header.Set("User-Agent", "DiscordBot (https://example.org, 1)")
	req.Header.Set("Authorization", "Bot "+r.Token())
	return req
}

// send gives status 0 if there was no response.
func (r *rig) send(req *http.Request) response {
	res, err := http.DefaultClient.Do(req)
	if err != nil {
		return response{t: r.t, body: err.Error()}
	}
	defer res.Body.Close()
	body, _ := io.ReadAll(res.Body)
	return response{r.t, res.StatusCode, res.Header, string(body)}
}

func (r *rig) call(method, path, payload string, files ...string) response {
	return r.send(r.request(method, path, payload, files...))
}

func (res response) want(status, code int, fragments ...string) response {
	res.t.Helper()
	var body struct{ Code int }
	_ = json.Unmarshal([]byte(res.body), &body)
	if res.status != status || body.Code != code {
		res.t.Fatalf("got %d %s, want status %d and code %d", res.status, res.body, status, code)
	}
	wantIn(res.t, res.body, fragments...)
	return res
}

// wantIn checks for each fragment, or for its absence if it starts with "!".
func wantIn(t testing.TB, text string, fragments ...string) {
	t.Helper()
	for _, fragment := range fragments {
		if bare, absent := strings.CutPrefix(fragment, "!"); strings.Contains(text, bare) == absent {
			t.Errorf("want %s in %s", fragment, text)
		}
	}
}

func (r *rig) wantRefusals(n int) {
	r.t.Helper()
	if got := r.Refusals(); len(got) != n {
		r.t.Errorf("refusals: %v, want %d", got, n)
	}
}

// A link is the bot's end of a gateway connection.
type link struct {
	*rig
	socket *websocket.Conn
}

type received struct {
	Op   int             `json:"op"`
	S    int             `json:"s"`
	T    string          `json:"t"`
	Data json.RawMessage `json:"d"`
}

func (r *rig) dial(path string) *link {
	r.t.Helper()
	socket, res, err := websocket.DefaultDialer.Dial("ws://"+r.addr+path+"?v=10&encoding=json", nil)
	if err != nil {
		r.t.Fatal(err)
	}
	res.Body.Close()
	r.t.Cleanup(func() { socket.Close() })
	return &link{r, socket}
}

func (l *link) write(format string, args ...any) {
	l.t.Helper()
	if err := l.socket.WriteMessage(websocket.TextMessage, fmt.Appendf(nil, format, args...)); err != nil {
		l.t.Fatal(err)
	}
}

func (l *link) read(patience time.Duration) (f received, err error) {
	_ = l.socket.SetReadDeadline(time.Now().Add(patience))
	err = l.socket.ReadJSON(&f)
	return f, err
}

func (l *link) expect(op int, event string) received {
	l.t.Helper()
	f, err := l.read(10 * time.Second)
	if err != nil || f.Op != op || f.T != event {
		l.t.Fatalf("got op %d %s %s (%v), want op %d %s", f.Op, f.T, f.Data, err, op, event)
	}
	return f
}

func (l *link) expectClose(code int) {
	l.t.Helper()
	if f, err := l.read(10 * time.Second); !websocket.IsCloseError(err, code) {
		l.t.Fatalf("got op %d (%v), want close code %d", f.Op, err, code)
	}
}

func (l *link) identify(fields string) {
	l.write(`{"op":2,"d":{"token":%q,"properties":{"os":"test"},%s}}`, l.Token(), fields)
}

// logIn returns the session id.
func (l *link) logIn(fields string) string {
	l.t.Helper()
	l.expect(opHello, "")
	l.identify(fields)
	var ready struct {
		ID string `json:"session_id"`
	}
	_ = json.Unmarshal(l.expect(opDispatch, "READY").Data, &ready)
	return ready.ID
}

// A turn is an interaction that has reached the bot while its user waits.
type turn struct {
	*rig
	ID      ID
	Token   string
	event   string
	outcome chan outcome
}

type outcome struct {
	Reply
	err error
}

func (r *rig) begin(act func(context.Context) (Reply, error)) *turn {
	r.t.Helper()
	in := &turn{outcome: make(chan outcome, 1)}
	go func() {
		reply, err := act(r.t.Context())
		in.outcome <- outcome{reply, err}
	}()
	event := r.bot.expect(opDispatch, "INTERACTION_CREATE").Data
	_ = json.Unmarshal(event, in)
	in.rig, in.event = r, string(event)
	return in
}

func (r *rig) command(name string, options ...Option) *turn {
	r.t.Helper()
	return r.begin(func(ctx context.Context) (Reply, error) { return r.player.Command(ctx, name, options...) })
}

func (r *rig) press(m Message) *turn {
	r.t.Helper()
	return r.begin(func(ctx context.Context) (Reply, error) { return r.player.Press(ctx, m, "a") })
}

func (r *rig) autocomplete(choices *[]Choice) *turn {
	r.t.Helper()
	return r.begin(func(ctx context.Context) (_ Reply, err error) {
		*choices, err = r.player.Autocomplete(ctx, "move", "moves", "7h")
		return Reply{}, err
	})
}

// board has the bot show a message with text, a button and a picture.
func (r *rig) board() Message {
	r.t.Helper()
	in := r.command("play")
	in.answer(fmt.Sprintf(`{"type":4,"data":{"content":"board","components":[%s]}}`, row(button("a"))), png).want(204, 0)
	return in.reply().Message
}

func (in *turn) callbackPath() string {
	return fmt.Sprintf("/interactions/%d/%s/callback", in.ID, in.Token)
}

func (in *turn) answer(payload string, files ...string) response {
	return in.call("POST", in.callbackPath(), payload, files...)
}

func (in *turn) followUp(payload string) response {
	return in.call("POST", fmt.Sprintf("/webhooks/%d/%s", ApplicationID, in.Token), payload)
}

func (in *turn) original(method, payload string, files ...string) response {
	return in.call(method, fmt.Sprintf("/webhooks/%d/%s/messages/@original", ApplicationID, in.Token), payload, files...)
}

func (in *turn) reply() Reply {
	in.t.Helper()
	o := <-in.outcome
	if o.err != nil {
		in.t.Fatal(o.err)
	}
	return o.Reply
}

func button(id string) string {
	return fmt.Sprintf(`{"type":2,"style":2,"label":"Undo","custom_id":%q}`, id)
}

func row(components ...string) string {
	return `{"type":1,"components":[` + strings.Join(components, ",") + `]}`
}

// times joins n copies of an item, with # replaced by the copy's number.
func times(n int, item string) string {
	items := make([]string, n)
	for i := range items {
		items[i] = strings.ReplaceAll(item, "#", fmt.Sprint(i))
	}
	return strings.Join(items, ",")
}

func text(n int) string { return strings.Repeat("x", n) }

package gateway

import (
	"bytes"
	"context"
	"encoding/json"
	"encoding/json/jsontext"
	jsonv2 "encoding/json/v2"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strings"
	"sync/atomic"
	"time"

	"github.com/gorilla/websocket"

	"solitaire/bot/discord"
)

// Gateway opcodes.
const (
	opDispatch       = 0
	opHeartbeat      = 1
	opReconnect      = 7
	opInvalidSession = 9
	opHello          = 10
	opHeartbeatAck   = 11
)

const (
	eventReady       = "READY"
	eventResumed     = "RESUMED"
	eventInteraction = "INTERACTION_CREATE"
	eventGuildCreate = "GUILD_CREATE"
	eventGuildDelete = "GUILD_DELETE"
)

var (
	errReconnect   = errors.New("asked to reconnect")
	errSessionLost = errors.New("the session is invalid")
	errBadReady    = fmt.Errorf("%w: malformed READY", errSessionLost)
)

type frame[T any] struct {
	Op       int    `json:"op"`
	Sequence int64  `json:"s,omitempty"`
	Event    string `json:"t,omitempty"`
	Data     T      `json:"d"`
}

// link is one connection to the gateway. It stands between Discord and
// discordgo, because discordgo v0.28.1, given the socket itself,
//   - deadlocks on op 7 or op 11 among its first two frames;
//   - panics, on a goroutine of its own, on some malformed frames;
//   - hides close codes, identifies without limit on op 9, and closes with a
//     code that rules out resuming;
//   - waits for ever on a silent server, and ignores resume_gateway_url;
//   - sends no heartbeat while an outage delays READY;
//   - decodes the whole pressed message of every interaction, only to drop
//     fields that are needed.
//
// So discordgo's frames go out as they are, and it is told only what it needs
// to identify, resume and send heartbeats.
type link struct {
	shard           *shard
	socket, library *websocket.Conn
	readyBy         time.Time

	heartbeat time.Duration // known from the hello, at which discordgo logs in
	sequence  atomic.Int64  // of the last event
	up        bool          // READY or RESUMED has come
}

// run keeps the link until it fails, and says why it did.
func (l *link) run(ctx context.Context, address string) (err error) {
	l.readyBy = time.Now().Add(l.shard.timing.Handshake)
	l.socket, err = dial(ctx, address, l.readyBy)
	if err != nil {
		return err
	}
	// Only a normal closure ends the session, and shows the bot as offline.
	hangUp := func() {
		code := websocket.CloseServiceRestart
		if ctx.Err() != nil {
			code = websocket.CloseNormalClosure
		}
		_ = l.socket.WriteControl(websocket.CloseMessage, websocket.FormatCloseMessage(code, ""), time.Now().Add(100*time.Millisecond))
		_ = l.socket.Close()
	}
	defer hangUp()
	defer context.AfterFunc(ctx, hangUp)()

	l.library, err = l.shard.startLibrary()
	if err != nil {
		return fmt.Errorf("%w: open discordgo: %w", errSessionLost, err)
	}
	defer l.library.Close()
	go l.forward()
	_ = l.socket.SetReadDeadline(l.readyBy)
	return l.listen()
}

func dial(ctx context.Context, address string, deadline time.Time) (*websocket.Conn, error) {
	// The WebSocket handshake heeds a deadline, but not cancellation.
	stop := func() bool { return false }
	defer func() { stop() }()
	dialer := websocket.Dialer{
		Proxy:            http.ProxyFromEnvironment,
		HandshakeTimeout: time.Until(deadline),
		ReadBufferSize:   32 << 10,
		NetDialContext: func(limited context.Context, network, host string) (net.Conn, error) {
			conn, err := new(net.Dialer).DialContext(limited, network, host)
			if err == nil {
				stop = context.AfterFunc(ctx, func() { _ = conn.Close() })
			}
			return conn, err
		},
	}
	conn, _, err := dialer.DialContext(ctx, strings.TrimSuffix(address, "/")+"/?v=10&encoding=json", nil) //nolint:bodyclose // gorilla owns the body
	return conn, err
}

// forward passes discordgo's frames to Discord until the pipe closes. It fills
// in each heartbeat's sequence number, which spares discordgo a frame for every event.
func (l *link) forward() {
	for {
		var f frame[json.RawMessage]
		if l.library.ReadJSON(&f) != nil {
			return
		}
		if f.Op == opHeartbeat {
			f.Data = nil
			if sequence := l.sequence.Load(); sequence > 0 {
				f.Data = fmt.Append(nil, sequence)
			}
		}
		// A broken connection is for listen to report: it may yet read a close code.
		_ = l.socket.SetWriteDeadline(time.Now().Add(l.shard.timing.Handshake))
		_ = l.socket.WriteJSON(f)
	}
}

func (l *link) listen() error {
	var data bytes.Buffer
	for {
		_, message, err := l.socket.NextReader()
		if err != nil {
			return err
		}
		data.Reset()
		if _, err := data.ReadFrom(message); err != nil {
			return err
		}
		if err := l.receive(data.Bytes()); err != nil {
			return err
		}
	}
}

func (l *link) receive(data []byte) error {
	// Nearly every frame is an interaction, which is thus decoded in one go, and
	// by the decoder that skips the pressed message at about half the cost.
	var press frame[discord.Event]
	if jsonv2.Unmarshal(data, &press, jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true)) == nil && press.Op == opDispatch && press.Event == eventInteraction {
		l.count(press.Sequence)
		l.shard.inbox.Accept(&press.Data, discord.Arrival{Replayed: !l.up})
		return nil
	}
	var f frame[json.RawMessage]
	if json.Unmarshal(data, &f) != nil {
		return nil //nolint:nilerr // an unreadable frame is no reason to drop a working link
	}
	switch f.Op {
	case opReconnect:
		return errReconnect
	case opInvalidSession:
		if string(f.Data) == "true" {
			return errReconnect
		}
		return errSessionLost
	case opHello:
		return l.hello(f.Data)
	case opHeartbeat:
		return l.tell(opHeartbeat)
	case opHeartbeatAck:
		if !l.up && time.Now().After(l.readyBy) {
			l.shard.inbox.Log.Warn("Discord's gateway has not yet given a session; waiting", "shard", l.shard.id)
		}
		l.alive()
		return l.tell(opHeartbeatAck)
	case opDispatch:
		return l.dispatch(f)
	}
	return nil
}

func (l *link) greeted() bool { return l.heartbeat > 0 }

func (l *link) hello(data json.RawMessage) error {
	var hello struct {
		IntervalMS int32 `json:"heartbeat_interval"`
	}
	if l.greeted() {
		return nil
	}
	if json.Unmarshal(data, &hello) != nil || hello.IntervalMS <= 0 {
		return errors.New("malformed hello")
	}
	l.heartbeat = time.Duration(hello.IntervalMS) * time.Millisecond
	if err := l.library.WriteJSON(frame[any]{Op: opHello, Data: hello}); err != nil {
		return err
	}
	// discordgo starts its heartbeats after the next event, so it is given an empty one.
	return l.tell(opDispatch)
}

func (l *link) dispatch(f frame[json.RawMessage]) error {
	if !l.greeted() {
		return errors.New("an event came before the hello")
	}
	l.count(f.Sequence)
	if f.Event == eventReady || f.Event == eventResumed {
		l.up = true
		l.alive()
	}
	return l.shard.onEvent(f.Event, f.Data)
}

// alive gives the link two heartbeats to hear another acknowledgement. During
// an outage those are all that comes, and Discord asks that the bot stay.
func (l *link) alive() {
	if l.greeted() {
		_ = l.socket.SetReadDeadline(time.Now().Add(2 * l.heartbeat))
	}
}

func (l *link) count(sequence int64) {
	if sequence > 0 {
		l.sequence.Store(sequence)
	}
}

// tell gives discordgo a frame without data, once it has had its hello.
func (l *link) tell(op int) error {
	if !l.greeted() {
		return nil
	}
	return l.library.WriteJSON(frame[json.RawMessage]{Op: op})
}

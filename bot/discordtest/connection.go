package discordtest

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"
	"time"

	"github.com/gorilla/websocket"
)

const (
	connectPath   = "/connect"
	resumePath    = "/resume"
	maxFrameBytes = 4096
)

// Gateway opcodes.
const (
	opDispatch       = 0
	opHeartbeat      = 1
	opIdentify       = 2
	opResume         = 6
	opReconnect      = 7
	opInvalidSession = 9
	opHello          = 10
	opAck            = 11
)

// Gateway close codes.
const (
	closeUnknownOpcode     = 4001
	closeDecodeError       = 4002
	closeBadToken          = 4004
	closeAuthenticated     = 4005
	closeBadSequence       = 4007
	closeSessionTimedOut   = 4009
	closeBadShard          = 4010
	closeShardingRequired  = 4011
	closeBadVersion        = 4012
	closeBadIntents        = 4013
	closeDisallowedIntents = 4014
)

// A frame is a gateway payload, or a WebSocket control message if control is set.
type frame struct {
	op       int
	sequence int
	event    string
	data     []byte
	control  int
}

func (f frame) appendTo(text []byte) []byte {
	if f.op == opDispatch {
		return fmt.Appendf(text, `{"t":%q,"s":%d,"op":0,"d":%s}`, f.event, f.sequence, f.data)
	}
	if f.data == nil {
		f.data = []byte("null")
	}
	return fmt.Appendf(text, `{"t":null,"s":null,"op":%d,"d":%s}`, f.op, f.data)
}

// A connection is one WebSocket. Its methods need s.mu and never block.
type connection struct {
	socket      *websocket.Conn
	outbox      chan frame
	gone        chan struct{}
	version     int
	atResumeURL bool
	handshake   Handshake

	heldLogin func() // during an outage

	session *session
	silent  bool // sends nothing more
	pings   int  // how many were sent
	ponged  int  // the last that was answered
}

func (c *connection) send(f frame) {
	if c.silent {
		return
	}
	select {
	case c.outbox <- f:
	default:
		c.drop() // as Discord does with a client that stops reading
	}
}

func (c *connection) drop() {
	c.silent = true
	_ = c.socket.Close()
}

func (c *connection) close(code int) {
	c.silent = false
	c.send(frame{control: websocket.CloseMessage, data: websocket.FormatCloseMessage(code, "")})
	c.silent = true
	if code == closeBadToken || code == closeBadSequence || code >= closeSessionTimedOut {
		c.detach(false)
	}
}

func (c *connection) requestReconnect() {
	c.send(frame{op: opReconnect})
	c.silent = true
}

func (c *connection) invalidate(resumable bool) {
	c.send(frame{op: opInvalidSession, data: strconv.AppendBool(nil, resumable)})
	c.detach(resumable)
}

// detach parts the connection from its session, if it has one.
func (c *connection) detach(resumable bool) {
	if c.session != nil {
		c.session.connection, c.session.ended = nil, !resumable
		c.session = nil
	}
}

func (c *connection) write() {
	defer c.socket.Close()
	var text []byte
	for {
		var err error
		select {
		case <-c.gone:
			return
		case f := <-c.outbox:
			if f.control != 0 {
				err = c.socket.WriteMessage(f.control, f.data)
			} else {
				text = f.appendTo(text[:0])
				err = c.socket.WriteMessage(websocket.TextMessage, text)
			}
			if f.control == websocket.CloseMessage {
				// Closing with unread input would reset the connection and lose the code.
				time.AfterFunc(time.Second, func() { _ = c.socket.Close() })
				<-c.gone
				return
			}
		}
		if err != nil {
			return
		}
	}
}

func (s *Server) serveGateway(w http.ResponseWriter, r *http.Request) {
	socket, err := new(websocket.Upgrader).Upgrade(w, r, nil)
	if err != nil {
		return // Upgrade has answered
	}
	c := &connection{
		socket:      socket,
		outbox:      make(chan frame, 2*maxReplay),
		gone:        make(chan struct{}),
		atResumeURL: r.URL.Path == resumePath || r.URL.Path == resumePath+"/",
	}
	c.version, _ = strconv.Atoi(r.URL.Query().Get("v"))
	socket.SetPongHandler(func(data string) error {
		s.mu.Lock()
		defer s.mu.Unlock()
		c.ponged, _ = strconv.Atoi(data)
		s.notify()
		return nil
	})
	// The session must be over before the bot sees its close frame answered.
	echoClose := socket.CloseHandler()
	socket.SetCloseHandler(func(code int, text string) error {
		s.mu.Lock()
		c.detach(code != websocket.CloseNormalClosure && code != websocket.CloseGoingAway)
		s.mu.Unlock()
		return echoClose(code, text)
	})
	go c.write()
	s.greet(c, r)
	for s.ctx.Err() == nil {
		_, text, err := socket.ReadMessage()
		if err != nil {
			break
		}
		s.receive(c, text)
	}

	s.mu.Lock()
	defer s.mu.Unlock()
	c.detach(true)
	c.drop()
	close(c.gone)
	delete(s.gateway.connections, c)
	s.notify()
}

func (s *Server) greet(c *connection, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	g := &s.gateway
	g.connections[c] = true
	g.stats.Connections++
	if len(g.handshakes) > 0 {
		c.handshake, g.handshakes = g.handshakes[0], g.handshakes[1:]
	}
	switch query := r.URL.Query(); {
	case c.version != 9 && c.version != 10:
		s.expel(c, closeBadVersion, "the API version must be 9 or 10")
	case query.Get("encoding") != "json" || query.Has("compress"):
		s.expel(c, closeDecodeError, "the stand-in supports only encoding=json, uncompressed")
	case c.handshake == NoHello:
		c.silent = true
	case c.handshake == ReconnectForHello:
		c.requestReconnect()
	case c.handshake == AckBeforeHello:
		c.send(frame{op: opAck})
	}
	c.send(frame{op: opHello, data: encode(object{"heartbeat_interval": s.opts.HeartbeatInterval.Milliseconds()})})
	s.notify()
}

func (s *Server) receive(c *connection, text []byte) {
	var f struct {
		Op   *int            `json:"op"`
		Data json.RawMessage `json:"d"`
	}
	err := json.Unmarshal(text, &f)

	s.mu.Lock()
	defer s.mu.Unlock()
	defer s.notify()
	switch {
	case c.silent:
	case err != nil || f.Op == nil || len(text) > maxFrameBytes:
		s.expel(c, closeDecodeError, "a frame must be JSON with an op, of at most 4096 bytes")
	case *f.Op == opHeartbeat:
		s.heartbeat(c, f.Data)
	case *f.Op == opIdentify || *f.Op == opResume:
		s.logIn(c, *f.Op, f.Data)
	default:
		s.expel(c, closeUnknownOpcode, fmt.Sprintf("op %d is not supported by the stand-in", *f.Op))
	}
}

// expel closes a connection for the bot's own fault. The caller holds s.mu.
func (s *Server) expel(c *connection, code int, reason string) {
	s.record(Refusal{Request: "gateway", Code: code, Reason: reason})
	c.close(code)
}

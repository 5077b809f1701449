package discordtest

import (
	"context"
	"net/http"
	"time"
)

// A Request is what a fault hook sees of a well-formed REST request.
type Request struct {
	Proto  string // such as "HTTP/2.0"
	Method string
	Route  Route
	Path   string // as sent, interaction token included
	JSON   []byte // the body, or its payload_json part
	Files  int
}

// A Fault is what goes wrong with one request. The zero Fault is none.
type Fault struct {
	// Delay passes before anything else happens.
	Delay time.Duration
	// Linger lets the request go on after Delay although the bot has hung up.
	Linger bool
	// Status, such as 429 or 502, replaces the answer, and Code is its JSON error code.
	Status, Code int
	// RetryAfter and Global describe a 429.
	RetryAfter time.Duration
	Global     bool
	// NotJSON gives Status an HTML body, as a proxy in front of Discord would.
	NotJSON bool
	// Hang withholds the answer until the bot gives up.
	Hang bool
	// Drop closes the connection, or in HTTP/2 the stream, without an answer.
	Drop bool
	// AfterEffect lets the request take effect before Status, Hang or Drop.
	AfterEffect bool
	// DenyAttachments refuses a request that carries files, with code 50013.
	DenyAttachments bool
	// DateOffset is added to the Date header, as by a proxy with a wrong clock.
	DateOffset time.Duration
}

func (f Fault) replacesAnswer() bool { return f.Status != 0 || f.Hang || f.Drop }

// SetFault has hook decide the fate of every REST request; nil removes it. The
// hook is called from many goroutines at once.
func (s *Server) SetFault(hook func(Request) Fault) { s.fault.Store(&hook) }

func (s *Server) faultFor(req *request, route Route) Fault {
	hook := s.fault.Load()
	if hook == nil || *hook == nil {
		return Fault{}
	}
	fault := (*hook)(Request{Proto: req.Proto, Method: req.Method, Route: route, Path: req.URL.Path, JSON: req.json, Files: len(req.files)})
	if fault.Delay > 0 || fault.replacesAnswer() {
		s.mu.Lock()
		defer s.mu.Unlock()
		if in := s.interactions.byToken[req.token()]; in != nil {
			in.troubled = true
		}
	}
	return fault
}

// delay sleeps, and reports whether the request is still wanted.
func (s *Server) delay(ctx context.Context, d time.Duration) bool {
	if d <= 0 {
		return true
	}
	select {
	case <-time.After(d):
		return true
	case <-ctx.Done():
		return false
	}
}

func (s *Server) inject(w http.ResponseWriter, r *http.Request, f Fault) {
	if f.Hang {
		<-r.Context().Done()
	}
	if f.Hang || f.Drop {
		panic(http.ErrAbortHandler)
	}
	bad := reject(f.Status, f.Code, http.StatusText(f.Status)).excusedIf(true)
	if f.Status == http.StatusTooManyRequests {
		bad = rateLimited(f.Code, f.RetryAfter, f.Global)
	}
	if !f.NotJSON {
		s.refuse(w, "", bad)
		return
	}
	s.countStatus(f.Status)
	if f.Status == http.StatusTooManyRequests {
		bad.setRetryAfter(w.Header())
	}
	w.Header().Set("Content-Type", "text/html")
	w.WriteHeader(f.Status)
	_, _ = w.Write([]byte("<html><h1>" + http.StatusText(f.Status) + "</h1></html>"))
}

// DuplicateNext has the next event delivered twice: by the gateway, or to two endpoints.
func (s *Server) DuplicateNext() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.gateway.duplicateNext = true
}

// DropGateway cuts every gateway connection without a close frame. Sessions
// stay resumable.
func (s *Server) DropGateway() { s.eachConnection((*connection).drop) }

// CloseGateway closes every gateway connection with a code. Sessions stay
// resumable if Discord's would after that code.
func (s *Server) CloseGateway(code int) {
	s.eachConnection(func(c *connection) { c.close(code) })
}

// SilenceGateway leaves the present connections open but sends nothing more on
// them, not even heartbeat acknowledgements.
func (s *Server) SilenceGateway() {
	s.eachConnection(func(c *connection) { c.silent = true })
}

// RequestReconnect sends op 7 on every connection, and nothing after it.
func (s *Server) RequestReconnect() { s.eachConnection((*connection).requestReconnect) }

// InvalidateSessions sends op 9 on every connection.
func (s *Server) InvalidateSessions(resumable bool) {
	s.eachConnection(func(c *connection) { c.invalidate(resumable) })
}

// RevokeToken refuses the bot token from now on: with 401 on REST routes and
// 4004 on the gateway, whose connections are closed.
func (s *Server) RevokeToken() {
	s.revoked.Store(true)
	s.CloseGateway(closeBadToken)
}

// SetShards changes the shard count, as when a bot outgrows its shards, and
// closes the connections with 4011.
func (s *Server) SetShards(count int) {
	s.mu.Lock()
	s.gateway.sessions = make([]*session, count)
	s.mu.Unlock()
	s.CloseGateway(closeShardingRequired)
}

func (s *Server) eachConnection(do func(*connection)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for c := range s.gateway.connections {
		do(c)
	}
}

// A Handshake is a way for a new gateway connection to begin.
type Handshake int

// In these names Ready stands for RESUMED too.
const (
	NormalHandshake   Handshake = iota
	NoHello                     // total silence
	NoReady                     // hello, then silence
	ReconnectForHello           // op 7 instead of hello
	ReconnectForReady           // op 7 instead of READY
	InvalidForReady             // op 9, not resumable, instead of READY
	AckBeforeHello              // op 11 as the first frame
	AckBeforeReady              // op 11 as the second frame
	LateReady                   // an outage: heartbeats are acknowledged, but READY waits for EndGatewayOutage
)

// EndGatewayOutage gives their sessions to the connections that began with LateReady.
func (s *Server) EndGatewayOutage() {
	s.eachConnection(func(c *connection) {
		if logIn := c.heldLogin; logIn != nil {
			c.heldLogin = nil
			logIn()
			s.notify()
		}
	})
}

// QueueHandshakes scripts how the next gateway connections begin, one each.
func (s *Server) QueueHandshakes(handshakes ...Handshake) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.gateway.handshakes = append(s.gateway.handshakes, handshakes...)
}

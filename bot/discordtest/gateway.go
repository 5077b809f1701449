package discordtest

import (
	"context"
	"encoding/json"
	"fmt"
	"strconv"
	"time"

	"github.com/gorilla/websocket"
)

const (
	dailyIdentifies = 1000
	maxReplay       = 4096 // events that a session holds for a resume

	intentGuilds      = 1 << 0
	privilegedIntents = 1<<1 | 1<<8 | 1<<15
	knownIntents      = 1<<17 - 1 | 3<<20 | 3<<24
)

// GatewayStats count what the bot has done on the gateway.
type GatewayStats struct {
	Connections int // ever opened
	Open        int // open now
	Identifies  int // attempts, granted or not
	Resumes     int // granted
	// StrayResumes were granted although they did not use resume_gateway_url.
	StrayResumes int
	Heartbeats   int
	// Unsent events found no session, and so never reached the bot.
	Unsent int
}

type gateway struct {
	connections   map[*connection]bool
	sessions      []*session // the latest of each shard, or nil
	handshakes    []Handshake
	duplicateNext bool
	stats         GatewayStats

	identifiesLeft   int
	identifiesReset  time.Time
	identifiesPeriod time.Duration
	lastIdentify     map[int]identification // by concurrency bucket
}

type identification struct {
	shard int
	at    time.Time
}

func newGateway(opts Options) gateway {
	return gateway{
		connections:      map[*connection]bool{},
		sessions:         make([]*session, opts.Shards),
		identifiesLeft:   opts.IdentifiesLeft,
		identifiesReset:  time.Now().Add(opts.IdentifiesResetAfter),
		identifiesPeriod: opts.IdentifiesResetAfter,
		lastIdentify:     map[int]identification{},
	}
}

// A session outlives its connection until it is ended or replaced.
type session struct {
	id         string
	intents    int
	sequence   int
	replay     []frame // the latest events, up to sequence
	connection *connection
	ended      bool
}

func (s *session) live() bool { return s != nil && s.connection != nil && !s.connection.silent }

func (s *session) dispatch(event string, data []byte) {
	s.sequence++
	f := frame{sequence: s.sequence, event: event, data: data}
	s.replay = append(s.replay, f)
	s.keepLast(maxReplay)
	if s.connection != nil {
		s.connection.send(f)
	}
}

func (s *session) keepLast(n int) {
	excess := max(0, len(s.replay)-n)
	clear(s.replay[:excess])
	s.replay = s.replay[excess:]
}

func (g *gateway) shardOf(guild ID) int {
	return int(uint64(guild>>timeShift) % uint64(len(g.sessions)))
}

// dispatch sends an event to the guild's shard, if that asked for the intent,
// and reports whether it went out at once and only once.
func (g *gateway) dispatch(guild ID, intent int, event string, data []byte) (clean bool) {
	session := g.sessions[g.shardOf(guild)]
	if session == nil || session.ended {
		g.stats.Unsent++
		return false
	} else if session.intents&intent != intent {
		return false
	}
	session.dispatch(event, data)
	if g.duplicateNext {
		g.duplicateNext = false
		session.dispatch(event, data)
		return false
	}
	return session.live()
}

// GatewayStats returns the counts so far.
func (s *Server) GatewayStats() GatewayStats {
	s.mu.Lock()
	defer s.mu.Unlock()
	stats := s.gateway.stats
	stats.Open = len(s.gateway.connections)
	return stats
}

// WaitConnected waits until every shard has a session and has answered a
// WebSocket ping, which a bot that has just been stopped cannot do.
func (s *Server) WaitConnected(ctx context.Context) error {
	asked := map[*connection]int{}
	err := s.waitUntil(ctx, func() bool {
		all := true
		for _, session := range s.gateway.sessions {
			if !session.live() {
				return false
			}
			c := session.connection
			if asked[c] == 0 {
				c.pings++
				asked[c] = c.pings
				c.send(frame{control: websocket.PingMessage, data: []byte(strconv.Itoa(c.pings))})
			}
			all = all && c.ponged >= asked[c]
		}
		return all
	})
	if err != nil {
		return fmt.Errorf("not every shard is connected: %w (refused: %v)", err, s.Refusals())
	}
	return nil
}

func (s *Server) getGateway(*request) (any, *rejection) {
	return object{"url": s.origin("ws") + connectPath}, nil
}

func (s *Server) getGatewayBot(*request) (any, *rejection) {
	s.mu.Lock()
	defer s.mu.Unlock()
	g := &s.gateway
	g.restoreIdentifies()
	return object{
		"url":    s.origin("ws") + connectPath,
		"shards": len(g.sessions),
		"session_start_limit": object{
			"total":           dailyIdentifies,
			"remaining":       g.identifiesLeft,
			"reset_after":     time.Until(g.identifiesReset).Milliseconds() + 1,
			"max_concurrency": s.opts.MaxConcurrency,
		},
	}, nil
}

func (g *gateway) restoreIdentifies() {
	if now := time.Now(); !now.Before(g.identifiesReset) {
		g.identifiesLeft, g.identifiesReset = dailyIdentifies, now.Add(g.identifiesPeriod)
	}
}

func (s *Server) heartbeat(c *connection, data []byte) {
	var seen int // null leaves it at 0
	if json.Unmarshal(data, &seen) != nil {
		s.expel(c, closeDecodeError, "a heartbeat must carry the last sequence number, or null")
		return
	}
	if c.session != nil && seen <= c.session.sequence {
		c.session.keepLast(c.session.sequence - seen)
	}
	s.gateway.stats.Heartbeats++
	c.send(frame{op: opAck})
}

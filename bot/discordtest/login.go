package discordtest

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"
)

// A login is the data of an identify or of a resume.
type login struct {
	Token      string            `json:"token"`
	Properties map[string]string `json:"properties"`
	Intents    *int              `json:"intents"`
	Shard      []int             `json:"shard"`
	SessionID  string            `json:"session_id"`
	Sequence   int               `json:"seq"`
}

func (s *Server) logIn(c *connection, op int, data []byte) {
	if op == opIdentify {
		s.gateway.stats.Identifies++
	}
	handshake := c.handshake
	c.handshake = NormalHandshake
	if handshake == AckBeforeReady {
		c.send(frame{op: opAck})
	}
	var l login
	switch err := json.Unmarshal(data, &l); {
	case err != nil:
		s.expel(c, closeDecodeError, err.Error())
	case s.revoked.Load():
		c.close(closeBadToken)
	case strings.TrimPrefix(l.Token, "Bot ") != s.opts.Token:
		s.expel(c, closeBadToken, "wrong token")
	case c.session != nil:
		s.expel(c, closeAuthenticated, "already authenticated")
	case handshake == NoReady:
		c.silent = true
	case handshake == ReconnectForReady:
		c.requestReconnect()
	case handshake == InvalidForReady:
		c.invalidate(false)
	case handshake == LateReady && op == opResume:
		c.heldLogin = func() { s.resume(c, l) }
	case handshake == LateReady:
		c.heldLogin = func() { s.identify(c, l) }
	case op == opResume:
		s.resume(c, l)
	default:
		s.identify(c, l)
	}
}

func (s *Server) identify(c *connection, l login) {
	g := &s.gateway
	g.restoreIdentifies()
	if l.Shard == nil {
		l.Shard = []int{0, 1}
	}
	switch {
	case len(l.Properties) == 0:
		s.expel(c, closeDecodeError, "identify needs properties")
	case l.Intents == nil || *l.Intents&^knownIntents != 0:
		s.expel(c, closeBadIntents, "missing or unknown intents")
	case *l.Intents&privilegedIntents != 0:
		s.expel(c, closeDisallowedIntents, "privileged intents are not enabled")
	case len(l.Shard) != 2 || l.Shard[0] < 0 || l.Shard[0] >= l.Shard[1] || l.Shard[1] > len(g.sessions):
		s.expel(c, closeBadShard, fmt.Sprintf("shard %v is not one of %d", l.Shard, len(g.sessions)))
	case l.Shard[1] < len(g.sessions):
		s.expel(c, closeShardingRequired, fmt.Sprintf("%d shards are required", len(g.sessions)))
	case g.identifiesLeft == 0:
		s.revoked.Store(true)
		s.expel(c, closeBadToken, "the daily identify limit was passed, so the token is reset")
	case !s.mayIdentify(l.Shard[0]):
		s.record(Refusal{Request: "gateway", Code: opInvalidSession, Reason: "identified faster than max_concurrency allows"})
		c.invalidate(false)
	default:
		g.identifiesLeft--
		s.startSession(c, l)
	}
}

// mayIdentify takes the shard's turn in its concurrency bucket, if it is due.
func (s *Server) mayIdentify(shard int) bool {
	bucket := shard % s.opts.MaxConcurrency
	last := s.gateway.lastIdentify[bucket]
	if time.Since(last.at) < s.opts.IdentifyInterval && (last.shard != shard || s.opts.StrictIdentify) {
		return false
	}
	s.gateway.lastIdentify[bucket] = identification{shard, time.Now()}
	return true
}

func (s *Server) startSession(c *connection, l login) {
	shard := l.Shard[0]
	c.session = &session{id: rand.Text(), intents: *l.Intents, connection: c}
	s.gateway.sessions[shard] = c.session

	var joined []*guild
	listed := []object{}
	for _, g := range s.world.guilds {
		if g.joined && s.gateway.shardOf(g.id) == shard {
			joined = append(joined, g)
			listed = append(listed, object{"id": g.id, "unavailable": true})
		}
	}
	c.session.dispatch("READY", encode(object{
		"v":                  c.version,
		"user":               botUser(),
		"guilds":             listed,
		"session_id":         c.session.id,
		"resume_gateway_url": s.origin("ws") + resumePath,
		"shard":              l.Shard,
		"application":        object{"id": ApplicationID, "flags": 0},
	}))
	for _, g := range joined {
		if !g.unavailable && c.session.intents&intentGuilds != 0 {
			c.session.dispatch("GUILD_CREATE", g.encode())
		}
	}
}

func (s *Server) resume(c *connection, l login) {
	g := &s.gateway
	shard := slices.IndexFunc(g.sessions, func(s *session) bool { return s != nil && !s.ended && s.id == l.SessionID })
	if shard < 0 {
		c.invalidate(false)
		return
	}
	session := g.sessions[shard]
	missed := session.sequence - l.Sequence
	if old := session.connection; old != nil {
		old.detach(true)
		old.drop()
	}
	c.session, session.connection = session, c
	switch {
	case missed < 0:
		s.expel(c, closeBadSequence, "resumed from an event that was never sent")
	case missed > len(session.replay):
		c.invalidate(false)
	default:
		g.stats.Resumes++
		if !c.atResumeURL {
			g.stats.StrayResumes++
		}
		for _, f := range session.replay[len(session.replay)-missed:] {
			c.send(f)
		}
		session.dispatch("RESUMED", []byte("{}"))
	}
}

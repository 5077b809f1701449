package discordtest

import (
	"cmp"
	"encoding/json"
	"net/http"
	"strings"
	"time"
)

// nonceLifetime is a short reading of Discord's "past few minutes".
const nonceLifetime = 2 * time.Minute

func (s *Server) postMessage(req *request) (any, *rejection) {
	var body struct {
		draft
		Nonce        json.RawMessage `json:"nonce"` // a string or an integer
		EnforceNonce bool            `json:"enforce_nonce"`
	}
	if bad := req.decode(&body); bad != nil {
		return nil, bad
	}
	nonce := strings.Trim(strings.TrimPrefix(string(body.Nonce), "null"), `"`)
	if bad := cmp.Or(body.prepare(req), checkLength("nonce", nonce, 0, 25)); bad != nil {
		return nil, bad
	}
	if body.Flags&flagEphemeral != 0 {
		return nil, invalid("flags", "only an answer to an interaction can be ephemeral")
	}
	now := s.opts.Now()

	s.mu.Lock()
	defer s.mu.Unlock()
	c, bad := s.reach(req.id("channel_id"))
	if bad != nil {
		return nil, bad
	}
	if body.EnforceNonce && nonce != "" {
		for _, p := range s.messages.byChannel[c.Channel] {
			if p.nonce == nonce && now.Sub(p.Time) < nonceLifetime {
				return p.wire(), nil
			}
		}
	}
	p, bad := s.write(post{Message: Message{ID: s.idAt(now), Place: c.Place, Time: now}, nonce: nonce}, &body.draft)
	return p.wire(), bad
}

func (s *Server) editMessage(req *request) (any, *rejection) {
	d, bad := readDraft(req)
	if bad != nil {
		return nil, bad
	}
	now := s.opts.Now()

	s.mu.Lock()
	defer s.mu.Unlock()
	c, bad := s.reach(req.id("channel_id"))
	if bad != nil {
		return nil, bad
	}
	if c.isArchived {
		return nil, reject(http.StatusBadRequest, codeThreadArchived, "Thread is archived").excusedIf(true)
	}
	p, bad := s.find(req.id("message_id"))
	if bad == nil && (p.Private || p.Place != c.Place) {
		bad = unknownMessage()
	}
	if bad == nil {
		bad = s.rationOldEdit(p, now)
	}
	if bad != nil {
		return nil, bad
	}
	p, bad = s.write(p, d)
	return p.wire(), bad
}

// reach finds a channel that the bot user can write to. The caller holds s.mu.
func (s *Server) reach(id ID) (*channel, *rejection) {
	c := s.world.channels[id]
	switch {
	case c == nil || c.deleted:
		return nil, reject(http.StatusNotFound, codeUnknownChannel, "Unknown Channel").excusedIf(id != 0)
	case !c.hasBot():
		return nil, reject(http.StatusForbidden, codeMissingAccess, "Missing Access").excusedIf(true)
	case c.denied:
		return nil, reject(http.StatusForbidden, codeMissingPermissions, "Missing Permissions").excusedIf(true)
	}
	return c, nil
}

package discordtest

import (
	"cmp"
	"fmt"
	"net/http"
	"time"
)

// Discord's callback types, as far as they are modelled.
const (
	callbackMessage         = 4
	callbackDeferredMessage = 5
	callbackDeferredUpdate  = 6
	callbackUpdate          = 7
	callbackChoices         = 8
	callbackModal           = 9
)

const maxUserInstallFollowUps = 5

type callbackBody struct {
	Type int `json:"type"`
	Data struct {
		draft
		Choices *[]Choice `json:"choices"`
	} `json:"data"`
}

func (b *callbackBody) defers() bool {
	return b.Type == callbackDeferredMessage || b.Type == callbackDeferredUpdate
}

func (s *Server) callback(req *request) (any, *rejection) {
	var body callbackBody
	malformed := req.decode(&body)
	if malformed == nil {
		malformed = body.Data.prepare(req).under("data")
	}
	now := s.opts.Now()

	s.mu.Lock()
	defer s.mu.Unlock()
	in := s.interactions.byToken[req.token()]
	if in == nil || in.id.String() != req.PathValue("interaction_id") {
		return nil, unknownInteraction()
	}
	in.callbacks++
	s.notify()
	if in.acknowledged {
		return nil, reject(http.StatusBadRequest, codeAlreadyAcknowledged, "Interaction has already been acknowledged.").excusedIf(in.troubled)
	}
	if in.expired || now.Sub(in.created) > answerWindow {
		s.expire(in)
		return nil, unknownInteraction().excusedIf(in.troubled)
	}
	in.lastRefusal = cmp.Or(malformed, body.checkFor(in))
	if in.lastRefusal != nil {
		return nil, in.lastRefusal
	}
	p, bad := s.acknowledge(in, &body, now)
	in.lastRefusal = bad.under("data")
	if bad != nil {
		return nil, bad
	}
	in.acknowledged, in.original = true, p.ID
	if !body.defers() {
		s.deliver(in, p, req)
	} else if !in.finished {
		in.reply.Deferred, in.reply.Bytes = true, req.size
	}
	if req.URL.Query().Get("with_response") != "true" {
		return nil, nil
	}
	resource := object{"type": body.Type}
	if body.Type == callbackMessage || body.Type == callbackUpdate {
		resource["message"] = p.wire()
	}
	receipt := object{"id": in.id, "type": in.kind}
	if p.ID != 0 {
		receipt["response_message_id"], receipt["response_message_loading"] = p.ID, p.Thinking
		receipt["response_message_ephemeral"] = p.Private
	}
	return object{"interaction": receipt, "resource": resource}, nil
}

func (b *callbackBody) checkFor(in *interaction) *rejection {
	var allowed bool
	switch b.Type {
	case callbackMessage, callbackDeferredMessage:
		allowed = in.kind != autocompleteInteraction
	case callbackDeferredUpdate, callbackUpdate:
		allowed = in.kind == componentInteraction
	case callbackChoices:
		allowed = in.kind == autocompleteInteraction
	case callbackModal:
		return unsupported("type")
	}
	switch {
	case !allowed:
		return invalid("type", "%d cannot answer an interaction of type %d", b.Type, in.kind)
	case b.defers() && b.Data.Flags&^flagEphemeral != 0:
		return invalid("data.flags", "a deferral can only be ephemeral")
	case b.defers() && b.Data.showsSomething():
		return invalid("data", "a deferral cannot carry a message")
	case b.Type == callbackChoices && b.Data.Choices == nil:
		return invalid("data.choices", "is required")
	case b.Type == callbackChoices:
		return checkChoices(*b.Data.Choices, in.focused).under("data.choices")
	}
	return nil
}

// acknowledge carries out a checked callback, and returns what is now @original.
func (s *Server) acknowledge(in *interaction, b *callbackBody, now time.Time) (post, *rejection) {
	d := &b.Data.draft
	switch b.Type {
	case callbackMessage:
		return s.write(s.answer(in, d, now), d)
	case callbackDeferredMessage:
		p := s.answer(in, d, now)
		p.Thinking = true
		s.messages.put(p)
		return p, nil
	case callbackChoices:
		in.choices = *b.Data.Choices
		return post{}, nil
	}
	p, bad := s.find(in.clicked)
	if bad != nil || b.Type == callbackDeferredUpdate {
		return p, bad
	}
	if bad := s.limitOldInteractionEdit(p, now); bad != nil {
		return p, bad
	}
	if d.Attachments == nil && len(d.files) == 0 {
		p.Attachments = nil // Discord has been seen to drop them here, unlike in an edit
	}
	return s.write(p, d)
}

// deliver makes a message the reply, unless there has been one.
func (s *Server) deliver(in *interaction, p post, req *request) {
	if !in.finished {
		in.reply.Bytes += req.size
		s.interactions.finish(in, p.Message, nil)
	}
}

// expire kills the token of an interaction that was not answered in time.
func (s *Server) expire(in *interaction) {
	in.expired = true
	s.interactions.finish(in, Message{}, in.explain(ErrNoAnswer))
}

// explain adds to an error why the bot's last answer was refused, if it was.
func (in *interaction) explain(err error) error {
	if in.lastRefusal == nil {
		return err
	}
	return fmt.Errorf("%w; its answer was refused: %v", err, in.lastRefusal)
}

func unknownInteraction() *rejection {
	return reject(http.StatusNotFound, codeUnknownInteraction, "Unknown interaction")
}

func (s *Server) find(id ID) (post, *rejection) {
	p, ok := s.messages.get(id)
	if !ok {
		return p, unknownMessage().excusedIf(id != 0)
	}
	return p, nil
}

func unknownMessage() *rejection {
	return reject(http.StatusNotFound, codeUnknownMessage, "Unknown Message")
}

// webhook runs do, holding s.mu, if the request names a live interaction token.
func (s *Server) webhook(req *request, do func(*interaction, time.Time) (post, *rejection)) (any, *rejection) {
	now := s.opts.Now()
	s.mu.Lock()
	defer s.mu.Unlock()
	in := s.interactions.byToken[req.token()]
	switch {
	case in == nil || now.Sub(in.created) > tokenLifetime:
		return nil, reject(http.StatusUnauthorized, codeInvalidWebhookToken, "Invalid Webhook Token")
	case req.PathValue("webhook_id") != ApplicationID.String() || in.kind == autocompleteInteraction:
		return nil, reject(http.StatusNotFound, codeUnknownWebhook, "Unknown Webhook")
	case !in.acknowledged:
		return nil, reject(http.StatusNotFound, codeUnknownWebhook, "Unknown Webhook").excusedIf(in.troubled)
	}
	p, bad := do(in, now)
	in.lastRefusal = bad
	if bad != nil || p.ID == 0 {
		return nil, bad
	}
	return p.wire(), nil
}

// writeByWebhook applies the request's draft to the message that pick chooses.
func (s *Server) writeByWebhook(req *request, pick func(*interaction, *draft, time.Time) (post, *rejection)) (any, *rejection) {
	d, malformed := readDraft(req)
	return s.webhook(req, func(in *interaction, now time.Time) (post, *rejection) {
		if malformed != nil {
			return post{}, malformed
		}
		p, bad := pick(in, d, now)
		if bad != nil {
			return p, bad
		}
		p, bad = s.write(p, d)
		if bad == nil && p.Content != "…" {
			s.deliver(in, p, req)
		}
		return p, bad
	})
}

func (s *Server) followUp(req *request) (any, *rejection) {
	return s.writeByWebhook(req, func(in *interaction, d *draft, now time.Time) (post, *rejection) {
		if p, _ := s.messages.get(in.original); p.Thinking {
			return p, nil
		}
		in.followUps++
		if in.userInstall && in.followUps > maxUserInstallFollowUps {
			return post{}, reject(http.StatusBadRequest, codeTooManyFollowUps, "This interaction has hit the maximum number of follow up messages")
		}
		return s.answer(in, d, now), nil
	})
}

func (s *Server) editOriginal(req *request) (any, *rejection) {
	return s.writeByWebhook(req, func(in *interaction, _ *draft, now time.Time) (post, *rejection) {
		p, bad := s.find(in.original)
		if bad != nil {
			return p, bad
		}
		return p, s.limitOldInteractionEdit(p, now)
	})
}

func (s *Server) editFollowUp(req *request) (any, *rejection) {
	return s.writeByWebhook(req, func(in *interaction, _ *draft, _ time.Time) (post, *rejection) {
		p, bad := s.find(req.id("message_id"))
		if bad == nil && p.interaction != in.id {
			bad = unknownMessage()
		}
		return p, bad
	})
}

func (s *Server) getOriginal(req *request) (any, *rejection) {
	return s.webhook(req, func(in *interaction, _ time.Time) (post, *rejection) { return s.find(in.original) })
}

func (s *Server) deleteOriginal(req *request) (any, *rejection) {
	return s.webhook(req, func(in *interaction, _ time.Time) (post, *rejection) {
		_, bad := s.find(in.original)
		if bad == nil {
			s.messages.remove(in.original)
			s.notify()
		}
		return post{}, bad
	})
}

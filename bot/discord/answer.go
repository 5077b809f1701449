package discord

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"time"

	"solitaire/bot/discord/internal/rest"
	"solitaire/bot/recovery"
)

// The outcomes that Config.Observe is given.
const (
	outcomeOK          = "ok"          // answered without a deferral
	outcomeDeferred    = "deferred"    // answered after one
	outcomeFallback    = "fallback"    // answered without the attachment
	outcomeRefused     = "refused"     // the player was told of an expected error
	outcomeError       = "error"       // an unexpected error, a panic, or a response that Discord rejected
	outcomeTimeout     = "timeout"     // the work outlasted its time
	outcomeShed        = "shed"        // the player was told that the bot is overloaded
	outcomeDropped     = "dropped"     // so overloaded that nothing was sent
	outcomeDuplicate   = "duplicate"   // seen, or answered, before
	outcomeExpired     = "expired"     // it could not be answered, so nothing was done
	outcomeUndelivered = "undelivered" // the answer did not reach Discord in time
)

const (
	// unplanned is the name of an interaction that has no Plan to name it.
	unplanned = "unplanned"
	// apology is for when there is no working Explain.
	apology = "Something went wrong. Please try again."
)

// exchange is one interaction on its way to an answer.
type exchange struct {
	*answerer
	reply    reply
	start    time.Time
	replayed bool
	plan     Plan
	outcome  string
	retiring []shown // earlier messages that the answer has succeeded

	isLate      bool      // the answer was deferred for lack of time, and not for a redraw
	redrawAfter *Response // the delivered response, if the pressed message is to be redrawn
}

// result is what came of a plan's work.
type result struct {
	response Response
	err      error
	timedOut bool

	// An update has a place in the queue of those who write to the pressed message.
	turn  <-chan struct{}
	leave func()
}

func (x *exchange) makePlan() {
	err := recovery.Run(func() error {
		in := x.reply.Interaction // the handler's own copy
		x.plan = x.handler.Plan(&in)
		return nil
	})
	if err != nil {
		x.plan = Plan{Name: unplanned, Run: func(context.Context) (Response, error) { return Response{}, err }}
	}
}

func (x *exchange) shed() { x.finish(result{err: ErrOverloaded}) }

// serve does the work and answers, all on one goroutine unless the work is
// late. Work that never returns keeps its slot, but not the player waiting.
func (x *exchange) serve() {
	deadline := x.start.Add(x.cfg.Timing.Work)
	if x.reply.Kind == KindAutocomplete {
		deadline = x.start.Add(x.cfg.Timing.Defer)
	} else if x.replayed || !time.Now().Before(x.reply.deferBy) || x.rest.Barred() {
		// Only Discord knows whether it still takes an answer, so ask before acting.
		if err := x.reply.deferAs(x.ctx, x.likely()); err != nil {
			x.end(outcomeExpired, err)
			return
		}
	}
	ctx, cancel := context.WithDeadline(x.ctx, deadline)
	defer cancel()
	done, answered := make(chan result, 1), make(chan struct{})
	late := time.AfterFunc(time.Until(x.reply.deferBy), func() {
		defer close(answered)
		defer cancel()
		x.answerLate(ctx, done)
	})

	r := x.work(ctx)
	if r.leave != nil {
		defer r.leave() // even if the result comes too late to be sent
	}
	if late.Stop() {
		x.finish(r)
		return
	}
	done <- r
	<-answered
}

func (x *exchange) work(ctx context.Context) (r result) {
	r.err = recovery.Run(func() (err error) {
		r.response, err = x.plan.Run(ctx)
		return err
	})
	r.timedOut = r.err != nil && ctx.Err() != nil
	if r.err == nil && r.response.Delivery == Update && x.reply.Kind == KindComponent {
		r.turn, r.leave = x.writers.Join(x.reply.Message)
	}
	return r
}

// likely asks the plan how to defer. Update shows nothing at all for a press,
// and means Private for a command, so it is safe when the plan does not say.
func (x *exchange) likely() Delivery {
	delivery := Update
	// Only after a deferred update can a menu be reset.
	if x.plan.Likely != nil && !x.reply.isMenuSelection() {
		if err := recovery.Run(func() error { delivery = x.plan.Likely(); return nil }); err != nil {
			x.log.Error("could not tell how to defer an answer", "interaction", x.plan.Name, "error", err)
		}
	}
	return delivery
}

// answerLate defers, and then answers when the work ends or its time is up.
func (x *exchange) answerLate(work context.Context, done <-chan result) {
	if x.reply.Kind != KindAutocomplete && !x.reply.deferred {
		if err := x.reply.deferAs(x.ctx, x.likely()); !x.reply.deferred {
			x.end(outcomeUndelivered, err)
			return
		}
	}
	select {
	case r := <-done:
		x.finish(r)
	case <-work.Done():
		r := result{err: context.DeadlineExceeded, timedOut: true}
		if len(done) > 0 { // it ended in time, while the deferral was being sent
			r = <-done
		}
		x.finish(r)
	}
}

// finish sends the result.
func (x *exchange) finish(r result) {
	x.outcome = outcomeOK
	if r.err != nil {
		r.response = x.explain(r.err)
	}
	if r.timedOut {
		x.outcome = outcomeTimeout
	}
	deliver := x.deliver
	if x.reply.Kind == KindAutocomplete {
		deliver = x.suggest
	}
	err := deliver(r)
	switch {
	case err != nil:
		x.outcome = outcomeUndelivered
	case x.outcome == outcomeOK && x.isLate:
		x.outcome = outcomeDeferred
	}
	x.end(x.outcome, err)
}

// end accounts for the interaction, and tidies up after it.
func (x *exchange) end(outcome string, undelivered error) {
	defer x.unanswered.Done()
	x.reply.responded()
	switch {
	case rest.FailureOf(undelivered).AlreadyAnswered():
		outcome = outcomeDuplicate
		level := slog.LevelWarn
		if x.replayed || x.cfg.Source.UsesEndpointURL() { // where that is routine
			level = slog.LevelDebug
		}
		x.log.Log(x.ctx, level, "an interaction was already answered: is another copy of the bot using this token?", "interaction", x.plan.Name)
	case outcome == outcomeExpired:
		x.log.Warn("ignored an interaction that could no longer be answered", "interaction", x.plan.Name, "error", undelivered)
	case undelivered != nil:
		x.log.Warn("could not deliver an answer", "interaction", x.plan.Name, "error", undelivered)
	}
	x.cfg.Observe(x.plan.Name, outcome, time.Since(x.start))
	for _, earlier := range x.retiring {
		x.retire(x.ctx, earlier.key, earlier.message)
	}
	if x.redrawAfter == nil {
		return
	}
	if err := x.reply.redraw(x.ctx, x.redrawAfter); err != nil {
		x.log.Warn("could not redraw the pressed message", "interaction", x.plan.Name, "error", err)
	}
}

func (x *exchange) suggest(r result) error {
	err := x.reply.suggest(x.ctx, r.response.Choices)
	if rejected(err) {
		x.explain(err)
		return x.reply.suggest(x.ctx, nil)
	}
	return err
}

// deliver sends a response and those that follow it.
func (x *exchange) deliver(r result) error {
	if r.turn != nil {
		if err := x.reply.awaitTurn(x.ctx, r.turn); err != nil {
			return err
		}
	}
	isDeferredForRedraw := false
	if x.reply.needsRedraw(&r.response) && !x.reply.deferred {
		if err := x.reply.deferAs(x.ctx, Update); !x.reply.deferred {
			return err
		}
		isDeferredForRedraw = true
	}
	err := x.show(&r.response, func(response *Response, m *Message) (shown, error) {
		return x.reply.send(x.ctx, response.Delivery, m, response.Key != "" || response.OnSent != nil)
	})
	x.isLate = x.reply.deferred && !isDeferredForRedraw
	if err == nil && x.reply.needsRedraw(&r.response) && x.reply.promised == Update {
		x.redrawAfter = &r.response
	}
	if r.leave != nil {
		r.leave()
	}
	for next := r.response.Then; next != nil && err == nil && x.outcome != outcomeError; next = next.Then {
		err = x.show(next, func(response *Response, m *Message) (shown, error) {
			return x.reply.followUp(x.ctx, response.Delivery, m)
		})
	}
	return err
}

// show sends one response or, failing that, its fallback or an explanation.
func (x *exchange) show(response *Response, send func(*Response, *Message) (shown, error)) error {
	fellBack, err := x.sendOrFallBack(&response.Message, func(m *Message) error {
		s, err := send(response, m)
		if err != nil {
			return err
		}
		if err := x.notifySent(response, s); err != nil {
			response.Then = nil
			return x.reply.replace(x.ctx, s, new(x.explain(err).Message))
		}
		s.hasText = m.Content != ""
		x.recordKey(response, s)
		if response.Lasting {
			x.keys.note(shown{message: s.message})
		}
		return nil
	})
	switch {
	case rejected(err):
		explanation := x.explain(err)
		x.outcome = outcomeError
		_, err = send(&explanation, &explanation.Message)
	case fellBack:
		x.outcome = outcomeFallback
	}
	return err
}

func (x *exchange) notifySent(response *Response, sent shown) error {
	if response.OnSent == nil {
		return nil
	}
	ctx, cancel := context.WithTimeout(x.ctx, x.cfg.Timing.Answer)
	defer cancel()
	return recovery.Run(func() error {
		return response.OnSent(ctx, SentMessage{ID: sent.message, IsEphemeral: sent.isEphemeral})
	})
}

// rejected reports whether a response failed for what it held, so that another could still arrive.
func rejected(err error) bool {
	f := rest.FailureOf(err)
	return err != nil && !f.Transient() && !f.Expired() && !f.AlreadyAnswered()
}

// explain turns an error into a private answer, and sets the outcome.
func (x *exchange) explain(err error) Response {
	var text string
	var expected bool
	if x.plan.Explain != nil {
		if broken := recovery.Run(func() error { text, expected = x.plan.Explain(err); return nil }); broken != nil {
			x.log.Error("could not explain an error", "error", broken)
		}
	}
	switch {
	case errors.Is(err, ErrOverloaded):
		x.outcome = outcomeShed
	case expected:
		x.outcome = outcomeRefused
	default:
		x.outcome = outcomeError
		x.log.Error("an interaction failed", "interaction", x.plan.Name, "error", x.rest.Redact(err.Error()))
	}
	return Response{Message: Message{Content: cmp.Or(text, apology)}}
}

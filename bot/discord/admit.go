package discord

import (
	"context"
	"sync"
	"time"

	"golang.org/x/time/rate"
)

// maxShedding bounds the "overloaded" answers in flight.
const maxShedding = 256

// answerer admits each interaction once, and no more at a time than it can answer.
type answerer struct {
	*Conn
	ctx     context.Context // outlives Run's context, so that answers in flight finish
	handler Handler

	working, shedding chan struct{} // semaphores
	unanswered        sync.WaitGroup
	overloadWarning   rate.Sometimes

	mu   sync.Mutex
	seen recent[ID, struct{}]
}

func newAnswerer(ctx context.Context, c *Conn, h Handler) *answerer {
	return &answerer{
		Conn: c, ctx: context.WithoutCancel(ctx), handler: h,
		working: make(chan struct{}, c.cfg.MaxInFlight), shedding: make(chan struct{}, maxShedding),
		overloadWarning: rate.Sometimes{Interval: time.Minute},
	}
}

// accept starts answering. It never blocks, as the gateway's read loop calls it.
func (a *answerer) accept(in *received, how Arrival) {
	if !a.isNew(in.ID) {
		how.Responded()
		a.cfg.Observe(unplanned, outcomeDuplicate, 0)
		return
	}
	if !how.Replayed {
		a.rest.Clock.ObserveInteraction(in.created)
	}
	// An interaction that seems late, or from the future, is deferred before it
	// acts. The response to the deferral tells the time.
	skew := a.Now().Sub(in.created).Abs()
	now := time.Now()
	x := &exchange{answerer: a, start: now, replayed: how.Replayed, reply: reply{
		received: in, conn: a.Conn, responded: how.Responded,
		deferBy: now.Add(a.cfg.Timing.Defer - skew), answerBy: now.Add(a.cfg.Timing.Answer),
	}}
	if x.admit(a.working, x.serve) {
		return
	}
	a.overloadWarning.Do(func() { a.log.Warn("overloaded: turning interactions away", "max_in_flight", cap(a.working)) })
	if !x.admit(a.shedding, x.shed) {
		how.Responded()
		a.cfg.Observe(unplanned, outcomeDropped, 0)
	}
}

func (a *answerer) isNew(id ID) bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	_, seen := a.seen.get(id)
	a.seen.set(id, struct{}{})
	return !seen
}

// admit plans and answers in the background, if there is a free slot.
func (x *exchange) admit(slots chan struct{}, answer func()) bool {
	select {
	case slots <- struct{}{}:
	default:
		return false
	}
	x.unanswered.Add(1)
	go func() {
		defer func() { <-slots }()
		x.makePlan()
		answer()
	}()
	return true
}

package rest

import (
	"cmp"
	"maps"
	"net/http"
	"sync"
	"time"

	"github.com/bwmarrin/discordgo"
)

// The limits that span routes.
const (
	everything = "everything"
	botToken   = "bot token"
	oldEditsIn = "old edits in "
)

// holds remembers until when each exhausted rate limit lasts, because every
// refused request counts towards a ban of the machine's address.
type holds struct {
	clock *Clock

	mu      sync.Mutex
	until   map[string]moment
	sweepAt int // the size at which lapsed holds are next removed
}

// A moment has come once either a sleep or the Clock, which may be driven from
// outside, has reached it.
type moment struct {
	slept   time.Time
	elapsed time.Duration
}

func (h *holds) left(m moment) time.Duration {
	return min(time.Until(m.slept), m.elapsed-h.clock.elapsed())
}

// wait says how long a request must be held back.
func (h *holds) wait(req Request) time.Duration {
	wait := h.longest(everything, req.Bucket)
	if req.Token == "" {
		wait = max(wait, h.longest(botToken))
	}
	if req.OldIn != "" {
		wait = max(wait, h.longest(oldEditsIn+req.OldIn))
	}
	return wait
}

func (h *holds) longest(limits ...string) (wait time.Duration) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, limit := range limits {
		if end, held := h.until[limit]; held {
			wait = max(wait, h.left(end))
		}
	}
	return wait
}

// learn takes note of what any reply says about its bucket.
func (h *holds) learn(req Request, header http.Header) {
	h.hold(req.Bucket, req.Gap)
	if header.Get("X-Ratelimit-Remaining") == "0" {
		h.hold(req.Bucket, seconds(header.Get("X-Ratelimit-Reset-After")))
	}
}

// refused takes note of a 429.
func (h *holds) refused(req Request, f *Failure) {
	if f.Status != http.StatusTooManyRequests {
		return
	}
	limit := req.Bucket
	switch {
	case f.foreign, f.global && req.Token != "": // the limit is on the address
		limit = everything
	case f.global:
		limit = botToken
	case f.Code == discordgo.ErrCodeMaximumNumberOfEditsToMessagesOlderThanOneHourReached && req.OldIn != "":
		limit = oldEditsIn + req.OldIn
	}
	f.RetryAfter = cmp.Or(f.RetryAfter, time.Second)
	h.hold(limit, f.RetryAfter)
}

func (h *holds) hold(limit string, d time.Duration) {
	if d <= 0 {
		return
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	if end, held := h.until[limit]; held && h.left(end) > d {
		return
	}
	h.until[limit] = moment{time.Now().Add(d), h.clock.elapsed() + d}
	if len(h.until) > h.sweepAt {
		maps.DeleteFunc(h.until, func(_ string, end moment) bool { return h.left(end) <= 0 })
		h.sweepAt = 2 * len(h.until)
	}
}

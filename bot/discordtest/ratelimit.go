package discordtest

import (
	"maps"
	"math"
	"net/http"
	"strconv"
	"time"
)

// A limit allows so many requests in a window that opens with the first.
type limit struct {
	requests int
	window   time.Duration
}

// Only the global limit is documented. The others are as users report them.
func globalLimit() limit   { return limit{50, time.Second} }
func channelLimit() limit  { return limit{5, 5 * time.Second} }
func webhookLimit() limit  { return limit{5, 2 * time.Second} }
func registerLimit() limit { return limit{2, time.Minute} }
func guildsLimit() limit   { return limit{1, time.Second} }
func oldEditLimit() limit  { return limit{3, 6 * time.Second} }

// oldAge is the age from which a message's edits count towards oldEditLimit.
const oldAge = time.Hour

// A bucket is emptied by real time or by Options.Now, whichever is first.
type bucket struct {
	used         int
	real, byOpts time.Time
}

func (b bucket) resetAfter(now time.Time) time.Duration {
	return min(time.Until(b.real), b.byOpts.Sub(now))
}

type buckets struct {
	byName  map[string]bucket
	sweepAt int
}

// take counts a request, and says how many more may follow: below 0 if not even this one.
func (bs *buckets) take(name string, l limit, now time.Time) (remaining int, resetAfter time.Duration) {
	b := bs.byName[name]
	if b.resetAfter(now) <= 0 {
		b = bucket{real: time.Now().Add(l.window), byOpts: now.Add(l.window)}
	}
	b.used++
	bs.byName[name] = b
	if len(bs.byName) > bs.sweepAt {
		maps.DeleteFunc(bs.byName, func(_ string, b bucket) bool { return b.resetAfter(now) <= 0 })
		bs.sweepAt = 2 * len(bs.byName)
	}
	return l.requests - b.used, b.resetAfter(now)
}

// ration applies the global limit and the route's own, which it announces in headers.
func (s *Server) ration(header http.Header, req *request, e endpoint) *rejection {
	if s.opts.NoRateLimits || !e.botToken && e.limit.requests == 0 {
		return nil
	}
	now := s.opts.Now()
	s.mu.Lock()
	defer s.mu.Unlock()
	if e.botToken {
		if remaining, wait := s.buckets.take("global", globalLimit(), now); remaining < 0 {
			return rateLimited(0, wait, true)
		}
	}
	if e.limit.requests == 0 {
		return nil
	}
	name := req.token() // all of a token's routes share one limit
	if name == "" {
		name = e.method + string(e.route) + req.PathValue("channel_id")
	}
	remaining, wait := s.buckets.take(name, e.limit, now)
	header.Set("X-RateLimit-Limit", strconv.Itoa(e.limit.requests))
	header.Set("X-RateLimit-Remaining", strconv.Itoa(max(remaining, 0)))
	header.Set("X-RateLimit-Reset-After", strconv.FormatFloat(wholeMillis(wait), 'f', 3, 64))
	if remaining < 0 {
		return rateLimited(0, wait, false)
	}
	return nil
}

// rationOldEdit applies the limit that no header announces. The caller holds s.mu.
func (s *Server) rationOldEdit(p post, now time.Time) *rejection {
	if s.opts.NoRateLimits || now.Sub(p.Time) < oldAge {
		return nil
	}
	if remaining, wait := s.buckets.take("old edits "+p.Place.Channel.String(), oldEditLimit(), now); remaining < 0 {
		return rateLimited(codeTooManyOldEdits, wait, false)
	}
	return nil
}

func (s *Server) limitOldInteractionEdit(p post, now time.Time) *rejection {
	if !s.opts.LimitOldInteractionEdits {
		return nil
	}
	return s.rationOldEdit(p, now)
}

// rateLimited is excused, as a bot cannot know what its other processes have used.
func rateLimited(code int, wait time.Duration, global bool) *rejection {
	return &rejection{status: http.StatusTooManyRequests, code: code, reason: "You are being rate limited.", retryAfter: wait, global: global, excused: true}
}

// wholeMillis gives seconds, rounded up to a millisecond.
func wholeMillis(d time.Duration) float64 { return math.Ceil(d.Seconds()*1000) / 1000 }

func (r *rejection) setRetryAfter(h http.Header) {
	h.Set("Retry-After", strconv.Itoa(int(math.Ceil(r.retryAfter.Seconds()))))
}

func (r *rejection) setRateLimitHeaders(h http.Header) {
	r.setRetryAfter(h)
	h.Set("X-RateLimit-Scope", "user")
	if r.global {
		h.Set("X-RateLimit-Global", "true")
		h.Set("X-RateLimit-Scope", "global")
	}
}

// Invalid counts the answers of 401, 403 and 429 so far, injected or not. Discord
// bans an address that earns 10,000 in ten minutes.
func (s *Server) Invalid() int { return int(s.invalid.Load()) }

func (s *Server) countStatus(status int) {
	if status == http.StatusUnauthorized || status == http.StatusForbidden || status == http.StatusTooManyRequests {
		s.invalid.Add(1)
	}
}

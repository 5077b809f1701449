package demo

import (
	"net/http"
	"sync/atomic"
	"time"
)

// A Clock is the real time plus whatever the page has skipped. Its zero value is ready to use.
type Clock struct{ skipped atomic.Int64 }

// Now is for the stand-in's options.
func (c *Clock) Now() time.Time { return time.Now().Add(time.Duration(c.skipped.Load())) }

// skip returns a handler that moves the clock on to the time that next gives.
func (c *Clock) skip(next func(now time.Time) time.Time) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		now := c.Now()
		c.skipped.Add(int64(next(now).Sub(now)))
		writeJSON(w, c.Now())
	}
}

func nextHour(now time.Time) time.Time { return now.Add(time.Hour) }

// nextDay is tomorrow's noon in UTC, by when yesterday has closed and the morning's posts are due.
func nextDay(now time.Time) time.Time { return now.Truncate(24 * time.Hour).Add(36 * time.Hour) }

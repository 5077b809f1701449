package rest

import (
	"slices"
	"sync"
	"time"
)

const (
	// maxDisagreement is the largest difference at which two sources still confirm each other.
	maxDisagreement = time.Hour
	// maxDeliveryDelay is the greatest age at which Discord accepts a response to an interaction.
	maxDeliveryDelay = 3 * time.Second
)

// Clock carries Discord's time forward on a monotonic clock. It has three
// sources: the Date header of responses, the IDs of interactions, and the
// machine's wall clock. It moves only as far as two of them agree, so one wrong
// source changes nothing.
type Clock struct {
	elapsed   func() time.Duration
	wallClock func() time.Time

	mu                sync.Mutex
	origin            time.Time     // Discord's time when elapsed was 0; zero until confirmed
	date, interaction reading       // the latest from each source; zero until there is one
	dateSentAt        time.Duration // elapsed when the request for date left
}

// A reading is the range in which one source puts the origin.
type reading struct{ earliest, latest time.Time }

// NewClock uses the machine's clocks in place of nil arguments.
func NewClock(elapsed func() time.Duration, wallClock func() time.Time) *Clock {
	if elapsed == nil {
		start := time.Now()
		elapsed = func() time.Duration { return time.Since(start) }
	}
	if wallClock == nil {
		wallClock = time.Now
	}
	return &Clock{elapsed: elapsed, wallClock: wallClock}
}

// Now is in UTC. Until IsConfirmed, it is the latest time that two sources have reached.
func (c *Clock) Now() time.Time {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.origin.IsZero() {
		return c.origin.Add(c.elapsed())
	}
	readings := c.listReadings()
	slices.SortFunc(readings, func(a, b reading) int { return a.earliest.Compare(b.earliest) })
	return readings[max(len(readings)-2, 0)].earliest.Add(c.elapsed())
}

// Elapsed reads the monotonic clock.
func (c *Clock) Elapsed() time.Duration { return c.elapsed() }

// IsConfirmed reports whether two sources have agreed yet.
func (c *Clock) IsConfirmed() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.origin.IsZero() {
		c.adjustOrigin() // the wall clock may have been corrected since the latest reading
	}
	return !c.origin.IsZero()
}

// Skew is how far the wall clock is ahead of the latest Date header, or 0 before the first.
func (c *Clock) Skew() time.Duration {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.date.earliest.IsZero() {
		return 0
	}
	return c.readWallClock().earliest.Sub(c.date.earliest)
}

// IsRecent reports whether t is within tolerance of Now, or of a source that is
// waiting for an interaction to confirm it: the Date header, or a wall clock that
// is ahead, as after the machine was suspended.
func (c *Clock) IsRecent(t time.Time, tolerance time.Duration) bool {
	now, wallTime := c.Now(), c.wallClock()
	isNear := func(other time.Time) bool { return t.Sub(other).Abs() <= tolerance }
	return isNear(now) || isNear(wallTime.Add(-c.Skew())) || wallTime.After(now) && isNear(wallTime)
}

// ObserveInteraction takes a reading from the creation time in an interaction's ID.
func (c *Clock) ObserveInteraction(createdAt time.Time) {
	c.mu.Lock()
	defer c.mu.Unlock()
	earliest := createdAt.UTC().Add(-c.elapsed())
	c.interaction = reading{earliest, earliest.Add(maxDeliveryDelay)}
	c.adjustOrigin()
}

// observeDate takes a reading from a Date header, which is in whole seconds.
// sentAt is the value of elapsed when the request left.
func (c *Clock) observeDate(date time.Time, sentAt time.Duration) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if sentAt < c.dateSentAt {
		return // a later request has been answered
	}
	c.dateSentAt = sentAt
	c.date = reading{date.UTC().Add(-c.elapsed()), date.UTC().Add(time.Second - time.Millisecond - sentAt)}
	c.adjustOrigin()
}

// adjustOrigin moves the origin into the span of each pair of agreeing readings.
// The true origin is in that span as long as either reading is right.
func (c *Clock) adjustOrigin() {
	readings := c.listReadings()
	for i, a := range readings {
		for _, b := range readings[:i] {
			if a.earliest.Sub(b.earliest).Abs() > maxDisagreement {
				continue
			}
			earliest := slices.MinFunc([]time.Time{a.earliest, b.earliest}, time.Time.Compare)
			latest := slices.MaxFunc([]time.Time{a.latest, b.latest}, time.Time.Compare)
			if c.origin.Before(earliest) {
				c.origin = earliest
			} else if c.origin.After(latest) {
				c.origin = latest
			}
		}
	}
}

func (c *Clock) listReadings() []reading {
	readings := []reading{c.readWallClock(), c.date, c.interaction}
	return slices.DeleteFunc(readings, func(r reading) bool { return r.earliest.IsZero() })
}

func (c *Clock) readWallClock() reading {
	origin := c.wallClock().UTC().Add(-c.elapsed())
	return reading{origin, origin}
}

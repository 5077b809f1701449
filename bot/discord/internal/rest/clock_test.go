package rest

import (
	"math/rand/v2"
	"testing"
	"time"
)

const year = 365 * 24 * time.Hour

// clockFixture is a Clock whose three sources can each be offset from the true time.
type clockFixture struct {
	*Clock
	trueTime time.Time
	uptime   time.Duration

	wallOffset, dateOffset, interactionOffset time.Duration
}

func newClockFixture() *clockFixture {
	f := &clockFixture{trueTime: time.Date(2027, 3, 8, 12, 0, 0, 0, time.UTC)}
	f.Clock = NewClock(func() time.Duration { return f.uptime }, func() time.Time { return f.trueTime.Add(f.wallOffset) })
	return f
}

func (f *clockFixture) receiveResponse() {
	f.observeDate(f.trueTime.Add(f.dateOffset).Truncate(time.Second), f.uptime)
}

func (f *clockFixture) receiveInteraction() {
	f.ObserveInteraction(f.trueTime.Add(f.interactionOffset))
}

func (f *clockFixture) assertAccurate(t *testing.T, when string) {
	t.Helper()
	if actual := f.Now(); actual.Sub(f.trueTime).Abs() > maxDeliveryDelay || !f.IsConfirmed() {
		t.Fatalf("%s: actual %v, expected %v; confirmed: %t", when, actual, f.trueTime, f.IsConfirmed())
	}
}

func TestClock_IgnoresAnyOneWrongSource(t *testing.T) {
	random := rand.New(rand.NewPCG(20, 1))
	offsets := []time.Duration{10 * time.Second, 20 * time.Minute, 40 * 24 * time.Hour, 3 * year}
	for range 300 {
		f := newClockFixture()
		wrong := []*time.Duration{&f.wallOffset, &f.dateOffset, &f.interactionOffset}[random.IntN(3)]
		for step := range 30 {
			*wrong = offsets[random.IntN(len(offsets))] * time.Duration(random.IntN(3)-1)
			interval := time.Duration(random.Int64N(int64(time.Hour)))
			f.trueTime, f.uptime = f.trueTime.Add(interval), f.uptime+interval
			if step == 0 || step > 1 && random.IntN(2) == 0 {
				f.receiveResponse()
			} else {
				f.receiveInteraction()
			}
			if f.Now().After(f.trueTime) {
				t.Fatalf("step %d: Now is %v ahead", step, f.Now().Sub(f.trueTime))
			}
			if step > 0 {
				f.assertAccurate(t, "with all three sources")
			}
		}
	}
}

func TestClock_IsUnconfirmedWhileSourcesDisagree(t *testing.T) {
	f := newClockFixture()
	f.dateOffset = 3 * year
	f.receiveResponse()
	if f.IsConfirmed() || f.Skew() != -3*year {
		t.Errorf("confirmed: %t, skew %v", f.IsConfirmed(), f.Skew())
	}
	f.dateOffset = 0
	f.receiveResponse()
	f.assertAccurate(t, "after a right Date")
}

func TestClock_FollowsAJumpThatTwoSourcesShow(t *testing.T) {
	for _, jump := range []time.Duration{10 * time.Minute, year, -year} {
		for _, wallOffset := range []time.Duration{0, 5 * year} {
			f := newClockFixture()
			f.wallOffset = wallOffset
			f.receiveResponse()
			f.receiveInteraction()
			f.trueTime = f.trueTime.Add(jump) // without uptime, as in a suspended machine
			f.receiveResponse()
			if !f.IsRecent(f.trueTime, time.Minute) {
				t.Errorf("jump %v: the endpoint would reject the interaction that confirms it", jump)
			}
			f.receiveInteraction()
			f.assertAccurate(t, "after a jump of "+jump.String())
		}
	}
}

func TestClock_IsRecentRejectsPastAndFuture(t *testing.T) {
	f := newClockFixture()
	f.wallOffset = -24 * time.Hour
	f.receiveResponse()
	f.receiveInteraction()
	for offset, expected := range map[time.Duration]bool{
		0: true, time.Minute: true, -time.Minute: true,
		61 * time.Second: false, -61 * time.Second: false, 24 * time.Hour: false, -24 * time.Hour: false,
	} {
		if actual := f.IsRecent(f.trueTime.Add(offset), time.Minute); actual != expected {
			t.Errorf("offset %v: actual %t, expected %t", offset, actual, expected)
		}
	}
}

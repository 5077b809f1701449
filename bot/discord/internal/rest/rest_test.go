package rest

import (
	"net/http"
	"net/http/httptest"
	"net/url"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/bwmarrin/discordgo"
	"pgregory.net/rapid"
)

// discordgo keeps a bucket of over 400 bytes for every interaction's URL.
func TestRequestsLeaveNothingBehind(t *testing.T) {
	const requests = 2000
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("X-RateLimit-Remaining", "0")
		w.Header().Set("X-RateLimit-Reset-After", "0.001")
		w.WriteHeader(http.StatusNoContent)
	}))
	defer server.Close()
	origin, _ := url.Parse(server.URL)
	client := New(Config{Origin: origin, Clock: NewClock(nil, nil)})
	heapAfter := func(from, to int) int64 {
		for i := from; i < to; i++ {
			token := strings.Repeat("t", 200) + strconv.Itoa(i)
			if err := client.Do(t.Context(), time.Now().Add(time.Minute), Request{Token: token, Bucket: token, Call: func(s *discordgo.Session) error {
				return s.InteractionResponseDelete(&discordgo.Interaction{AppID: "1", Token: token})
			}}); err != nil {
				t.Fatal(err)
			}
		}
		var stats runtime.MemStats
		runtime.GC()
		runtime.GC() // pools take two
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	before := heapAfter(0, 10)
	if each := (heapAfter(10, 10+requests) - before) / requests; each > 100 {
		t.Errorf("%d bytes kept for each request", each)
	}
}

func TestBackoffDoublesToItsLimit(t *testing.T) {
	pauses := Backoff{time.Second, time.Minute}
	for _, seconds := range []time.Duration{1, 2, 4, 8, 16, 32, 60, 60} {
		if got, most := pauses.Next(), seconds*time.Second; got > most || got < most*3/4 {
			t.Errorf("paused %v, want about %v", got, most)
		}
	}
}

func TestOnlyTheFirstInAQueueHasItsTurn(t *testing.T) {
	type place struct {
		turn  <-chan struct{}
		leave func()
	}
	rapid.Check(t, func(t *rapid.T) {
		var q Queues[int]
		var model [2][]place
		for range 30 {
			key := rapid.IntRange(0, 1).Draw(t, "key")
			if i := rapid.IntRange(0, 2*len(model[key])).Draw(t, "leaver"); i < len(model[key]) {
				model[key][i].leave()
				model[key][i].leave()
				model[key] = slices.Delete(model[key], i, i+1)
			} else {
				turn, leave := q.Join(key)
				model[key] = append(model[key], place{turn, leave})
			}
			for i, p := range model[key] {
				hasTurn := true
				select {
				case <-p.turn:
				default:
					hasTurn = false
				}
				if hasTurn != (i == 0) {
					t.Fatalf("place %d has its turn: %v", i, hasTurn)
				}
			}
			if _, kept := q.queues[key]; kept != (len(model[key]) > 0) {
				t.Fatalf("a queue of %d is kept: %v", len(model[key]), kept)
			}
		}
	})
}

// Whatever it hears late, and however its own pace is off, a clock that has
// just had a prompt reply is within the second that a Date leaves open.
func TestTheClockKeepsToDiscords(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		span := func(name string) time.Duration {
			return time.Duration(rapid.Int64Range(0, int64(48*time.Hour)).Draw(t, name))
		}
		var elapsed time.Duration
		discord := time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)
		clock := NewClock(func() time.Duration { return elapsed }, func() time.Time { return discord })
		for range 10 {
			slowSentAt, slowDate := elapsed, discord.Truncate(time.Second)
			elapsed, discord = elapsed+1+span("elapsed"), discord.Add(span("passed"))
			clock.observeDate(discord.Truncate(time.Second), elapsed)
			if off := clock.Now().Sub(discord); off.Abs() > time.Second {
				t.Fatalf("off by %v after a reply", off)
			}
			clock.observeDate(slowDate, slowSentAt)
			if off := clock.Now().Sub(discord); off.Abs() > time.Second {
				t.Fatalf("off by %v after a slow reply", off)
			}
			clock.observeDate(discord.Truncate(time.Second), elapsed)
			clock.ObserveInteraction(discord.Add(-span("age of a late event")))
			if off := clock.Now().Sub(discord); off.Abs() > time.Second {
				t.Fatalf("off by %v after a late event", off)
			}
			clock.ObserveInteraction(discord)
		}
	})
}

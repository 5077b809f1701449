package main

import (
	"flag"
	"math/rand/v2"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"solitaire/bot/discordtest"
)

var soakPresses = flag.Int64("soak", 0, "how many presses the soak test makes; 0 skips it")

const (
	soakPlayers = 480
	soakWorkers = 96
	soakWarmUp  = 35_000 // fills the bot's memory of events, and draws its sprites
	heapMetric  = "go_memstats_heap_alloc_bytes"
)

// restFaults spoils about one request in a hundred.
func restFaults(faults *atomic.Int64) func(discordtest.Request) discordtest.Fault {
	kinds := []discordtest.Fault{
		{Status: 429, RetryAfter: 50 * time.Millisecond}, {Status: 429, NotJSON: true}, {Status: 500}, {Status: 502, AfterEffect: true},
		{Status: 503, NotJSON: true}, {Drop: true}, {Drop: true, AfterEffect: true}, {Delay: 300 * time.Millisecond},
		{DenyAttachments: true}, {Hang: true},
	}
	return func(discordtest.Request) discordtest.Fault {
		if roll := rand.IntN(100 * len(kinds)); roll < len(kinds) {
			faults.Add(1)
			return kinds[roll]
		}
		return discordtest.Fault{}
	}
}

func TestSoak(t *testing.T) {
	if *soakPresses == 0 {
		t.Skip("a long run: pass -soak 100000")
	}
	h := newHost(t, discordtest.Options{SizesOnly: true, NoRateLimits: true})
	players := h.players(soakPlayers, h.AddGuild())
	h.start()
	unsentAtStart := h.GatewayStats().Unsent
	var faults, breaks atomic.Int64
	var calls tally
	gatewayFaults := []func(){
		h.DropGateway, h.RequestReconnect, func() { h.CloseGateway(4000) },
		func() { h.InvalidateSessions(true) }, func() { h.InvalidateSessions(false) },
	}
	pressAll := func(presses int64) {
		var made atomic.Int64
		var workers sync.WaitGroup
		for worker := range soakWorkers {
			workers.Go(func() {
				for i := worker; ; i = (i + soakWorkers) % soakPlayers {
					switch n := made.Add(1); {
					case n > presses:
						return
					case n%10000 == 0:
						gatewayFaults[int(breaks.Add(1))%len(gatewayFaults)]()
					case n%100 == 0:
						h.DuplicateNext()
					}
					calls.note(players[i].act())
				}
			})
		}
		workers.Wait()
	}
	// Idle connections close, and the chores give back what idle players and
	// solvers held, within three minutes; the runtime collects every two.
	atRest := func() (heap, goroutines float64) {
		time.Sleep(4*time.Minute + 15*time.Second)
		return h.metric(heapMetric), h.metric("go_goroutines")
	}

	pressAll(soakWarmUp)
	heapBefore, goroutinesBefore := atRest()
	h.SetFault(restFaults(&faults))
	began := time.Now()
	pressAll(*soakPresses)
	took := time.Since(began)
	heapAfter, goroutinesAfter := atRest()
	_, metrics := h.get("/metrics")

	if code := h.stop(syscall.SIGTERM); code != 0 || strings.Contains(h.log.String(), "level=ERROR") {
		t.Errorf("exit code %d, or errors in the log", code)
	}
	if !strings.Contains(h.log.String(), "backed up") {
		t.Error("no backup was made")
	}
	gateway := h.GatewayStats()
	t.Logf("%d presses in %v; %d REST faults, %d gateway breaks, %d identifies",
		*soakPresses, took.Round(time.Second), faults.Load(), breaks.Load(), gateway.Identifies)
	unsent := gateway.Unsent - unsentAtStart
	t.Logf("calls: %v; %d found no session to be sent to; the bot counted %v", &calls, unsent, outcomesIn(metrics))
	t.Logf("heap %.1f MB → %.1f MB; goroutines %v → %v", heapBefore/1e6, heapAfter/1e6, goroutinesBefore, goroutinesAfter)
	t.Log("stored:", h.audit(t, players))
	calls.requireOnly(t, unanswered)
	// A few may: two faults in a row can outlast an interaction's three seconds.
	if int64(calls.causes[unanswered]-unsent) > faults.Load()/100 {
		t.Error("too many presses that reached the bot got no answer")
	}
	if heapAfter > heapBefore+2e6 || goroutinesAfter > goroutinesBefore {
		t.Error("the bot did not come back to where it began")
	}
}

// outcomesIn sums the bot's own counts of how its interactions ended.
func outcomesIn(metrics string) map[string]float64 {
	outcomes := map[string]float64{}
	for _, match := range regexp.MustCompile(`outcome="(\w+)"} (\S+)`).FindAllStringSubmatch(metrics, -1) {
		outcomes[match[1]] += must(strconv.ParseFloat(match[2], 64))
	}
	return outcomes
}

package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"solitaire/bot/discordtest"
	"solitaire/bot/play"
)

var replayerCount = flag.Int("replayers", 0, "how many players replay a 5,000-move game at once")

func TestReplay_MemoryIsBounded(t *testing.T) {
	const maxResidentMB = 256
	if *replayerCount == 0 {
		t.Skip("needs -replayers")
	}
	h := newHost(t, discordtest.Options{SizesOnly: true, NoRateLimits: true})
	players := h.players(*replayerCount, h.AddGuild())
	h.start()
	for _, p := range players {
		must(p.command("play", "game:assembly", "deal:2"))
		must(p.command("move", "moves:2-3"))
		for range 5 {
			must(p.command("move", "moves:"+strings.Repeat("3-2 2-3 ", play.MaxTyped/8)))
		}
		for _, label := range []string{"Give up", "Yes, give up", "Review"} {
			must(p.press(label))
		}
	}

	var replaying sync.WaitGroup
	var replayCount atomic.Int64
	startedAt := time.Now()
	for _, p := range players {
		replaying.Go(func() {
			if _, err := p.press("Replay"); err == nil {
				replayCount.Add(1)
			} else if !errors.Is(err, refusal("refused.busy")) {
				t.Error(err)
			}
		})
	}
	replaying.Wait()
	status := must(os.ReadFile(fmt.Sprintf("/proc/%d/status", h.process.Process.Pid)))
	peakMB := must(strconv.Atoi(string(regexp.MustCompile(`VmHWM:\s*(\d+)`).FindSubmatch(status)[1]))) / 1024
	t.Logf("%d of %d replays in %v; peak resident memory %d MB", replayCount.Load(), len(players), time.Since(startedAt), peakMB)
	if peakMB > maxResidentMB || replayCount.Load() == 0 {
		t.Errorf("expected some replays within %d MB", maxResidentMB)
	}
}

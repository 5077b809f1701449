package main

import (
	"bytes"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"solitaire/bot/discordtest"
	"solitaire/engine"
	"solitaire/render"
)

var (
	benchResults = flag.Int("results", 100_000, "how many results the benchmark's larger stores hold")
	benchStores  = flag.String("stores", inFile+","+inPostgres, "the stores that the benchmark runs on")
	benchEach    = flag.Int("each", 8, "how many of the benchmark's players play each game")
)

// BenchmarkProduct drives the real binary through the stand-in, with fsync on,
// and prints tables. Run it with -benchtime 1x; docs/performance.md has the rest.
// The bot deals at random, so no deal has been tuned on.
func BenchmarkProduct(b *testing.B) {
	b.Run("calls", timeCalls)
	b.Run("deals", timeDeals)
	b.Run("searches", timeSearches)
	onEachStore(b, "rush", timeRush)
	onEachStore(b, "load", timeLoad)
	onEachStore(b, "idle", timeIdle)
	b.Run("slowdisk", timeSlowDisk)
	b.Run("commandline", timeCommandLine)
}

func onEachStore(b *testing.B, name string, run func(*testing.B, *setup)) {
	for _, store := range strings.Split(*benchStores, ",") {
		b.Run(fmt.Sprint(name, "/", store), func(b *testing.B) { run(b, newSetup(b, store)) })
	}
}

func cpuClock(id int32) time.Duration {
	var t unix.Timespec
	check(unix.ClockGettime(id, &t))
	return time.Duration(t.Nano())
}

// baselineFrame returns the CPU that gg takes to draw and encode a 52-card
// board. It leaves out the collector's work on other cores, which the bot's includes.
func baselineFrame(pictures *render.Renderer) time.Duration {
	board := engine.NewGame(engine.Streets(), engine.NumberedDeck(1+rand.IntN(engine.MaxDeal))).Board()
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	before := cpuClock(unix.CLOCK_THREAD_CPUTIME_ID)
	render.Plain(pictures, render.Scene{Board: board})
	return cpuClock(unix.CLOCK_THREAD_CPUTIME_ID) - before
}

// cpu reads the bot's CPU clock, which counts all its threads to the nanosecond.
func (h *host) cpu() time.Duration { return cpuClock(int32(^h.process.Process.Pid<<3 | 2)) }

func (h *host) residentMB() float64 {
	status := must(os.ReadFile(fmt.Sprintf("/proc/%d/status", h.process.Process.Pid)))
	return must(strconv.ParseFloat(string(regexp.MustCompile(`VmRSS:\s*(\d+)`).FindSubmatch(status)[1]), 64)) * 1024 / 1e6
}

// settle waits for the work that follows a start or a call, such as stocking deals.
func (h *host) settle() {
	for before := -time.Hour; h.cpu()-before > 100*time.Microsecond || h.running(); time.Sleep(5 * time.Millisecond) {
		before = h.cpu()
	}
}

// running reports whether any of the bot's threads wants a core or the disk.
func (h *host) running() bool {
	return slices.ContainsFunc(must(filepath.Glob(fmt.Sprintf("/proc/%d/task/*/stat", h.process.Process.Pid))), func(path string) bool {
		stat, _ := os.ReadFile(path)
		return bytes.Contains(stat, []byte(") R ")) || bytes.Contains(stat, []byte(") D "))
	})
}

func ms(d time.Duration) string { return fmt.Sprintf("%.2f ms", d.Seconds()*1000) }

// timings collects latencies from many goroutines.
type timings struct {
	mu  sync.Mutex
	all []time.Duration
}

func (t *timings) add(since time.Time) {
	took := time.Since(since)
	t.mu.Lock()
	defer t.mu.Unlock()
	t.all = append(t.all, took)
}

func (t *timings) percentile(p int) time.Duration {
	slices.Sort(t.all)
	return t.all[(len(t.all)*p+99)/100-1]
}

func (t *timings) String() string {
	return fmt.Sprintf("median %s, 99th %s", ms(t.percentile(50)), ms(t.percentile(99)))
}

func timeIdle(_ *testing.B, s *setup) {
	first := s.start()
	s.settle()
	stocking, stocked := s.cpu(), s.residentMB()
	for _, p := range s.host.players(len(engine.Games()), s.guild) {
		for _, do := range []call{inOwnGame("play"), (*player).wander, pressing("Hint"), inOwnGame("daily"), inOwnGame("stats"), inOwnGame("help")} {
			must(do(p))
		}
	}
	s.settle()
	time.Sleep(2*time.Minute + 5*time.Second) // solvers are released once a whole round of chores has found them unused
	fmt.Printf("%s: stocking deals took %s of CPU, leaving %.0f MB resident; idle after play in every game: %.0f MB\n", s.store, ms(stocking), stocked, s.residentMB())
	var starts timings
	for range 20 {
		s.stop(unix.SIGKILL)
		starts.all = append(starts.all, s.start())
	}
	fmt.Printf("%s: ready in %s at first; after a kill: %v\n", s.store, ms(first), &starts)
}

func timeCommandLine(b *testing.B) {
	picture := filepath.Join(b.TempDir(), "board.png")
	for _, args := range [][]string{{"show", "streets"}, {"show", "--png", picture, "streets"}, {"solve", "streets"}, {"solve", "assembly"}} {
		var took timings
		for range 50 {
			command := exec.Command(realBinary(), append(args, fmt.Sprint(1+rand.IntN(engine.MaxDeal)))...)
			began := time.Now()
			check(command.Run())
			took.add(began)
		}
		fmt.Printf("solitaire %s %s: %v\n", args[0], args[1], &took)
	}
}

func benchOptions() discordtest.Options {
	return discordtest.Options{SizesOnly: true, NoRateLimits: true}
}

package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"solitaire/bot/discordtest"
	"solitaire/bot/play"
	"solitaire/engine"
)

var (
	rushSize = flag.Int("rush", 1300, "how many /play, and as many /daily, the benchmark sends together")
	loadRate = flag.Float64("rate", 300, "how many presses a second the benchmark's steady load makes")
)

// timeRush asks for every game, grade and daily the moment that a new bot is ready.
func timeRush(b *testing.B, s *setup) {
	players := s.host.players(2**rushSize, s.guild)
	var calls tally
	var took timings
	var rushing sync.WaitGroup
	s.start()
	ctx, cancel := context.WithTimeout(b.Context(), 30*time.Second)
	defer cancel()
	began := time.Now()
	for i, p := range players {
		p.ctx = ctx
		round := i / len(engine.Games())
		do := inOwnGame("daily")
		if round%2 == 0 {
			do = inOwnGame("play", "difficulty:"+play.Difficulties()[round/2%len(play.Difficulties())].String())
		}
		rushing.Go(func() {
			_, err := do(p)
			if err == nil && p.current == 0 {
				err = errors.New(p.answer.Content)
			}
			calls.note(err)
			took.add(began)
		})
	}
	rushing.Wait()
	_, metrics := s.get("/metrics")
	fmt.Printf("%s: %v; %v, last %s; %s of CPU; resident %.0f MB; the bot counted %v\n",
		s.store, &calls, &took, ms(took.percentile(100)), ms(s.cpu()), s.residentMB(), outcomesIn(metrics))
	if len(calls.causes) > 0 {
		b.Error("not everybody got a board")
	}
}

// dealAll deals to many at once, who then share their searches.
func dealAll(players []*player) {
	var group errgroup.Group
	group.SetLimit(400)
	for _, p := range players {
		group.Go(func() error { _, err := p.play(); return err })
	}
	check(group.Wait())
}

// keepMoving is wander for somebody who deals again when there is nothing to press.
func (p *player) keepMoving() {
	_, err := p.wander()
	if errors.Is(err, errNoControl) {
		_, err = p.press("New deal")
	}
	check(err)
}

// atRate presses on a fixed schedule, whatever the answers do, and times each
// press from when it was due, so that a stall counts against all it delays.
func atRate(players []*player, d time.Duration, took *timings) {
	rand.Shuffle(len(players), func(i, j int) { players[i], players[j] = players[j], players[i] })
	var playing sync.WaitGroup
	gap, began := time.Duration(float64(time.Second) / *loadRate), time.Now()
	for i, p := range players {
		playing.Go(func() {
			for offset := time.Duration(i) * gap; offset < d; offset += time.Duration(len(players)) * gap {
				time.Sleep(time.Until(began.Add(offset)))
				p.keepMoving()
				took.add(began.Add(offset))
			}
		})
	}
	playing.Wait()
}

// flatOut has each player press again as soon as they are answered.
func flatOut(players []*player, d time.Duration) *timings {
	var took timings
	var playing sync.WaitGroup
	end := time.Now().Add(d)
	for _, p := range players {
		playing.Go(func() {
			for began := time.Now(); began.Before(end); began = time.Now() {
				p.keepMoving()
				took.add(began)
			}
		})
	}
	playing.Wait()
	return &took
}

// searchAll keeps every search slot busy with deals, hints and reviews, and a queue behind it, until stopped.
func searchAll(searchers []*player, rounds *atomic.Int64) (stop func()) {
	var stopped atomic.Bool
	var searching sync.WaitGroup
	round := slices.Concat(byNumber(), wandering(2), []call{pressing("Hint"), pressing("New deal"), pressing("Yes"), commanding("review")})
	for _, p := range searchers {
		searching.Go(func() {
			for ; !stopped.Load(); rounds.Add(1) {
				for _, do := range round {
					// Some deals have no move, and then nothing to review.
					if _, err := do(p); !errors.Is(err, errNoControl) && !errors.Is(err, refusal("refused.not_over")) {
						check(err)
					}
				}
			}
		})
	}
	return func() { stopped.Store(true); searching.Wait() }
}

func timeLoad(_ *testing.B, s *setup) {
	players, searchers := s.host.players(2000, s.guild), s.host.players(len(engine.Games()), s.guild)
	s.start()
	dealAll(players)
	s.settle()

	const flatOutTime = 10 * time.Second
	took := flatOut(players[:64], flatOutTime)
	fmt.Printf("%s: flat out, 64 at a time: %.0f presses a second: %v\n", s.store, float64(len(took.all))/flatOutTime.Seconds(), took)

	// Short turns, so that a change in the machine's speed falls on both sides.
	const turns, turn = 5, 3 * time.Second
	var calm, busy timings
	var rounds atomic.Int64
	for range turns {
		s.settle()
		atRate(players, turn, &calm)
		stop := searchAll(searchers, &rounds)
		atRate(players, turn, &busy)
		stop()
	}
	fmt.Printf("%s: 2,000 games, %.0f presses a second: %v\n%[1]s: the same amid %[4]d rounds of deals, hints and reviews: %v; resident %.0f MB\n",
		s.store, *loadRate, &calm, rounds.Load(), &busy, s.residentMB())
}

// timeSlowDisk has strace hold every fdatasync for 5 ms.
func timeSlowDisk(b *testing.B) {
	if _, err := exec.LookPath("strace"); err != nil {
		b.Skip("strace, which injects the delay, is not installed")
	}
	h := newHost(b, discordtest.Options{SizesOnly: true})
	players := h.players(64, h.AddGuild())
	trace := filepath.Join(h.dir, "syncs")
	h.wrapper = []string{"strace", "-D", "-f", "--seccomp-bpf", "-o", trace, "-e", "trace=fdatasync", "-e", "inject=fdatasync:delay_exit=5000"}
	h.start()
	dealAll(players)
	h.settle()
	syncs := func() int { return strings.Count(string(must(os.ReadFile(trace))), "fdatasync(") }
	for _, n := range []int{1, 64} {
		const d = 5 * time.Second
		before := syncs()
		took := flatOut(players[:n], d)
		fmt.Printf("5 ms syncs, %d at a time: %.0f presses a second, %.2f syncs a press: %v\n",
			n, float64(len(took.all))/d.Seconds(), float64(syncs()-before)/float64(len(took.all)), took)
	}
}

//go:build unix

package solver

import (
	"context"
	"flag"
	"math"
	"math/rand/v2"
	"slices"
	"syscall"
	"testing"
	"time"

	"solitaire/engine"
)

// Nothing was tuned on deals above 100,000.
var (
	firstDeal = flag.Int("first", 100_001, "the first deal of a benchmark")
	dealCount = flag.Int("deals", 1000, "how many deals a benchmark takes")
)

const (
	dealTime    = time.Second
	benchMemory = 256 << 20 // as solitaire solve has
	botMemory   = 100 << 20 // as a search of the bot's has on two cores
)

// cpuTime is the benchmarks' clock, so that other work on the machine does not count.
func cpuTime() time.Duration {
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		panic(err)
	}
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

func timed(work func()) time.Duration {
	began := cpuTime()
	work()
	return cpuTime() - began
}

// solveInTime gives a deal dealTime of the processor.
func solveInTime(ctx context.Context, s *Solver, rules engine.Rules, deal int) (Verdict, time.Duration) {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	began := cpuTime()
	s.GiveWay = func() {
		if cpuTime()-began > dealTime {
			stop()
		}
	}
	return s.Solve(ctx, rules.Deal(engine.NumberedDeck(deal)), math.MaxInt32).Verdict, cpuTime() - began
}

// figures collects measurements by their unit.
type figures map[string][]float64

func (f figures) add(unit string, value float64) { f[unit] = append(f[unit], value) }

func (f figures) time(unit string, work func()) { f.add(unit+"-ms", timed(work).Seconds()*1000) }

func benchEachGame(b *testing.B, measure func(*testing.B, engine.Rules, *Solver, figures)) {
	for _, rules := range engine.Games() {
		b.Run(rules.Key, func(b *testing.B) {
			f := figures{}
			measure(b, rules, New(botMemory), f)
			b.ReportMetric(0, "ns/op")
			for unit, values := range f {
				slices.Sort(values)
				b.ReportMetric(values[len(values)/2], unit+"-median")
				b.ReportMetric(values[len(values)-1], unit+"-worst")
			}
		})
	}
}

func percent(part, whole int) float64 { return 100 * float64(part) / float64(whole) }

func BenchmarkSolve(b *testing.B) {
	benchEachGame(b, func(b *testing.B, rules engine.Rules, _ *Solver, _ figures) {
		s, total, verdicts := New(benchMemory), time.Duration(0), map[Verdict]int{}
		for deal := *firstDeal; deal < *firstDeal+*dealCount; deal++ {
			verdict, took := solveInTime(b.Context(), s, rules, deal)
			verdicts[verdict]++
			total += took
		}
		b.ReportMetric(100-percent(verdicts[Undecided], *dealCount), "%decided")
		b.ReportMetric(percent(verdicts[Winnable], *dealCount), "%winnable")
		b.ReportMetric(total.Seconds()*1000/float64(*dealCount), "ms/deal")
	})
}

// The first board is the dearest to hint at, since its line is the longest.
func BenchmarkHint(b *testing.B) {
	benchEachGame(b, func(b *testing.B, rules engine.Rules, s *Solver, f figures) {
		for deal := *firstDeal; deal < *firstDeal+*dealCount; deal++ {
			var r Result
			f.time("any", func() { r = s.Hint(b.Context(), rules.Deal(engine.NumberedDeck(deal))) })
			if r.Verdict == Winnable {
				f.add("winnable-ms", f["any-ms"][deal-*firstDeal])
				f.add("presses", float64(len(r.Line)))
				f.add("moves", float64(r.Moves))
			}
		}
	})
}

func BenchmarkChoose(b *testing.B) {
	benchEachGame(b, func(b *testing.B, rules engine.Rules, s *Solver, f figures) {
		random := rand.New(rand.NewPCG(uint64(*firstDeal), 0))
		for _, d := range slices.Repeat([]Difficulty{Easy, Normal, Hard}, *dealCount/5) {
			f.time(d.String(), func() {
				_, r, err := s.Choose(b.Context(), rules, d, func() engine.Deck { return engine.ShuffledDeck(random) })
				if err != nil {
					b.Fatal(err)
				}
				f.add(d.String()+"-presses", float64(len(r.Line)))
			})
		}
	})
}

// The games follow a winning line for a while and are then played at random.
func BenchmarkReview(b *testing.B) {
	benchEachGame(b, func(b *testing.B, rules engine.Rules, s *Solver, f figures) {
		random, roomy := rand.New(rand.NewPCG(uint64(*firstDeal), 0)), New(10*botMemory)
		games, exact, agreed := *dealCount/5, 0, 0
		for deal := *firstDeal; len(f["review-ms"]) < games; deal++ {
			history := spoilt(b.Context(), s, rules.Deal(engine.NumberedDeck(deal)), random)
			if history == nil || s.Solve(b.Context(), history[len(history)-1], 50_000).Verdict != Unwinnable {
				continue
			}
			for _, p := range history {
				f.time("dead", func() { Dead(p) })
			}
			var turn Turn
			f.time("review", func() { turn = s.Review(b.Context(), history, -1) })
			if turn.FirstLost == turn.LastWinnable+1 {
				exact++
				agreed++
			} else if roomy.review(b.Context(), history, -1, 10*methodFor(&history[0]).reviewBound()).LastWinnable == turn.LastWinnable {
				agreed++
			}
		}
		b.ReportMetric(percent(exact, games), "%exact")
		b.ReportMetric(percent(agreed, games), "%as-with-10x")
	})
}

// The shares of all deals that can be chosen for each grade.
func BenchmarkGrades(b *testing.B) {
	benchEachGame(b, func(b *testing.B, rules engine.Rules, s *Solver, _ figures) {
		deals := map[string]int{}
		for deal := *firstDeal; deal < *firstDeal+*dealCount; deal++ {
			p := rules.Deal(engine.NumberedDeck(deal))
			d := grade(casualWins(b.Context(), s, p))
			if rules.HidesCards() && s.play(b.Context(), steadyPlayer(), p) != nil {
				deals["%steady"]++
				deals["%"+d.String()+"-fair"]++
			}
			if (!rules.HidesCards() || d == Hard) && s.Solve(b.Context(), p, candidateBound(d)).Verdict == Winnable {
				deals["%"+d.String()]++
			}
		}
		for unit, count := range deals {
			b.ReportMetric(percent(count, *dealCount), unit)
		}
	})
}

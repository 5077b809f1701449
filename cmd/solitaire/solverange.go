package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"runtime"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"solitaire/engine/solver"
)

// lookahead is how many deals may be finished while an earlier one is not.
const lookahead = 4096

// solveRange prints each deal in order, and then a summary.
func (s *solveCmd) solveRange(ctx context.Context, c console) error {
	began, bar := time.Now(), s.progressBar(c.stderr)
	var total totals
	err := s.solveAll(ctx, func(found solution) error {
		total[found.Verdict]++
		_ = bar.Clear() // the bar is decoration: its errors do not matter
		defer func() { _ = bar.Add(1) }()
		return s.print(c.stdout, found)
	})
	_ = bar.Clear()
	if total.deals() > 0 {
		out := c.stdout
		if s.JSON {
			out = c.stderr
		}
		_, printErr := fmt.Fprint(out, total.summary(time.Since(began)))
		if err == nil {
			err = printErr
		}
	}
	if errors.Is(err, context.Canceled) {
		return fmt.Errorf("interrupted after %d of %d deals", total.deals(), s.Deals.count())
	}
	return err
}

func (s *solveCmd) progressBar(w io.Writer) *progressbar.ProgressBar {
	file, isFile := w.(*os.File)
	if !isFile || !term.IsTerminal(int(file.Fd())) {
		w = io.Discard
	}
	return progressbar.NewOptions(s.Deals.count(), progressbar.OptionSetWriter(w), progressbar.OptionShowCount(),
		progressbar.OptionSetVisibility(w != io.Discard), progressbar.OptionClearOnFinish())
}

// solveAll reports the deals in order, until one report fails or ctx ends.
func (s *solveCmd) solveAll(ctx context.Context, report func(solution) error) error {
	type job struct {
		deal   int
		answer chan solution
	}
	var running sync.WaitGroup
	defer running.Wait()
	ctx, stop := context.WithCancel(ctx)
	defer stop()

	jobs, inOrder := make(chan job, lookahead), make(chan job, lookahead)
	running.Go(func() {
		defer close(jobs)
		defer close(inOrder)
		for i := range s.Deals.count() {
			j := job{int(s.Deals.first) + i, make(chan solution, 1)}
			select {
			case inOrder <- j:
				jobs <- j
			case <-ctx.Done():
				return
			}
		}
	})
	workers := runtime.GOMAXPROCS(0)
	if s.Workers != nil {
		workers = *s.Workers
	}
	for range min(workers, s.Deals.count()) {
		running.Go(func() {
			search := s.newSolver()
			for j := range jobs {
				j.answer <- s.solve(ctx, search, j.deal, s.deal(j.deal))
			}
		})
	}
	for j := range inOrder {
		found := <-j.answer
		if ctx.Err() != nil {
			break // a search cut short is no verdict
		}
		if err := report(found); err != nil {
			return err
		}
	}
	return ctx.Err()
}

// totals counts deals by verdict.
type totals [solver.Unwinnable + 1]int

func (t totals) deals() int { return t[solver.Winnable] + t[solver.Unwinnable] + t[solver.Undecided] }

// summary's interval counts undecided deals as lost at its low end and as won at
// its high end.
func (t totals) summary(took time.Duration) string {
	won, open := t[solver.Winnable], t[solver.Undecided]
	low, _ := wilson(won, t.deals())
	_, high := wilson(won+open, t.deals())
	return fmt.Sprintf("%d deals in %.1f s: %d winnable, %d unwinnable, %d undecided\nProved winnable: %.2f%% (95%% confidence interval for all deals: %.2f%% to %.2f%%)\n",
		t.deals(), took.Seconds(), won, t[solver.Unwinnable], open, 100*float64(won)/float64(t.deals()), 100*low, 100*high)
}

// wilson returns Wilson's 95% confidence interval for a share.
func wilson(successes, trials int) (low, high float64) {
	const z = 1.959964
	k, n := float64(successes), float64(trials)
	middle, margin := k+z*z/2, z*math.Sqrt(k*(n-k)/n+z*z/4)
	return max(0, (middle-margin)/(n+z*z)), min(1, (middle+margin)/(n+z*z))
}

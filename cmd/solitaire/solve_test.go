package main

import (
	"context"
	"encoding/json"
	"errors"
	"math"
	"strconv"
	"strings"
	"testing"
)

func showsAWin(t *testing.T, game string, deal int, moves ...string) {
	t.Helper()
	if got := runWith(nil, append([]string{"show", "--json", game, strconv.Itoa(deal)}, moves...)...); !strings.Contains(got.stdout, `"won":true`) {
		t.Errorf("%s deal %d after %v: %+v", game, deal, moves, got)
	}
}

func TestSolvePrintsALineThatShowAccepts(t *testing.T) {
	for game, deal := range map[string]int{
		"streets": 99, "assembly": 1, "klondike": 3, "klondike3": 15, "freecell": 1, "castle": 2, "stronghold": 2, "tommy": 23,
	} {
		got := runWith(nil, "solve", game, strconv.Itoa(deal), "--time", "1m")
		heading, moves, _ := strings.Cut(got.stdout, "\n")
		if want := ": winnable in " + strconv.Itoa(len(strings.Fields(moves))) + " moves:"; got.code != 0 || got.stderr != "" || !strings.HasSuffix(heading, want) {
			t.Errorf("got %+v", got)
		}
		showsAWin(t, game, deal, moves)
	}
}

func TestSolvePrintsARangeInOrderAsJSON(t *testing.T) {
	got := runWith(nil, "solve", "streets", "1-8", "--json", "--workers", "3", "--time", "1m")
	var verdicts []string
	for line := range strings.Lines(got.stdout) {
		var row struct {
			Deal    int
			Verdict string
			Moves   []string
		}
		check(json.Unmarshal([]byte(line), &row))
		if verdicts = append(verdicts, row.Verdict); row.Deal != len(verdicts) || row.Moves == nil {
			t.Errorf("line %d is %s", len(verdicts), line)
		}
		if row.Verdict == "winnable" {
			showsAWin(t, "streets", row.Deal, row.Moves...)
		}
	}
	const want = "unwinnable unwinnable unwinnable winnable unwinnable unwinnable winnable winnable"
	if strings.Join(verdicts, " ") != want || got.code != 0 || strings.Contains(got.stderr, "\r") ||
		!strings.Contains(got.stderr, "3 winnable, 5 unwinnable, 0 undecided") || !strings.Contains(got.stderr, "13.68% to 69.43%") {
		t.Errorf("got %+v", got)
	}
}

func TestSolveIsUndecidedWhenTimeOrMemoryRunsOut(t *testing.T) {
	for _, limit := range []string{"--time=1ms", "--memory=1"} {
		if got := runWith(nil, "solve", "streets", "3613", limit); got.code != 0 || !strings.Contains(got.stdout, "deal 3613: undecided") {
			t.Errorf("%s: %+v", limit, got)
		}
	}
}

func TestSolveExplainsBadArguments(t *testing.T) {
	for args, want := range map[string]string{
		"9-3":              "runs backwards",
		"":                 "a deal, a range of deals or --board",
		"1 --board=-":      "not both",
		"--board=none.txt": "none.txt",
		"5-":               "a deal at each end",
		"0-5":              `"0" is not a deal`,
		"1-2147483648":     `"2147483648" is not a deal`,
		"1-2-3":            `"2-3" is not a deal`,
		"one":              `"one" is not a deal`,
		"1 --time=0s":      "--time is 0s",
		"1 --workers=0":    "--workers is 0",
		"1 --memory=-1":    "--memory is -1",
		"1 --workers=-2":   "--workers is -2",
	} {
		if got := runWith(nil, strings.Fields("solve streets "+args)...); got.code != exitUsage || got.stdout != "" || !strings.Contains(got.stderr, want) {
			t.Errorf("%s: %+v", args, got)
		}
	}
}

func TestSolveTakesRangesAsPeopleWriteThem(t *testing.T) {
	for _, deals := range []string{"1–3", "#1-#3", "ms1..ms3", "１ － ３"} {
		if got := runWith(nil, "solve", "streets", deals, "--time", "1m"); !strings.Contains(got.stdout, "deal 3: unwinnable\n3 deals in") {
			t.Errorf("%s: %+v", deals, got)
		}
	}
}

// fewLines takes three lines, and then does something else.
type fewLines struct {
	lines int
	then  func() error
}

func (f *fewLines) Write(p []byte) (int, error) {
	if f.lines++; f.lines < 3 {
		return len(p), nil
	}
	return len(p), f.then()
}

func TestSolveStopsAnEndlessRange(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	for _, c := range []struct {
		then func() error
		want string
	}{
		{func() error { return errors.New("disk full") }, "disk full"},
		{func() error { interrupt(); return nil }, "interrupted after 3 of 2147483647 deals"},
	} {
		var stderr strings.Builder
		stdout := &fewLines{then: c.then}
		code := run(ctx, []string{"solve", "streets", "1-2147483647", "--json"}, console{stdout: stdout, stderr: &stderr})
		if code != exitFailed || stdout.lines != 3 || !strings.Contains(stderr.String(), c.want) || !strings.HasPrefix(stderr.String(), "3 deals in") {
			t.Errorf("exit code %d after %d lines: %s", code, stdout.lines, &stderr)
		}
	}
}

func TestWilsonAllowsForARunOfFailures(t *testing.T) {
	// With no successes, the high end is z²/(n+z²).
	if low, high := wilson(0, 10); low > 1e-9 || math.Abs(high-0.2775) > 1e-4 {
		t.Errorf("got %v to %v", low, high)
	}
}

package solver

import (
	"context"
	"flag"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"

	"solitaire/engine"
)

var long = flag.Bool("long", false, "check every deal in testdata, and twenty times the samples")

const testMemory = 64 << 20

// Deals that take at least 100,000 positions.
var hardDeals = map[string]int{"streets": 3613, "assembly": 5154, "castle": 2072, "stronghold": 798, "freecell": 11982, "klondike": 39, "klondike3": 531, "tommy": 1010}

func forEachGame(t *testing.T, test func(*testing.T, engine.Rules, *Solver)) {
	for _, rules := range engine.Games() {
		t.Run(rules.Key, func(t *testing.T) { test(t, rules, New(testMemory)) })
	}
}

// checkLine fails unless r holds what a Winnable Result promises.
func checkLine(t testing.TB, p engine.Position, r Result) {
	t.Helper()
	var trace engine.Trace
	seen := map[engine.Position]bool{p: true}
	for i, m := range r.Line {
		if !p.Press(m, &trace) || seen[p] {
			t.Fatalf("press %d of %v is illegal or goes back to a position", i+1, r.Line)
		}
		seen[p] = true
	}
	if moves := len(trace.Moves()); r.Verdict != Winnable || !p.Won() || r.Moves != moves {
		t.Fatalf("%+v: won is %v after %d moves", r, p.Won(), moves)
	}
}

func TestVerdictsAgreeWithOtherSolvers(t *testing.T) {
	tables, err := filepath.Glob("testdata/*-verdicts.tsv")
	if err != nil || len(tables) == 0 {
		t.Fatal(tables, err)
	}
	for _, name := range tables {
		rules, _ := engine.FindRules(strings.TrimSuffix(filepath.Base(name), "-verdicts.tsv"))
		t.Run(rules.Key, func(t *testing.T) {
			table, err := os.ReadFile(name)
			if err != nil {
				t.Fatal(err)
			}
			rows, bound := strings.Split(strings.TrimSpace(string(table)), "\n")[1:], 2_000_000
			if !*long {
				rows, bound = rows[:60], 40_000
			}
			s, counts := New(256<<20), map[string]int{}
			for i, row := range rows {
				p := rules.Deal(engine.NumberedDeck(i + 1))
				got, theirs := s.Solve(t.Context(), p, bound), strings.TrimPrefix(row, strconv.Itoa(i+1)+"\t")
				if got.Verdict == Winnable {
					checkLine(t, p, got)
				}
				switch {
				case got.Verdict == Undecided:
					counts["undecided"]++
				case theirs == "undecided":
					counts["decided only here"]++
				case theirs == got.Verdict.String():
					counts["agreed"]++
				default:
					t.Errorf("deal %d is %v, and %s in the table", i+1, got.Verdict, theirs)
				}
			}
			atLeast(t, len(rows)/2, counts, "agreed")
		})
	}
}

func TestHintsWinFromTheMiddleOfAGameByTheChoicesOnOffer(t *testing.T) {
	forEachGame(t, func(t *testing.T, rules engine.Rules, s *Solver) {
		random, counts := rand.New(rand.NewPCG(7, 8)), map[string]int{}
		for range 14 {
			p := rules.Deal(engine.ShuffledDeck(random))
			line := s.Solve(t.Context(), p, 5000).Line
			for _, m := range line[:len(line)*random.IntN(10)/10] {
				p.Press(m, nil)
			}
			p = wander(p, 2, random)
			plain := s.Solve(t.Context(), p, 5000)
			if plain.Verdict != Winnable {
				continue
			}
			hint := s.Shorten(t.Context(), p, plain)
			checkLine(t, p, hint)
			if effort(hint) > effort(plain) {
				t.Errorf("shortening made %v of %v", hint.Line, plain.Line)
			} else if effort(hint) < effort(plain) {
				counts["shortened"]++
			}
			for _, m := range hint.Line {
				if !slices.ContainsFunc(p.Choices(), func(c engine.Choice) bool { return c.Move == m }) {
					t.Fatalf("%v is not on offer in %+v", m, rules.Board(p))
				}
				p.Press(m, nil)
			}
		}
		atLeast(t, 1, counts, "shortened")
	})
}

func TestALoopIsCutFromALineAndALosingLineRefused(t *testing.T) {
	p := engine.Assembly().Deal(engine.NumberedDeck(1))
	r := New(testMemory).Hint(t.Context(), p)
	if got := won(p, r.Line[:len(r.Line)-1]); got.Verdict != Undecided {
		t.Errorf("an unfinished line gave %+v", got)
	}
	at := p
	for i, m := range r.Line {
		for _, there := range at.Moves(nil) {
			back, q := engine.Move{Card: there.Card, To: at.Describe(there).From}, at
			if q.Play(there, nil) && q.Play(back, nil) && q == at {
				if got := won(p, slices.Insert(slices.Clone(r.Line), i, there, back)); !slices.Equal(got.Line, r.Line) || got.Moves != r.Moves {
					t.Errorf("got %+v, want %+v", got, r)
				}
				return
			}
		}
		at.Press(m, nil)
	}
	t.Fatal("the line passes no loop")
}

func TestABoundedSearchRepeatsAndGuesses(t *testing.T) {
	forEachGame(t, func(t *testing.T, rules engine.Rules, s *Solver) {
		p := rules.Deal(engine.NumberedDeck(hardDeals[rules.Key]))
		for _, bound := range []int{-1, 0, 1, 100, 30_000} {
			got := s.Solve(t.Context(), p, bound)
			if fresh := New(testMemory).Solve(t.Context(), p, bound); !reflect.DeepEqual(got, fresh) {
				t.Errorf("a used solver gives %+v and a new one %+v", got, fresh)
			}
			if q := p; got.Verdict != Undecided || got.Positions < bound || got.Positions > bound+100 || !q.Press(got.Guess, nil) {
				t.Errorf("bound %d: %+v", bound, got)
			}
		}
	})
}

// fuse is a context that is cancelled after being asked so many times.
type fuse struct {
	context.Context
	left int
}

func (f *fuse) Err() error {
	if f.left--; f.left < 0 {
		return context.Canceled
	}
	return nil
}

func TestCancellingAtAnyMomentGivesNoVerdict(t *testing.T) {
	forEachGame(t, func(t *testing.T, rules engine.Rules, s *Solver) {
		p := rules.Deal(engine.NumberedDeck(hardDeals[rules.Key]))
		for asks := 0; asks < 100; asks += 1 + asks/2 {
			got := s.Solve(&fuse{t.Context(), asks}, p, 1<<30)
			if q := p; got.Verdict != Undecided || got.Positions > (asks+2)*breath || !q.Press(got.Guess, nil) {
				t.Errorf("cancelled after %d looks: %+v", asks, got)
			}
		}
	})
}

func TestASolverStaysWithinItsMemory(t *testing.T) {
	for _, limit := range []int{1 << 20, 5<<20 + 1<<18} {
		var before, after runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&before)
		s := New(limit)
		for _, rules := range engine.Games() {
			s.Solve(t.Context(), rules.Deal(engine.NumberedDeck(hardDeals[rules.Key])), 300_000)
		}
		runtime.GC()
		runtime.ReadMemStats(&after)
		runtime.KeepAlive(s)
		if used := int(after.HeapAlloc) - int(before.HeapAlloc); used > limit || used < limit/3 {
			t.Errorf("it holds %d bytes of %d", used, limit)
		}
	}
}

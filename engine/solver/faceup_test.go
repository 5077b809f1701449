package solver

import (
	"math/rand/v2"
	"slices"
	"testing"

	"solitaire/engine"
)

func forEachFaceUpGame(t *testing.T, test func(*testing.T, engine.Rules, *Solver)) {
	for _, rules := range engine.Games() {
		if p := rules.Deal(engine.NumberedDeck(1)); methodFor(&p) == (faceUp{}) {
			t.Run(rules.Key, func(t *testing.T) { test(t, rules, New(testMemory)) })
		}
	}
}

// This is the claim behind a proof, and far more demanding than its verdict. A
// real position may be behind on due cards that it has covered, so those are sent
// home first, as in the proof's first step.
func TestAnExhaustedSuitedSearchHasMetEveryRealPosition(t *testing.T) {
	forEachFaceUpGame(t, func(t *testing.T, rules engine.Rules, s *Solver) {
		random, counts := rand.New(rand.NewPCG(3, 4)), map[string]int{}
		for i, p := range samples(rules, 200) {
			start := p
			start.Release(nil)
			m := newSuited(&start, &styleOf(&start).weights)
			m.named |= engine.CardSet(random.Uint64() & random.Uint64() & random.Uint64())
			task := walk{model: endless{m}, bound: 3000}
			verdict, kind := s.search(t.Context(), task, start).verdict, "exhausted without exchanges"
			if verdict == Unwinnable && m.missed != 0 {
				m.exchanges = true
				verdict, kind = s.search(t.Context(), task, start).verdict, "exhausted with exchanges"
			}
			if verdict != Unwinnable {
				continue
			}
			counts[kind]++
			_, reached := plainSearch(p, 2000, func(*engine.Position) bool { return false })
			for _, q := range reached {
				q.Release(nil)
				m.focus(&q, nil)
				if !q.Won() && !s.seen.has(m.key(&q)) {
					t.Fatalf("sample %d: the search never met %+v", i, rules.Board(q))
				}
			}
		}
		atLeast(t, 20, counts, "exhausted without exchanges")
		if rules.Build == engine.AnySuit {
			atLeast(t, 10, counts, "exhausted with exchanges")
		}
	})
}

func TestAForeseenMoveLeadsToItsKey(t *testing.T) {
	forEachFaceUpGame(t, func(t *testing.T, rules engine.Rules, s *Solver) {
		random, counts := rand.New(rand.NewPCG(21, 22)), map[string]int{}
		for range 12 {
			p := rules.Deal(engine.ShuffledDeck(random))
			m, line := newSuited(&p, &styleOf(&p).weights), s.Solve(t.Context(), p, 5000).Line
			m.named |= engine.CardSet(random.Uint64() & random.Uint64())
			for _, press := range line {
				q := wander(p, random.IntN(4), random)
				q.Release(nil)
				for _, move := range m.focus(&q, nil) {
					k, foreseen := m.foresee(&q, move)
					if next := q; foreseen && (!m.play(&next, move) || !next.Won() && m.key(&next) != k) {
						t.Fatalf("%v leads elsewhere from %+v", move, rules.Board(q))
					} else if foreseen && q.Describe(move).IsRun() {
						counts["runs"]++
					}
				}
				p.Press(press, nil)
			}
		}
		atLeast(t, 50, counts, "runs")
	})
}

func TestFreeCellsEightLostDealsAreLost(t *testing.T) {
	deals := []int{11982, 146692, 186216, 455889, 495505, 512118, 517776, 781948}
	s := New(testMemory)
	for _, deal := range deals {
		if r := s.Judge(t.Context(), engine.FreeCell().Deal(engine.NumberedDeck(deal))); r.Verdict != Unwinnable {
			t.Errorf("deal %d is %v", deal, r.Verdict)
		}
	}
	first, last := 11_900, 12_100
	if *long {
		first, last = 1, 32_000
	}
	for deal := first; deal <= last; deal++ {
		r := s.Solve(t.Context(), engine.FreeCell().Deal(engine.NumberedDeck(deal)), 2_000_000)
		if r.Verdict != Winnable && !slices.Contains(deals, deal) {
			t.Errorf("deal %d is %v", deal, r.Verdict)
		}
	}
}

func TestStreetsDeal31IsSoonDead(t *testing.T) {
	p := engine.Streets().Deal(engine.NumberedDeck(31))
	moves, err := engine.ParseMoves("6C-6 JC-3")
	if err != nil {
		t.Fatal(err)
	}
	for _, m := range moves {
		if !p.Play(m, nil) {
			t.Fatalf("%v is illegal", m)
		}
	}
	if !Dead(p) {
		t.Error("it is not called dead")
	}
}

func TestDeal99IsWonWithATakeBack(t *testing.T) {
	p := engine.Streets().Deal(engine.NumberedDeck(99))
	r := New(testMemory).Hint(t.Context(), p)
	checkLine(t, p, r)
	var trace engine.Trace
	for _, m := range r.Line {
		p.Press(m, &trace)
	}
	if !slices.ContainsFunc(trace, func(s engine.Step) bool { return s.From.IsHome() }) {
		t.Errorf("no take-back in %v", r.Line)
	}
}

// A line that the engine refused would cost only time, so no verdict would show it.
func TestTheEngineAcceptsEverySprintsLine(t *testing.T) {
	sprinter, random, counts := new(sprinter), rand.New(rand.NewPCG(23, 24)), map[string]int{}
	for i := range 300 {
		p, pace := wander(engine.FreeCell().Deal(engine.ShuffledDeck(random)), i%3, random), &paces[i%len(paces)]
		if line := sprinter.run(&p, pace, pace.length); line != nil {
			checkLine(t, p, won(p, line))
			counts["won"]++
		}
	}
	atLeast(t, 200, counts, "won")
}

package solver

import (
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"solitaire/engine"
)

// smallTommies returns positions with uneven foundations, cards in the piles and a
// short stock, which plain search can exhaust.
func smallTommies(count int) (positions []engine.Position) {
	random, rules := rand.New(rand.NewPCG(3, 4)), engine.Tommy()
	if *long {
		count *= 20
	}
	for range count {
		var setup engine.Setup
		var rest []engine.Card
		for suit := range engine.Suit(engine.Foundations) {
			height := engine.Rank(6 + random.IntN(6))
			for rank := engine.Ace; rank <= engine.King; rank++ {
				if c := engine.NewCard(rank, suit); rank <= height {
					setup.Foundations[suit] = append(setup.Foundations[suit], c)
				} else {
					rest = append(rest, c)
				}
			}
		}
		random.Shuffle(len(rest), func(i, j int) { rest[i], rest[j] = rest[j], rest[i] })
		rules.Piles = uint8(2 + random.IntN(3))
		stock := min(len(rest), random.IntN(18-2*int(rules.Piles)))
		setup.Stock, setup.Piles = rest[:stock], make([][]engine.Card, rules.Piles)
		for _, c := range rest[stock:] {
			pile := random.IntN(len(setup.Piles))
			setup.Piles[pile] = append(setup.Piles[pile], c)
		}
		p, err := rules.Arrange(setup)
		if err != nil {
			panic(err)
		}
		positions = append(positions, p)
	}
	return positions
}

func TestSirTommyBackwardsAgreesWithPlainSearch(t *testing.T) {
	counts, s := map[string]int{}, New(testMemory)
	for i, p := range smallTommies(400) {
		want, _ := plainSearch(p, 2000, (*engine.Position).Won)
		if want == Undecided {
			continue
		}
		search := rewinder{tommyDeal: newTommyDeal(&p), solver: s, left: func() int { return 1 }, thorough: true}
		got, plan := search.run(t.Context(), 100)
		if got != Undecided && got != want || got == Winnable && won(p, search.follow(p, plan)).Verdict != Winnable {
			t.Fatalf("sample %d is %v by %v, but plain search says %v", i, got, plan, want)
		}
		if got := s.Solve(t.Context(), p, 1_000_000).Verdict; got != want {
			t.Fatalf("sample %d is solved as %v, but plain search says %v", i, got, want)
		}
		switch deadlocked := search.deadlocked(&p); {
		case deadlocked && want == Winnable:
			t.Fatalf("sample %d is called deadlocked", i)
		case deadlocked:
			counts["deadlocked"]++
		default:
			counts[want.String()]++
		}
	}
	atLeast(t, 30, counts, "winnable", "unwinnable", "deadlocked")
}

// Full-sized positions are beyond plain search, but those on a winning line are
// known to be winnable.
func TestNoPositionOnAWinningLineIsCalledLost(t *testing.T) {
	for _, rules := range []engine.Rules{engine.Klondike(), engine.Klondike3(), engine.Tommy()} {
		s, deals, counts := New(testMemory), 24, map[string]int{}
		if *long {
			deals = 600
		}
		for deal := 1; deal <= deals; deal++ {
			p := rules.Deal(engine.NumberedDeck(deal))
			// A player's wins are found by other means than the solver's, and are tighter.
			for i, m := range s.play(t.Context(), steadyPlayer(), p) {
				if s.Solve(t.Context(), p, 1500).Verdict == Unwinnable || Dead(p) {
					t.Fatalf("%s %d is called lost after %d presses of a win", rules.Key, deal, i)
				}
				p.Press(m, nil)
				counts[rules.Key]++
			}
		}
		atLeast(t, 100, counts, rules.Key)
	}
}

// The backward search must be able to undo every real win, however tight.
func TestEveryWinOfSirTommyCanBeRewound(t *testing.T) {
	random, s, counts := rand.New(rand.NewPCG(5, 6)), New(testMemory), map[string]int{}
	for deal := 1; deal <= 200; deal++ {
		p := engine.Tommy().Deal(engine.NumberedDeck(deal))
		line := s.play(t.Context(), steadyPlayer(), p)
		if line == nil {
			continue
		}
		skipped := random.IntN(40)
		for _, m := range line[:skipped] {
			p.Play(m, nil)
		}
		w := rewinder{tommyDeal: newTommyDeal(&p), thorough: true}
		var trace engine.Trace
		for _, m := range line[skipped:] {
			p.Play(m, &trace)
		}
		r := w.end()
		for _, step := range slices.Backward(trace) {
			if !step.To.IsHome() {
				continue
			}
			number, pile := int(w.number[step.Card]), step.From
			if number == r.home.last() && w.placed>>number == 0 {
				pile = engine.Home
			}
			offered := slices.Contains(w.placesFor(&r, number, nil), pile)
			w.takeOff(&r, slices.Index(r.heights[:], step.Card.Rank()), number, pile)
			if _, ok := w.rate(&r); !offered || !ok || !w.uncoverable(&r) {
				t.Fatalf("deal %d: %v cannot come back from home", deal, step.Card)
			}
		}
		counts["rewound"]++
	}
	atLeast(t, 30, counts, "rewound")
}

func TestRewoundGamesWithOneKeyHaveTheSameMoves(t *testing.T) {
	counts := map[string]int{}
	for i, p := range smallTommies(100) {
		w := rewinder{tommyDeal: newTommyDeal(&p), thorough: true}
		met, futures := map[rewound]bool{}, map[key]map[key]bool{}
		for games := []rewound{w.end()}; len(games) > 0 && len(met) < 1000; {
			r, future := games[len(games)-1], map[key]bool{}
			games = games[:len(games)-1]
			for cards := r.home; cards != 0; cards &= cards - 1 {
				foundation := slices.Index(r.heights[:], w.rank(cards.first()))
				for _, pile := range w.placesFor(&r, cards.first(), nil) {
					if next := r; foundation >= 0 {
						w.takeOff(&next, foundation, cards.first(), pile)
						future[w.rewoundKey(&next)] = true
						if !met[next] {
							met[next], games = true, append(games, next)
						}
					}
				}
			}
			if other, merged := futures[w.rewoundKey(&r)]; merged {
				counts["merged"]++
				if !maps.Equal(other, future) {
					t.Fatalf("sample %d: %x shares its key with a game that has other moves", i, r)
				}
			}
			futures[w.rewoundKey(&r)] = future
		}
	}
	atLeast(t, 1000, counts, "merged")
}

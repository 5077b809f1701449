package solver

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"solitaire/engine"
)

func forEachKlondike(t *testing.T, test func(*testing.T, engine.Rules)) {
	for _, rules := range []engine.Rules{engine.Klondike(), engine.Klondike3()} {
		t.Run(rules.Key, func(t *testing.T) { test(t, rules) })
	}
}

// smallKlondikes returns positions that plain search can exhaust. Their uneven
// foundations and random play bring about take-backs, holds and a broken waste.
func smallKlondikes(rules engine.Rules, count int) (positions []engine.Position) {
	random := rand.New(rand.NewPCG(3, 4))
	if *long {
		count *= 20
	}
	for range count {
		var setup engine.Setup
		var rest []engine.Card
		lowest := 4 + random.IntN(5)
		for suit := range engine.Suit(engine.Foundations) {
			height := engine.Rank(lowest + random.IntN(5))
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
		talon := random.IntN(len(rest)/2 + 1)
		setup.Stock, setup.Piles = rest[:talon], make([][]engine.Card, rules.Piles)
		for _, c := range rest[talon:] {
			pile := random.IntN(len(setup.Piles))
			setup.Piles[pile] = append(setup.Piles[pile], c)
		}
		for _, pile := range setup.Piles {
			setup.FaceDown = append(setup.FaceDown, max(0, len(pile)-1))
		}
		p, err := rules.Arrange(setup)
		if err != nil {
			panic(err)
		}
		positions = append(positions, wander(p, random.IntN(16), random))
	}
	return positions
}

func TestLayoutsKnowWhatTheEngineAllows(t *testing.T) {
	forEachKlondike(t, func(t *testing.T, rules engine.Rules) {
		for i, p := range slices.Concat(samples(rules, 200), smallKlondikes(rules, 200)) {
			var d klondikeDeal
			l := d.read(&p)
			if fitting := lanesOf(p.Fitting().Cards()...); l.fitting() != fitting {
				t.Fatalf("sample %d: %x fit, not %x", i, fitting, l.fitting())
			}
			if due := lanesOf(p.Due().Cards()...); d.faceDown != 0 && l.due() != due {
				t.Fatalf("sample %d: %x are due, not %x", i, due, l.due())
			}
			var tops lanes
			empty := 0
			for pile := range p.Piles() {
				if tops |= laneOf(p.Top(pile)); p.Top(pile) == engine.NoCard {
					empty++
				}
			}
			if l.open() != tops.some() || d.emptyPiles(&l) != empty {
				t.Fatalf("sample %d: %x are open, and %d piles empty, in %+v", i, l.open(), d.emptyPiles(&l), rules.Board(p))
			}
			shown := laneOf(p.Top(engine.Waste)) | lanesOf(rules.Board(p.WithStockSeen()).Reachable.Cards()...)
			if l.reach != shown {
				t.Fatalf("sample %d: draws show %x, not %x", i, shown, l.reach)
			}
		}
	})
}

// everyLayout lists what steps lead to, with no test for lost layouts.
func everyLayout(d *klondikeDeal, start layout) (all []layout) {
	met := map[layout]bool{start: true}
	for all = []layout{start}; ; {
		known := len(all)
		for _, l := range all {
			for _, step := range d.steps(&l, nil) {
				if !met[step.to] {
					met[step.to], all = true, append(all, step.to)
				}
			}
		}
		if len(all) == known {
			return all
		}
	}
}

// This checks settle and steps at every position, and not only for one verdict.
func TestStepsKeepAtOrAboveEveryRealPosition(t *testing.T) {
	forEachKlondike(t, func(t *testing.T, rules engine.Rules) {
		counts := map[string]int{}
		for i, p := range smallKlondikes(rules, 300) {
			verdict, reached := plainSearch(p, 1000, func(*engine.Position) bool { return false })
			if verdict == Undecided {
				continue
			}
			var d, scratch klondikeDeal
			start := d.read(&p)
			d.settle(&start)
			layouts := everyLayout(&d, start)
			for _, q := range reached {
				real := scratch.read(&q)
				scratch.settle(&real)
				if !slices.ContainsFunc(layouts, func(l layout) bool {
					return l.anchors == real.anchors && l.talon == real.talon && l.up|l.home == real.up|real.home &&
						real.home&^l.home == 0 && real.reach&^l.reach == 0
				}) {
					t.Fatalf("sample %d: no layout is at or above %+v", i, rules.Board(q))
				}
			}
			counts["exhausted"]++
			for _, l := range layouts {
				for _, step := range d.steps(&l, nil) {
					if step.from != l.home {
						counts["steps with take-backs"]++
					}
				}
			}
		}
		atLeast(t, 20, counts, "exhausted", "steps with take-backs")
	})
}

func TestKlondikesLooserGamesNeverCallAWinnablePositionLost(t *testing.T) {
	forEachKlondike(t, func(t *testing.T, rules engine.Rules) {
		counts, s := map[string]int{}, New(testMemory)
		for i, p := range smallKlondikes(rules, 500) {
			want, _ := plainSearch(p, 1000, (*engine.Position).Won)
			if got := s.Solve(t.Context(), p, 1_000_000).Verdict; got == Undecided || want != Undecided && got != want {
				t.Fatalf("sample %d is %v, but plain search says %v", i, got, want)
			}
			hopeless, diggable := looserVerdicts(s, p)
			if want == Winnable && (hopeless || !diggable) {
				t.Fatalf("sample %d can be won, yet hopeless is %v and diggable %v", i, hopeless, diggable)
			}
			counts[want.String()]++
			if hopeless {
				counts["hopeless"]++
			} else if !diggable {
				counts["only not diggable"]++
			}
		}
		atLeast(t, 10, counts, "winnable", "hopeless", "only not diggable")
	})
}

func looserVerdicts(s *Solver, p engine.Position) (hopeless, diggable bool) {
	defer s.counted(Result{})
	s.answers.reset()
	k := klondikeSearch{solver: s}
	l := k.read(&p)
	return k.hopeless(&l), k.diggable(l.code, k.moved(&l), l.anchors)
}

// On full-sized positions, the search with its looser games, notes and fresh
// attempts must agree with going through every layout.
func TestKlondikesSearchAgreesWithEveryLayout(t *testing.T) {
	forEachKlondike(t, func(t *testing.T, rules engine.Rules) {
		random, counts, s := rand.New(rand.NewPCG(5, 6)), map[string]int{}, New(testMemory)
		deals, bound := 100, 1500
		if *long {
			deals, bound = 1000, 30_000
		}
		for deal := 1; deal <= deals; deal++ {
			p := wander(rules.Deal(engine.NumberedDeck(deal)), random.IntN(120), random)
			got := s.Solve(t.Context(), p, 20*bound)
			if got.Verdict != Unwinnable {
				continue // the engine replays a win
			}
			var d klondikeDeal
			start := d.read(&p)
			d.settle(&start)
			ways, complete := d.survey(start, bound, (*layout).won)
			if len(ways) > 0 {
				t.Fatalf("deal %d is called lost at %+v", deal, rules.Board(p))
			}
			if complete {
				counts["lost"]++
			}
		}
		atLeast(t, 10, counts, "lost")
	})
}

func TestAKlondikeThatNoLayoutExpressesGetsTheExactSearch(t *testing.T) {
	deck := engine.NumberedDeck(1)
	for name, setup := range map[string]engine.Setup{
		"face-up cards out of order": {Piles: [][]engine.Card{deck[:28], 6: nil}, Stock: deck[28:]},
		"a long stock":               {Piles: [][]engine.Card{deck[:1], 6: nil}, Stock: deck[1:]},
	} {
		p, err := engine.Klondike().Arrange(setup)
		if err != nil || methodFor(&p) != (exact{}) {
			t.Errorf("%s: %T, %v", name, methodFor(&p), err)
		}
	}
}

// lowerLayouts lists l and the nearest of those that single take-backs lead to.
func lowerLayouts(d *klondikeDeal, l layout) []layout {
	all := []layout{l}
	for i := 0; i < len(all) && len(all) < 40; i++ {
		l := all[i]
		for tops := (l.home + floorLanes) >> 1 & d.placeable(&l) & deckLanes; tops != 0; tops &= tops - 1 {
			lower := l
			lower.home ^= tops.first()
			lower.up |= tops.first()
			if !slices.Contains(all, lower) {
				all = append(all, lower)
			}
		}
	}
	return all
}

// Long chains of take-backs need a full table, which is beyond plain search.
func TestAStepStandsForEachMoveAfterTakeBacks(t *testing.T) {
	forEachKlondike(t, func(t *testing.T, rules engine.Rules) {
		random, counts := rand.New(rand.NewPCG(7, 8)), map[string]int{}
		for deal := 1; deal <= 300; deal++ {
			var d klondikeDeal
			p := rules.Deal(engine.NumberedDeck(deal))
			l := d.read(&p)
			d.settle(&l)
			for range 50 {
				steps := d.steps(&l, nil)
				for _, lower := range lowerLayouts(&d, l) {
					home := lower.fitting() & (lower.reach | lower.up&lower.open().cards()) &^ l.home
					piled := (lower.reach | lower.anchors) & d.placeable(&lower)
					for _, step := range steps {
						if lower.home&^step.from == 0 {
							piled &^= step.card
							if step.toHome {
								home &^= step.card
							}
							if step.from != l.home {
								counts["after take-backs"]++
							}
						}
					}
					if home|piled != 0 {
						t.Fatalf("deal %d: no step from %x moves %x as %x can", deal, l, home|piled, lower)
					}
				}
				if len(steps) > 0 {
					l = steps[random.IntN(len(steps))].to
				}
			}
		}
		atLeast(t, 1000, counts, "after take-backs")
	})
}

func TestAnExhaustedKlondikeSearchHasTriedEveryCardInReach(t *testing.T) {
	s, counts := New(testMemory), map[string]int{}
	for deal := 1; deal <= 200; deal++ {
		k, p := klondikeSearch{solver: s}, engine.Klondike3().Deal(engine.NumberedDeck(deal))
		start := k.read(&p)
		k.settle(&start)
		s.positions = 0
		if k.decide(t.Context(), start, func() int { return 3000 - s.positions }) != Unwinnable {
			continue
		}
		if s.positions > firstAttempt {
			counts["lost after several attempts"]++
		}
		k.survey(start, math.MaxInt, func(l *layout) bool {
			tried := lanes(s.answers.find(l.key()))
			if (l.reach|floorLanes)&^tried != 0 {
				t.Fatalf("deal %d: %x was not searched", deal, *l)
			}
			if tried == ^lanes(0) {
				*l = layout{home: deckLanes | floorLanes} // a looser game is lost, so go no further
			}
			return false
		})
	}
	atLeast(t, 3, counts, "lost after several attempts")
}

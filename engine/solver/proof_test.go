package solver

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"solitaire/engine"
)

// plainSearch lists the positions reachable from start by the engine's moves
// alone, with no key and no pruning, until one satisfies goal. It takes those
// with the most cards home first, and is Undecided beyond limit positions.
func plainSearch(start engine.Position, limit int, goal func(*engine.Position) bool) (Verdict, []engine.Position) {
	reached, seen := []engine.Position{start}, map[engine.Position]bool{start: true}
	var waiting [engine.DeckSize + 1][]int
	var moves []engine.Move
	waiting[0] = []int{0}
	for home := 0; home >= 0; {
		if len(waiting[home]) == 0 {
			home--
			continue
		}
		p := reached[waiting[home][0]]
		if waiting[home] = waiting[home][1:]; goal(&p) {
			return Winnable, reached
		}
		if len(reached) > limit {
			return Undecided, reached
		}
		moves = p.Moves(moves[:0])
		for _, m := range moves {
			next := p
			if next.Play(m, nil); !seen[next] {
				n := next.CardsHome()
				seen[next], waiting[n], home = true, append(waiting[n], len(reached)), max(home, n)
				reached = append(reached, next)
			}
		}
	}
	return Unwinnable, reached
}

// reduced returns a position of the game with fewer piles and cells, and with the
// cards below some rank home, so that plain search can finish.
func reduced(rules engine.Rules, random *rand.Rand) engine.Position {
	var setup engine.Setup
	var high []engine.Card
	lowest := engine.Rank(7 + random.IntN(4))
	for _, c := range engine.ShuffledDeck(random) {
		if c.Rank() >= lowest {
			high = append(high, c)
		} else {
			setup.Foundations[c.Suit()] = append(setup.Foundations[c.Suit()], c)
			slices.Sort(setup.Foundations[c.Suit()])
		}
	}
	if rules.Cells > 0 {
		rules.Cells = uint8(1 + random.IntN(min(2, int(rules.Cells))))
	}
	rules.Piles = uint8(1 + random.IntN(3))
	dealt := min(rules.Dealt, int(rules.Piles))
	switch {
	case !rules.HasStock():
		rules.Piles += 2 - rules.Cells/2
		dealt = len(high)
	case rules.Staircase:
		rules.Piles++
		dealt = len(high) * 3 / 4
	}
	setup.Piles, setup.Stock = make([][]engine.Card, rules.Piles), high[dealt:]
	for i, c := range high[:dealt] {
		pile := &setup.Piles[i%len(setup.Piles)]
		*pile = append(*pile, c)
	}
	for _, pile := range setup.Piles {
		if rules.Staircase {
			setup.FaceDown = append(setup.FaceDown, len(pile)-1)
		}
	}
	p, err := rules.Arrange(setup)
	if err != nil {
		panic(err)
	}
	for range random.IntN(len(setup.Stock) + 1) {
		p.Play(engine.Draw(), nil)
	}
	return p
}

// wander makes random moves, take-backs among them.
func wander(p engine.Position, moves int, random *rand.Rand) engine.Position {
	for range moves {
		if legal := p.Moves(nil); len(legal) > 0 {
			p.Play(legal[random.IntN(len(legal))], nil)
		}
	}
	return p
}

// samples returns reduced positions and, a fifth of them, real ones: first boards,
// and positions up to the end of the stock and beyond.
func samples(rules engine.Rules, count int) []engine.Position {
	random := rand.New(rand.NewPCG(1, 2))
	if *long {
		count *= 20
	}
	positions := make([]engine.Position, count)
	for i := range positions {
		switch {
		case i%5 != 0:
			positions[i] = wander(reduced(rules, random), random.IntN(12), random)
		case rules.HasStock():
			positions[i] = wander(rules.Deal(engine.ShuffledDeck(random)), 100+random.IntN(200), random)
		default:
			positions[i] = wander(rules.Deal(engine.ShuffledDeck(random)), random.IntN(3)*10, random)
		}
	}
	return positions
}

func atLeast(t *testing.T, least int, counts map[string]int, cases ...string) {
	t.Helper()
	t.Log(counts)
	for _, name := range cases {
		if counts[name] < least {
			t.Errorf("only %d samples are %s, too few to test that", counts[name], name)
		}
	}
}

func TestVerdictsAgreeWithPlainSearch(t *testing.T) {
	forEachGame(t, func(t *testing.T, rules engine.Rules, s *Solver) {
		counts := map[string]int{}
		for i, p := range samples(rules, 200) {
			want, _ := plainSearch(p, 2000, (*engine.Position).Won)
			if want == Undecided {
				continue
			}
			got := s.Solve(t.Context(), p, 1_000_000)
			if got.Verdict != want {
				t.Fatalf("sample %d is %v, but plain search says %v: %+v", i, got.Verdict, want, rules.Board(p))
			}
			if want == Winnable {
				checkLine(t, p, got)
			}
			counts[want.String()]++
			if p.Held() != 0 {
				counts[want.String()+" with holds"]++
			}
		}
		atLeast(t, 10, counts, "winnable", "unwinnable")
		if rules.TakeBacks {
			atLeast(t, 3, counts, "winnable with holds", "unwinnable with holds")
		}
	})
}

func TestDeadAgreesWithPlainSearch(t *testing.T) {
	forEachGame(t, func(t *testing.T, rules engine.Rules, _ *Solver) {
		counts := map[string]int{}
		for i, p := range samples(rules, 500) {
			dead := Dead(p)
			if blind := p.Blind(); Dead(blind) != dead || dead && p.Won() {
				t.Fatalf("sample %d: Dead is %v of a won game, or looks at unseen cards", i, dead)
			}
			progress, reached := plainSearch(p, 1500, func(q *engine.Position) bool {
				return q.Won() || q.CardsHome() > p.CardsHome() || q.Unseen() != p.Unseen()
			})
			if dead && progress == Winnable || !dead && progress == Unwinnable && len(reached) < 50 {
				t.Fatalf("sample %d: Dead is %v of %+v", i, dead, rules.Board(p))
			}
			if progress == Winnable {
				counts["alive"]++
			} else if dead {
				counts["dead"]++
			}
		}
		atLeast(t, 10, counts, "alive", "dead")
	})
}

// The odds given for keys assume a random hash. Among 200,000 random keys, about 5
// pairs would agree in any 32 bits.
func TestKeysLookRandom(t *testing.T) {
	streets, assembly := engine.Streets().Deal(engine.NumberedDeck(hardDeals["streets"])), engine.Assembly().Deal(engine.NumberedDeck(1))
	named := newSuited(&streets, &streetsStyle.weights)
	named.named = everyCard
	s := New(testMemory)
	for p, m := range map[engine.Position]model{streets: named, assembly: newSuitless(&assembly)} {
		s.search(t.Context(), walk{model: endless{m}, bound: 200_000}, p)
		for quarter := range 4 {
			parts := make([]uint32, s.seen.count())
			for i := range parts {
				k := s.seen.visits.at(uint32(i + 1)).key
				parts[i] = uint32([...]uint64{k.a, k.a >> 32, k.b, k.b >> 32}[quarter])
			}
			slices.Sort(parts)
			if alike := len(parts) - len(slices.Compact(parts)); len(parts) < 200_000 || alike > 15 {
				t.Errorf("%d of %d keys repeat another's quarter %d", alike, len(parts), quarter)
			}
		}
	}
}

// endless keeps a search from winning, so that it exhausts any position.
type endless struct{ model }

func (e endless) play(p *engine.Position, m engine.Move) bool { return e.model.play(p, m) && !p.Won() }

// variants yields the game with each mechanic in turn changed to each nearby
// value. It goes by reflection, so that a new mechanic is tried too.
func variants(rules engine.Rules) (changed []engine.Rules) {
	for i := range reflect.TypeFor[engine.Mechanics]().NumField() {
		for value := range uint64(4) {
			variant := rules
			if field := reflect.ValueOf(&variant.Mechanics).Elem().Field(i); field.Kind() == reflect.Bool {
				field.SetBool(value != 0)
			} else {
				field.SetUint(value)
			}
			if variant != rules && variant.Piles == rules.Piles && variant.Cells == rules.Cells && !slices.Contains(changed, variant) {
				changed = append(changed, variant)
			}
		}
	}
	return changed
}

func TestAChangedMechanicGetsTheExactSearch(t *testing.T) {
	forEachGame(t, func(t *testing.T, rules engine.Rules, s *Solver) {
		for _, variant := range variants(rules) {
			listed := slices.ContainsFunc(engine.Games(), func(r engine.Rules) bool { return r.Mechanics == variant.Mechanics })
			if p := variant.Deal(engine.NumberedDeck(1)); !listed && methodFor(&p) != (exact{}) {
				t.Errorf("%T claims to cover %+v", methodFor(&p), variant.Mechanics)
			}
		}
	})
}

func TestAnotherDealGetsTheExactSearch(t *testing.T) {
	mixedPiles, faceDown := engine.Assembly(), engine.Streets()
	mixedPiles.Dealt = 20
	faceDown.Staircase, faceDown.Dealt = true, 36
	for _, rules := range []engine.Rules{mixedPiles, faceDown} {
		if p := rules.Deal(engine.NumberedDeck(1)); methodFor(&p) != (exact{}) {
			t.Errorf("%T claims to cover %+v", methodFor(&p), rules.Board(p))
		}
	}
}

func TestTheExactSearchServesAGameWithoutAMethod(t *testing.T) {
	rules, s, counts := engine.Streets(), New(testMemory), map[string]int{}
	rules.Build = engine.OtherColour
	for i, p := range samples(rules, 150) {
		want, _ := plainSearch(p, 2000, (*engine.Position).Won)
		if want == Undecided {
			continue
		}
		counts[want.String()]++
		if got := s.Hint(t.Context(), p); got.Verdict != want {
			t.Fatalf("sample %d is %v, but plain search says %v", i, got.Verdict, want)
		} else if want == Winnable {
			checkLine(t, p, got)
		}
		if line := s.play(t.Context(), casualPlayer(0), p); line != nil {
			checkLine(t, p, won(p, line))
			counts["won by a player"]++
		}
	}
	atLeast(t, 5, counts, "winnable", "unwinnable", "won by a player")
}

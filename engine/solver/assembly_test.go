package solver

import (
	"context"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"solitaire/engine"
)

func TestPositionsWithOneOrderedKeyPlayOutAlike(t *testing.T) {
	counts := map[string]int{}
	random := rand.New(rand.NewPCG(17, 18))
	for i, p := range samples(engine.Assembly(), 200) {
		if i%2 == 0 { // early on, when piles are free to change places
			p = wander(engine.Assembly().Deal(engine.ShuffledDeck(random)), 5, random)
		}
		m := newSuitless(&p)
		m.ordered = true
		// Sums of the successors' keys stand for the sets of them.
		successors, met := map[key]key{}, 0
		plainSearch(p, 1500, func(q *engine.Position) bool {
			var sum key
			for _, move := range m.focus(q, nil) {
				next := *q
				next.Play(move, nil)
				sum = sum.plus(m.key(&next))
			}
			k := m.key(q)
			if earlier, again := successors[k]; again && earlier != sum {
				t.Fatalf("sample %d: an earlier position with the key of %+v leads elsewhere", i, engine.Assembly().Board(*q))
			}
			successors[k] = sum
			met++
			return false
		})
		counts["merged"] += met - len(successors)
	}
	atLeast(t, 1000, counts, "merged")
}

func TestTheOrderOfThePilesIsInTheOrderedKey(t *testing.T) {
	var keys [2]key
	var home [2]int
	// The piles are 4-3, 3 and K in either order. An ace and a 2 take the leftmost 3.
	for i, start := range []string{"4C 3C 3D KC AC 2C", "3D 4C 3C KC AC 2C"} {
		deck := engine.NumberedDeck(1)
		for j, code := range strings.Fields(start) {
			at := slices.IndexFunc(deck[:], func(c engine.Card) bool { return c.Code() == code })
			deck[j], deck[at] = deck[at], deck[j]
		}
		p := engine.Assembly().Deal(deck)
		p.Play(engine.Move{Card: engine.NewCard(3, engine.Clubs), To: engine.Pile(i)}, nil)
		m := newSuitless(&p)
		m.ordered = true
		keys[i] = m.key(&p)
		p.Play(engine.Draw(), nil)
		p.Play(engine.Draw(), nil)
		home[i] = p.CardsHome()
	}
	if home != [2]int{4, 3} || keys[0] == keys[1] {
		t.Errorf("cards home: %v; keys: %v", home, keys)
	}
}

func TestTheTallyAdmitsEveryCardThatLeavesTheWaste(t *testing.T) {
	random, counts := rand.New(rand.NewPCG(5, 6)), map[string]int{}
	for range 500 {
		p := engine.Assembly().Deal(engine.ShuffledDeck(random))
		for range 200 {
			p = wander(p, 1, random)
			for _, m := range p.Moves(nil) {
				var trace engine.Trace
				next, placed := p, placedTally(&p)
				next.Play(m, &trace)
				for _, step := range trace {
					if step.From != engine.Waste {
						continue
					}
					if !placed.admits(step.Card, int(p.Piles())) {
						t.Fatalf("%v takes %v from the waste of %+v", m, step.Card, engine.Assembly().Board(p))
					}
					placed += tallyOf(step.Card)
				}
			}
			if c := p.Top(engine.Waste); c != engine.NoCard && !placedTally(&p).admits(c, int(p.Piles())) {
				counts["refused"]++
			}
		}
	}
	atLeast(t, 1000, counts, "refused")
}

// judgeByTally doles out its allowance, so that resuming is tested too.
func judgeByTally(ctx context.Context, s *Solver, p engine.Position, allowance int) (v Verdict) {
	const dole = 50
	for g := s.newTallyGame(ctx, &p); v == Undecided && allowance > 0; allowance -= dole {
		g.allowance = dole
		v = g.judge(&p, len(p.Cards(engine.Stock)))
	}
	return v
}

func TestTheTallyNeverCallsAWinnablePositionLost(t *testing.T) {
	s, counts := New(testMemory), map[string]int{}
	for i, p := range samples(engine.Assembly(), 500) {
		if judgeByTally(t.Context(), s, p, 5000) != Unwinnable {
			continue
		}
		verdict, _ := plainSearch(p, 4000, (*engine.Position).Won)
		counts[verdict.String()]++
		if verdict == Winnable {
			t.Fatalf("sample %d can be won: %+v", i, engine.Assembly().Board(p))
		}
	}
	atLeast(t, 50, counts, "unwinnable")

	// Real deals are beyond plain search, but each position on a winning line is winnable.
	for deal := 1; deal <= 20; deal++ {
		p := engine.Assembly().Deal(engine.NumberedDeck(deal))
		for i, m := range s.Solve(t.Context(), p, 20_000).Line {
			if p.Press(m, nil); i%4 == 0 && judgeByTally(t.Context(), s, p, 3000) == Unwinnable {
				t.Fatalf("deal %d is called lost after press %d of a winning line", deal, i+1)
			}
		}
	}
}

func TestASearchPrunedByTheTallyAgreesWithPlainSearch(t *testing.T) {
	s, counts := New(testMemory), map[string]int{}
	for i, p := range samples(engine.Assembly(), 250) {
		want, _ := plainSearch(p, 4000, (*engine.Position).Won)
		if want == Undecided {
			continue
		}
		m := newSuitless(&p)
		m.ordered, m.tally = true, s.newTallyGame(t.Context(), &p)
		m.tally.allowance = []int{0, 30, 1 << 20}[i%3]
		if got := s.search(t.Context(), walk{model: m, bound: 1 << 20}, p).verdict; got != want {
			t.Fatalf("sample %d is %v, but plain search says %v: %+v", i, got, want, engine.Assembly().Board(p))
		}
		counts[want.String()]++
	}
	atLeast(t, 20, counts, "winnable", "unwinnable")
}

// wasteGame plays the tally game move by move, with no memory of excursions and
// no card welcomed.
type wasteGame struct {
	piles int
	lost  map[string]bool
}

func (g wasteGame) wins(placed tally, waste, stock []engine.Card) bool {
	state := string(waste) + "\x00" + string(stock)
	if len(waste)+len(stock) == 0 {
		return true
	} else if g.lost[state] {
		return false
	}
	g.lost[state] = true
	if top := len(waste) - 1; top >= 0 && placed.admits(waste[top], g.piles) && g.wins(placed+tallyOf(waste[top]), waste[:top], stock) {
		return true
	}
	top := len(stock) - 1
	return top >= 0 && g.wins(placed, append(slices.Clip(waste), stock[top]), stock[:top])
}

// One solver judges each game's positions in a random order, so that they share answers.
func TestTheTallyGameAgreesWithPlayingItOut(t *testing.T) {
	s, random, counts := New(testMemory), rand.New(rand.NewPCG(19, 20)), map[string]int{}
	for i, p := range samples(engine.Assembly(), 600) {
		game := []engine.Position{p, wander(p, 3, random), wander(p, 9, random)}
		for _, n := range random.Perm(len(game)) {
			q := game[n]
			stock := q.Cards(engine.Stock)
			if len(stock) > 16 {
				continue
			}
			got := judgeByTally(t.Context(), s, q, 1<<20)
			want := wasteGame{int(q.Piles()), map[string]bool{}}.wins(placedTally(&q), q.Cards(engine.Waste), stock)
			if (got == Winnable) != want {
				t.Fatalf("sample %d is %v in the tally game: %+v", i, got, engine.Assembly().Board(q))
			}
			counts[got.String()]++
		}
	}
	atLeast(t, 100, counts, "winnable", "unwinnable")
}

func TestAssemblysHintsUseTheLongDraw(t *testing.T) {
	s := New(testMemory)
	var presses []int
	for deal := 1; len(presses) < 15; deal++ {
		p := engine.Assembly().Deal(engine.NumberedDeck(deal))
		r := s.Shorten(t.Context(), p, s.Solve(t.Context(), p, 6000))
		if r.Verdict != Winnable {
			continue
		}
		checkLine(t, p, r)
		if !slices.Contains(r.Line, engine.LongDraw()) {
			t.Errorf("deal %d: no long draw in %v", deal, r.Line)
		}
		presses = append(presses, len(r.Line))
	}
	slices.Sort(presses)
	if presses[len(presses)/2] > 55 {
		t.Errorf("the lines take %v presses", presses)
	}
}

func TestTheGameByHandNeverCallsAWinnablePositionLost(t *testing.T) {
	s, counts := New(testMemory), map[string]int{}
	for i, p := range samples(engine.Assembly(), 250) {
		want, _ := plainSearch(p, 2000, (*engine.Position).Won)
		if want == Undecided {
			continue
		}
		lost := s.lostByHand(t.Context(), newSuitless(&p), p, 3000)
		if lost && want == Winnable {
			t.Fatalf("sample %d can be won: %+v", i, engine.Assembly().Board(p))
		}
		if lost {
			counts["lost by hand"]++
		}
		counts[want.String()]++
	}
	atLeast(t, 20, counts, "winnable", "lost by hand")
}

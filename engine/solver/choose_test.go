package solver

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"testing"

	"solitaire/engine"
)

func casualWins(ctx context.Context, s *Solver, p engine.Position) (wins int) {
	for n := range casualPlayers {
		if s.play(ctx, casualPlayer(n), p) != nil {
			wins++
		}
	}
	return wins
}

func TestChosenDealsAreWinnableAndGraded(t *testing.T) {
	forEachGame(t, func(t *testing.T, rules engine.Rules, s *Solver) {
		random := rand.New(rand.NewPCG(11, 12))
		var last engine.Deck
		shuffle := func() engine.Deck { last = engine.ShuffledDeck(random); return last }
		for i, d := range slices.Repeat([]Difficulty{Easy, Normal, Hard}, 2) {
			choose, fair := s.Choose, i%2 == 0
			if fair {
				choose = s.ChooseFair
			}
			deck, r, err := choose(t.Context(), rules, d, shuffle)
			if err != nil || deck != last {
				t.Fatalf("error %v; the last deck: %v", err, deck == last)
			}
			p := rules.Deal(deck)
			checkLine(t, p, r)
			if wins := casualWins(t.Context(), s, p); grade(wins) != d {
				t.Errorf("%d casual players win a deal graded %v", wins, d)
			}
			if !rules.HidesCards() || d == Hard && !fair {
				continue
			}
			blind := won(p, s.play(t.Context(), steadyPlayer(), p))
			if blind.Verdict != Winnable {
				t.Fatalf("the steady player loses a deal graded %v", d)
			}
			if fair && !slices.Equal(blindMoves(p, r.Line), blindMoves(p, blind.Line)) {
				t.Errorf("the fair line %v is not the steady player's %v", r.Line, blind.Line)
			}
		}
	})
}

// blindMoves returns the single moves that a line makes while cards are unseen.
func blindMoves(p engine.Position, line []engine.Move) (moves []engine.Move) {
	var trace engine.Trace
	q := p
	for _, m := range line {
		q.Press(m, &trace)
	}
	for _, m := range trace.Moves() {
		if p.Unseen() != 0 && p.Play(m, nil) {
			moves = append(moves, m)
		}
	}
	return moves
}

func TestAnyGivesALineWhereverAHintDoes(t *testing.T) {
	deck := engine.NumberedDeck(67)
	_, r, err := New(testMemory).Choose(t.Context(), engine.Assembly(), Any, func() engine.Deck { return deck })
	if err != nil {
		t.Fatal(err)
	}
	checkLine(t, engine.Assembly().Deal(deck), r)
}

func TestAnyTakesTheFirstDeck(t *testing.T) {
	for deal, want := range map[int]Verdict{1: Unwinnable, 4: Winnable} {
		shuffles := 0
		deck, r, err := New(testMemory).Choose(t.Context(), engine.Streets(), Any, func() engine.Deck {
			shuffles++
			return engine.NumberedDeck(deal)
		})
		if err != nil || shuffles != 1 || deck != engine.NumberedDeck(deal) || r.Verdict != want {
			t.Errorf("deal %d: %+v, %v after %d shuffles", deal, r, err, shuffles)
		}
	}
}

func TestChoosingGivesUp(t *testing.T) {
	s, lost := New(testMemory), func() engine.Deck { return engine.NumberedDeck(1) }
	if _, _, err := s.Choose(t.Context(), engine.Streets(), Easy, lost); err == nil {
		t.Error("a lost deal was chosen")
	}
	if _, _, err := s.ChooseFair(&fuse{t.Context(), 0}, engine.Assembly(), Hard, lost); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelling gave %v", err)
	}
}

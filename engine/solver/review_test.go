package solver

import (
	"context"
	"math/rand/v2"
	"slices"
	"testing"

	"solitaire/engine"
)

// spoilt returns the history of a game that follows a winning line for a while
// and then wanders, or nil if no such line is quickly found.
func spoilt(ctx context.Context, s *Solver, p engine.Position, random *rand.Rand) []engine.Position {
	line := s.Solve(ctx, p, 5000).Line
	if line == nil {
		return nil
	}
	history := []engine.Position{p}
	for _, m := range line[:random.IntN(len(line)/2)] {
		p.Press(m, nil)
		history = append(history, p)
	}
	for range 150 {
		p = wander(p, 1, random)
		history = append(history, p)
	}
	return slices.Compact(history)
}

func TestReviewFindsTheMoveThatLost(t *testing.T) {
	forEachGame(t, func(t *testing.T, rules engine.Rules, s *Solver) {
		const bound = 30_000
		random := rand.New(rand.NewPCG(9, 10))
		for games, exact := 0, 0; exact < 2; {
			history := spoilt(t.Context(), s, rules.Deal(engine.ShuffledDeck(random)), random)
			if history == nil || s.Solve(t.Context(), history[len(history)-1], 2000).Verdict != Unwinnable {
				continue
			}
			games++
			if games > 8 {
				t.Fatalf("only %d of 8 reviews were exact", exact)
			}
			history = append(history, slices.Repeat(history[len(history)-1:], 5000-len(history))...)
			turn := s.review(t.Context(), history, -1, bound)
			checkLine(t, history[turn.LastWinnable], turn.Better)
			if turn.FirstLost <= turn.LastWinnable || s.Solve(t.Context(), history[turn.FirstLost], bound).Verdict == Winnable {
				t.Fatalf("%+v: that position is not lost", turn)
			}
			if turn.FirstLost == turn.LastWinnable+1 {
				exact++
			}
		}
	})
}

func TestReviewTakesAnyEnding(t *testing.T) {
	s, streets := New(testMemory), engine.Streets()
	winning := []engine.Position{streets.Deal(engine.NumberedDeck(4))}
	for i, m := range s.Hint(t.Context(), winning[0]).Line {
		winning = append(winning, winning[i])
		winning[i+1].Press(m, nil)
	}
	last := len(winning) - 1
	hard := []engine.Position{streets.Deal(engine.NumberedDeck(hardDeals["streets"]))}
	for name, c := range map[string]struct {
		history               []engine.Position
		known, winnable, lost int
		better                Verdict
	}{
		"empty":            {nil, -1, -1, -1, Undecided},
		"won":              {winning, -1, last, -1, Winnable},
		"given up":         {winning[:20], 3, 19, -1, Winnable},
		"known throughout": {winning[:20], 19, 19, -1, Winnable},
		"lost as dealt":    {[]engine.Position{streets.Deal(engine.NumberedDeck(1))}, -1, -1, 0, Unwinnable},
		"undecided":        {hard, -1, -1, -1, Undecided},
		"only known":       {hard, 0, 0, -1, Undecided},
	} {
		small := New(2 << 20)
		turn := small.Review(t.Context(), c.history, c.known)
		if turn.LastWinnable != c.winnable || turn.FirstLost != c.lost || (turn.Better.Verdict == Winnable) != (c.better == Winnable) {
			t.Errorf("%s: %+v", name, turn)
		} else if c.better == Winnable {
			checkLine(t, c.history[c.winnable], turn.Better)
		}
	}
}

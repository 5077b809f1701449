package solver

import (
	"context"
	"fmt"

	"solitaire/engine"
)

const (
	// casualPlayers is how many players grade a deal, and easyWins how many of
	// them win an easy one. Nobody wins a hard one.
	casualPlayers = 5
	easyWins      = 4

	// maxShuffles stops a source that never gives a suitable deck. The rarest kind
	// is about one deck in fifty.
	maxShuffles = 1000
)

// Choose shuffles until a deal is proved winnable and has that grade, and returns
// it with a shortened line. Where cards are hidden, the steady player wins an
// Easy or Normal deal without seeing them. Any takes the first deck, with whatever
// a bounded search says of it.
func (s *Solver) Choose(ctx context.Context, rules engine.Rules, d Difficulty, shuffle func() engine.Deck) (engine.Deck, Result, error) {
	deck, r, err := s.choose(ctx, rules, d, shuffle, rules.HidesCards() && d != Hard)
	if err != nil {
		return deck, r, err
	}
	return deck, s.Shorten(ctx, rules.Deal(deck), r), nil
}

// ChooseFair is Choose for a contest. Where cards are hidden, the steady player
// wins even a Hard deal, and the line, and so par, is that player's own, shortened
// only once it has seen every card.
func (s *Solver) ChooseFair(ctx context.Context, rules engine.Rules, d Difficulty, shuffle func() engine.Deck) (engine.Deck, Result, error) {
	if !rules.HidesCards() || d == Any {
		return s.Choose(ctx, rules, d, shuffle)
	}
	deck, r, err := s.choose(ctx, rules, d, shuffle, true)
	if err != nil {
		return deck, r, err
	}
	p, blind := rules.Deal(deck), 0
	for ; p.Unseen() != 0; blind++ {
		p.Press(r.Line[blind], nil)
	}
	ending := s.Shorten(ctx, p, won(p, r.Line[blind:]))
	s.positions = r.Positions + ending.Positions
	p = rules.Deal(deck)
	return deck, s.counted(withLongDraws(p, won(p, append(r.Line[:blind], ending.Line...)))), nil
}

func (s *Solver) choose(ctx context.Context, rules engine.Rules, d Difficulty, shuffle func() engine.Deck, blind bool) (engine.Deck, Result, error) {
	for range maxShuffles {
		deck := shuffle()
		p := rules.Deal(deck)
		var r Result
		switch {
		case d == Any:
			r = s.prove(ctx, p, methodFor(&p).hintBound())
		case blind:
			r = won(p, s.play(ctx, steadyPlayer(), p))
		default:
			r = s.prove(ctx, p, candidateBound(d))
		}
		suits := d == Any || r.Verdict == Winnable && s.hasGrade(ctx, p, d)
		// A cancelled player loses, so a grade given after that means nothing.
		if err := ctx.Err(); err != nil {
			return engine.Deck{}, s.counted(Result{}), err
		}
		if suits {
			return deck, s.counted(r), nil
		}
	}
	return engine.Deck{}, s.counted(Result{}), fmt.Errorf("none of %d shuffles gave a deal of %s graded %v", maxShuffles, rules.Key, d)
}

// candidateBound is the positions spent on a deal that can be passed over.
func candidateBound(d Difficulty) int {
	switch d {
	case Easy:
		return 2000
	case Normal:
		return 3500
	}
	return 12_000
}

// grade is the difficulty of a winnable deal that so many casual players win.
func grade(wins int) Difficulty {
	switch {
	case wins >= easyWins:
		return Easy
	case wins > 0:
		return Normal
	}
	return Hard
}

// hasGrade lets casual players try a deal until the answer is certain.
func (s *Solver) hasGrade(ctx context.Context, p engine.Position, d Difficulty) bool {
	for played, wins := 0, 0; ; played++ {
		possible, certain := false, true
		for total := wins; total <= wins+casualPlayers-played; total++ {
			possible, certain = possible || grade(total) == d, certain && grade(total) == d
		}
		if certain || !possible {
			return certain
		}
		if s.play(ctx, casualPlayer(played), p) != nil {
			wins++
		}
	}
}

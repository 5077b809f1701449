package solver

import (
	"context"
	"slices"

	"solitaire/engine"
)

// klondike is the method for Klondike, in draw one and draw three. It searches
// layouts, which are far fewer than positions.
type klondike struct{}

func (klondike) covers(p *engine.Position) bool {
	m := p.Mechanics()
	drawOne := engine.Mechanics{
		Piles: min(m.Piles, klondikePiles), Build: engine.OtherColour, KingsOnly: true, Runs: engine.Whole,
		Stock: engine.Endless, DrawCount: 1,
		BySuit: true, TakeBacks: true, Safe: engine.ByColour, Finish: engine.WhenFaceUp,
	}
	drawThree := drawOne
	drawThree.DrawCount, drawThree.Finish = 3, engine.WhenSorted
	return (m == drawOne || m == drawThree) && hasLayout(p)
}

func (klondike) hintBound() int { return 800_000 }

func (klondike) reviewBound() int { return 800_000 }

func (klondike) prove(ctx context.Context, s *Solver, p engine.Position, left func() int) Result {
	k := klondikeSearch{solver: s}
	start := k.read(&p)
	k.settle(&start)
	verdict := k.decide(ctx, start, left)
	if verdict == Unwinnable {
		return Result{Verdict: Unwinnable}
	}
	slices.Reverse(k.line)
	presses := spell(p, start, k.line, (*engine.Position).Won)
	if verdict == Undecided {
		return Result{Guess: firstOf(presses)}
	}
	return won(p, presses)
}

func (klondike) shorten(ctx context.Context, s *Solver, p engine.Position, r Result) Result {
	return s.polish(ctx, klondikePresses{}, p, r)
}

// dead reports whether no sequence of moves shows an unseen card or has more cards
// home. The survey stops wherever a card turns up, so it cannot matter which.
func (klondike) dead(p engine.Position) bool {
	if p.Unseen().Has(p.Top(engine.Stock)) {
		return false
	}
	var d klondikeDeal
	start := d.read(&p)
	home := start.home.count()
	d.settle(&start)
	ways, complete := d.survey(start, 2*deadBound, func(l *layout) bool { return d.turnedUp(l) || l.home.count() > home })
	return complete && len(ways) == 0
}

// turnedUp reports whether a card that was face down at the start no longer is.
func (d *klondikeDeal) turnedUp(l *layout) bool { return (l.up|l.home)&d.faceDown != 0 }

package solver

import (
	"math/bits"
	"slices"

	"solitaire/engine"
)

// won replays a line by the real rules and cuts out its loops. Every Winnable
// Result is made here, and only if the line wins.
func won(p engine.Position, line []engine.Move) Result {
	type arrival struct {
		position         engine.Position
		moves, takeBacks int
	}
	path := append(make([]arrival, 0, len(line)+1), arrival{position: p})
	prints := append(make([]uint64, 0, len(line)+1), fingerprint(&p))
	kept := make([]engine.Move, 0, len(line))
	trace := make(engine.Trace, 0, 2*engine.DeckSize)
	for _, m := range line {
		trace = trace[:0]
		if !p.Press(m, &trace) {
			return Result{}
		}
		mark, earlier := fingerprint(&p), -1
		if slices.Contains(prints, mark) {
			earlier = slices.IndexFunc(path, func(a arrival) bool { return a.position == p })
		}
		if earlier >= 0 {
			path, prints, kept = path[:earlier+1], prints[:earlier+1], kept[:earlier]
			continue
		}
		before := &path[len(kept)]
		path = append(path, arrival{p, before.moves + singleMoves(trace), before.takeBacks + takeBacks(trace)})
		prints, kept = append(prints, mark), append(kept, m)
	}
	if !p.Won() {
		return Result{}
	}
	return Result{Verdict: Winnable, Line: kept, Moves: path[len(kept)].moves, takeBacks: path[len(kept)].takeBacks}
}

// fingerprint tells most of a line's positions apart by their top cards.
func fingerprint(p *engine.Position) (mark uint64) {
	for pile := range engine.PileLimit {
		mark = bits.RotateLeft64(mark, 7) ^ uint64(p.Top(pile))
	}
	return mark
}

func singleMoves(trace engine.Trace) (n int) {
	for _, step := range trace {
		if !step.Auto {
			n++
		}
	}
	return n
}

// takeBacks is 1 for the trace of a press that takes a card back from home, or else 0.
func takeBacks(press engine.Trace) int {
	if len(press) > 0 && press[0].From.IsHome() {
		return 1
	}
	return 0
}

// spellOut turns a line of released positions into one that a player can follow
// from p, by sending home by hand what a hold, or the first board, keeps back.
func spellOut(p engine.Position, line []engine.Move) (presses []engine.Move) {
	released := p
	var trace engine.Trace
	follow := func() {
		for _, step := range trace {
			// This fails just for the cards that have gone home by themselves.
			if p.Play(step.Move(), nil) {
				presses = append(presses, step.Move())
			}
		}
	}
	released.Release(&trace)
	follow()
	for _, m := range line {
		trace = trace[:0]
		released.Press(m, &trace)
		released.Release(&trace)
		if pressed := p; pressed.Held() == 0 && pressed.Press(m, nil) && pressed == released {
			p, presses = pressed, append(presses, m)
		} else {
			follow()
		}
	}
	return presses
}

// withLongDraws puts the long draw in the place of the draws that it would make.
func withLongDraws(p engine.Position, r Result) Result {
	line := make([]engine.Move, 0, len(r.Line))
	for rest := r.Line; len(rest) > 0; {
		press, replaced := rest[0], 1
		if press == engine.Draw() {
			draws := longDrawLength(p)
			if draws > 1 && draws <= len(rest) && !slices.ContainsFunc(rest[:draws], func(m engine.Move) bool { return m != engine.Draw() }) {
				press, replaced = engine.LongDraw(), draws
			}
		}
		p.Press(press, nil)
		line, rest = append(line, press), rest[replaced:]
	}
	r.Line = line
	return r
}

func longDrawLength(p engine.Position) int {
	var trace engine.Trace
	p.Press(engine.LongDraw(), &trace)
	return singleMoves(trace)
}

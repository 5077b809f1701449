package solver

import "solitaire/engine"

// deadBound is the positions that Dead may look at, in about half a millisecond.
const deadBound = 1000

// Dead reports whether a small search, run to its end, proves that no sequence of
// moves ever shows an unseen card or has more cards home than now. It never
// depends on what the unseen cards are. A won game is not dead.
func Dead(p engine.Position) bool { return !p.Won() && !canGoHome(&p) && methodFor(&p).dead(p) }

// canGoHome reports whether the top of a pile or a cell fits a foundation.
func canGoHome(p *engine.Position) bool {
	fitting := p.Fitting()
	for pile := range engine.Home {
		if fitting.Has(p.Top(pile)) {
			return true
		}
	}
	return false
}

type deadSearch struct {
	home, left    int
	seen          visited
	parent, child engine.Position
}

func newDeadSearch(p *engine.Position) *deadSearch {
	return &deadSearch{home: p.CardsHome(), left: deadBound}
}

// stuck reports whether it met every position that the model reaches from start,
// and none had more cards home.
func (d *deadSearch) stuck(m model, start engine.Position) bool {
	if start.CardsHome() > d.home {
		return false
	}
	seer, _ := m.(forecaster)
	d.seen.reset()
	d.parent = start
	moves := m.focus(&d.parent, make([]engine.Move, 0, 64))
	d.seen.add(m.key(&d.parent), 0, engine.Move{})
	for stack := append(make([]engine.Position, 0, 32), start); len(stack) > 0; {
		d.parent, stack = stack[len(stack)-1], stack[:len(stack)-1]
		moves = m.focus(&d.parent, moves[:0])
		for _, move := range moves {
			var k key
			foreseen := false
			if seer != nil {
				k, foreseen = seer.foresee(&d.parent, move)
			}
			if foreseen && d.seen.has(k) {
				continue
			}
			d.child = d.parent
			if !m.play(&d.child, move) {
				continue
			}
			if home := d.child.CardsHome(); home > d.home || home == d.home && canGoHome(&d.child) || d.left == 0 {
				return false
			}
			if !foreseen {
				k = m.key(&d.child)
			}
			if _, fresh := d.seen.add(k, 0, move); fresh {
				stack, d.left = append(stack, d.child), d.left-1
			}
		}
	}
	return true
}

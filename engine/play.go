package engine

import "slices"

// Play makes one move and the automatic moves after it. It reports whether the
// move was legal; if not, nothing has changed.
func (p *Position) Play(m Move, trace *Trace) bool {
	if m.Card == NoCard {
		if m != Draw() || !p.canDraw() {
			return false
		}
		p.draw(false, trace)
		p.autoPlay(trace)
		return true
	}
	from, ok := p.source(m.Card)
	if !ok || p.Won() {
		return false
	}
	to, ok := p.target(m, from)
	if !ok || !to.IsNumbered() && p.top[from] != m.Card {
		return false
	}
	p.shift(m.Card, from, to, false, trace)
	p.autoPlay(trace)
	return true
}

// Press makes what one button makes: a move, the long draw, a run shortcut, or
// the draws and the move that play a seen card from deep in stock or waste. It
// reports whether that was legal; if not, nothing has changed and Refusal says why.
func (p *Position) Press(m Move, trace *Trace) bool {
	switch {
	case m == LongDraw():
		return p.longDraw(trace)
	case p.Play(m, trace):
		return true
	case !m.Card.valid():
		return false
	case p.rules.Runs == ByShortcut:
		return p.shortcut(m, trace)
	}
	return p.reach(m, trace)
}

// source returns the pile that c is free to leave, alone or with its run.
func (p *Position) source(c Card) (Pile, bool) {
	if from := slices.Index(p.top[:Stock], c); from >= 0 {
		return Pile(from), p.rules.TakeBacks || !Pile(from).IsHome()
	}
	if p.rules.Runs != Whole {
		return 0, false
	}
	for from, at := range p.top[:p.Piles()] {
		for p.InRun(at) {
			at = p.under[at]
			if at == c {
				return Pile(from), true
			}
		}
	}
	return 0, false
}

// target returns the pile on which m's card would land, and whether that pile
// takes it from there.
func (p *Position) target(m Move, from Pile) (Pile, bool) {
	switch {
	case m.To < p.Piles():
		return m.To, from != m.To && p.buildsFrom(from) && p.rules.Takes(p.top[m.To], m.Card)
	case m.To == Home && !from.IsHome():
		return p.foundationFor(m.Card)
	case m.To == Cell && !from.IsCell():
		free := slices.Index(p.cells(), NoCard)
		return Cell + Pile(free), free >= 0
	}
	return m.To, false
}

// buildsFrom reports whether the numbered piles take cards that come from there.
func (p *Position) buildsFrom(from Pile) bool { return p.rules.Build != WasteOnly || from == Waste }

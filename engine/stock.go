package engine

import (
	"iter"
	"slices"
)

func (p *Position) canDraw() bool {
	return p.rules.HasDraw() && (p.top[Stock] != NoCard || p.rules.Stock == Endless && p.top[Waste] != NoCard)
}

// drawIsIdle reports whether a draw would only turn the waste over and back.
func (p *Position) drawIsIdle() bool {
	return p.top[Stock] == NoCard && p.height(Waste) <= int(p.rules.DrawCount)
}

// draw turns cards onto the waste, after turning the waste over if the stock is empty.
func (p *Position) draw(auto bool, trace *Trace) {
	if p.top[Stock] == NoCard {
		p.turnOver(Waste, Stock, DeckSize)
		trace.add(Step{From: Waste, To: Stock, Auto: true})
	}
	onto := p.top[Waste]
	turned := p.turnOver(Stock, Waste, max(1, p.rules.DrawCount))
	trace.add(Step{Card: p.top[Waste], From: Stock, To: Waste, Onto: onto, Others: turned - 1, Auto: auto})
}

// turnOver moves cards between stock and waste, one after the other.
func (p *Position) turnOver(from, to Pile, most uint8) (turned uint8) {
	for ; turned < most && p.top[from] != NoCard; turned++ {
		c := p.top[from]
		p.top[from], p.under[c], p.top[to] = p.under[c], p.top[to], c
		p.unseen = p.unseen.Without(c)
	}
	return turned
}

func (p *Position) longDraw(trace *Trace) bool {
	home := p.CardsHome()
	if !p.Play(Draw(), trace) {
		return false
	}
	var t targets
	t.survey(p, true)
	for p.CardsHome() == home && p.top[Stock] != NoCard {
		if c := p.top[Waste]; p.Fitting().Has(c) || t.taking(c) != 0 {
			break
		}
		p.Play(Draw(), trace)
	}
	return true
}

// reachable yields the seen cards that draws alone bring to the top of the
// waste, nearest first, with the number of draws if no card leaves meanwhile.
// Of the unseen cards it uses only how many there are.
func (p *Position) reachable() iter.Seq2[Card, int] {
	return func(yield func(Card, int) bool) {
		if p.rules.Stock != Endless {
			return
		}
		var space [DeckSize]Card
		cards := p.appendDownwards(space[:0], Waste)
		slices.Reverse(cards)
		turned := len(cards)
		cards = p.appendDownwards(cards, Stock)

		// Every pass after the next one repeats it.
		passed, draws := p.unseen.With(p.top[Waste]), 0
		for _, turned := range [...]int{turned, 0} {
			for turned < len(cards) {
				turned = min(turned+int(p.rules.DrawCount), len(cards))
				draws++
				c := cards[turned-1]
				if !passed.Has(c) && !yield(c, draws) {
					return
				}
				passed = passed.With(c)
			}
		}
	}
}

func (p *Position) appendDownwards(cards []Card, pile Pile) []Card {
	for c := p.top[pile]; c != NoCard; c = p.under[c] {
		cards = append(cards, c)
	}
	return cards
}

// drawsTo returns how many draws away a reachable card is, or 0.
func (p *Position) drawsTo(wanted Card) int {
	for c, draws := range p.reachable() {
		if c == wanted {
			return draws
		}
	}
	return 0
}

// Reaches appends the presses that draw to a seen card and play it, nearest first.
func (p *Position) Reaches(presses []Move) []Move {
	if p.rules.Stock != Endless {
		return presses
	}
	var t targets
	t.survey(p, true)
	fitting, due := p.Fitting(), p.Due()
	for c := range p.reachable() {
		onto := t.taking(c)
		if due.Has(c) && p.rules.DrawCount == 1 {
			onto = 0 // it goes home as soon as it shows
		}
		presses = appendMoves(presses, c, fitting.Has(c), onto, false)
	}
	return presses
}

// reach draws until m's card shows, and plays it unless it has gone home by
// itself. Whatever the unseen cards are, the move stays legal: its base goes home
// only when that is safe, and then the card is safe too.
func (p *Position) reach(m Move, trace *Trace) bool {
	if _, ok := p.target(m, Waste); !ok || p.drawsTo(m.Card) == 0 {
		return false
	}
	for p.top[Waste] != m.Card {
		home := p.CardsHome()
		p.Play(Draw(), trace)
		if p.CardsHome() > home && p.isHome(m.Card) {
			return true
		}
	}
	p.Play(m, trace)
	return true
}

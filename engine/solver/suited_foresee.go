package solver

import "solitaire/engine"

// foresee knows the moves to a pile or cell after which no card is due. The finish
// may follow one all the same, but then every position with that key is won.
func (m *suited) foresee(p *engine.Position, move engine.Move) (key, bool) {
	c := move.Card
	if move.To >= engine.Home || m.due.Has(p.Under(c)) || m.literal {
		return key{}, false
	}
	if m.placeOf[c&63] == engine.Home && c.Rank() <= p.Spent() {
		// It goes straight home again.
		return m.whole.key, true
	}
	if m.lifted != c {
		m.lift(p, c)
	}
	after := m.carried
	if move.To == engine.Cell {
		m.foreseen, after.inCell = m.without.minus(summary{room: 1}), true
	} else {
		to := &m.views[move.To]
		m.foreseen = m.without.minus(to.summary)
		if to.top != engine.NoCard {
			after.loose, after.bottom, after.anchor, after.anchors = after.loose|to.loose, to.bottom, to.anchor, to.anchors
		}
	}
	after.key = m.pileKey(&after)
	m.landed = after
	return m.foreseen.key.plus(after.key), true
}

// lift takes c and the run on it off the position in focus.
func (m *suited) lift(p *engine.Position, c engine.Card) {
	m.lifted, m.carried = c, pileView{top: c, bottom: c, loose: engine.CardSet(0).With(c)}
	place := m.placeOf[c&63]
	if place == engine.Home {
		heights := homeHeights(p)
		m.without = m.whole.plus(summary{key: homeKey(heights - 1<<(8*c.Suit())).minus(homeKey(heights)), score: m.weights.cardInPlay + m.weights.takeBack})
		return
	}
	from := &m.views[place]
	var rest pileView
	m.view(p, p.Under(c), from.inCell, m.wanted, &rest)
	m.carried.top, m.carried.loose = from.top, m.carried.loose|from.loose&^rest.loose
	m.without = m.whole.minus(from.summary).plus(rest.summary)
	m.without.score += m.uncovering(c, &rest)
}

func (m *suited) forecast() rating {
	m.landed.score = m.pileScore(&m.landed, m.wanted)
	return m.weights.rate(m.foreseen.plus(m.landed.summary))
}

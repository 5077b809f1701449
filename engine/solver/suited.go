package solver

import (
	"math/bits"

	"solitaire/engine"
)

// suited models a game that faceUp covers.
//
// A pile is a fixed part, never touched since the search began, under a run of
// loose cards that each lie on a card that they build on, or on the table. A
// cell's card is loose too. Moves only ever add loose cards, so the top fixed
// card, the anchor, names the whole fixed part. Where any suit builds on any,
// nearly all positions differ only in which loose card of a rank lies where, so
// the key leaves out their suits, bar the named ones. It also leaves out the
// holds, and the order of the piles and of the cells. faceUp.prove says when that
// loses no win.
type suited struct {
	named engine.CardSet // loose cards that the key tells apart
	// exchanges lets any unnamed loose card on top go home in the place of
	// another of its rank.
	exchanges bool
	// literal keeps the holds, in play and in the key.
	literal bool
	// missed collects the cards that an exchange could have sent home.
	missed engine.CardSet

	weights *weights
	places  []engine.Pile // the numbered piles and the cells
	fixed   [64]fixedPart // by anchor
	bases   [64]engine.CardSet

	// The position in focus.
	views   [engine.Home]pileView
	whole   summary
	wanted  wanted
	due     engine.CardSet
	tops    engine.CardSet
	placeOf [64]engine.Pile // by loose card or anchor; Home for a foundation's top

	lifted   engine.Card // by the move that was foreseen last
	carried  pileView    // that card and the run on it
	without  summary     // the position without them
	foreseen summary     // the same, without the pile or cell that they go to
	landed   pileView    // that pile or cell, with them
	last     summary     // of the position whose key was taken last
}

// pileView describes a pile or a cell.
type pileView struct {
	summary
	loose  engine.CardSet
	top    engine.Card
	bottom engine.Card // the lowest loose card, if it has no anchor
	anchor engine.Card
	inCell bool
}

// summary is what a pile adds to a position's key and rating, or their sum.
type summary struct {
	key     key
	anchors engine.CardSet
	score   int32
	room    int32 // 1 for a free cell, 2 for an empty pile
}

func (s summary) plus(o summary) summary {
	return summary{s.key.plus(o.key), s.anchors ^ o.anchors, s.score + o.score, s.room + o.room}
}

func (s summary) minus(o summary) summary {
	return summary{s.key.minus(o.key), s.anchors ^ o.anchors, s.score - o.score, s.room - o.room}
}

// exchangeWith, plus a pile or cell, is the destination of an exchange: the move's
// card changes places with the top card there and goes home.
const exchangeWith = engine.PileLimit

const everyCard = ^engine.CardSet(0)

func firstCard(cards engine.CardSet) engine.Card {
	return engine.Card(bits.TrailingZeros64(uint64(cards)))
}

func newSuited(start *engine.Position, w *weights) *suited {
	m, rules := &suited{weights: w, places: make([]engine.Pile, 0, engine.Home)}, start.Mechanics()
	if rules.Build != engine.AnySuit {
		m.named = everyCard
	}
	for c := range engine.Card(engine.CardLimit) {
		m.bases[c] = rules.Bases(c)
	}
	for pile := range start.Piles() {
		m.describe(start, start.Top(pile))
		m.places = append(m.places, pile)
	}
	for cell := range engine.Pile(rules.Cells) {
		m.places = append(m.places, engine.Cell+cell)
	}
	return m
}

// view describes a pile or cell from that card down.
func (m *suited) view(p *engine.Position, top engine.Card, inCell bool, wanted wanted, v *pileView) {
	*v = pileView{top: top, inCell: inCell}
	if top == engine.NoCard {
		v.room = 2
		if inCell {
			v.room = 1
		}
		return
	}
	c := top
	for ; m.bases[c&63].Has(p.Under(c)); c = p.Under(c) {
		v.loose = v.loose.With(c)
	}
	if p.Under(c) == engine.NoCard {
		v.loose, v.bottom = v.loose.With(c), c
	} else {
		v.anchor, v.anchors = c, engine.CardSet(0).With(c)
	}
	v.key, v.score = m.pileKey(v), m.pileScore(v, wanted)
}

// pileKey hashes an exact code: the named loose cards, the top rank in the four
// bits that no card uses, and what the loose cards lie on.
func (m *suited) pileKey(v *pileView) key {
	base := uint64(v.anchor)
	switch {
	case v.inCell:
		base = engine.CardLimit
	case v.anchor == engine.NoCard:
		base = engine.CardLimit + uint64(v.bottom.Rank())
	}
	if named := v.loose & m.named; named != 0 {
		return hash((uint64(named)|uint64(v.top.Rank()))<<8 | base)
	}
	return namelessKeys[base][v.top.Rank()&15]
}

// namelessKeys has the hashes of the codes without a named card.
var namelessKeys = func() (keys [engine.CardLimit + engine.King + 1][16]key) {
	for base := range keys {
		for rank := range keys[base] {
			keys[base][rank] = hash(uint64(rank<<8 | base))
		}
	}
	return keys
}()

// homeKey hashes the foundations' heights, a byte each, over a zero byte, in which no
// pile's code ends.
func homeKey(heights uint64) key { return hash(heights << 8) }

func homeHeights(p *engine.Position) (heights uint64) {
	for f := range engine.Pile(engine.Foundations) {
		heights |= uint64(p.Top(engine.Home+f).Rank()) << (8 * f)
	}
	return heights
}

func (m *suited) home(p *engine.Position) summary {
	return summary{key: homeKey(homeHeights(p)), score: m.weights.cardInPlay * int32(engine.DeckSize-p.CardsHome())}
}

func (m *suited) focus(p *engine.Position, moves []engine.Move) []engine.Move {
	m.whole, m.wanted, m.due, m.lifted = m.home(p), wantedIn(p), p.Due(), engine.NoCard
	for f := engine.Home; f < engine.Waste; f++ {
		m.placeOf[p.Top(f)&63] = engine.Home
	}
	var unnamed, tops engine.CardSet
	for _, place := range m.places {
		v := &m.views[place]
		m.view(p, p.Top(place), place.IsCell(), m.wanted, v)
		m.whole, unnamed, tops = m.whole.plus(v.summary), unnamed|v.loose&^m.named, tops.With(v.top)
		for movable := v.loose | v.anchors; movable != 0; movable &= movable - 1 {
			m.placeOf[firstCard(movable)&63] = place
		}
	}
	m.tops = tops
	moves = p.Shortcuts(p.DistinctMoves(moves))
	for fitting := m.wanted.fitting & unnamed; fitting != 0; fitting &= fitting - 1 {
		c := firstCard(fitting)
		standIns := (tops & unnamed & engine.OfRank(c.Rank())).Without(c)
		if standIns != 0 {
			m.missed = m.missed.With(c)
		}
		for ; m.exchanges && standIns != 0; standIns &= standIns - 1 {
			moves = append(moves, engine.Move{Card: c, To: exchangeWith + m.placeOf[firstCard(standIns)]})
		}
	}
	return moves
}

func (m *suited) play(p *engine.Position, move engine.Move) bool {
	if move.To >= exchangeWith {
		p.Exchange(move.Card, p.Top(move.To-exchangeWith))
		move.To = engine.Home
	}
	played := p.Press(move, nil)
	if p.Held() != 0 && !m.literal {
		p.Release(nil)
	}
	return played
}

func (m *suited) key(p *engine.Position) key {
	m.last = m.home(p)
	wanted := wantedIn(p)
	// Without an exchange, a pile that shows the same card is the same.
	alike := wanted == m.wanted && !m.exchanges
	var changed pileView
	for _, place := range m.places {
		v := &m.views[place]
		if top := p.Top(place); top != v.top || !alike {
			m.view(p, top, place.IsCell(), wanted, &changed)
			v = &changed
		}
		m.last = m.last.plus(v.summary)
	}
	if m.literal {
		return m.last.key.then(uint64(p.Held()))
	}
	return m.last.key
}

func (m *suited) rate(*engine.Position) rating { return m.weights.rate(m.last) }

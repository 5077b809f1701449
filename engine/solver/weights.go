package solver

import (
	"math/bits"

	"solitaire/engine"
)

// weights say what a face-up position is charged for. They set only the order of
// a search.
type weights struct {
	cardInPlay   int32
	fixedCard    int32 // one that lies on a card that it does not build on
	blocker      int32 // such a card, somewhere above a lower one
	suitBlocker  int32 // and more if that is of its own suit
	looseBlocker int32 // a card in a run, somewhere above a lower one
	usedPile     int32
	lowBase      int32 // for every four ranks that a pile's bottom card is below the king
	usedCell     int32
	highCell     int32 // for every four ranks of a cell's card
	cramp        int32 // no room at all; each step of room halves it
	onFitting    int32 // a card somewhere above one that fits a foundation
	onUrgent     int32 // and more if that is the lowest foundation
	takeBack     int32
	split        int32 // a move that parts a run
	showsMover   int32 // taken off for uncovering a card that can move onto another
	showsFitting int32 // or that can go home
	step         int   // each press that led there
}

// style is how one kind of face-up game is best searched.
type style struct {
	weights     // fitted to decide a deal in the fewest positions
	study   int // the positions after which a casual player gives up
}

var (
	streetsStyle = style{study: 1300, weights: weights{
		cardInPlay: 14, fixedCard: 2, blocker: 4, suitBlocker: 1, looseBlocker: 3, usedPile: 16, lowBase: 1, cramp: 13,
		onFitting: 3, onUrgent: 2, takeBack: 3, split: 5, showsMover: 8, showsFitting: 4, step: 1,
	}}
	strongholdStyle = style{study: 1000, weights: weights{
		cardInPlay: 13, fixedCard: 4, blocker: 4, suitBlocker: 1, looseBlocker: 9, usedPile: 8, lowBase: 10, usedCell: 8, highCell: 1, cramp: 9,
		onFitting: 3, onUrgent: 3, takeBack: 2, split: 3, showsMover: 5, showsFitting: 3, step: 1,
	}}
	freeCellStyle = style{study: 900, weights: weights{
		cardInPlay: 11, fixedCard: 8, blocker: 2, suitBlocker: 2, looseBlocker: 5, usedPile: 17, lowBase: 6, usedCell: 19, cramp: 3,
		onFitting: 5, onUrgent: 4, split: 10, showsMover: 8, showsFitting: 13, step: 4,
	}}

	// shorteningWeights serve every game's beam.
	shorteningWeights = weights{
		cardInPlay: 11, fixedCard: 3, blocker: 6, suitBlocker: 1, looseBlocker: 5, usedPile: 12, lowBase: 4, usedCell: 8, highCell: 2, cramp: 8,
		onFitting: 1, onUrgent: 4,
	}
)

func styleOf(p *engine.Position) *style {
	switch m := p.Mechanics(); {
	case m.Build == engine.OtherColour:
		return &freeCellStyle
	case m.Cells > 0:
		return &strongholdStyle
	}
	return &streetsStyle
}

func (w *weights) rate(s summary) rating {
	return rating{score: int(s.score + w.cramp>>(s.room&31)), family: mixA(uint64(s.anchors))}
}

func (w *weights) base(c engine.Card) int32 {
	return w.usedPile + w.lowBase*int32(engine.King-c.Rank())/4
}

// wanted holds the cards that fit a foundation, and those that fit the lowest.
type wanted struct{ fitting, urgent engine.CardSet }

func wantedIn(p *engine.Position) wanted {
	fitting := p.Fitting()
	return wanted{fitting, fitting & engine.OfRank(firstCard(fitting).Rank())}
}

// fixedPart describes a card and those beneath it, as they lay at the start.
type fixedPart struct {
	cards  engine.CardSet
	score  int32
	height uint8
	lowest engine.Rank
}

func (m *suited) describe(p *engine.Position, c engine.Card) fixedPart {
	if c == engine.NoCard {
		return fixedPart{lowest: engine.King}
	}
	const clubs engine.CardSet = 0x1111111111111111
	w, part := m.weights, m.describe(p, p.Under(c))
	blocks := c.Rank() > part.lowest
	switch {
	case p.Under(c) == engine.NoCard:
		part.score = w.base(c)
	case !p.InRun(c):
		part.score += w.fixedCard
		if blocks {
			part.score += w.blocker
		}
		if part.cards&(clubs<<c.Suit())&(1<<c-1) != 0 {
			part.score += w.suitBlocker
		}
	case blocks:
		part.score += w.looseBlocker
	}
	part.cards, part.lowest = part.cards.With(c), min(part.lowest, c.Rank())
	part.height++
	m.fixed[c] = part
	return part
}

func (m *suited) pileScore(v *pileView, wanted wanted) int32 {
	w := m.weights
	switch {
	case v.inCell:
		return w.usedCell + w.highCell*int32(v.top.Rank())/4
	case v.anchor == engine.NoCard:
		return w.base(v.bottom)
	}
	part := &m.fixed[v.anchor&63]
	score := part.score + w.looseBlocker*max(0, int32(v.anchor.Rank())-int32(max(part.lowest+1, v.top.Rank())))
	height := int32(part.height) + int32(bits.OnesCount64(uint64(v.loose)))
	for buried := part.cards & wanted.fitting; buried != 0; buried &= buried - 1 {
		c, charge := firstCard(buried), w.onFitting
		if wanted.urgent.Has(c) {
			charge += w.onUrgent
		}
		score += charge * (height - int32(m.fixed[c&63].height))
	}
	return score
}

// uncovering estimates what it is worth to take c off the rest of its pile.
func (m *suited) uncovering(c engine.Card, rest *pileView) (score int32) {
	if m.wanted.fitting.Has(rest.top) {
		score -= m.weights.showsFitting
	}
	if m.bases[c&63].Has(rest.top) {
		return score + m.weights.split
	}
	if rest.top != engine.NoCard && m.bases[rest.top&63]&m.tops != 0 {
		score -= m.weights.showsMover
	}
	return score
}

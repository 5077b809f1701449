package solver

import (
	"math/bits"

	"solitaire/engine"
)

// sprintLayout is a FreeCell position as a sprint holds it: a run crosses in one step,
// and the hash and the score are kept up to date.
type sprintLayout struct {
	piles   [engine.MaxPiles]engine.CardSet
	cells   engine.CardSet
	fitting engine.CardSet
	hash    uint64
	under   [64]engine.Card
	top     [engine.MaxPiles]engine.Card
	score   int16 // without the charges for covering the cards that fit
	family  uint8 // a hash of the cards that have left the places where they were dealt

	parent uint16
	move   engine.Move
}

// What a card lies on, if it is neither a card nor the table.
const (
	onCell engine.Card = 1
	onHome engine.Card = 2
)

// table has what all of one sprint's layouts share.
type table struct {
	pace  *pace
	piles engine.Pile
	cells int
	bases [64]engine.CardSet
}

// lay sets the table for p, and returns its layout.
func (t *table) lay(p *engine.Position, pace *pace) sprintLayout {
	rules := p.Mechanics()
	t.pace, t.piles, t.cells = pace, p.Piles(), int(rules.Cells)
	// Scores only count from the start, and mostly fall.
	l := sprintLayout{fitting: p.Fitting(), score: scores * 7 / 8}
	for cell := range engine.Pile(t.cells) {
		if c := p.Top(engine.Cell + cell); c != engine.NoCard {
			l.cells, l.under[c], t.bases[c] = l.cells.With(c), onCell, rules.Bases(c)
		}
	}
	for pile := range t.piles {
		l.top[pile] = p.Top(pile)
		for c := p.Top(pile); c != engine.NoCard; c = p.Under(c) {
			l.piles[pile], l.under[c], t.bases[c] = l.piles[pile].With(c), p.Under(c), rules.Bases(c)
		}
	}
	return l
}

// hashAfter is the hash once a move is made, before automatic play.
func (l *sprintLayout) hashAfter(m engine.Move) uint64 {
	on := onHome
	switch {
	case m.To.IsNumbered():
		on = l.top[m.To]
	case m.To == engine.Cell:
		on = onCell
	}
	card := uint64(m.Card) << 8
	return l.hash ^ mixA(card|uint64(l.under[m.Card&63])) ^ mixA(card|uint64(on))
}

// carry moves a card and those on it.
func (t *table) carry(l *sprintLayout, m engine.Move, from engine.Pile) {
	l.hash = l.hashAfter(m)
	c := m.Card
	top, cards, under := c, engine.CardSet(0).With(c), l.under[c&63]
	if from == engine.Cell {
		l.cells &^= cards
	} else {
		top = l.top[from]
		for above := top; above != c; above = l.under[above&63] {
			cards = cards.With(above)
		}
		l.top[from], l.piles[from] = under, l.piles[from]&^cards
		if under != engine.NoCard && !t.bases[c&63].Has(under) {
			l.family += uint8(mixA(uint64(c)))
		}
	}
	switch m.To {
	case engine.Home:
		nextOfSuit := cards << 4 & (1<<engine.CardLimit - 1)
		l.under[c&63], l.fitting = onHome, l.fitting&^cards|nextOfSuit
	case engine.Cell:
		l.under[c&63], l.cells = onCell, l.cells|cards
	default:
		l.under[c&63], l.top[m.To], l.piles[m.To] = l.top[m.To], top, l.piles[m.To]|cards
	}
}

// due mirrors the engine's safe rule by colour.
func (l *sprintLayout) due() engine.CardSet {
	const red, beyondKings engine.CardSet = 0x6666666666666666, 1 << engine.CardLimit
	nextRed, nextBlack := firstCard(l.fitting&red|beyondKings).Rank(), firstCard(l.fitting&^red|beyondKings).Rank()
	below := func(r engine.Rank) engine.CardSet { return 1<<engine.NewCard(r, engine.Clubs) - 1 }
	return l.fitting & (red&below(min(nextBlack+2, nextRed+3)) | below(min(nextRed+2, nextBlack+3))&^red)
}

func (t *table) autoPlay(l *sprintLayout) {
	for {
		due := l.due()
		c, from, beneath := firstCard(due&l.cells), engine.Cell, engine.CardSet(0)
		if due&l.cells == 0 {
			for from = 0; !due.Has(l.top[from]); from++ {
				if from == t.piles-1 {
					return
				}
			}
			c, beneath = l.top[from], l.piles[from].Without(l.top[from])
		}
		l.score -= int16(t.pace.cardInPlay + t.charge(c, 1, l.under[c&63], beneath))
		t.carry(l, engine.Move{Card: c, To: engine.Home}, from)
	}
}

// charge is what a run of that length, with c at its bottom, costs where it lies.
func (t *table) charge(c engine.Card, length int, on engine.Card, beneath engine.CardSet) int {
	switch on {
	case engine.NoCard:
		return t.pace.usedPile + t.pace.lowBase*int(engine.King-c.Rank())>>2
	case onCell:
		return t.pace.usedCell + t.pace.highCell*int(c.Rank())>>2
	}
	blockers := min(length, max(0, int(c.Rank())-int(firstCard(beneath).Rank())))
	if t.bases[c&63].Has(on) {
		return t.pace.looseBlocker * blockers
	}
	return t.pace.fixedCard + t.pace.looseBlocker*max(0, blockers-1)
}

// openings is what a layout offers to the cards that can move.
type openings struct {
	tops       engine.CardSet
	pileOf     [64]engine.Pile // for the tops
	empty      engine.Pile     // the first empty pile, or else Home
	freeCell   bool
	longestRun int

	forCells, forRuns engine.CardSet       // the cards that would take a cell's card, or a whole run
	cover             [engine.MaxPiles]int // the charge for one more card on a pile
	surcharge         int                  // for the cards that are there now
}

func (t *table) survey(l *sprintLayout, o *openings) {
	freeCells := t.cells - bits.OnesCount64(uint64(l.cells))
	o.empty, o.freeCell, o.longestRun = engine.Home, freeCells > 0, freeCells+1
	for cells := l.cells; cells != 0; cells &= cells - 1 {
		o.forCells |= t.bases[firstCard(cells)&63]
	}
	urgent := engine.OfRank(firstCard(l.fitting).Rank())
	for pile, top := range l.top[:t.piles] {
		if top == engine.NoCard {
			o.empty, o.longestRun = min(o.empty, engine.Pile(pile)), 2*o.longestRun
			continue
		}
		o.tops, o.pileOf[top&63] = o.tops.With(top), engine.Pile(pile)
		bottom := top
		for t.bases[bottom&63].Has(l.under[bottom&63]) {
			bottom = l.under[bottom&63]
		}
		o.forRuns |= t.bases[bottom&63]
		for c, depth, buried := top, 0, l.piles[pile]&l.fitting; buried != 0; c, depth = l.under[c&63], depth+1 {
			if !buried.Has(c) {
				continue
			}
			charge := t.pace.onFitting
			if urgent.Has(c) {
				charge += t.pace.onUrgent
			}
			o.cover[pile] += charge
			o.surcharge += charge * depth
			buried = buried.Without(c)
		}
	}
}

package solver

import (
	"math/bits"

	"solitaire/engine"
)

const (
	klondikePiles = 7
	// A layout's code has a bit for each card of stock and waste. Above those is a
	// number with a digit for each pile, which counts its face-down cards and anchor.
	talonBits = 24
	codeBits  = 47
)

// layout is a Klondike position without what cannot matter. A pile's lowest
// face-up card is its anchor, unless it is a king on the table. The other face-up
// cards are loose, and a layout does not say where they lie. It need not: if a
// kind is open, one of its cards is uncovered, and a run on the other can move
// across. So every position with this layout can put a card on an open kind, can
// send home either card of an open kind that fits, and can do nothing else.
//
// Layouts play the free game, which has no automatic play, holds or finish. What
// those do are legal moves, so every real line is a line of the free game.
type layout struct {
	home    lanes // with the floor
	up      lanes // face up in the piles
	anchors lanes
	talon   lanes // stock and waste
	reach   lanes // the talon's cards that draws alone bring to the top of the waste
	code    uint64
}

func (l *layout) loose() lanes { return l.up &^ l.anchors }

func (l *layout) open() kinds { return openKinds(l.up, l.loose()) }

func (l *layout) fitting() lanes { return (l.home + floorLanes) & deckLanes }

func (l *layout) won() bool { return l.home == deckLanes|floorLanes }

// due is the engine's Due, short of the finish.
func (l *layout) due() lanes {
	byOtherColour := l.home.both().bases().cards()<<1 | 3*floorLanes
	byOwnColour := l.home.twins()<<3 | 7*floorLanes
	return l.fitting() & byOtherColour & byOwnColour
}

// key tells apart exactly the layouts of one deal that differ in more than reach.
func (l *layout) key() uint64 {
	key, next := 1<<63|l.code, uint64(l.home+floorLanes)
	for suit := range engine.Foundations {
		key |= uint64(bits.TrailingZeros64(next>>(16*suit))) << (codeBits + 4*suit)
	}
	return key
}

// klondikeDeal is what stays the same while layouts are played.
type klondikeDeal struct {
	under      [64]lanes  // the face-down card under each card
	depth      [64]int    // how many there are
	weight     [64]uint64 // each card's part in a code
	order      [talonBits]lanes
	talon      lanes // at the start
	tableKings lanes // face down on the table, and so loose once turned up
	faceDown   lanes
	piles      int
	drawCount  int
}

// hasLayout reports whether a layout can express p, as it can all that a deal
// leads to: each pile is a run on face-down cards, and the talon is small.
func hasLayout(p *engine.Position) bool {
	talon := engine.DeckSize - p.CardsHome()
	for pile := range p.Piles() {
		for c := p.Top(pile); c != engine.NoCard; c = p.Under(c) {
			talon--
			if under := p.Under(c); under != engine.NoCard && !p.Unseen().Has(under) && !p.InRun(c) {
				return false
			}
		}
	}
	return talon <= talonBits
}

// read fills d in from a position that has a layout, and returns that.
func (d *klondikeDeal) read(p *engine.Position) layout {
	*d = klondikeDeal{piles: int(p.Piles()), drawCount: int(p.Mechanics().DrawCount)}
	l := layout{home: homeLanes(p)}
	weight := uint64(1) << talonBits
	for pile := range p.Piles() {
		d.readPile(p, pile, weight, &l)
		weight = l.code + 1<<talonBits
	}
	cards := p.Cards(engine.Waste)
	waste := len(cards)
	for c := p.Top(engine.Stock); c != engine.NoCard; c = p.Under(c) {
		cards = append(cards, c)
	}
	for i, c := range cards {
		d.order[i], d.weight[laneOf(c).index()] = laneOf(c), 1<<i
		l.code += 1 << i
	}
	d.talon = lanesOf(cards...)
	l.talon = d.talon
	l.reach = d.reach(&l, waste)
	return l
}

func (d *klondikeDeal) readPile(p *engine.Position, pile engine.Pile, weight uint64, l *layout) {
	var under lanes
	for depth, c := range p.Cards(pile) {
		card := laneOf(c)
		if p.Unseen().Has(c) {
			d.faceDown |= card
		} else {
			l.up |= card
		}
		switch {
		case depth == 0 && c.Rank() == engine.King:
			d.tableKings |= card
		case !p.InRun(c):
			i := card.index()
			d.under[i], d.depth[i], d.weight[i] = under, depth, weight
			l.code += weight
			l.anchors |= card & l.up
		}
		under = card
	}
}

func (d *klondikeDeal) emptyPiles(l *layout) int {
	return d.piles - (l.anchors | l.up&kingLanes).count()
}

// reach returns the cards that draws bring to the top, from a waste of that size.
// A draw only ever makes that set smaller, so draws need not be moves.
func (d *klondikeDeal) reach(l *layout, waste int) (reach lanes) {
	if d.drawCount == 1 {
		return l.talon
	}
	const everyThird = 0x49249249
	showing, card := uint64(everyThird)>>1|everyThird<<waste>>1, lanes(0)
	for left := l.code % (1 << talonBits); left != 0; left, showing = left&(left-1), showing>>1 {
		card = d.order[bits.TrailingZeros64(left)]
		reach |= card & -lanes(showing&1)
	}
	return (reach | card) & l.talon
}

// move sends an anchor, a card of the talon or a loose card home, or makes it loose.
func (d *klondikeDeal) move(l *layout, card lanes, home bool) {
	switch weight := d.weight[card.index()]; {
	case l.talon&card != 0:
		l.talon ^= card
		l.code -= weight
		l.reach = d.reach(l, bits.OnesCount64(l.code&(weight-1)))
	case l.anchors&card != 0:
		turned := d.under[card.index()]
		l.anchors ^= card | turned&^d.tableKings
		l.up |= turned
		l.code -= weight
	}
	l.up |= card
	if home {
		l.up ^= card
		l.home |= card
	}
}

// settle sends home what can never be wanted elsewhere.
//
// A loose card can come straight back, so sending it home loses nothing.
//
// A due card may be an anchor, or in draw one be in the talon, whose order then
// does not matter. Call it and all that could ever be built on it, directly or
// not, low. Each low card is home or fits. Take a shortest winning line, send each
// low card home as soon as it is uncovered or played, and leave it there. Only low
// cards were put on low cards, so the line still wins, and is no longer.
func (d *klondikeDeal) settle(l *layout) {
	for {
		fitting, eager := l.fitting(), l.anchors
		if d.drawCount == 1 {
			eager |= l.talon
		}
		if card := (fitting & l.loose() & l.open().cards()).first(); card != 0 {
			l.up ^= card
			l.home |= card
		} else if fitting&eager != 0 && l.due()&eager != 0 {
			d.move(l, (l.due() & eager).first(), true)
		} else {
			return
		}
	}
}

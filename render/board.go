package render

import (
	"image"

	"solitaire/engine"
)

// Scene is a board and what to point out on it.
type Scene struct {
	Board   engine.Board
	Last    engine.Trace   // the last press, marked unless there is a Hint or a Mistake
	Hint    *engine.Choice // a move to make
	Mistake *engine.Choice // a move not to make
	Colours Colours

	// The texts of the win picture, from the top down. Each may be empty.
	Banner, Title, Caption string
}

func (Scene) height(typeface) int { return boardHeight }

func (sc Scene) layOut(s sheet) {
	if sc.Board.Won() {
		sc.layOutWin(s)
		return
	}
	t := newTable(s, sc.Board, sc.Colours)
	if sc.Mistake != nil {
		t.marks.noteChoice(sc.Board, *sc.Mistake, lossColour)
	}
	if sc.Hint != nil {
		t.marks.noteChoice(sc.Board, *sc.Hint, hintColour)
	}
	if sc.Mistake == nil && sc.Hint == nil {
		t.marks.noteLast(sc.Board, sc.Last)
	}
	t.layOut()
}

// table draws one board.
type table struct {
	sheet
	layout
	board   engine.Board
	colours Colours
	marks   marks
}

func newTable(s sheet, b engine.Board, colours Colours) *table {
	return &table{sheet: s, layout: newLayout(b), board: b, colours: colours}
}

func (t *table) layOut() {
	t.cloth(t.felt)
	t.fill(t.tray.Union(t.cells), night)
	t.fill(t.home, night)
	t.fill(box(t.home.Min.X-1, 0, 2, boardHeight), darkGold)
	if t.felt.Min.X > 0 {
		t.fill(box(t.felt.Min.X-1, 0, 2, boardHeight), darkGold)
	}

	t.heading(engine.Home, middle(t.home).X)
	for i := range t.board.Foundations {
		t.foundation(i)
	}
	if len(t.board.Cells) > 0 {
		t.heading(engine.Cell, middle(t.cells).X)
	}
	for i, c := range t.board.Cells {
		t.single(engine.Cell+engine.Pile(i), c, cellSign{})
	}
	if t.board.Rules.HasStock() {
		t.layOutTray()
	}
	for i := range t.board.Piles {
		t.pile(engine.Pile(i))
	}
}

func (t *table) heading(p engine.Pile, x int) {
	h := heading{pile: p}
	if p.IsNumbered() {
		h.ring, h.disc = t.marks.piles[p].from, t.marks.piles[p].to
	}
	t.put(h, image.Pt(x, headingY))
}

func (t *table) face(c engine.Card) face {
	f := face{card: c, colours: t.colours, paper: paper, size: t.card, index: t.fullIndex()}
	switch {
	case t.board.Held.Has(c):
		f.paper, f.held = heldPaper, true
	case t.board.Wanted.Has(c):
		f.paper = wantedPaper
	}
	return f
}

// coveredFace is a card of which only the index shows.
func (t *table) coveredFace(c engine.Card, index int) face {
	f := t.face(c)
	f.covered, f.index, f.size.Y = true, index, t.fullStep()+2*cardRadius+haloWidth
	return f
}

// topFace has a smaller index if most of the card is off the table.
func (t *table) topFace(c engine.Card, place image.Rectangle, coveredIndex int) face {
	f := t.face(c)
	if boardHeight-place.Min.Y < t.fullStep() {
		f.index = coveredIndex
	}
	return f
}

// backPlace is where a pile's ith face-down card lies, or would lie.
func (t *table) backPlace(p engine.Pile, i int) image.Rectangle {
	const shortRun = 8
	step := backStep
	if len(t.board.Piles[p]) > shortRun {
		step = tightBackStep
	}
	return t.places[p].Add(image.Pt(0, i*step))
}

// spread returns the place of each face-up card of a numbered pile, and the
// height of the covered cards' indices.
func (t *table) spread(p engine.Pile) (places []image.Rectangle, index int) {
	cards, first := t.board.Piles[p], t.backPlace(p, t.board.FaceDown[p])
	perColumn := ceilDiv(len(cards), columnsFor(len(cards)))
	fan := t.fan(perColumn, first.Min.Y)
	places = make([]image.Rectangle, len(cards))
	for i, c := range cards {
		if i%perColumn == 0 {
			places[i] = first.Add(image.Pt(i/perColumn*(t.card.X+gutter), 0))
			continue
		}
		places[i] = places[i-1].Add(image.Pt(0, fan.step))
		if t.marks.lit[c] != t.marks.lit[cards[i-1]] {
			places[i] = places[i].Add(image.Pt(0, haloWidth)) // so that the halo hides nothing
		}
	}
	return places, fan.index
}

func (t *table) pile(p engine.Pile) {
	cards, m, first := t.board.Piles[p], t.marks.piles[p], t.places[p]
	if len(cards) == 0 {
		t.heading(p, middle(first).X)
		t.put(slot{t.card, feltBottom}, first.Min)
		if !t.markPlace(m, first, middle(first)) {
			t.put(emptySign{t.board.Rules.KingsOnly}, middle(first))
		}
		return
	}
	places, index := t.spread(p)
	last := places[len(cards)-1]
	if last.Min.X > first.Min.X {
		t.panel(image.Rect(first.Min.X-6, 0, last.Max.X+6, boardHeight).Inset(1), cardRadius, night)
	}
	t.heading(p, (first.Min.X+last.Max.X)/2)
	t.put(shadow{t.card.X}, image.Pt(last.Min.X, last.Max.Y))

	// The place that a card has left or is to take shows below the top card.
	next := last.Add(image.Pt(0, min(t.fullStep(), boardHeight-4-last.Max.Y)))
	nextShows := next.Max.Y-last.Max.Y >= 2*badgeRadius
	if nextShows {
		t.markPlace(m, next, image.Pt(middle(next).X, (last.Max.Y+next.Max.Y)/2))
	}
	for i := range t.board.FaceDown[p] {
		t.put(backEdge{t.card.X}, t.backPlace(p, i).Min)
	}
	for i, c := range cards {
		if lit := t.marks.lit[c]; lit != 0 && (i == 0 || lit != t.marks.lit[cards[i-1]]) {
			for _, place := range places[i:] {
				t.put(halo{t.card, lit}, place.Min)
			}
		}
		if i == len(cards)-1 {
			t.putCard(t.topFace(c, last, index), last.Min)
			continue
		}
		t.putCard(t.coveredFace(c, index), places[i].Min)
		if places[i+1].Min.X > places[i].Min.X {
			t.put(trail{colour: slate}, image.Pt(middle(places[i]).X, places[i].Min.Y+t.fullStep()+4))
		}
	}
	t.badges(m, last, !nextShows)
}

// markPlace outlines the place that a card has left or is to take, if it is one.
func (t *table) markPlace(m mark, place image.Rectangle, signAt image.Point) bool {
	switch {
	case m.awaits():
		t.put(outline{place.Size(), m.to}, place.Min)
		t.put(target{m.to}, signAt)
	case m.from == lastColour:
		t.put(outline{place.Size(), lastColour}, place.Min)
		t.put(trail{m.leftwards, lastColour}, signAt)
	default:
		return false
	}
	return true
}

// badges puts a pile's signposts on its top card, clear of the index, and its
// target if that has no other place.
func (t *table) badges(m mark, card image.Rectangle, withTarget bool) {
	var badges []art
	for _, sign := range m.signs {
		sign.width = t.card.X + 2
		badges = append(badges, sign)
	}
	if withTarget && m.awaits() {
		badges = append(badges, target{m.to})
	}
	lowest := min(card.Max.Y-4, boardHeight) - badgeRadius
	highest := card.Min.Y + t.fullIndex() + indexMargin(t.fullIndex()) + 3 + badgeRadius
	y := max(lowest-(len(badges)-1)*2*badgeRadius, highest)
	for i, badge := range badges {
		t.put(badge, image.Pt(middle(card).X, y+i*2*badgeRadius))
	}
}

// single shows a pile of which only the top card can be seen, or a sign if it is empty.
func (t *table) single(p engine.Pile, c engine.Card, empty art) {
	t.stack(p, t.places[p], t.marks.lit[c], func(place image.Rectangle) {
		if c != engine.NoCard {
			t.putCard(t.face(c), place.Min)
			return
		}
		t.put(slot{t.card, night}, place.Min)
		if !t.marks.piles[p].awaits() {
			t.putOn(night, empty, middle(place))
		}
	})
}

// stack puts a pile's marks under and over what show draws.
func (t *table) stack(p engine.Pile, place image.Rectangle, lit colour, show func(image.Rectangle)) {
	m, around := t.marks.piles[p], place.Inset(-haloWidth-1)
	switch {
	case lit != 0:
		t.put(halo{t.card, lit}, place.Min)
	case m.awaits():
		t.put(outline{around.Size(), m.to}, around.Min)
	case m.from == lastColour:
		t.put(outline{around.Size(), lastColour}, around.Min)
	}
	show(place)
	t.badges(m, place, true)
	if m.arrived > 0 {
		t.put(tally{m.arrived}, place.Max.Sub(image.Pt(20, 15)))
	}
}

func (t *table) foundation(i int) {
	sign := aceSign{}
	if t.board.Rules.BySuit {
		sign = aceSign{engine.Suit(i), true}
	}
	t.single(engine.Home+engine.Pile(i), top(t.board.Foundations[i]), sign)
}

func top(cards []engine.Card) engine.Card {
	if len(cards) == 0 {
		return engine.NoCard
	}
	return cards[len(cards)-1]
}

package render

import (
	"image"
	"slices"
	"strconv"

	"solitaire/engine"
)

const (
	trayTop  = 12
	trayRows = 12 // of the list, at most
	tileGap  = 3
)

// trayColumns is how many columns the stock, the waste and their list need.
func trayColumns(r engine.Rules) int {
	switch {
	case !r.HasStock():
		return 0
	case !r.HasDraw():
		return 1
	}
	return max(ceilDiv(engine.DeckSize-r.Dealt-1, trayRows), 2)
}

// layOutTray shows the stock, the waste's last draw, and a list of their other
// seen cards.
func (t *table) layOutTray() {
	t.stack(engine.Stock, t.places[engine.Stock], t.marks.stockLit, t.stock)

	waste, draw := t.board.Waste, max(int(t.board.Rules.DrawCount), 1)
	buried := waste[:max(len(waste)-draw, 0)]
	step := t.fullIndex() + indexMargin(t.fullIndex()) + haloWidth + 2
	listTop := t.places[engine.Waste].Max.Y + (draw-1)*step + 14
	// The last draw is fanned, which moves the top card's place down.
	for _, c := range waste[len(buried):max(len(waste)-1, 0)] {
		f, at := t.coveredFace(c, t.fullIndex()), t.places[engine.Waste].Min
		if lit := t.marks.lit[c]; lit != 0 {
			t.put(halo{f.size, lit}, at)
		}
		t.putCard(f, at)
		t.places[engine.Waste] = t.places[engine.Waste].Add(image.Pt(0, step))
	}
	t.single(engine.Waste, top(waste), nothing{})

	if t.board.Rules.Stock == engine.Endless {
		t.listCycle(buried, listTop, engine.DeckSize-t.board.Rules.Dealt-draw)
	} else if len(buried) > 0 {
		t.listBuried(buried, listTop+20)
	}
}

func (t *table) stock(place image.Rectangle) {
	count := style{t.card.X * 2 / 5, black, centre}
	switch {
	case t.board.Stock > 0:
		t.put(back{t.card}, place.Min)
	case t.board.Rules.Stock == engine.Endless && len(t.board.Waste) > 0:
		t.put(slot{t.card, night}, place.Min)
		t.putOn(night, againSign{}, image.Pt(middle(place).X, place.Min.Y+back{t.card}.countY()))
		return
	default:
		t.put(slot{t.card, night}, place.Min)
		count.colour = slate
	}
	t.line(strconv.Itoa(t.board.Stock), count, place, place.Min.Y+back{t.card}.countY())
}

// listBuried lists a waste that is never turned over, nearest card first, with
// a line that leads there from the top card.
func (t *table) listBuried(buried []engine.Card, top int) {
	cards := slices.Clone(buried)
	slices.Reverse(cards)
	from, to := t.places[engine.Waste], image.Pt(t.tray.Min.X+gutter+t.card.X/2, top)
	y := from.Max.Y + haloWidth + 6
	t.fill(image.Rect(middle(from).X-2, from.Max.Y+haloWidth, middle(from).X+2, y+4), mist)
	t.fill(image.Rect(to.X-2, y, middle(from).X, y+4), mist)
	t.put(downArrow{}, image.Pt(to.X, y))
	t.list(cards, top, len(cards), func(engine.Card) colour { return buriedPaper })
}

// listCycle lists the seen cards of a stock that goes round, in the order in
// which they are drawn, so that each keeps about its place from draw to draw.
func (t *table) listCycle(buried []engine.Card, top, most int) {
	cards := slices.Concat(buried, t.board.StockSeen)
	slices.Reverse(cards[len(buried):])
	places := t.list(cards, top, most, func(c engine.Card) colour {
		if t.board.Reachable.Has(c) {
			return paper
		}
		return felt
	})
	if len(cards) > len(buried) { // a bar stands before the next card to be drawn
		next := places[len(buried)]
		t.fill(image.Rect(next.Min.X-6, next.Min.Y, next.Min.X-2, next.Max.Y), gold)
	}
}

// list shows cards as tiles, in reading order, leaving room for most of them.
func (t *table) list(cards []engine.Card, top, most int, ground func(engine.Card) colour) []image.Rectangle {
	columns := trayColumns(t.board.Rules)
	pitch := min((cardsBottom+tileGap-top)/ceilDiv(max(most, len(cards)), columns), t.fullStep())
	size := image.Pt(t.card.X, pitch-tileGap)
	places := make([]image.Rectangle, len(cards))
	for i := range cards {
		places[i] = box(t.tray.Min.X+gutter+i%columns*(t.card.X+gutter), top+i/columns*pitch, size.X, size.Y)
	}
	tile := func(i int) {
		f := t.face(cards[i])
		f.size, f.index = size, min(f.index, size.Y-9)
		if g := ground(cards[i]); f.paper == paper || g == felt {
			f.paper = g
		}
		t.put(blank{size, f.paper}, places[i].Min)
		t.index(f, places[i].Min.Add(image.Pt(0, (size.Y-f.index+1)/2)), (size.X-f.index*225/100)/2)
	}
	for i, c := range cards {
		if t.marks.lit[c] == 0 {
			tile(i)
		}
	}
	for i, c := range cards { // last, since a halo overlaps its neighbours
		if lit := t.marks.lit[c]; lit != 0 {
			t.put(halo{size, lit}, places[i].Min)
			tile(i)
		}
	}
	return places
}

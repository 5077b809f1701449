package render

import (
	"image"

	"solitaire/engine"
)

const (
	boardHeight = 648
	headingY    = 22 // the middle of the row of numbers and signs
	cardsTop    = 47
	cardsBottom = boardHeight - 8
	gutter      = 8
	widestCard  = 98 // four fit one above the other

	// A column holds the tallest pile that can be built by rank: seven cards
	// dealt and a run of twelve. A taller pile goes on in the next column.
	columnCards = 19
	tightStep   = 31 // between the cards of a full column
	tightIndex  = 26

	// Between face-down cards, under a short run and under a long one.
	backStep, tightBackStep = 20, 12
)

// layout is where a board's piles lie. The table is a row of equal columns: the
// stock and waste on a tray, the cells on a rail, the numbered piles on the
// felt and the foundations on another rail, for those that the game has.
type layout struct {
	card                    image.Point
	tray, cells, felt, home image.Rectangle
	places                  [engine.PileLimit]image.Rectangle // of each pile's first card
}

func newLayout(b engine.Board) layout {
	trayColumns, cellColumns, feltColumns := trayColumns(b.Rules), min(len(b.Cells), 1), 0
	for _, cards := range b.Piles {
		feltColumns += columnsFor(len(cards))
	}
	regions := 2 + min(trayColumns, 1) + cellColumns
	pitch := min((width-regions*gutter)/(trayColumns+cellColumns+feltColumns+1), widestCard+gutter)
	region := func(x, columns int) image.Rectangle {
		return box(x, 0, columns*pitch+min(columns, 1)*gutter, boardHeight)
	}
	l := layout{card: image.Pt(pitch-gutter, (pitch-gutter)*141/100)}
	l.tray = region(0, trayColumns)
	l.cells = region(l.tray.Max.X, cellColumns)
	l.home = region(width-pitch-gutter, 1)
	l.felt = image.Rect(l.cells.Max.X, 0, l.home.Min.X, boardHeight)

	onRail := func(rail image.Rectangle, i int) image.Rectangle {
		return l.cardAt(rail.Min.X+gutter, cardsTop+i*min(l.card.Y+24, (cardsBottom-cardsTop-l.card.Y)/3))
	}
	for i := range engine.Foundations {
		l.places[engine.Home+engine.Pile(i)] = onRail(l.home, i)
	}
	for i := range b.Cells {
		l.places[engine.Cell+engine.Pile(i)] = onRail(l.cells, i)
	}
	l.places[engine.Stock], l.places[engine.Waste] = onRail(l.tray, 0), onRail(l.tray, 1)
	if trayColumns > 1 {
		l.places[engine.Stock] = l.cardAt(middle(l.tray).X-gutter/2-l.card.X, trayTop)
		l.places[engine.Waste] = l.cardAt(middle(l.tray).X+gutter/2, trayTop)
	}

	// Spare felt goes between the piles, so that the columns of one stay together.
	spare := l.felt.Dx() - feltColumns*pitch - gutter
	column := 0
	for i, cards := range b.Piles {
		l.places[i] = l.cardAt(l.felt.Min.X+gutter+column*pitch+spare*(i+1)/(len(b.Piles)+1), cardsTop)
		column += columnsFor(len(cards))
	}
	return l
}

func (l *layout) cardAt(x, y int) image.Rectangle { return box(x, y, l.card.X, l.card.Y) }

// fullIndex is the height of the rank and suit on a card that has room.
func (l *layout) fullIndex() int { return l.card.X * 37 / 100 }

// fullStep is how much of a covered card shows when a pile has room.
func (l *layout) fullStep() int { return l.card.X * 5 / 8 }

// fan is how a column of cards is spread.
type fan struct {
	step  int // from one card to the next
	index int // of the covered cards
}

// fan spreads cards as widely as they fit below top. The tallest columns let
// their top card run off the table rather than hide an index.
func (l *layout) fan(cards, top int) fan {
	const middleIndex = 29
	room := cardsBottom - top - l.card.Y - haloWidth
	step := min(room/max(cards-1, 1), l.fullStep())
	for _, index := range [...]int{l.fullIndex(), min(middleIndex, l.fullIndex())} {
		if step >= index+2*indexMargin(index) {
			return fan{step, index}
		}
	}
	return fan{max(step, tightStep), min(tightIndex, l.fullIndex())}
}

func columnsFor(cards int) int { return max(ceilDiv(cards, columnCards), 1) }

func ceilDiv(a, b int) int { return (a + b - 1) / b }

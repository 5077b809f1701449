package render

import (
	"image"
	"slices"
	"strconv"

	"solitaire/engine"
)

// Verdict is what has been proved of a position.
type Verdict uint8

// The verdicts.
const (
	Undecided Verdict = iota
	Winnable
	Unwinnable
)

// Point is one position of a game under review.
type Point struct {
	Move    int // how many moves had been made
	Home    int // how many cards were home
	Verdict Verdict
}

// Review is a chart of how a game went. All up to the last Winnable point shows
// as winnable, and all from the first Unwinnable one as lost. Where there are
// both, the moves between them are flagged.
type Review struct {
	Words  Words
	Points []Point // the deal, then the position after each press
	Scene  *Scene  // if set, it goes above the chart
}

const (
	chartHeight = 400
	plotHeight  = 4 * engine.DeckSize
	plotLeft    = 60
	plotWidth   = width - plotLeft - 28
)

func (v Review) height(typeface) int {
	switch {
	case v.Scene == nil:
		return chartHeight + keyHeight
	case len(v.boardKey()) == 0:
		return boardHeight + chartHeight + keyHeight
	}
	return boardHeight + keyHeight + chartHeight + keyHeight
}

func (v Review) boardKey() (key []entry) {
	if v.Scene.Mistake != nil {
		key = append(key, entry{Unwinnable, reviewMistake})
	}
	if v.Scene.Hint != nil {
		key = append(key, entry{Winnable, reviewBetter})
	}
	return key
}

func (v Review) layOut(s sheet) {
	bottom := v.height(s.font)
	top := bottom - keyHeight - chartHeight
	if v.Scene != nil {
		v.Scene.layOut(s)
		s.fill(image.Rect(0, boardHeight, width, top), night)
		if key := v.boardKey(); len(key) > 0 {
			s.key(boardHeight, v.Words, key...)
		}
	}
	s.fill(image.Rect(0, top, width, bottom), night)
	s.fill(box(0, top, width, 2), darkGold)
	s.write(v.Words(reviewChart), style{32, gold, left}, box(20, top+14, width-40, 48))
	if len(v.Points) > 0 {
		newChart(s, v.Points, box(plotLeft, top+124, plotWidth, plotHeight)).layOut()
	}
	s.key(bottom-keyHeight-6, v.Words, entry{Winnable, reviewWinnable}, entry{Undecided, reviewUndecided}, entry{Unwinnable, reviewLost})
}

// chart has a bar for each point.
type chart struct {
	sheet
	points       []Point
	plot         image.Rectangle
	lastWinnable int // -1 if none is
	firstLost    int // len(points) if none is
}

func newChart(s sheet, points []Point, plot image.Rectangle) chart {
	c := chart{s, points, plot, -1, len(points)}
	for i, p := range points {
		if p.Verdict == Winnable {
			c.lastWinnable = i
		}
	}
	for i, p := range slices.Backward(points) {
		if p.Verdict == Unwinnable && i > c.lastWinnable {
			c.firstLost = i
		}
	}
	return c
}

// x is the left edge of a point's bar.
func (c chart) x(i int) int { return c.plot.Min.X + i*c.plot.Dx()/len(c.points) }

func (c chart) y(home int) int { return c.plot.Max.Y - home*c.plot.Dy()/engine.DeckSize }

func (c chart) verdict(i int) Verdict {
	switch {
	case i <= c.lastWinnable:
		return Winnable
	case i >= c.firstLost:
		return Unwinnable
	}
	return Undecided
}

// plinth is how far the bars reach below zero, so that one with no card home
// still shows its verdict.
const plinth = 16

func (c chart) layOut() {
	c.fill(image.Rect(c.x(0), c.plot.Min.Y, c.x(c.lastWinnable+1), c.plot.Max.Y), darkGreen)
	c.fill(image.Rect(c.x(c.firstLost), c.plot.Min.Y, c.plot.Max.X, c.plot.Max.Y), darkRed)
	for home := 0; home <= engine.DeckSize; home += int(engine.King) {
		c.fill(box(c.plot.Min.X, c.y(home), c.plot.Dx(), 2), felt)
		c.write(strconv.Itoa(home), style{24, mist, right}, box(8, c.y(home)-16, plotLeft-18, 32))
	}
	for i, p := range c.points {
		c.fill(image.Rect(c.x(i), c.y(p.Home), c.x(i+1), c.plot.Max.Y+plinth), c.verdict(i).colour())
	}
	c.fill(box(c.plot.Min.X, c.plot.Max.Y, c.plot.Dx(), 2), night)
	c.numberMoves()
	if c.lastWinnable >= 0 && c.firstLost < len(c.points) {
		c.flagLoss()
	}
}

// numberMoves labels bars evenly along the chart, from the first to the last.
func (c chart) numberMoves() {
	const labelWidth = 80
	last := len(c.points) - 1
	gaps := min(last, 5)
	for n := range gaps + 1 {
		i := n * last / max(gaps, 1)
		x := (c.x(i) + c.x(i+1)) / 2
		c.fill(box(x-1, c.plot.Max.Y+plinth, 2, 6), mist)
		x = min(x-labelWidth/2, width-labelWidth-4)
		c.write(strconv.Itoa(c.points[i].Move), style{24, mist, centre}, box(x, c.plot.Max.Y+plinth+8, labelWidth, 32))
	}
}

// flagLoss brackets the moves of which one lost the game.
func (c chart) flagLoss() {
	const size, height = 30, 44
	first, last := c.points[c.lastWinnable].Move+1, c.points[c.firstLost].Move
	label := strconv.Itoa(last)
	if c.firstLost > c.lastWinnable+1 {
		label = strconv.Itoa(first) + "–" + label
	}
	from, to := c.x(c.lastWinnable+1), c.x(c.firstLost)
	top := c.plot.Min.Y - 12
	for _, x := range [...]int{from, to} {
		c.fill(image.Rect(x-1, top, x+2, c.plot.Max.Y+plinth), paper)
	}
	c.fill(image.Rect(from-1, top, to+2, top+3), paper)
	w := int(size*c.font.measure(label)) + 28
	flag := box(min(max((from+to-w)/2, 8), width-8-w), top-height, w, height)
	c.panel(flag, 12, paper)
	c.write(label, style{size, red, centre}, flag)
}

func (v Verdict) colour() colour {
	return [...]colour{Undecided: slate, Winnable: hintColour, Unwinnable: lossColour}[v]
}

// A Verdict is also the art of its sign in a key.
func (Verdict) bounds() image.Rectangle { return square(20) }

func (v Verdict) draw(p pen) {
	swatch{v.colour()}.draw(p)
	switch v {
	case Winnable:
		p.tick(night)
	case Unwinnable:
		p.cross(8, night)
	default:
		p.word("?", 0, 0, 32)
		p.paint(paper)
	}
}

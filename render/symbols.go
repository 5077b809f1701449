package render

import (
	"image"

	"solitaire/engine"
)

// suit paints a suit's symbol, size high, centred on 0, y. The club's leaves
// stand well apart and the spade is sharp, so that they differ even when tiny.
func (p pen) suit(s engine.Suit, y, size float64, c colour) {
	p.at(0, y, size/100, func() {
		switch s {
		case engine.Clubs:
			p.dot(0, -28, 22, c)
			p.bothSides(func() { p.dot(29, 12, 22, c) })
			p.symmetric(0, -12, 4, -12, 4, -2, 12, 3, 12, 8, 12, 12, 4, 12, 4, 30, 7, 42, 18, 50)
		case engine.Diamonds:
			p.symmetric(0, -52, 12, -33, 26, -15, 42, 0, 26, 15, 12, 33, 0, 52)
			if c == amber { // some eyes take amber for red, so it is hollow as well
				p.polygon(0, -21, -16, 0, 0, 21, 16, 0)
			}
		case engine.Hearts:
			p.symmetric(0, -26, 4, -40, 13, -47, 25, -47, 39, -47, 49, -36, 49, -20, 49, 6, 18, 22, 0, 50)
		case engine.Spades:
			p.symmetric(0, -52, 13, -27, 44, -12, 44, 12, 44, 26, 34, 34, 23, 34, 15, 34, 8, 30, 4, 24, 5, 36, 10, 45, 18, 50)
		}
		p.paint(c)
	})
}

// rank paints a rank in a box 100 high whose left is at 0. These are single
// strokes rather than the font's letters so that all fill the same height, and
// so that a 10 is narrow without being thin.
func (p pen) rank(r engine.Rank, c colour) {
	six := func() {
		p.curves(58, 12, 30, 2, 9, 20, 9, 62)
		p.DrawEllipse(37, 65, 28, 26)
	}
	switch r {
	case engine.Ace:
		p.lines(9, 91, 42, 9, 75, 91)
		p.lines(21, 68, 63, 68)
	case 2:
		p.curves(11, 29, 13, 2, 62, 2, 62, 32, 62, 54, 24, 64, 10, 91)
		p.LineTo(64, 91)
	case 3:
		p.lines(13, 9, 60, 9, 33, 42)
		p.curves(33, 42, 74, 38, 73, 91, 36, 91, 23, 91, 14, 86, 9, 78)
	case 4:
		p.lines(55, 91, 55, 9, 9, 69, 70, 69)
	case 5:
		p.lines(59, 9, 18, 9, 14, 46)
		p.curves(14, 46, 36, 33, 64, 40, 64, 65, 64, 94, 22, 98, 9, 80)
	case 6:
		six()
	case 7:
		p.lines(9, 9, 64, 9, 28, 91)
	case 8:
		p.DrawEllipse(37, 28, 23, 19)
		p.DrawEllipse(37, 69, 28, 22)
	case 9:
		p.at(74, 100, -1, six)
	case 10:
		p.lines(5, 21, 20, 9, 20, 91)
		p.DrawRoundedRectangle(48, 9, 48, 82, 24)
	case engine.Jack:
		p.lines(34, 9, 56, 9, 56, 64)
		p.curves(56, 64, 56, 100, 9, 100, 9, 68)
	case engine.Queen:
		p.DrawEllipse(43, 50, 34, 41)
		p.lines(48, 64, 80, 92)
	case engine.King:
		p.lines(10, 9, 10, 91)
		p.lines(64, 9, 12, 61)
		p.lines(32, 44, 67, 91)
	}
	p.stroke(c, 18)
}

// pip is a suit's symbol, centred.
type pip struct {
	suit engine.Suit
	size int
	ink  colour
}

func (a pip) bounds() image.Rectangle { return square(a.size*52/100 + 1) }

func (a pip) draw(p pen) { p.suit(a.suit, 0, float64(a.size), a.ink) }

// numeral is a rank, from its top left.
type numeral struct {
	rank engine.Rank
	size int
	ink  colour
}

func (a numeral) bounds() image.Rectangle { return image.Rect(-2, -1, a.size*105/100+1, a.size+1) }

func (a numeral) draw(p pen) { p.at(0, 0, float64(a.size)/100, func() { p.rank(a.rank, a.ink) }) }

// arrow paints an arrow that points right, size long, round the origin.
func (p pen) arrow(size float64, c colour) {
	p.at(0, 0, size/100, func() {
		p.lines(-42, 0, 40, 0)
		p.lines(8, -34, 42, 0, 8, 34)
		p.stroke(c, 20)
	})
}

// house paints the sign for home, size wide, round the origin.
func (p pen) house(size float64, c colour) {
	p.at(0, 0, size/100, func() {
		p.polygon(0, -48, 54, 2, 36, 2, 36, 44, 11, 44, 11, 12, -11, 12, -11, 44, -36, 44, -36, 2, -54, 2)
		p.paint(c)
	})
}

// cross paints an X that reaches that far from the origin.
func (p pen) cross(reach float64, c colour) {
	p.bothSides(func() { p.lines(-reach, -reach, reach, reach) })
	p.stroke(c, 5)
}

func (p pen) tick(c colour) {
	p.lines(-11, 1, -4, 8, 11, -8)
	p.stroke(c, 5)
}

// cup paints the sign for a cell, a card in a holder, size wide, round the origin.
func (p pen) cup(size float64, c colour) {
	p.at(0, 0, size/100, func() {
		p.lines(-43, -4, -43, 43, 43, 43, 43, -4)
		p.stroke(c, 15)
		p.DrawRoundedRectangle(-24, -50, 48, 72, 8)
		p.paint(c)
	})
}

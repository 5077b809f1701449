package render

import (
	"image"

	"solitaire/engine"
)

// portrait is the centrepiece of a jack, queen or king. Figures are drawn in a
// box 100 high, with x from -50 to 50.
type portrait struct {
	card engine.Card
	size int
	ink  colour
}

const figureLine = 1.5

func (a portrait) bounds() image.Rectangle { return square(a.size/2 + 1) }

func (a portrait) draw(p pen) {
	robe, trim := a.ink, royal
	if a.ink == black {
		robe = royal
	}
	if robe == royal || robe == blue {
		trim = red
	}
	hair := [...]colour{brown, orange, gold, black}[a.card.Suit()]
	p.at(0, float64(-a.size/2), float64(a.size)/100, func() {
		if suit := a.card.Suit(); suit == engine.Clubs || suit == engine.Diamonds {
			p.Scale(-1, 1)
		}
		switch a.card.Rank() {
		case engine.King:
			p.king(robe, trim)
		case engine.Queen:
			p.queen(robe, trim, hair)
		default:
			p.jack(robe, trim, hair)
		}
	})
}

func (p pen) figure(c colour) { p.outlined(c, black, figureLine) }

func (p pen) shoulders(robe colour) {
	p.symmetric(0, 66, 14, 66, 24, 70, 34, 75, 43, 80, 46, 88, 46, 98)
	p.figure(robe)
}

func (p pen) head() {
	p.symmetric(0, 24, 12, 24, 17, 28, 17, 42, 17, 56, 10, 66, 0, 66)
	p.figure(skin)
	p.bothSides(func() {
		p.DrawEllipse(7.5, 43.5, 2, 2.4)
		p.paint(black)
		p.curves(4, 38.5, 6, 37, 10, 37, 12, 39)
		p.stroke(brown, figureLine)
	})
	p.lines(0.5, 45, 2.2, 51, -1, 51.5)
	p.stroke(brown, 1.2)
}

func (p pen) king(robe, trim colour) {
	p.shoulders(robe)
	p.polygon(-12, 72, 12, 72, 12, 98, -12, 98)
	p.figure(trim)
	p.bothSides(func() {
		p.curves(14, 67, 20, 68, 26, 70, 31, 73, 25, 80, 22, 88, 22, 98)
		p.LineTo(9, 98)
		p.ClosePath()
		p.figure(gold)
		p.dot(21, 77, 1.8, wine)
		p.dot(17, 85, 1.8, wine)
		p.dot(15.5, 93, 1.8, wine)
	})
	p.symmetric(0, 26, 10, 26, 18, 26, 21, 30, 24, 42, 24, 48, 27, 56, 29, 64, 22, 68, 14, 66)
	p.figure(buriedPaper)
	p.head()
	p.symmetric(0, 55, 8, 55, 14, 54, 17, 46, 22, 64, 12, 78, 0, 86)
	p.figure(paper)
	p.DrawEllipse(0, 61, 4, 2)
	p.paint(red)
	p.bothSides(func() {
		p.curves(0, 54, 6, 51, 9, 57, 15, 56, 13, 63, 4, 61, 0, 57)
		p.figure(buriedPaper)
	})

	p.symmetric(0, 10, 12, 10, 20, 14, 20, 27)
	p.figure(robe)
	p.polygon(-20, 28, -26, 9, -12, 20, 0, 5, 12, 20, 26, 9, 20, 28)
	p.figure(gold)
	p.DrawRoundedRectangle(-21.5, 26, 43, 7, 2)
	p.figure(gold)
	for _, x := range [...]float64{-1, 0, 1} {
		p.DrawCircle(26*x, 5+3*x*x, 3.2)
		p.figure(gold)
		p.dot(12*x, 29.5, 2.1, trim)
	}

	p.polygon(39, 16, 43, 24, 43, 72, 35, 72, 35, 24) // the sword
	p.figure(buriedPaper)
	p.DrawRoundedRectangle(30, 71, 18, 5, 2)
	p.figure(gold)
	p.DrawRoundedRectangle(33, 77, 12, 12, 5)
	p.figure(skin)
}

func (p pen) queen(robe, trim, hair colour) {
	p.symmetric(0, 19, 18, 19, 25, 30, 25, 44, 25, 54, 33, 60, 31, 70, 30, 78, 20, 82, 0, 82)
	p.figure(hair)
	p.symmetric(0, 72, 14, 72, 22, 73, 30, 77, 39, 81, 43, 88, 43, 98)
	p.figure(robe)
	p.symmetric(0, 72, 10, 72, 20, 72, 26, 75, 24, 88, 12, 94, 0, 97)
	p.figure(gold)
	p.symmetric(0, 58, 3, 58, 6, 58, 6, 60, 6, 70, 10, 72, 19, 73, 17, 83, 8, 88, 0, 90)
	p.figure(skin)
	p.curves(-8, 71, -5, 80, 5, 80, 8, 71)
	p.stroke(darkGold, 2)
	p.dot(0, 81, 3, trim)
	p.head()
	p.symmetric(0, 56, 2, 54, 3, 56, 5.5, 56.5, 4, 60, 2, 60.5, 0, 60.5)
	p.paint(red)
	p.bothSides(func() {
		p.lines(8, 42.5, 12, 41.8)
		p.stroke(black, 1.3)
		p.curves(0, 27, 5, 34, 15, 33, 18, 47, 24, 30, 14, 20, 0, 22)
		p.figure(hair)
		p.dot(18, 54, 2.4, paper)
	})

	p.polygon(-17, 26, -23, 12, -13, 18, -11, 8, -5, 16, 0, 4, 5, 16, 11, 8, 13, 18, 23, 12, 17, 26, 0, 23)
	p.figure(gold)
	p.dot(0, 18, 2.6, robe)
	for _, pearl := range [...][2]float64{{-23, 11}, {-11, 7}, {0, 4}, {11, 7}, {23, 11}} {
		p.DrawCircle(pearl[0], pearl[1], 2.6)
		p.figure(paper)
	}

	p.curves(39, 58, 41, 68, 38, 78, 35, 88) // the flower
	p.stroke(black, 2.2)
	p.at(39, 54, 1, func() {
		for petal := range 5 {
			p.turned(72*float64(petal), func() { p.DrawCircle(0, -5.5, 4.2) })
			p.figure(red)
		}
		p.dot(0, 0, 3.4, gold)
	})
	p.DrawCircle(35, 88, 5.5)
	p.figure(skin)
}

func (p pen) jack(robe, trim, hair colour) {
	p.shoulders(robe)
	p.polygon(0, 72, 25, 71, 25, 98, 0, 98)
	p.figure(trim)
	p.polygon(-25, 71, 0, 72, 0, 98, -25, 98)
	p.figure(gold)
	p.symmetric(0, 24, 12, 24, 21, 26, 22, 38, 22, 46, 23, 50, 26, 55, 28, 63, 18, 65, 12, 62)
	p.figure(hair)
	p.bothSides(func() {
		p.polygon(0, 64, 12, 62, 21, 70, 11, 81, 0, 72)
		p.figure(paper)
	})
	p.head()
	p.curves(-5.5, 56, -3, 59.5, 3, 59.5, 5.5, 56)
	p.stroke(wine, 1.8)

	p.curves(-8, 22, -14, 6, -30, 0, -46, 6, -40, 10, -42, 12, -36, 15, -30, 24, -18, 26, -8, 22) // the feather
	p.figure(paper)
	p.curves(-10, 22, -18, 14, -28, 9, -40, 7)
	p.stroke(cardEdge, 1.2)
	p.curves(-20, 30, -28, 16, -8, 8, 8, 10, 24, 11, 34, 22, 21, 31)
	p.ClosePath()
	p.figure(robe)
	p.DrawRoundedRectangle(-21, 27, 42, 7, 3)
	p.figure(gold)

	p.DrawRectangle(37, 30, 4, 68) // the spear
	p.figure(brown)
	p.at(39, 0, 1, func() { p.symmetric(0, 10, 3, 18, 7, 24, 7, 30, 7, 34, 3, 37, 2, 40) })
	p.figure(buriedPaper)
	p.DrawRoundedRectangle(33, 77, 12, 12, 5)
	p.figure(skin)
}

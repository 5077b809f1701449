package render

import (
	"image"
	"math"
	"strconv"

	"solitaire/engine"
)

const (
	haloWidth    = 5
	badgeRadius  = 20
	padlockWidth = 14
)

// halo lies behind a card that has moved or is to move.
type halo struct {
	size   image.Point
	colour colour
}

func (h halo) bounds() image.Rectangle { return image.Rectangle{Max: h.size}.Inset(-haloWidth) }

func (h halo) draw(p pen) {
	p.rounded(h.bounds(), cardRadius+haloWidth)
	p.paint(h.colour)
}

// outline is the broken line round a place that a card has left or is to take.
type outline struct {
	size   image.Point
	colour colour
}

func (o outline) bounds() image.Rectangle { return image.Rectangle{Max: o.size} }

func (o outline) draw(p pen) {
	p.rounded(o.bounds().Inset(2), cardRadius)
	p.dashes(o.colour, 4)
}

// trail points the way that the last card left, or that a pile goes on.
type trail struct {
	leftwards bool
	colour    colour
}

func (trail) bounds() image.Rectangle { return square(badgeRadius) }

func (t trail) draw(p pen) {
	if t.leftwards {
		p.Scale(-1, 1)
	}
	for _, x := range [...]float64{-13, 3} {
		p.lines(x, -10, x+10, 0, x, 10)
	}
	p.stroke(t.colour, 6)
}

// target is where a card is to go. A mistake's has its own shape, for those who
// cannot tell red from green.
type target struct{ colour colour }

func (target) bounds() image.Rectangle { return square(badgeRadius) }

func (t target) draw(p pen) {
	p.dot(0, 0, badgeRadius, night)
	p.dot(0, 0, badgeRadius-2, t.colour)
	if t.colour == lossColour {
		p.cross(7, night)
		return
	}
	p.dot(0, 0, 12, night)
	p.dot(0, 0, 6.5, t.colour)
}

// signpost lies on a card that is to move, and names its destination.
type signpost struct {
	move   engine.Move // without its card, so that there are few kinds
	colour colour
	width  int
}

func (s signpost) bounds() image.Rectangle {
	return image.Rect(-s.width/2, -badgeRadius, s.width/2, badgeRadius)
}

func (s signpost) draw(p pen) {
	p.rounded(s.bounds(), badgeRadius)
	p.paint(night)
	p.rounded(s.bounds().Inset(2), badgeRadius-2)
	p.paint(s.colour)
	if s.move.IsDraw() {
		s.drawTriangles(p)
		return
	}
	scale := min(float64(s.width)/80, 1)
	p.at(-16*scale, 0, scale, func() {
		if s.colour == lossColour {
			p.cross(8, night)
		} else {
			p.arrow(25, night)
		}
	})
	p.at(15*scale, 0, scale, func() { p.pileSign(s.move.To, night) })
}

// drawTriangles paints one triangle for a draw, and two for a long draw.
func (s signpost) drawTriangles(p pen) {
	starts := []float64{-7}
	if s.move == engine.LongDraw() {
		starts = []float64{-16, 2}
	}
	for _, x := range starts {
		p.polygon(x, -12, x+18, 0, x, 12)
	}
	p.paint(night)
}

// pileSign paints what stands for a pile in every language.
func (p pen) pileSign(pile engine.Pile, c colour) {
	switch {
	case pile.IsHome():
		p.house(28, c)
	case pile.IsCell():
		p.cup(26, c)
	default:
		number := strconv.Itoa(pile.Number())
		p.word(number, 0, 0, min(32, 30/p.font.measure(number)))
		p.paint(c)
	}
}

// heading stands over a pile, in a ring if a move begins there and on a disc if
// one ends there.
type heading struct {
	pile       engine.Pile
	ring, disc colour
}

func (heading) bounds() image.Rectangle { return square(badgeRadius) }

func (h heading) draw(p pen) {
	ink := mist
	if !h.pile.IsNumbered() {
		ink = gold
	}
	if h.ring != 0 {
		ink = h.ring
		p.DrawCircle(0, 0, 17.5)
		p.stroke(h.ring, 3)
	}
	if h.disc != 0 {
		ink = night
		p.dot(0, 0, 18, h.disc)
	}
	p.pileSign(h.pile, ink)
}

// tally counts the cards that have just come to a foundation.
type tally struct{ count int }

func (tally) bounds() image.Rectangle { return image.Rect(-27, -18, 25, 19) }

func (t tally) draw(p pen) {
	p.rounded(t.bounds(), 13)
	p.paint(lastColour)
	label := "+" + strconv.Itoa(t.count)
	p.word(label, -1, 1, min(30, 46/p.font.measure(label)))
	p.paint(night)
}

// padlock marks a held card.
type padlock struct{}

func (padlock) bounds() image.Rectangle { return square(11) }

func (padlock) draw(p pen) {
	p.DrawRoundedRectangle(-4, -9, 8, 14, 4)
	p.stroke(heldColour, 2.6)
	p.DrawRoundedRectangle(-padlockWidth/2, -2, padlockWidth, 12, 2)
	p.paint(heldColour)
	p.dot(0, 4, 2, paper)
}

// emptySign marks an empty pile with what it takes.
type emptySign struct{ kingsOnly bool }

func (emptySign) bounds() image.Rectangle { return square(22) }

func (e emptySign) draw(p pen) {
	if e.kingsOnly {
		p.at(-15, -20, 0.4, func() { p.rank(engine.King, slate) })
		return
	}
	p.star(4, 22, 7)
	p.paint(slate)
}

// aceSign marks an empty foundation.
type aceSign struct {
	suit   engine.Suit
	bySuit bool
}

func (aceSign) bounds() image.Rectangle { return image.Rect(-21, -40, 21, 42) }

func (a aceSign) draw(p pen) {
	y := -18.0
	if a.bySuit {
		y -= 20
		p.suit(a.suit, 21, 38, slate)
	}
	p.at(-14, y, 0.34, func() { p.rank(engine.Ace, slate) })
}

// cellSign marks a free cell.
type cellSign struct{}

func (cellSign) bounds() image.Rectangle { return square(20) }

func (cellSign) draw(p pen) { p.cup(36, slate) }

// againSign marks an empty stock that the next draw refills.
type againSign struct{}

func (againSign) bounds() image.Rectangle { return image.Rect(-22, -29, 22, 22) }

func (againSign) draw(p pen) {
	p.DrawArc(0, 0, 18, -math.Pi/8, 3*math.Pi/2)
	p.stroke(mist, 6)
	p.polygon(-1, -28, 13, -18, -1, -8)
	p.paint(mist)
}

// downArrow ends a line, from where the line turns down.
type downArrow struct{}

func (downArrow) bounds() image.Rectangle { return image.Rect(-10, 0, 10, 21) }

func (downArrow) draw(p pen) {
	p.polygon(-2, 0, 2, 0, 2, 10, 10, 10, 0, 21, -10, 10, -2, 10)
	p.paint(mist)
}

// nothing marks an empty waste.
type nothing struct{}

func (nothing) bounds() image.Rectangle { return image.Rectangle{} }

func (nothing) draw(pen) {}

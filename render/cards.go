package render

import (
	"image"

	"solitaire/engine"
)

const cardRadius = 8

// face is how a card is shown. A card is put together from a blank, an index
// and a centrepiece, so that a few small sprites make every variety.
type face struct {
	card    engine.Card
	colours Colours
	paper   colour
	size    image.Point
	index   int // the height of the rank and suit
	covered bool
	held    bool
}

// indexMargin is the space round an index of that height.
func indexMargin(index int) int { return (index-18)/3 + 1 }

func (f face) ink() colour { return f.colours.ink(f.card.Suit(), f.paper) }

func (s sheet) putCard(f face, at image.Point) {
	s.put(blank{f.size, f.paper}, at)
	if !f.covered {
		s.centrepiece(f, at)
	}
	// A small index stays together in the middle, lest its suit be read with the
	// next pile's rank.
	above, side := indexMargin(f.index)+1, (f.size.X-f.index*235/100)/2
	if f.held {
		side = 3
		f.index = min(f.index, (f.size.X-2*side-padlockWidth)*100/215)
		s.put(padlock{}, at.Add(image.Pt(f.size.X/2+1, above+f.index/2)))
	}
	s.index(f, at.Add(image.Pt(0, above)), side)
}

// index puts the rank at the left of a card and the suit at the right.
func (s sheet) index(f face, at image.Point, side int) {
	s.putOn(f.paper, numeral{f.card.Rank(), f.index, f.ink()}, at.Add(image.Pt(side, 0)))
	s.putOn(f.paper, pip{f.card.Suit(), f.index, f.ink()}, at.Add(image.Pt(f.size.X-side-f.index/2, f.index/2)))
}

func (s sheet) centrepiece(f face, at image.Point) {
	size := f.size.X - 12
	at = at.Add(image.Pt(f.size.X/2, f.size.Y-3-size/2))
	switch rank := f.card.Rank(); {
	case rank >= engine.Jack:
		s.put(portrait{f.card, size, f.ink()}, at)
	case rank == engine.Ace:
		s.put(rosette{f.card.Suit(), size, f.ink()}, at)
	default:
		s.putOn(f.paper, pip{f.card.Suit(), size * 3 / 4, f.ink()}, at)
	}
}

// blank is a card with nothing on it.
type blank struct {
	size  image.Point
	paper colour
}

func (b blank) bounds() image.Rectangle { return image.Rect(0, 0, b.size.X, b.size.Y) }

func (b blank) draw(p pen) {
	p.rounded(b.bounds(), cardRadius)
	p.paint(cardEdge)
	p.rounded(image.Rect(1, 2, b.size.X-1, b.size.Y-1), cardRadius-1)
	p.paint(b.paper)
}

// shadow lies under the lower edge of a card.
type shadow struct{ width int }

func (s shadow) bounds() image.Rectangle { return image.Rect(0, -2*cardRadius, s.width, 4) }

func (s shadow) draw(p pen) {
	p.rounded(s.bounds(), cardRadius+1)
	p.paint(night)
}

// rosette is the centrepiece of an ace.
type rosette struct {
	suit engine.Suit
	size int
	ink  colour
}

func (r rosette) bounds() image.Rectangle { return square(r.size / 2) }

func (r rosette) draw(p pen) {
	p.at(0, 0, float64(r.size)/100, func() {
		p.star(16, 47, 40)
		p.paint(gold)
		p.dot(0, 0, 36, paper)
		p.suit(r.suit, -1, 50, r.ink)
	})
}

// back is the back of a card, with a medallion for the stock's count.
type back struct{ size image.Point }

func (b back) bounds() image.Rectangle { return image.Rectangle{Max: b.size} }

// countY is high on the card, to leave room for a signpost.
func (b back) countY() int { return b.size.X * 11 / 20 }

func (b back) draw(p pen) {
	const border, pitch = 5, 14
	blank{b.size, paper}.draw(p)
	field := b.bounds().Inset(border)
	p.rounded(field, 5)
	p.paint(wine)
	mid := middle(field)
	across, down := (field.Dx()-6)/pitch, (field.Dy()-6)/pitch
	for i := range across * down {
		x := mid.X + i%across*pitch - (across-1)*pitch/2
		y := mid.Y + i/across*pitch - (down-1)*pitch/2
		p.at(float64(x), float64(y), 1, func() { p.star(4, pitch/2, 3.5) })
		p.paint([...]colour{gold, red}[(i%across+i/across)%2])
	}
	p.at(float64(mid.X), float64(b.countY()), float64(b.size.X)/120, func() {
		p.dot(0, 0, 47, wine)
		p.dot(0, 0, 43, gold)
		p.dot(0, 0, 39, paper)
	})
}

// backEdge is what shows of a face-down card under another.
type backEdge struct{ width int }

func (b backEdge) bounds() image.Rectangle { return box(0, 0, b.width, backStep+2*cardRadius) }

func (b backEdge) draw(p pen) {
	blank{b.bounds().Size(), paper}.draw(p)
	p.rounded(b.bounds().Inset(4), 4)
	p.paint(wine)
}

// slot is the place of an empty pile.
type slot struct {
	size   image.Point
	inside colour
}

func (s slot) bounds() image.Rectangle { return image.Rectangle{Max: s.size} }

func (s slot) draw(p pen) {
	p.rounded(s.bounds(), cardRadius)
	p.paint(slate)
	p.rounded(s.bounds().Inset(2), cardRadius-2)
	p.paint(s.inside)
}

package render

import "image"

// width is the width of every picture: about a phone's own pixels across a
// message. The time to compress a picture, and its bytes, grow with it.
const width = 880

// art is a piece of a picture. Its value says everything about its looks, since
// it is the key under which its sprite is kept. A type of art should have few
// values.
type art interface {
	bounds() image.Rectangle // round the point at which it is put
	draw(pen)
}

// surface is what a picture is made on.
type surface interface {
	fill(image.Rectangle, colour)
	// putOn places art whose whole bounds lie on a flat ground. Knowing the
	// ground saves blending the art's edges in every picture.
	putOn(ground colour, a art, at image.Point)
}

// sheet is a surface with the means to lay things out on it.
type sheet struct {
	surface
	font     typeface
	complain func(error) // hears of text that cannot be shown well
}

func ignore(error) {}

func (s sheet) put(a art, at image.Point) { s.putOn(unknownGround, a, at) }

// cloth covers the area with felt.
func (s sheet) cloth(area image.Rectangle) {
	for i := range feltBands {
		band := area
		band.Min.Y = area.Min.Y + area.Dy()*i/feltBands
		band.Max.Y = area.Min.Y + area.Dy()*(i+1)/feltBands
		s.fill(band, feltBand(i))
	}
}

// panel fills a rounded rectangle of any size without a sprite of that size.
func (s sheet) panel(area image.Rectangle, radius int, c colour) {
	inner := area.Inset(radius)
	for _, corner := range [...]image.Point{inner.Min, {inner.Max.X, inner.Min.Y}, {inner.Min.X, inner.Max.Y}, inner.Max} {
		s.put(disc{radius, c}, corner)
	}
	s.fill(image.Rect(inner.Min.X, area.Min.Y, inner.Max.X, area.Max.Y), c)
	s.fill(image.Rect(area.Min.X, inner.Min.Y, area.Max.X, inner.Max.Y), c)
}

// entry is one item of a key: a sign, and what it means.
type entry struct {
	sign  art
	label Label
}

const keyHeight = 76

// key explains signs, side by side across the picture.
func (s sheet) key(top int, words Words, entries ...entry) {
	const margin, signWidth = 16, 60
	pitch := (width - 2*margin) / len(entries)
	for i, e := range entries {
		x := margin + i*pitch
		s.put(e.sign, image.Pt(x+signWidth/2, top+keyHeight/2))
		s.write(words(e.label), style{28, paper, left}, image.Rect(x+signWidth+4, top+6, x+pitch-4, top+keyHeight-6))
	}
}

// swatch is a sample of a colour.
type swatch struct{ colour colour }

func (swatch) bounds() image.Rectangle { return square(20) }

func (s swatch) draw(p pen) {
	p.rounded(s.bounds(), cardRadius)
	p.paint(s.colour)
}

type disc struct {
	radius int
	colour colour
}

func (d disc) bounds() image.Rectangle { return square(d.radius) }

func (d disc) draw(p pen) { p.dot(0, 0, float64(d.radius), d.colour) }

func square(radius int) image.Rectangle { return image.Rect(-radius, -radius, radius, radius) }

func middle(r image.Rectangle) image.Point { return r.Min.Add(r.Max).Div(2) }

// box is the rectangle of that size whose top left corner is at x, y.
func box(x, y, w, h int) image.Rectangle { return image.Rect(x, y, x+w, y+h) }

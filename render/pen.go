package render

import (
	"image"
	"math"

	"github.com/fogleman/gg"
)

// pen is a gg context with shorthand for the artwork. Shapes take flat lists of
// x, y pairs.
type pen struct {
	*gg.Context
	font typeface
}

// at runs draw with the origin moved and the units scaled. The path survives.
func (p pen) at(x, y, scale float64, draw func()) {
	p.Push()
	p.Translate(x, y)
	p.Scale(scale, scale)
	draw()
	p.Pop()
}

// turned runs draw with the axes turned clockwise.
func (p pen) turned(degrees float64, draw func()) {
	p.Push()
	p.Rotate(gg.Radians(degrees))
	draw()
	p.Pop()
}

// bothSides runs draw as it is and mirrored.
func (p pen) bothSides(draw func()) {
	draw()
	p.Push()
	p.Scale(-1, 1)
	draw()
	p.Pop()
}

// paint fills the path.
func (p pen) paint(c colour) {
	p.SetColor(c.opaque())
	p.Fill()
}

// stroke draws the path with a thickness in the current units.
func (p pen) stroke(c colour, thickness float64) {
	x0, y0 := p.TransformPoint(0, 0)
	x1, y1 := p.TransformPoint(0, thickness)
	p.SetLineWidth(math.Hypot(x1-x0, y1-y0))
	p.SetColor(c.opaque())
	p.Stroke()
}

// dashes is stroke with a broken line.
func (p pen) dashes(c colour, thickness float64) {
	p.SetDash(2.4*thickness, 2.6*thickness)
	p.stroke(c, thickness)
	p.SetDash()
}

// outlined fills the path and draws round it.
func (p pen) outlined(inside, outline colour, thickness float64) {
	p.SetColor(inside.opaque())
	p.FillPreserve()
	p.stroke(outline, thickness)
}

func (p pen) dot(x, y, radius float64, c colour) {
	p.DrawCircle(x, y, radius)
	p.paint(c)
}

func (p pen) rounded(r image.Rectangle, radius float64) {
	p.DrawRoundedRectangle(float64(r.Min.X), float64(r.Min.Y), float64(r.Dx()), float64(r.Dy()), radius)
}

func (p pen) lines(xy ...float64) {
	p.MoveTo(xy[0], xy[1])
	for i := 2; i < len(xy); i += 2 {
		p.LineTo(xy[i], xy[i+1])
	}
}

func (p pen) polygon(xy ...float64) {
	p.lines(xy...)
	p.ClosePath()
}

// curves takes a start, then two control points and an end for each curve.
func (p pen) curves(xy ...float64) {
	p.MoveTo(xy[0], xy[1])
	for i := 2; i < len(xy); i += 6 {
		p.CubicTo(xy[i], xy[i+1], xy[i+2], xy[i+3], xy[i+4], xy[i+5])
	}
}

// symmetric is curves for the right half of a shape, closed by its mirror image.
func (p pen) symmetric(xy ...float64) {
	p.curves(xy...)
	last := len(xy) - 2
	p.LineTo(-xy[last], xy[last+1])
	for i := last - 2; i > 0; i -= 6 {
		p.CubicTo(-xy[i], xy[i+1], -xy[i-2], xy[i-1], -xy[i-4], xy[i-3])
	}
	p.ClosePath()
}

// star adds a star round the origin.
func (p pen) star(points int, outer, inner float64) {
	p.NewSubPath()
	for i := range 2 * points {
		sin, cos := math.Sincos(math.Pi * float64(i) / float64(points))
		radius := [...]float64{outer, inner}[i%2]
		p.LineTo(radius*sin, -radius*cos)
	}
	p.ClosePath()
}

// word adds a line of text with its capitals centred on x, y.
func (p pen) word(line string, x, y, size float64) {
	x -= p.font.measure(line) * size / 2
	for _, r := range line {
		g := p.font.glyph(r)
		p.at(x, y+capHeight*size/2, size, func() { g.trace(p) })
		x += g.advance * size
	}
}

// sheet lays things out straight on the context, without sprites.
func (p pen) sheet() sheet { return sheet{p, p.font, ignore} }

func (p pen) fill(area image.Rectangle, c colour) {
	p.DrawRectangle(float64(area.Min.X), float64(area.Min.Y), float64(area.Dx()), float64(area.Dy()))
	p.paint(c)
}

func (p pen) putOn(_ colour, a art, at image.Point) {
	p.at(float64(at.X), float64(at.Y), 1, func() { a.draw(p) })
}

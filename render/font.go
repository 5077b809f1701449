package render

import (
	"image"
	"math"
	"slices"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/gobold"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
)

const (
	capHeight = 0.723 // of Go Bold, in ems
	emUnits   = 2048  // the size at which outlines are kept
)

// typeface is Go Bold as outlines, which can be stretched, turned and shared
// between goroutines, as a font.Face cannot.
type typeface map[rune]*glyph

type glyph struct {
	outline sfnt.Segments
	advance float64 // in ems
}

func loadTypeface() typeface {
	parsed, err := sfnt.Parse(gobold.TTF)
	if err != nil {
		panic(err) // the font is compiled in
	}
	face := typeface{}
	var buffer sfnt.Buffer
	// Latin, Greek and Cyrillic; then punctuation, currencies, arrows and suits.
	for _, span := range [...][2]rune{{' ', 0x52f}, {0x2010, 0x266f}} {
		for r := span[0]; r <= span[1]; r++ {
			index, _ := parsed.GlyphIndex(&buffer, r)
			if index == 0 {
				continue
			}
			advance, _ := parsed.GlyphAdvance(&buffer, index, emUnits, font.HintingNone)
			outline, _ := parsed.LoadGlyph(&buffer, index, emUnits, nil)
			face[r] = &glyph{slices.Clone(outline), ems(advance)}
		}
	}
	// The font lacks the thin spaces and the hyphens of careful typography.
	thin := &glyph{advance: face[' '].advance * 2 / 3}
	face['\u2009'], face['\u202f'] = thin, thin
	face['\u2010'], face['\u2011'] = face['-'], face['-']
	// The font's zero is slashed, and a small one looks like an eight.
	face['0'].outline = face['O'].narrowed(face['0'].advance)
	return face
}

func ems(v fixed.Int26_6) float64 { return float64(v) / emUnits }

func (g *glyph) narrowed(advance float64) sfnt.Segments {
	outline := slices.Clone(g.outline)
	for i := range outline {
		for j := range outline[i].Args {
			x := &outline[i].Args[j].X
			*x = fixed.Int26_6(float64(*x) * advance / g.advance)
		}
	}
	return outline
}

func (t typeface) glyph(r rune) *glyph {
	if g, ok := t[r]; ok {
		return g
	}
	return t['?']
}

// measure returns the width of a line in ems.
func (t typeface) measure(line string) (total float64) {
	for _, r := range line {
		total += t.glyph(r).advance
	}
	return total
}

// trace adds the glyph to the path, one unit to the em, with its baseline at 0.
func (g *glyph) trace(p pen) {
	for _, s := range g.outline {
		x, y := ems(s.Args[0].X), ems(s.Args[0].Y)
		switch s.Op {
		case sfnt.SegmentOpMoveTo:
			p.MoveTo(x, y)
		case sfnt.SegmentOpLineTo:
			p.LineTo(x, y)
		default: // TrueType has no cubic curves
			p.QuadraticTo(x, y, ems(s.Args[1].X), ems(s.Args[1].Y))
		}
	}
}

// letter is one character of a line of text.
type letter struct {
	glyph  *glyph
	size   int
	colour colour
}

func (l letter) bounds() image.Rectangle {
	b := l.glyph.outline.Bounds()
	pixel := func(v fixed.Int26_6) int { return int(math.Round(ems(v) * float64(l.size))) }
	return image.Rect(pixel(b.Min.X), pixel(b.Min.Y), pixel(b.Max.X), pixel(b.Max.Y)).Inset(-1)
}

func (l letter) draw(p pen) {
	p.at(0, 0, float64(l.size), func() { l.glyph.trace(p) })
	p.paint(l.colour)
}

package render

import (
	"image"
	"image/color"
	"math"
	"slices"

	"github.com/fogleman/gg"
)

// sprite is art reduced to the palette. Offsets count pixels of a frame, from
// the point at which the art is put.
type sprite struct {
	pix   []uint8 // the runs' pixels, end to end
	runs  []run
	edges []edge
}

// run is a stretch of opaque pixels in one row.
type run struct{ offset, length int32 }

// edge is a pixel through which the ground shows.
type edge struct {
	offset int32
	colour color.RGBA
}

type spriteKey struct {
	art    art
	ground colour
	stride int32 // of the frames that it is for
}

func (s *sprite) extend(offset int32, index uint8) {
	s.pix = append(s.pix, index)
	last := len(s.runs) - 1
	if last >= 0 && s.runs[last].offset+s.runs[last].length == offset {
		s.runs[last].length++
	} else {
		s.runs = append(s.runs, run{offset, 1})
	}
}

// frame is the fast surface: a reusable paletted picture. Art may hang over its
// top and bottom, but not its sides.
type frame struct {
	renderer *Renderer
	palette  *palette
	stride   int // pixels in a row; fewer than width make a smaller picture
	pix      []uint8
}

func (r *Renderer) newFrame(stride int) *frame {
	return &frame{renderer: r, palette: r.palette(), stride: stride}
}

// draw leaves the old pixels in place: every layout covers its whole picture.
func (f *frame) draw(p Picture) {
	font := f.renderer.font()
	size := f.stride * f.scaled(image.Pt(0, p.height(font))).Y
	f.pix = slices.Grow(f.pix[:0], size)[:size]
	p.layOut(sheet{f, font, ignore})
}

func (f *frame) bounds() image.Rectangle { return image.Rect(0, 0, f.stride, len(f.pix)/f.stride) }

// scaled is the pixel nearest to a point of a layout.
func (f *frame) scaled(p image.Point) image.Point {
	return p.Mul(f.stride).Add(image.Pt(width/2, width/2)).Div(width)
}

func (f *frame) fill(area image.Rectangle, c colour) {
	area = image.Rectangle{f.scaled(area.Min), f.scaled(area.Max)}.Intersect(f.bounds())
	if area.Empty() {
		return
	}
	first := f.pix[area.Min.Y*f.stride+area.Min.X:][:area.Dx()]
	first[0] = f.palette.index[c]
	for done := 1; done < len(first); done *= 2 {
		copy(first[done:], first[:done])
	}
	for y := area.Min.Y + 1; y < area.Max.Y; y++ {
		copy(f.pix[y*f.stride+area.Min.X:], first)
	}
}

func (f *frame) putOn(ground colour, a art, at image.Point) {
	s := f.renderer.sprites.get(spriteKey{a, ground, int32(f.stride)}, func() *sprite { return f.newSprite(a, ground) })
	at = f.scaled(at)
	origin, source, pix := at.Y*f.stride+at.X, s.pix, f.pix
	for _, r := range s.runs {
		if i := origin + int(r.offset); i >= 0 && i < len(pix) {
			copy(pix[i:], source[:r.length])
		}
		source = source[r.length:]
	}
	for _, e := range s.edges {
		if i := origin + int(e.offset); i >= 0 && i < len(pix) {
			pix[i] = f.palette.blend(e.colour, f.palette.colours[pix[i]])
		}
	}
}

func (f *frame) newSprite(a art, ground colour) *sprite {
	scale := float64(f.stride) / width
	down := func(v int) int { return int(math.Floor(float64(v) * scale)) }
	up := func(v int) int { return -down(-v) }
	bounds := a.bounds()
	bounds = image.Rect(down(bounds.Min.X), down(bounds.Min.Y), up(bounds.Max.X), up(bounds.Max.Y))
	canvas := image.NewRGBA(image.Rectangle{Max: bounds.Size()})
	p := pen{gg.NewContextForRGBA(canvas), f.renderer.font()}
	p.at(float64(-bounds.Min.X), float64(-bounds.Min.Y), scale, func() { a.draw(p) })

	const faint = 16 // an alpha that the palette is too coarse to show
	var s sprite
	for y := range bounds.Dy() {
		for x := range bounds.Dx() {
			c, offset := canvas.RGBAAt(x, y), int32((bounds.Min.Y+y)*f.stride+bounds.Min.X+x)
			switch {
			case ground != unknownGround || c.A > 255-faint:
				s.extend(offset, f.palette.blend(c, ground))
			case c.A >= faint:
				s.edges = append(s.edges, edge{offset, c})
			}
		}
	}
	return &sprite{slices.Clone(s.pix), slices.Clone(s.runs), slices.Clone(s.edges)}
}

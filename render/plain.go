package render

import (
	"bytes"
	"image"

	"github.com/fogleman/gg"
)

// Plain is the benchmarks' baseline: gg draws every piece of a board afresh and
// encodes the result. As a yardstick it is always 1100 by 720, whatever size
// Board draws. It is not a method, so that the linker can leave it out of the
// program.
func Plain(r *Renderer, s Scene) []byte { return plainAt(image.Pt(1100, 720), r.font(), s) }

func plainAt(size image.Point, font typeface, s Scene) []byte {
	p := pen{gg.NewContext(size.X, size.Y), font}
	p.Scale(float64(size.X)/width, float64(size.Y)/boardHeight)
	s.layOut(p.sheet())
	var out bytes.Buffer
	_ = p.EncodePNG(&out) // a buffer takes every write
	return out.Bytes()
}

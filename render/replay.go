package render

import (
	"bytes"
	"image"
	"image/color"
	"image/gif"
	"slices"
)

const (
	replayWidth  = width / 2
	replayFrames = 300 // at most

	// In hundredths of a second.
	pressDelay = 50
	firstDelay = 150
	lastDelay  = 400
)

// Replay returns an animated GIF with a frame for each scene, or nil if there
// is none. The first frame is a whole picture and the others hold only what
// changes. Of a very long game it shows scenes at even intervals.
func (r *Renderer) Replay(scenes []Scene) []byte {
	if len(scenes) == 0 {
		return nil
	}
	var colours color.Palette
	for _, c := range r.palette().colours {
		colours = append(colours, c.opaque())
	}
	colours = append(colours, color.Transparent)

	var film gif.GIF
	before, now := r.newFrame(replayWidth), r.newFrame(replayWidth)
	count := min(len(scenes), replayFrames)
	for i := range count {
		now.draw(scenes[i*(len(scenes)-1)/max(count-1, 1)])
		if i == 0 {
			film.Image = append(film.Image, &image.Paletted{Pix: slices.Clone(now.pix), Stride: now.stride, Rect: now.bounds(), Palette: colours})
		} else {
			film.Image = append(film.Image, difference(before, now, colours))
		}
		film.Delay = append(film.Delay, pressDelay)
		film.Disposal = append(film.Disposal, gif.DisposalNone)
		before, now = now, before
	}
	film.Delay[0], film.Delay[count-1] = firstDelay, lastDelay
	film.Config = image.Config{ColorModel: colours, Width: replayWidth, Height: before.bounds().Dy()}

	var file bytes.Buffer
	_ = gif.EncodeAll(&file, &film) // the frames are valid, and a buffer takes every write
	return file.Bytes()
}

// difference returns the smallest picture that turns one frame into the next.
// It is transparent, which is the last of the colours, wherever nothing changes.
func difference(before, now *frame, colours color.Palette) *image.Paletted {
	const span = 20 // pixels compared at once; it divides replayWidth
	var changed []image.Point
	area := image.Rectangle{}
	for i := 0; i < len(now.pix); i += span {
		if !bytes.Equal(before.pix[i:i+span], now.pix[i:i+span]) {
			at := image.Pt(i%now.stride, i/now.stride)
			changed = append(changed, at)
			area = area.Union(box(at.X, at.Y, span, 1))
		}
	}
	if area.Empty() {
		area = box(0, 0, 1, 1)
	}
	transparent := uint8(len(colours) - 1)
	patch := &image.Paletted{Pix: bytes.Repeat([]uint8{transparent}, area.Dx()*area.Dy()), Stride: area.Dx(), Rect: area, Palette: colours}
	for _, at := range changed {
		copy(patch.Pix[patch.PixOffset(at.X, at.Y):], now.pix[at.Y*now.stride+at.X:][:span])
	}
	return patch
}

package render

import (
	"fmt"
	"image"
	"math"
	"slices"
	"strings"
)

const (
	legibleSize  = 22 // an em of 8.5 pixels in a picture 340 wide
	smallestSize = 16 // text that is still too long is cut
)

// anchor is the share of a line's spare room that lies to its left.
type anchor float64

const (
	left   anchor = 0
	centre anchor = 0.5
	right  anchor = 1
)

// style is how text is set when it has room.
type style struct {
	size   int
	colour colour
	anchor anchor
}

func lineHeight(size int) int { return size * 11 / 10 }

// write sets text in an area, midway down. It wraps, then shrinks, and at last
// cuts what does not fit.
func (s sheet) write(text string, st style, area image.Rectangle) {
	for _, r := range text {
		if s.font[r] == nil {
			s.complain(fmt.Errorf("%q: the font lacks %#U", text, r))
		}
	}
	lines, fits := s.font.wrap(text, st.size, area.Size())
	for !fits && st.size > smallestSize {
		st.size -= 2
		lines, fits = s.font.wrap(text, st.size, area.Size())
	}
	switch {
	case !fits:
		s.complain(fmt.Errorf("%q is cut short", text))
		lines = []string{s.font.cut(text, float64(area.Dx())/float64(st.size))}
	case st.size < legibleSize:
		s.complain(fmt.Errorf("%q fits only at size %d, and needs %d to be read", text, st.size, legibleSize))
	}
	y := middle(area).Y - (len(lines)-1)*lineHeight(st.size)/2
	for _, line := range lines {
		s.line(line, st, area, y)
		y += lineHeight(st.size)
	}
}

// line writes one line whose capitals are centred on y.
func (s sheet) line(line string, st style, area image.Rectangle, y int) {
	size := float64(st.size)
	x := float64(area.Min.X) + float64(st.anchor)*(float64(area.Dx())-s.font.measure(line)*size)
	baseline := y + int(math.Round(capHeight*size/2))
	for _, r := range line {
		g := s.font.glyph(r)
		if len(g.outline) > 0 {
			s.put(letter{g, st.size, st.colour}, image.Pt(int(math.Round(x)), baseline))
		}
		x += g.advance * size
	}
}

// wrap breaks text at ordinary spaces, and reports whether the lines fit the room.
func (t typeface) wrap(text string, size int, room image.Point) (lines []string, fits bool) {
	tooWide := func(line string) bool { return t.measure(line)*float64(size) > float64(room.X) }
	for word := range strings.SplitSeq(text, " ") {
		last := len(lines) - 1
		if last < 0 || tooWide(lines[last]+" "+word) {
			lines = append(lines, word)
		} else {
			lines[last] += " " + word
		}
	}
	return lines, len(lines)*lineHeight(size) <= room.Y && !slices.ContainsFunc(lines, tooWide)
}

// cut returns the start of a text and an ellipsis, in at most that many ems.
func (t typeface) cut(text string, ems float64) string {
	const ellipsis = "…"
	ems -= t.measure(ellipsis)
	for i, r := range text {
		ems -= t.glyph(r).advance
		if ems < 0 {
			return text[:i] + ellipsis
		}
	}
	return text
}

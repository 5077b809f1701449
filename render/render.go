// Package render draws boards, help, stats and reviews as PNG pictures, and
// replays as GIFs. It sees only an engine.Board, so it cannot show a face-down
// card, and it has no words of its own: callers pass in every text. Every board
// picture has the same size, and every picture can be read 340 pixels wide.
//
// A layout places pieces of art on a sheet. gg draws each piece once, into one
// shared palette; after that a picture is a matter of copying rows.
package render

import (
	"errors"
	"image"
	"runtime"
	"strings"
	"sync"

	"solitaire/engine"
)

// Picture is a Scene, Help, Stats or Review.
type Picture interface {
	height(typeface) int
	layOut(sheet)
}

// The most sprites and help pictures that a Renderer keeps.
const (
	spriteLimit = 8000 // some 20 MB; all the games need about a third as many
	helpLimit   = 128
)

// Renderer draws pictures. It is safe for concurrent use.
type Renderer struct {
	font     func() typeface
	palette  func() *palette
	sprites  memo[spriteKey, *sprite]
	helps    memo[helpKey, []byte]
	painters sync.Pool
	// drawing admits a picture for each core. More would finish no sooner, and
	// each holds a frame and a compressor of some 2 MB.
	drawing chan struct{}
}

type helpKey struct {
	game    string
	colours Colours
	texts   string
}

// painter is what one PNG needs, kept for the next.
type painter struct {
	frame   *frame
	encoder *encoder
}

// New returns a Renderer, which draws nothing until it is asked to.
func New() *Renderer {
	r := &Renderer{font: sync.OnceValue(loadTypeface), palette: sync.OnceValue(newPalette), drawing: make(chan struct{}, runtime.GOMAXPROCS(0))}
	r.sprites.limit, r.helps.limit = spriteLimit, helpLimit
	r.painters.New = func() any { return &painter{r.newFrame(width), newEncoder()} }
	return r
}

// Warm draws the common sprites now, so that the first players need not wait.
func (r *Renderer) Warm() {
	f := r.newFrame(width)
	for _, rules := range engine.Games() {
		for deal := 1; deal <= 12; deal++ {
			f.draw(Scene{Board: engine.NewGame(rules, engine.NumberedDeck(deal)).Board()})
		}
	}
}

// Board returns the picture of a scene, or the win picture if it is won.
func (r *Renderer) Board(s Scene) []byte { return r.png(s) }

// Help returns a game's example, with notes. The bytes are shared, so the
// caller must not change them.
func (r *Renderer) Help(h Help) []byte {
	var texts strings.Builder
	for _, label := range append(h.Notes(), keyLast, keyHint, keyWanted) {
		texts.WriteString(h.Words(label) + "\n")
	}
	return r.helps.get(helpKey{h.Rules.Key, h.Colours, texts.String()}, func() []byte { return r.png(h) })
}

// Stats returns the picture of a player's record in one game.
func (r *Renderer) Stats(s Stats) []byte { return r.png(s) }

// Review returns the picture of how a game went.
func (r *Renderer) Review(v Review) []byte { return r.png(v) }

// Check names each text of a picture that is cut short, is too small to read at
// 340 pixels, or has a character that the font lacks. It is for tests of
// translations, and draws nothing.
func (r *Renderer) Check(p Picture) error {
	var faults []error
	p.layOut(sheet{nowhere{}, r.font(), func(err error) { faults = append(faults, err) }})
	return errors.Join(faults...)
}

// nowhere is the surface of a picture that is only laid out.
type nowhere struct{}

func (nowhere) fill(image.Rectangle, colour)   {}
func (nowhere) putOn(colour, art, image.Point) {}

func (r *Renderer) png(picture Picture) []byte {
	r.drawing <- struct{}{}
	defer func() { <-r.drawing }()
	p := r.painters.Get().(*painter)
	defer r.painters.Put(p)
	p.frame.draw(picture)
	return p.encoder.encode(p.frame.pix, r.palette())
}

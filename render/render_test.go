package render

import (
	"bytes"
	"image"
	"math"
	"slices"
	"strings"
	"sync"
	"testing"

	"solitaire/engine"
)

func hardScenes() []Scene {
	scenes := []Scene{emptyPiles(), longWaste(), heldCards(), *lostReview().Scene}
	for _, rules := range games() {
		scenes = append(scenes, tallest(rules))
	}
	return scenes
}

func TestEveryBoardDecodesAtOneSize(t *testing.T) {
	r := New()
	wordy, mute := wonScene(), Scene{Board: wonScene().Board}
	wordy.Caption = strings.Repeat("W♠\xff", 200)
	for i, s := range slices.Concat(sample(6), hardScenes(), []Scene{tenPiles(), wonScene(), wordy, mute}) {
		if got := decode(t, r.Board(s)).Bounds(); got != image.Rect(0, 0, 880, 648) {
			t.Fatalf("scene %d is %v", i, got)
		}
	}
}

func TestBoardResemblesPlain(t *testing.T) {
	r := New()
	for i, s := range append(sample(1), fourColour(heldCards()), fourColour(tallest(engine.Klondike3())), wonScene()) {
		fast, plain := r.Board(s), plainAt(image.Pt(width, boardHeight), r.font(), s)
		far, off := differingPixels(t, fast, plain, 80), differingPixels(t, fast, plain, 12)
		if far > 20 || off > width*boardHeight/20 {
			t.Errorf("scene %d: %d pixels are far from the plain picture and %d a little off", i, far, off)
		}
	}
}

// Frames are reused, so a layout that missed a pixel would show part of someone else's picture.
func TestLayoutsCoverTheirPictures(t *testing.T) {
	r := New()
	pictures := append(worded(russian), wonScene(), tenPiles(), hugeStats(), Stats{Words: english}, Review{Words: english},
		Review{Words: english, Points: points(0, 0, -1), Scene: new(emptyPiles())}, Review{Words: english, Points: points(5000, -1, 0)})
	for _, s := range hardScenes() {
		pictures = append(pictures, s)
	}
	for n, p := range pictures {
		for _, stride := range []int{width, replayWidth} {
			var drawn [2][]uint8
			for i := range drawn {
				f := r.newFrame(stride)
				f.pix = bytes.Repeat([]uint8{uint8(i)}, width*2*boardHeight)
				f.draw(p)
				drawn[i] = f.pix
			}
			if !bytes.Equal(drawn[0], drawn[1]) {
				t.Errorf("what lay under picture %d, a %T, shows through at width %d", n, p, stride)
			}
		}
	}
}

func TestConcurrentUseGivesTheSamePictures(t *testing.T) {
	alone, shared := New(), New()
	shared.sprites.limit = 100 // so that it forgets while in use
	var wg sync.WaitGroup
	for i, s := range sample(1) {
		want := alone.Board(s)
		for range 2 {
			wg.Go(func() {
				if !bytes.Equal(shared.Board(s), want) {
					t.Errorf("scene %d differs", i)
				}
			})
		}
	}
	wg.Wait()
	if kept, needed := len(shared.sprites.entries), len(alone.sprites.entries); kept > 100 || needed <= 100 {
		t.Errorf("kept %d of %d sprites", kept, needed)
	}
}

func TestWarmChangesNoPicture(t *testing.T) {
	warm, scene := New(), dealt(engine.Streets(), 1)
	warm.Warm()
	kept := len(warm.sprites.entries)
	if !bytes.Equal(warm.Board(scene), New().Board(scene)) || len(warm.sprites.entries) != kept {
		t.Error("a deal differed, or needed more sprites")
	}
}

// contrast is the ratio that WCAG 2 defines.
func contrast(a, b colour) float64 {
	luminance := func(c colour) float64 {
		linear := func(channel int) float64 {
			v := float64(channel) / 255
			if v <= 0.04045 {
				return v / 12.92
			}
			return math.Pow((v+0.055)/1.055, 2.4)
		}
		r, g, b := c.split()
		return 0.2126*linear(r) + 0.7152*linear(g) + 0.0722*linear(b)
	}
	return (max(luminance(a), luminance(b)) + 0.05) / (min(luminance(a), luminance(b)) + 0.05)
}

func TestEveryInkStandsOutOnEveryGround(t *testing.T) {
	if got := contrast(0x000000, 0xffffff); math.Abs(got-21) > 0.01 {
		t.Fatalf("black on white is %v", got)
	}
	pal, least := newPalette(), math.Inf(1)
	for _, colours := range []Colours{TwoColour, FourColour} {
		for _, ground := range []colour{paper, buriedPaper, wantedPaper, heldPaper, felt} {
			for suit := range engine.Spades + 1 {
				ink := colours.ink(suit, ground)
				ratio := contrast(ink, ground)
				if ratio < 4.5 {
					t.Errorf("%06x on %06x is %.2f:1", ink, ground, ratio)
				}
				least = min(least, ratio)
				for _, c := range []colour{ink, ground} {
					if got := pal.colours[pal.nearest[cell(c.split())]]; got != c {
						t.Errorf("%06x is drawn as %06x", c, got)
					}
				}
			}
		}
	}
	t.Logf("the least contrast is %.2f:1", least)
}

func TestReviewDividesTheGameAtItsProofs(t *testing.T) {
	for _, test := range []struct {
		winnable, lost int
		want           string
	}{{-1, -1, "?????"}, {4, -1, "WWWWW"}, {-1, 0, "LLLLL"}, {1, 2, "WWLLL"}, {0, 3, "W??LL"}, {-1, 2, "??LLL"}, {2, -1, "WWW??"}} {
		c, got := newChart(sheet{}, points(4, test.winnable, test.lost), image.Rectangle{}), ""
		for i := range c.points {
			got += string("?WL"[c.verdict(i)])
		}
		if got != test.want {
			t.Errorf("%+v: got %s", test, got)
		}
	}
}

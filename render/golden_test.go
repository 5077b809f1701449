package render

import (
	"bytes"
	"flag"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"testing"

	"solitaire/engine"
)

var update = flag.Bool("update", false, "rewrite the golden pictures; look at them before you commit")

func TestGoldenPictures(t *testing.T) {
	r, streets, assembly := New(), engine.Streets(), engine.Assembly()
	hint := func(rules engine.Rules, kind func(engine.Choice) bool) []byte {
		return r.Board(firstHint(t, rules, kind))
	}
	pictures := map[string][]byte{
		"streets-deal":   r.Board(dealt(streets, 617)),
		"klondike-deal":  r.Board(dealt(engine.Klondike(), 1)),
		"ten-piles":      r.Board(tenPiles()),
		"empty-piles":    r.Board(emptyPiles()),
		"long-waste":     r.Board(fourColour(longWaste())),
		"held-cards":     r.Board(fourColour(heldCards())),
		"hint-run":       hint(engine.Klondike(), engine.Choice.IsRun),
		"hint-home":      hint(engine.Tommy(), func(c engine.Choice) bool { return c.To.IsHome() }),
		"hint-cell":      hint(engine.FreeCell(), engine.Choice.IsToCell),
		"hint-long-draw": hint(assembly, func(c engine.Choice) bool { return c.Move == engine.LongDraw() }),
		"hint-reach":     hint(engine.Klondike3(), engine.Choice.IsReach),
		"hint-take-back": hint(streets, engine.Choice.IsTakeBack),
		"win":            r.Board(wonScene()),
		"help-assembly":  r.Help(Help{assembly, FourColour, english}),
		"help-freecell":  r.Help(Help{engine.FreeCell(), TwoColour, english}),
		"help-klondike3": r.Help(Help{engine.Klondike3(), TwoColour, russian}),
		"help-tommy":     r.Help(Help{engine.Tommy(), TwoColour, english}),
		"stats":          r.Stats(busyStats()),
		"stats-huge":     r.Stats(hugeStats()),
		"review":         r.Review(lostReview()),
		"review-range":   r.Review(Review{Words: russian, Points: points(120, 50, 71)}),
	}
	for _, rules := range games() {
		pictures["tallest-"+rules.Key] = r.Board(tallest(rules))
	}
	for name, got := range pictures {
		t.Run(name, func(t *testing.T) {
			path, gotPath := filepath.Join("testdata", name+".png"), filepath.Join("testdata", name+".got.png")
			if *update {
				write(t, path, got)
			}
			want, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			// Another CPU's rounding may move an edge pixel to the next shade.
			if n := differingPixels(t, got, want, 0); n > 400 || differingPixels(t, got, want, 100) > 8 {
				write(t, gotPath, got)
				t.Fatalf("%d pixels differ from %s: see %s", n, path, gotPath)
			}
			_ = os.Remove(gotPath) // left by an earlier failure, if any
		})
	}
}

func write(t *testing.T, path string, data []byte) {
	t.Helper()
	if err := os.WriteFile(path, data, 0o644); err != nil {
		t.Fatal(err)
	}
}

func decode(t testing.TB, data []byte) image.RGBA64Image {
	t.Helper()
	picture, err := png.Decode(bytes.NewReader(data))
	if err != nil {
		t.Fatal(err)
	}
	return picture.(image.RGBA64Image)
}

// differingPixels counts those in which a channel differs by more than slack in 255.
func differingPixels(t *testing.T, first, second []byte, slack int) (n int) {
	t.Helper()
	if bytes.Equal(first, second) {
		return 0
	}
	a, b := decode(t, first), decode(t, second)
	if a.Bounds() != b.Bounds() {
		return max(a.Bounds().Dy(), b.Bounds().Dy()) * width
	}
	gap := func(u, v uint16) int { return int(max(u, v)-min(u, v)) >> 8 }
	for y := range a.Bounds().Dy() {
		for x := range a.Bounds().Dx() {
			if p, q := a.RGBA64At(x, y), b.RGBA64At(x, y); max(gap(p.R, q.R), gap(p.G, q.G), gap(p.B, q.B)) > slack {
				n++
			}
		}
	}
	return n
}

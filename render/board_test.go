package render

import (
	"fmt"
	"image"
	"slices"
	"testing"

	"solitaire/engine"
)

// inkWatcher remembers where the ink of each index fell.
type inkWatcher struct {
	*frame
	ink      map[int]uint8
	ranks    []engine.Rank
	smallest int
	faults   []string
}

func (w *inkWatcher) putOn(ground colour, a art, at image.Point) {
	area := a.bounds().Add(at)
	if area.Min.X < 0 || area.Max.X > width {
		w.faults = append(w.faults, fmt.Sprintf("a %T hangs over the side", a))
	}
	w.frame.putOn(ground, a, at)
	var ink colour
	switch a := a.(type) {
	case numeral:
		ink, w.ranks, w.smallest = a.ink, append(w.ranks, a.rank), min(w.smallest, a.size)
	case pip:
		if a.size > widestCard*2/5 {
			return // a centrepiece, which badges may cover
		}
		ink = a.ink
	default:
		return
	}
	if !area.In(w.bounds()) {
		w.faults = append(w.faults, "an index is off the table")
		return
	}
	index := w.palette.index[ink]
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for i := y*width + area.Min.X; i < y*width+area.Max.X; i++ {
			if w.pix[i] == index {
				w.ink[i] = index
			}
		}
	}
}

func visibleRanks(b engine.Board) (ranks []engine.Rank) {
	visible := slices.Concat(slices.Concat(b.Piles...), b.Cells, b.Waste, b.StockSeen)
	for _, f := range b.Foundations {
		visible = append(visible, top(f))
	}
	for _, c := range visible {
		if c != engine.NoCard {
			ranks = append(ranks, c.Rank())
		}
	}
	slices.Sort(ranks)
	return ranks
}

// everyHeight cuts a game's tallest pile down to each height, in each role.
func everyHeight(rules engine.Rules) (scenes []Scene) {
	full := tallest(rules)
	p := full.Last[0].To
	for height := 1; height <= len(full.Board.Piles[p]); height++ {
		b := full.Board
		b.Piles, b.Held = slices.Clone(b.Piles), cardSet("TC TD TH TS QH")
		b.Piles[p] = b.Piles[p][:height]
		moved, run := top(b.Piles[p]), b.Piles[p][height-1:]
		if rules.Runs != engine.Singly {
			run = b.Piles[p][height/2:]
		}
		away := &engine.Choice{Move: engine.Move{Card: run[0], To: 1}, From: p, Cards: run}
		home := &engine.Choice{Move: engine.Move{Card: moved, To: 0}, From: p, Cards: []engine.Card{moved}}
		onto := &engine.Choice{Move: engine.Move{To: p}, From: 1}
		scenes = append(scenes, Scene{Board: b, Last: engine.Trace{{Card: moved, From: 1, To: p}}},
			Scene{Board: b, Hint: away}, Scene{Board: b, Hint: away, Mistake: home}, Scene{Board: b, Hint: onto})
	}
	return scenes
}

func TestEveryIndexCanBeRead(t *testing.T) {
	const phoneWidth, leastHeight = 340, 10
	f := New().newFrame(width)
	f.draw(emptyPiles())
	scenes := append(hardScenes(), sample(20)...)
	for _, rules := range games() {
		scenes = append(scenes, everyHeight(rules)...)
	}
	for n, s := range scenes {
		w := &inkWatcher{frame: f, ink: map[int]uint8{}, smallest: width}
		s.layOut(sheet{w, f.renderer.font(), ignore})
		slices.Sort(w.ranks)
		if !slices.Equal(w.ranks, visibleRanks(s.Board)) {
			w.faults = append(w.faults, "the indices are not those of the visible cards")
		}
		if w.smallest*phoneWidth < leastHeight*width {
			w.faults = append(w.faults, fmt.Sprint("an index is only ", w.smallest, " high"))
		}
		for i, ink := range w.ink {
			if f.pix[i] != ink {
				w.faults = append(w.faults, fmt.Sprintf("an index is covered at %d, %d", i%width, i/width))
				break
			}
		}
		if w.faults != nil {
			t.Errorf("scene %d, %s: %q", n, s.Board.Rules.Key, w.faults)
		}
	}
}

// A hint's marks must agree with what the engine then does, and so with the
// marks of the last move.
func TestMarksFollowTheEngine(t *testing.T) {
	kinds := map[string]int{}
	for _, rules := range games() {
		var before Scene
		seen := 0
		for s := range randomPlay(rules, 3) {
			if len(s.Last.Moves()) > 0 {
				kinds[checkMarks(t, before, s)]++
			}
			before = s
			seen++
			if seen == 3000 {
				break
			}
		}
	}
	for _, kind := range []string{"draw", "reach", "home", "cell", "run", "card"} {
		if kinds[kind] == 0 {
			t.Errorf("random play had no %s", kind)
		}
	}
}

func checkMarks(t *testing.T, before, after Scene) (kind string) {
	t.Helper()
	var hinted, last marks
	choice := *before.Hint
	hinted.noteChoice(before.Board, choice, hintColour)
	last.noteLast(after.Board, after.Last)
	if choice.IsDraw() || choice.IsReach() {
		if hinted.stockLit != hintColour || len(hinted.piles[engine.Stock].signs) != 1 {
			t.Fatalf("the stock is not marked for %+v", choice)
		}
		kind = "reach"
	}
	if choice.IsDraw() {
		if sign := hinted.piles[engine.Stock].signs[0]; sign.move != choice.Move {
			t.Fatalf("%v has the sign of %v", choice.Move, sign.move)
		}
		return "draw"
	}
	for _, c := range choice.Cards {
		if hinted.lit[c] != hintColour {
			t.Fatalf("%v is not lit for %+v", c, choice)
		}
		for _, pile := range append([][]engine.Card{after.Board.Cells}, after.Board.Piles...) {
			if slices.Contains(pile, c) && last.lit[c] != lastColour {
				t.Fatalf("%v is not lit after %+v", c, choice)
			}
		}
	}
	i := slices.IndexFunc(after.Last, func(s engine.Step) bool { return !s.Auto && s.Kind() == engine.Moved && s.Card == choice.Card })
	if i >= 0 && hinted.piles[after.Last[i].To].to != hintColour {
		t.Fatalf("%+v was not the marked destination of %+v", after.Last[i], choice)
	}
	switch {
	case kind != "":
		return kind
	case choice.To.IsHome():
		return "home"
	case choice.IsToCell():
		return "cell"
	case choice.IsRun():
		return "run"
	}
	return "card"
}

func TestLastMoveMarks(t *testing.T) {
	drawnHome := Scene{Board: heldCards().Board, Last: engine.Trace{
		{Card: card("9H"), From: engine.Stock, To: engine.Waste},
		{Card: card("9H"), From: engine.Waste, To: engine.Home + 1, Auto: true},
	}}
	for name, test := range map[string]struct {
		scene Scene
		from  []engine.Pile
		lit   string
	}{
		"a deal":       {dealt(engine.Streets(), 1), nil, ""},
		"a move":       {tallest(engine.Streets()), []engine.Pile{1}, "AS"},
		"a shortcut":   {emptyPiles(), []engine.Pile{3}, "TD 9C 8H 7C"},
		"a draw":       {played(engine.Klondike(), 1, "d"), nil, "4H AH"},
		"a draw home":  {drawnHome, []engine.Pile{engine.Stock}, "9H"},
		"a take-back":  {heldCards(), []engine.Pile{engine.Home + 1}, "TS"},
		"into a cell":  {played(engine.FreeCell(), 1, "6S-c"), []engine.Pile{0}, "6S"},
		"a card turns": {played(engine.Tommy(), 1, "JD-2"), []engine.Pile{engine.Waste}, "JD"},
	} {
		var m marks
		m.noteLast(test.scene.Board, test.scene.Last)
		var from []engine.Pile
		for p, mark := range m.piles {
			if mark.from != 0 {
				from = append(from, engine.Pile(p))
			}
		}
		var lit engine.CardSet
		for c, colour := range m.lit {
			if colour != 0 {
				lit = lit.With(engine.Card(c))
			}
		}
		if !slices.Equal(from, test.from) || lit != cardSet(test.lit) {
			t.Errorf("%s: from %v, lit %b", name, from, lit)
		}
	}
}

package render

import (
	"image"
	"slices"

	"solitaire/engine"
)

// Help is the example that a game declares, with a lettered note for each of
// its mechanics and a key to the marks.
type Help struct {
	Rules   engine.Rules
	Colours Colours
	Words   Words
}

// Notes lists the notes that the picture shows, in order.
func (h Help) Notes() []Label {
	r := h.Rules
	var notes []Label
	for _, note := range [...]struct {
		label   Label
		applies bool
	}{
		{noteHomeBySuit, r.BySuit},
		{noteHomeAnySuit, !r.BySuit},
		{noteBuildAnySuit, r.Build == engine.AnySuit},
		{noteBuildOtherColour, r.Build == engine.OtherColour},
		{noteBuildTurned, r.Build == engine.WasteOnly},
		{noteCell, r.Cells > 0},
		{noteFaceDown, r.Staircase},
		{noteStockOnce, r.Stock == engine.OnePass},
		{noteStockAgain, r.Stock == engine.Endless},
		{noteEmptyAny, !r.KingsOnly && r.Build != engine.WasteOnly},
		{noteEmptyKing, r.KingsOnly},
	} {
		if note.applies {
			notes = append(notes, note.label)
		}
	}
	return notes
}

const (
	noteSize  = 30
	noteLeft  = 76
	noteWidth = width - noteLeft - 16
	notesTop  = boardHeight + 14
)

// noteHeight has room for one line or two.
func (h Help) noteHeight(font typeface, note Label) int {
	lines, _ := font.wrap(h.Words(note), noteSize, image.Pt(noteWidth, 0))
	return min(len(lines), 2)*lineHeight(noteSize) + 18
}

func (h Help) height(font typeface) int {
	height := notesTop + keyHeight
	for _, note := range h.Notes() {
		height += h.noteHeight(font, note)
	}
	return height
}

func (h Help) layOut(s sheet) {
	game := h.Rules.ExampleGame()
	t := newTable(s, game.Board(), h.Colours)
	t.marks.noteLast(t.board, game.Last())
	position := game.Position()
	hint, found := t.exampleOfBuilding(position.Choices())
	if found {
		t.marks.noteChoice(t.board, hint, hintColour)
	}
	t.layOut()

	s.fill(image.Rect(0, boardHeight, width, h.height(s.font)), night)
	s.fill(box(0, boardHeight, width, 2), darkGold)
	y := notesTop
	for i, note := range h.Notes() {
		area := box(noteLeft, y, noteWidth, h.noteHeight(s.font, note))
		s.write(h.Words(note), style{noteSize, paper, left}, area.Inset(4))
		var bullet art = callout{'A' + rune(i)}
		if at, shown := t.pointOf(note, hint.To); shown {
			s.put(bullet, at)
		} else {
			bullet = emptySign{h.Rules.KingsOnly}
		}
		s.put(bullet, image.Pt(44, middle(area).Y))
		y = area.Max.Y
	}
	s.key(y, h.Words, entry{swatch{lastColour}, keyLast}, entry{swatch{hintColour}, keyHint}, entry{swatch{wantedPaper}, keyWanted})
}

// exampleOfBuilding picks a move onto a card, if possible clear of the last move's marks.
func (t *table) exampleOfBuilding(choices []engine.Choice) (engine.Choice, bool) {
	builds := slices.DeleteFunc(choices, func(c engine.Choice) bool { return c.Onto == engine.NoCard || c.IsTakeBack() })
	if len(builds) == 0 {
		return engine.Choice{}, false
	}
	clutter := func(c engine.Choice) (n int) {
		for _, m := range [...]mark{t.marks.piles[c.From], t.marks.piles[c.To]} {
			if m.from != 0 || m.to != 0 {
				n += engine.DeckSize
			}
		}
		return n + c.Draws + len(c.Cards) + len(t.board.Piles[c.To])
	}
	return slices.MinFunc(builds, func(a, b engine.Choice) int { return clutter(a) - clutter(b) }), true
}

// pointOf returns where on the board a note's letter goes. Only an empty pile
// may be missing from an example.
func (t *table) pointOf(note Label, builtOn engine.Pile) (at image.Point, shown bool) {
	below := func(place image.Rectangle, gap int) image.Point {
		return image.Pt(middle(place).X, min(place.Max.Y+gap+calloutRadius+4, boardHeight-calloutRadius))
	}
	corner := func(p engine.Pile) image.Point {
		return image.Pt(t.places[p].Min.X+calloutRadius-6, t.places[p].Max.Y-calloutRadius/2)
	}
	switch note {
	case noteHomeBySuit, noteHomeAnySuit:
		return corner(engine.Home), true
	case noteCell:
		return corner(engine.Cell), true
	case noteStockOnce, noteStockAgain:
		return corner(engine.Stock), true
	case noteFaceDown:
		deepest := t.places[slices.Index(t.board.FaceDown, slices.Max(t.board.FaceDown))]
		return image.Pt(middle(deepest).X, deepest.Min.Y+calloutRadius-2), true
	case noteEmptyAny, noteEmptyKing:
		empty := firstEmpty(t.board)
		return below(t.places[max(empty, 0)], 0), empty >= 0
	}
	places, _ := t.spread(builtOn)
	places = slices.Insert(places, 0, t.places[builtOn])
	return below(places[len(places)-1], t.fullStep()), true
}

// firstEmpty returns the leftmost empty numbered pile, or -1.
func firstEmpty(b engine.Board) int {
	return slices.IndexFunc(b.Piles, func(cards []engine.Card) bool { return len(cards) == 0 })
}

const calloutRadius = 23

// callout ties a note to its place on the board.
type callout struct{ letter rune }

func (callout) bounds() image.Rectangle { return square(calloutRadius) }

func (c callout) draw(p pen) {
	p.dot(0, 0, calloutRadius, night)
	p.dot(0, 0, calloutRadius-3, gold)
	p.word(string(c.letter), 0, 0, 30)
	p.paint(night)
}

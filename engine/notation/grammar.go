package notation

import (
	"slices"
	"strconv"
	"strings"

	"solitaire/engine"
)

// The grammar, with filler allowed between any two parts:
//
//	move        = draw | long draw | digit digit | source [link] destination | card run link destination
//	source      = card | [pile] number | waste
//	run         = {["…"] lower card} | number more | more number
//	destination = card | [empty] [pile] number | [pile] empty [pile] | [empty] cell [empty] | home

// typed is a move as a person wrote it. It may name a pile for a card or a card
// for a pile, so only a position can turn it into an engine.Move.
type typed struct {
	from, to spot
	run      engine.CardSet // cards said to lie on the source
	others   int            // how many are said to, or 0
}

// spot is one end of a typed move.
type spot struct {
	kind   kind
	card   engine.Card
	number int // of a pile
}

// String is the move in the characters of the notation alone.
func (t typed) String() string {
	if t.to.kind == draw || t.to.kind == longDraw {
		return t.to.String()
	}
	return t.from.String() + "-" + t.to.String()
}

func (s spot) String() string {
	switch s.kind {
	case card:
		return s.card.Code()
	case pile:
		return strconv.Itoa(s.number)
	}
	return [kinds]string{home: "h", waste: "w", cell: "c", empty: "empty", draw: "d", longDraw: "d+"}[s.kind]
}

// separators may stand between moves.
const separators = " ,.)"

// parser finds the readings of a text.
type parser struct {
	scanner
	rules engine.Mechanics
	// moves has, for each offset that whole moves lead to, the moves that can come
	// next, the longest first.
	moves map[int][]found[typed]
}

// parse finds every way of reading moves from the start of the text.
func (r *Reader) parse(text foldedText, rules engine.Mechanics, lenient bool) *parser {
	p := &parser{scanner{Reader: r, foldedText: text, lenient: lenient}, rules, map[int][]found[typed]{}}
	for waiting := []int{0}; len(waiting) > 0; waiting = waiting[1:] {
		at := waiting[0]
		if _, done := p.moves[at]; done {
			continue
		}
		p.moves[at] = p.movesAfter(at)
		for _, move := range p.moves[at] {
			waiting = append(waiting, move.end)
		}
	}
	return p
}

// startsAfter returns the offsets at which a move may begin after the one before.
func (p *parser) startsAfter(at int) (offsets []int) {
	at = p.past(at, separators)
	if strings.HasPrefix(p.text, "- ") && strings.HasPrefix(p.text[at:], "- ") {
		at++ // a list with dashes for bullets
	}
	for _, at := range p.skip(at, filler) {
		offsets = append(offsets, p.past(at, separators))
	}
	return offsets
}

func (p *parser) movesAfter(at int) (moves []found[typed]) {
	for _, at := range p.startsAfter(at) {
		for _, move := range slices.Concat(p.draws(at), p.pilePairs(at), p.transfers(at)) {
			endsWord := move.end == len(p.text) || p.past(move.end, separators) > move.end
			if endsWord && !slices.Contains(moves, move) {
				moves = append(moves, move)
			}
		}
	}
	slices.SortStableFunc(moves, func(a, b found[typed]) int { return b.end - a.end })
	return moves
}

// draws takes "draw ⏩" as one long draw, never as a draw and then a long one.
func (p *parser) draws(at int) (moves []found[typed]) {
	long := p.phrasesAt(at, longDraw)
	for _, d := range p.phrasesAt(at, draw) {
		if marked := p.past(d.end, " "); strings.HasPrefix(p.text[marked:], "+") {
			long = append(long, found[int]{end: marked + 1})
		}
		moves = append(moves, found[typed]{typed{to: spot{kind: draw}}, d.end})
	}
	if len(long) == 0 {
		return moves
	}
	longest := slices.MaxFunc(long, func(a, b found[int]) int { return a.end - b.end })
	return []found[typed]{{typed{to: spot{kind: longDraw}}, longest.end}}
}

// pilePairs reads "47" as pile 4 to pile 7.
func (p *parser) pilePairs(at int) []found[typed] {
	n, ok := p.numberAt(at)
	if !ok || n.end != at+2 || n.value < 10 || n.value%10 == 0 {
		return nil
	}
	return []found[typed]{{typed{from: spot{kind: pile, number: n.value / 10}, to: spot{kind: pile, number: n.value % 10}}, n.end}}
}

func (p *parser) transfers(at int) (moves []found[typed]) {
	for _, source := range p.sources(at) {
		move := source.value
		linked := p.after(source.end, link)
		for _, at := range p.skip(source.end, filler, link) {
			for _, to := range p.destinations(at) {
				move.to = to.value
				if slices.Contains(linked, at) || p.standsUnlinked(move) {
					moves = append(moves, found[typed]{move, to.end})
				}
			}
		}
	}
	return moves
}

// standsUnlinked reports whether a move needs no dash or "to". Without one, "3c"
// is a card in a game that has no cells, and "10h" is always a card.
func (p *parser) standsUnlinked(t typed) bool {
	switch {
	case t.run != 0 || t.others > 0 || max(t.from.number, t.to.number) > int(min(p.rules.Piles, 9)):
		return false
	case t.from.kind == pile && t.to.kind == cell:
		return p.rules.Cells > 0
	}
	return true
}

func (p *parser) sources(at int) (sources []found[typed]) {
	for _, from := range slices.Concat(p.numberedPiles(at), p.places(at, waste)) {
		sources = append(sources, found[typed]{typed{from: from.value}, from.end})
	}
	for _, c := range p.cardsAt(at) {
		foot := typed{from: spot{kind: card, card: c.value}}
		sources = slices.Concat(sources, p.namedRuns(foot, c), p.countedRuns(foot, c.end))
	}
	return sources
}

// namedRuns returns the run so far, which ends with last, and its extensions by lower cards.
func (p *parser) namedRuns(run typed, last found[engine.Card]) []found[typed] {
	runs, at := []found[typed]{{run, last.end}}, p.past(last.end, " ")
	if strings.HasPrefix(p.text[at:], "..") {
		at = p.past(at, ".")
	}
	var taken []found[engine.Card]
	for _, at := range p.skip(at, filler) {
		for _, c := range p.cardsAt(at) {
			if c.value.Rank() < last.value.Rank() && !slices.Contains(taken, c) {
				taken = append(taken, c)
				runs = append(runs, p.namedRuns(typed{from: run.from, run: run.run.With(c.value)}, c)...)
			}
		}
	}
	return runs
}

// countedRuns reads "and 3 more", in whatever order a language has it.
func (p *parser) countedRuns(run typed, at int) (runs []found[typed]) {
	marked := p.after(at, more)
	for _, at := range p.skip(at, filler, more) {
		n, ok := p.numberAt(at)
		if !ok {
			continue
		}
		run.others = n.value
		if slices.Contains(marked, at) {
			runs = append(runs, found[typed]{run, n.end})
		}
		for _, word := range p.next(n.end, more) {
			runs = append(runs, found[typed]{run, word.end})
		}
	}
	return runs
}

func (p *parser) destinations(at int) []found[spot] {
	spots := slices.Concat(p.numberedPiles(at), p.places(at, home), p.places(at, cell), p.places(at, empty))
	for _, c := range p.cardsAt(at) {
		spots = append(spots, found[spot]{spot{kind: card, card: c.value}, c.end})
	}
	// Languages put "empty" before or after its noun.
	for _, form := range [...]struct{ first, second, means kind }{{empty, pile, empty}, {pile, empty, empty}, {empty, cell, cell}, {cell, empty, cell}} {
		for _, first := range p.phrasesAt(at, form.first) {
			for _, second := range p.next(first.end, form.second) {
				spots = append(spots, found[spot]{spot{kind: form.means}, second.end})
			}
		}
	}
	for _, s := range spots {
		if s.value.kind == empty {
			spots = append(spots, p.numberedPiles(p.past(s.end, " "))...)
		}
	}
	return spots
}

func (p *parser) places(at int, k kind) (spots []found[spot]) {
	for _, match := range p.phrasesAt(at, k) {
		spots = append(spots, found[spot]{spot{kind: k}, match.end})
	}
	return spots
}

func (p *parser) numberedPiles(at int) (spots []found[spot]) {
	starts := []int{at}
	for _, word := range p.phrasesAt(at, pile) {
		starts = append(starts, p.skip(word.end, filler)...)
	}
	for _, at := range starts {
		if n, ok := p.numberAt(at); ok {
			spots = append(spots, found[spot]{spot{kind: pile, number: n.value}, n.end})
		}
	}
	return spots
}

package notation

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"solitaire/engine"
)

// Completion is how typed text could go on. It is empty if the text cannot be played.
type Completion struct {
	// Played is the whole moves so far, up to the first that shows an unseen card.
	Played []engine.Choice
	// Unchecked is the whole moves after that one, in notation. Whether they are
	// legal would give the card away.
	Unchecked string
	Typed     string          // Played and Unchecked together, in notation
	Next      []engine.Choice // the presses that could follow and fit an unfinished move
	Whole     bool            // there is no unfinished move
}

// Complete suggests how text could go on in a game, which it leaves as it is.
func (r *Reader) Complete(g *engine.Game, text string) Completion {
	folded := foldWords(text)
	for _, lenient := range [...]bool{false, true} {
		p := r.parse(folded, g.Rules.Mechanics, lenient)
		// The unfinished move may itself look like whole ones, as "J♥ 10♣ 9♦" does.
		const mostCuts = 8
		cuts := p.boundaries()
		for _, cut := range cuts[:min(len(cuts), mostCuts)] {
			if c, ok := p.complete(g.Clone(), cut); ok {
				return c
			}
		}
	}
	return Completion{}
}

// complete takes the text before cut as whole moves, and the rest as unfinished.
func (p *parser) complete(g *engine.Game, cut int) (c Completion, ok bool) {
	play := newPlayer(g, p.script(func(at int) bool { return at == cut }))
	position := g.Position()
	unseen := position.Unseen()
	for play.hasMore() && position.Unseen() == unseen && !g.Won() {
		if _, err := play.next(); err != nil {
			return c, false
		}
		position = g.Position()
	}
	var unchecked []string
	for ; play.hasMore(); play.at = play.likeliest().end {
		unchecked = append(unchecked, play.likeliest().value.String())
	}
	c.Played, c.Unchecked = play.played, strings.Join(unchecked, " ")
	c.Typed = strings.TrimSpace(printed(c.Played) + " " + c.Unchecked)
	c.Whole = p.past(cut, separators) == len(p.text)
	if position.Unseen() != unseen {
		return c, true
	}
	c.Next = slices.DeleteFunc(position.Choices(), func(choice engine.Choice) bool { return !c.Whole && !p.fits(cut, choice) })
	return c, c.Whole || len(c.Next) > 0 || p.isEnd(cut) && cut > 0
}

// fits reports whether the text after cut is the beginning of a way to say choice.
func (p *parser) fits(cut int, choice engine.Choice) bool {
	for _, at := range p.startsAfter(cut) {
		for _, parts := range p.spellings(choice) {
			if at < len(p.text) && p.begins(at, parts) {
				return true
			}
		}
	}
	return false
}

// spelling is the parts of a move in order, each with the phrases that say it.
type spelling [][]string

func (p *parser) spellings(c engine.Choice) (all []spelling) {
	switch c.Move {
	case engine.Draw():
		return []spelling{{p.texts(draw, 0)}}
	case engine.LongDraw():
		return []spelling{{p.texts(longDraw, 0)}, {p.texts(draw, 0), {"+"}}}
	}
	sources := []spelling{p.spell(c.Card), p.spellSuitFirst(c.Card), p.spell(c.Cards...)}
	if c.From.IsNumbered() {
		sources = append(sources, p.spellPile(c.From)...)
	} else if c.From == engine.Waste && !c.IsReach() {
		sources = append(sources, spelling{p.texts(waste, 0)})
	}
	var destinations []spelling
	switch {
	case c.To == engine.Home:
		destinations = []spelling{{p.texts(home, 0)}}
	case c.IsToCell():
		destinations = []spelling{{p.texts(cell, 0)}}
	case c.IsToEmpty():
		destinations = append(p.spellPile(c.To), spelling{p.texts(empty, 0), p.texts(pile, 0)}, spelling{p.texts(pile, 0), p.texts(empty, 0)})
	default:
		destinations = append(p.spellPile(c.To), p.spell(c.Onto), p.spellSuitFirst(c.Onto))
	}
	for _, source := range sources {
		for _, destination := range destinations {
			all = append(all, slices.Concat(source, destination))
		}
	}
	return all
}

func (p *parser) spell(cards ...engine.Card) (parts spelling) {
	for _, c := range cards {
		parts = append(parts, p.texts(rank, int(c.Rank())), append(p.texts(suit, int(c.Suit())), p.texts(suitLetter, int(c.Suit()))...))
	}
	return parts
}

// spellSuitFirst fits no text in a language that names the rank first.
func (p *parser) spellSuitFirst(c engine.Card) spelling {
	return spelling{p.texts(leadingSuit, int(c.Suit())), p.texts(rank, int(c.Rank()))}
}

func (p *parser) spellPile(numbered engine.Pile) []spelling {
	number := []string{strconv.Itoa(numbered.Number())}
	return []spelling{{number}, {p.texts(pile, 0), number}}
}

func (r *Reader) texts(k kind, value int) (texts []string) {
	for _, p := range r.phrases[k] {
		if p.value == value {
			texts = append(texts, p.text)
		}
	}
	return texts
}

// begins reports whether the text from an offset to its end could grow into parts.
func (p *parser) begins(at int, parts spelling) bool {
	if len(parts) == 0 {
		return false
	}
	if p.endsWithin(at, parts[0]) {
		return true
	}
	for _, text := range parts[0] {
		if !strings.HasPrefix(p.text[at:], text) {
			continue
		}
		for _, next := range p.skip(at+len(text), filler, link) {
			apart := !p.splits(next, unicode.IsLetter)
			if apart && (p.endsWithin(next, p.texts(filler, 0)) || p.endsWithin(next, p.texts(link, 0))) || p.begins(next, parts[1:]) {
				return true
			}
		}
	}
	return false
}

// endsWithin reports whether all the text after an offset is the start of one of the phrases.
func (p *parser) endsWithin(at int, texts []string) bool {
	return slices.ContainsFunc(texts, func(text string) bool { return strings.HasPrefix(text, p.text[at:]) })
}

package words

import (
	"errors"
	"slices"
	"strings"

	"solitaire/engine"
	"solitaire/engine/notation"
)

// newReader understands all that the language's Voice says, and the other
// phrases under "typed.".
func (l *Language) newReader() *notation.Reader {
	v := notation.Vocabulary{
		Home:     append(l.items("typed.home"), l.Say("move.home")),
		Cell:     append(l.items("typed.cell"), l.Say("move.cell")),
		Empty:    append(l.items("typed.empty"), l.Say("move.empty")),
		Draw:     append(l.items("typed.draw"), l.Say("move.draw")),
		LongDraw: []string{l.Say("move.long_draw")},
		Waste:    l.items("typed.waste"),
		Pile:     l.items("typed.pile"),
		To:       l.items("typed.to"),
		More:     l.items("typed.more"),
		Filler:   l.items("typed.filler"),
	}
	name := l.Say("card.name")
	v.SuitFirst = strings.Index(name, "{{suit}}") < strings.Index(name, "{{rank}}")
	for _, ranks := range [][]string{l.items("card.ranks"), l.items("card.ranks_onto"), l.items("typed.ranks")} {
		for i, synonyms := range ranks {
			v.Ranks[i] = append(v.Ranks[i], strings.Split(synonyms, "/")...)
		}
	}
	for _, suits := range [][]string{l.items("card.suits"), l.items("typed.suits")} {
		for i, synonyms := range suits {
			v.Suits[i] = append(v.Suits[i], strings.Split(synonyms, "/")...)
		}
	}
	return notation.New(v)
}

// Reader reads typed moves in one language, or else in any of the others: a
// shared board may not be in the player's own.
type Reader []*Language

// Reader returns a Reader that tries a language first.
func (c *Catalogue) Reader(first *Language) Reader {
	others := slices.DeleteFunc(slices.Clone(c.languages), func(l *Language) bool { return l == first })
	return append(Reader{first}, others...)
}

// Play is notation.Reader's Play, in the first language that understands the text.
func (r Reader) Play(g *engine.Game, text string, pressed func() error) (presses int, err error) {
	for _, l := range r {
		presses, playErr := l.reader().Play(g, text, pressed)
		if _, unknown := errors.AsType[*notation.NotUnderstood](playErr); !unknown {
			return presses, playErr
		}
		if err == nil {
			err = playErr
		}
	}
	return 0, err
}

// Complete is notation.Reader's Complete, in the first language.
func (r Reader) Complete(g *engine.Game, text string) notation.Completion {
	return r[0].reader().Complete(g, text)
}

// Illegal says why the engine or the notation refused a move, if it is one of theirs.
func (v Voice) Illegal(err error) (text string, ok bool) {
	if refusal, ok := errors.AsType[engine.Refusal](err); ok {
		return v.Refusal(refusal), true
	}
	if two, ok := errors.AsType[*notation.Ambiguous](err); ok {
		return v.Say("typed.ambiguous", "first", v.Moves(two.Readings[0]), "second", v.Moves(two.Readings[1])), true
	}
	return "", false
}

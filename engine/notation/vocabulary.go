// Package notation reads moves as people type them: the printed notation, the
// labels of buttons, and words in any language that has a Vocabulary.
//
// Text can have several readings, and the position decides between them. Nothing
// is guessed: two legal readings are refused. No answer depends on an unseen card
// that has not been played into view.
package notation

import (
	"slices"
	"strings"

	"solitaire/engine"
)

// Vocabulary is one language's ways of saying the parts of a move. A phrase may
// have several words, and its letter case and accents do not matter.
type Vocabulary struct {
	Ranks [engine.King][]string // the ace first
	Suits [4][]string           // clubs, diamonds, hearts, spades
	// SuitFirst lets a suit's name also come before the rank, as in German "Herz-Dame".
	SuitFirst bool

	Home, Waste, Cell, Empty, Pile []string
	Draw, LongDraw                 []string

	To     []string // between a card and where it goes: "to", "on"
	More   []string // beside the count of a run's further cards: "and 3 more"
	Filler []string // words that say nothing: "of", "the", "then"
}

// builtIn is the part of the notation that is understood in every language.
func builtIn() Vocabulary {
	v := Vocabulary{
		Home: []string{"home"}, Waste: []string{"waste"}, Cell: []string{"cell"}, Empty: []string{"empty"},
		Draw: []string{"d", "draw"}, LongDraw: []string{"⏩"}, To: []string{"→", "to", "onto"},
	}
	for suit := range v.Suits {
		v.Suits[suit] = []string{engine.Suit(suit).String()}
	}
	return v
}

// kind is the part of a move that a phrase stands for.
type kind uint8

const (
	card kind = iota // a rank and then a suit
	rank
	suit
	suitLetter  // which, unlike a suit's name, is never apart from its rank
	leadingSuit // a suit's name before its rank
	home
	waste
	cell
	empty
	pile
	draw
	longDraw
	link
	more
	filler
	kinds
)

type phrase struct {
	text  string // folded
	value int    // a rank or a suit
	// letter marks the notation's letters, which may touch others, as in "tcjd".
	letter bool
	// clashes marks a phrase that also spells something in the notation, such as
	// Portuguese "às". It counts only in text that makes no sense without it.
	clashes bool
}

// Reader reads typed moves. It is safe for concurrent use.
type Reader struct{ phrases [kinds][]phrase }

// New returns a Reader of the notation and of those languages.
func New(vocabularies ...Vocabulary) *Reader {
	r := &Reader{}
	for c := engine.NewCard(engine.Ace, engine.Clubs); c < engine.CardLimit; c++ {
		code := fold(c.Code())
		r.add(rank, phrase{text: code[:1], value: int(c.Rank()), letter: true})
		r.add(rank, phrase{text: fold(c.Rank().String()), value: int(c.Rank()), letter: true})
		r.add(suitLetter, phrase{text: code[1:], value: int(c.Suit()), letter: true})
	}
	r.add(home, phrase{text: "h", letter: true})
	r.add(home, phrase{text: "f", letter: true})
	r.add(cell, phrase{text: "c", letter: true})
	r.add(waste, phrase{text: "w", letter: true})
	for _, v := range append([]Vocabulary{builtIn()}, vocabularies...) {
		r.learn(v)
	}
	return r
}

func (r *Reader) learn(v Vocabulary) {
	for i, texts := range v.Ranks {
		r.addWords(rank, i+1, texts)
	}
	for i, texts := range v.Suits {
		r.addWords(suit, i, texts)
		if v.SuitFirst {
			r.addWords(leadingSuit, i, texts)
		}
	}
	for k, texts := range [kinds][]string{
		home: v.Home, waste: v.Waste, cell: v.Cell, empty: v.Empty, pile: v.Pile,
		draw: v.Draw, longDraw: v.LongDraw, link: v.To, more: v.More, filler: v.Filler,
	} {
		r.addWords(kind(k), 0, texts)
	}
}

func (r *Reader) addWords(k kind, value int, texts []string) {
	for _, text := range texts {
		text = fold(text)
		if text == "" || k == suit && r.knows(suitLetter, text) {
			continue
		}
		_, isCard := engine.ParseCard(strings.ToUpper(text))
		isPlace := len(text) == 1 && strings.Contains("cdfhw", text)
		r.add(k, phrase{text: text, value: value, clashes: (isCard || isPlace) && k != rank && k != draw})
	}
}

// add keeps the first meaning of a phrase, and so the notation's.
func (r *Reader) add(k kind, p phrase) {
	if !r.knows(k, p.text) {
		r.phrases[k] = append(r.phrases[k], p)
	}
}

func (r *Reader) knows(k kind, text string) bool {
	return slices.ContainsFunc(r.phrases[k], func(p phrase) bool { return p.text == text })
}

package notation

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"solitaire/engine"
)

// scanner finds phrases in folded text. Since a word can have several meanings,
// each of its methods returns every way of going on from an offset.
type scanner struct {
	*Reader
	foldedText
	lenient  bool // phrases that clash with the notation count
	furthest int  // the end of the last thing recognised
}

// found is something recognised, and the offset after it.
type found[T any] struct {
	value T
	end   int
}

// phrasesAt returns the phrases of one kind that begin at an offset.
func (s *scanner) phrasesAt(at int, k kind) (matches []found[int]) {
	for _, p := range s.phrases[k] {
		end := at + len(p.text)
		if !strings.HasPrefix(s.text[at:], p.text) || p.clashes && !s.lenient {
			continue
		}
		if s.splits(end, unicode.IsDigit) || !p.letter && (s.splits(at, unicode.IsLetter) || s.splits(end, unicode.IsLetter)) {
			continue
		}
		matches, s.furthest = append(matches, found[int]{p.value, end}), max(s.furthest, end)
	}
	return matches
}

// splits reports whether an offset falls between two letters, or two digits.
func (s *scanner) splits(at int, is func(rune) bool) bool {
	before, _ := utf8.DecodeLastRuneInString(s.text[:at])
	after, _ := utf8.DecodeRuneInString(s.text[at:])
	return is(before) && is(after)
}

// past returns the offset after any of those characters.
func (s *scanner) past(at int, characters string) int {
	return len(s.text) - len(strings.TrimLeft(s.text[at:], characters))
}

// maxSkipped is the most idle phrases in a row. It bounds the work for any text.
const maxSkipped = 6

// skip returns the offsets after spaces and any number of phrases of those kinds.
func (s *scanner) skip(at int, idle ...kind) []int {
	offsets := []int{s.past(at, " ")}
	for i := 0; i < min(len(offsets), maxSkipped); i++ {
		for _, k := range idle {
			for _, match := range s.phrasesAt(offsets[i], k) {
				if next := s.past(match.end, " "); !slices.Contains(offsets, next) {
					offsets = append(offsets, next)
				}
			}
		}
	}
	return offsets
}

// next returns the phrases of one kind that follow after any filler.
func (s *scanner) next(at int, k kind) (matches []found[int]) {
	for _, at := range s.skip(at, filler) {
		matches = append(matches, s.phrasesAt(at, k)...)
	}
	return matches
}

// after returns the offsets beyond at least one phrase of a kind, and any filler.
func (s *scanner) after(at int, k kind) (offsets []int) {
	for _, match := range s.next(at, k) {
		offsets = append(offsets, s.skip(match.end, filler, k)...)
	}
	return offsets
}

// numberAt returns the number that begins at an offset, if it could count cards or piles.
func (s *scanner) numberAt(at int) (found[int], bool) {
	end := s.past(at, "0123456789")
	n, err := strconv.ParseUint(s.text[at:end], 10, 8)
	if err != nil || n == 0 {
		return found[int]{}, false
	}
	s.furthest = max(s.furthest, end)
	return found[int]{int(n), end}, true
}

// cardsAt returns the cards that begin at an offset: "th", "10 ♥", "ten of hearts", "Herz-10".
func (s *scanner) cardsAt(at int) (cards []found[engine.Card]) {
	for _, r := range s.phrasesAt(at, rank) {
		for _, u := range append(s.phrasesAt(r.end, suitLetter), s.next(r.end, suit)...) {
			cards = append(cards, found[engine.Card]{engine.NewCard(engine.Rank(r.value), engine.Suit(u.value)), u.end})
		}
	}
	for _, u := range s.phrasesAt(at, leadingSuit) {
		for _, r := range s.phrasesAt(s.past(u.end, " -"), rank) {
			cards = append(cards, found[engine.Card]{engine.NewCard(engine.Rank(r.value), engine.Suit(u.value)), r.end})
		}
	}
	return cards
}

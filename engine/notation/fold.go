package notation

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/cases"
	"golang.org/x/text/runes"
	"golang.org/x/text/transform"
	"golang.org/x/text/unicode/norm"
)

// fold gives text in small letters without accents or wide forms, with single
// spaces and one spelling for each sign.
func fold(text string) string {
	invisible := runes.Predicate(func(r rune) bool { return unicode.In(r, unicode.M, unicode.Cf) })
	text, _, _ = transform.String(transform.Chain(norm.NFKD, runes.Remove(invisible), cases.Fold(), runes.Map(plainSign)), text)
	return strings.Join(strings.Fields(dashes.ReplaceAllString(text, "-")), " ")
}

var dashes = regexp.MustCompile(`--+`)

func plainSign(r rune) rune {
	if unicode.In(r, unicode.Pd) {
		return '-'
	}
	// Each of these lists a sign, then those that stand for it.
	for _, alike := range [...]string{"-−=>→⇒⟶➡➔➜", ",;!?•·、。", "+⏩", "♣♧", "♦♢", "♥♡❤", "♠♤", " `|*_~:\"'‘’“”„«»([]¡¿"} {
		if strings.ContainsRune(alike, r) {
			return []rune(alike)[0]
		}
	}
	return r
}

// foldedText remembers what the person wrote for each of its words.
type foldedText struct {
	text     string
	starts   []int
	original []string
}

func foldWords(text string) (f foldedText) {
	original := strings.Fields(text)
	words := make([]string, len(original))
	for i, word := range original {
		words[i] = fold(word)
	}
	dropNumbering(words)
	var joined strings.Builder
	for i, word := range words {
		if word == "" {
			continue
		}
		if joined.Len() > 0 {
			joined.WriteByte(' ')
		}
		f.starts, f.original = append(f.starts, joined.Len()), append(f.original, original[i])
		joined.WriteString(word)
	}
	f.text = joined.String()
	return f
}

// wordAt returns the word, as written, in which an offset falls.
func (f foldedText) wordAt(offset int) string {
	after, _ := slices.BinarySearch(f.starts, offset+1)
	return f.original[after-1]
}

var itemNumber = regexp.MustCompile(`^(\d+)[.)]([^.]|$)`)

// dropNumbering turns the numbers of a list, as in "1. 47 2. 57", into commas.
// Two digits are also a move, so they open a list only if the next number follows.
func dropNumbering(words []string) {
	numberOf := func(word string) int {
		match := itemNumber.FindStringSubmatch(word)
		if match == nil {
			return 0
		}
		n, _ := strconv.Atoi(match[1])
		return n
	}
	first := slices.IndexFunc(words, func(word string) bool { return word != "" })
	if first < 0 {
		return
	}
	next := numberOf(words[first])
	if next == 0 || next > 9 && !slices.ContainsFunc(words, func(word string) bool { return numberOf(word) == next+1 }) {
		return
	}
	for i, word := range words {
		if numberOf(word) == next {
			words[i] = itemNumber.ReplaceAllString(word, ",$2")
			next++
		}
	}
}

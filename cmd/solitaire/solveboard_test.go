package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"solitaire/engine"
)

const freeCellOne = `JD KD 2S 4C 3S 6D 6S
2D KC KS 5C TD 8S 9C
9H 9S 9D TS 4S 8D 2H
JC 5S QD QH TH QS 6H
5D AD JS 4H 8H 6C
7H QC AS AC 2C 3D
7C KH AH 4D JH 8C
5H 3H 3C 7S 7D TC
`

func TestABoardReadsAsItsDeal(t *testing.T) {
	withColons := ": " + strings.ReplaceAll(strings.TrimSpace(freeCellOne), "\n", "\n: ")
	for name, text := range map[string]string{
		"plain":        freeCellOne,
		"a solution":   "-=-=-=-=-\n\nFoundations: H-0 C-0 D-0 S-0 \nFreecells:   \n" + withColons + "\n\n\n=======\n\nMove a card",
		"from Windows": "\ufeff" + strings.NewReplacer("\n", "\r\n", "T", "10").Replace(freeCellOne),
		"UTF-16":       must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(freeCellOne)),
		"by hand":      "\nfc: - - - -\n\n" + strings.ToLower(freeCellOne) + "\n\n",
	} {
		if p, err := readBoard(engine.FreeCell(), strings.NewReader(text)); err != nil || p != engine.FreeCell().Deal(engine.NumberedDeck(1)) {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestABoardCanHideCards(t *testing.T) {
	dealt := engine.Klondike().Deal(engine.NumberedDeck(5))
	text := "Talon:"
	for _, c := range slices.Backward(dealt.Cards(engine.Stock)) {
		text += " " + c.Code()
	}
	for pile := range dealt.Piles() {
		text += "\n"
		for _, c := range dealt.Cards(pile) {
			if c == dealt.Top(pile) {
				text += c.Code()
			} else {
				text += "<" + c.Code() + "> "
			}
		}
	}
	if p, err := readBoard(engine.Klondike(), strings.NewReader(text)); err != nil || p != dealt {
		t.Errorf("%s: %v", text, err)
	}
}

func TestABoardMustBeOneThatPlayCouldReach(t *testing.T) {
	const home = "Foundations: H-J C-K D-K S-Q\n"
	for _, c := range []struct {
		rules      engine.Rules
		text, want string
	}{
		{engine.Streets(), strings.Replace(freeCellOne, "6S\n2D", "6S 2D\n", 1), "put 2D on 6S in pile 1"},
		{engine.Assembly(), home + "QH KH KS", "put KH on QH"},
		{engine.Klondike(), home + "<KS> KH\nQH", "more cards face down"},
		{engine.Klondike(), "Talon: " + strings.ReplaceAll(freeCellOne, "\n", " "), "a deal leaves only 24"},
	} {
		if _, err := readBoard(c.rules, strings.NewReader(c.text)); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %q", c.rules.Key, err, c.want)
		}
	}
}

func TestSolveABoard(t *testing.T) {
	const home = "Foundations: H-J C-K D-K S-Q\n"
	for text, want := range map[string]string{
		home + "Freecells: KS\n\nKH\n\nQH": "FreeCell, this board: winnable in 1 moves:",
		"Founds: H-K C-K D-K S-K":          "winnable in 0 moves",
		"":                                 "is not a board of FreeCell: it is empty",
		home + "QH KH":                     "KS is missing",
		home + "QH KH KS\nKH":              "KH appears twice",
		home + "QH KH\nKX":                 `line 3: "KX" is not a card`,
		"Foundations: H-14":                `line 1: "H-14" is not a foundation`,
		"Stock: 7H":                        `"STOCK" is not Foundations`,
		home + "Talon: KS KH QH":           "no stock",
		home + "<KS> KH QH":                "pile 1 cannot have 1 of its cards face down",
		"FC: 2C 3C 4C 5C 6C":               "4 cells, not 5",
		strings.ReplaceAll(freeCellOne, " TC\n", "\nTC"): "8 piles, not 9",
	} {
		file := filepath.Join(t.TempDir(), "board.txt")
		check(os.WriteFile(file, []byte(text), 0o600))
		got := runWith(nil, "solve", "freecell", "--board", file, "--time", "1m")
		if !strings.Contains(got.stdout+got.stderr, want) || (got.code == 0) != strings.Contains(want, "winnable") {
			t.Errorf("%q: got %+v, want %q", text, got, want)
		}
	}
}

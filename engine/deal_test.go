package engine

import (
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
)

func codes(cards []Card) string {
	words := make([]string, len(cards))
	for i, c := range cards {
		words[i] = c.Code()
	}
	return strings.Join(words, " ")
}

func readTable(t *testing.T, name string) string {
	t.Helper()
	data, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return strings.TrimSpace(string(data))
}

func TestLayoutsMatchFreecellSolver(t *testing.T) {
	for block := range strings.SplitSeq(readTable(t, "deals.txt"), "\n\n") {
		lines := strings.Split(block, "\n")
		number, err := strconv.Atoi(strings.TrimPrefix(lines[0], "deal "))
		if err != nil {
			t.Fatal(err)
		}
		for i, pile := range NewGame(Streets(), NumberedDeck(number)).Board().Piles {
			if got := codes(pile); got != lines[i+1] {
				t.Errorf("deal %d pile %d = %s, want %s", number, i+1, got, lines[i+1])
			}
		}
	}
}

func TestDealOne(t *testing.T) {
	for _, c := range []struct {
		rules              Rules
		moves, tops, waste string
		stock, faceDown    int
	}{
		{Assembly(), "d d d", "JD 2D 9H JC", "5D 7H 7C", 45, 0},
		{Klondike(), "", "JD 5H QC 9D AH 5C QH", "", 24, 21},
		{Klondike3(), "d", "JD 5H QC 9D QD 5C QH", "4H AC 4D", 21, 20},
		{Tommy(), "", "", "JD", 51, 0},
	} {
		g := NewGame(c.rules, NumberedDeck(1))
		playAll(t, g, c.moves)
		b, faceDown := g.Board(), 0
		for _, n := range b.FaceDown {
			faceDown += n
		}
		if tops := codes(slices.Concat(b.Piles...)); tops != c.tops || codes(b.Waste) != c.waste || b.Stock != c.stock || faceDown != c.faceDown {
			t.Errorf("%s shows %s / %s, with %d in stock and %d face down", c.rules.Key, tops, codes(b.Waste), b.Stock, faceDown)
		}
	}
}

func TestArrangeChecksTheCards(t *testing.T) {
	dealt := Streets().Deal(NumberedDeck(1))
	for want, change := range map[string]func(*Setup){
		"":                      func(*Setup) {},
		"8 piles, not 7":        func(s *Setup) { s.Piles = s.Piles[1:] },
		"0 cells, not 1":        func(s *Setup) { s.Cells = s.Piles[0][:1] },
		"no stock":              func(s *Setup) { s.Waste = s.Piles[0] },
		"face down":             func(s *Setup) { s.FaceDown = []int{1} },
		"JD is missing":         func(s *Setup) { s.Piles[0] = s.Piles[0][1:] },
		"JD appears twice":      func(s *Setup) { s.Piles[1][0] = s.Piles[0][0] },
		"JD is out of place on": func(s *Setup) { s.Piles[0], s.Foundations[1] = s.Piles[0][1:], s.Piles[0][:1] },
	} {
		s := Setup{Piles: Streets().Board(dealt).Piles}
		change(&s)
		p, err := Streets().Arrange(s)
		if want == "" && p != dealt || want != "" && (err == nil || !strings.Contains(err.Error(), want)) {
			t.Errorf("%q: got %v", want, err)
		}
	}
}

type knownWin struct {
	rules Rules
	deal  int
	moves []Move
}

func knownWins(t *testing.T) (wins []knownWin) {
	t.Helper()
	for _, row := range strings.Split(readTable(t, "wins.tsv"), "\n")[1:] {
		fields := strings.Split(row, "\t")
		rules, found := FindRules(fields[0])
		deal, _ := strconv.Atoi(fields[1])
		moves, err := ParseMoves(fields[2])
		if !found || err != nil {
			t.Fatalf("%s: %v", row, err)
		}
		wins = append(wins, knownWin{rules, deal, moves})
	}
	return wins
}

func TestKnownLinesWin(t *testing.T) {
	for _, win := range knownWins(t) {
		g := NewGame(win.rules, NumberedDeck(win.deal))
		for i, m := range win.moves {
			if err := g.Play(m); err != nil {
				t.Fatalf("%s %d: move %d, %v: %v", win.rules.Key, win.deal, i+1, m, err)
			}
		}
		if !g.Won() {
			t.Errorf("%s %d is not won", win.rules.Key, win.deal)
		}
	}
}

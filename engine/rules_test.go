package engine

import (
	"errors"
	"slices"
	"strings"
	"testing"
)

func cardOf(t *testing.T, code string) Card {
	t.Helper()
	c, ok := ParseCard(code)
	if !ok {
		t.Fatalf("%q is not a card", code)
	}
	return c
}

// gameAt builds a game from lists split by "|", each from the bottom up. A list is
// the next numbered pile, with "?" before each face-down card, unless it starts
// with "home:" (top cards), "cells:", "waste:", "stock:" or "seen:" (a seen stock).
func gameAt(t *testing.T, rules Rules, layout string) *Game {
	t.Helper()
	var s Setup
	for list := range strings.SplitSeq(layout, "|") {
		name, codes, named := strings.Cut(list, ":")
		if !named {
			name, codes = "", list
		}
		var cards []Card
		for code := range strings.FieldsSeq(codes) {
			cards = append(cards, cardOf(t, strings.TrimPrefix(code, "?")))
		}
		switch name {
		case "":
			s.Piles, s.FaceDown = append(s.Piles, cards), append(s.FaceDown, strings.Count(codes, "?"))
		case "cells":
			s.Cells = cards
		case "waste":
			s.Waste = cards
		case "stock", "seen":
			s.Stock = cards
		case "home":
			for _, top := range cards {
				for r := Ace; r <= top.Rank(); r++ {
					s.Foundations[top.Suit()] = append(s.Foundations[top.Suit()], NewCard(r, top.Suit()))
				}
			}
		}
	}
	p := rules.arrange(s)
	if strings.Contains(layout, "seen:") {
		p = p.WithStockSeen()
	}
	return &Game{Rules: rules, now: p}
}

func movesOf(t *testing.T, text string) []Move {
	t.Helper()
	moves, err := ParseMoves(text)
	if err != nil {
		t.Fatal(err)
	}
	return moves
}

func playAll(t *testing.T, g *Game, text string) {
	t.Helper()
	for _, m := range movesOf(t, text) {
		if err := g.Press(m); err != nil {
			t.Fatalf("%v: %v", m, err)
		}
	}
}

func TestEveryDeclarationCanBeHonoured(t *testing.T) {
	var keys []string
	for _, rules := range Games() {
		if err := rules.Check(); err != nil || slices.Contains(keys, rules.Key) {
			t.Errorf("%s is repeated, or %v", rules.Key, err)
		}
		keys = append(keys, rules.Key)
	}
}

func TestCheckRefusesWhatTheEngineCannotDo(t *testing.T) {
	for name, c := range map[string]struct {
		rules  Rules
		change func(*Rules)
	}{
		"piles":        {Streets(), func(r *Rules) { r.Piles = MaxPiles + 1 }},
		"at most":      {FreeCell(), func(r *Rules) { r.Cells = MaxCells + 1 }},
		"a key":        {Streets(), func(r *Rules) { r.Key = "a:b" }},
		"no more":      {Castle(), func(r *Rules) { r.Dealt = DeckSize }},
		"a stock":      {Streets(), func(r *Rules) { r.Dealt = 40 }},
		"staircase":    {Klondike(), func(r *Rules) { r.Piles = 8 }},
		"shortcuts":    {Assembly(), func(r *Rules) { r.Runs = ByShortcut }},
		"by colour":    {Streets(), func(r *Rules) { r.Safe = ByColour }},
		"within reach": {Klondike3(), func(r *Rules) { r.Finish = WhenFaceUp }},
		"be played":    {Streets(), func(r *Rules) { r.Example.Deal++ }},
	} {
		c.change(&c.rules)
		if err := c.rules.Check(); err == nil || !strings.Contains(err.Error(), name) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestTenPiles(t *testing.T) {
	rules := Stronghold()
	rules.Piles, rules.Example = 10, Example{1, "TC-c"}
	g := NewGame(rules, NumberedDeck(1))
	if b := g.Board(); len(b.Piles[9]) != 5 || b.CardsHome() != 0 {
		t.Fatalf("dealt %v and %v", b.Piles, b.Foundations)
	}
	moves := movesOf(t, "7H-8 7H-9 7H-10 7H-c 7H-h d d+")
	if got, err := DecodeMoves(EncodeMoves(moves)); err != nil || !slices.Equal(got, moves) {
		t.Errorf("stored as %v, %v", got, err)
	}
}

func TestAutomaticPlay(t *testing.T) {
	for _, c := range []struct {
		name                string
		rules               Rules
		layout, moves, want string
	}{
		{"at most two above the lowest", Streets(), "3C 2C AC 9D|TD|4S KS", "9D-2", "AC 2C"},
		{"the lowest rising frees more", Streets(), "3C|AS 9D|TD|4S KS|home:2C AD AH", "9D-3", "AS 3C"},
		{"a held card stays, wherever it goes", Streets(), "3D|3H|4S KS|home:2C", "2C-1 2C-2", ""},
		{"the finish takes held cards", Streets(), "QC KS|KC|KD|KH|home:JC QD QH QS", "JC-5 KS-6", "KD KH JC QC KC KS"},
		{"assembly ignores suits and starts from the left", Assembly(), "3S|3H|2D 9C|TC|home:AC", "9C-4", "2D 3S"},
		{"assembly holds too", Assembly(), "3S|9C|TC|home:2C", "2C-1 9C-3", ""},
		{"cells come before piles", Stronghold(), "AC|9D|TD|4S KS|cells:AH", "9D-3", "AH AC"},
		{"a card is held in a cell", Stronghold(), "4S KS|home:AC", "AC-c", ""},
		{"two above the other colour", FreeCell(), "5H 4H|9D|6S KS|home:2C 3D 3H 2S", "9D-c", "4H"},
		{"three above its own colour", FreeCell(), "5H 4H|9D|6S KS|home:3C AD 3H 3S", "9D-c", "4H"},
		{"draw one takes from the waste", Klondike(), "?5C KS|stock:AC", "d", "AC"},
		{"draw three does not", Klondike3(), "?5C KS|stock:AC", "d", ""},
		{"draw one finishes through the stock", Klondike(), "?KH KS|home:JC KD QH QS|waste:QC|stock:KC", "KS-2", "QC KH KS KC"},
		{"draw three waits for the stock", Klondike3(), "?KH KS|home:9C KD QH QS|stock:KC", "KS-2", ""},
		{"tommy: one above the lowest", Tommy(), "2S|3S KS|waste:9D|stock:7C 2D AS|home:AC AD", "9D-3", "AS"},
		{"tommy turns before it sends", Tommy(), "2S|waste:AS|stock:7C 9C 2D|home:AC AD AH", "AS-h", "2D 2S"},
		{"tommy's finish", Tommy(), "KS QS|waste:KH|home:KC KD QH JS", "KH-2", "QS KS KH"},
	} {
		g := gameAt(t, c.rules, c.layout)
		playAll(t, g, c.moves)
		if got := codes(g.Last().WentHome()); got != c.want {
			t.Errorf("%s: %q went home, want %q", c.name, got, c.want)
		}
	}
}

func TestRefusalsSayWhy(t *testing.T) {
	const (
		open     = "9C 7H|TD|4S KS|JD TC 9S|5C|5D|QH|5S|home:2C"
		cells    = "9C 7H|8D|4S KS|JD TC 9H|5C|5D|QC|5S|home:2C|cells:KD KC KH 3D"
		stocked  = "JD|2D|9H|JC|waste:5D 7H|stock:7C"
		klondike = "?3C 9H 8S||TH|waste:2S 3S 4S|stock:7C"
	)
	card := func(code string) Card { return cardOf(t, code) }
	for _, c := range []struct {
		rules        Rules
		layout, move string
		want         Refusal
	}{
		{Streets(), open, "7H-2", Refusal{Reason: NeedsRank, Other: card("TD"), Rank: 8}},
		{Streets(), open, "KS-2", Refusal{Reason: KingNeedsEmpty, Other: card("TD")}},
		{Streets(), open, "9C-2", Refusal{Reason: Covered, Other: card("7H")}},
		{Streets(), open, "7H-h", Refusal{Reason: HomeNeedsCard, Other: card("6H")}},
		{Streets(), open, "2C-h", Refusal{Reason: AlreadyHome}},
		{Streets(), open, "7H-1", Refusal{Reason: AlreadyOnPile, Number: 1}},
		{Streets(), open, "JD-7", Refusal{Reason: RunTooLong, Number: 3, Limit: 1}},
		{Streets(), open, "7H-9", Refusal{Reason: NoSuchPile, Number: 9, Limit: 8}},
		{Streets(), open, "7H-c", Refusal{Reason: NoCells}},
		{Streets(), open, "d+", Refusal{Reason: NoDraw}},
		{Streets(), "home:KC KD KH KS", "KC-1", Refusal{Reason: AlreadyWon}},
		{FreeCell(), cells, "7H-2", Refusal{Reason: NeedsBlack, Other: card("8D"), Rank: 8}},
		{FreeCell(), cells, "5C-2", Refusal{Reason: NeedsRed, Other: card("8D"), Rank: 6}},
		{FreeCell(), cells, "7H-c", Refusal{Reason: CellsFull}},
		{FreeCell(), cells, "KD-c", Refusal{Reason: AlreadyInCell}},
		{FreeCell(), cells, "2C-1", Refusal{Reason: NoTakeBacks}},
		{Assembly(), stocked, "7C-1", Refusal{Reason: NotSeen}},
		{Assembly(), stocked, "5D-1", Refusal{Reason: Covered, Other: card("7H")}},
		{Assembly(), stocked, "2D-h", Refusal{Reason: HomeNeedsRank, Rank: Ace}},
		{Assembly(), "JD|waste:5D", "d", Refusal{Reason: StockEmpty}},
		{Klondike(), klondike, "3C-2", Refusal{Reason: NotSeen}},
		{Klondike(), klondike, "7C-2", Refusal{Reason: NotSeen}},
		{Klondike(), klondike, "9H-2", Refusal{Reason: EmptyNeedsKing}},
		{Klondike(), klondike, "9H-h", Refusal{Reason: Covered, Other: card("8S")}},
		{Klondike(), klondike, "2S-3", Refusal{Reason: NeedsRed, Other: card("TH"), Rank: 3}},
		{Klondike3(), klondike, "2S-3", Refusal{Reason: OutOfReach}},
		{Tommy(), "5C|6C|waste:9D", "5C-2", Refusal{Reason: OnlyHome}},
		{Tommy(), "5C|waste:9D|stock:2C", "d", Refusal{Reason: NoDraw}},
	} {
		g, m := gameAt(t, c.rules, c.layout), movesOf(t, c.move)[0]
		before := g.Position()
		got, _ := errors.AsType[Refusal](g.Press(m))
		if got.Card == m.Card {
			got.Card = NoCard
		}
		if got != c.want || g.Position() != before || !slices.Contains(Reasons(), got.Reason) {
			t.Errorf("%s %s: got %#v, want %#v and no change", c.rules.Key, c.move, got, c.want)
		}
	}
}

func TestRunShortcuts(t *testing.T) {
	const full = "|2S KS|3S KD|4S KH|5S KC"
	for _, c := range []struct {
		name         string
		rules        Rules
		layout, move string
		moves        int // 0: refused
	}{
		{"two cards, one empty pile", Streets(), "JH TC|QS||9D" + full, "JH-2", 3},
		{"three cards, one empty pile", Streets(), "JH TC 9C|QS||9D" + full, "JH-2", 0},
		{"three cards, two empty piles", Streets(), "JH TC 9C|QS||" + full, "JH-2", 5},
		{"four cards, two empty piles", Streets(), "JH TC 9C 8C|QS||" + full, "JH-2", 9},
		{"four cards, three empty piles", Streets(), "JH TC 9C 8C|QS||||3S KD|4S KH|5S KC", "JH-2", 7},
		{"eight cards, three empty piles", Streets(), "JH TC 9C 8C 7C 6C 5C 4C|QS||||3S KD|4S KH|5S KC", "JH-2", 27},
		{"not a run", Streets(), "JH 9C|QS||" + full, "JH-2", 0},
		{"a card that goes home is skipped", Streets(), "2H AC|3H||9D" + full, "2H-2", 2},
		{"no shortcuts", Assembly(), "JH TC|QS||", "JH-2", 0},
		{"two cards, one cell", Stronghold(), "JH TC|QS|8D|9D" + full, "JH-2", 3},
		{"four cards, a cell and a pile", Stronghold(), "JH TC 9C 8C|QS||9D" + full, "JH-2", 9},
		{"five cards, a cell and a pile", Stronghold(), "JH TC 9C 8C 7C|QS||9D" + full, "JH-2", 0},
		{"five cards, four cells", FreeCell(), "JH TC 9H 8C 7H|QS|8D|9D" + full, "JH-2", 9},
		{"six cards, four cells and a pile", FreeCell(), "JH TC 9H 8C 7H 6C|QS||9D" + full, "JH-2", 11},
		{"the destination is no spare pile", FreeCell(), "JH TC 9H 8C 7H 6C|QS||9D" + full, "JH-3", 0},
		{"one colour is no run", FreeCell(), "JH TH|QS||9D" + full, "JH-2", 0},
		{"a whole run is one move", Klondike(), "?2C JH TC 9H|?3C QS", "JH-2", 1},
	} {
		g := gameAt(t, c.rules, c.layout)
		err := g.Press(movesOf(t, c.move)[0])
		if len(g.Moves()) != c.moves || (err == nil) != (c.moves > 0) {
			t.Errorf("%s: played %q (%v), want %d moves", c.name, Notation(g.Moves()), err, c.moves)
		}
	}
}

func TestPressesThatDraw(t *testing.T) {
	for _, c := range []struct {
		name                string
		rules               Rules
		layout, press, want string
	}{
		{"until a card can move", Assembly(), "9C|9D|9H|9S|stock:KD 8C 5C 3C", "d+", "d d d"},
		{"until a card goes home", Assembly(), "9C|9D|9H|9S|stock:KD AC 3C", "d+", "d d"},
		{"until the stock is empty", Klondike(), "?2C 9C|stock:4C 5C", "d+", "d d"},
		{"once through a turned stock", Klondike(), "?2C 9C|waste:4C 5C 6C", "d+", "d d d"},
		{"ahead in the stock", Klondike(), "?2C 9C|seen:4C 8H 5C", "8H-1", "d d 8H-1"},
		{"behind in the waste, past unseen cards", Klondike(), "?2C 9C|waste:8H 5C|stock:4C", "8H-1", "d d 8H-1"},
		{"by threes", Klondike3(), "?2C 9C|waste:3C 4C 8H 5C|seen:6C", "8H-1", "d d 8H-1"},
		{"a card that goes home by itself", Klondike(), "?9D 3S|?TD 9C|waste:2H 5C|stock:2S AH|home:AC AD AS", "2H-1", "d d d"},
	} {
		g := gameAt(t, c.rules, c.layout)
		playAll(t, g, c.press)
		if got := Notation(g.Moves()); got != c.want || g.Presses() != 1 {
			t.Errorf("%s: played %q, want %q", c.name, got, c.want)
		}
	}
}

func TestTraceTellsStepsApart(t *testing.T) {
	g := gameAt(t, Klondike3(), "?AC 9H 8S|?5D TS|waste:2S 3S 4S 5S")
	var got []Step
	for _, m := range []string{"d", "9H-2"} {
		playAll(t, g, m)
		got = append(got, g.Last()...)
	}
	want := []Step{
		{From: Waste, To: Stock, Auto: true},
		{Card: cardOf(t, "4S"), From: Stock, To: Waste, Others: 2},
		{Card: cardOf(t, "9H"), From: 0, To: 1, Onto: cardOf(t, "TS"), Others: 1},
		{Card: cardOf(t, "AC"), From: 0, To: 0, Auto: true},
		{Card: cardOf(t, "AC"), From: 0, To: Home, Auto: true},
	}
	if !slices.Equal(got, want) {
		t.Fatalf("got %+v", got)
	}
	for i, kind := range []StepKind{Recycled, Drawn, Moved, TurnedUp, Moved} {
		if got[i].Kind() != kind {
			t.Errorf("step %d is of kind %d, want %d", i, got[i].Kind(), kind)
		}
	}
}

func TestChoicesAndThePlainest(t *testing.T) {
	for _, c := range []struct {
		rules                     Rules
		layout, choices, plainest string
	}{
		{Klondike(), "KS QH|?2C KD|?3C JS|waste:5C", "KD-4 JS-1", "KD-4 JS-1"},
		{Klondike3(), "?2C 9C|waste:3C 4C 8H 8D", "d d+ 8D-1 8H-1", "8D-1"},
		{Tommy(), "2C|9C|waste:2D|home:AC", "2D-h 2D-1 2D-2 2D-3 2C-h", "2C-h 2D-h"},
		{
			FreeCell(), "2S JH TC|QS|JD|3S 3C|KD|KH|KC|cells:9H|home:2C",
			"9H-1 9H-8 TC-3 TC-8 TC-c JH-2 JH-8 QS-5 QS-6 QS-c JD-2 JD-c 3C-h 3C-8 3C-c KD-c KH-c KC-c",
			"JH-2 QS-5 JD-2 3C-h KD-c KH-c KC-c 9H-1",
		},
	} {
		choices := gameAt(t, c.rules, c.layout).now.Choices()
		var all, plain []Move
		for _, choice := range choices {
			all = append(all, choice.Move)
		}
		for from := range PileLimit {
			if choice, found := Plainest(choices, from); found {
				plain = append(plain, choice.Move)
			}
		}
		if Notation(all) != c.choices || Notation(plain) != c.plainest {
			t.Errorf("%s offers %q, the plainest being %q", c.rules.Key, Notation(all), Notation(plain))
		}
	}
}

func TestEmptyPilesAreTheSameChoice(t *testing.T) {
	p := gameAt(t, Stronghold(), "2S 9H|TS||").now
	var ids []ChoiceID
	for _, m := range movesOf(t, "9H-3 9H-4 9H-2 9H-c TS-3") {
		ids = append(ids, p.Describe(m).ID())
	}
	if len(slices.Compact(ids)) != 4 || ids[0] == ids[1] {
		t.Errorf("got %v", ids)
	}
}

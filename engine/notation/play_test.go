package notation

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"solitaire/engine"
)

func vocabulary(ranks, suits string, rest Vocabulary) Vocabulary {
	for i, word := range strings.Fields(ranks) {
		rest.Ranks[i] = []string{word}
	}
	for i, word := range strings.Fields(suits) {
		rest.Suits[i] = []string{word}
	}
	return rest
}

func list(text string) []string { return strings.Split(text, ",") }

func testReader() *Reader {
	return New(
		vocabulary("ace two three four five six seven eight nine ten jack queen king", "clubs diamonds hearts spades", Vocabulary{
			Pile: list("pile"), LongDraw: list("keep drawing"), To: list("on"), More: list("more"), Filler: list("of,the,then,a,an,and"),
		}),
		vocabulary("ás dois três quatro cinco seis sete oito nove dez valete dama rei", "paus ouros copas espadas", Vocabulary{
			Home: list("fundações"), Pile: list("pilha"), Empty: list("vazia"), To: list("para,às,a"), More: list("mais"), Filler: list("de,uma,e"),
		}),
		vocabulary("туз двойка тройка четвёрка пятёрка шестёрка семёрка восьмёрка девятка десятка валет дама король", "треф бубен червей пик", Vocabulary{
			Home: list("в дом"), To: list("на"), Draw: list("взять карту"),
		}),
	)
}

func gameAfter(t testing.TB, rules engine.Rules, deal int, line string) *engine.Game {
	t.Helper()
	g := engine.NewGame(rules, engine.NumberedDeck(deal))
	moves, err := engine.ParseMoves(line)
	if err != nil {
		t.Fatal(err)
	}
	for _, m := range moves {
		if err := g.Press(m); err != nil {
			t.Fatalf("%v: %v", m, err)
		}
	}
	return g
}

// outcome plays text, and gives the single moves made and then any error.
func outcome(r *Reader, g *engine.Game, text string) string {
	before := len(g.Moves())
	_, err := r.Play(g, text, nil)
	played := engine.Notation(g.Moves()[before:])
	if refusal, ok := errors.AsType[engine.Refusal](err); ok {
		played += " " + refusal.Reason.String()
		for _, c := range []engine.Card{refusal.Card, refusal.Other} {
			if c != engine.NoCard {
				played += " " + c.String()
			}
		}
		return strings.TrimSpace(played)
	} else if ambiguous, ok := errors.AsType[*Ambiguous](err); ok {
		return strings.TrimSpace(played + " " + ambiguous.Error())
	} else if err != nil {
		return played + err.Error()
	}
	return played
}

func TestTypedMovesTable(t *testing.T) {
	data, err := os.ReadFile("testdata/typed-moves.tsv")
	if err != nil {
		t.Fatal(err)
	}
	refusals := map[string]string{
		"refused: 4♣ cannot go home":      "home_needs_card 4♣ 3♣",
		"refused: 3♣ cannot go on A♠":     "not_on_a_pile 3♣ A♠",
		"refused: this game has no waste": "no_waste",
	}
	r := testReader()
	for _, row := range strings.Split(strings.TrimSpace(string(data)), "\n")[1:] {
		fields := strings.Split(row, "\t")
		after, text, want := fields[0], fields[1], fields[2]
		if refusal, ok := refusals[want]; ok {
			want = refusal
		}
		if got := outcome(r, gameAfter(t, engine.Streets(), 7, after), text); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
		whole := strings.TrimSpace(after + " " + want)
		if got := outcome(r, gameAfter(t, engine.Streets(), 7, ""), after+" "+text); got != whole {
			t.Errorf("%q in one text with the moves before: got %q, want %q", text, got, whole)
		}
	}
}

func TestWaysOfTyping(t *testing.T) {
	r := testReader()
	for _, text := range []string{
		"5s-7 4d-7", "5S7 4D7", "4-7, 5-7.", "4 7; 5 7", "47. 57.", "5s  ONTO 6d 4d to 5s", "5♠>7 4♦ -> 7", "5♠\ufe0e → 6♦\ufe0e\n4♦\ufe0f➡\ufe0f5♠\ufe0f",
		"\ufeff 5S – 7;\u00a04D--7", "- 5S-6D - 4D - 5S", "1) 5s6d 2) 4d5s", "1.5S-6D 2.4D-5S", "11. 5S-6D 12. 4D-5S", "**5s-6d** and then (4d-5s)",
		"5:spades: on 6:diamonds: 4d 5s", "pile 4 to pile 7, the four of diamonds on a five of spades", "5♤6♢ 4♢5♤", "5️⃣♠️ 7️⃣ 4d-7",
		"cinco de espadas a seis de ouros e QUATRO de ouros para pilha 7", "Пятерка пик на 6 бубен, ЧЕТВЁРКА БУБЕН на 7",
	} {
		if got := outcome(r, gameAfter(t, engine.Streets(), 7, ""), text); got != "5S-7 4D-7" {
			t.Errorf("%q: got %q", text, got)
		}
	}
}

func TestReadings(t *testing.T) {
	r := testReader()
	const toRun = "5S-7 4D-7 3C-7 2H-7 7D-4 3H-2 5H-3 TC-1"
	for _, c := range []struct {
		rules             engine.Rules
		deal              int
		after, text, want string
	}{
		{engine.Streets(), 7, "", "ás de paus às fundações", "AC-h"},
		{engine.Streets(), 7, "", "туз треф в дом", "AC-h"},
		{engine.Streets(), 7, "", "as 2h", "covered 2♥ 5♠"},
		{engine.Streets(), 7, "", "5s-7 kd-7 4d-7", "5S-7 already_on_pile K♦"},
		{engine.Streets(), 7, "", "2h 3h", "covered 3♥ 7♦"},
		{engine.Streets(), 7, "", "5s-12", "no_such_pile"},
		{engine.Streets(), 7, "", "5s-empty", "no_empty_pile"},
		{engine.Streets(), 7, "", "5s-c", "no_cells"},
		{engine.Streets(), 7, "5S-7", "AC-h 4d-7", "4D-7"},
		{engine.Streets(), 7, "", "5S-7 AC-h AC-h", "5S-7 already_home A♣"},
		{engine.Streets(), 7, toRun, "2-3", "3H-8 4C-3 3H-3"},
		{engine.Streets(), 7, toRun, "4♣…3♥ → 5♥", "3H-8 4C-3 3H-3"},
		{engine.Streets(), 7, toRun, "4 of clubs and 1 more to 5 of hearts", "3H-8 4C-3 3H-3"},
		{engine.Streets(), 7, toRun, "4 de paus e mais 1 a 5 de copas", "3H-8 4C-3 3H-3"},
		{engine.Streets(), 7, toRun, "4♣ 3♠ → 5♥", "not_a_move"},
		{engine.Streets(), 7, toRun, "3h to empty pile 8", "3H-8"},
		{engine.Streets(), 7, toRun, "3h para uma pilha vazia", "3H-8"},
		{engine.Assembly(), 2, "", "2-3 DRAW w-2 3c-4c", "QC-3 d 4C-2 3C-2"},
		{engine.Assembly(), 1, "", "взять карту d", "d d"},
		{engine.Assembly(), 1, "", "7c-1", "not_seen 7♣"},
		{engine.Assembly(), 1, "", "w-1", "waste_empty"},
		{engine.FreeCell(), 1, "", "3c, 6S-c 2 to an empty cell 8c", "2H-c 6S-c 9C-c TC-c"},
		{engine.FreeCell(), 1, "", "2H-c 2H-c", "2H-c already_in_cell 2♥"},
		{engine.Klondike3(), 1, "", "d 7 d", `"7" is not a move`},
		{engine.Tommy(), 1, "", "w2 d", "JD-2 no_draw"},
	} {
		got := outcome(r, gameAfter(t, c.rules, c.deal, c.after), c.text)
		if got != c.want {
			t.Errorf("%s %q: got %q, want %q", c.rules.Key, c.text, got, c.want)
		}
	}
}

func TestTwoLegalReadingsAreRefused(t *testing.T) {
	// 2♥ can go on 3♣; and pile 2's ace can go home, and pile 3's card to a cell.
	for deal := 1; deal < 100_000; deal++ {
		g := engine.NewGame(engine.FreeCell(), engine.NumberedDeck(deal))
		p := g.Position()
		if p.Top(1).Rank() != engine.Ace || p.Top(2).Rank() < 5 || p.Top(0).Code() != "2H" || p.Top(3).Code() != "3C" {
			continue
		}
		want := fmt.Sprintf(`either "2H-4" or "%s-h %s-c"`, p.Top(1).Code(), p.Top(2).Code())
		if got := outcome(testReader(), g, "2h 3c"); got != want {
			t.Errorf("deal %d: got %s, want %s", deal, got, want)
		}
		if got := outcome(testReader(), g, "2h-3c"); got != "2H-4" {
			t.Errorf("deal %d, with a dash: got %s", deal, got)
		}
		return
	}
	t.Fatal("no deal has that layout")
}

func TestTextThatIsNotUnderstoodPlaysNothing(t *testing.T) {
	r := testReader()
	for _, word := range []string{"KH", "KH-", "10h", "3c", "1H-2", "7X-2", "h-2", "7H-w", "7H-0", "7H-2-3", "dd", "@everyone", "11H-1", "Бана\u0301н", "\xff"} {
		g := gameAfter(t, engine.Streets(), 7, "")
		_, err := r.Play(g, "5S-7, "+word, nil)
		card, _ := engine.ParseCard(map[string]string{"KH": "KH", "KH-": "KH", "10h": "TH", "3c": "3C"}[word])
		if got, ok := errors.AsType[*NotUnderstood](err); !ok || *got != (NotUnderstood{word, card}) || g.Presses() > 0 {
			t.Errorf("%q: got %#v after %d presses", word, err, g.Presses())
		}
	}
	for _, text := range []string{"", " ,. ", "``", "\u200b", "then"} {
		if _, err := r.Play(gameAfter(t, engine.Streets(), 7, ""), text, nil); !errors.Is(err, ErrNoMoves) {
			t.Errorf("%q: got %v", text, err)
		}
	}
}

func TestTheCallerCanStopPlay(t *testing.T) {
	full := errors.New("full")
	for text, want := range map[string]error{"d d d": &Stopped{2, "d", full}, "d": nil} {
		presses, err := testReader().Play(gameAfter(t, engine.Assembly(), 1, ""), text, func() error { return full })
		if presses != 1 || !reflect.DeepEqual(err, want) {
			t.Errorf("%q: %d presses, %v", text, presses, err)
		}
	}
}

// labels gives a choice in the notation, as on a button, and in words.
func labels(c engine.Choice) []string {
	switch c.Move {
	case engine.Draw():
		return []string{"d", "Draw"}
	case engine.LongDraw():
		return []string{"d+", "Draw ⏩", "keep drawing"}
	}
	symbol := func(c engine.Card) string { return c.String() + "\ufe0e" }
	words := func(c engine.Card) string {
		return strings.Fields("ace 2 3 4 5 6 7 8 9 10 jack queen king")[c.Rank()-1] + " of " + strings.Fields("clubs diamonds hearts spades")[c.Suit()]
	}
	short, long := "home", "home"
	switch {
	case c.IsToCell():
		short, long = "cell", "a cell"
	case c.IsToEmpty():
		short, long = "empty", "an empty pile"
	case c.Onto != engine.NoCard:
		short, long = symbol(c.Onto), words(c.Onto)
	}
	var run []string
	for _, card := range c.Cards {
		run = append(run, symbol(card))
	}
	all := []string{c.String(), strings.Join(run, " ") + " → " + short, words(c.Card) + " to " + long}
	if c.IsRun() {
		all = append(all, run[0]+"…"+run[len(run)-1]+" → "+short, fmt.Sprintf("%s and %d more to %s", words(c.Card), len(run)-1, long))
	}
	return all
}

// eachPosition calls check along random play in every game.
func eachPosition(t *testing.T, check func(g *engine.Game, next engine.Choice)) {
	random := rand.New(rand.NewPCG(3, 4))
	for _, rules := range engine.Games() {
		for range 3 {
			g := rules.ExampleGame()
			for range 30 {
				p := g.Position()
				choices := p.Choices()
				if len(choices) == 0 {
					break
				}
				next := choices[random.IntN(len(choices))]
				if i := slices.IndexFunc(choices, engine.Choice.IsRun); i >= 0 && random.IntN(3) == 0 {
					next = choices[i]
				}
				check(g, next)
				if err := g.Press(next.Move); err != nil {
					t.Fatal(err)
				}
			}
		}
	}
}

func TestEveryLabelCanBeTypedBack(t *testing.T) {
	r := testReader()
	eachPosition(t, func(g *engine.Game, next engine.Choice) {
		want := g.Position()
		want.Press(next.Move, nil)
		for _, label := range labels(next) {
			typed := g.Clone()
			if presses, err := r.Play(typed, label, nil); presses != 1 || err != nil || typed.Position() != want {
				t.Fatalf("%s %q: %d presses, %v", g.Rules.Key, label, presses, err)
			}
		}
	})
}

func FuzzPlay(f *testing.F) {
	for _, seed := range []string{
		"d d w-1 JD-4", "10♥️→J♠, draw", "3 - 5", "255-255", "-", "\xff-h", "w-empty", "1. 2. 3.", "a a a ♠ a a",
		strings.Repeat("2h ", 300), strings.Repeat("a ", 500), strings.Repeat("kh qh jh th 9h 8h 7h 6h 5h 4h 3h 2h ah - ", 20),
	} {
		f.Add(seed)
	}
	r := testReader()
	f.Fuzz(func(t *testing.T, text string) {
		for _, rules := range engine.Games() {
			g := engine.NewGame(rules, engine.NumberedDeck(1))
			r.Complete(g, text)
			presses, err := r.Play(g, text, nil)
			if _, stopped := errors.AsType[*Stopped](err); presses != g.Presses() || presses > 0 && err != nil && !stopped {
				t.Fatalf("%d presses of %d, and %v", presses, g.Presses(), err)
			}
		}
	})
}

package words

import (
	"math/rand/v2"
	"slices"
	"testing"

	"solitaire/engine"
)

func voices(catalogue *Catalogue) (all []Voice) {
	for _, l := range catalogue.All() {
		all = append(all, Voice{l, false}, Voice{l, true})
	}
	return all
}

// alongRandomPlay visits the positions of a game of each kind.
func alongRandomPlay(t *testing.T, presses int, visit func(*engine.Game, []engine.Choice)) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, rules := range engine.Games() {
		var game *engine.Game
		var choices []engine.Choice
		for range presses {
			for len(choices) == 0 {
				game = engine.NewGame(rules, engine.NumberedDeck(1+random.IntN(engine.MaxDeal)))
				choices = choicesOf(game)
			}
			visit(game, choices)
			if err := game.Press(choices[random.IntN(len(choices))].Move); err != nil {
				t.Fatal(err)
			}
			choices = choicesOf(game)
		}
	}
}

func choicesOf(game *engine.Game) []engine.Choice {
	position := game.Position()
	return position.Choices()
}

func typed(t *testing.T, reader Reader, game *engine.Game, text string) []engine.Move {
	t.Helper()
	game = game.Clone()
	if presses, err := reader.Play(game, text, func() error { return nil }); err != nil || presses != 1 {
		t.Fatalf("%s in %s: %q is %d presses: %v", game.Rules.Key, reader[0].Code, text, presses, err)
	}
	return game.Moves()
}

func TestWhatIsPrintedAsAMoveTypesBackInAnyPlayersLanguage(t *testing.T) {
	catalogue, turn := Builtin(), 0
	all, languages, kinds := voices(catalogue), catalogue.All(), map[string]bool{}
	alongRandomPlay(t, 120, func(game *engine.Game, choices []engine.Choice) {
		for _, choice := range choices {
			pressed := game.Clone()
			if err := pressed.Press(choice.Move); err != nil {
				t.Fatal(err)
			}
			// Every voice is read by a player of every language, in turn.
			turn++
			v, player := all[turn%len(all)], languages[turn/len(all)%len(languages)]
			if got := typed(t, catalogue.Reader(player), game, v.Move(choice)); !slices.Equal(got, pressed.Moves()) {
				t.Fatalf("%s in %s: %q played another move", game.Rules.Key, player.Code, v.Move(choice))
			}
			for kind, is := range map[string]bool{
				"draw": choice.IsDraw(), "run": choice.IsRun(), "reach": choice.IsReach(), "take-back": choice.IsTakeBack(),
				"cell": choice.IsToCell(), "empty": choice.IsToEmpty(), "home": choice.To == engine.Home,
			} {
				kinds[kind] = kinds[kind] || is
			}
		}
	})
	for kind, met := range kinds {
		if !met {
			t.Errorf("no move was of the kind %q", kind)
		}
	}
}

func TestAMoveInWordsIsSuggestedFromItsBeginning(t *testing.T) {
	catalogue := Builtin()
	alongRandomPlay(t, 4, func(game *engine.Game, choices []engine.Choice) {
		choice := choices[0]
		for _, l := range catalogue.All() {
			if choice.IsDraw() {
				continue
			}
			begun := Voice{l, true}.Card(choice.Card)
			next := catalogue.Reader(l).Complete(game, begun).Next
			if !slices.ContainsFunc(next, func(c engine.Choice) bool { return c.Move == choice.Move }) {
				t.Errorf("%s in %s: %q suggests %v, without %v", game.Rules.Key, l.Code, begun, next, choice)
			}
		}
	})
}

func TestMovesAsPeopleSayThem(t *testing.T) {
	catalogue, game := Builtin(), engine.NewGame(engine.FreeCell(), engine.NumberedDeck(1))
	want := typed(t, catalogue.Reader(catalogue.For("en")), game, "6s-c")
	for code, texts := range map[string][]string{
		"es":    {"mueve el seis de picas a la celda", "6 de espadas a celda libre", "columna 1 a una celda"},
		"pt-BR": {"seis de espadas pra celula", "mova o 6 de espadas para a célula livre"},
		"fr":    {"le six de pique dans la cellule", "6 de piques en case libre"},
		"de":    {"leg die Pik Sechs in die Zelle", "pik 6 zelle", "6 Pik in eine freie Zelle", "von Spalte 1 in Zelle"},
		"ru":    {"положи шестерку пик в ячейку", "6 пики в свободную ячейку", "из стопки 1 в ячейку"},
	} {
		for _, text := range texts {
			if got := typed(t, Reader{catalogue.For(code)}, game, text); !slices.Equal(got, want) {
				t.Errorf("%q played %v", text, got)
			}
		}
	}
}

package view

import (
	"context"
	"flag"
	"math/rand/v2"
	"slices"
	"testing"

	"solitaire/bot/discord"
	"solitaire/bot/play"
	"solitaire/bot/words"
	"solitaire/engine"
	"solitaire/engine/solver"
	"solitaire/storage"
)

var deals = flag.Int("deals", 150, "how many deals of each game BenchmarkPlaces plays")

func controlsOf(v View, game *engine.Game, hint ...engine.Move) []discord.Row {
	record := &storage.Game{Mode: storage.Ordinary, Rules: game.Rules.Key}
	if len(hint) > 0 {
		record.Advice, record.Hint = solver.Winnable.String(), engine.EncodeMoves(hint)
	}
	return v.screenOf(Board{Outcome: play.Outcome{Game: &play.Game{Game: record, Play: game}}}).controls()
}

func plainView() View { return New(words.English(), storage.Settings{}, nil, nil) }

type spot struct{ row, column int }

// spots finds each button that can be pressed, by its label.
func spots(rows []discord.Row) map[string]spot {
	found := map[string]spot{}
	for r, row := range rows {
		for c, button := range row.Buttons {
			if !button.Disabled {
				found[button.Label] = spot{r, c}
			}
		}
	}
	return found
}

// Any legal move may be the hint: one from the menu, a take-back, or one to an
// empty pile other than the one on offer.
func TestEveryChoiceIsOnTheBoardAndTheHintIsItsOneGreenButton(t *testing.T) {
	v, random, search := plainView(), rand.New(rand.NewPCG(9, 10)), solver.New(64<<20)
	for _, rules := range engine.Games() {
		game, line := normalDeal(t.Context(), search, rules, random)
		height := len(controlsOf(v, game))
		for _, next := range line {
			position := game.Position()
			legal := position.Moves(nil)
			hint := position.Describe(legal[random.IntN(len(legal))])
			rows := controlsOf(v, game, hint.Move)
			var green, inMenu []string
			for _, row := range rows {
				for _, button := range row.Buttons {
					if button.Style == discord.Green {
						green = append(green, button.ID)
					}
				}
			}
			for _, option := range rows[len(rows)-1].Menu.Options {
				inMenu = append(inMenu, option.Label)
			}
			_, args := ParseID(slices.Concat(green, []string{""})[0])
			if _, action, _ := args.Press(); len(green) != 1 || action.Move != hint.Move || len(rows) != height {
				t.Fatalf("%s: hinting %v gave %d rows with the green buttons %q", rules.Key, hint.Move, len(rows), green)
			}
			for _, choice := range position.Choices() {
				if _, isButton := spots(rows)[v.Move(choice)]; !isButton && !slices.Contains(inMenu, v.Move(choice)) && len(inMenu) < maxOptions {
					t.Fatalf("%s: %v is not on offer", rules.Key, choice.Move)
				}
			}
			if err := game.Press(next); err != nil {
				t.Fatal(err)
			}
		}
	}
}

func normalDeal(ctx context.Context, search *solver.Solver, rules engine.Rules, random *rand.Rand) (*engine.Game, []engine.Move) {
	deck, solution, err := search.Choose(ctx, rules, solver.Normal, func() engine.Deck { return engine.ShuffledDeck(random) })
	if err != nil {
		panic(err)
	}
	return engine.NewGame(rules, deck), solution.Line
}

// BenchmarkPlaces follows the hints' lines of normal deals. It counts how often
// a move that stays legal keeps its button's place, how often the line's move
// is a button without a hint, and the presses to a win. The draws, which never
// change place, are left out of the first, as are take-backs and the card just moved.
func BenchmarkPlaces(b *testing.B) {
	v, search := plainView(), solver.New(100<<20)
	for _, rules := range engine.Games() {
		b.Run(rules.Key, func(b *testing.B) {
			random := rand.New(rand.NewPCG(21, 22))
			var stayed, kept, moves, buttons float64
			var presses []int
			for range *deals {
				game, line := normalDeal(b.Context(), search, rules, random)
				presses = append(presses, len(line))
				var before map[string]spot
				var moved engine.Card
				for _, next := range line {
					position, now := game.Position(), spots(controlsOf(v, game))
					for _, choice := range position.Choices() {
						if was, had := before[v.Move(choice)]; had && !choice.IsDraw() && choice.Card != moved && !choice.IsTakeBack() {
							stayed++
							if now[v.Move(choice)] == was {
								kept++
							}
						}
					}
					moves++
					if _, isButton := now[v.Move(position.Describe(next))]; isButton {
						buttons++
					}
					before, moved = now, next.Card
					if err := game.Press(next); err != nil {
						b.Fatal(err)
					}
				}
			}
			slices.Sort(presses)
			b.ReportMetric(100*kept/max(stayed, 1), "%kept")
			b.ReportMetric(100*buttons/moves, "%buttons")
			b.ReportMetric(float64(presses[len(presses)/2]), "presses")
			b.ReportMetric(0, "ns/op")
		})
	}
}

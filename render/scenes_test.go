package render

import (
	"iter"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"solitaire/engine"
)

func games() []engine.Rules { return engine.Games() }

// randomGame yields the scenes of one game, each with its last move and, as a
// hint, its next. Moves home and draws are favoured so that games progress.
func randomGame(rules engine.Rules, random *rand.Rand, presses int) iter.Seq[Scene] {
	return func(yield func(Scene) bool) {
		game := engine.NewGame(rules, engine.ShuffledDeck(random))
		for range presses {
			position := game.Position()
			choices := position.Choices()
			if len(choices) == 0 {
				return
			}
			choice := choices[random.IntN(len(choices))]
			i := slices.IndexFunc(choices, func(c engine.Choice) bool { return c.To.IsHome() || c.IsDraw() })
			if i >= 0 && random.IntN(2) == 0 {
				choice = choices[i]
			}
			if !yield(Scene{Board: game.Board(), Last: game.Last(), Hint: &choice}) || game.Press(choice.Move) != nil {
				return
			}
		}
	}
}

// randomPlay yields the scenes of seeded games, without end.
func randomPlay(rules engine.Rules, seed uint64) iter.Seq[Scene] {
	return func(yield func(Scene) bool) {
		random := rand.New(rand.NewPCG(seed, 0))
		for {
			for scene := range randomGame(rules, random, 80) {
				if !yield(scene) {
					return
				}
			}
		}
	}
}

// sample returns n scenes of each game, spread over many deals. One in five has a hint.
func sample(n int) (scenes []Scene) {
	for _, rules := range games() {
		seen := 0
		for scene := range randomPlay(rules, 1) {
			seen++
			if seen%5 != 0 {
				scene.Hint = nil
			}
			if seen%23 == 0 {
				scenes = append(scenes, scene)
			}
			if seen == 23*n {
				break
			}
		}
	}
	return scenes
}

// firstHint returns the first scene of random play whose hint is of that kind.
func firstHint(t *testing.T, rules engine.Rules, kind func(engine.Choice) bool) Scene {
	t.Helper()
	seen := 0
	for scene := range randomPlay(rules, 2) {
		if scene.Board.CardsHome() > 3 && kind(*scene.Hint) {
			return scene
		}
		seen++
		if seen > 100_000 {
			break
		}
	}
	t.Fatal("random play gave no such hint")
	return Scene{}
}

// cards reads a list such as "AS TH".
func cards(codes string) (list []engine.Card) {
	for code := range strings.FieldsSeq(codes) {
		rank, suit := strings.IndexByte("A23456789TJQK", code[0])+1, strings.IndexByte("CDHS", code[1])
		list = append(list, engine.NewCard(engine.Rank(rank), engine.Suit(suit)))
	}
	return list
}

func card(code string) engine.Card { return cards(code)[0] }

func cardSet(codes string) engine.CardSet { return engine.SetOf(cards(codes)...) }

// board reads piles and foundations separated by slashes.
func board(rules engine.Rules, piles, home, wanted string) engine.Board {
	b := engine.Board{Rules: rules, Wanted: cardSet(wanted), Cells: make([]engine.Card, rules.Cells)}
	for pile := range strings.SplitSeq(piles, "/") {
		b.Piles = append(b.Piles, cards(pile))
	}
	b.FaceDown = make([]int, len(b.Piles))
	for i, f := range strings.Split(home, "/") {
		b.Foundations[i] = cards(f)
	}
	return b
}

func played(rules engine.Rules, deal int, moves string) Scene {
	game := engine.NewGame(rules, engine.NumberedDeck(deal))
	list, _ := engine.ParseMoves(moves)
	for _, m := range list {
		if err := game.Press(m); err != nil {
			panic(err)
		}
	}
	return Scene{Board: game.Board(), Last: game.Last()}
}

func dealt(rules engine.Rules, deal int) Scene { return played(rules, deal, "") }

// tallest has the tallest pile that a game allows, just completed, and its other
// places as full as they come.
func tallest(rules engine.Rules) Scene {
	const run = "KS QH JC TD 9S 8H 7C 6D 5S 4D 3C 2H AS"
	b := board(rules, strings.Repeat("/", int(rules.Piles)-1), "///", "AS AH AC AD")
	pile := len(b.Piles) - 2
	b.Piles[pile] = cards(run)
	deck := engine.NumberedDeck(3)
	rest := slices.DeleteFunc(deck[:], cardSet(run).Has)
	take := func(n int) []engine.Card {
		taken := rest[:n:n]
		rest = rest[n:]
		return taken
	}
	switch {
	case rules.Stock == engine.SelfTurning: // every card but the aces, which would have gone home
		deck = engine.NumberedDeck(3)
		b.Piles[pile] = slices.DeleteFunc(deck[:], b.Wanted.Has)
		b.Waste, b.Stock = cards("AS"), 3
	case rules.Staircase:
		pile = len(b.Piles) - 1
		b.Piles[pile], b.Piles[pile-1], b.FaceDown[pile] = cards(run), nil, pile
		b.Piles[1], b.FaceDown[1] = take(1), 1
		b.Waste, b.StockSeen, b.Stock = take(12), take(12), 12
		for i, c := range slices.Concat(b.Waste, b.StockSeen) {
			if (i+1)%int(rules.DrawCount) == 0 {
				b.Reachable = b.Reachable.With(c)
			}
		}
	case rules.HasStock():
		b.Piles[0], b.Waste = take(1), take(38)
	default:
		b.Piles[pile] = append(take(ceilDiv(rules.Dealt, len(b.Piles))-1), b.Piles[pile]...)
		copy(b.Cells, take(min(len(b.Cells), 3)))
		b.Piles[0], b.Piles[1], b.Piles[3] = take(14), take(11), take(4)
	}
	from := engine.Pile(1)
	if rules.Build == engine.WasteOnly {
		from = engine.Waste
	}
	return Scene{Board: b, Last: engine.Trace{{Card: top(b.Piles[pile]), From: from, To: engine.Pile(pile)}}}
}

func tenPiles() Scene {
	rules := engine.Stronghold()
	rules.Piles = 10
	return dealt(rules, 1)
}

func emptyPiles() Scene {
	b := board(engine.Streets(), "KS 7D QH/ /TC KD JH TS 9D 8C/ /QS 8S KC/9S KH JS TD 9C 8H/QC QD JC JD TH 9H 8D 7S/",
		"AC 2C 3C 4C 5C 6C 7C/AD 2D 3D 4D 5D 6D/AH 2H 3H 4H 5H 6H 7H/AS 2S 3S 4S 5S 6S", "7D 8C 8H 7S")
	return Scene{Board: b, Last: engine.Trace{
		{Card: card("9C"), From: 3, To: 1}, {Card: card("8H"), From: 1, To: 5}, {Card: card("TD"), From: 3, To: 5},
		{Card: card("6C"), From: 3, To: engine.Home, Auto: true}, {Card: card("7C"), From: 3, To: engine.Home, Auto: true},
	}}
}

// longWaste draws every card of a deal, the worst case for the tray.
func longWaste() Scene {
	b := board(engine.Assembly(), "///", "///", "AC AD AH AS")
	deck := engine.NumberedDeck(3)
	for i := range b.Piles {
		b.Piles[i] = deck[i : i+1]
	}
	b.Waste = deck[4:]
	return Scene{Board: b, Last: engine.Trace{{Card: top(b.Waste), From: engine.Stock, To: engine.Waste}}}
}

func heldCards() Scene {
	b := board(engine.Assembly(), "KS QH JC TD 9S 8C 7H 6C 5S 4D 3C 2H AS/JD TH 9C/QC/KH QD JS TS",
		"AC 2D 3H 4S 5C 6D 7S 8H/AD 2S 3D 4C 5H 6S 7D 8D 9H//", "AS 9C TS TH TD 9S")
	b.Held, b.Waste, b.Stock = cardSet("AS TH 9C TS TD"), cards("KD 5D 8S 7C 4H"), 9
	return Scene{Board: b, Last: engine.Trace{{Card: card("TS"), From: engine.Home + 1, To: 3, Onto: card("JS")}}}
}

func wonScene() Scene {
	b := board(engine.Streets(), "///////", "///", "")
	for c := card("AC"); c <= card("KS"); c++ {
		b.Foundations[c.Suit()] = append(b.Foundations[c.Suit()], c)
	}
	return Scene{Board: b, Banner: "YOU WIN!", Title: "Streets and Alleys", Caption: "87 moves · par 80 · 12m 04s"}
}

func fourColour(s Scene) Scene {
	s.Colours = FourColour
	return s
}

func histogram(counts ...int) (bars []Bar) {
	for i, label := range []string{"<70", "70–89", "90–109", "110–129", "130–149", "150+"} {
		bars = append(bars, Bar{label, counts[i]})
	}
	return bars
}

func busyStats() Stats {
	week := []Day{Won, Won, Lost, NotPlayed, WonAssisted, Won, Won}
	return Stats{
		Words: english, Title: "Streets and Alleys", Subtitle: "Record on this server",
		Played: "48", Won: "32", WinRate: "67%", Streak: "4", BestStreak: "9", FewestMoves: "58", DailyStreak: "3",
		Histogram: histogram(1, 6, 13, 8, 4, 0), Calendar: append(slices.Repeat(week, 3), Won, Open),
		Footer: "This server: 37 players, 1,204 games, 51% won",
	}
}

func hugeStats() Stats {
	stats := busyStats()
	stats.Words, stats.Title, stats.Subtitle, stats.Footer = russian, "Косынка, по три карты", "Результаты на этом сервере", ""
	stats.Played, stats.Won, stats.WinRate, stats.DailyStreak = "1\u00a0000\u00a0000", "999\u00a0999", "99\u202f%", "1\u00a0000"
	stats.Histogram = histogram(3, 88_888, 600_000, 300_000, 9999, 1109)
	return stats
}

// points is a game of that many presses, winnable up to one and lost from another.
func points(presses, winnable, lost int) []Point {
	list := make([]Point, presses+1)
	for i := range list {
		list[i] = Point{Move: i * 5 / 4, Home: 30 * i * i / max(presses*presses, 1)}
	}
	if winnable >= 0 {
		list[winnable].Verdict = Winnable
	}
	if lost >= 0 {
		list[lost].Verdict = Unwinnable
	}
	return list
}

// lostReview has a mistake and a better move from the same pile.
func lostReview() Review {
	game := engine.FreeCell().ExampleGame()
	position := game.Position()
	choices := position.Choices()
	hint := choices[slices.IndexFunc(choices, func(c engine.Choice) bool { return c.From.IsNumbered() && c.To.IsNumbered() })]
	mistake := position.Describe(engine.Move{Card: top(hint.Cards), To: engine.Cell})
	return Review{Words: english, Points: points(40, 17, 18), Scene: &Scene{Board: game.Board(), Hint: &hint, Mistake: &mistake}}
}

package engine

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
)

func checkConserved(t *testing.T, p Position) {
	t.Helper()
	var all []Card
	for pile := range PileLimit {
		all = append(all, p.Cards(pile)...)
	}
	slices.Sort(all)
	if want := sortedDeck(); !slices.Equal(all, want[:]) {
		t.Fatalf("the cards are %s", codes(all))
	}
}

// eachRandomPress plays seeded games and calls check before every press. They
// start part of the way along winning lines, since random play from the deal
// seldom reaches empty piles, holds and the finish.
func eachRandomPress(t *testing.T, gamesPerLine int, check func(g *Game, next Choice)) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, win := range knownWins(t) {
		for i := range gamesPerLine {
			g := NewGame(win.rules, NumberedDeck(win.deal))
			playAll(t, g, Notation(win.moves[:(len(win.moves)-1)*i/(gamesPerLine-1)]))
			for range 30 {
				choices := g.now.Choices()
				if len(choices) == 0 {
					break
				}
				next := choices[random.IntN(len(choices))]
				check(g, next)
				if err := g.Press(next.Move); err != nil {
					t.Fatalf("%s offered %v, but %v", g.Rules.Key, next.Move, err)
				}
			}
		}
	}
}

func everyPress() []Move {
	presses := []Move{Draw(), LongDraw()}
	for _, c := range sortedDeck() {
		for to := range Cell + 1 {
			presses = append(presses, Move{c, to})
		}
		presses = append(presses, Move{c, Home})
	}
	return presses
}

func TestUndoRedoAndReplayAreExact(t *testing.T) {
	eachRandomPress(t, 6, func(g *Game, next Choice) {
		checkConserved(t, g.now)
		restored, err := RestoreGame(g.Rules, g.Deck, g.EncodeHistory())
		if err != nil || restored.now != g.now || restored.Presses() != g.Presses() || !slices.Equal(restored.Last(), g.Last()) {
			t.Fatalf("%s restored differently: %v", Notation(g.Moves()), err)
		}
		playAll(t, restored, next.String())
		after, turn := restored.Clone(), restored.FindTurn(g.Presses())
		last, _ := restored.LastChoice()
		if turn.After != after.now || !slices.Equal(turn.Trace, after.Last()) || restored.History()[g.Presses()] != g.now || !reflect.DeepEqual(last, turn.Choice) {
			t.Fatalf("wrong replay of %s", Notation(restored.Moves()))
		}
		if turn.Trace.NetHome() != after.CardsHome()-g.CardsHome() {
			t.Fatalf("%+v counts %d cards home", turn.Trace, turn.Trace.NetHome())
		}
		if !next.IsDraw() && len(turn.Trace.WentHome()) == 0 && !reflect.DeepEqual(last, next) {
			t.Fatalf("%+v is remembered as %+v", next, last)
		}

		shows := !reflect.DeepEqual(seenCards(g), seenCards(after))
		wouldPeek, undone := restored.WouldPeek(g.Presses()), restored.RewindTo(g.Presses())
		if restored.now != g.now || !slices.Equal(restored.Last(), g.Last()) || undone.Peeked != shows || wouldPeek != shows {
			t.Fatalf("undoing %v after %s is not exact", next.Move, Notation(g.Moves()))
		}
		if rest, err := restored.Redo(undone.Presses); err != nil || len(rest) > 0 || !reflect.DeepEqual(restored, after) {
			t.Fatalf("redoing %v after %s is not exact: %v", next.Move, Notation(g.Moves()), err)
		}
	})
}

func seenCards(g *Game) CardSet {
	b := g.Board()
	return SetOf(slices.Concat(slices.Concat(b.Piles...), slices.Concat(b.Foundations[:]...), b.Cells, b.Waste, b.StockSeen)...).Without(NoCard)
}

func TestARestartCanBeRedonePressByPress(t *testing.T) {
	g := NewGame(Klondike(), NumberedDeck(3))
	playAll(t, g, "d 7C-7 6H-7 d+ d+ d")
	want, undone := g.Clone(), g.Restart()
	for presses := undone.Presses; len(presses) > 0; {
		var err error
		if presses, err = g.Redo(presses); err != nil {
			t.Fatal(err)
		}
	}
	if !undone.Peeked || !reflect.DeepEqual(g, want) {
		t.Errorf("redid %s in %d presses, peeked = %v", Notation(g.Moves()), g.Presses(), undone.Peeked)
	}
}

func TestChoicesAreTheLegalMoves(t *testing.T) {
	candidates := everyPress()
	eachRandomPress(t, 4, func(g *Game, _ Choice) {
		p, b, listed, offered := g.now, g.Board(), g.now.Moves(nil), map[ChoiceID]bool{}
		for _, c := range p.Choices() {
			if trial := p; !trial.Press(c.Move, nil) || offered[c.ID()] {
				t.Fatalf("%s: %v is illegal, or offered twice", g.Rules.Key, c.Move)
			}
			offered[c.ID()] = true
		}
		for _, m := range candidates {
			played, pressed := p, p
			legal := played.Play(m, nil)
			if legal != slices.Contains(listed, m) || legal != isLegal(b, m) {
				t.Fatalf("%s: %v: legal = %v after %s", g.Rules.Key, m, legal, Notation(g.Moves()))
			}
			if !pressed.Press(m, nil) {
				if pressed != p || played != p {
					t.Fatalf("the refused %v changed the position", m)
				}
				continue
			}
			c := p.Describe(m)
			pointless := c.IsToEmpty() && c.From.IsNumbered() && p.Under(c.Card) == NoCard || m.IsDraw() && p.drawIsIdle()
			goesHomeAnyway := c.IsReach() && p.Due().Has(c.Card)
			shortcutToEmpty := c.IsRun() && !legal && c.IsToEmpty()
			if !offered[c.ID()] && !pointless && !goesHomeAnyway && !shortcutToEmpty {
				t.Fatalf("%s: %v is not offered after %s", g.Rules.Key, m, Notation(g.Moves()))
			}
		}
	})
}

func last(cards []Card) Card {
	if len(cards) == 0 {
		return NoCard
	}
	return cards[len(cards)-1]
}

// isLegal judges a single move from the board alone, as the rules are worded.
func isLegal(b Board, m Move) bool {
	r, c := b.Rules, m.Card
	if m.IsDraw() {
		return m == Draw() && r.HasDraw() && (b.Stock > 0 || r.Stock == Endless && len(b.Waste) > 0)
	}
	isTop := func(cards []Card) bool { return last(cards) == c }
	onPile := slices.IndexFunc(b.Piles, func(cards []Card) bool { return slices.Contains(cards, c) })
	atHome, inCell := slices.ContainsFunc(b.Foundations[:], isTop), slices.Contains(b.Cells, c)
	free := slices.ContainsFunc(b.Piles, isTop) || isTop(b.Waste) || inCell || atHome && r.TakeBacks
	switch {
	case m.To == Home:
		return free && !atHome && fits(b, c)
	case m.To == Cell:
		return free && !inCell && slices.Contains(b.Cells, NoCard)
	case int(m.To) >= len(b.Piles) || int(m.To) == onPile || !free && (onPile < 0 || r.Runs != Whole):
		return false
	case r.Build == WasteOnly:
		return isTop(b.Waste)
	}
	top := last(b.Piles[m.To])
	if top == NoCard {
		return c.Rank() == King || !r.KingsOnly
	}
	return top.Rank() == c.Rank()+1 && (r.Build == AnySuit || top.Suit().IsRed() != c.Suit().IsRed())
}

func fits(b Board, c Card) bool {
	for suit, f := range b.Foundations {
		if len(f)+1 == int(c.Rank()) && (!b.Rules.BySuit || Suit(suit) == c.Suit()) {
			return true
		}
	}
	return false
}

// The board alone, read as the rules are worded, must show nothing left that
// should have gone home, and nothing may have gone that should have stayed.
func TestAutomaticPlayIsCompleteAndNoMore(t *testing.T) {
	won := map[string]bool{}
	check := func(g *Game, m Move) {
		p := g.now
		var trace Trace
		after := p
		after.Press(m, &trace)
		won[g.Rules.Key] = won[g.Rules.Key] || after.Won()
		for i, step := range trace {
			due := firstDue(g.Rules.Board(p))
			if step.Kind() == Moved && step.Auto && due != step.Card || !step.Auto && i > 0 && trace[i-1].Kind() != Recycled && due != NoCard {
				t.Fatalf("%s: step %+v, but %v was due to go home", g.Rules.Key, step, due)
			}
			switch step.Kind() {
			case Moved:
				p.shift(step.Card, step.From, step.To, step.Auto, nil)
			case Drawn:
				p.draw(step.Auto, nil)
			}
		}
		if due := firstDue(g.Rules.Board(p)); due != NoCard || p != after {
			t.Fatalf("%s: %v was left after %s %v", g.Rules.Key, due, Notation(g.Moves()), m)
		}
	}
	eachRandomPress(t, 8, func(g *Game, next Choice) { check(g, next.Move) })
	for _, win := range knownWins(t) {
		g := NewGame(win.rules, NumberedDeck(win.deal))
		for _, m := range win.moves {
			check(g, m)
			playAll(t, g, m.String())
		}
	}
	for _, rules := range Games() {
		if !won[rules.Key] {
			t.Errorf("no game of %s reached the finish", rules.Key)
		}
	}
}

func firstDue(b Board) Card {
	finish := b.Rules.Finish == WhenFaceUp || b.Rules.Finish == WhenSorted && b.Stock+len(b.Waste) == 0
	var tops []Card
	if b.Rules.DrawCount < 3 {
		tops = append(tops, last(b.Waste))
	}
	tops = append(tops, b.Cells...)
	for i, pile := range b.Piles {
		finish = finish && b.FaceDown[i] == 0 && slices.IsSortedFunc(pile, func(a, b Card) int { return int(b.Rank()) - int(a.Rank()) })
		tops = append(tops, last(pile))
	}
	for _, c := range tops {
		if fits(b, c) && (finish || !b.Held.Has(c) && isSafe(b, c)) {
			return c
		}
	}
	return NoCard
}

func isSafe(b Board, c Card) bool {
	for suit, f := range b.Foundations {
		lead := map[Safety]int{Always: int(King), OneAbove: 1, TwoAbove: 2, ByColour: 2}[b.Rules.Safe]
		if b.Rules.Safe == ByColour && Suit(suit).IsRed() == c.Suit().IsRed() {
			lead = 3
		}
		if int(c.Rank()) > len(f)+lead {
			return false
		}
	}
	return true
}

func TestNothingShownDependsOnUnseenCards(t *testing.T) {
	candidates, random := everyPress(), rand.New(rand.NewPCG(3, 4))
	eachRandomPress(t, 4, func(g *Game, _ Choice) {
		if g.now.unseen == 0 {
			return
		}
		twin, err := RestoreGame(g.Rules, g.Deck.Reshuffled(g.now.unseen, random), g.EncodeHistory())
		if err != nil {
			t.Fatal(err)
		}
		p, q, guess := g.now, twin.now, g.now.Guess(random)
		checkConserved(t, guess)
		if seenCards(g) != everyCard&^p.unseen || p.Blind() != q.Blind() || p.Blind() != guess.Blind() ||
			!reflect.DeepEqual(g.Board(), twin.Board()) || !reflect.DeepEqual(p.Choices(), q.Choices()) || !slices.Equal(g.Last(), twin.Last()) {
			t.Fatalf("%s looks different after %s", g.Rules.Key, Notation(g.Moves()))
		}
		for _, m := range candidates {
			a, b := p, q
			if legal := a.Press(m, nil); legal != b.Press(m, nil) || !legal && p.Refusal(m) != q.Refusal(m) {
				t.Fatalf("%s answers %v differently after %s", g.Rules.Key, m, Notation(g.Moves()))
			}
		}
	})
}

func TestAReachPlaysItsCard(t *testing.T) {
	reaches := 0
	eachRandomPress(t, 10, func(g *Game, _ Choice) {
		for _, c := range g.now.Choices() {
			if !c.IsReach() {
				continue
			}
			reaches++
			var trace Trace
			p := g.now
			p.Press(c.Move, &trace)
			moves := trace.Moves()
			exact := slices.Equal(moves, append(slices.Repeat([]Move{Draw()}, c.Draws), c.Move))
			if at, _ := p.Locate(c.Card); at != c.To && !at.IsHome() || !exact && len(trace.WentHome()) == 0 {
				t.Fatalf("%s: %+v played %s", g.Rules.Key, c, Notation(moves))
			}
		}
	})
	if reaches < 100 {
		t.Errorf("only %d reaches were tried", reaches)
	}
}

func BenchmarkMovesAndPlay(b *testing.B) {
	for _, rules := range Games() {
		b.Run(rules.Key, func(b *testing.B) {
			p, moves := rules.ExampleGame().Position(), make([]Move, 0, 64)
			for b.Loop() {
				for _, m := range p.DistinctMoves(moves) {
					child := p
					child.Play(m, nil)
				}
			}
		})
	}
}

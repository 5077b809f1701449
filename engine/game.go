package engine

import (
	"iter"
	"slices"
)

// Game is a deal and the line of presses played on it so far.
type Game struct {
	Rules Rules
	Deck  Deck

	now     Position
	before  Position // the latest press
	moves   []Move   // the player's single moves
	presses []int    // where in moves each press begins
	last    Trace
}

// NewGame deals a game.
func NewGame(rules Rules, deck Deck) *Game {
	g := &Game{Rules: rules, Deck: deck}
	g.replay()
	return g
}

// Clone returns a game that can be played on without changing this one.
func (g *Game) Clone() *Game {
	clone := *g
	clone.moves, clone.presses = slices.Clone(g.moves), slices.Clone(g.presses)
	return &clone
}

// Position returns the current position.
func (g *Game) Position() Position { return g.now }

// Board returns what the player sees.
func (g *Game) Board() Board { return g.Rules.Board(g.now) }

// Won reports whether every card is home.
func (g *Game) Won() bool { return g.now.Won() }

// CardsHome counts the cards on the foundations.
func (g *Game) CardsHome() int { return g.now.CardsHome() }

// Moves returns the player's single moves, which the caller must not change.
func (g *Game) Moves() []Move { return g.moves }

// MovesUpTo returns the single moves of the first presses.
func (g *Game) MovesUpTo(presses int) []Move {
	if presses >= len(g.presses) {
		return g.moves
	}
	return g.moves[:g.presses[presses]]
}

// movesOf returns the single moves of one press, counted from 0.
func (g *Game) movesOf(press int) []Move { return g.MovesUpTo(press + 1)[g.presses[press]:] }

// Presses counts the presses that can be undone.
func (g *Game) Presses() int { return len(g.presses) }

// Last returns what the latest press did or, before the first, what the deal did.
func (g *Game) Last() Trace { return g.last }

// LastChoice describes the latest press, if there is one.
func (g *Game) LastChoice() (Choice, bool) {
	if len(g.presses) == 0 {
		return Choice{}, false
	}
	return g.before.Describe(pressOf(g.movesOf(len(g.presses) - 1))), true
}

// pressOf names a press by its single moves: several draws are a long draw, and
// a run goes where its highest card went last.
func pressOf(moves []Move) Move {
	press := moves[0]
	for _, m := range moves[1:] {
		if m.Card.Rank() >= press.Card.Rank() {
			press = m
		}
	}
	if press == Draw() && len(moves) > 1 {
		return LongDraw()
	}
	return press
}

// Press makes anything that Position.Press makes. Its error is a Refusal.
func (g *Game) Press(m Move) error {
	var trace Trace
	after := g.now
	if !after.Press(m, &trace) {
		return g.now.Refusal(m)
	}
	g.record(after, trace)
	return nil
}

// Play makes single moves, all or none, as one press. Its error is a Refusal.
func (g *Game) Play(first Move, more ...Move) error {
	var trace Trace
	after := g.now
	for _, m := range append([]Move{first}, more...) {
		if after.Play(m, &trace) {
			continue
		}
		if trial := after; trial.Press(m, nil) {
			return Refusal{Reason: NotAMove}
		}
		return after.Refusal(m)
	}
	g.record(after, trace)
	return nil
}

func (g *Game) record(after Position, trace Trace) {
	g.presses = append(g.presses, len(g.moves))
	g.moves = append(g.moves, trace.Moves()...)
	g.before, g.now, g.last = g.now, after, trace
}

// Undone is what a rewind took back.
type Undone struct {
	Moves   []Move
	Presses []byte // in stored form, for Redo
	Peeked  bool   // they had shown a hidden card for the first time
}

// Restart returns to the deal.
func (g *Game) Restart() Undone { return g.RewindTo(0) }

// RewindTo keeps the first presses and takes back the rest, with their
// automatic moves and holds.
func (g *Game) RewindTo(presses int) Undone {
	kept, unseen := len(g.MovesUpTo(presses)), g.now.unseen
	undone := Undone{Moves: g.moves[kept:], Presses: g.EncodeHistory()[moveBytes*kept:]}
	// Clipped, so that later moves do not overwrite slices already handed out.
	g.moves, g.presses = slices.Clip(g.moves[:kept]), g.presses[:min(presses, len(g.presses))]
	g.replay()
	undone.Peeked = g.now.unseen != unseen
	return undone
}

// WouldPeek reports whether RewindTo would go back past the first sight of a hidden card.
func (g *Game) WouldPeek(presses int) bool { return g.Clone().RewindTo(presses).Peeked }

// replay rebuilds the position from the deal and returns how many moves were legal.
func (g *Game) replay() int {
	g.last = nil
	g.now = g.Rules.deal(g.Deck, &g.last)
	var trace *Trace
	for i, m := range g.moves {
		if i == g.presses[len(g.presses)-1] {
			g.before, g.last, trace = g.now, nil, &g.last
		}
		if !g.now.Play(m, trace) {
			return i
		}
	}
	return len(g.moves)
}

// Turn is one press of a game, and what came of it.
type Turn struct {
	Choice Choice
	Trace  Trace
	After  Position
}

// Replay yields the game press by press, so that a long one need not be held in memory.
func (g *Game) Replay() iter.Seq2[int, Turn] {
	return func(yield func(int, Turn) bool) {
		p := g.Rules.Deal(g.Deck)
		for i := range g.presses {
			turn := Turn{Choice: p.Describe(pressOf(g.movesOf(i)))}
			for _, m := range g.movesOf(i) {
				p.Play(m, &turn.Trace)
			}
			turn.After = p
			if !yield(i, turn) {
				return
			}
		}
	}
}

// FindTurn returns one press, counted from 0, or the zero Turn if there is none.
func (g *Game) FindTurn(index int) Turn {
	for i, turn := range g.Replay() {
		if i == index {
			return turn
		}
	}
	return Turn{}
}

// History returns the position after 0, 1, 2 ... presses, the current one last.
func (g *Game) History() []Position {
	history := append(make([]Position, 0, len(g.presses)+1), g.Rules.Deal(g.Deck))
	for _, turn := range g.Replay() {
		history = append(history, turn.After)
	}
	return history
}

package engine

import "slices"

// Rules declares one game. Check says whether the engine can honour it.
type Rules struct {
	Key string // what users type, and what is stored

	Dealt    int  // cards dealt round the piles; the rest are the stock
	AcesHome bool // the aces start on the foundations
	// Staircase starts each round of the deal one pile further right, and leaves
	// only each pile's last card face up.
	Staircase   bool
	PlaysAtDeal bool // automatic play runs before the first move
	Mechanics

	Example Example
}

// Example is a position that shows a newcomer how a game looks.
type Example struct {
	Deal  int
	Moves string // in notation
}

// Mechanics is the part of the rules that every position carries with it.
type Mechanics struct {
	Piles, Cells uint8
	Build        Build
	KingsOnly    bool // an empty pile takes only a king
	Runs         Runs
	// BySuit gives each suit its own foundation. Otherwise suits are ignored and
	// a card goes to the leftmost foundation that it fits.
	BySuit    bool
	TakeBacks bool // a foundation's top card may return to play
	Stock     StockRule
	// DrawCount is how many cards a draw turns. Above one, automatic play leaves
	// the waste alone, since taking a card from it changes later draws.
	DrawCount uint8
	Safe      Safety
	Finish    Finish
}

// Build says what a pile takes.
type Build uint8

// The ways to build.
const (
	AnySuit     Build = iota // one rank lower
	OtherColour              // one rank lower, red on black and black on red
	WasteOnly                // the waste's card, whatever it is, and no other
)

// Runs says how cards that are built on each other move.
type Runs uint8

// The ways to move a run.
const (
	Singly     Runs = iota
	ByShortcut      // singly, but one press may make all the moves that carry a run across
	Whole           // together, as one move
)

// StockRule says how the cards that were not dealt come into play.
type StockRule uint8

// The kinds of stock.
const (
	NoStock     StockRule = iota
	OnePass               // by draws, once
	Endless               // by draws, which turn the waste over whenever the stock is empty
	SelfTurning           // one at a time, whenever the waste is empty
)

// Safety says which of the cards that fit a foundation go there by themselves.
type Safety uint8

// The safe rules.
const (
	Always   Safety = iota
	OneAbove        // at most one rank above the lowest foundation
	TwoAbove        // at most two ranks above the lowest foundation
	ByColour        // at most two above both of the other colour, and three above the other of its own
)

// Finish says when every card goes home by itself, safe or not, held or not.
type Finish uint8

// The finishes.
const (
	NoFinish   Finish = iota
	WhenSorted        // no card is face down or lies on a lower rank, and stock and waste are empty
	WhenFaceUp        // the same, whatever stock and waste hold
)

// HasStock reports whether the game has a stock and a waste.
func (m Mechanics) HasStock() bool { return m.Stock != NoStock }

// HasDraw reports whether the player draws from the stock.
func (m Mechanics) HasDraw() bool { return m.DrawCount > 0 }

// HidesCards reports whether some cards are dealt face down.
func (r Rules) HidesCards() bool { return r.HasStock() || r.Staircase }

// builds is the one statement of the build rule.
func (b Build) builds(c, base Card) bool {
	oneLower := c.Rank()+1 == base.Rank()
	switch b {
	case AnySuit:
		return oneLower
	case OtherColour:
		return oneLower && c.Suit().IsRed() != base.Suit().IsRed()
	}
	return true
}

// bases tabulates the build rule, which searches ask at every step. Its sizes are
// powers of two, so that a mask can stand in for a bounds check.
var bases = func() (table [4][64]CardSet) {
	deck := sortedDeck()
	for build := range WasteOnly + 1 {
		for _, c := range deck {
			for _, base := range deck {
				if build.builds(c, base) {
					table[build][c] = table[build][c].With(base)
				}
			}
		}
	}
	return table
}()

// Bases returns the cards that c builds on.
func (m *Mechanics) Bases(c Card) CardSet { return bases[m.Build&3][c&63] }

// Takes reports whether a numbered pile with that top card, or NoCard, takes c.
func (m *Mechanics) Takes(top, c Card) bool {
	if top == NoCard {
		return m.openers().Has(c)
	}
	return m.Bases(c).Has(top)
}

// openers returns the cards that an empty pile takes.
func (m *Mechanics) openers() CardSet {
	if m.KingsOnly {
		return OfRank(King)
	}
	return everyCard
}

// ExampleGame plays the game's Example, which Check has vouched for.
func (r Rules) ExampleGame() *Game {
	g, _ := r.playExample()
	return g
}

func (r Rules) playExample() (*Game, error) {
	g := NewGame(r, NumberedDeck(r.Example.Deal))
	moves, err := ParseMoves(r.Example.Moves)
	if err != nil {
		return g, err
	}
	for _, m := range moves {
		if err := g.Press(m); err != nil {
			return g, err
		}
	}
	return g, nil
}

// Games lists the games, the default first.
func Games() []Rules {
	return []Rules{Streets(), Assembly(), Klondike(), Klondike3(), FreeCell(), Castle(), Stronghold(), Tommy()}
}

// FindRules returns the game with that key.
func FindRules(key string) (Rules, bool) {
	games := Games()
	i := slices.IndexFunc(games, func(r Rules) bool { return r.Key == key })
	if i < 0 {
		return Rules{}, false
	}
	return games[i], true
}

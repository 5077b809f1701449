package solver

import "solitaire/engine"

// Verdict is what a search learnt about a position.
type Verdict uint8

// The verdicts. Only Undecided claims nothing.
const (
	Undecided Verdict = iota
	Winnable
	Unwinnable
)

func (v Verdict) String() string { return [...]string{"undecided", "winnable", "unwinnable"}[v] }

// Result is a verdict and what goes with it.
type Result struct {
	Verdict Verdict
	// Line wins a Winnable position. It is a list of presses for
	// Position.Press, has been replayed by the engine, and visits no position
	// twice.
	Line []engine.Move
	// Moves counts the single moves that Line comes to.
	Moves int
	// Guess is the most promising legal press of an Undecided position.
	Guess engine.Move
	// Positions counts the positions that were searched.
	Positions int

	takeBacks int // among the moves
}

// Difficulty grades a winnable deal.
type Difficulty uint8

// The difficulties. Any takes a deal as it comes, winnable or not.
const (
	Normal Difficulty = iota
	Easy
	Hard
	Any
)

func (d Difficulty) String() string { return [...]string{"normal", "easy", "hard", "any"}[d] }

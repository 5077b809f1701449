package notation

import (
	"errors"
	"fmt"

	"solitaire/engine"
)

// ErrNoMoves reports text with nothing in it to play.
var ErrNoMoves = errors.New("no moves")

// NotUnderstood reports text that has no reading, so that nothing was played.
type NotUnderstood struct {
	Word string      // where reading failed, as the user wrote it
	Card engine.Card // set if all that is missing is where this card should go
}

func (e *NotUnderstood) Error() string { return fmt.Sprintf("%q is not a move", e.Word) }

// Stopped reports the move at which play stopped. The moves before it stand.
type Stopped struct {
	Number int    // from 1
	Text   string // the move as understood, in the characters of the notation alone
	Reason error  // an engine.Refusal, an *Ambiguous, or the caller's own
}

func (e *Stopped) Error() string { return fmt.Sprintf("move %d, %s: %v", e.Number, e.Text, e.Reason) }

func (e *Stopped) Unwrap() error { return e.Reason }

// Ambiguous reports words that have two legal readings, each of one press or more.
type Ambiguous struct{ Readings [2][]engine.Choice }

func (e *Ambiguous) Error() string {
	return fmt.Sprintf("either %q or %q", printed(e.Readings[0]), printed(e.Readings[1]))
}

func printed(line []engine.Choice) string {
	moves := make([]engine.Move, len(line))
	for i, choice := range line {
		moves[i] = choice.Move
	}
	return engine.Notation(moves)
}

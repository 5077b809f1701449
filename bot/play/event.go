package play

import (
	"time"

	"solitaire/engine"
	"solitaire/engine/notation"
)

// An Event says what an action did. It is nil if the game was only shown.
type Event interface{ event() }

type (
	// Moved is one press or more.
	Moved struct {
		Presses  int
		WentHome []engine.Card     // by themselves
		Stopped  *notation.Stopped // the typed move that was refused, if any
	}
	// Undid is one press taken back.
	Undid struct {
		Press  engine.Choice
		Peeked bool // it had shown a hidden card
	}
	// Restarted is a return to the deal.
	Restarted struct{}
	// Rewound is a return to a position that can be won.
	Rewound struct{ Moves int }
	// Kept is a question answered with no.
	Kept struct{}
	// Dealt is a new game. Left is whether another was given up for it, and
	// ReplacesOpenGame whether the seat had one that was not over.
	Dealt struct{ Left, ReplacesOpenGame bool }
	// Asks is an action that waits for the player's yes.
	Asks struct{ Action Action }
	// Stale is a press on a board that was out of date. Nothing was played.
	Stale struct{}
	// Repeated is the same press again, which has had its effect.
	Repeated struct{}
	// Beaten is a press on a shared board that somebody else has just changed.
	Beaten struct{}
	// Closed is a daily whose deadline here has passed, though not everywhere.
	Closed struct{ At time.Time }
)

func (Moved) event()     {}
func (Undid) event()     {}
func (Restarted) event() {}
func (Rewound) event()   {}
func (Kept) event()      {}
func (Dealt) event()     {}
func (Asks) event()      {}
func (Stale) event()     {}
func (Repeated) event()  {}
func (Beaten) event()    {}
func (Closed) event()    {}

// Outcome is a game as it stands after an action, and what the action did.
type Outcome struct {
	Game  *Game
	Event Event
}

package play

import "time"

// A Refusal is something that a player asked for and cannot have. Its value is
// its id in the catalogue, after "refused.".
type Refusal string

func (r Refusal) Error() string { return string(r) }

// The refusals.
const (
	ErrNoGame          Refusal = "no_game"
	ErrUnknownGame     Refusal = "unknown_game" // stored by a later release
	ErrGameOver        Refusal = "game_over"
	ErrNotOver         Refusal = "not_over"
	ErrNothingFinished Refusal = "nothing_finished"
	ErrNoSuchDeal      Refusal = "no_such_deal"
	ErrTooLong         Refusal = "too_long"
	ErrTooManyMoves    Refusal = "too_many_moves"
	ErrTooFast         Refusal = "too_fast"
	ErrTooManySearches Refusal = "too_many_searches"
	ErrBusy            Refusal = "busy"

	ErrDailyUsed     Refusal = "daily_used"
	ErrDailyClosed   Refusal = "daily_closed"
	ErrNoDailyThen   Refusal = "no_daily_then"
	ErrAlreadyShared Refusal = "already_shared"
	ErrNoTable       Refusal = "no_table"
	ErrRemindersFull Refusal = "reminders_full"

	ErrNoChallenge       Refusal = "no_challenge"
	ErrChallengeOver     Refusal = "challenge_over"
	ErrChallengeFull     Refusal = "challenge_full"
	ErrChallengeUsed     Refusal = "challenge_used"
	ErrTooManyChallenges Refusal = "too_many_challenges"
	ErrTooManyInvited    Refusal = "too_many_invitations"
	ErrAlreadyInvited    Refusal = "already_invited"
	ErrNoInvitations     Refusal = "no_invitations"
	ErrOwnOpponent       Refusal = "own_opponent"
	ErrCannotEnd         Refusal = "cannot_end"
	ErrNeedsSecond       Refusal = "needs_second"
)

// The reasons to Wait.
const (
	OthersTurn Refusal = "others_turn"
	StillLive  Refusal = "still_live" // somebody can still play the deal for rank
)

// Wait is a refusal that lapses.
type Wait struct {
	Refusal
	Until time.Time
}

// The limits that no setting changes.
const (
	// MaxMoves is the longest line that a game can hold.
	MaxMoves = 5000
	// MaxTyped is the most characters that one typed command can have.
	MaxTyped = 4000
	// MaxEntrants is how many people can join one challenge.
	MaxEntrants = 16
	// MaxHosted is how many open challenges one player can have made.
	MaxHosted = 3
	// MaxInvited is how many open challenges can name one player as the opponent.
	MaxInvited = 3
	// MaxReminders is how many people one server's reminder can name.
	MaxReminders = 50
)

// Limit returns the figure that a refusal is about, or 0.
func (r Refusal) Limit() int {
	switch r {
	case ErrTooManyMoves:
		return MaxMoves
	case ErrTooLong:
		return MaxTyped
	case ErrChallengeFull:
		return MaxEntrants
	case ErrTooManyChallenges:
		return MaxHosted
	case ErrTooManyInvited:
		return MaxInvited
	case ErrRemindersFull:
		return MaxReminders
	}
	return 0
}

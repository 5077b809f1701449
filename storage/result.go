package storage

import "time"

// Result is one game as it stands in one scope's stats. It is written once as
// Playing when the game begins to count, and once more when it is scored. A
// daily's is known by its scope, user, rules and date, and any other by its
// scope, user, rules and game.
type Result struct {
	Scope ID     `json:"scope,omitempty"`
	User  ID     `json:"user"`
	Rules string `json:"rules"`
	Game  GameID `json:"game"`
	Date  Date   `json:"date,omitempty"` // dailies only
	Deal  int    `json:"deal,omitempty"`

	Outcome  Outcome   `json:"outcome,omitempty"`
	Assisted bool      `json:"assisted,omitempty"`
	Moves    int       `json:"moves,omitempty"`
	Par      int       `json:"par,omitempty"`
	MostHome int       `json:"mostHome,omitempty"`
	Started  time.Time `json:"started"`
	Ended    time.Time `json:"ended,omitzero"`
}

// What a daily adds to the week, the month and all time.
const (
	PointsForWin      = 10
	PointsNearPar     = 15
	PointsForAssisted = 5
	// NearPar is how many moves over par still earn PointsNearPar.
	NearPar = 15
)

// Points is what a daily adds to the week, the month and all time.
func (r Result) Points() int {
	switch {
	case r.Outcome != Won:
		return 0
	case r.Assisted:
		return PointsForAssisted
	case r.Moves <= r.Par+NearPar:
		return PointsNearPar
	}
	return PointsForWin
}

// Merit ranks the results of one deal, the highest first: unassisted wins, then
// assisted wins, each by fewer moves; then the rest by the most cards home; and
// last, at 0, those still playing.
func (r Result) Merit() int {
	const tier = 1 << 20
	switch {
	case r.Outcome == Playing:
		return 0
	case r.Outcome != Won:
		return 1 + r.MostHome
	case r.Assisted:
		return 2*tier - r.Moves
	}
	return 3*tier - r.Moves
}

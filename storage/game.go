package storage

import (
	"slices"
	"time"
)

// Mode says who plays a game and what it counts for. The values are stored.
type Mode string

// The modes.
const (
	Ordinary         Mode = "ordinary"
	DailyAttempt     Mode = "daily"
	ChallengeAttempt Mode = "challenge"
	Practice         Mode = "practice" // a past daily or challenge, which counts for nothing
	Shared           Mode = "shared"   // anyone in its channel may press
)

// Outcome is how a game stands. The values are stored.
type Outcome string

// The outcomes.
const (
	Playing Outcome = ""
	Won     Outcome = "won"
	GaveUp  Outcome = "gave up" // or left for another deal
	Expired Outcome = "expired"
)

// Deal is a shuffled deck and what the solver knows of it, in the engine's stored forms.
type Deal struct {
	Cards      []byte `json:"cards,omitempty"`
	Number     int    `json:"deal,omitempty"` // 0 for a secret shuffle
	Difficulty string `json:"difficulty"`
	Solution   []byte `json:"solution,omitempty"` // the presses of the par line
	Par        int    `json:"par,omitempty"`
}

// Daily is the deal of one game on one date.
type Daily struct {
	Rules string `json:"rules"`
	Date  Date   `json:"date"`
	Deal
}

// Game is the record of one deal being played. Moves are in the engine's stored forms.
type Game struct {
	ID       GameID `json:"id"`
	Revision uint64 `json:"revision"`
	Unseen   uint64 `json:"unseen,omitempty"` // how many of the revisions left the board as it was
	Mode     Mode   `json:"mode"`
	Rules    string `json:"rules"`

	User      ID   `json:"user,omitempty"`      // the player; of a shared game, the host
	Place     ID   `json:"place,omitempty"`     // a server, or the channel of a DM or group DM; a daily has none
	Channel   ID   `json:"channel,omitempty"`   // Shared
	Date      Date `json:"date,omitempty"`      // DailyAttempt, and Practice of one
	Challenge ID   `json:"challenge,omitempty"` // ChallengeAttempt
	Replaced  bool `json:"replaced,omitempty"`  // it has left its seat

	Deal
	Private bool `json:"private,omitempty"`
	Chosen  bool `json:"chosen,omitempty"` // dealt by number, so not graded
	First   bool `json:"first,omitempty"`  // the player's first game by these rules
	Repeat  bool `json:"repeat,omitempty"` // a deal that the player has won before

	History  []byte  `json:"history,omitempty"`
	Undone   []byte  `json:"undone,omitempty"` // the presses that Redo can bring back
	MostHome int     `json:"mostHome,omitempty"`
	Assisted bool    `json:"assisted,omitempty"`
	Outcome  Outcome `json:"outcome,omitempty"`

	// Hints follow Solution until a search finds another Line of presses, which
	// begins after the single moves of Lead.
	Lead   []byte `json:"lead,omitempty"`
	Line   []byte `json:"line,omitempty"`
	Advice string `json:"advice,omitempty"` // the verdict given on this position
	Hint   []byte `json:"hint,omitempty"`   // the press that was marked

	Entries []Entry `json:"entries,omitempty"`
	Shares  []Share `json:"shares,omitempty"`
	Crew    *Crew   `json:"crew,omitempty"` // Shared

	Events    []ID   `json:"events,omitempty"`    // the latest commands that acted on the seat
	LastPress uint32 `json:"lastPress,omitempty"` // a checksum of the button that led to this revision

	Started  time.Time `json:"started,omitzero"` // zero until the game counts
	Ended    time.Time `json:"ended,omitzero"`
	Deadline time.Time `json:"deadline,omitzero"` // when an attempt ends by itself
	Expires  time.Time `json:"expires,omitzero"`  // when the record is deleted, if ever
}

// Entry makes a game count in one scope's stats.
type Entry struct {
	Scope    ID        `json:"scope"`             // a server, or the user's own id for DMs
	Deadline time.Time `json:"deadline,omitzero"` // when the scope scores a daily as it stands
	Scored   bool      `json:"scored,omitempty"`
}

// Share notes that a result was posted in a place.
type Share struct {
	Place ID `json:"place"`
	Event ID `json:"event"`
}

// Seat holds one game at a time.
type Seat struct {
	Mode  Mode
	User  ID
	Rules string
	Place ID // for Shared the channel, and for ChallengeAttempt the challenge
	Date  Date
}

// Seat returns the seat that the game holds until it is Replaced.
func (g *Game) Seat() Seat {
	switch g.Mode {
	case DailyAttempt:
		return Seat{Mode: g.Mode, User: g.User, Rules: g.Rules, Date: g.Date}
	case ChallengeAttempt:
		return Seat{Mode: g.Mode, User: g.User, Place: g.Challenge}
	case Shared:
		return Seat{Mode: g.Mode, Place: g.Channel}
	}
	return Seat{Mode: g.Mode, User: g.User, Rules: g.Rules, Place: g.Place}
}

// Over reports whether the game has ended, which is final.
func (g *Game) Over() bool { return g.Outcome != Playing }

// Due returns the game's next deadline, or the zero time.
func (g *Game) Due() time.Time {
	if g.Over() || g.Replaced {
		return time.Time{}
	}
	due := g.Deadline
	for _, e := range g.Entries {
		if !e.Scored && !e.Deadline.IsZero() && e.Deadline.Before(due) {
			due = e.Deadline
		}
	}
	return due
}

// People lists the users whom the record names.
func (g *Game) People() []ID {
	if g.Crew == nil {
		return []ID{g.User}
	}
	people := make([]ID, len(g.Crew.Members))
	for i, member := range g.Crew.Members {
		people[i] = member.User
	}
	return people
}

// Forget takes a user out of a shared game. Their moves stay, without an author.
func (g *Game) Forget(user ID) {
	if g.User == user {
		g.User = 0
	}
	g.Crew = new(*g.Crew) // other copies of the record share the old one
	crew := g.Crew
	crew.Authors = slices.Clone(crew.Authors)
	crew.Members = slices.DeleteFunc(slices.Clone(crew.Members), func(m Member) bool { return m.User == user })
	for i, author := range crew.Authors {
		if author == user {
			crew.Authors[i] = 0
		}
	}
	if crew.Actor == user {
		crew.Actor = 0
	}
	if crew.Proposal.By == user {
		crew.Proposal = Proposal{}
	}
}

// Person is a user under the name that they last had in a place.
type Person struct {
	User ID     `json:"user"`
	Name string `json:"name,omitempty"`
}

// Crew is the people at a shared board.
type Crew struct {
	Members  []Member `json:"members"`           // the host and every author are among them
	Authors  []ID     `json:"authors,omitempty"` // of each press
	Actor    ID       `json:"actor,omitempty"`   // who last changed the board
	Proposal Proposal `json:"proposal,omitzero"`
	Language string   `json:"language,omitempty"` // of a board outside a server
}

// Member is somebody who has pressed on a shared board.
type Member struct {
	Person
	Active time.Time `json:"active"`
	Moved  time.Time `json:"moved,omitzero"`
}

// Proposal is an action that waits for the host or a second player.
type Proposal struct {
	By     ID     `json:"by"`
	Action string `json:"action"`
}

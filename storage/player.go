package storage

import (
	"fmt"
	"strings"
	"time"
)

// Player is what is kept about a user apart from any place.
type Player struct {
	User ID   `json:"user"`
	Seen Date `json:"seen"`
	Settings
}

// Settings are a player's preferences. The zero value is the default.
type Settings struct {
	FourColour    bool       `json:"fourColour,omitempty"`
	Board         BoardStyle `json:"board,omitempty"`
	Language      string     `json:"language,omitempty"` // "" follows their Discord
	NoInvitations bool       `json:"noInvitations,omitempty"`
}

// BoardStyle is how a player wants the board shown. The values are stored.
type BoardStyle string

// The board styles.
const (
	Picture BoardStyle = ""
	Symbols BoardStyle = "text"
	Words   BoardStyle = "words"
)

// Visit is a player's presence in one place.
type Visit struct {
	Person
	Place    ID     `json:"place"`
	InServer bool   `json:"inServer,omitempty"`
	Seen     Date   `json:"seen"`
	Last     GameID `json:"last,omitempty"`     // the game last played here
	Finished GameID `json:"finished,omitempty"` // the game last finished here
}

// Marker says that a user has done something that may be done only once, such
// as attempting a daily. It outlasts the deletion of their data, but not Expires.
type Marker struct {
	User    ID        `json:"user"`
	Name    string    `json:"name"`
	Expires time.Time `json:"expires"`
}

// DailyMarker names the marker of an attempt at a daily.
func DailyMarker(rules string, date Date) string { return "daily/" + rules + "/" + date.String() }

const invitationMarkerPrefix = "invitation/"

// InvitationMarker names the marker of a ping that invited inviteeID to a challenge.
func InvitationMarker(inviteeID ID) string { return fmt.Sprint(invitationMarkerPrefix, inviteeID) }

// InviteeID returns the user whom an invitation's marker names, or 0 for any other marker.
func (m *Marker) InviteeID() (id ID) {
	if text, isInvitation := strings.CutPrefix(m.Name, invitationMarkerPrefix); isInvitation {
		_ = id.UnmarshalText([]byte(text)) // InvitationMarker wrote it
	}
	return id
}

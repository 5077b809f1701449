package storage

import (
	"slices"
	"time"
)

// Server is what is kept about a Discord server. The zero value is the default.
type Server struct {
	ID     ID   `json:"id"`
	Member bool `json:"member,omitempty"` // the bot user is in it
	Used   Date `json:"used,omitempty"`   // when somebody last played, or the bot left

	Zone string `json:"zone,omitempty"`
	// NextZone replaces Zone at SwitchAt, the moment when SwitchDate begins.
	NextZone   string    `json:"nextZone,omitempty"`
	SwitchAt   time.Time `json:"switchAt,omitzero"`
	SwitchDate Date      `json:"switchDate,omitempty"`
	// EveBegan is when the date before SwitchDate began, perhaps in a third zone.
	EveBegan time.Time `json:"eveBegan,omitzero"`

	Language      string   `json:"language,omitempty"` // as an admin chose it
	Locale        string   `json:"locale,omitempty"`   // as Discord last gave it
	Featured      []string `json:"featured,omitempty"` // the dailies on its table; none means the default
	PrivateBoards bool     `json:"privateBoards,omitempty"`
}

// Abandoned reports whether the bot is not in the server, and nobody has played
// there on or after a date.
func (s Server) Abandoned(since Date) bool { return !s.Member && s.Used < since }

// Bulletin is the state of a server's daily message, the day's table.
type Bulletin struct {
	Server  ID `json:"server"`
	Channel ID `json:"channel,omitempty"` // 0 while it is off
	Refused ID `json:"refused,omitempty"` // the channel that the bot had to give up on

	Date     Date   `json:"date,omitempty"`    // of the latest table posted
	Message  ID     `json:"message,omitempty"` // that table, while it can be edited
	Shown    uint32 `json:"shown,omitempty"`   // a checksum of what it says
	Reposted bool   `json:"reposted,omitempty"`

	Reminded  Date       `json:"reminded,omitempty"` // the latest date whose reminder is done
	Reminders []Reminder `json:"reminders,omitempty"`
}

// Reminder is a player's wish to be reminded of the daily.
type Reminder struct {
	User    ID  `json:"user"`
	Ignored int `json:"ignored,omitempty"` // reminders since they last played
}

// People lists the users whom the record names. Each has a visit to its server.
func (b *Bulletin) People() []ID {
	people := make([]ID, len(b.Reminders))
	for i, r := range b.Reminders {
		people[i] = r.User
	}
	return people
}

// Forget takes a user off the reminders.
func (b *Bulletin) Forget(user ID) {
	b.Reminders = slices.DeleteFunc(b.Reminders, func(r Reminder) bool { return r.User == user })
}

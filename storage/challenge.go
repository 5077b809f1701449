package storage

import (
	"slices"
	"time"
)

// Challenge is a race on one secret deal.
type Challenge struct {
	ID       ID     `json:"id"` // of the command that made it
	Revision uint64 `json:"revision"`
	Rules    string `json:"rules"`
	Deal

	Place    ID     `json:"place"`
	InServer bool   `json:"inServer,omitempty"`
	Channel  ID     `json:"channel"`
	Message  ID     `json:"message,omitempty"` // its card, once that is known
	Language string `json:"language,omitempty"`

	Host     Person    `json:"host,omitzero"`
	Opponent Person    `json:"opponent,omitzero"`
	Pinged   bool      `json:"pinged,omitempty"` // its card first named the opponent with a ping
	Entrants []Entrant `json:"entrants,omitempty"`

	Deadline time.Time `json:"deadline"`
	Settled  time.Time `json:"settled,omitzero"`
	Due      time.Time `json:"due,omitzero"` // when it must next be settled or its card redrawn, if ever
	Expires  time.Time `json:"expires"`
}

// Entrant is somebody in a challenge, with their result once their game is over.
type Entrant struct {
	Name   string `json:"name,omitempty"`
	Result Result `json:"result"`
}

// People lists the users whom the record names, each once.
func (c *Challenge) People() []ID {
	people := []ID{c.Host.User, c.Opponent.User}
	for _, e := range c.Entrants {
		people = append(people, e.Result.User)
	}
	slices.Sort(people)
	return slices.DeleteFunc(slices.Compact(people), func(user ID) bool { return user == 0 })
}

// FindEntrant returns a user's entry, or nil.
func (c *Challenge) FindEntrant(user ID) *Entrant {
	for i, entrant := range c.Entrants {
		if entrant.Result.User == user {
			return &c.Entrants[i]
		}
	}
	return nil
}

// Forget takes a user out of the challenge, whose card is then due to be redrawn.
func (c *Challenge) Forget(user ID) {
	c.Due = c.ID.CreatedAt() // some time that has passed
	if c.Host.User == user {
		c.Host = Person{}
	}
	if c.Opponent.User == user {
		c.Opponent = Person{}
	}
	c.Entrants = slices.DeleteFunc(slices.Clone(c.Entrants), func(e Entrant) bool { return e.Result.User == user })
}

// Rivalry is a player's record in challenges against one other.
type Rivalry struct {
	Scope ID     `json:"scope"`
	User  ID     `json:"user"`
	Rival Person `json:"rival"`
	Won   int    `json:"won"`
	Lost  int    `json:"lost"`
	Tied  int    `json:"tied"`
	// LastSettledAt is when its latest challenge was settled. Release 168a8c5 did not store it.
	LastSettledAt time.Time `json:"settled,omitzero"`
}

package storage

import (
	"strconv"
	"time"
)

// ID is a Discord id: a user, a server, a channel, a message or an interaction.
type ID uint64

// MarshalText writes the id as a string, since JSON readers round big numbers.
func (id ID) MarshalText() ([]byte, error) { return strconv.AppendUint(nil, uint64(id), 10), nil }

// UnmarshalText reads what MarshalText wrote.
func (id *ID) UnmarshalText(text []byte) error {
	n, err := strconv.ParseUint(string(text), 10, 64)
	*id = ID(n)
	return err
}

// discordEpoch is the Unix millisecond from which the top 42 bits of an ID count.
const discordEpoch = 1420070400000

// CreatedAt returns when Discord made the ID.
func (id ID) CreatedAt() time.Time { return time.UnixMilli(discordEpoch + int64(id>>22)).UTC() }

// GameID is a game's own identity. It is random, and may use all 64 bits.
type GameID uint64

package discordtest

import (
	"strconv"
	"strings"
	"time"
)

// An ID is a Discord snowflake. In JSON it is a decimal string.
type ID uint64

// ApplicationID identifies both the application and its bot user.
const ApplicationID ID = 1200000000000000001

const (
	epochMillis = 1420070400000
	timeShift   = 22
)

func (id ID) String() string { return strconv.FormatUint(uint64(id), 10) }

// MarshalText writes the id in decimal.
func (id ID) MarshalText() ([]byte, error) { return strconv.AppendUint(nil, uint64(id), 10), nil }

// UnmarshalJSON takes a string or a number, as Discord does.
func (id *ID) UnmarshalJSON(data []byte) error {
	n, err := strconv.ParseUint(strings.Trim(string(data), `"`), 10, 64)
	*id = ID(n)
	return err
}

// idAt returns a new id that holds the given time.
func (s *Server) idAt(t time.Time) ID {
	return ID(uint64(t.UnixMilli()-epochMillis)<<timeShift | s.serial.Add(1)%(1<<timeShift))
}

// lastingID returns a new id for a user, guild, channel or command. Each is a
// millisecond younger than the last whatever the clock does, so that guilds
// made in a row fall on consecutive shards. The caller holds s.mu.
func (s *Server) lastingID() ID {
	s.world.made++
	return ApplicationID + s.world.made<<timeShift
}

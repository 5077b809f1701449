package bolt

import (
	"encoding/binary"
	"encoding/json"
	"hash/crc32"
	"time"
	_ "time/tzdata" // the binary needs no files beside it

	"solitaire/storage"
)

// The records of format 1, and what each becomes. There a record was JSON and
// its CRC-32, a game was kept under its slot, and each scope's stats were a bucket.

const (
	// grace is how long after its midnight a daily can still be finished.
	grace = 2 * time.Hour
	// finishedKept is how long a game that was over stays after the file's last use, for review.
	finishedKept = 30 * 24 * time.Hour
)

func decodeOld[R any](data []byte) (r R, intact bool) {
	end := len(data) - crc32.Size
	if end < 0 || crc32.ChecksumIEEE(data[:end]) != binary.BigEndian.Uint32(data[end:]) {
		return r, false
	}
	intact = json.Unmarshal(data[:end], &r) == nil
	return r, intact
}

type oldSlot struct {
	User  storage.ID   `json:"user"`
	Rules string       `json:"game"`
	Place storage.ID   `json:"place"`
	Date  storage.Date `json:"date"`
}

// parseSlot returns no slot for a key that is not one.
func parseSlot(k key) oldSlot {
	if len(k) < idSize {
		return oldSlot{}
	}
	rules, rest := k[idSize:].cutName()
	if len(rest) != idSize+dateSize {
		return oldSlot{}
	}
	return oldSlot{k.leadingID(), rules, rest.leadingID(), rest[idSize:].leadingDate()}
}

// lastDeadline is when a date's daily closes in the last time zone, UTC-12.
func lastDeadline(date storage.Date) time.Time { return date.UTC().Add(36*time.Hour + grace) }

func (s oldSlot) marker() storage.Marker {
	return storage.Marker{User: s.User, Name: storage.DailyMarker(s.Rules, s.Date), Expires: lastDeadline(s.Date)}
}

type oldGame struct {
	oldSlot
	ID       storage.GameID `json:"id"`
	Revision uint64         `json:"revision"`
	Scopes   []storage.ID   `json:"scopes"`

	Private  bool `json:"private"`
	First    bool `json:"first"`
	Repeat   bool `json:"repeat"`
	Chosen   bool `json:"chosen"`
	Assisted bool `json:"assisted"`

	Cards      []byte          `json:"cards"`
	History    []byte          `json:"history"`
	Lead       []byte          `json:"lead"`
	Line       []byte          `json:"line"`
	Hint       []byte          `json:"hint"`
	Deal       int             `json:"deal"`
	Par        int             `json:"par"`
	MostHome   int             `json:"mostHome"`
	Difficulty string          `json:"difficulty"`
	Advice     string          `json:"advice"`
	Outcome    storage.Outcome `json:"outcome"`

	Started  time.Time    `json:"started"`
	Ended    time.Time    `json:"ended"`
	Deadline time.Time    `json:"deadline"`
	Events   []storage.ID `json:"events"`
}

func (old oldGame) convert(servers map[storage.ID]oldServer, lastUsedAt time.Time) storage.Game {
	g := storage.Game{
		ID: old.ID, Revision: old.Revision, Mode: storage.Ordinary, Rules: old.Rules,
		User: old.User, Place: old.Place, Date: old.Date,
		Deal:    storage.Deal{Cards: old.Cards, Number: old.Deal, Difficulty: old.Difficulty, Par: old.Par},
		Private: old.Private, Chosen: old.Chosen, First: old.First, Repeat: old.Repeat,
		History: old.History, MostHome: old.MostHome, Assisted: old.Assisted, Outcome: old.Outcome,
		Lead: old.Lead, Line: old.Line, Advice: old.Advice, Hint: old.Hint,
		Events: old.Events, Started: old.Started, Ended: old.Ended,
	}
	if len(g.Lead) == 0 {
		g.Solution, g.Line = g.Line, nil
	}
	if g.Date != 0 {
		g.Mode, g.Deadline = storage.DailyAttempt, lastDeadline(g.Date)
	}
	if g.Over() {
		g.Expires = later(lastUsedAt, g.Ended).Add(finishedKept)
	}
	for _, scope := range old.Scopes {
		entry := storage.Entry{Scope: scope, Scored: g.Over()}
		if g.Date != 0 && !g.Over() {
			entry.Deadline = later(servers[scope].endOf(g.Date).Add(grace), old.Deadline)
		}
		g.Entries = append(g.Entries, entry)
	}
	tidyGame(&g)
	return g
}

func later(a, b time.Time) time.Time {
	if a.Before(b) {
		return b
	}
	return a
}

type oldDaily struct {
	Cards      []byte `json:"cards"`
	Line       []byte `json:"line"`
	Difficulty string `json:"difficulty"`
	Par        int    `json:"par"`
}

func (old oldDaily) convert(rules string, date storage.Date) storage.Daily {
	return storage.Daily{Rules: rules, Date: date, Deal: storage.Deal{Cards: old.Cards, Difficulty: old.Difficulty, Solution: old.Line, Par: old.Par}}
}

// oldResult had other names for two fields.
type oldResult struct {
	storage.Result
	OldRules string         `json:"game"`
	OldGame  storage.GameID `json:"id"`
}

func (old oldResult) convert() storage.Result {
	old.Rules, old.Game = old.OldRules, old.OldGame
	tidyTimes(&old.Started, &old.Ended)
	return old.Result
}

type oldServer struct {
	Member     bool         `json:"member"`
	Zone       string       `json:"zone"`
	NextZone   string       `json:"nextZone"`
	SwitchAt   time.Time    `json:"switchAt"`
	SwitchDate storage.Date `json:"switchDate"`

	RecapChannel storage.ID   `json:"recapChannel"`
	RecapRefused storage.ID   `json:"recapRefused"`
	RecapDone    storage.Date `json:"recapDone"`
}

func (old oldServer) convert(id storage.ID, today storage.Date) storage.Server {
	return storage.Server{
		ID: id, Member: old.Member, Used: today,
		Zone: old.Zone, NextZone: old.NextZone, SwitchAt: old.SwitchAt.UTC(), SwitchDate: old.SwitchDate,
	}
}

// bulletin counts the day's table as posted on the date that a recap was.
func (old oldServer) bulletin(id storage.ID) storage.Bulletin {
	b := storage.Bulletin{Server: id, Channel: old.RecapChannel, Refused: old.RecapRefused}
	if old.RecapDone != 0 {
		b.Date = old.RecapDone + 1
	}
	return b
}

// endOf returns the moment when a date ends in the server. Where clocks change at
// midnight, 00:00 may come twice or not at all, so it is searched for.
func (old oldServer) endOf(date storage.Date) time.Time {
	name := old.Zone
	if old.NextZone != "" && date >= old.SwitchDate {
		name = old.NextZone
	}
	zone, err := time.LoadLocation(name)
	if err != nil {
		zone = time.UTC
	}
	year, month, day := date.UTC().Date()
	t := time.Date(year, month, day, 21, 0, 0, 0, zone)
	for storage.DateOf(t) <= date {
		t = t.Add(15 * time.Minute)
	}
	return t.UTC()
}

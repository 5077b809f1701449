// Package storage defines what is stored, the contract that a store keeps, and
// the pure rules that turn results into stats. The stores are in the packages
// below it. None of them knows the games' rules or Discord.
package storage

import (
	"context"
	"errors"
	"time"
)

var (
	// ErrConflict means that a record changed after it was read.
	ErrConflict = errors.New("the record has changed")
	// ErrUsed means that a marker was claimed before.
	ErrUsed = errors.New("the marker has been claimed")
	// ErrDamaged means that a record cannot be read.
	ErrDamaged = errors.New("a stored record is damaged")
	// ErrUnavailable means that the disk or the database server failed.
	ErrUnavailable = errors.New("the database is unavailable")
	// ErrNotEmpty means that the destination of a copy has records.
	ErrNotEmpty = errors.New("it already holds data; name a new file or an empty database")
)

// Store keeps the records. It is safe for concurrent use. Each method is one
// whole operation, and a write is durable when it returns. A record that does
// not exist reads as nil or as the zero value. Times are kept to the
// microsecond and come back in UTC.
//
// The functions given to the Change methods run under a lock, perhaps more
// than once, so they must be quick and repeatable.
type Store interface {
	// Look reads all that a press needs. A damaged game is reported once, with
	// ErrDamaged, and its seat is then free.
	Look(context.Context, Query) (Found, error)
	// Save makes the whole change or none of it, and then raises the Revision
	// of its games and its challenge.
	Save(context.Context, Change) error
	// Experience tells whether a user has any game by these rules, and whether
	// they have won that numbered deal in a scope.
	Experience(ctx context.Context, scope, user ID, rules string, deal int) (played, won bool, err error)

	// Daily returns a date's deal, if it has been chosen.
	Daily(ctx context.Context, rules string, date Date) (*Daily, error)
	// OfferDaily stores a deal unless its date has one, and returns the one that stands.
	OfferDaily(context.Context, Daily) (Daily, error)
	Challenge(ctx context.Context, id ID) (*Challenge, error)
	// OpenChallenges returns the unsettled challenges among whose People a user is.
	OpenChallenges(ctx context.Context, user ID) ([]Challenge, error)
	// Claimed reports whether a marker exists.
	Claimed(ctx context.Context, user ID, name string) (bool, error)

	ChangePlayer(ctx context.Context, user ID, change func(*Player)) (Player, error)
	// Servers returns every server that has a record, by id.
	Servers(context.Context) ([]Server, error)
	ChangeServers(ctx context.Context, change func(*Server), ids ...ID) error
	Bulletin(ctx context.Context, server ID) (Bulletin, error)
	// Bulletins returns those that have a channel, by server.
	Bulletins(context.Context) ([]Bulletin, error)
	ChangeBulletin(ctx context.Context, server ID, change func(*Bulletin)) (Bulletin, error)

	// Records returns a player's record in each game that anybody has played in
	// a scope, by the rules' key, with their dailies from a date onwards.
	Records(ctx context.Context, scope, user ID, since Date) (map[string]Record, error)
	// Rivalries returns a player's head-to-head records, by rival.
	Rivalries(ctx context.Context, scope, user ID) ([]Rivalry, error)
	// Standings returns a page of a leaderboard, or the last page if there are
	// fewer. Players with equal scores are in the order of their ids.
	Standings(ctx context.Context, scope ID, board Leaderboard, viewer ID, page, pageSize int) (Standings, error)
	// GroupStreak counts the dates in a row, up to and including last, on which
	// somebody in a scope won a daily.
	GroupStreak(ctx context.Context, scope ID, last Date) (int, error)

	// Due returns up to limit games, and as many challenges, whose Due has
	// come, the earliest first.
	Due(ctx context.Context, now time.Time, limit int) (games []GameID, challenges []ID, err error)
	// AdvanceRetentionTime stores and returns ComputeRetentionTime of the stored
	// value. A store that opens without one starts at its players' last Seen.
	AdvanceRetentionTime(ctx context.Context, now time.Time, maxStep time.Duration) (time.Time, error)
	// Sweep deletes some of the games and challenges whose Expires has come by
	// retentionTime, and of the markers by now. Call it until it is done.
	Sweep(ctx context.Context, now, retentionTime time.Time) (done bool, err error)
	// Idle returns up to limit players who were last Seen before a date.
	Idle(ctx context.Context, before Date, limit int) ([]ID, error)
	// ExpirePlayer deletes what DeletePlayer does, provided that the player was
	// last Seen before seenBefore. It is not journaled.
	ExpirePlayer(ctx context.Context, user ID, seenBefore Date) (isDeleted bool, err error)
	// Lease reports whether holder is, for the term from now, the one process
	// that does the chores. A holder renews its lease by asking again, and
	// gives it up by asking for no time.
	Lease(ctx context.Context, holder string, term time.Duration) (bool, error)

	// About gathers all that is stored about a user: their player, visits,
	// results, rivalries and markers, and every game, challenge and bulletin
	// among whose People they are.
	About(ctx context.Context, user ID) (Batch, error)
	// DeletePlayer deletes all that but the markers, and the user from others'
	// rivalries and invitation markers. Shared games, challenges and bulletins stay,
	// after their Forget and at a higher Revision. Like the next two methods, it
	// journals a Deletion dated now.
	DeletePlayer(ctx context.Context, user ID, now time.Time) error
	// RemoveResults takes a player out of a scope's stats and rivalries, and
	// reports whether they were in them. Their games stay.
	RemoveResults(ctx context.Context, scope, user ID, now time.Time) (had bool, err error)
	// ResetStats empties a scope's stats and rivalries. Games stay.
	ResetStats(ctx context.Context, scope ID, now time.Time) error
	// PurgeServer deletes some of the games, challenges and visits whose Place
	// is a server, and at last its stats, bulletin and record, provided that the
	// server is Abandoned. Call it until it is done.
	PurgeServer(ctx context.Context, server ID, usedBefore Date) (done bool, err error)

	// Dump hands over every record, as of one moment, in batches of a moderate size.
	Dump(ctx context.Context, take func(Batch) error) error
	// Load adds records as they are, and folds the results into the stats.
	Load(context.Context, Batch) error

	// Probe proves that the store can write.
	Probe(context.Context) error
	Close() error
}

// Query asks for a user's surroundings in a place, and for one game at most.
type Query struct {
	User, Place, Server ID

	Game GameID // the game with this id,
	Seat Seat   // or the one in this seat,
	Last bool   // or the visit's Last
}

// Found answers a Query. Records that do not exist have only their ids set.
type Found struct {
	Player Player
	Visit  Visit
	Server Server
	Game   *Game
}

// Change is what one action writes.
type Change struct {
	// Games are written in order. Each must be at the stored Revision, or be new
	// at 0 with an unused id and a free seat; if not, Save returns ErrConflict.
	Games []*Game
	// Challenge is checked in the same way.
	Challenge *Challenge
	// Markers must all be new; if not, Save returns ErrUsed. ErrConflict comes first.
	Markers []Marker
	// ReleasedMarkers are deleted, if they exist.
	ReleasedMarkers []Marker
	// Results are folded into the stats in order. A result's user has a visit to
	// its scope, or is its scope.
	Results []Result
	// Rivalries are added to the stored counts, whose names and times they replace.
	Rivalries []Rivalry
	// Visit replaces the stored one. It also raises the player's Seen and, in a
	// server, the server's Used to its own Seen, making those records if need be.
	Visit *Visit
}

// Batch is some records of every kind.
type Batch struct {
	Players    []Player
	Servers    []Server
	Visits     []Visit
	Bulletins  []Bulletin
	Dailies    []Daily
	Games      []Game
	Challenges []Challenge
	Markers    []Marker
	Results    []Result
	Rivalries  []Rivalry
}

package storage

import (
	"crypto/sha256"
	"encoding/binary"
	"slices"
	"time"
)

// Fingerprint recognizes an ID without holding it. The zero value stands for no ID.
type Fingerprint [12]byte

// ComputeFingerprint returns the stored fingerprint of id, or the zero value for 0.
func ComputeFingerprint(id ID) Fingerprint {
	if id == 0 {
		return Fingerprint{}
	}
	sum := sha256.Sum256(binary.BigEndian.AppendUint64(nil, uint64(id)))
	return Fingerprint(sum[:len(Fingerprint{})])
}

// Deletion is a requested deletion, as a journal keeps it for older copies of the
// data. It names a user, to delete them; a scope, to reset its stats; or both, to
// remove the user from the scope's stats. Expiry repeats by itself, and is not one.
type Deletion struct {
	Scope, User Fingerprint
	At          time.Time
	// IsUnbounded is set for a replay on data that is known to be older than the
	// deletion, whatever any clock said.
	IsUnbounded bool
}

// Equal reports whether d and other are the same request.
func (d Deletion) Equal(other Deletion) bool {
	return d.Scope == other.Scope && d.User == other.User && d.At.Equal(other.At)
}

// covers reports whether a record from createdAt existed when d was made.
func (d Deletion) covers(createdAt time.Time) bool { return d.IsUnbounded || !createdAt.After(d.At) }

// SubtractDeletions returns the deletions that are not in known.
func SubtractDeletions(deletions, known []Deletion) []Deletion {
	return slices.DeleteFunc(slices.Clone(deletions), func(d Deletion) bool { return slices.ContainsFunc(known, d.Equal) })
}

// Retention is what a copy of a store needs besides the records.
type Retention struct {
	Time      time.Time  // see Store.AdvanceRetentionTime; zero if it has not started
	Deletions []Deletion // the journal
}

// FindLatestTime returns when the newest of the games, challenges and results
// was created. A deletion dated no earlier than that covers all of b.
func (b Batch) FindLatestTime() time.Time {
	times := []time.Time{{}}
	for _, game := range b.Games {
		times = append(times, game.computeDealTime())
		if game.Crew != nil {
			for _, member := range game.Crew.Members {
				times = append(times, member.Active)
			}
		}
	}
	for _, challenge := range b.Challenges {
		times = append(times, challenge.ID.CreatedAt(), challenge.Settled)
	}
	for _, result := range b.Results {
		times = append(times, result.Started, result.Ended)
	}
	return slices.MaxFunc(times, time.Time.Compare)
}

// computeDealTime returns the earliest stored time by which the game had been
// dealt: that of its first move, or of the latest command on it.
func (g *Game) computeDealTime() time.Time {
	if len(g.Events) == 0 {
		return g.Started
	}
	commandAt := g.Events[len(g.Events)-1].CreatedAt()
	if !g.Started.IsZero() && g.Started.Before(commandAt) {
		return g.Started
	}
	return commandAt
}

package storage

import (
	"slices"
	"time"
)

// ReplayDeletions passes the records of dump to take, without what deletions
// removed. Nothing that was created after a deletion is removed by it: a game
// dates from its deal, and a result from its end.
//
// Opening, restoring, migrating and copying all use it, on both stores.
func ReplayDeletions(deletions []Deletion, dump func(take func(Batch) error) error, take func(Batch) error) error {
	if len(deletions) == 0 {
		return dump(take)
	}
	r := newReplay(deletions)
	if err := dump(func(b Batch) error { return take(r.filter(b)) }); err != nil {
		return err
	}
	return take(r.flush())
}

// deletionTarget is the part of a Deletion that says what it deletes.
type deletionTarget struct{ scope, user Fingerprint }

type replay struct {
	deletions    map[deletionTarget][]Deletion
	fingerprints map[ID]Fingerprint

	// A deleted user's undated records are held back until all of the dated ones
	// have shown whether, and where, the user has played since.
	held            Batch
	activeLocations map[ID][]ID // by user
	keptGames       map[GameID]bool
}

func newReplay(deletions []Deletion) *replay {
	r := &replay{
		deletions:       map[deletionTarget][]Deletion{},
		fingerprints:    map[ID]Fingerprint{},
		activeLocations: map[ID][]ID{},
		keptGames:       map[GameID]bool{},
	}
	for _, d := range deletions {
		target := deletionTarget{d.Scope, d.User}
		r.deletions[target] = append(r.deletions[target], d)
	}
	return r
}

func (r *replay) getFingerprint(id ID) Fingerprint {
	fingerprint, isCached := r.fingerprints[id]
	if !isCached {
		fingerprint = ComputeFingerprint(id)
		r.fingerprints[id] = fingerprint
	}
	return fingerprint
}

func (r *replay) listUserDeletions(user ID) []Deletion {
	return r.deletions[deletionTarget{user: r.getFingerprint(user)}]
}

// listStatsDeletions returns the resets of scope, and the removals of user from it.
func (r *replay) listStatsDeletions(scope, user ID) []Deletion {
	reset := deletionTarget{scope: r.getFingerprint(scope)}
	removal := deletionTarget{reset.scope, r.getFingerprint(user)}
	return slices.Concat(r.deletions[reset], r.deletions[removal])
}

func isCovered(deletions []Deletion, createdAt time.Time) bool {
	return slices.ContainsFunc(deletions, func(d Deletion) bool { return d.covers(createdAt) })
}

func (r *replay) isDeleted(user ID) bool { return len(r.listUserDeletions(user)) > 0 }

// keepActivity reports whether a record of user's from createdAt stays, and if so
// notes that a deleted user has played in location since.
func (r *replay) keepActivity(user, location ID, createdAt time.Time) bool {
	deletions := r.listUserDeletions(user)
	if isCovered(deletions, createdAt) {
		return false
	}
	if len(deletions) > 0 {
		r.activeLocations[user] = append(r.activeLocations[user], location)
	}
	return true
}

// filterRecords returns copies of the records, as keep has changed them, for which it is true.
func filterRecords[R any](records []R, keep func(*R) bool) (kept []R) {
	for _, record := range records {
		if keep(&record) {
			kept = append(kept, record)
		}
	}
	return kept
}

// holdRecords moves to held the records that name a deleted user, and returns the others.
func holdRecords[R any](r *replay, held *[]R, records []R, listUsers func(*R) []ID) []R {
	return filterRecords(records, func(record *R) bool {
		isHeld := slices.ContainsFunc(listUsers(record), r.isDeleted)
		if isHeld {
			*held = append(*held, *record)
		}
		return !isHeld
	})
}

func (r *replay) filter(b Batch) Batch {
	b.Games = filterRecords(b.Games, r.keepGame)
	b.Challenges = filterRecords(b.Challenges, r.keepChallenge)
	b.Results = filterRecords(b.Results, r.keepResult)
	b.Rivalries = filterRecords(b.Rivalries, r.keepRivalry)
	b.Markers = filterRecords(b.Markers, func(m *Marker) bool { return !r.isDeleted(m.InviteeID()) })

	b.Players = holdRecords(r, &r.held.Players, b.Players, func(p *Player) []ID { return []ID{p.User} })
	b.Visits = holdRecords(r, &r.held.Visits, b.Visits, func(v *Visit) []ID { return []ID{v.User} })
	b.Bulletins = holdRecords(r, &r.held.Bulletins, b.Bulletins, (*Bulletin).People)
	b.Rivalries = holdRecords(r, &r.held.Rivalries, b.Rivalries, func(v *Rivalry) []ID { return []ID{v.User, v.Rival.User} })
	return b
}

func (r *replay) keepGame(g *Game) bool {
	if g.Crew != nil {
		r.filterCrew(g)
		return true
	}
	if !r.keepActivity(g.User, g.Place, g.computeDealTime()) {
		return false
	}
	if r.isDeleted(g.User) {
		r.keptGames[g.ID] = true
	}
	// A daily whose deadline came before the deletion had been scored, and that
	// result was deleted. Scoring it again would bring the result back.
	g.Entries = filterRecords(g.Entries, func(entry *Entry) bool {
		for _, d := range r.listStatsDeletions(entry.Scope, g.User) {
			entry.Scored = entry.Scored || !entry.Deadline.IsZero() && !entry.Deadline.After(d.At)
		}
		return true
	})
	return true
}

func (r *replay) filterCrew(g *Game) {
	for _, member := range g.Crew.Members {
		if !r.keepActivity(member.User, g.Place, member.Active) {
			g.Forget(member.User)
			g.Revision++
		}
	}
}

func (r *replay) keepChallenge(c *Challenge) bool {
	for _, user := range c.People() {
		joinedAt := c.ID.CreatedAt()
		if entrant := c.FindEntrant(user); entrant != nil && entrant.Result.Started.After(joinedAt) {
			joinedAt = entrant.Result.Started
		}
		// Being named as the opponent is no sign that a deleted user has come back.
		isOnlyNamed := c.Host.User != user && c.FindEntrant(user) == nil
		if isOnlyNamed && !isCovered(r.listUserDeletions(user), joinedAt) {
			continue
		}
		if !r.keepActivity(user, c.Place, joinedAt) {
			c.Forget(user)
			c.Revision++
		}
	}
	return true
}

func (r *replay) keepResult(result *Result) bool {
	createdAt := result.Ended
	if result.Outcome == Playing {
		createdAt = result.Started
	}
	if isCovered(r.listStatsDeletions(result.Scope, result.User), createdAt) {
		return false
	}
	if result.Outcome == Expired {
		createdAt = result.Started // a deadline ended it, which is no act of the user's
	}
	return r.keepActivity(result.User, result.Scope, createdAt)
}

func (r *replay) keepRivalry(rivalry *Rivalry) bool {
	return !slices.ContainsFunc([]ID{rivalry.User, rivalry.Rival.User}, func(user ID) bool {
		deletions := slices.Concat(r.listUserDeletions(user), r.listStatsDeletions(rivalry.Scope, user))
		return isCovered(deletions, rivalry.LastSettledAt)
	})
}

// flush returns the held records of those who have played since their deletion.
func (r *replay) flush() (b Batch) {
	isActive := func(user ID) bool { return !r.isDeleted(user) || len(r.activeLocations[user]) > 0 }
	isActiveIn := func(user, location ID) bool {
		return !r.isDeleted(user) || slices.Contains(r.activeLocations[user], location)
	}
	b.Players = filterRecords(r.held.Players, func(p *Player) bool { return isActive(p.User) })
	b.Visits = filterRecords(r.held.Visits, func(v *Visit) bool { return isActiveIn(v.User, v.Place) || r.keptGames[v.Last] })
	b.Rivalries = filterRecords(r.held.Rivalries, func(v *Rivalry) bool { return isActive(v.User) && isActive(v.Rival.User) })
	for _, bulletin := range r.held.Bulletins {
		bulletin.Reminders = filterRecords(bulletin.Reminders, func(reminder *Reminder) bool {
			return isActiveIn(reminder.User, bulletin.Server)
		})
		b.Bulletins = append(b.Bulletins, bulletin)
	}
	return b
}

package storage_test

import (
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"solitaire/storage"
	"solitaire/storage/storetest"
)

const userID, rivalID, guildID, otherGuildID storage.ID = 1, 2, 100, 200

func getDeletionTime() time.Time { return time.Date(2027, 3, 8, 12, 0, 0, 0, time.UTC) }

func newDeletion(scope, user storage.ID) storage.Deletion {
	return storage.Deletion{Scope: storage.ComputeFingerprint(scope), User: storage.ComputeFingerprint(user), At: getDeletionTime()}
}

func newIDAt(t time.Time) storage.ID {
	return storage.ID(t.Sub(storage.ID(0).CreatedAt()).Milliseconds()) << 22
}

// newActivity returns one of each kind of record for userID in guildID, made at createdAt.
func newActivity(createdAt time.Time) storage.Batch {
	user := storage.Person{User: userID, Name: "User"}
	result := storage.Result{Scope: guildID, User: userID, Game: 1, Outcome: storage.Won, Started: createdAt, Ended: createdAt}
	crew := &storage.Crew{Members: []storage.Member{{Person: user, Active: createdAt}}, Authors: []storage.ID{userID}}
	return storage.Batch{
		Players:   []storage.Player{{User: userID, Seen: storage.DateOf(createdAt)}},
		Visits:    []storage.Visit{{Person: user, Place: guildID}},
		Bulletins: []storage.Bulletin{{Server: guildID, Reminders: []storage.Reminder{{User: userID}}}},
		Games: []storage.Game{
			{ID: 1, User: userID, Place: guildID, Started: createdAt},
			{ID: 2, User: userID, Place: guildID, Events: []storage.ID{newIDAt(createdAt)}},
			{ID: 3, User: userID, Place: guildID, Crew: crew},
		},
		Challenges: []storage.Challenge{{ID: newIDAt(createdAt), Place: guildID, Host: user, Entrants: []storage.Entrant{{Result: result}}}},
		Results:    []storage.Result{result},
		Rivalries:  []storage.Rivalry{{Scope: guildID, User: rivalID, Rival: user, Won: 1, LastSettledAt: createdAt}},
	}
}

func assertEqual(t *testing.T, actual, expected storage.Batch) {
	t.Helper()
	if diff := cmp.Diff(expected, actual); diff != "" {
		t.Errorf("(-expected +actual):\n%s", diff)
	}
}

func TestReplayDeletions_KeepsWhatWasCreatedAfterwards(t *testing.T) {
	expected := newActivity(getDeletionTime().Add(time.Millisecond))
	actual := storetest.Replay(t, expected, newDeletion(0, userID), newDeletion(guildID, 0), newDeletion(guildID, userID))
	assertEqual(t, actual, expected)
}

func TestReplayDeletions_RemovesWhatExisted(t *testing.T) {
	unbounded := newDeletion(0, userID)
	unbounded.IsUnbounded = true
	for deletion, createdAt := range map[storage.Deletion]time.Time{
		newDeletion(0, userID): getDeletionTime(),
		unbounded:              getDeletionTime().AddDate(3, 0, 0),
	} {
		before := newActivity(createdAt)
		actual := storetest.Replay(t, before, deletion)
		assertEqual(t, actual, storage.Batch{
			Bulletins: []storage.Bulletin{{Server: guildID}},
			Games: []storage.Game{{
				ID: 3, Revision: 1, Place: guildID, Crew: &storage.Crew{Members: []storage.Member{}, Authors: []storage.ID{0}},
			}},
			Challenges: []storage.Challenge{{
				ID: newIDAt(createdAt), Revision: 1, Place: guildID, Entrants: []storage.Entrant{}, Due: createdAt,
			}},
		})
		assertEqual(t, before, newActivity(createdAt))
	}
}

func TestReplayDeletions_KeepsOnlyTheLocationsThatAUserReturnedTo(t *testing.T) {
	expected := newActivity(getDeletionTime().Add(time.Hour))
	before := newActivity(getDeletionTime().Add(time.Hour))
	before.Visits = append(before.Visits, storage.Visit{Person: storage.Person{User: userID}, Place: otherGuildID})
	assertEqual(t, storetest.Replay(t, before, newDeletion(0, userID)), expected)
}

func TestReplayDeletions_TakesNoDeadlineForAReturn(t *testing.T) {
	startedAt, deadline := getDeletionTime().Add(-time.Hour), getDeletionTime().Add(time.Hour)
	before := storage.Batch{
		Players:   []storage.Player{{User: userID}},
		Results:   []storage.Result{{Scope: guildID, User: userID, Outcome: storage.Expired, Started: startedAt, Ended: deadline}},
		Rivalries: []storage.Rivalry{{Scope: guildID, User: userID, Rival: storage.Person{User: rivalID}, LastSettledAt: deadline}},
	}
	assertEqual(t, storetest.Replay(t, before, newDeletion(0, userID)), storage.Batch{})
	assertEqual(t, storetest.Replay(t, before, newDeletion(guildID, 0)), before)
}

func TestReplayDeletions_KeepsADeletedDailyFromBeingScoredAgain(t *testing.T) {
	passed, coming := getDeletionTime().Add(-time.Hour), getDeletionTime().Add(time.Hour)
	newDailies := func(isScored bool) storage.Batch {
		return storage.Batch{Games: []storage.Game{
			{ID: 1, User: userID, Entries: []storage.Entry{{Scope: guildID, Deadline: passed, Scored: isScored}, {Scope: otherGuildID, Deadline: passed}}},
			{ID: 2, User: userID, Entries: []storage.Entry{{Scope: guildID, Deadline: coming}}},
		}}
	}
	assertEqual(t, storetest.Replay(t, newDailies(false), newDeletion(guildID, 0)), newDailies(true))
}

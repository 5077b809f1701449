package storetest

import (
	"testing"
	"time"

	"solitaire/storage"
)

func testRetentionTimeAdvancesByBoundedSteps(r rig) {
	const year = 365 * 24 * time.Hour
	for _, step := range []struct {
		name          string
		now, expected time.Time
	}{
		{"the start", noon(), noon()},
		{"a normal step", noon().Add(time.Minute), noon().Add(time.Minute)},
		{"a jump ahead", noon().Add(3 * year), noon().Add(3 * time.Minute)},
		{"the return from it", noon().Add(2 * time.Minute), noon().Add(2 * time.Minute)},
		{"a jump back", noon().Add(-3 * year), noon()},
		{"the return from that", noon().Add(3 * time.Minute), noon().Add(2 * time.Minute)},
	} {
		same(r, step.name, must(r.AdvanceRetentionTime(r.ctx, step.now, 2*time.Minute)), step.expected)
	}
}

func testSweepUsesRetentionTimeExceptForMarkers(r rig) {
	game, expiredChallenge := ordinary(1, alice, serverA), challenge(1, serverA, alice)
	game.Expires, expiredChallenge.Expires = noon(), noon()
	r.save(storage.Change{Games: []*storage.Game{game}, Challenge: expiredChallenge, Markers: []storage.Marker{marker(alice, "x")}})
	expected := r.contents()
	expected.Markers = nil
	r.finish(func() (bool, error) { return r.Sweep(r.ctx, noon().AddDate(1, 0, 0), noon().Add(-time.Second)) })
	same(r, "the contents", r.contents(), expected)
}

func testExpirePlayerSparesActivePlayers(r rig) {
	r.populate()
	before := r.contents()
	same(r, "an active player's expiry", must(r.ExpirePlayer(r.ctx, alice, monday)), false)
	same(r, "an unknown player's expiry", must(r.ExpirePlayer(r.ctx, carol+1, monday+1)), false)
	same(r, "the contents", r.contents(), before)

	deleted := r.another()
	deleted.populate()
	check(deleted.DeletePlayer(r.ctx, alice, noon()))
	same(r, "an inactive player's expiry", must(r.ExpirePlayer(r.ctx, alice, monday+1)), true)
	same(r, "the contents after the expiry", r.contents(), deleted.contents())
}

func testDeletePlayerIgnoresGuildID(r rig) {
	r.populate()
	expected := r.contents()
	check(r.DeletePlayer(r.ctx, serverA, noon()))
	same(r, "the contents", r.contents(), expected)
	r.statsMatch(expected.Results, serverA)
}

func testInvitationMarkerGoesWithInviteeOrOnRelease(r rig) {
	toBob, toCarol := marker(alice, storage.InvitationMarker(bob)), marker(alice, storage.InvitationMarker(carol))
	r.save(storage.Change{Markers: []storage.Marker{toBob, toCarol}})
	check(r.DeletePlayer(r.ctx, alice, noon()))
	check(r.DeletePlayer(r.ctx, bob, noon()))
	same(r, "the markers after both deletions", r.contents().Markers, []storage.Marker{toCarol})
	r.save(storage.Change{ReleasedMarkers: []storage.Marker{toBob, toCarol}})
	same(r, "the markers after the release", r.contents().Markers, nil)
}

// A store deletes in place, and storage.ReplayDeletions filters a stream. They must agree.
func testReplayMatchesDeletion(r rig) {
	r.populate()
	r.save(storage.Change{Markers: []storage.Marker{marker(bob, storage.InvitationMarker(alice))}})
	deletedAt := r.contents().FindLatestTime()
	for _, target := range [][2]storage.ID{{serverA, bob}, {0, alice}, {serverB, 0}, {0, carol}} {
		scope, user := target[0], target[1]
		before := r.contents()
		switch {
		case scope == 0:
			check(r.DeletePlayer(r.ctx, user, deletedAt))
		case user == 0:
			check(r.ResetStats(r.ctx, scope, deletedAt))
		default:
			must(r.RemoveResults(r.ctx, scope, user, deletedAt))
		}
		deletion := storage.Deletion{Scope: storage.ComputeFingerprint(scope), User: storage.ComputeFingerprint(user), At: deletedAt}
		same(r, "the replayed contents", Replay(r.t, before, deletion), r.contents())
	}
}

// Replay returns what deletions leave of b, in the order of Contents.
func Replay(t *testing.T, b storage.Batch, deletions ...storage.Deletion) (left storage.Batch) {
	t.Helper()
	dump := func(take func(storage.Batch) error) error { return take(b) }
	err := storage.ReplayDeletions(deletions, dump, func(some storage.Batch) error {
		add(&left, some)
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return sorted(left)
}

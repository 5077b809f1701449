package storetest

import (
	"fmt"
	"slices"
	"time"

	"solitaire/storage"
)

func dueComesEarliestFirst(r rig) {
	hour := func(n int) time.Time { return noon().Add(time.Duration(n) * time.Hour) }
	expect := func(now time.Time, limit int, wantGames []storage.GameID, wantChallenges []storage.ID) {
		r.t.Helper()
		games, challenges, err := r.Due(r.ctx, now, limit)
		check(err)
		same(r, "the games due", games, wantGames)
		same(r, "the challenges due", challenges, wantChallenges)
	}
	attempts, races := map[int]*storage.Game{}, map[int]*storage.Challenge{}
	for id, due := range map[int]time.Time{1: hour(3), 2: hour(1), 3: hour(2), 4: {}} {
		attempts[id] = &storage.Game{ID: storage.GameID(id), Mode: storage.DailyAttempt, Rules: streets, User: alice, Date: monday + storage.Date(id), Deadline: due}
		races[id] = challenge(storage.ID(id), serverA, alice)
		races[id].Due = due
		r.save(storage.Change{Games: []*storage.Game{attempts[id]}, Challenge: races[id]})
	}
	expect(hour(1).Add(-time.Microsecond), 10, nil, nil)
	expect(hour(1), 10, []storage.GameID{2}, []storage.ID{2})
	expect(hour(9), 10, []storage.GameID{2, 3, 1}, []storage.ID{2, 3, 1})
	expect(hour(9), 2, []storage.GameID{2, 3}, []storage.ID{2, 3})

	attempts[1].Entries, races[1].Due = []storage.Entry{{Scope: serverA, Deadline: hour(0)}}, hour(0)
	r.save(storage.Change{Games: []*storage.Game{attempts[1]}, Challenge: races[1]})
	expect(hour(9), 10, []storage.GameID{1, 2, 3}, []storage.ID{1, 2, 3})

	attempts[1].Entries[0].Scored, attempts[2].Outcome, attempts[3].Replaced, races[2].Due = true, storage.Won, true, time.Time{}
	r.save(storage.Change{Games: []*storage.Game{attempts[1], attempts[2], attempts[3]}, Challenge: races[2]})
	expect(hour(2), 10, nil, []storage.ID{1, 3})
	expect(hour(3), 10, []storage.GameID{1}, []storage.ID{1, 3})

	check(r.DeletePlayer(r.ctx, alice, noon()))
	// Each card that named the player is due at once.
	dueGames, dueChallenges, err := r.Due(r.ctx, hour(-1), 10)
	same(r, "the games due", must(dueGames, err), nil)
	same(r, "the challenges due", slices.Sorted(slices.Values(dueChallenges)), []storage.ID{1, 2, 3, 4})
	dueGames, _, err = r.Due(r.ctx, hour(9), 10)
	same(r, "the games due later", must(dueGames, err), nil)
}

func sweepDeletesOnlyWhatHasExpired(r rig) {
	kept, extended, never := ordinary(1, alice, serverA), ordinary(2, alice, serverB), ordinary(3, bob, serverA)
	race := challenge(1, serverA, bob)
	kept.Expires, extended.Expires, never.Expires, race.Expires = noon().Add(time.Microsecond), noon(), noon(), noon()
	r.save(storage.Change{Games: []*storage.Game{kept, extended, never}, Challenge: race, Markers: []storage.Marker{marker(alice, "kept")}})
	extended.Expires, never.Expires, race.Expires = kept.Expires, time.Time{}, kept.Expires
	r.save(storage.Change{Games: []*storage.Game{extended, never}, Challenge: race})
	r.enter(dailyWin(serverA, carol, monday-400, 70))
	before := r.contents()

	var old storage.Batch
	for i := range 1200 {
		game := ordinary(storage.GameID(10+i), carol, storage.ID(1+i))
		game.Revision, game.Expires, game.Deadline = 1, noon().Add(-time.Duration(i)*time.Second), noon()
		old.Games = append(old.Games, *game)
		old.Markers = append(old.Markers, storage.Marker{User: carol, Name: fmt.Sprint(i), Expires: game.Expires})
	}
	check(r.Load(r.ctx, old))
	over := challenge(2, serverA, carol)
	over.Expires, over.Due = noon(), noon()
	r.save(storage.Change{Challenge: over})

	r.finish(func() (bool, error) { return r.Sweep(r.ctx, noon(), noon()) })
	same(r, "the contents", r.contents(), before)
	same(r, "open challenges", must(r.OpenChallenges(r.ctx, carol)), nil)
	dueGames, dueChallenges, err := r.Due(r.ctx, noon(), 10)
	same(r, "the count of those due", must(len(dueGames)+len(dueChallenges), err), 0)
	r.save(storage.Change{Games: []*storage.Game{ordinary(4, carol, 1)}, Markers: []storage.Marker{marker(carol, "0")}})
}

func oneHolderHasTheLease(r rig) {
	ask := func(holder string, term time.Duration) bool { return must(r.Lease(r.ctx, holder, term)) }
	same(r, "a free lease", ask("a", time.Hour), true)
	same(r, "a held lease", ask("b", time.Hour), false)
	ask("b", 0)
	same(r, "a lease that another gave up", ask("b", time.Hour), false)
	same(r, "a renewal", ask("a", time.Hour), true)
	ask("a", 0)
	same(r, "a lease that was given up", ask("b", time.Hour), true)
	same(r, "a lease that has passed on", ask("a", time.Hour), false)
	same(r, "a short renewal", ask("b", time.Millisecond), true)
	time.Sleep(20 * time.Millisecond)
	same(r, "a lapsed lease", ask("a", time.Hour), true)
}

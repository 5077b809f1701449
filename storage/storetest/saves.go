package storetest

import (
	"slices"

	"solitaire/storage"
)

func games(games ...*storage.Game) storage.Change { return storage.Change{Games: games} }

func savesAreCheckedByRevision(r rig) {
	game, race := ordinary(1, alice, serverA), challenge(1, serverA, alice)
	for revision := range uint64(3) {
		staleGame, staleRace := *game, *race
		game.History, race.Message = append(game.History, 7), race.Message+1
		r.save(storage.Change{Games: []*storage.Game{game}, Challenge: race})
		same(r, "the revisions", []uint64{game.Revision, race.Revision}, []uint64{revision + 1, revision + 1})
		for _, wrong := range []uint64{revision, revision + 2} {
			staleGame.Revision, staleRace.Revision = wrong, wrong
			r.refuse("a game at another revision", storage.ErrConflict, games(&staleGame))
			r.refuse("a challenge at another revision", storage.ErrConflict, storage.Change{Challenge: &staleRace})
		}
		same(r, "the game", r.game(1), game)
		same(r, "the challenge", must(r.Challenge(r.ctx, 1)), race)
	}
	r.refuse("a used id in another seat", storage.ErrConflict, games(ordinary(1, bob, serverB)))
	game.ID, game.User, race.ID = 2, bob, 2
	r.refuse("a game that is gone", storage.ErrConflict, games(game))
	r.refuse("a challenge that is gone", storage.ErrConflict, storage.Change{Challenge: race})

	r.game(1).History[0] = 9
	same(r, "a game after its reader changed it", r.game(1).History, []byte{7, 7, 7})
}

func aSeatHoldsOneGame(r rig) {
	played := func(user storage.ID, rules string) bool {
		played, _, err := r.Experience(r.ctx, serverB, user, rules, 0)
		return must(played, err)
	}
	same(r, "whether Alice has played", played(alice, streets), false)
	all := []*storage.Game{
		ordinary(0, alice, serverA), ordinary(0, alice, serverB), ordinary(0, bob, serverA),
		{Mode: storage.Ordinary, Rules: assembly, User: alice, Place: serverA},
		{Mode: storage.Practice, Rules: streets, User: alice, Place: serverA, Date: monday},
		{Mode: storage.DailyAttempt, Rules: streets, User: alice, Date: monday},
		{Mode: storage.DailyAttempt, Rules: streets, User: alice, Date: monday + 1},
		{Mode: storage.ChallengeAttempt, Rules: streets, User: alice, Place: serverA, Challenge: 1},
		{Mode: storage.ChallengeAttempt, Rules: streets, User: alice, Place: serverA, Challenge: 2},
		shared(0, serverA, channel, alice), shared(0, serverA, channel+1, alice),
	}
	for i, game := range all {
		game.ID = storage.GameID(i + 1)
		r.save(games(game))
	}
	for _, game := range all {
		same(r, "the game in its seat", r.seated(game.Seat()), game)
		next := *game
		next.ID, next.Revision = game.ID+1<<63, 0
		if next.Mode == storage.Shared {
			next = *shared(next.ID, serverA, game.Channel, bob)
			next.Rules = assembly
		}
		r.refuse("a taken seat", storage.ErrConflict, games(&next))
		game.Replaced = true
		r.refuse("a seat that is left too late", storage.ErrConflict, games(&next, game))
		r.save(games(game, &next))
		r.save(games(game))
		same(r, "the next game in the seat", r.seated(game.Seat()), &next)
		same(r, "the replaced game", r.game(game.ID), game)
		next.Replaced = true
		r.save(games(&next))
		same(r, "an empty seat", r.seated(game.Seat()), nil)
	}
	same(r, "who has played", []bool{played(alice, streets), played(alice, assembly), played(alice, "other"), played(carol, streets)},
		[]bool{true, true, false, false})
	r.save(games(shared(100, serverA, channel+2, alice, carol)))
	same(r, "whether a guest at a shared board has played", played(carol, streets), true)
}

func aFailedSaveWritesNothing(r rig) {
	r.save(storage.Change{Games: []*storage.Game{ordinary(1, alice, serverA)}, Challenge: challenge(1, serverA, alice),
		Markers: []storage.Marker{marker(alice, "used")}, Visit: visit(bob, serverA)})
	before := r.contents()
	whole := func() storage.Change {
		return storage.Change{
			Games: []*storage.Game{r.game(1), ordinary(2, alice, serverB)}, Challenge: must(r.Challenge(r.ctx, 1)),
			Markers: []storage.Marker{marker(alice, "new"), marker(bob, "used")}, Results: []storage.Result{dailyWin(serverA, alice, monday, 70)},
			Rivalries: rivalry(serverA, alice, bob), Visit: visit(alice, serverA),
		}
	}
	for _, c := range []struct {
		what  string
		want  error
		spoil func(*storage.Change)
	}{
		{"a stale last game", storage.ErrConflict, func(c *storage.Change) { c.Games[1].Revision = 4 }},
		{"two games in a seat", storage.ErrConflict, func(c *storage.Change) { c.Games = append(c.Games, ordinary(3, alice, serverB)) }},
		{"a stale challenge", storage.ErrConflict, func(c *storage.Change) { c.Challenge.Revision = 0 }},
		{"a used marker", storage.ErrUsed, func(c *storage.Change) { c.Markers[1].User = alice }},
		{"one marker twice", storage.ErrUsed, func(c *storage.Change) { c.Markers[1] = c.Markers[0] }},
		{"a used marker and a stale game", storage.ErrConflict, func(c *storage.Change) { c.Markers[1].User, c.Games[1].Revision = alice, 4 }},
		{"a used marker and a stale challenge", storage.ErrConflict, func(c *storage.Change) { c.Markers[1].User, c.Challenge.Revision = alice, 4 }},
	} {
		for _, results := range []int{0, 1} {
			change := whole()
			change.Results = change.Results[:results]
			c.spoil(&change)
			r.refuse(c.what, c.want, change)
			same(r, "the revision after "+c.what, change.Games[0].Revision, 1)
			same(r, "the contents after "+c.what, r.contents(), before)
		}
	}
	r.statsMatch(nil, serverA)
	r.save(whole())
	claimed := func(user storage.ID, name string) bool { return must(r.Claimed(r.ctx, user, name)) }
	same(r, "the markers", []bool{claimed(alice, "new"), claimed(bob, "used"), claimed(bob, "new"), claimed(alice, "ne")}, []bool{true, true, false, false})
}

func challengesAreFoundByTheirPeople(r rig) {
	open := func(user storage.ID) (ids []storage.ID) {
		for _, c := range must(r.OpenChallenges(r.ctx, user)) {
			same(r, "an open challenge", &c, must(r.Challenge(r.ctx, c.ID)))
			ids = append(ids, c.ID)
		}
		slices.Sort(ids)
		return ids
	}
	first, second := challenge(1, serverA, alice, alice), challenge(2, serverB, bob, alice)
	first.Opponent = person(carol, serverA)
	r.save(storage.Change{Challenge: first})
	r.save(storage.Change{Challenge: second})
	same(r, "the open challenges", [][]storage.ID{open(alice), open(bob), open(carol)}, [][]storage.ID{{1, 2}, {2}, {1}})

	first.Opponent, second.Settled = person(bob, serverA), noon()
	r.save(storage.Change{Challenge: first})
	r.save(storage.Change{Challenge: second})
	same(r, "those left", [][]storage.ID{open(alice), open(bob), open(carol)}, [][]storage.ID{{1}, {1}, nil})
}

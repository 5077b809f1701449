package storetest

import (
	"slices"

	"solitaire/storage"
)

func aboutGathersAll(r rig) {
	r.populate()
	// Carol joins a board by a later save.
	board := r.seated(storage.Seat{Mode: storage.Shared, Place: channel + 10})
	board.Crew.Members = append(board.Crew.Members, storage.Member{Person: person(carol, serverA)})
	r.save(games(board))
	all := r.contents()
	for _, user := range []storage.ID{alice, bob, carol} {
		same(r, "what is known", sorted(must(r.About(r.ctx, user))), storage.Batch{
			Players:    where(all.Players, func(p storage.Player) bool { return p.User == user }),
			Visits:     where(all.Visits, func(v storage.Visit) bool { return v.User == user }),
			Results:    where(all.Results, func(r storage.Result) bool { return r.User == user }),
			Rivalries:  where(all.Rivalries, func(r storage.Rivalry) bool { return r.User == user }),
			Markers:    where(all.Markers, func(m storage.Marker) bool { return m.User == user }),
			Games:      where(all.Games, func(g storage.Game) bool { return slices.Contains(g.People(), user) }),
			Challenges: where(all.Challenges, func(c storage.Challenge) bool { return slices.Contains(c.People(), user) }),
			Bulletins:  where(all.Bulletins, func(b storage.Bulletin) bool { return slices.Contains(b.People(), user) }),
		})
	}
}

func deletingAPlayerLeavesOnlyMarkers(r rig) {
	r.populate()
	for _, user := range []storage.ID{alice, carol, bob} {
		want := r.contents()
		want.Players = where(want.Players, func(p storage.Player) bool { return p.User != user })
		want.Visits = where(want.Visits, func(v storage.Visit) bool { return v.User != user })
		want.Results = where(want.Results, func(r storage.Result) bool { return r.User != user })
		want.Rivalries = where(want.Rivalries, func(r storage.Rivalry) bool { return r.User != user && r.Rival.User != user })
		want.Games = where(want.Games, func(g storage.Game) bool { return g.Mode == storage.Shared || g.User != user })
		for i := range want.Games {
			if g := &want.Games[i]; slices.Contains(g.People(), user) {
				g.Forget(user)
				g.Revision++
			}
		}
		for i := range want.Challenges {
			if c := &want.Challenges[i]; slices.Contains(c.People(), user) {
				c.Forget(user)
				c.Revision++
			}
		}
		for i := range want.Bulletins {
			want.Bulletins[i].Forget(user)
		}
		stale := r.seated(ordinary(0, user, dm+user-alice).Seat())

		check(r.DeletePlayer(r.ctx, user, noon()))
		r.refuse("a press from before the deletion", storage.ErrConflict, games(stale))
		same(r, "the contents", r.contents(), want)
		same(r, "what is known", must(r.About(r.ctx, user)), storage.Batch{Markers: []storage.Marker{marker(user, storage.DailyMarker(streets, monday))}})
		same(r, "open challenges", must(r.OpenChallenges(r.ctx, user)), nil)
		r.statsMatch(want.Results, serverA, user)
		played, won, err := r.Experience(r.ctx, serverA, user, assembly, 7)
		same(r, "whether they have played or won", must(played || won, err), false)
		same(r, "the idle", slices.Contains(must(r.Idle(r.ctx, monday+1, 10)), user), false)
	}
	r.save(games(ordinary(1000, alice, serverA)))
}

func removalsKeepToTheirScope(r rig) {
	r.populate()
	want := r.contents()
	want.Results = where(want.Results, func(r storage.Result) bool { return r.Scope != serverA || r.User != alice })
	want.Rivalries = where(want.Rivalries, func(r storage.Rivalry) bool { return r.Scope != serverA || r.User != alice && r.Rival.User != alice })
	for _, had := range []bool{true, false} {
		same(r, "whether there were results", must(r.RemoveResults(r.ctx, serverA, alice, noon())), had)
		same(r, "the contents after a removal", r.contents(), want)
	}
	r.statsMatch(want.Results, serverA, serverB)

	want.Results = where(want.Results, func(r storage.Result) bool { return r.Scope != serverB })
	want.Rivalries = where(want.Rivalries, func(r storage.Rivalry) bool { return r.Scope != serverB })
	check(r.ResetStats(r.ctx, serverB, noon()))
	same(r, "the contents after a reset", r.contents(), want)
	r.statsMatch(want.Results, serverA, serverB)
}

// crowd has n people each win Monday's daily in a server, and keep a game there.
func crowd(n int, server storage.ID) (b storage.Batch) {
	for i := range n {
		user := alice + 100 + storage.ID(i)
		game := ordinary(storage.GameID(1000+i), user, server)
		game.Revision = 1
		b.Games = append(b.Games, *game)
		b.Visits = append(b.Visits, *visit(user, server))
		b.Results = append(b.Results, dailyWin(server, user, monday, 60+i%50))
	}
	return b
}

func onlyAnAbandonedServerIsPurged(r rig) {
	r.populate()
	purge := func(usedBefore storage.Date) {
		r.finish(func() (bool, error) { return r.PurgeServer(r.ctx, serverA, usedBefore) })
	}
	want := r.contents()
	purge(monday)
	same(r, "the contents when the server is in use", r.contents(), want)
	check(r.ChangeServers(r.ctx, func(s *storage.Server) { s.Member = true }, serverA))
	purge(monday + 1)
	check(r.ChangeServers(r.ctx, func(s *storage.Server) { s.Member = false }, serverA))
	same(r, "the contents when the bot is a member", r.contents(), want)

	check(r.Load(r.ctx, crowd(600, serverA)))
	purge(monday + 1)
	want.Servers = where(want.Servers, func(s storage.Server) bool { return s.ID != serverA })
	want.Bulletins = where(want.Bulletins, func(b storage.Bulletin) bool { return b.Server != serverA })
	want.Visits = where(want.Visits, func(v storage.Visit) bool { return v.Place != serverA })
	want.Games = where(want.Games, func(g storage.Game) bool { return g.Place != serverA })
	want.Challenges = where(want.Challenges, func(c storage.Challenge) bool { return c.Place != serverA })
	want.Results = where(want.Results, func(r storage.Result) bool { return r.Scope != serverA })
	want.Rivalries = where(want.Rivalries, func(r storage.Rivalry) bool { return r.Scope != serverA })
	same(r, "the contents after the purge", r.contents(), want)
	r.statsMatch(want.Results, serverA, serverB)
}

func aLargeResetIsImmediate(r rig) {
	check(r.Load(r.ctx, crowd(600, serverA)))
	check(r.ResetStats(r.ctx, serverA, noon()))
	m := model{dailyWin(serverA, alice+100, monday, 99), dailyWin(serverA, alice, monday+1, 70)}
	r.enter(m...)
	for range 2 {
		r.statsMatch(m, serverA)
		same(r, "the count of results", len(r.contents().Results), len(m))
		same(r, "a player's results", must(r.About(r.ctx, alice+101)).Results, nil)
		r.finish(func() (bool, error) { return r.Sweep(r.ctx, noon(), noon()) })
	}
}

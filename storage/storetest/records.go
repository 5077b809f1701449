package storetest

import (
	"slices"
	"time"

	"solitaire/storage"
)

func anEmptyStoreReadsAsZero(r rig) {
	check(r.Probe(r.ctx))
	for _, q := range []storage.Query{{}, {Game: 1}, {Seat: ordinary(1, alice, serverA).Seat()}, {Last: true}} {
		q.User, q.Place, q.Server = alice, serverA, serverA
		same(r, "what is found", r.look(q), storage.Found{
			Player: storage.Player{User: alice},
			Visit:  storage.Visit{Person: storage.Person{User: alice}, Place: serverA},
			Server: storage.Server{ID: serverA},
		})
	}
	same(r, "the daily", must(r.Daily(r.ctx, streets, monday)), nil)
	same(r, "the challenge", must(r.Challenge(r.ctx, 1)), nil)
	same(r, "open challenges", must(r.OpenChallenges(r.ctx, alice)), nil)
	same(r, "the marker", must(r.Claimed(r.ctx, alice, "x")), false)
	same(r, "the servers", must(r.Servers(r.ctx)), nil)
	same(r, "the bulletin", must(r.Bulletin(r.ctx, serverA)), storage.Bulletin{Server: serverA})
	same(r, "the bulletins", must(r.Bulletins(r.ctx)), nil)
	same(r, "the records", must(r.Records(r.ctx, serverA, alice, 0)), nil)
	same(r, "the rivalries", must(r.Rivalries(r.ctx, serverA, alice)), nil)
	same(r, "the standings", must(r.Standings(r.ctx, serverA, storage.Leaderboard{Period: storage.MostWins}, alice, 3, 10)), storage.Standings{})
	same(r, "the streak", must(r.GroupStreak(r.ctx, serverA, monday)), 0)
	same(r, "the idle", must(r.Idle(r.ctx, monday, 10)), nil)
	same(r, "what is known", must(r.About(r.ctx, alice)), storage.Batch{})

	r.save(storage.Change{})
	check(r.Load(r.ctx, storage.Batch{}))
	check(r.ChangeServers(r.ctx, func(*storage.Server) {}))
	check(r.DeletePlayer(r.ctx, alice, noon()))
	check(r.ResetStats(r.ctx, serverA, noon()))
	same(r, "whether there were results", must(r.RemoveResults(r.ctx, serverA, alice, noon())), false)
	r.finish(func() (bool, error) { return r.PurgeServer(r.ctx, serverA, monday) })
	r.finish(func() (bool, error) { return r.Sweep(r.ctx, noon(), noon()) })
	same(r, "the contents", r.contents(), storage.Batch{})
}

func everyFieldIsKept(r rig) {
	player, server, bulletin := filled[storage.Player](), filled[storage.Server](), filled[storage.Bulletin]()
	game, race, daily := filled[storage.Game](), filled[storage.Challenge](), filled[storage.Daily]()
	v, mark, result, rival := filled[storage.Visit](), filled[storage.Marker](), filled[storage.Result](), filled[storage.Rivalry]()
	game.Mode, game.Outcome, game.Revision, race.Revision = storage.Shared, storage.Won, 0, 0
	v.User, v.Place, v.Seen, v.Last = player.User, server.ID, 1, game.ID
	result.Scope, result.User, result.Outcome = server.ID, player.User, storage.Won
	rival.Scope, rival.User = server.ID, player.User

	must(r.ChangePlayer(r.ctx, player.User, func(p *storage.Player) { *p = player }))
	check(r.ChangeServers(r.ctx, func(s *storage.Server) { *s = server }, server.ID))
	must(r.ChangeBulletin(r.ctx, bulletin.Server, func(b *storage.Bulletin) { *b = bulletin }))
	must(r.OfferDaily(r.ctx, daily))
	r.save(storage.Change{
		Games: []*storage.Game{&game}, Challenge: &race, Markers: []storage.Marker{mark},
		Results: []storage.Result{result}, Rivalries: []storage.Rivalry{rival}, Visit: &v,
	})
	want := storage.Batch{
		Players: []storage.Player{player}, Servers: []storage.Server{server}, Visits: []storage.Visit{v},
		Bulletins: []storage.Bulletin{bulletin}, Dailies: []storage.Daily{daily}, Games: []storage.Game{game},
		Challenges: []storage.Challenge{race}, Markers: []storage.Marker{mark},
		Results: []storage.Result{result}, Rivalries: []storage.Rivalry{rival},
	}
	loaded := r.another()
	check(loaded.Load(r.ctx, want))
	for _, r := range []rig{r, loaded} {
		same(r, "the contents", r.contents(), want)
		found := r.look(storage.Query{User: player.User, Place: server.ID, Server: server.ID, Last: true})
		same(r, "what is found", found, storage.Found{Player: player, Visit: v, Server: server, Game: &game})
		same(r, "the challenge", must(r.Challenge(r.ctx, race.ID)), &race)
		same(r, "the daily", must(r.Daily(r.ctx, daily.Rules, daily.Date)), &daily)
		same(r, "the bulletin", must(r.Bulletin(r.ctx, bulletin.Server)), bulletin)
		same(r, "the dailies played", must(r.Records(r.ctx, server.ID, player.User, 0))[result.Rules].Dailies, want.Results)
	}
}

func timesComeBackInUTC(r rig) {
	want := noon().Add(123456 * time.Microsecond)
	at := want.Add(789).In(time.FixedZone("east", 5*3600))
	game, race, result := shared(1, serverA, channel, alice), challenge(1, serverA, alice, alice), dailyWin(serverA, alice, monday, 70)
	game.Started, game.Crew.Members[0].Active, game.Entries = at, at, []storage.Entry{{Scope: serverA, Deadline: at}}
	race.Deadline, race.Entrants[0].Result.Ended, result.Ended = at, at, at
	r.save(storage.Change{
		Games: []*storage.Game{game}, Challenge: race, Results: []storage.Result{result},
		Markers: []storage.Marker{{User: alice, Name: "x", Expires: at}}, Visit: visit(alice, serverA),
	})
	check(r.ChangeServers(r.ctx, func(s *storage.Server) { s.SwitchAt = at }, serverA))
	all := r.contents()
	for i, got := range []time.Time{
		r.game(1).Started, all.Games[0].Crew.Members[0].Active, all.Games[0].Entries[0].Deadline,
		all.Challenges[0].Deadline, all.Challenges[0].Entrants[0].Result.Ended, all.Results[0].Ended,
		all.Markers[0].Expires, all.Servers[0].SwitchAt, must(r.Records(r.ctx, serverA, alice, 0))[streets].LastEnded,
	} {
		if !got.Equal(want) || got.Location() != time.UTC {
			r.t.Errorf("time %d is %v, want %v", i, got, want)
		}
	}
}

func aVisitRaisesSeenAndUsed(r rig) {
	here := storage.Query{User: alice, Place: serverA, Server: serverA, Last: true}
	v := visit(alice, serverA)
	v.Last, v.Finished = 1, 2
	game := ordinary(1, alice, serverA)
	r.save(storage.Change{Games: []*storage.Game{game}, Visit: v})
	want := storage.Found{Player: storage.Player{User: alice, Seen: monday}, Visit: *v, Server: storage.Server{ID: serverA, Used: monday}, Game: game}
	same(r, "the first visit", r.look(here), want)

	want.Player = must(r.ChangePlayer(r.ctx, alice, func(p *storage.Player) { p.Board = storage.Words }))
	check(r.ChangeServers(r.ctx, func(s *storage.Server) { s.Zone, s.Member = "Asia/Tokyo", true }, serverA))
	want.Server.Zone, want.Server.Member, want.Game = "Asia/Tokyo", true, nil
	for _, seen := range []storage.Date{monday + 2, monday + 1} {
		want.Visit = storage.Visit{Person: storage.Person{User: alice}, Place: serverA, InServer: true, Seen: seen}
		r.save(storage.Change{Visit: &want.Visit})
		want.Player.Seen, want.Server.Used = monday+2, monday+2
		same(r, "a later visit", r.look(here), want)
	}

	r.save(storage.Change{Visit: &storage.Visit{Person: person(bob, dm), Place: dm, Seen: monday}})
	r.save(storage.Change{Visit: &storage.Visit{Person: person(carol, dm), Place: dm, Seen: monday + 1}})
	same(r, "the servers after visits to a DM", must(r.Servers(r.ctx)), []storage.Server{want.Server})
	same(r, "those idle before Monday", must(r.Idle(r.ctx, monday, 10)), nil)
	same(r, "those idle before Wednesday", slices.Sorted(slices.Values(must(r.Idle(r.ctx, monday+2, 10)))), []storage.ID{bob, carol})
	same(r, "the count of idle under a limit", len(must(r.Idle(r.ctx, monday+3, 2))), 2)
}

func settingsChangeInPlace(r rig) {
	must(r.ChangePlayer(r.ctx, alice, func(p *storage.Player) { p.Language, p.FourColour = "de", true }))
	player := must(r.ChangePlayer(r.ctx, alice, func(p *storage.Player) { p.FourColour = false }))
	same(r, "the player returned", player, storage.Player{User: alice, Settings: storage.Settings{Language: "de"}})
	same(r, "the player stored", r.look(storage.Query{User: alice, Place: dm}).Player, player)

	check(r.ChangeServers(r.ctx, func(s *storage.Server) { s.Member, s.Featured = true, []string{streets} }, serverB, 9, serverA))
	check(r.ChangeServers(r.ctx, func(s *storage.Server) { s.Member, s.Used = s.ID == 9, monday }, serverB, 9))
	check(r.ChangeServers(r.ctx, func(s *storage.Server) { s.Featured = nil }, serverA))
	same(r, "the servers", must(r.Servers(r.ctx)), []storage.Server{
		{ID: 9, Member: true, Used: monday, Featured: []string{streets}},
		{ID: serverA, Member: true},
		{ID: serverB, Used: monday, Featured: []string{streets}},
	})

	for _, server := range []storage.ID{serverB, 9, serverA} {
		must(r.ChangeBulletin(r.ctx, server, func(b *storage.Bulletin) { b.Channel, b.Date = channel, monday }))
	}
	off := must(r.ChangeBulletin(r.ctx, serverA, func(b *storage.Bulletin) { b.Channel, b.Refused = 0, b.Channel }))
	same(r, "the bulletin returned", off, storage.Bulletin{Server: serverA, Refused: channel, Date: monday})
	same(r, "the bulletin stored", must(r.Bulletin(r.ctx, serverA)), off)
	same(r, "the bulletins that are on", must(r.Bulletins(r.ctx)), []storage.Bulletin{
		{Server: 9, Channel: channel, Date: monday}, {Server: serverB, Channel: channel, Date: monday},
	})

	first := storage.Daily{Rules: streets, Date: monday, Deal: storage.Deal{Cards: []byte{1}, Par: 60}}
	same(r, "the first offer", must(r.OfferDaily(r.ctx, first)), first)
	same(r, "a second offer", must(r.OfferDaily(r.ctx, storage.Daily{Rules: streets, Date: monday})), first)
	for _, other := range []storage.Daily{{Rules: assembly, Date: monday}, {Rules: streets, Date: monday + 1}} {
		same(r, "another daily before its offer", must(r.Daily(r.ctx, other.Rules, other.Date)), nil)
		same(r, "another daily", must(r.OfferDaily(r.ctx, other)), other)
	}
}

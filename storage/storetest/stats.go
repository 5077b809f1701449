package storetest

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"solitaire/storage"
)

// players is how many people, from Alice on, take part in random play.
const players = 6

func aDealCountsUntilItIsWon(r rig) {
	game := func(id storage.GameID, outcome storage.Outcome, moves int) storage.Result {
		result := storage.Result{Scope: alice, User: alice, Rules: streets, Game: id, Deal: 4, Outcome: outcome, Moves: moves, Started: noon()}
		if outcome != storage.Playing {
			result.Ended = noon().Add(time.Duration(id) * time.Minute)
		}
		return result
	}
	won := func(scope storage.ID, rules string, deal int) bool {
		_, won, err := r.Experience(r.ctx, scope, alice, rules, deal)
		return must(won, err)
	}
	r.enter(game(1, storage.Playing, 1), game(1, storage.GaveUp, 9), game(2, storage.Playing, 1), game(3, storage.Playing, 1))
	same(r, "whether the deal is won", won(alice, streets, 4), false)
	r.save(storage.Change{Results: []storage.Result{game(2, storage.Won, 90), game(3, storage.Won, 70), game(4, storage.Playing, 1)}})
	r.enter(game(4, storage.GaveUp, 5), game(5, storage.Won, 60))
	record := must(r.Records(r.ctx, alice, alice, 0))[streets]
	same(r, "played, won, streak and fewest moves", []int{record.Played, record.Won, record.Streak, record.FewestMoves}, []int{2, 1, 1, 90})
	same(r, "the totals", record.Totals, storage.Totals{Played: 2, Won: 1, Players: 1})

	r.enter(dailyWin(alice, alice, monday, 70))
	same(r, "the deals won", []bool{won(alice, streets, 4), won(alice, streets, 5), won(alice, streets, 0), won(alice, assembly, 4), won(serverA, streets, 4)},
		[]bool{true, false, false, false, false})
	check(r.ResetStats(r.ctx, alice, noon()))
	same(r, "whether it is won after a reset", won(alice, streets, 4), false)
}

func aLateDailyTakesItsPlace(r rig) {
	loss := dailyWin(serverA, alice, monday+1, 30)
	loss.Outcome = storage.Expired
	r.enter(dailyWin(serverA, alice, monday, 70), dailyWin(serverA, alice, monday+3, 70))
	r.save(storage.Change{Results: []storage.Result{dailyWin(serverA, alice, monday+2, 70), loss}})
	again := dailyWin(serverA, alice, monday+1, 50)
	again.Game++
	r.enter(again)
	record := must(r.Records(r.ctx, serverA, alice, monday+3))[streets]
	same(r, "played, streak, best streak and dailies", []int{record.Played, record.Streak, record.BestStreak, len(record.Dailies)}, []int{4, 2, 2, 1})
	same(r, "the dates won", record.DailyWins, []storage.Date{monday, monday + 2, monday + 3})
}

func leaderboardsArePagedThroughTies(r rig) {
	random := rand.New(rand.NewPCG(3, 4))
	var m model
	for user := alice; user < alice+57; user++ {
		change := storage.Change{Visit: visit(user, serverA)}
		for date := monday + 5; date <= monday+7; date++ {
			result := dailyWin(serverA, user, date, 70+10*random.IntN(2))
			if random.IntN(4) == 0 {
				result.Outcome = storage.GaveUp
			}
			m.enter(result)
			change.Results = append(change.Results, result, result)
		}
		r.save(change)
	}
	for user := alice; user < alice+57; user += 5 {
		must(r.RemoveResults(r.ctx, serverA, user, noon()))
		m = where(m, func(r storage.Result) bool { return r.User != user })
	}
	for _, period := range []storage.Period{storage.Day, storage.Week} {
		board := storage.Leaderboard{Period: period, Rules: streets, Date: monday + 5}
		table := m.table(board)
		for i := range 57 {
			viewer, page, size := alice+storage.ID(i), i%9-1, 1+i%13
			same(r, fmt.Sprint("page ", page, " of size ", size), must(r.Standings(r.ctx, serverA, board, viewer, page, size)), pageOf(table, viewer, max(page, 0), size))
		}
	}
}

func rivalriesAddUp(r rig) {
	for _, user := range []storage.ID{alice, bob, carol} {
		r.save(storage.Change{Visit: visit(user, serverA)})
		r.save(storage.Change{Visit: visit(user, serverB)})
	}
	r.save(storage.Change{Rivalries: slices.Concat(rivalry(serverA, alice, carol), rivalry(serverA, alice, bob), rivalry(serverA, alice, bob))})
	r.save(storage.Change{Rivalries: slices.Concat(rivalry(serverA, bob, alice), rivalry(serverB, bob, alice))})
	renamed := storage.Person{User: bob, Name: "Robert"}
	r.save(storage.Change{Rivalries: []storage.Rivalry{{Scope: serverA, User: alice, Rival: renamed, Tied: 1}}})
	same(r, "the rivalries", must(r.Rivalries(r.ctx, serverA, alice)), []storage.Rivalry{
		{Scope: serverA, User: alice, Rival: renamed, Won: 2, Lost: 1, Tied: 1},
		{Scope: serverA, User: alice, Rival: person(carol, serverA), Won: 1},
	})
	same(r, "whether a rival without results was in the stats", must(r.RemoveResults(r.ctx, serverA, carol, noon())), true)
}

// randomResult draws from so few games, deals and dates that they often recur.
// No two steps end at the same time, and some end before earlier ones.
func randomResult(random *rand.Rand, step int) storage.Result {
	r := storage.Result{
		User: alice + storage.ID(random.IntN(players)), Rules: []string{streets, streets, assembly}[random.IntN(3)],
		Game: storage.GameID(1+random.IntN(8)) << 60, Par: 60, Started: noon(),
	}
	r.Scope = []storage.ID{serverA, serverA, serverA, serverB, r.User}[random.IntN(5)]
	if random.IntN(2) == 0 {
		r.Date = monday - 2 + storage.Date(random.IntN(5))
	} else {
		r.Deal = int(r.Game>>60) % 3
	}
	r.Outcome = []storage.Outcome{storage.Playing, storage.Playing, storage.Won, storage.Won, storage.GaveUp, storage.Expired}[random.IntN(6)]
	if r.Outcome != storage.Playing {
		r.Moves, r.MostHome, r.Assisted = 60+50*random.IntN(4), 10*random.IntN(3), random.IntN(4) == 0
		r.Ended = noon().Add(time.Duration(step+random.IntN(100))*time.Second + time.Duration(step)*time.Microsecond)
	}
	return r
}

// playRandomly saves results and now and then deletes some, in the store and in the model.
func (r rig) playRandomly(m *model, random *rand.Rand, from, to int) {
	for step := from; step < to; step++ {
		result := randomResult(random, step)
		scope, user := result.Scope, result.User
		switch n := random.IntN(200); {
		case n == 0:
			check(r.ResetStats(r.ctx, scope, noon()))
			*m = where(*m, func(r storage.Result) bool { return r.Scope != scope })
		case n < 3:
			check(r.DeletePlayer(r.ctx, user, noon()))
			*m = where(*m, func(r storage.Result) bool { return r.User != user })
		case n < 7:
			before := len(*m)
			*m = where(*m, func(r storage.Result) bool { return r.Scope != scope || r.User != user })
			same(r, "whether there were results", must(r.RemoveResults(r.ctx, scope, user, noon())), len(*m) < before)
		default:
			r.enter(result)
			m.enter(result)
		}
	}
}

func randomPlayMatchesTheModel(r rig) {
	var m model
	random := rand.New(rand.NewPCG(1, 2))
	for step := 0; step < 600; step += 150 {
		r.playRandomly(&m, random, step, step+150)
		same(r, "the results", r.contents().Results, sorted(storage.Batch{Results: slices.Clone(m)}).Results)
		r.statsMatch(m, serverA, serverB, alice)
	}
}

package storetest

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync/atomic"
	"time"

	"solitaire/storage"
)

const writers = 6

// won tells a save that succeeded from one that lost a race.
func won(err, lost error) bool {
	if errors.Is(err, lost) {
		return false
	}
	check(err)
	return true
}

func oneOfManyRivalWritesWins(r rig) {
	r.save(storage.Change{Games: []*storage.Game{ordinary(1, alice, serverA)}, Challenge: challenge(1, serverA, alice)})
	for round := range 5 {
		game, race, n := r.game(1), must(r.Challenge(r.ctx, 1)), storage.ID(round+10)
		for what, attempt := range map[string]func(i int) bool{
			"revision": func(int) bool {
				mine := *game
				return won(r.Save(r.ctx, games(&mine)), storage.ErrConflict)
			},
			"seat": func(i int) bool {
				board := shared(storage.GameID(100*int(n)+i), serverA, n, alice+storage.ID(i))
				return won(r.Save(r.ctx, games(board)), storage.ErrConflict)
			},
			"challenge": func(int) bool {
				mine := *race
				return won(r.Save(r.ctx, storage.Change{Challenge: &mine}), storage.ErrConflict)
			},
			"marker": func(int) bool {
				return won(r.Save(r.ctx, storage.Change{Markers: []storage.Marker{marker(n, "x")}}), storage.ErrUsed)
			},
			"daily": func(i int) bool {
				stands := must(r.OfferDaily(r.ctx, storage.Daily{Rules: streets, Date: storage.Date(n), Deal: storage.Deal{Par: i + 1}}))
				if stored := must(r.Daily(r.ctx, streets, storage.Date(n))); stands.Par != stored.Par {
					r.t.Errorf("an offer returned deal %d, but %d is stored", stands.Par, stored.Par)
				}
				return stands.Par == i+1
			},
			"lease": func(i int) bool { return must(r.Lease(r.ctx, fmt.Sprint(i), time.Hour)) },
		} {
			var winners atomic.Int32
			r.together(writers, func(i int) {
				if attempt(i) {
					winners.Add(1)
				}
			})
			same(r, "the winners of one "+what, winners.Load(), 1)
		}
		r.together(writers, func(i int) { must(r.Lease(r.ctx, fmt.Sprint(i), 0)) })
	}
}

func concurrentChangesAreAllKept(r rig) {
	const each = 5
	r.together(writers, func(i int) {
		servers, pair := []storage.ID{serverA, serverB}, rivalry(serverA, alice, bob)
		if i%2 == 0 {
			slices.Reverse(servers)
			slices.Reverse(pair)
		}
		for range each {
			must(r.ChangePlayer(r.ctx, alice, func(p *storage.Player) { p.Language += "x" }))
			check(r.ChangeServers(r.ctx, func(s *storage.Server) { s.Zone += "x" }, servers...))
			must(r.ChangeBulletin(r.ctx, serverA, func(b *storage.Bulletin) { b.Shown++ }))
			v := visit(alice, serverA)
			v.Seen += storage.Date(i)
			r.save(storage.Change{Visit: visit(bob, serverA)})
			r.save(storage.Change{Rivalries: pair, Visit: v})
		}
	})
	all := r.contents()
	same(r, "the counts of changes",
		[]int{len(all.Players[0].Language), len(all.Servers[0].Zone), len(all.Servers[1].Zone), int(all.Bulletins[0].Shown), all.Rivalries[0].Won, all.Rivalries[1].Lost},
		slices.Repeat([]int{writers * each}, 6))
	same(r, "seen and used", []storage.Date{all.Players[0].Seen, all.Servers[0].Used}, []storage.Date{monday + writers - 1, monday + writers - 1})
}

func concurrentResultsCountOnce(r rig) {
	var m model
	for user := alice; user < alice+players; user++ {
		for _, scope := range []storage.ID{serverA, serverB} {
			r.save(storage.Change{Visit: visit(user, scope)})
			for date := monday - 1; date <= monday+1; date++ {
				m.enter(dailyWin(scope, user, date, 70+10*int(user%2)))
			}
		}
	}
	// Each writer saves every result, in an order of its own and several at a time.
	r.together(writers, func(i int) {
		mine := slices.Clone(m)
		rand.New(rand.NewPCG(7, uint64(i))).Shuffle(len(mine), func(i, j int) { mine[i], mine[j] = mine[j], mine[i] })
		for some := range slices.Chunk(mine, 3) {
			r.save(storage.Change{Results: some})
		}
	})
	r.statsMatch(m, serverA, serverB)
}

// Whatever order the calls take, none may fail, and the stats must be those of
// the results that are left.
func deletionsAmidSavesKeepStatsTrue(r rig) {
	r.populate()
	r.together(writers, func(i int) {
		random := rand.New(rand.NewPCG(8, uint64(i)))
		for step := range 60 {
			result := randomResult(random, 1+step*writers+i)
			switch n := random.IntN(30); {
			case n == 0:
				check(r.ResetStats(r.ctx, result.Scope, noon()))
			case n == 1:
				must(r.PurgeServer(r.ctx, serverB, monday+1))
			case n == 2:
				must(r.Sweep(r.ctx, noon(), noon()))
			case n < 5:
				must(r.RemoveResults(r.ctx, result.Scope, result.User, noon()))
			case n < 8:
				check(r.DeletePlayer(r.ctx, result.User, noon()))
			default:
				r.playTogether(result)
			}
		}
	})
	all := r.contents()
	r.statsMatch(all.Results, serverA, serverB, alice)
	for user := alice; user < alice+players; user++ {
		check(r.DeletePlayer(r.ctx, user, noon()))
	}
	r.statsMatch(nil, serverA, serverB, alice)
}

// playTogether saves a result together with a shared board and a challenge that
// others are saving too.
func (r rig) playTogether(result storage.Result) {
	change := storage.Change{Results: []storage.Result{result}}
	if result.Scope != result.User {
		change.Visit = visit(result.User, result.Scope)
	}
	board := r.seated(storage.Seat{Mode: storage.Shared, Place: channel + 10})
	if !slices.Contains(board.People(), result.User) {
		board.Crew.Members = append(board.Crew.Members, storage.Member{Person: person(result.User, serverA)})
	}
	withOthers := change
	withOthers.Games, withOthers.Challenge = []*storage.Game{board}, must(r.Challenge(r.ctx, serverA+100))
	withOthers.Challenge.Opponent = person(result.User, serverA)
	if !won(r.Save(r.ctx, withOthers), storage.ErrConflict) {
		r.save(change)
	}
}

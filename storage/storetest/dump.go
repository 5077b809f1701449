package storetest

import (
	"errors"
	"math/rand/v2"
	"slices"
	"sync/atomic"

	"solitaire/storage"
)

// A loss on a deal that was won later is a record like any other: it must
// survive although Load may meet the win first.
func aDumpLoadsInAnyOrder(r rig) {
	random := rand.New(rand.NewPCG(5, 6))
	r.populate()
	m := model(r.contents().Results)
	for step := range 200 {
		result := randomResult(random, step+1)
		r.enter(result)
		m.enter(result)
	}
	all := r.contents()

	loaded, rest := r.another(), r.contents()
	results := rest.Results
	rest.Results = nil
	check(loaded.Load(r.ctx, rest))
	random.Shuffle(len(results), func(i, j int) { results[i], results[j] = results[j], results[i] })
	for some := range slices.Chunk(results, 50) {
		check(loaded.Load(r.ctx, storage.Batch{Results: some}))
	}
	same(r, "the contents", loaded.contents(), all)
	same(r, "what is known", sorted(must(loaded.About(r.ctx, bob))), sorted(must(r.About(r.ctx, bob))))
	for _, game := range all.Games {
		same(r, "the game in a seat", loaded.seated(game.Seat()), r.seated(game.Seat()))
	}
	loaded.statsMatch(m, serverA, serverB, alice)
	loaded.playRandomly(&m, random, 300, 400)
	loaded.statsMatch(m, serverA)

	stop := errors.New("stop")
	if err := r.Dump(r.ctx, func(storage.Batch) error { return stop }); !errors.Is(err, stop) {
		r.t.Errorf("a dump that was stopped returned %v", err)
	}
}

func aDumpIsOfOneMoment(r rig) {
	var writing atomic.Bool
	writing.Store(true)
	r.together(2, func(i int) {
		if i == 0 {
			defer writing.Store(false)
			for n := range 60 {
				user := alice + storage.ID(n)
				r.save(storage.Change{
					Games: []*storage.Game{ordinary(storage.GameID(n+1), user, serverA)}, Markers: []storage.Marker{marker(user, "x")},
					Results: []storage.Result{dailyWin(serverA, user, monday, 70)}, Visit: visit(user, serverA),
				})
			}
			return
		}
		for more := true; more; {
			more = writing.Load()
			var b storage.Batch
			check(r.Dump(r.ctx, func(some storage.Batch) error { add(&b, some); return nil }))
			counts := []int{len(b.Players), len(b.Visits), len(b.Games), len(b.Markers), len(b.Results)}
			if slices.Min(counts) != slices.Max(counts) {
				r.t.Errorf("a dump has parts of a save: %v", counts)
			}
		}
	})
}

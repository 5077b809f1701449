package main

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"solitaire/bot/discordtest"
	"solitaire/bot/play"
	"solitaire/storage/postgres/pgtest"
)

// deal starts a numbered game, and makes the move after which it counts.
func (w *witness) deal(t testing.TB, number int) {
	w.hints = false
	check(w.see(w.Command(t.Context(), "play", discordtest.Option{Name: "game", Value: w.rules.Key}, discordtest.Option{Name: "deal", Value: fmt.Sprint(number)})))
	w.wander(t)
}

// wander makes a move or takes one back.
func (w *witness) wander(t testing.TB) {
	w.presses = 0
	action := w.choose()
	if action.Kind != play.Move && action.Kind != play.Undo {
		t.Fatalf("no move in %q", w.board.Content)
	}
	check(w.press(t.Context(), action))
}

func TestAMoveTakesTwoRoundTrips(t *testing.T) {
	server := pgtest.Start(t)
	wire := server.Wire(t)
	c := newCluster(t, strings.Replace(server.Database(t), server.Address(), wire.Address, 1), 0)
	w := newWitnesses(c.Server, 1)[0]
	w.deal(t, 1)
	trips := make([]int64, 31)
	for i := range trips {
		before := wire.Trips.Load()
		w.wander(t)
		trips[i] = wire.Trips.Load() - before
	}
	// The chores use the same wire, so a few moves seem to take more.
	if slices.Sort(trips); trips[len(trips)/2] != 2 {
		t.Errorf("moves took %v round trips", trips)
	}
}

// BenchmarkAMoveOnEachStore makes the same moves through the real binary on
// each store, with fsync on and in alternating turns, and prints what one costs.
func BenchmarkAMoveOnEachStore(b *testing.B) {
	type setup struct {
		name, database string
		endpoints      int
		*cluster
		witnesses     []*witness
		bot, postgres time.Duration
		trips, log    int64
	}
	server := pgtest.Start(b, "fsync=on", "autovacuum=off")
	wire, watched := server.Wire(b), server.Database(b)
	wired := func() string { return strings.Replace(server.Database(b), server.Address(), wire.Address, 1) }
	setups := []*setup{
		{name: "file, endpoint", database: "solitaire.db", endpoints: 1},
		{name: "file, gateway", database: "solitaire.db"},
		{name: "PostgreSQL, gateway", database: wired()},
		{name: "PostgreSQL, endpoint", database: wired(), endpoints: 1},
		{name: "the same, prepared", database: wired() + "&default_query_exec_mode=cache_statement", endpoints: 1},
	}
	logged := func() (bytes int64) {
		pgtest.Exec(b, watched, `SELECT (pg_current_wal_insert_lsn() - '0/0')::bigint`, &bytes)
		return bytes
	}
	const players, rounds = 20, 5
	for _, s := range setups {
		s.cluster = newCluster(b, s.database, s.endpoints)
		s.witnesses = newWitnesses(s.Server, players)
		for i, w := range s.witnesses {
			w.deal(b, 5000+i)
			w.bytes = 0
		}
	}
	for _, s := range setups {
		s.nodes[0].settle()
	}
	for b.Loop() {
		for _, s := range setups {
			s.log -= logged()
			time.Sleep(100 * time.Millisecond) // for that query's process to end
			s.bot, s.postgres, s.trips = s.bot-s.nodes[0].cpu(), s.postgres-server.CPU(), s.trips-wire.Trips.Load()
			for i := range players * rounds {
				s.witnesses[i%players].wander(b)
			}
			s.bot, s.postgres, s.trips = s.bot+s.nodes[0].cpu(), s.postgres+server.CPU(), s.trips+wire.Trips.Load()
			s.log += logged()
		}
	}
	moves := float64(b.N * players * rounds)
	sent := 0
	for _, w := range setups[0].witnesses {
		sent += w.bytes
	}
	fmt.Printf("An answer is %.1f KB.\n", float64(sent)/1000/moves)
	for _, s := range setups {
		fmt.Printf("%-22s bot %.2f ms (%.2f times the first), PostgreSQL %.2f ms, %.2f round trips, %.0f bytes of WAL\n", s.name,
			s.bot.Seconds()*1000/moves, float64(s.bot)/float64(setups[0].bot), s.postgres.Seconds()*1000/moves, float64(s.trips)/moves, float64(s.log)/moves)
	}
}

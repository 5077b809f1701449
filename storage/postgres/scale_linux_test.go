package postgres

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"regexp"
	"testing"
	"time"

	"solitaire/storage"
	"solitaire/storage/postgres/pgtest"
)

var (
	results = flag.Int("results", 100_000, "the smaller size that BenchmarkTenTimesTheResults compares, in multiples of 50,000")
	plans   = flag.String("plans", "", "a file for the query plans at the larger size")
)

// A crowd is in one server, which is the worst case. Its first players are
// loaded through the store, and SQL clones them.
const (
	originals   = 1000
	resultsEach = 50
	firstPlayer = 1_000_000
)

type crowd struct {
	*Store
	url     string
	players int
	backend int // the process at the other end of its one connection
	random  *rand.Rand
}

func newCrowd(b *testing.B, server *pgtest.Server, results int) *crowd {
	c := &crowd{url: server.Database(b), players: results / resultsEach, random: rand.New(rand.NewPCG(1, 2))}
	c.Store = open(b, c.url+"&pool_max_conns=1&pool_max_conn_lifetime=24h&pool_max_conn_idle_time=24h")
	var batch storage.Batch
	for player := storage.ID(firstPlayer); player < firstPlayer+originals; player++ {
		game := storage.Game{ID: storage.GameID(player), Revision: 1, Mode: storage.Ordinary, Rules: "streets", User: player, Place: guild, History: make([]byte, 400)}
		batch.Games, batch.Visits = append(batch.Games, game), append(batch.Visits, *move(&game).Visit)
		batch.Players = append(batch.Players, storage.Player{User: player, Seen: today})
		for i := range resultsEach {
			r := c.result(player, (today - resultsEach/2 + storage.Date(i/2)).UTC().Add(time.Duration(i)*time.Minute))
			if i%2 == 0 {
				r.Date, r.Deal = storage.DateOf(r.Ended), 0
			}
			batch.Results = append(batch.Results, r)
		}
	}
	check(b, c.Load(b.Context(), batch))
	pgtest.Exec(b, c.url, fmt.Sprintf(`SET session_replication_role = replica;
		CREATE TEMPORARY TABLE clones AS SELECT generate_series(%[1]d, %[2]d - 1, %[1]d) AS n;
		INSERT INTO players SELECT id + n, seen, settings FROM clones, players;
		INSERT INTO visits SELECT user_id + n, place_id, name, in_server, seen, last_game + n, finished_game FROM clones, visits;
		INSERT INTO games SELECT id + n, revision, mode, rules, user_id + n, place_id, crew, seated, seat_user + n, seat_rules, seat_place, seat_date, due, expires,
			(state::jsonb || jsonb_build_object('id', id + n, 'user', (user_id + n)::text))::json FROM clones, games;
		INSERT INTO results SELECT ledger_id, user_id + n, rules, date, game_id, deal, outcome, assisted, moves, par, most_home, started, ended FROM clones, results;
		INSERT INTO tallies SELECT ledger_id, user_id + n, rules, tally FROM clones, tallies;
		INSERT INTO scores SELECT ledger_id, user_id + n, period, rules, start, points FROM clones, scores;
		UPDATE rungs SET players = players * %[3]d;
		UPDATE totals SET played = played * %[3]d, won = won * %[3]d, players = players * %[3]d`, originals, c.players, c.players/originals))
	pgtest.Exec(b, c.url, `VACUUM ANALYZE`)
	check(b, c.pool.QueryRow(b.Context(), `SELECT pg_backend_pid()`).Scan(&c.backend))
	return c
}

func (c *crowd) result(player storage.ID, ended time.Time) storage.Result {
	return storage.Result{
		Scope: guild, User: player, Rules: "streets", Game: storage.GameID(c.random.Uint64()), Deal: 1 + c.random.IntN(1<<30),
		Outcome: []storage.Outcome{storage.Won, storage.GaveUp}[c.random.IntN(2)], Assisted: c.random.IntN(4) == 0,
		Moves: 60 + c.random.IntN(100), Par: 70, MostHome: c.random.IntN(52), Started: ended, Ended: ended,
	}
}

// BenchmarkTenTimesTheResults reports each call's processor time, the store's
// and PostgreSQL's together, at two sizes in alternating turns.
func BenchmarkTenTimesTheResults(b *testing.B) {
	server, ctx := pgtest.Start(b, "shared_buffers=2GB", "max_wal_size=2GB", "full_page_writes=off", "autovacuum=off"), b.Context()
	crowds := []*crowd{newCrowd(b, server, *results), newCrowd(b, server, 10**results)}
	var size int
	pgtest.Exec(b, crowds[1].url, `SELECT pg_database_size(current_database())`, &size)
	fmt.Printf("A result takes %d bytes, with its scores and indexes.\n", size/(10**results))
	press := func(c *crowd, player storage.ID, results ...storage.Result) error {
		found, err := c.Look(ctx, storage.Query{User: player, Place: guild, Server: guild, Game: storage.GameID(player)})
		check(b, err)
		change := move(found.Game)
		change.Results = results
		return c.Save(ctx, change)
	}
	type operation struct {
		name string
		do   func(c *crowd, player storage.ID) error
	}
	operations := []operation{
		{"move", func(c *crowd, player storage.ID) error { return press(c, player) }},
		{"result", func(c *crowd, player storage.ID) error {
			r := c.result(player, time.Now().AddDate(100, 0, 0))
			r.Date, r.Deal = today+storage.Date(c.random.IntN(7)), 0
			return press(c, player, r)
		}},
		{"stats", func(c *crowd, player storage.ID) error { _, err := c.Records(ctx, guild, player, today-14); return err }},
		{"streak", func(c *crowd, _ storage.ID) error { _, err := c.GroupStreak(ctx, guild, today-1); return err }},
	}
	for _, period := range []storage.Period{storage.Day, storage.Week, storage.Month, storage.AllTime, storage.MostWins} {
		operations = append(operations, operation{"place-" + string(period), func(c *crowd, player storage.ID) error {
			s, err := c.Standings(ctx, guild, storage.Leaderboard{Period: period, Rules: "streets", Date: today - 1}, player, 0, 10)
			if err == nil && (s.Own == nil || len(s.Rows) != 10) {
				b.Fatalf("got %+v", s)
			}
			return err
		}})
	}

	turn := func(c *crowd, op operation, calls int) time.Duration {
		before := pgtest.CPU(c.backend) + pgtest.CPU(os.Getpid())
		for range calls {
			check(b, op.do(c, firstPlayer+storage.ID(c.random.IntN(c.players))))
		}
		return pgtest.CPU(c.backend) + pgtest.CPU(os.Getpid()) - before
	}
	const calls = 100
	for _, op := range operations {
		b.Run(op.name, func(b *testing.B) {
			var small, large time.Duration
			turn(crowds[0], op, calls)
			turn(crowds[1], op, calls)
			for b.Loop() {
				small += turn(crowds[0], op, calls)
				large += turn(crowds[1], op, calls)
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(float64(small.Microseconds())/float64(b.N*calls), "µs-small")
			b.ReportMetric(float64(large.Microseconds())/float64(b.N*calls), "µs-large")
			b.ReportMetric(float64(large)/float64(small), "ratio")
		})
	}

	large, logged := crowds[1], len(server.Log())
	_, err := large.pool.Exec(ctx, `LOAD 'auto_explain'; SET auto_explain.log_min_duration = 0; SET auto_explain.log_analyze = on; SET auto_explain.log_buffers = on`)
	check(b, err)
	for _, op := range operations {
		turn(large, op, 1)
	}
	_, err = large.About(ctx, firstPlayer)
	check(b, err)
	_, _, err = large.Experience(ctx, guild, firstPlayer, "streets", 1)
	check(b, err)
	check(b, large.DeletePlayer(ctx, firstPlayer, today.UTC()))
	check(b, large.ResetStats(ctx, guild, today.UTC()))
	_, err = large.Sweep(ctx, today.UTC(), today.UTC())
	check(b, err)
	text := server.Log()[logged:]
	if *plans != "" {
		check(b, os.WriteFile(*plans, []byte(text), 0o600))
	}
	for _, scan := range regexp.MustCompile(`Seq Scan on (players|visits|games|results|tallies|scores) .*`).FindAllString(text, -1) {
		b.Error(scan)
	}
}

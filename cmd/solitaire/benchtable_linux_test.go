package main

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"solitaire/bot/discordtest"
	"solitaire/engine"
	"solitaire/render"
	"solitaire/storage"
	"solitaire/storage/postgres/pgtest"
)

const (
	inFile     = "file"
	inPostgres = "postgres"
)

// setup is the bot on one store, with one server.
type setup struct {
	*host
	store    string
	address  string
	postgres *pgtest.Server
	guild    discordtest.Place
	results  int
	players  []*player
}

func newSetup(b *testing.B, store string) *setup {
	s := &setup{store: store}
	if store == inPostgres {
		s.postgres = pgtest.Start(b, "fsync=on")
		s.address = s.postgres.Database(b)
	}
	s.host = newHost(b, benchOptions())
	s.guild = s.AddGuild()
	if store == inFile {
		s.address = s.database()
	}
	configAt(s.dir, fmt.Sprintf("%sdatabase: %q\n", must(os.ReadFile(filepath.Join(s.dir, defaultConfigFile))), s.address))
	return s
}

// spent is the CPU of the bot, and of PostgreSQL if it has one.
func (s *setup) spent() (bot, database time.Duration) {
	if s.postgres != nil {
		database = s.postgres.CPU()
	}
	return s.cpu(), database
}

// fill stores twenty dailies, today's among them, for each of many members of
// the server. The setup's own players have every day but today.
func (s *setup) fill(store storage.Store) {
	const days = 20
	now, scope := time.Now().UTC(), storage.ID(s.guild.Guild)
	var group errgroup.Group
	group.SetLimit(8) // larger commits would free more pages than play does
	for i := range s.results / days {
		user, game, last := storage.ID(1e18+rand.Int64N(1e18)), engine.Games()[0].Key, storage.DateOf(now)
		if i < len(s.players) {
			user, game, last = storage.ID(s.players[i].User.ID), s.players[i].game, last-1
		}
		group.Go(func() error {
			history := make([]storage.Result, days)
			for day := range history {
				history[day] = storage.Result{
					Scope: scope, User: user, Rules: game, Date: last - storage.Date(day), Outcome: storage.Won,
					Moves: 70 + rand.IntN(150), Par: 70, Started: now, Ended: now,
				}
			}
			visit := storage.Visit{Person: storage.Person{User: user}, Place: scope, InServer: true, Seen: storage.DateOf(now)}
			return store.Load(s.t.Context(), storage.Batch{Visits: []storage.Visit{visit}, Results: history})
		})
	}
	check(group.Wait())
}

// row is one kind of call, made by some players in turn, one at a time.
type row struct {
	name  string
	do    call
	who   func(*player) bool // nil is everybody
	times int                // in a row by each; 0 is once
	first []call             // made beforehand, and not timed
	maybe bool               // it is not printed if nobody has the control
}

type cost struct {
	took          timings
	bot, database time.Duration
	bytes         int
}

func (c *cost) each(total time.Duration) time.Duration { return total / time.Duration(len(c.took.all)) }

// table times the same calls on several setups. A shared machine changes speed
// by the second, so they take short turns, with baseline frames in between.
type table struct {
	*testing.B
	setups   []*setup
	pictures *render.Renderer
}

const rowFormat = "%-48s %5v %5v %6v %7v"

func newTable(b *testing.B, results ...int) *table {
	t := &table{B: b, pictures: render.New()}
	heading := fmt.Sprintf(rowFormat, "call", "times", "frame", "KB", "99th")
	for _, n := range results {
		for _, store := range strings.Split(*benchStores, ",") {
			s := newSetup(b, store)
			s.results, s.players = n, s.host.players(*benchEach*len(engine.Games()), s.guild)
			withStore(b, s.address, s.fill)
			s.start()
			s.settle()
			s.stop(syscall.SIGKILL)
			fmt.Printf("%s with %d results: ready in %s after a kill\n", store, n, ms(s.start()))
			s.settle()
			t.setups = append(t.setups, s)
			heading += fmt.Sprintf(" | %-29s", fmt.Sprint(store, ", ", n, " results"))
		}
	}
	fmt.Println("For each: the median wait, the bot's CPU, PostgreSQL's CPU, and the bot's as a share of a baseline frame. Times are in ms.")
	fmt.Println(heading)
	return t
}

func (t *table) time(rows ...row) {
	for _, r := range rows {
		const turns = 8
		costs, frame := make([]cost, len(t.setups)), time.Duration(0)
		for turn := range turns {
			frame += baselineFrame(t.pictures) / turns
			for i, s := range t.setups {
				players := those(s.players, func(p *player) bool { return r.who == nil || r.who(p) })
				t.takeTurn(s, r, players[len(players)*turn/turns:len(players)*(turn+1)/turns], &costs[i])
			}
		}
		t.print(r, frame, costs)
	}
}

// takeTurn charges a row with all the work that it leaves behind, such as restocking deals.
func (t *table) takeTurn(s *setup, r row, players []*player, c *cost) {
	if len(players) == 0 {
		return
	}
	try := func(p *player, do call) (reply discordtest.Reply, made bool) {
		reply, err := do(p)
		if err != nil && !errors.Is(err, errNoControl) {
			t.Errorf("%s, in %s: %v", r.name, p.game, err)
		}
		return reply, err == nil
	}
	for _, p := range players {
		for _, do := range r.first {
			try(p, do)
		}
	}
	s.settle()
	botBefore, databaseBefore := s.spent()
	for _, p := range slices.Repeat(players, max(r.times, 1)) {
		began := time.Now()
		if reply, made := try(p, r.do); made {
			c.took.add(began)
			c.bytes += reply.Bytes
		}
	}
	s.settle()
	bot, database := s.spent()
	c.bot, c.database = c.bot+bot-botBefore, c.database+max(0, database-databaseBefore)
}

func (t *table) print(r row, frame time.Duration, costs []cost) {
	for i := range costs {
		if len(costs[i].took.all) == 0 && r.maybe {
			return
		} else if len(costs[i].took.all) == 0 {
			t.Errorf("nobody could try %s", r.name)
			return
		}
	}
	first := &costs[0]
	inMS := func(d time.Duration) string { return fmt.Sprintf("%.2f", d.Seconds()*1000) }
	calls := len(first.took.all)
	fmt.Printf(rowFormat, r.name, calls, frame.Milliseconds(), fmt.Sprintf("%.1f", float64(first.bytes/calls)/1000), inMS(first.took.percentile(99)))
	for i := range costs {
		c := &costs[i]
		fmt.Printf(" | %7s %7s %5s 1/%-5.1f", inMS(c.took.percentile(50)), inMS(c.each(c.bot)), inMS(c.each(c.database)), frame.Seconds()/c.each(c.bot).Seconds())
	}
	fmt.Println()
}

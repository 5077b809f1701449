package bot

import (
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"solitaire/bot/discordtest"
	"solitaire/engine"
)

var (
	fullSeason = flag.Bool("full-season", false, "play a month with 50 players, and not a week with 8")
	seasonSeed = flag.Uint64("season-seed", 1, "the seed of the season's players and faults")
)

// season plays for days through the stand-in, tells a ledger what it did, and
// compares all that the bot shows with the ledger.
type season struct {
	*world
	ledger
	seasonSize
	dice    *rand.Rand
	clubs   []*club // the servers
	players []*player
	notices map[*club]*notices
	seats   map[seat]*attempt
	counts  map[string]int

	kill    func()        // restarts a bot
	running func() []*Bot // all of them
}

type seasonSize struct {
	first          time.Time
	days, crowd    int
	turnsEachRound int
	zones          []string
	games          []engine.Rules
}

// Both sizes cross a week's end, a month's end and London's change of clocks.
// The month also crosses Los Angeles's and Adelaide's.
func sizeOfSeason() seasonSize {
	zones := []string{"Etc/GMT+12", "Europe/London", "Asia/Kolkata", "Pacific/Kiritimati", "America/Los_Angeles", "Australia/Adelaide"}
	games := []engine.Rules{engine.Streets(), engine.Assembly(), engine.FreeCell()}
	if *fullSeason {
		return seasonSize{time.Date(2027, 3, 11, 0, 0, 0, 0, time.UTC), 31, 50, 24, zones, games}
	}
	return seasonSize{time.Date(2027, 3, 27, 0, 0, 0, 0, time.UTC), 6, 8, 6, zones[:4], games[:2]}
}

func TestASeasonAgreesWithAnIndependentTally(t *testing.T) {
	w := newWorld(t)
	playSeason(w, w.restart, func() []*Bot { return []*Bot{w.bot} })
}

func playSeason(w *world, kill func(), running func() []*Bot) {
	s := &season{
		world: w, seasonSize: sizeOfSeason(), dice: rand.New(rand.NewPCG(*seasonSeed, 0)), kill: kill, running: running,
		notices: map[*club]*notices{}, seats: map[seat]*attempt{}, counts: map[string]int{},
	}
	s.gather()
	// Every deadline is on a half hour. Players act just before one, and just after.
	for at := s.first; at.Before(s.first.AddDate(0, 0, s.days)); {
		at = at.Add(time.Duration(1+s.dice.IntN(6)) * 30 * time.Minute)
		s.advance(at.Sub(s.now()) - time.Second)
		s.takeTurns(s.turnsEachRound / 2)
		s.advance(at.Sub(s.now()))
		if s.keepHouse() {
			s.checkNotices()
			s.checkCards()
			p := pick(s, s.players)
			s.checkFigures(p, pick(s, p.clubs), pick(s, s.games))
		}
		s.takeTurns(s.turnsEachRound / 2)
	}
	s.finish()
}

func pick[T any](s *season, from []T) T { return from[s.dice.IntN(len(from))] }

func (s *season) oneIn(n int) bool { return s.dice.IntN(n) == 0 }

func (s *season) as(p *player, place discordtest.Place) *person {
	return &person{Client: s.Client(p.User, place), w: s.world}
}

// gather makes the servers, and players who each have two of them and their DMs.
func (s *season) gather() {
	for _, zone := range s.zones {
		c := &club{place: s.AddGuild(), zone: must(time.LoadLocation(zone))}
		s.admin(c.place).run("server timezone", "zone:"+zone)
		s.clubs = append(s.clubs, c)
	}
	s.advance(s.first.Sub(s.now()))
	for i := range s.crowd {
		p := &player{User: s.NewUser(fmt.Sprint("P", i))}
		p.clubs = []*club{{place: s.DM(p.User), zone: time.UTC}}
		for _, at := range s.dice.Perm(len(s.clubs))[:2] {
			c := s.clubs[at]
			p.clubs, c.members = append(p.clubs, c), append(c.members, p)
		}
		s.as(p, p.clubs[0].place).run("settings", "board:text")
		s.players = append(s.players, p)
	}
	for _, c := range s.clubs {
		s.startTable(c)
	}
}

// keepHouse lets the bots do their chores, often after a round that goes wrong.
// It reports false if they miss their turn.
func (s *season) keepHouse() bool {
	trouble := ""
	switch s.dice.IntN(14) {
	case 0:
		s.counts["rounds missed"]++
		return false
	case 1:
		trouble = "kills while posting"
		s.choresKilledAfter(discordtest.RouteChannelMessages, s.allChores)
		s.kill()
	case 2:
		trouble = "kills at any moment"
		s.cutChoresShort(time.Duration(s.dice.IntN(3000)) * time.Microsecond)
		s.kill()
	case 3:
		trouble = "rounds refused by Discord"
		fault := pick(s, []discordtest.Fault{{Status: 403, Code: 40333}, {Status: 502}, {Status: 400, Code: 50035, AfterEffect: true}})
		s.SetFault(func(r discordtest.Request) discordtest.Fault {
			if r.Route == discordtest.RouteChannelMessages || r.Route == discordtest.RouteChannelMessage {
				return fault
			}
			return discordtest.Fault{}
		})
		s.cutChoresShort(100 * time.Millisecond) // the bot would go on trying for a long time
		s.SetFault(nil)
	}
	if trouble != "" {
		s.counts[trouble]++
		s.advance(time.Minute)
	}
	if err := s.allChores(s.t.Context()); err != nil {
		s.t.Fatal(err)
	}
	for _, c := range s.clubs {
		s.expectNotices(c, trouble != "")
	}
	return true
}

func (s *season) cutChoresShort(after time.Duration) {
	ctx, cancel := context.WithTimeout(s.t.Context(), after)
	defer cancel()
	_ = s.allChores(ctx)
}

// allChores has every bot do them at once, as if each believed that it held the lease.
func (s *season) allChores(ctx context.Context) error {
	var all errgroup.Group
	for _, b := range s.running() {
		all.Go(func() error { return b.games.Chores(ctx, 24*time.Hour, herald{b}, membership{b.conn}) })
	}
	return all.Wait()
}

func (s *season) finish() {
	for !s.keepHouse() {
	}
	s.checkNotices()
	for _, c := range s.clubs {
		s.checkChannel(c)
		for _, rules := range s.games {
			s.checkFigures(c.members[0], c, rules)
		}
	}
	for _, p := range s.players {
		for _, c := range p.clubs {
			for _, rules := range s.games {
				s.checkRecord(p, c, rules)
			}
		}
	}
	for _, e := range s.entries {
		if e.latest().won && !e.score(s.now()).won {
			s.counts["wins too late for a place"]++
		}
	}
	s.counts["daily attempts"], s.counts["results"], s.counts["challenges"] = len(s.attempts), len(s.entries), len(s.races)
	s.t.Log(s.counts)
	for _, what := range []string{"wins too late for a place", "tables", "winners announced", "reminders", "head-to-head lines", "kills while posting"} {
		if s.counts[what] == 0 {
			s.t.Errorf("the season had no %s, so it needs another seed", what)
		}
	}
}

package bot

import (
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"solitaire/bot/discordtest"
	"solitaire/engine"
)

// seat holds a player's ordinary game in a club.
type seat struct {
	player *player
	club   *club
}

func (s *season) takeTurns(turns int) {
	for range turns {
		s.advance(time.Millisecond) // so that no two games end at one moment
		p := pick(s, s.players)
		c := pick(s, p.clubs)
		switch roll := s.dice.IntN(20); {
		case roll == 0:
			s.playOrdinary(p, c)
		case roll < 6:
			s.playRace(p, pick(s, p.clubs[1:]))
		case roll < 12:
			s.returnToDaily(p, c)
		default:
			s.playToday(p, c, pick(s, s.games))
		}
	}
}

// begin notes the game that the person has just been dealt, and plans its win.
func (s *season) begin(p *player, at *person, rules engine.Rules) *attempt {
	deck, line := winOf(rules, at.game().Deal)
	a := &attempt{player: p, rules: rules, par: len(line), board: engine.NewGame(rules, deck)}
	a.line = withDetours(rules.Deal(deck), line, 4*s.dice.IntN(4))
	a.states = []state{{at: s.now(), home: a.board.CardsHome()}}
	return a
}

// withDetours pads a line with moves there and back.
func withDetours(p engine.Position, line []engine.Move, detours int) []engine.Move {
	for i, next := range line {
		for _, out := range p.Moves(nil) {
			away := p
			away.Press(out, nil)
			for _, back := range away.Moves(nil) {
				if trial := away; trial.Press(back, nil) && trial == p {
					return slices.Concat(line[:i], slices.Repeat([]engine.Move{out, back}, detours), line[i:])
				}
			}
		}
		p.Press(next, nil)
	}
	return line
}

// carryOn does something, or nothing, on the board of an attempt.
func (s *season) carryOn(at *person, a *attempt) {
	now := a.latest()
	now.at = s.now()
	switch roll := s.dice.IntN(10); {
	case now.over || roll == 0:
	case roll == 1:
		at.press("Give up", "Yes, give up").sees("You gave up")
		now.over = true
		a.states = append(a.states, now)
	case roll < 4 && now.moves == 0:
		at.press("Hint").sees("assisted")
		now.assisted = true
		a.states = append(a.states, now)
	case roll < 6:
		s.typeMoves(at, a, 1+s.dice.IntN(len(a.line)))
	default:
		s.typeMoves(at, a, len(a.line))
	}
}

func (s *season) typeMoves(at *person, a *attempt, moves int) {
	now, typed := a.latest(), a.line[:moves]
	a.line = a.line[moves:]
	for _, m := range typed {
		check(a.board.Press(m))
		now.home = max(now.home, a.board.CardsHome())
	}
	now.at, now.moves, now.over, now.won = s.now(), now.moves+moves, len(a.line) == 0, len(a.line) == 0
	a.states = append(a.states, now)

	if s.oneIn(40) {
		s.failOneAnswer()
		defer s.SetFault(nil)
	}
	if at.run("move", "moves:"+engine.Notation(typed)).hasWon() != now.won {
		s.t.Fatalf("after %+v:\n%s", now, at.reads())
	}
	s.counts["moves"] += moves
}

func (s *season) failOneAnswer() {
	fault := pick(s, []discordtest.Fault{{Status: 502}, {Status: 502, AfterEffect: true}, {Drop: true, AfterEffect: true}})
	var struck atomic.Bool
	s.SetFault(func(r discordtest.Request) discordtest.Fault {
		if r.Route != discordtest.RouteCallback || struck.Swap(true) {
			return discordtest.Fault{}
		}
		return fault
	})
	s.counts["answers that failed"]++
}

func (s *season) playToday(p *player, c *club, rules engine.Rules) {
	today := c.dateAt(s.now())
	at, a := s.as(p, c.place).run("daily", "game:"+rules.Key), s.daily(p, rules, today)
	yesterdays := slices.ContainsFunc(s.games, func(game engine.Rules) bool {
		old := s.daily(p, game, dayBefore(today))
		return old != nil && !old.latest().over && s.now().Before(c.deadline(old.date)) && (game.Key == rules.Key || s.entered(c, old))
	})
	if a == nil && yesterdays {
		at.sees("Yesterday's daily is still open").press("Start today's " + nameOf(rules))
	}
	if a == nil {
		a = s.begin(p, at, rules)
		a.date, s.attempts = today, append(s.attempts, a)
	}
	s.playDaily(at, c, a)
}

// returnToDaily goes back to an unfinished attempt, whether or not its day is over here.
func (s *season) returnToDaily(p *player, c *club) {
	anywhere := club{zone: time.FixedZone("the last", -12*60*60)}
	open := where(s.attempts, func(a *attempt) bool {
		return a.player == p && !a.latest().over && !a.date.After(c.dateAt(s.now())) && s.now().Before(anywhere.deadline(a.date))
	})
	if len(open) > 0 {
		a := open[0]
		s.playDaily(s.as(p, c.place).run("daily", "game:"+a.rules.Key, "date:"+a.date.Format(time.DateOnly)), c, a)
	}
}

func (s *season) playDaily(at *person, c *club, a *attempt) {
	at.sees("daily for " + a.date.Format("Mon 2 Jan"))
	if !s.now().Before(c.deadline(a.date)) {
		at.sees("closed here")
		s.counts["dailies found closed"]++
		return
	}
	if !s.entered(c, a) {
		s.entries = append(s.entries, &entry{a, c, c.deadline(a.date)})
	}
	s.carryOn(at.doesNotSee("closed here"), a)
}

// playOrdinary has few deals, so that some are left for another and some are won twice.
func (s *season) playOrdinary(p *player, c *club) {
	deal := pick(s, []int{4, 7})
	at, a := s.as(p, c.place).run("play", "game:streets", fmt.Sprint("deal:", deal)), s.seats[seat{p, c}]
	if a != nil && !a.latest().over && a.deal != deal {
		at.press("Yes, new deal")
		a.states = append(a.states, state{at: s.now(), over: true})
		s.advance(time.Millisecond)
	}
	if a == nil || a.latest().over {
		a = s.begin(p, at, engine.Streets())
		a.deal, s.seats[seat{p, c}] = deal, a
		if !slices.ContainsFunc(s.entriesIn(c, ""), func(e *entry) bool { return e.player == p && e.deal == deal && e.latest().won }) {
			s.entries = append(s.entries, &entry{attempt: a, club: c})
		}
		s.counts["ordinary games"]++
	}
	s.typeMoves(at, a, pick(s, []int{1, len(a.line)}))
}

func (s *season) playRace(p *player, c *club) {
	r := first(s.races, func(r *race) bool { return r.club == c && s.now().Before(r.ends) })
	if r == nil {
		r = s.openRace(p, c)
	}
	if r == nil || r.entrant(p) == nil && len(r.entrants) >= 12 {
		return
	}
	at := s.as(p, r.card.Place).pressThen(r.card, "Join").sees("challenge")
	if r.entrant(p) == nil {
		r.entrants = append(r.entrants, &entry{s.begin(p, at, r.rules), c, r.ends})
	}
	s.carryOn(at, r.entrant(p).attempt)
	playing := slices.ContainsFunc(r.entrants, func(e *entry) bool { return !e.latest().over })
	if !playing && r.entrant(r.host) != nil && r.entrant(r.opponent) != nil {
		r.ends = s.now()
	}
}

// openRace gives each card a channel, since edits in one channel are seconds apart.
func (s *season) openRace(host *player, c *club) *race {
	if !s.oneIn(2) {
		return nil
	}
	r := &race{club: c, rules: pick(s, s.games), host: host, ends: s.now().Add(24 * time.Hour)}
	options := []discordtest.Option{{Name: "game", Value: r.rules.Key}, {Name: "difficulty", Value: "easy"}}
	if opponent := pick(s, c.members); opponent != host && s.oneIn(2) {
		r.opponent, options = opponent, append(options, discordtest.Option{Name: "opponent", Value: opponent.ID.String()})
	}
	r.card = must(s.as(host, s.AddChannel(c.place)).Command(s.t.Context(), "challenge", options...)).Message
	if strings.Contains(r.card.Content, "already an open challenge") {
		return nil
	}
	s.races = append(s.races, r)
	return r
}

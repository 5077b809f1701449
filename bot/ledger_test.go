package bot

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"solitaire/bot/discordtest"
	"solitaire/engine"
)

// ledger is the season's own account of who did what, where and when. It works
// every figure out afresh from these lists, by the rules in the players' manual,
// and shares no code with play or storage. A date is its midnight in UTC.
type ledger struct {
	attempts []*attempt // at dailies
	entries  []*entry
	races    []*race
}

// club is a place with stats of its own: a server, or one player's DMs.
type club struct {
	place   discordtest.Place
	zone    *time.Location
	members []*player
}

type player struct {
	discordtest.User
	clubs []*club
}

// attempt is one player's game, and every state that it has been in.
type attempt struct {
	player *player
	rules  engine.Rules
	date   time.Time // of a daily
	deal   int       // of an ordinary game
	par    int
	states []state

	board *engine.Game
	line  []engine.Move // what is left of a win
}

type state struct {
	at                  time.Time
	moves, home         int
	assisted, over, won bool
}

// entry makes an attempt count in a club or a race, as it stands at the deadline if there is one.
type entry struct {
	*attempt
	club     *club
	deadline time.Time
}

type race struct {
	club           *club
	rules          engine.Rules
	host, opponent *player
	entrants       []*entry
	ends           time.Time
	card           discordtest.Message
	checked        bool // its card has been seen to give the result
}

func (c *club) dateAt(t time.Time) time.Time {
	return must(time.Parse(time.DateOnly, t.In(c.zone).Format(time.DateOnly)))
}

func (c *club) deadline(date time.Time) time.Time {
	return time.Date(date.Year(), date.Month(), date.Day()+1, 0, 0, 0, 0, c.zone).Add(2 * time.Hour)
}

func dayBefore(date time.Time) time.Time { return date.AddDate(0, 0, -1) }

func where[T any](all []T, keep func(T) bool) (kept []T) {
	for _, item := range all {
		if keep(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

func first[T any](all []*T, match func(*T) bool) *T {
	if i := slices.IndexFunc(all, match); i >= 0 {
		return all[i]
	}
	return nil
}

func (a *attempt) latest() state { return a.states[len(a.states)-1] }

func (e *entry) score(now time.Time) state {
	if e.deadline.IsZero() || now.Before(e.deadline) {
		return e.latest()
	}
	inTime := where(e.states, func(s state) bool { return s.at.Before(e.deadline) })
	s := inTime[len(inTime)-1]
	if !s.over {
		s.over, s.at = true, e.deadline
	}
	return s
}

// rank is lower for a better state.
func (s state) rank() []int {
	switch {
	case !s.over:
		return []int{3}
	case !s.won:
		return []int{2, -s.home}
	case s.assisted:
		return []int{1, s.moves}
	}
	return []int{0, s.moves}
}

func (s state) points(par int) int {
	switch {
	case !s.won:
		return 0
	case s.assisted:
		return 5
	case s.moves > par+15:
		return 10
	}
	return 15
}

func (l *ledger) daily(p *player, rules engine.Rules, date time.Time) *attempt {
	return first(l.attempts, func(a *attempt) bool { return a.player == p && a.date.Equal(date) && a.rules.Key == rules.Key })
}

func (l *ledger) entered(c *club, a *attempt) bool {
	return slices.ContainsFunc(l.entries, func(e *entry) bool { return e.club == c && e.attempt == a })
}

func (l *ledger) playedOn(p *player, date time.Time) bool {
	return slices.ContainsFunc(l.attempts, func(a *attempt) bool { return a.player == p && a.date.Equal(date) })
}

// entriesIn returns a club's entries in a game, or for "" in all.
func (l *ledger) entriesIn(c *club, game string) []*entry {
	return where(l.entries, func(e *entry) bool { return e.club == c && (game == "" || e.rules.Key == game) })
}

func counted(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return fmt.Sprint(n, " ", many)
}

// line is one player's row on a leaderboard.
type line struct {
	player  *player
	rank    []int
	place   int
	detail  string
	playing bool
	worthy  bool // of a crown, if in first place
}

func (l line) String() string {
	text := fmt.Sprintf("**%d.** %s · %s", l.place, l.player.Name, l.detail)
	if l.playing {
		return fmt.Sprintf("⏳ %s · %s", l.player.Name, l.detail)
	} else if l.crowned() {
		return text + " 👑"
	}
	return text
}

func (l line) crowned() bool { return l.worthy && l.place == 1 }

func ranked(lines []line) []line {
	slices.SortFunc(lines, func(a, b line) int {
		return cmp.Or(slices.Compare(a.rank, b.rank), cmp.Compare(a.player.ID, b.player.ID))
	})
	for i, own := range lines {
		lines[i].place = 1 + len(where(lines, func(other line) bool { return slices.Compare(other.rank, own.rank) < 0 }))
	}
	return lines
}

func byMerit(entries []*entry, now time.Time) (lines []line) {
	for _, e := range entries {
		s := e.score(now)
		detail := counted(s.home, "card home", "cards home")
		switch {
		case !s.over && s.home == 0:
			detail = "playing"
		case !s.over:
			detail = "playing · " + detail
		case s.won && s.assisted:
			detail = fmt.Sprint(s.moves, " moves · assisted")
		case s.won:
			detail = fmt.Sprint(s.moves, " moves")
		}
		lines = append(lines, line{player: e.player, rank: s.rank(), detail: detail, playing: !s.over, worthy: s.won})
	}
	return ranked(lines)
}

// leaderboard returns the rows of the period that holds a date.
func (l *ledger) leaderboard(c *club, game, period string, date, now time.Time) (lines []line) {
	entries := l.entriesIn(c, game)
	if period == "day" {
		return byMerit(where(entries, func(e *entry) bool { return e.date.Equal(date) }), now)
	}
	week := func(t time.Time) int { _, number := t.ISOWeek(); return number }
	sums := map[*player]int{}
	for _, e := range entries {
		switch s := e.score(now); {
		case period == "wins" && s.won:
			sums[e.player]++
		case !s.over || e.date.IsZero():
		case period == "all", period == "month" && e.date.Month() == date.Month(), period == "week" && week(e.date) == week(date):
			sums[e.player] += s.points(e.par)
		}
	}
	for p, sum := range sums {
		detail := fmt.Sprint(sum, " points")
		if period == "wins" {
			detail = counted(sum, "win", "wins")
		}
		lines = append(lines, line{player: p, rank: []int{-sum}, detail: detail, worthy: sum > 0})
	}
	return ranked(lines)
}

// groupStreak counts back from a date. A day that is still open breaks nothing.
func (l *ledger) groupStreak(c *club, date, now time.Time) (days int) {
	for entries := l.entriesIn(c, ""); ; date = dayBefore(date) {
		if slices.ContainsFunc(entries, func(e *entry) bool { return e.date.Equal(date) && e.score(now).won }) {
			days++
		} else if !now.Before(c.deadline(date)) {
			return days
		}
	}
}

func dailyStreak(own []*entry, today, now time.Time) (days int) {
	for date := today; ; date = dayBefore(date) {
		switch e := first(own, func(e *entry) bool { return e.date.Equal(date) }); {
		case e == nil && date.Equal(today), e != nil && !e.score(now).over:
		case e != nil && e.score(now).won:
			days++
		default:
			return days
		}
	}
}

// record returns pieces of text that /stats must show.
func (l *ledger) record(p *player, c *club, game string, now time.Time) []string {
	own := where(l.entriesIn(c, game), func(e *entry) bool { return e.player == p })
	if len(own) == 0 {
		return []string{"**: no games yet"}
	}
	slices.SortFunc(own, func(a, b *entry) int { return a.score(now).at.Compare(b.score(now).at) })
	var streak, best int
	var wins []int
	for _, e := range own {
		if s := e.score(now); s.won {
			streak, wins = streak+1, append(wins, s.moves)
		} else if s.over {
			streak = 0
		}
		best = max(best, streak)
	}
	texts := []string{fmt.Sprintf("**: %d played · %d won (%d%%)\nStreak %d, best %d · daily streak %d.",
		len(own), len(wins), (200*len(wins)+len(own))/(2*len(own)), streak, best, dailyStreak(own, c.dateAt(now), now))}
	if len(wins) > 0 {
		texts = append(texts, fmt.Sprintf("Fewest moves: %d.", slices.Min(wins)))
	}
	return texts
}

// headToHead returns the lines for the five rivals most often met.
func (l *ledger) headToHead(p *player, c *club, now time.Time) (lines []string) {
	met := map[*player][]int{}
	for _, r := range l.races {
		own := r.entrant(p)
		if r.club != c || own == nil || now.Before(r.ends) {
			continue
		}
		for _, other := range r.entrants {
			if other != own {
				met[other.player] = append(met[other.player], slices.Compare(own.score(now).rank(), other.score(now).rank()))
			}
		}
	}
	rivals := slices.SortedFunc(maps.Keys(met), func(a, b *player) int { return cmp.Or(len(met[b])-len(met[a]), cmp.Compare(a.ID, b.ID)) })
	for _, rival := range rivals[:min(5, len(rivals))] {
		times := func(order int) int { return len(where(met[rival], func(o int) bool { return o == order })) }
		lines = append(lines, fmt.Sprintf("🏁 Against %s: %d won · %d lost · %d tied", rival.Name, times(-1), times(1), times(0)))
	}
	return lines
}

func (r *race) entrant(p *player) *entry {
	return first(r.entrants, func(e *entry) bool { return e.player == p })
}

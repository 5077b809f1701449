package bot

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"solitaire/bot/discordtest"
	"solitaire/engine"
)

// notices is what a server's channel for the day's table should hold.
type notices struct {
	reader  *person
	seen    map[discordtest.ID]discordtest.Message // the stand-in forgets old messages
	tables  []time.Time
	ignored map[*player]int     // by those who get reminders
	due     map[string][]string // whom each date's reminder names
	mayMiss map[string]bool     // a reminder that a fault met is not sent again
}

// posts returns every message so far that contains some text, the oldest first.
func (n *notices) posts(containing string) (all []discordtest.Message) {
	for _, m := range n.reader.posts("") {
		n.seen[m.ID] = m
	}
	for _, id := range slices.Sorted(maps.Keys(n.seen)) {
		all = append(all, n.seen[id])
	}
	return where(all, func(m discordtest.Message) bool { return strings.Contains(m.Content, containing) })
}

// timeTaken never ranks anybody.
var timeTaken = regexp.MustCompile(` · \d+[dhms]\b( \d+[hms])?`)

func nameOf(rules engine.Rules) string { return english().Say("game." + rules.Key + ".name") }

func linesOf(text string, prefixes ...string) []string {
	return where(strings.Split(timeTaken.ReplaceAllString(text, ""), "\n"), func(line string) bool {
		return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(line, prefix) })
	})
}

func texts(lines []line) (all []string) {
	for _, l := range lines {
		all = append(all, l.String())
	}
	return all
}

func (s *season) same(what string, c *club, got, want []string) {
	s.t.Helper()
	if !slices.Equal(got, want) {
		s.t.Fatalf("%s in %v at %v:\n%s\n\nwant:\n%s", what, c.zone, s.now().In(c.zone), strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
	s.counts[what] += len(want)
}

func (s *season) checkRecord(p *player, c *club, rules engine.Rules) {
	at := s.as(p, c.place).run("stats", "game:"+rules.Key).sees(s.record(p, c, rules.Key, s.now())...)
	s.same("head-to-head lines", c, linesOf(at.reads(), "🏁"), s.headToHead(p, c, s.now()))
	if days := s.groupStreak(c, c.dateAt(s.now()), s.now()); days > 0 && c.members != nil {
		at.sees(fmt.Sprintf("on a %d-day streak", days))
	} else {
		at.doesNotSee("-day streak")
	}
	s.counts["records"]++
}

func (s *season) checkFigures(p *player, c *club, rules engine.Rules) {
	if s.checkRecord(p, c, rules); c.members == nil {
		return
	}
	today := c.dateAt(s.now())
	for span, board := range map[string]struct {
		period string
		date   time.Time
	}{
		"day": {"day", today}, "yesterday": {"day", dayBefore(today)},
		"week": {"week", today}, "last-week": {"week", today.AddDate(0, 0, -7)},
		"month": {"month", today}, "last-month": {"month", today.AddDate(0, 0, -today.Day())},
		"all": {"all", today}, "wins": {"wins", today},
	} {
		at := s.as(p, c.place).run("leaderboard", "game:"+rules.Key, "period:"+span)
		s.checkPages(at, c, s.leaderboard(c, rules.Key, board.period, board.date, s.now()))
	}
	s.checkPages(s.as(p, c.place).run("leaderboard", "period:wins"), c, s.leaderboard(c, "", "wins", today, s.now()))
}

func (s *season) checkPages(at *person, c *club, want []line) {
	var got []string
	for at.sees(" · " + counted(len(want), "player", "players")); ; at.press("Next") {
		_, page, _ := strings.Cut(at.reads(), "\n")
		page, _, _ = strings.Cut(page, "…")
		got = append(got, linesOf(page, "**", "⏳")...)
		if next, found := at.shown().Button("Next"); !found || next.Disabled {
			break
		}
	}
	s.same("leaderboard rows", c, got, texts(want))
	s.counts["leaderboards"]++
}

func (s *season) checkCards() {
	for _, r := range s.races {
		if !r.checked {
			s.checkCard(r)
			r.checked = !s.now().Before(r.ends)
		}
	}
}

func (s *season) checkCard(r *race) {
	at, lines := s.as(r.host, r.card.Place).looksAt(r.card), byMerit(r.entrants, s.now())
	switch {
	case s.now().Before(r.ends):
		at.sees("One attempt each").doesNotSee(" moves ·")
		return
	case len(lines) == 1:
		at.sees("void")
	case lines[1].place == 1:
		at.sees("It is a tie")
	default:
		at.sees("**" + lines[0].player.Name + " wins!")
	}
	_, rows, _ := strings.Cut(at.reads()[strings.Index(at.reads(), "\n")+1:], "\n")
	s.same("challenge rows", r.club, slices.Sorted(slices.Values(linesOf(rows, "**"))), slices.Sorted(slices.Values(texts(lines))))
}

func (s *season) startTable(c *club) {
	admin := s.admin(s.AddChannel(c.place))
	admin.run("server recap", "channel:"+admin.Place.Channel.String())
	n := &notices{admin, map[discordtest.ID]discordtest.Message{}, []time.Time{c.dateAt(s.now())}, map[*player]int{}, map[string][]string{}, map[string]bool{}}
	for _, p := range c.members {
		s.as(p, admin.Place).pressOn(admin.posts("Daily solitaire")[0], "Remind me")
		n.ignored[p] = 0
	}
	s.notices[c] = n
}

// expectNotices notes what a whole round of chores must have posted.
func (s *season) expectNotices(c *club, troubled bool) {
	n, today, hour := s.notices[c], c.dateAt(s.now()), s.now().In(c.zone).Hour()
	played := slices.ContainsFunc(s.entriesIn(c, ""), func(e *entry) bool { return !e.date.Before(dayBefore(today)) })
	if hour >= 9 && !slices.Contains(n.tables, today) && (played || len(s.winners(c, today)) > 0) {
		n.tables = append(n.tables, today)
	}
	day := today.Format(time.DateOnly)
	if _, done := n.due[day]; done || hour < 18 {
		return
	}
	n.due[day], n.mayMiss[day] = nil, troubled
	for _, p := range c.members {
		switch ignored, wanted := n.ignored[p]; {
		case !wanted:
		case s.playedOn(p, today):
			n.ignored[p] = 0
		case s.playedOn(p, dayBefore(today)):
			n.ignored[p], n.due[day] = 1, append(n.due[day], "<@"+p.ID.String()+">")
		case ignored == 3:
			delete(n.ignored, p)
		default:
			n.ignored[p], n.due[day] = ignored+1, append(n.due[day], "<@"+p.ID.String()+">")
		}
	}
}

func (s *season) checkNotices() {
	for _, c := range s.clubs {
		n := s.notices[c]
		posted, latest := n.posts("Daily solitaire"), n.tables[len(n.tables)-1]
		if len(posted) != len(n.tables) {
			s.t.Fatalf("%d tables in %v at %v, want those of %v", len(posted), c.zone, s.now().In(c.zone), n.tables)
		}
		if !latest.Before(dayBefore(c.dateAt(s.now()))) {
			s.same("table lines", c, linesOf(posted[len(posted)-1].Content, ""), s.table(c, latest))
		}
	}
}

func (s *season) table(c *club, date time.Time) []string {
	heads := func(date time.Time, featured int) (all []string) {
		for i, rules := range s.games {
			lines := s.leaderboard(c, rules.Key, "day", date, s.now())
			if len(lines) > 0 {
				all = append(all, fmt.Sprintf("**%s** · %s", nameOf(rules), counted(len(lines), "player", "players")))
			} else if i < featured {
				all = append(all, fmt.Sprintf("**%s** · nobody yet", nameOf(rules)))
			}
			all = append(all, texts(lines[:min(5, len(lines))])...)
			if more := len(where(lines, line.crowned)) - 5; more > 0 {
				all = append(all, fmt.Sprintf("👑 and %d more", more))
			}
		}
		return all
	}
	all := append([]string{"### Daily solitaire · " + date.Format("Mon 2 Jan")}, heads(date, 2)...)
	recap := heads(dayBefore(date), 0)
	if len(recap) > 0 {
		all = append(append(all, "### Yesterday · "+dayBefore(date).Format("Mon 2 Jan")), recap...)
	}
	if days := s.groupStreak(c, dayBefore(date), s.now()); days > 0 {
		all = append(all, fmt.Sprintf("🔥 This server is on a %d-day streak.", days))
	} else if len(recap) > 0 {
		all = append(all, "Nobody won yesterday. Start a new streak today!")
	}
	return append(all, s.winners(c, date)...)
}

// winners returns the lines for the week and the month that ended before a date.
func (s *season) winners(c *club, date time.Time) (all []string) {
	for _, rules := range s.games {
		announce := func(period, title string) {
			best := where(s.leaderboard(c, rules.Key, period, dayBefore(date), s.now()), line.crowned)
			var names []string
			for _, l := range best[:min(5, len(best))] {
				names = append(names, l.player.Name)
			}
			if len(best) > 5 {
				names = append(names, fmt.Sprint(len(best)-5, " more"))
			}
			if len(best) > 0 {
				all = append(all, fmt.Sprintf("🏆 **%s** · %s · %s · %s", nameOf(rules), title, english().List(names), best[0].detail))
			}
		}
		if date.Weekday() == time.Monday {
			announce("week", "week of "+date.AddDate(0, 0, -7).Format("Mon 2 Jan"))
		}
		if date.Day() == 1 {
			announce("month", dayBefore(date).Format("January 2006"))
		}
	}
	return all
}

// checkChannel looks over all that a season has left in a server's channel.
func (s *season) checkChannel(c *club) {
	n, pinged := s.notices[c], map[string][]string{}
	for i, table := range n.posts("Daily solitaire") {
		n.reader.got(discordtest.Reply{Message: table}, nil).sees("Daily solitaire · " + n.tables[i].Format("Mon 2 Jan"))
		s.counts["tables"]++
		s.counts["winners announced"] += len(linesOf(table.Content, "🏆"))
	}
	for _, m := range n.posts("reminder") {
		day := m.Time.In(c.zone).Format(time.DateOnly)
		pinged[day] = append(pinged[day], m.Notified...)
		s.same("players reminded", c, slices.Sorted(slices.Values(pinged[day])), slices.Sorted(slices.Values(n.due[day])))
		s.counts["reminders"]++
	}
	for day, due := range n.due {
		if len(pinged[day]) == len(due) {
			continue
		}
		if s.counts["reminders lost to faults"]++; !n.mayMiss[day] {
			s.t.Errorf("no reminder in %v on %s", c.zone, day)
		}
	}
}

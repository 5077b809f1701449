package view

import (
	"cmp"
	"slices"
	"strings"

	"solitaire/bot/discord"
	"solitaire/bot/play"
	"solitaire/render"
	"solitaire/storage"
)

// mostRivals is how many head-to-head records the stats list.
const mostRivals = 5

// Record is a player's stats as somebody asked for them.
type Record struct {
	play.Stats
	Player   storage.Person
	Viewer   storage.ID
	Game     string // the one shown in detail; "" for the most played
	InServer bool
}

// Stats gives one game in detail and the others that were played in a line each.
func (v View) Stats(r Record) discord.Message {
	shown := slices.MaxFunc(r.Games, func(a, b play.GameRecord) int { return a.Played - b.Played })
	if i := slices.IndexFunc(r.Games, func(g play.GameRecord) bool { return g.Rules.Key == r.Game }); i >= 0 {
		shown = r.Games[i]
	}
	place := v.Say("stats.in_dms")
	if r.InServer {
		place = v.Say("stats.in_server")
	}
	title, card := dotted(bold(place), v.name(r.Player)), v.statsCard(r, shown, place)
	text := func(details ...string) string {
		return fit(len(r.Games), func(rows int) string {
			return lines(slices.Concat([]string{title}, details, v.otherLines(r, shown, rows))...)
		})
	}
	details := v.details(r, shown, card)
	message := discord.Message{Content: text(), Rows: []discord.Row{
		row(v.playButton(shown.Rules), v.dailyButton(shown.Rules)),
		v.gameMenu(ID(StatsID, Short(r.Viewer), Short(r.Player.User)), v.Say("menu.game")),
	}}
	return v.illustrate(message, func() string { return text(details...) }, func() discord.File {
		alt := strings.NewReplacer("**", "", "-# ", "").Replace(strings.Join(details, " "))
		return discord.File{Name: "stats.png", Description: alt, Data: v.pictures.Stats(card)}
	})
}

func (v View) otherLines(r Record, shown play.GameRecord, rows int) (all []string) {
	for _, g := range r.Games {
		if g.Played > 0 && g.Rules.Key != shown.Rules.Key && len(all) < rows {
			all = append(all, v.gameLine(g))
		}
	}
	rivals := slices.Clone(r.Rivalries)
	slices.SortStableFunc(rivals, func(a, b storage.Rivalry) int { return cmp.Compare(b.Won+b.Lost+b.Tied, a.Won+a.Lost+a.Tied) })
	for _, rival := range rivals[:min(len(rivals), mostRivals, rows)] {
		all = append(all, v.Say("stats.rival", "name", v.name(rival.Rival), "won", v.Number(rival.Won), "lost", v.Number(rival.Lost), "tied", v.Number(rival.Tied)))
	}
	if r.GroupStreak > 0 {
		all = append(all, v.Count("table.streak", r.GroupStreak))
	}
	return all
}

func (v View) gameLine(g play.GameRecord) string {
	game := bold(v.GameName(g.Rules.Key))
	if g.Played == 0 {
		return v.Say("stats.none", "game", game)
	}
	return v.Say("stats.line", "game", game, "played", v.Number(g.Played), "won", v.Number(g.Won), "rate", v.Share(g.Won, g.Played))
}

func (v View) statsCard(r Record, g play.GameRecord, place string) render.Stats {
	card := render.Stats{
		Words: v.label, Title: v.GameName(g.Rules.Key), Subtitle: place,
		Played: v.Number(g.Played), Won: v.Number(g.Won), WinRate: v.Share(g.Won, g.Played), Streak: v.Number(g.Streak),
		BestStreak: v.Number(g.BestStreak), FewestMoves: "–", DailyStreak: v.Number(g.CurrentDailyStreak),
		Histogram: []render.Bar{{Label: "<70"}, {Label: "70–89"}, {Label: "90–109"}, {Label: "110–129"}, {Label: "130–149"}, {Label: "150+"}},
		Calendar:  make([]render.Day, r.Today-r.Since+1),
	}
	if g.Won > 0 {
		card.FewestMoves = v.Number(g.FewestMoves)
	}
	for tens, wins := range g.WinsByTens {
		card.Histogram[min(max(tens-5, 0)/2, len(card.Histogram)-1)].Count += wins
	}
	for _, daily := range g.Dailies {
		if daily.Date <= r.Today {
			card.Calendar[daily.Date-r.Since] = calendarDay(daily)
		}
	}
	if totals := g.Totals; r.InServer && totals.Played > 0 {
		card.Footer = v.Say("stats.server", "players", v.Count("count.players", totals.Players),
			"games", v.Count("count.games", totals.Played), "rate", v.Share(totals.Won, totals.Played))
	}
	return card
}

func calendarDay(r storage.Result) render.Day {
	switch {
	case r.Outcome == storage.Playing:
		return render.Open
	case r.Outcome != storage.Won:
		return render.Lost
	case r.Assisted:
		return render.WonAssisted
	}
	return render.Won
}

// details gives the card's facts as text.
func (v View) details(r Record, g play.GameRecord, card render.Stats) []string {
	all := []string{v.gameLine(g)}
	if g.Played > 0 {
		all = append(all, v.Say("stats.streaks", "streak", card.Streak, "best", card.BestStreak, "daily", card.DailyStreak))
	}
	var bars []string
	for _, bar := range card.Histogram {
		if bar.Count > 0 {
			bars = append(bars, v.Say("stats.bar", "moves", bar.Label, "wins", v.Number(bar.Count)))
		}
	}
	if g.Won > 0 {
		all = append(all, v.Say("stats.wins", "fewest", card.FewestMoves, "bars", strings.Join(bars, ", ")))
	}
	for day, id := range [...]render.Label{
		render.Won: "picture.day.won", render.WonAssisted: "picture.day.assisted", render.Lost: "picture.day.lost", render.Open: "picture.day.open",
	} {
		if dates := v.datesOf(card.Calendar, render.Day(day), r.Since); id != "" && dates != "" {
			all = append(all, v.Say("stats.dailies", "outcome", v.label(id), "dates", dates))
		}
	}
	if card.Footer != "" {
		all = append(all, small(card.Footer))
	}
	return all
}

// datesOf lists the calendar's days of one kind, with spans for days in a row.
func (v View) datesOf(calendar []render.Day, kind render.Day, since storage.Date) string {
	name := func(i int) string { return v.ShortDate((since + storage.Date(i)).UTC()) }
	var spans []string
	for i, day := range calendar {
		if day == kind && (i == 0 || calendar[i-1] != kind) {
			spans = append(spans, name(i))
		} else if day == kind && (i == len(calendar)-1 || calendar[i+1] != kind) {
			spans[len(spans)-1] += " – " + name(i)
		}
	}
	return strings.Join(spans, ", ")
}

package view

import (
	"fmt"
	"slices"

	"solitaire/bot/discord"
	"solitaire/engine"
	"solitaire/storage"
)

// PageRows is how many players one page of a leaderboard lists.
const PageRows = 10

// The controls of a leaderboard that are menus.
const (
	PeriodMenu = "period"
	GameMenu   = "game"
)

// A Span is a leaderboard's period as people choose it.
type Span struct {
	Key    string // what users type
	period storage.Period
	past   bool
}

// Spans lists the periods on offer.
func Spans() []Span {
	return []Span{
		{"day", storage.Day, false}, {"yesterday", storage.Day, true},
		{"week", storage.Week, false}, {"last-week", storage.Week, true},
		{"month", storage.Month, false}, {"last-month", storage.Month, true},
		{"all", storage.AllTime, false}, {"wins", storage.MostWins, false},
	}
}

// Leaderboard returns the table that a span names today. Without a game, most
// wins is of all games and any other is the fallback's.
func (s Span) Leaderboard(game string, fallback engine.Rules, today storage.Date) storage.Leaderboard {
	board := storage.Leaderboard{Period: s.period, Rules: game, Date: today}
	if game == "" && s.period != storage.MostWins {
		board.Rules = fallback.Key
	}
	if s.past {
		board.Date = board.Start() - 1
	}
	return board
}

// FindSpan returns the span with that key.
func FindSpan(key string) (Span, bool) {
	i := slices.IndexFunc(Spans(), func(s Span) bool { return s.Key == key })
	return Spans()[max(i, 0)], i >= 0
}

func pageID(viewer storage.ID, board storage.Leaderboard, page int) string {
	return ID(PageID, Short(viewer), string(board.Period), board.Rules, Short(board.Date), Short(page))
}

// Page is one page of a leaderboard, as one player sees it.
type Page struct {
	Board     storage.Leaderboard
	Standings storage.Standings
	Viewer    storage.Person
	Today     storage.Date
	Attempted bool // the viewer has had their attempt at this game's daily today
}

// Leaderboard shows a page.
func (v View) Leaderboard(p Page) discord.Message {
	title, scoring := v.describe(p.Board)
	all := []string{dotted(title, v.Count("count.players", p.Standings.Players))}
	all = append(all, v.standingLines(p.Board.Period, p.Standings, PageRows)...)
	current := storage.Leaderboard{Period: p.Board.Period, Date: p.Today}.Start() == p.Board.Start()
	switch {
	case p.Standings.Players == 0 && current && !p.Attempted:
		all = append(all, v.Say("standings.be_first"))
	case p.Standings.Players == 0:
		all = append(all, v.Say("standings.empty"))
	case p.Standings.Own == nil:
		all = append(all, v.Say("standings.not_on", "name", v.name(p.Viewer)))
	}

	var buttons []discord.Button
	if pages := (p.Standings.Players + PageRows - 1) / PageRows; pages > 1 {
		turn := func(control, label string, to int) discord.Button {
			return discord.Button{ID: ID(pageID(p.Viewer.User, p.Board, max(to, 0)), control), Label: label, Disabled: to < 0 || to == pages}
		}
		page := p.Standings.Page
		buttons = append(buttons, turn("back", v.Say("button.previous"), page-1), turn("on", v.Say("button.next"), page+1))
		scoring = sentences(v.Say("standings.page", "page", v.Number(page+1), "pages", v.Number(pages)), scoring)
	}
	if rules, known := engine.FindRules(p.Board.Rules); known {
		buttons = append(buttons, v.dailyButton(rules))
	}
	id := pageID(p.Viewer.User, p.Board, 0)
	periods := &discord.Menu{ID: ID(id, PeriodMenu), Placeholder: v.Say("menu.period")}
	for _, span := range Spans() {
		periods.Options = append(periods.Options, discord.MenuOption{Value: span.Key, Label: v.Say("period." + span.Key)})
	}
	return discord.Message{
		Content: lines(append(all, small(scoring))...),
		Rows:    []discord.Row{row(buttons...), {Menu: periods}, v.gameMenu(ID(id, GameMenu), v.Say("menu.game"))},
	}
}

func (v View) describe(board storage.Leaderboard) (title, scoring string) {
	game := bold(v.GameName(board.Rules))
	switch {
	case board.Period == storage.Day:
		return dotted(game, v.Say("board.daily", "date", v.Date(board.Date.UTC()))), v.Say("standings.by_merit")
	case board.Period == storage.MostWins && board.Rules == "":
		return bold(v.Say("standings.all_wins")), v.Say("standings.by_wins")
	case board.Period == storage.MostWins:
		return dotted(game, v.Say("standings.game_wins")), v.Say("standings.by_wins")
	}
	return dotted(game, v.periodName(board)), v.Say("standings.by_points", "win", v.Number(storage.PointsForWin),
		"near", v.Number(storage.PointsNearPar), "margin", v.Number(storage.NearPar), "assisted", v.Number(storage.PointsForAssisted))
}

func (v View) periodName(board storage.Leaderboard) string {
	switch board.Period {
	case storage.Week:
		return v.Say("standings.week", "date", v.Date(board.Start().UTC()))
	case storage.Month:
		return v.Month(board.Date.UTC())
	}
	return v.Say("standings.all_time")
}

// standingLines lists a page's first rows, and the viewer's own if that is elsewhere.
func (v View) standingLines(period storage.Period, s storage.Standings, most int) (all []string) {
	rows := s.Rows[:min(most, len(s.Rows))]
	for _, row := range rows {
		all = append(all, v.standing(period, row))
	}
	if s.Own != nil && !slices.ContainsFunc(rows, func(row storage.Standing) bool { return row.User == s.Own.User }) {
		all = append(all, "…", v.standing(period, *s.Own))
	}
	return all
}

func (v View) standing(period storage.Period, row storage.Standing) string {
	detail, crowned := v.Count("count.points", row.Score), row.Score > 0
	switch {
	case period == storage.Day && row.Result.Outcome == storage.Playing:
		return "⏳ " + dotted(v.name(row.Person), v.playing(row.Result))
	case period == storage.Day:
		detail, crowned = v.outcome(row.Result), row.Result.Outcome == storage.Won
	case period == storage.MostWins:
		detail = v.Count("count.wins", row.Score)
	}
	// Bold keeps Discord from renumbering shared places as a list.
	text := fmt.Sprintf("**%d.** %s", row.Place, dotted(v.name(row.Person), detail))
	if crowned && row.Place == 1 {
		text += " 👑"
	}
	return text
}

func (v View) playing(r storage.Result) string {
	if r.MostHome == 0 {
		return v.Say("standings.playing")
	}
	return dotted(v.Say("standings.playing"), v.Count("count.home", r.MostHome))
}

// outcome sums up a finished daily or challenge.
func (v View) outcome(r storage.Result) string {
	switch {
	case r.Outcome != storage.Won:
		return v.Count("count.home", r.MostHome)
	case r.Assisted:
		return dotted(v.Count("count.moves", r.Moves), v.Say("board.assisted"), v.took(r))
	}
	return dotted(v.Count("count.moves", r.Moves), v.took(r))
}

func (v View) andMore(people int) []string {
	if people <= 0 {
		return nil
	}
	return []string{v.Count("standings.more", people)}
}

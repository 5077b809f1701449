package view

import (
	"fmt"
	"slices"
	"strings"

	"solitaire/bot/discord"
	"solitaire/bot/play"
	"solitaire/storage"
)

// The values of a reminder's button.
const (
	On  = "on"
	Off = "off"
)

// Table is the day's table: how today stands, and yesterday's recap.
func (v View) Table(t play.Table) discord.Message {
	first := play.Featured(t.Server)[0]
	standings := pageID(0, storage.Leaderboard{Period: storage.Day, Rules: first.Key, Date: t.Date}, 0)
	return discord.Message{
		Content: fit(play.TableRows, func(rows int) string { return v.tableText(t, rows) }),
		Rows: []discord.Row{
			row(blue(ID(DailyID, first.Key), v.Say("button.play", "game", v.GameName(first.Key))),
				discord.Button{ID: standings, Label: v.Say("button.standings")},
				discord.Button{ID: ID(RemindID, On), Label: v.Say("button.remind")}),
			v.featuredMenu(t.Server),
		},
	}
}

// featuredMenu is the menu of dailies, with the server's own first.
func (v View) featuredMenu(server storage.Server) discord.Row {
	menu := v.gameMenu(DailyID, v.Say("menu.daily"))
	unfeatured := func(o discord.MenuOption) int {
		if play.IsFeatured(server, o.Value) {
			return 0
		}
		return 1
	}
	slices.SortStableFunc(menu.Menu.Options, func(a, b discord.MenuOption) int { return unfeatured(a) - unfeatured(b) })
	return menu
}

func (v View) tableText(t play.Table, rows int) string {
	all := []string{"### " + v.Say("table.title", "date", v.Date(t.Date.UTC()))}
	for _, top := range t.Today {
		all = append(all, v.topLines(top, rows)...)
	}
	if len(t.Yesterday) > 0 {
		all = append(all, "### "+v.Say("table.yesterday", "date", v.Date((t.Date-1).UTC())))
	}
	for _, top := range t.Yesterday {
		all = append(all, v.topLines(top, rows)...)
	}
	if t.GroupStreak > 0 {
		all = append(all, v.Count("table.streak", t.GroupStreak))
	} else if len(t.Yesterday) > 0 {
		all = append(all, v.Say("table.no_streak"))
	}
	// The winners outlast the rows, as far as there is room.
	for _, top := range t.Champions {
		if line := v.champions(top, max(rows, 1)); rows > 0 || discord.Length(lines(all...)+line) < maxContent {
			all = append(all, line)
		}
	}
	return lines(all...)
}

func (v View) topLines(top play.Top, rows int) []string {
	game := bold(v.GameName(top.Board.Rules))
	if top.Players == 0 {
		return []string{dotted(game, v.Say("table.nobody"))}
	}
	all := append([]string{dotted(game, v.Count("count.players", top.Players))}, v.standingLines(storage.Day, top.Standings, rows)...)
	if more := top.Leaders - rows; more > 0 && rows > 0 && top.Rows[0].Result.Outcome == storage.Won {
		all = append(all, "👑 "+v.Count("standings.more", more))
	}
	return all
}

func (v View) champions(top play.Top, most int) string {
	var names []string
	for _, row := range top.Rows[:min(most, top.Leaders, len(top.Rows))] {
		names = append(names, v.name(row.Person))
	}
	if more := top.Leaders - len(names); more > 0 {
		names = append(names, v.Count("count.more", more))
	}
	return fmt.Sprintf("🏆 %s", dotted(bold(v.GameName(top.Board.Rules)), v.periodName(top.Board), v.List(names), v.Count("count.points", top.Rows[0].Score)))
}

// Reminder pings those who asked for it and have not played.
func (v View) Reminder(server storage.Server, users []storage.ID) discord.Message {
	m := discord.Message{Rows: []discord.Row{v.featuredMenu(server), row(v.stopReminding())}}
	var mentions []string
	for _, user := range users {
		mentions, m.Ping = append(mentions, mention(user)), append(m.Ping, discord.ID(user))
	}
	m.Content = lines(v.Say("remind.due"), strings.Join(mentions, " "))
	return m
}

func (v View) stopReminding() discord.Button {
	return discord.Button{ID: ID(RemindID, Off), Label: v.Say("button.stop_reminding")}
}

// Reminding confirms that a reminder is on or off. Turning it off again is in a
// menu, which a second tap only opens.
func (v View) Reminding(on bool) discord.Message {
	if !on {
		return Text(v.Say("remind.off"))
	}
	return discord.Message{
		Content: v.Count("remind.on", play.MaxIgnored, "time", clock(play.ReminderHour)),
		Rows: []discord.Row{{Menu: &discord.Menu{
			ID: RemindID, Placeholder: v.Say("menu.more"),
			Options: []discord.MenuOption{{Value: Off, Label: v.Say("button.stop_reminding")}},
		}}},
	}
}

func clock(hour int) string { return fmt.Sprintf("%d:00", hour) }

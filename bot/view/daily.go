package view

import (
	"slices"
	"strings"

	"solitaire/bot/discord"
	"solitaire/bot/play"
	"solitaire/engine"
	"solitaire/storage"
)

// StripLength is how many squares show how a shared game went.
const StripLength = 10

func (v View) yesterdayButton(rules engine.Rules, date storage.Date) discord.Button {
	return blue(ID(DailyID, rules.Key, Short(date)), v.Say("button.yesterday"))
}

// dailyMenuID is the id of a menu whose value is the game of a date's daily.
func dailyMenuID(date storage.Date) string { return ID(DailyID, "", Short(date)) }

// WhichDay offers yesterday's open attempts before today's is dealt.
func (v View) WhichDay(asked engine.Rules, open []engine.Rules, today play.Day) discord.Message {
	yesterday := today.Date - 1
	finish := row(v.yesterdayButton(open[0], yesterday))
	names := make([]string, len(open))
	for i, rules := range open {
		names[i] = v.GameName(rules.Key)
	}
	if len(open) > 1 {
		finish = v.gameMenu(dailyMenuID(yesterday), v.Say("button.yesterday"))
		finish.Menu.Options = slices.DeleteFunc(finish.Menu.Options, func(o discord.MenuOption) bool { return !slices.Contains(names, o.Label) })
	}
	// Beginning cannot be undone, so it is not in the last row, where the thumb may be.
	begin := discord.Button{ID: ID(DailyID, asked.Key, Short(today.Date)), Label: v.Say("button.begin_today", "game", v.GameName(asked.Key))}
	return discord.Message{
		Content: v.Say("daily.which_day", "games", v.List(names), "closes", relative(today.Deadline(yesterday))),
		Rows:    []discord.Row{row(begin), finish},
	}
}

// Shared shows a finished daily to others, without a card.
func (v View) Shared(player storage.Person, rules engine.Rules, share play.Shareable) discord.Message {
	r := share.Result
	summary := v.Say("share.lost", "name", v.name(player), "home", v.Number(r.MostHome), "deck", v.Number(engine.DeckSize))
	if r.Outcome == storage.Won {
		summary = dotted(v.Say("share.won", "name", v.name(player)), v.score(r), v.took(r))
	}
	if r.Assisted {
		summary = dotted(summary, v.Say("board.assisted"))
	}
	all := []string{
		dotted(bold(v.GameName(rules.Key)), v.Say("board.daily", "date", v.Date(r.Date.UTC()))),
		summary, v.Say("share.strip", "strip", strip(share.Home)),
	}
	if share.Streak > 0 {
		all = append(all, v.Count("share.streak", share.Streak))
	}
	return discord.Message{Content: lines(all...), Rows: []discord.Row{row(v.dailyButton(rules))}}
}

// strip shows each sample as a colour: none home, up to a quarter, up to half,
// more, and all.
func strip(home []int) string {
	var squares strings.Builder
	for _, cards := range home {
		shade := min((cards+12)/13, 3)
		if cards == engine.DeckSize {
			shade = 4
		}
		squares.WriteString([...]string{"⬛", "🟪", "🟦", "🟨", "🟩"}[shade])
	}
	return squares.String()
}

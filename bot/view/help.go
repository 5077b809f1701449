package view

import (
	"strings"

	"solitaire/bot/discord"
	"solitaire/engine"
	"solitaire/render"
)

// Welcome helps a newcomer to choose a game.
func (v View) Welcome() discord.Message {
	first := engine.Games()[0]
	content := fit(len(engine.Games()), func(rows int) string {
		all := []string{v.Say("help.welcome", "game", v.GameName(first.Key))}
		for _, rules := range engine.Games()[:rows] {
			all = append(all, "- "+v.Say("help.game", "game", v.GameName(rules.Key), "character", v.Say("game."+rules.Key+".character")))
		}
		return lines(append(all, v.waysToPlay(), small(v.Say("help.also", "commands", v.commands("stats", "leaderboard", "settings", "privacy"))))...)
	})
	return discord.Message{Content: content, Rows: v.helpRows(first)}
}

func (v View) waysToPlay() string {
	return v.Say("help.ways", "play", v.command("play"), "daily", v.command("daily"),
		"challenge", v.command("challenge"), "together", v.command("together"), "review", v.command("review"))
}

func (v View) commands(names ...string) string {
	for i, name := range names {
		names[i] = v.command(name)
	}
	return strings.Join(names, " ")
}

func (v View) helpRows(rules engine.Rules) []discord.Row {
	return []discord.Row{row(v.playButton(rules), v.dailyButton(rules)), v.gameMenu(HelpID, v.Say("menu.rules"))}
}

// Help gives a game's rules, and explains the controls and words that it has.
func (v View) Help(rules engine.Rules) discord.Message {
	all := []string{"### " + v.GameName(rules.Key), v.Rules(rules)}
	add := func(when bool, line string) {
		if when {
			all = append(all, "- "+line)
		}
	}
	add(rules.Safe != engine.Always, v.Say("help.safe"))
	add(rules.Runs == engine.ByShortcut, v.Say("help.run"))
	add(rules.TakeBacks, v.Say("help.take_back"))
	all = append(all, bold(v.Say("help.controls")))
	add(!v.InWords, v.Say("help.buttons"))
	add(v.InWords, v.Say("help.buttons_in_words"))
	add(rules.HasDraw(), v.Say("help.long_draw", "button", v.Move(engine.Choice{Move: engine.LongDraw()})))
	add(true, v.Say("help.undo"))
	add(true, v.Say("help.hint"))
	typing := []string{v.Say("help.typing", "move", v.command("move")), v.Say("typed.examples")}
	if rules.Cells > 0 {
		typing = append(typing, v.Say("help.typing_cell"))
	}
	if rules.HasDraw() {
		typing = append(typing, v.Say("help.typing_draw"))
	}
	add(true, sentences(typing...))

	text := lines(all...)
	return v.illustrate(discord.Message{Content: text, Rows: v.helpRows(rules)}, func() string { return text }, func() discord.File {
		picture := v.pictures.Help(render.Help{Rules: rules, Colours: v.colours(), Words: v.label})
		return discord.File{Name: "help.png", Description: v.Say("alt.help", "game", v.GameName(rules.Key)), Data: picture}
	})
}

// Package view makes Discord messages from data. It does no I/O, and takes every
// sentence from the catalogue.
//
// Every screen keeps one promise to a thumb that taps twice: what appears in the
// row just pressed never confirms anything or leaves a game, and what appears
// under an answer does nothing. It holds whether a client keeps a message's top
// or its bottom in place.
package view

import (
	"fmt"
	"strings"
	"time"

	"solitaire/bot/discord"
	"solitaire/bot/words"
	"solitaire/engine"
	"solitaire/render"
	"solitaire/storage"
)

// Discord's limits.
const (
	buttonsPerRow   = 5
	maxOptions      = 25
	maxChoiceLength = 100
	maxContent      = 2000
	maxAltText      = 1024
)

// View makes messages for one reader.
type View struct {
	words.Voice
	settings storage.Settings
	pictures *render.Renderer
	command  func(name string) string
}

// New returns a View. command gives the clickable mention of a slash command.
func New(language *words.Language, settings storage.Settings, pictures *render.Renderer, command func(string) string) View {
	return View{words.Voice{Language: language, InWords: settings.Board == storage.Words}, settings, pictures, command}
}

func (v View) colours() render.Colours {
	if v.settings.FourColour {
		return render.FourColour
	}
	return render.TwoColour
}

func (v View) label(l render.Label) string { return v.Say(string(l)) }

// illustrate adds a picture for a reader who wants one. inText is the content
// for any other reader, and for a channel that refuses the picture.
func (v View) illustrate(m discord.Message, inText func() string, draw func() discord.File) discord.Message {
	if v.settings.Board == storage.Picture {
		m.File, m.Fallback = new(draw()), inText
	} else {
		m.Content = inText()
	}
	return m
}

// name shows a person as plain text. A mention is the last resort, since a
// client that has not cached the user cannot show one.
func (v View) name(p storage.Person) string {
	if p.User == 0 {
		return v.Say("person.gone")
	}
	if name := strings.TrimSpace(discord.Escape(p.Name)); name != "" {
		return name
	}
	return mention(p.User)
}

func mention(user storage.ID) string { return fmt.Sprintf("<@%d>", user) }

func channelMention(channel storage.ID) string { return fmt.Sprintf("<#%d>", channel) }

// relative is shown as "in 3 hours", in the reader's own language.
func relative(t time.Time) string { return fmt.Sprintf("<t:%d:R>", t.Unix()) }

func bold(text string) string { return "**" + text + "**" }

func small(text string) string { return "-# " + text }

func dotted(parts ...string) string { return strings.Join(parts, " · ") }

func lines(all ...string) string { return strings.Join(all, "\n") }

// quote echoes the start of what a user typed, as plain text.
func (v View) quote(typed string) string {
	const most = 40
	if runes := []rune(typed); len(runes) > most {
		typed = string(runes[:most]) + "…"
	}
	return v.Say("format.quote", "text", discord.Escape(typed))
}

// fit returns the fullest version of a text that a message can hold. At 0 rows it must fit.
func fit(mostRows int, text func(rows int) string) string {
	for rows := mostRows; ; rows-- {
		if content := text(rows); rows == 0 || discord.Length(content) <= maxContent {
			return content
		}
	}
}

// Text is a message of words alone.
func Text(content string) discord.Message { return discord.Message{Content: content} }

func row(buttons ...discord.Button) discord.Row { return discord.Row{Buttons: buttons} }

func blue(id, label string) discord.Button {
	return discord.Button{ID: id, Label: label, Style: discord.Blue}
}

// gameMenu is how a game is chosen, anywhere. Its values are the games' keys.
func (v View) gameMenu(id, placeholder string) discord.Row {
	menu := &discord.Menu{ID: id, Placeholder: placeholder}
	for _, rules := range engine.Games() {
		menu.Options = append(menu.Options, discord.MenuOption{Value: rules.Key, Label: v.GameName(rules.Key), Description: v.Summary(rules)})
	}
	return discord.Row{Menu: menu}
}

func (v View) playButton(rules engine.Rules) discord.Button {
	return blue(ID(PlayID, rules.Key), v.Say("button.play", "game", v.GameName(rules.Key)))
}

func (v View) dailyButton(rules engine.Rules) discord.Button {
	return blue(ID(DailyID, rules.Key), v.Say("button.daily"))
}

// confirmation asks before something that cannot be undone. The last row is
// dead, since that is where the thumb may still be.
func (v View) confirmation(question, yes, yesID string) discord.Message {
	return discord.Message{Content: question, Rows: []discord.Row{
		row(discord.Button{ID: CancelID, Label: v.Say("button.cancel")}, discord.Button{ID: yesID, Label: yes, Style: discord.Red}),
		row(discord.Button{ID: ID(CancelID, "x"), Label: v.Say("button.final"), Disabled: true}),
	}}
}

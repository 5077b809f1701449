package view

import (
	"cmp"

	"solitaire/bot/discord"
	"solitaire/bot/words"
	"solitaire/storage"
)

// Automatic is the language that follows Discord's.
const Automatic = "auto"

// A Setting is one of a player's preferences. Its key and values are what users type.
type Setting struct {
	Key    string
	Values []string
	Get    func(storage.Settings) string
	Set    func(*storage.Settings, string)
}

// Settings lists a player's preferences.
func Settings(catalogue *words.Catalogue) []Setting {
	const picture, twoColour, fourColour = "picture", "two-colour", "four-colour"
	either := func(second bool, values ...string) string {
		if second {
			return values[1]
		}
		return values[0]
	}
	return []Setting{{
		Key: "deck", Values: []string{twoColour, fourColour},
		Get: func(s storage.Settings) string { return either(s.FourColour, twoColour, fourColour) },
		Set: func(s *storage.Settings, value string) { s.FourColour = value == fourColour },
	}, {
		Key: "board", Values: []string{picture, string(storage.Symbols), string(storage.Words)},
		Get: func(s storage.Settings) string { return cmp.Or(string(s.Board), picture) },
		Set: func(s *storage.Settings, value string) { s.Board = storage.BoardStyle(Unless(picture, value)) },
	}, {
		Key: "invitations", Values: []string{On, Off},
		Get: func(s storage.Settings) string { return either(s.NoInvitations, On, Off) },
		Set: func(s *storage.Settings, value string) { s.NoInvitations = value == Off },
	}, {
		Key: "language", Values: Languages(catalogue),
		Get: func(s storage.Settings) string { return cmp.Or(s.Language, Automatic) },
		Set: func(s *storage.Settings, value string) { s.Language = Unless(Automatic, value) },
	}}
}

// Unless gives "" for the value that names the default, which is how defaults are stored.
func Unless(byDefault, value string) string {
	if value == byDefault {
		return ""
	}
	return value
}

// Languages lists the values of a language setting.
func Languages(catalogue *words.Catalogue) []string {
	codes := []string{Automatic}
	for _, l := range catalogue.All() {
		codes = append(codes, l.Code)
	}
	return codes
}

// valueName names a setting's value. A language is named in itself.
func valueName(catalogue *words.Catalogue, l *words.Language, key, value string) string {
	if key == "language" && value != Automatic {
		return catalogue.For(value).Say("language.name")
	}
	return l.Say("setting." + key + "." + value)
}

// Settings shows the reader's own.
func (v View) Settings(catalogue *words.Catalogue) discord.Message {
	all := []string{bold(v.Say("settings.title"))}
	var rows []discord.Row
	for _, setting := range Settings(catalogue) {
		current := setting.Get(v.settings)
		name := func(value string) string { return valueName(catalogue, v.Language, setting.Key, value) }
		all = append(all, v.Say("settings."+setting.Key, "value", name(current)))
		var r discord.Row
		if setting.Key == "language" {
			r.Menu = &discord.Menu{ID: ID(SettingID, setting.Key)}
		}
		for _, value := range setting.Values {
			switch id := ID(SettingID, setting.Key, value); {
			case r.Menu != nil:
				r.Menu.Options = append(r.Menu.Options, discord.MenuOption{Value: value, Label: name(value), Default: value == current})
			case value == current:
				r.Buttons = append(r.Buttons, blue(id, name(value)))
			default:
				r.Buttons = append(r.Buttons, discord.Button{ID: id, Label: name(value)})
			}
		}
		rows = append(rows, r)
	}
	return discord.Message{Content: lines(append(all, small(v.Say("settings.note")))...), Rows: rows}
}

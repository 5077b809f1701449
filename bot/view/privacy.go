package view

import (
	"solitaire/bot/discord"
	"solitaire/bot/play"
)

// Privacy says what is stored. Deleting is in the last row, which its question leaves dead.
func (v View) Privacy(policyURL string) discord.Message {
	text := v.Say("privacy.stored", "days", v.Number(play.KeptDays), "idle", v.Number(play.IdleDays))
	if policyURL != "" {
		text = lines(text, v.Say("privacy.policy", "link", "<"+policyURL+">"))
	}
	return discord.Message{Content: text, Rows: []discord.Row{
		row(discord.Button{ID: ExportID, Label: v.Say("button.export")}),
		row(discord.Button{ID: ForgetID, Label: v.Say("button.forget"), Style: discord.Red}),
	}}
}

// Export hands over a player's data.
func (v View) Export(data []byte) discord.Message {
	return discord.Message{
		Content:  v.Say("privacy.export"),
		File:     &discord.File{Name: "solitaire-data.json", Data: data},
		Fallback: func() string { return v.Say("privacy.no_files") },
	}
}

// AskToForget asks before a player's data is deleted.
func (v View) AskToForget() discord.Message {
	return v.confirmation(v.Say("privacy.ask"), v.Say("button.yes_forget"), ForgetItID)
}

// Forgotten says what a deletion has done.
func (v View) Forgotten() discord.Message { return Text(v.Say("privacy.deleted")) }

// Cancelled answers a Cancel.
func (v View) Cancelled() discord.Message { return Text(v.Say("ask.cancelled")) }

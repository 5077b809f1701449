package view

import (
	"solitaire/bot/discord"
	"solitaire/bot/play"
	"solitaire/storage"
)

// ChallengeCard is a challenge's public message. Until it is settled, it says only who
// has finished. With ping it notifies the opponent.
func (v View) ChallengeCard(c *storage.Challenge, ping bool) discord.Message {
	id := Short(c.ID)
	join, standings := blue(ID(JoinID, id), v.Say("button.join")), discord.Button{ID: ID(RaceID, id), Label: v.Say("button.standings")}
	m := discord.Message{Rows: []discord.Row{row(join, standings)}}
	opponent := v.name(c.Opponent)
	if ping {
		opponent, m.Ping = mention(c.Opponent.User), []discord.ID{discord.ID(c.Opponent.User)}
	}
	invitation := v.Say("race.open_to_all", "host", v.name(c.Host))
	if c.Opponent.User != 0 {
		invitation = v.Say("race.invites", "host", v.name(c.Host), "opponent", opponent)
	}
	footer := v.Say("race.terms", "closes", relative(c.Deadline), "limit", v.Number(play.MaxEntrants))
	switch {
	case !c.Settled.IsZero():
		invitation, footer = v.verdictOn(c), v.Say("race.again", "challenge", v.command("challenge"))
		join.Label, join.Style = v.Say("button.my_board"), discord.Grey
		m.Rows = []discord.Row{row(join)}
	case len(c.Entrants) > 1 && play.AllFinished(c):
		// In a menu, since it appears under a thumb that has just pressed Standings.
		end := discord.MenuOption{Value: id, Label: v.Say("button.end_race")}
		m.Rows = append(m.Rows, discord.Row{Menu: &discord.Menu{ID: EndRaceID, Placeholder: v.Say("menu.host"), Options: []discord.MenuOption{end}}})
	}
	m.Content = fit(play.MaxEntrants, func(rows int) string {
		all := append([]string{v.raceTitle(c), invitation}, v.entrants(c, !c.Settled.IsZero(), rows)...)
		return lines(append(all, small(footer))...)
	})
	return m
}

func (v View) raceTitle(c *storage.Challenge) string {
	grade, _ := play.FindDifficulty(c.Difficulty)
	return "🏁 " + dotted(bold(v.GameName(c.Rules)), v.Say("board.challenge"), v.grade(grade))
}

func (v View) verdictOn(c *storage.Challenge) string {
	if len(c.Entrants) < 2 {
		return v.Say("race.void")
	}
	rows := play.Ranking(c, 0).Rows
	if rows[1].Place == 1 {
		return v.Say("race.tied")
	}
	return v.Say("race.won", "name", v.name(rows[0].Person))
}

func (v View) entrants(c *storage.Challenge, withScores bool, rows int) (all []string) {
	if withScores {
		all = v.standingLines(storage.Day, play.Ranking(c, 0), rows)
		return append(all, v.andMore(len(c.Entrants)-rows)...)
	}
	for _, e := range c.Entrants[:min(rows, len(c.Entrants))] {
		name := v.name(storage.Person{User: e.Result.User, Name: e.Name})
		if e.Result.Outcome == storage.Playing {
			all = append(all, "⏳ "+dotted(name, v.Say("standings.playing")))
		} else {
			all = append(all, "✅ "+dotted(name, v.Say("race.finished")))
		}
	}
	return append(all, v.andMore(len(c.Entrants)-rows)...)
}

// Race is how a challenge stands, for one player. Others' scores are hidden
// until they have finished.
func (v View) Race(c *storage.Challenge, viewer storage.ID) discord.Message {
	own := c.FindEntrant(viewer)
	withScores := !c.Settled.IsZero() || own != nil && own.Result.Outcome != storage.Playing
	return Text(fit(play.MaxEntrants, func(rows int) string {
		all := append([]string{v.raceTitle(c)}, v.entrants(c, withScores, rows)...)
		if !withScores {
			all = append(all, small(v.Say("race.hidden")))
		}
		return lines(all...)
	}))
}

package view

import (
	"solitaire/bot/discord"
	"solitaire/bot/play"
	"solitaire/engine"
	"solitaire/storage"
)

const (
	// EndingRows is how many of the best a finished daily or challenge lists.
	EndingRows = 5
	// mostCredited is how many of a shared board's players its ending lists.
	mostCredited = 25
)

func (s screen) ending() string {
	r := s.game.Result()
	home, deck := s.Number(r.MostHome), s.Number(engine.DeckSize)
	switch {
	case r.Outcome == storage.Won && s.game.Crew != nil:
		return sentences(s.Count("shared.won", r.Moves), s.againstPar(r))
	case r.Outcome == storage.Won:
		return sentences(s.Count("end.won", r.Moves, "time", s.took(r)), s.againstPar(r))
	case s.game.Crew != nil:
		return s.Say("shared.closed", "home", home, "deck", deck)
	case r.Outcome == storage.GaveUp:
		return s.Say("end.gave_up", "home", home, "deck", deck)
	}
	return s.Say("end.expired", "home", home, "deck", deck)
}

func (v View) againstPar(r storage.Result) string {
	par := v.Number(r.Par)
	switch over := r.Moves - r.Par; {
	case r.Par == 0:
		return ""
	case over < 0 && !r.Assisted:
		return v.Say("end.under_par", "par", par, "by", v.Number(-over))
	case over == 0 && !r.Assisted:
		return v.Say("end.on_par", "par", par)
	}
	return v.Say("end.par", "par", par)
}

// withEnding adds the credits or the standings to a finished game's text.
func (s screen) withEnding(text string) string {
	if s.game.Crew != nil {
		credits := s.game.Credits()
		return fit(mostCredited, func(rows int) string { return lines(append([]string{text}, s.credits(credits, rows)...)...) })
	}
	all := []string{text}
	if s.Standings != nil {
		all = append(all, s.standingLines(storage.Day, *s.Standings, EndingRows)...)
	}
	if s.game.Mode == storage.DailyAttempt && s.Today.Date > s.game.Date {
		all = append(all, small(s.Say("daily.new_waiting")))
	} else if s.game.Mode == storage.DailyAttempt {
		all = append(all, small(s.Say("daily.next", "time", relative(s.Today.Ends))))
	}
	return lines(all...)
}

func (v View) credits(credits []play.Credit, rows int) (all []string) {
	for _, c := range credits[:min(rows, len(credits))] {
		all = append(all, dotted(bold(v.name(c.Person)), v.Count("count.moves", c.Moves), v.Count("count.home", max(0, c.Home))))
	}
	return append(all, v.andMore(len(credits)-rows)...)
}

// endingControls keeps its buttons out of the row that ended the game.
func (s screen) endingControls() []discord.Row {
	g, rules := s.game, s.game.Play.Rules
	review := discord.Button{ID: ID(ReviewID, Short(g.ID)), Label: s.Say("button.review")}
	rows := []discord.Row{row(review)}
	switch {
	case g.CanLeave():
		// The button can outlast the record, so it says itself that the game is private.
		action := play.Action{Kind: play.NewDeal, Difficulty: g.Grade()}
		if g.Private {
			action.Audience = play.Owner
		}
		newDeal := s.button(action)
		newDeal.Style = discord.Blue
		rows[0] = row(newDeal, review)
		if !g.Private {
			rows[0].Buttons = append(rows[0].Buttons, s.tryButton(g))
		}
	case g.Mode == storage.DailyAttempt:
		rows[0] = row(blue(ID(ShareID, rules.Key, Short(g.Date)), s.Say("button.share")), review)
		if s.Standings != nil {
			board := storage.Leaderboard{Period: storage.Day, Rules: rules.Key, Date: g.Date}
			rows[0].Buttons = append(rows[0].Buttons, discord.Button{ID: pageID(g.User, board, 0), Label: s.Say("button.standings")})
		}
	}
	if s.Thumb == OnTop {
		rows = append([]discord.Row{s.deadRow("top", s.Say("button.over"))}, rows...)
	}
	if s.Thumb == OnAnswer {
		rows = append(rows, s.deadRow("answer", s.Say("button.over")))
	}
	switch {
	case g.Mode == storage.DailyAttempt:
		rows = append(rows, s.gameMenu(DailyID, s.Say("menu.daily")))
	case s.Thumb == OnAnswer:
		rows = append(rows, s.gameMenu(HelpID, s.Say("menu.rules")))
	case s.Thumb == OnMenu:
		rows = append(rows, s.deadRow("menu", s.Say("button.over")))
	}
	return rows
}

func (v View) tryButton(g *play.Game) discord.Button {
	return discord.Button{ID: ID(PlayID, g.Rules, Short(g.Number)), Label: v.Say("button.try")}
}

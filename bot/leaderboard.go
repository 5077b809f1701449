package bot

import (
	"context"

	"solitaire/bot/discord"
	"solitaire/bot/play"
	"solitaire/bot/view"
	"solitaire/engine"
	"solitaire/storage"
)

func leaderboard(ctx context.Context, c *call) (discord.Message, error) {
	span, _ := view.FindSpan(c.in.Options["period"])
	return page(ctx, c, c.leaderboardOf(span, c.in.Options["game"]), 0)
}

func (c *call) leaderboardOf(span view.Span, game string) storage.Leaderboard {
	return span.Leaderboard(game, play.Featured(c.Home)[0], c.Today().Date)
}

// turnPage changes the page, the period or the game for the player who asked.
// Anyone else gets a copy of their own, with their own place.
func turnPage(c *call) plan {
	viewer, number, control, value := c.args.ID(0), int(c.args.Number(4, 24)), c.args.Text(5), c.args.Text(6)
	board := storage.Leaderboard{Period: storage.Period(c.args.Text(1)), Rules: c.args.Text(2), Date: c.args.Date(3)}
	span, known := view.FindSpan(string(board.Period))
	if c.args.Bad || !known {
		return refuse(view.ErrUnknown)
	}
	return inPlaceIf(control != "" && viewer == storage.ID(c.in.User), func(ctx context.Context, c *call) (discord.Message, error) {
		switch {
		case control == view.GameMenu:
			board.Rules = value
		case control == view.PeriodMenu && value == string(storage.MostWins):
			board = storage.Leaderboard{Period: storage.MostWins}
		case control == view.PeriodMenu && value != "":
			span, _ = view.FindSpan(value)
			fallthrough
		case board.Date == 0:
			board = c.leaderboardOf(span, board.Rules)
		}
		return page(ctx, c, board, number)
	})(c)
}

func page(ctx context.Context, c *call, board storage.Leaderboard, number int) (discord.Message, error) {
	if c.Server == 0 {
		return discord.Message{}, view.ErrNotInServer
	}
	rules, known := engine.FindRules(board.Rules)
	if !known && board.Rules != "" {
		return discord.Message{}, view.ErrUnknown
	}
	standings, err := c.Standings(ctx, board, number, view.PageRows)
	p := view.Page{Board: board, Standings: standings, Viewer: c.Person, Today: c.Today().Date}
	if err == nil && standings.Players == 0 && board.Period != storage.MostWins {
		p.Attempted, err = c.Attempted(ctx, rules)
	}
	return c.view.Leaderboard(p), err
}

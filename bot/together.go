package bot

import (
	"context"

	"solitaire/bot/discord"
	"solitaire/bot/play"
	"solitaire/bot/view"
)

func (b *Bot) together(c *call) plan {
	wish, err := c.wish()
	if err != nil {
		return refuse(err)
	}
	if c.in.ForcedPrivate {
		return refuse(view.ErrForcedPrivate)
	}
	return plan{likely: discord.Public, run: func(ctx context.Context, c *call) (discord.Response, error) {
		outcome, err := c.Together(ctx, wish)
		if err != nil {
			return discord.Response{}, err
		}
		response := b.show(ctx, c, view.Board{Outcome: outcome})
		event, dealt := outcome.Event.(play.Dealt)
		response.OnSent = requirePublic(func(ctx context.Context) error {
			// The channel's earlier board is still there, and leads to the new game.
			if !dealt || event.ReplacesOpenGame {
				return nil
			}
			return b.games.WithdrawSharedGame(ctx, outcome.Game.ID)
		})
		if !dealt && wish.Rules != nil && wish.Rules.Key != outcome.Game.Rules {
			response.Then = &discord.Response{Message: view.Text(c.view.Say("shared.in_use"))}
		}
		return response, nil
	}}
}

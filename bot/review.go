package bot

import (
	"context"
	"strconv"

	"solitaire/bot/discord"
	"solitaire/bot/play"
	"solitaire/bot/view"
)

// finished returns the game in the button's id, or the one last finished here.
func (c *call) finished(ctx context.Context) (*play.Game, error) {
	if c.in.Kind == discord.KindCommand {
		return c.Finished(ctx, 0)
	}
	id := c.args.Game(0)
	if c.args.Bad || id == 0 {
		return nil, view.ErrUnknown
	}
	return c.Finished(ctx, id)
}

func review(ctx context.Context, c *call) (discord.Message, error) {
	g, err := c.finished(ctx)
	if err != nil {
		return discord.Message{}, err
	}
	// A page is the overview at 0, and then each step of the par line.
	if page, _ := strconv.ParseUint(c.args.Text(1), 36, 16); page > 0 {
		return c.view.ParStep(g, int(page)-1), nil
	}
	turn, err := c.Review(ctx, g)
	if err != nil {
		return discord.Message{}, err
	}
	return c.view.Review(g, turn), nil
}

// reviewPage opens a review beside its game, and turns its pages in place.
func reviewPage(c *call) plan {
	if c.args.Text(1) == "" {
		return always(discord.Private, review)(c)
	}
	return inPlace(review)(c)
}

func replay(ctx context.Context, c *call) (discord.Message, error) {
	g, err := c.finished(ctx)
	if err != nil {
		return discord.Message{}, err
	}
	var message discord.Message
	err = c.RunExpensive(ctx, func() error {
		message = c.view.Replay(g)
		return nil
	})
	return message, err
}

func (b *Bot) again(ctx context.Context, c *call) (discord.Response, error) {
	g, err := c.finished(ctx)
	if err != nil {
		return discord.Response{}, err
	}
	outcome, err := c.Again(ctx, g)
	if err != nil {
		return discord.Response{}, err
	}
	return b.show(ctx, c, view.Board{Outcome: outcome}), nil
}

package bot

import (
	"context"

	"solitaire/bot/discord"
	"solitaire/bot/view"
	"solitaire/storage"
)

func stats(ctx context.Context, c *call) (discord.Message, error) {
	player := c.person("player")
	if player.User == 0 {
		player = c.Person
	}
	return record(ctx, c, player, c.in.Options["game"])
}

// switchStats shows another game of the same player's record.
func switchStats(c *call) plan {
	viewer, user, rules := c.args.ID(0), c.args.ID(1), c.args.Rules(2)
	if err := c.checked(); err != nil {
		return refuse(err)
	}
	return inPlaceIf(viewer == storage.ID(c.in.User), func(ctx context.Context, c *call) (message discord.Message, err error) {
		player := c.Person
		if user != c.User {
			player, err = c.NameOf(ctx, user)
		}
		if err != nil {
			return message, err
		}
		return record(ctx, c, player, rules.Key)
	})(c)
}

func record(ctx context.Context, c *call, player storage.Person, game string) (discord.Message, error) {
	if c.Server == 0 && player.User != c.User {
		return discord.Message{}, view.ErrOwnRecordOnly
	}
	stats, err := c.Stats(ctx, player.User)
	if err != nil {
		return discord.Message{}, err
	}
	return c.view.Stats(view.Record{Stats: stats, Player: player, Viewer: c.User, Game: game, InServer: c.Server != 0}), nil
}

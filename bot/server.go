package bot

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"solitaire/bot/discord"
	"solitaire/bot/play"
	"solitaire/bot/view"
	"solitaire/bot/zones"
	"solitaire/engine"
	"solitaire/storage"
)

// forAdmins checks the permission itself: a server can open the command to
// anyone, and an id can be forged.
func forAdmins(h handler) handler {
	return func(ctx context.Context, c *call) (discord.Message, error) {
		if !c.Admin {
			return discord.Message{}, view.ErrNotAdmin
		}
		return h(ctx, c)
	}
}

func (b *Bot) serverSettings(ctx context.Context, c *call) (discord.Message, error) {
	bulletin, err := c.Bulletin(ctx)
	return c.view.Setup(b.catalogue, view.Setup{Server: c.Home, Bulletin: bulletin, Today: c.Today(), Now: c.Now}), err
}

// settingsAfter shows the server's settings, unless changing them failed.
func (b *Bot) settingsAfter(ctx context.Context, c *call, err error) (discord.Message, error) {
	if err != nil {
		return discord.Message{}, err
	}
	return b.serverSettings(ctx, c)
}

func (b *Bot) setZone(ctx context.Context, c *call) (message discord.Message, err error) {
	typed := cmp.Or(c.in.Options["zone"], c.args.Text(0))
	zone, others := zones.Find(typed)
	if zone == "" {
		message = c.view.ZoneQuestion(typed, others)
	} else {
		message, err = b.settingsAfter(ctx, c, c.SetZone(ctx, zone))
	}
	message.Rows = []discord.Row{c.view.ZoneMenu(others, c.Now)}
	return message, err
}

func completeZone(_ context.Context, c *call) (choices []discord.Choice, _ error) {
	for _, zone := range zones.Suggest(c.in.Options["zone"], c.Now) {
		choices = append(choices, discord.Choice{Name: zone, Value: zone})
	}
	return choices, nil
}

func (b *Bot) startTable(ctx context.Context, c *call) (discord.Message, error) {
	var channel storage.ID
	if channel.UnmarshalText([]byte(c.in.Options["channel"])) != nil {
		return discord.Message{}, view.ErrUnknown
	}
	if member, err := b.conn.InGuild(ctx, c.in.Guild); !member {
		return discord.Message{}, cmp.Or[error](err, view.ErrNotMember)
	}
	err := c.StartTable(ctx, channel, herald{b})
	if errors.Is(err, play.ErrChannelRefuses) {
		return c.view.CannotPost(channel), nil
	}
	return c.view.TableStarted(channel), err
}

func (b *Bot) stopTable(ctx context.Context, c *call) (discord.Message, error) {
	return b.settingsAfter(ctx, c, c.StopTable(ctx))
}

func (b *Bot) setLanguage(ctx context.Context, c *call) (discord.Message, error) {
	language := c.in.Options["language"]
	if !slices.Contains(view.Languages(b.catalogue), language) {
		return discord.Message{}, view.ErrUnknown
	}
	return b.settingsAfter(ctx, c, c.SetLanguage(ctx, view.Unless(view.Automatic, language)))
}

func (b *Bot) setBoards(ctx context.Context, c *call) (discord.Message, error) {
	return b.settingsAfter(ctx, c, c.SetPrivateBoards(ctx, c.audience() == play.Owner))
}

func feature(ctx context.Context, c *call) (message discord.Message, err error) {
	key, remove := strings.CutPrefix(c.args.Text(0), "-")
	if rules, chosen := engine.FindRules(key); chosen {
		err = c.SetFeatured(ctx, rules, !remove)
	}
	return c.view.Games(c.Home), err
}

func askToRemove(_ context.Context, c *call) (discord.Message, error) {
	return c.view.AskToRemove(c.person("player")), nil
}

func removeResults(ctx context.Context, c *call) (discord.Message, error) {
	player, err := c.NameOf(ctx, c.args.ID(0))
	if err := cmp.Or(err, c.checked()); err != nil {
		return discord.Message{}, err
	}
	had, err := c.RemoveResults(ctx, player.User)
	return c.view.Removed(player, had), err
}

func askToReset(_ context.Context, c *call) (discord.Message, error) { return c.view.AskToReset(), nil }

func resetStats(ctx context.Context, c *call) (discord.Message, error) {
	return c.view.Reset(), c.ResetStats(ctx)
}

package bot

import (
	"context"
	"slices"

	"solitaire/bot/discord"
	"solitaire/bot/view"
	"solitaire/storage"
)

func help(_ context.Context, c *call) (discord.Message, error) {
	rules, err := c.named()
	if rules == nil {
		return c.view.Welcome(), err
	}
	return c.view.Help(*rules), nil
}

func (b *Bot) settings(ctx context.Context, c *call) (discord.Message, error) {
	chosen := c.in.Options
	if c.in.Kind == discord.KindComponent {
		chosen = map[string]string{c.args.Text(0): c.args.Text(1)}
	}
	if len(chosen) > 0 {
		err := c.ChangeSettings(ctx, func(settings *storage.Settings) {
			for _, setting := range view.Settings(b.catalogue) {
				if value := chosen[setting.Key]; slices.Contains(setting.Values, value) {
					setting.Set(settings, value)
				}
			}
		})
		if err != nil {
			return discord.Message{}, err
		}
	}
	return b.viewFor(c.Language(), c.Settings).Settings(b.catalogue), nil
}

func (b *Bot) privacy(_ context.Context, c *call) (discord.Message, error) {
	return c.view.Privacy(b.privacyURL), nil
}

func export(ctx context.Context, c *call) (discord.Message, error) {
	data, err := c.Export(ctx)
	return c.view.Export(data), err
}

func askToForget(_ context.Context, c *call) (discord.Message, error) {
	return c.view.AskToForget(), nil
}

func forget(ctx context.Context, c *call) (discord.Message, error) {
	return c.view.Forgotten(), c.Forget(ctx)
}

func cancel(_ context.Context, c *call) (discord.Message, error) { return c.view.Cancelled(), nil }

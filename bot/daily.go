package bot

import (
	"context"
	"slices"

	"solitaire/bot/discord"
	"solitaire/bot/play"
	"solitaire/bot/view"
	"solitaire/engine"
	"solitaire/storage"
)

func (b *Bot) daily(ctx context.Context, c *call) (discord.Response, error) {
	rules, err := c.rules()
	if err != nil {
		return discord.Response{}, err
	}
	date, named, err := c.date()
	if err != nil {
		return discord.Response{}, err
	}
	var board view.Board
	if !named {
		open, err := c.Yesterdays(ctx, rules)
		if err != nil {
			return discord.Response{}, err
		}
		if len(open) > 0 {
			if begun, err := c.Attempted(ctx, rules); !begun {
				return discord.Response{Message: c.view.WhichDay(rules, open, c.Today())}, err
			}
		}
		board.Yesterday = slices.ContainsFunc(open, func(r engine.Rules) bool { return r.Key == rules.Key })
	}
	board.Outcome, err = c.Daily(ctx, rules, date)
	if err != nil {
		return discord.Response{}, err
	}
	// The bot may not send unasked DMs, so this is where an admin hears of trouble.
	if c.Admin {
		if bulletin, _ := c.Bulletin(ctx); bulletin.Refused != 0 {
			board.Note = c.view.TableTrouble(bulletin.Refused)
		}
	}
	return b.show(ctx, c, board), nil
}

// date returns the date in the command's option or the button's id, or else today.
func (c *call) date() (date storage.Date, named bool, err error) {
	today := c.Today().Date
	if typed, given := c.in.Options["date"]; given {
		date, understood := c.view.ReadDate(typed, today)
		if !understood {
			return 0, false, view.ErrNotADate
		}
		return date, true, nil
	}
	if c.args.Text(1) == "" {
		return today, false, nil
	}
	date = c.args.Date(1)
	return date, true, c.checked()
}

func completeDate(_ context.Context, c *call) ([]discord.Choice, error) {
	return c.view.PastDates(c.in.Options["date"], c.Today().Date), nil
}

func aroundDaily(ctx context.Context, c *call, board *view.Board) error {
	g := board.Game
	board.Closes, board.Today = c.DeadlineOf(g), c.Today()
	if !g.Over() || c.Server == 0 {
		return nil
	}
	standings, err := c.Standings(ctx, storage.Leaderboard{Period: storage.Day, Rules: g.Rules, Date: g.Date}, 0, view.EndingRows)
	if err == nil {
		board.Standings = &standings
	}
	return err
}

func (b *Bot) share(c *call) plan {
	rules, date := c.args.Rules(0), c.args.Date(1)
	if err := c.checked(); err != nil {
		return refuse(err)
	}
	if c.in.ForcedPrivate {
		return refuse(view.ErrForcedPrivate)
	}
	return plan{likely: discord.Public, run: func(ctx context.Context, c *call) (discord.Response, error) {
		shared, err := c.Share(ctx, rules, date, view.StripLength)
		if err != nil {
			return discord.Response{}, err
		}
		return discord.Response{
			Delivery: discord.Public,
			Message:  c.view.Shared(c.Person, rules, shared),
			OnSent: requirePublic(func(ctx context.Context) error {
				return b.games.WithdrawShare(ctx, shared.Result.Game, c.Event)
			}),
		}, nil
	}}
}

func remind(ctx context.Context, c *call) (discord.Message, error) {
	if c.Server == 0 {
		return discord.Message{}, play.ErrNoTable
	}
	on := c.args.Text(0) == view.On
	return c.view.Reminding(on), c.SetReminder(ctx, on)
}

package bot

import (
	"context"
	"errors"

	"solitaire/bot/discord"
	"solitaire/bot/play"
	"solitaire/bot/view"
	"solitaire/engine/solver"
	"solitaire/storage"
)

func (b *Bot) challenge(c *call) plan {
	grade, _ := play.FindDifficulty(c.in.Options["difficulty"])
	switch {
	case grade == solver.Any:
		return refuse(view.ErrUnknown)
	case c.in.ForcedPrivate:
		return refuse(view.ErrForcedPrivate)
	case c.in.Users["opponent"].Bot:
		return refuse(view.ErrBotOpponent)
	}
	// If late it is private at first, since an edit of a public deferral would ping nobody.
	return plan{likely: discord.Private, run: func(ctx context.Context, c *call) (discord.Response, error) {
		rules, err := c.rules()
		if err != nil {
			return discord.Response{}, err
		}
		challenge, err := c.Challenge(ctx, rules, grade, c.person("opponent"))
		if err != nil {
			return discord.Response{}, err
		}
		return discord.Response{
			Delivery: discord.Public,
			Message:  b.card(c, challenge, challenge.Pinged),
			OnSent: func(ctx context.Context, sent discord.SentMessage) error {
				return b.handleChallengeMessageSent(ctx, challenge.ID, sent)
			},
		}, nil
	}}
}

func (b *Bot) handleChallengeMessageSent(ctx context.Context, challengeID storage.ID, sent discord.SentMessage) error {
	withdraw := func(ctx context.Context) error { return b.games.WithdrawChallenge(ctx, challengeID) }
	if err := requirePublic(withdraw)(ctx, sent); err != nil || sent.ID == 0 {
		return err
	}
	// The challenge works without it, and the first Join stores it too.
	if err := b.games.SetChallengeMessage(ctx, challengeID, storage.ID(sent.ID)); err != nil {
		b.log.Warn("could not store the ID of a challenge's message", "challenge", challengeID, "error", err)
	}
	return nil
}

func (b *Bot) card(c *call, challenge *storage.Challenge, ping bool) discord.Message {
	return b.viewFor(c.PlaceLanguage(challenge.Language), storage.Settings{}).ChallengeCard(challenge, ping)
}

// onCard answers a press on a challenge's card in private, and then redraws the card:
// where the bot is not a member, nothing else can.
func (b *Bot) onCard(c *call, answer func(context.Context, *call, storage.ID) (discord.Response, error)) plan {
	id := c.args.ID(0)
	if err := c.checked(); err != nil {
		return refuse(err)
	}
	return plan{likely: discord.Update, run: func(ctx context.Context, c *call) (discord.Response, error) {
		response, err := answer(ctx, c, id)
		if refusal, refused := errors.AsType[play.Refusal](err); refused && refusal != play.ErrNoChallenge {
			response = discord.Response{Message: view.Text(c.view.Refused(refusal))}
		} else if err != nil {
			return discord.Response{}, err
		}
		response.Refresh = func(ctx context.Context) (discord.Message, error) {
			challenge, err := c.ChallengeHere(ctx, id)
			if err != nil {
				return discord.Message{}, err
			}
			return b.card(c, challenge, false), nil
		}
		return response, nil
	}}
}

func (b *Bot) join(c *call) plan {
	return b.onCard(c, func(ctx context.Context, c *call, id storage.ID) (discord.Response, error) {
		outcome, err := c.Join(ctx, id, storage.ID(c.in.Message))
		if err != nil {
			return discord.Response{}, err
		}
		return b.show(ctx, c, view.Board{Outcome: outcome}), nil
	})
}

func (b *Bot) race(c *call) plan {
	return b.onCard(c, func(ctx context.Context, c *call, id storage.ID) (discord.Response, error) {
		challenge, err := c.ChallengeHere(ctx, id)
		if err != nil {
			return discord.Response{}, err
		}
		return discord.Response{Message: c.view.Race(challenge, c.User)}, nil
	})
}

func (b *Bot) endRace(ctx context.Context, c *call) (discord.Message, error) {
	challenge, err := c.EndChallenge(ctx, c.args.ID(0))
	if err != nil {
		return discord.Message{}, err
	}
	return b.card(c, challenge, false), nil
}

func aroundChallenge(ctx context.Context, c *call, board *view.Board) error {
	g := board.Game
	board.Closes = g.Deadline
	if !g.Over() {
		return nil
	}
	challenge, err := c.ChallengeHere(ctx, g.Challenge)
	if errors.Is(err, play.ErrNoChallenge) {
		return nil
	}
	if err == nil {
		board.Standings = new(play.Ranking(challenge, c.User))
	}
	return err
}

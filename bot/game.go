package bot

import (
	"context"
	"fmt"

	"solitaire/bot/discord"
	"solitaire/bot/play"
	"solitaire/bot/view"
	"solitaire/storage"
)

func (b *Bot) play(c *call) plan {
	wish, err := c.wish()
	if err != nil {
		return refuse(err)
	}
	return plan{likely: deliveryFor(wish.Audience != play.Everyone), focus: play.Focus{Last: true}, run: func(ctx context.Context, c *call) (discord.Response, error) {
		outcome, err := c.Play(ctx, wish)
		if err != nil {
			return discord.Response{}, err
		}
		board := view.Board{Outcome: outcome}
		if outcome.Game.Mode != storage.Ordinary {
			board.Note = c.view.Say("board.resumed", "play", b.conn.Mention("play"))
		}
		return b.show(ctx, c, board), nil
	}}
}

func (b *Bot) move(*call) plan {
	return plan{focus: play.Focus{Last: true}, run: func(ctx context.Context, c *call) (discord.Response, error) {
		outcome, err := c.Type(ctx, b.catalogue.Reader(c.view.Language), c.in.Options["moves"])
		if err != nil {
			return discord.Response{}, err
		}
		return b.show(ctx, c, view.Board{Outcome: outcome}), nil
	}}
}

func (b *Bot) completeMove(ctx context.Context, c *call) ([]discord.Choice, error) {
	completion, err := c.Complete(ctx, b.catalogue.Reader(c.view.Language), c.in.Options["moves"])
	return c.view.Suggestions(completion), err
}

func (b *Bot) press(c *call) plan {
	ref, action, thumb := c.args.Press()
	if err := c.checked(); err != nil {
		return refuse(err)
	}
	if ref.Owner != 0 && ref.Owner != storage.ID(c.in.User) {
		p := always(discord.Private, func(ctx context.Context, c *call) (discord.Message, error) {
			owner, err := c.NameOf(ctx, ref.Owner)
			return c.view.NotYours(owner, ref.Rules), err
		})(c)
		p.name = "not yours"
		return p
	}
	return plan{name: action.Kind.String(), likely: discord.Update, focus: play.Focus{Game: ref.ID}, run: func(ctx context.Context, c *call) (discord.Response, error) {
		outcome, err := c.Press(ctx, ref, action)
		if err != nil {
			return discord.Response{}, err
		}
		return b.update(ctx, c, action, view.Board{Outcome: outcome, Thumb: thumb}), nil
	}}
}

// update answers a press in its own message, unless the game must change audience.
func (b *Bot) update(ctx context.Context, c *call, action play.Action, board view.Board) discord.Response {
	g := board.Game
	beaten := func() *discord.Response {
		return &discord.Response{Delivery: discord.Private, Message: c.view.Beaten(g)}
	}
	var then *discord.Response
	switch board.Event.(type) {
	case play.Beaten:
		return *beaten()
	case play.Stale:
		// The others have no use for a remark on one player's late press.
		if g.Crew != nil {
			board.Event, then = nil, beaten()
		}
	}
	response := b.show(ctx, c, board)
	response.Then = then
	// A public game can be on an ephemeral message because Discord forced that, so
	// it leaves that message only for a new deal, or after a question that was asked in private.
	_, isQuestion := board.Event.(play.Asks)
	mayLeave := action.Kind == play.NewDeal && !isQuestion || action.Kind == play.Keep && action.Audience == play.Owner
	becomesPublic := !g.Private && c.in.OnPrivateMessage && mayLeave && !c.in.ForcedPrivate
	becomesPrivate := g.Private && !c.in.OnPrivateMessage
	if !becomesPublic && !becomesPrivate {
		response.Delivery = discord.Update
	}
	return response
}

// show answers with a new message that is as private as its game. It retires
// the seat's earlier board in the channel, unless that shows an ending.
func (b *Bot) show(ctx context.Context, c *call, board view.Board) discord.Response {
	g, reader := board.Game, c.view
	board.Player = c.Person
	var err error
	switch g.Mode {
	case storage.DailyAttempt:
		err = aroundDaily(ctx, c, &board)
	case storage.ChallengeAttempt:
		err = aroundChallenge(ctx, c, &board)
	case storage.Shared:
		reader = b.viewFor(c.PlaceLanguage(g.Crew.Language), storage.Settings{})
	}
	if err != nil {
		// The move is stored, so the board must be shown, if without its standings.
		b.log.Warn("the standings could not be read", "error", err)
	}
	asks, _ := board.Event.(play.Asks)
	return discord.Response{
		Delivery: deliveryFor(g.Private || asks.Action.Audience == play.Owner),
		Message:  reader.Playing(board),
		Key:      fmt.Sprint(c.Channel, g.Seat()),
		Lasting:  g.Over(),
	}
}

package rig

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image"
	"image/png"
	"strings"
	"sync/atomic"

	"solitaire/bot/discord"
	"solitaire/bot/discordtest"
)

// This file holds the bot that a Rig serves.

var ErrExpected = errors.New("that move is not legal")

func testCommands() []discord.Command {
	return []discord.Command{
		{Name: "play", Description: "Play", Options: []discord.Option{
			{Type: discord.String, Name: "game", Description: "Game", Choices: []discord.Choice{{Name: "Streets", Value: "streets"}}},
			{Type: discord.Integer, Name: "deal", Description: "Deal", Min: 0, Max: 1 << 40, Autocomplete: true},
			{Type: discord.Integer, Name: "level", Description: "Level", Choices: []discord.Choice{{Name: "Easy", Value: "1"}}},
			{Type: discord.Boolean, Name: "private", Description: "Private"},
			{Type: discord.UserOption, Name: "player", Description: "Player"},
			{Type: discord.String, Name: "moves", Description: "Moves", MaxLength: 50, Autocomplete: true},
		}},
		{Name: "server", Description: "Server", AdminOnly: true, Options: []discord.Option{
			{Type: discord.Subcommand, Name: "recap", Description: "Recap", Options: []discord.Option{
				{Type: discord.ChannelOption, Name: "channel", Description: "Channel", Required: true},
			}},
		}},
	}
}

func Picture() []byte {
	var file bytes.Buffer
	_ = png.Encode(&file, image.NewGray(image.Rect(0, 0, 1, 1))) // a buffer takes anything
	return file.Bytes()
}

func Board(content string) discord.Message {
	return discord.Message{
		Content:  content,
		Rows:     []discord.Row{{Buttons: []discord.Button{{ID: "move", Label: "Move"}}}},
		File:     &discord.File{Name: "board.png", Description: content, Data: Picture()},
		Fallback: func() string { return content + " as text" },
	}
}

func (r *Rig) SetPlan(plan func(*discord.Interaction) discord.Plan) { r.plan.Store(&plan) }

func (r *Rig) SetWork(planned discord.Delivery, run func(context.Context) (discord.Response, error)) {
	r.SetPlan(func(*discord.Interaction) discord.Plan {
		return discord.Plan{Name: "test", Likely: Always(planned), Run: run}
	})
}

// Always gives a Plan's Likely.
func Always(d discord.Delivery) func() discord.Delivery { return func() discord.Delivery { return d } }

func (r *Rig) Respond(delivery discord.Delivery, m discord.Message) {
	r.Answer(discord.Response{Delivery: delivery, Message: m})
}

func (r *Rig) Plan(in *discord.Interaction) discord.Plan {
	plan := (*r.plan.Load())(in)
	plan.Explain = explain
	return plan
}

func explain(err error) (string, bool) {
	switch {
	case errors.Is(err, ErrExpected), errors.Is(err, discord.ErrOverloaded):
		return err.Error(), true
	case errors.Is(err, context.DeadlineExceeded):
		return "too slow", false
	case strings.Contains(err.Error(), "inexplicable"):
		panic("cannot explain")
	}
	return "sorry", false
}

// AwaitGuilds waits until the connection's guilds are expected, which is in order.
func (r *Rig) AwaitGuilds(expected ...discordtest.ID) {
	r.t.Helper()
	r.Eventually(fmt.Sprint("in guilds ", expected), func() bool { return fmt.Sprint(r.Conn.GuildIDs()) == fmt.Sprint(expected) })
}

// Occupy has a command start work that lasts until finish is called.
func (r *Rig) Occupy() (finish func()) {
	started, proceed, answered := make(chan struct{}), make(chan struct{}), make(chan error)
	r.SetWork(discord.Public, func(ctx context.Context) (discord.Response, error) {
		close(started)
		<-proceed
		return discord.Response{Delivery: discord.Public, Message: Board("finished")}, ctx.Err()
	})
	go func() {
		reply, err := r.Player.Command(r.t.Context(), "play")
		if err == nil && reply.Message.Content != "finished" {
			err = fmt.Errorf("answered %q", reply.Message.Content)
		}
		answered <- err
	}()
	<-started
	return func() {
		close(proceed)
		if err := <-answered; err != nil {
			r.t.Error(err)
		}
	}
}

// Count has each interaction answered with the next number, and gives the count.
func (r *Rig) Count(delivery discord.Delivery) *atomic.Int64 {
	var runs atomic.Int64
	r.SetWork(delivery, func(context.Context) (discord.Response, error) {
		return discord.Response{Delivery: delivery, Message: Board(fmt.Sprint(runs.Add(1)))}, nil
	})
	return &runs
}

// Answer has each interaction answered so.
func (r *Rig) Answer(response discord.Response) {
	r.SetWork(response.Delivery, func(context.Context) (discord.Response, error) { return response, nil })
}

package discord_test

import (
	"context"
	"fmt"
	"sync/atomic"
	"testing"
	"time"

	"solitaire/bot/discord"
	"solitaire/bot/discord/internal/rig"
	"solitaire/bot/discordtest"
)

func newMenuMessage() discord.Message {
	message := rig.Board("choose")
	menu := &discord.Menu{ID: "menu", Placeholder: "More", Options: []discord.MenuOption{{Value: "a", Label: "A", Description: "first"}}}
	message.Rows = append(message.Rows, discord.Row{Menu: menu})
	return message
}

func TestMenu_AcceptsTheSameSelectionAfterANewMessage(t *testing.T) {
	t.Parallel()
	type menuCase struct {
		menuDelivery, answerDelivery discord.Delivery
		isSlow                       bool
		err                          error
	}
	rig.Together(t, map[string]menuCase{
		"public menu":    {menuDelivery: discord.Public},
		"ephemeral menu": {answerDelivery: discord.Public},
		"slow answer":    {isSlow: true},
		"error":          {err: rig.ErrExpected},
	}, func(t *testing.T, c menuCase) {
		r := rig.Running(t)
		r.Respond(c.menuDelivery, newMenuMessage())
		original := r.Play()
		r.SetPlan(func(in *discord.Interaction) discord.Plan {
			return discord.Plan{Name: in.CustomID, Likely: rig.Always(c.answerDelivery), Run: func(context.Context) (discord.Response, error) {
				if c.isSlow {
					time.Sleep(1600 * time.Millisecond)
				}
				return discord.Response{Delivery: c.answerDelivery, Message: rig.Board(in.CustomID)}, c.err
			}}
		})
		current := original
		for selectionCount := 1; selectionCount <= 2; selectionCount++ {
			menu, _ := current.Menu()
			reply, err := r.Player.Select(t.Context(), current, menu.CustomID, "a")
			if err != nil || reply.Updated || reply.Message.Private != (c.answerDelivery == discord.Private) {
				t.Fatalf("selection %d: reply %+v, error %v", selectionCount, reply, err)
			}
			if c.err == nil && reply.Message.Content != "menu" {
				t.Errorf("the handler saw the custom ID %q", reply.Message.Content)
			}
			r.Eventually("reset the menu", func() bool {
				current, _ = r.Player.Message(original.ID)
				return current.Edits == selectionCount
			})
		}
		actual, _ := current.Menu()
		expected, _ := original.Menu()
		actual.CustomID = expected.CustomID
		if fmt.Sprint(actual, current.Content, current.Buttons(), current.Attachments) != fmt.Sprint(expected, original.Content, original.Buttons(), original.Attachments) {
			t.Errorf("actual %+v, expected %+v", current, original)
		}
	})
}

func TestRefresh_CorrectsAnEditThatCrossesAnotherProcess(t *testing.T) {
	r := rig.Running(t)
	pressed := r.Play()
	var version atomic.Int64
	r.Answer(discord.Response{Message: rig.Board("answer"), Refresh: func(context.Context) (discord.Message, error) {
		return rig.Board(fmt.Sprint("version ", version.Load())), nil
	}})
	// The state changes while the first edit is on its way, and no later interaction arrives here.
	r.Server.SetFault(func(request discordtest.Request) discordtest.Fault {
		if request.Route == discordtest.RouteOriginal {
			version.Store(1)
		}
		return discordtest.Fault{}
	})
	if actual := r.Press(pressed).Message.Content; actual != "answer" {
		t.Errorf("the first message says %q", actual)
	}
	r.AwaitOutcome("test ok", 2)
	r.Eventually("wrote the current version", func() bool {
		message, _ := r.Player.Message(pressed.ID)
		return message.Content == "version 1" && message.Edits == 2
	})
}

func TestOnSent_LearnsOfForcedEphemeralOnEveryPath(t *testing.T) {
	type sendCase struct {
		fault  discordtest.Fault
		isMenu bool
	}
	rig.Together(t, map[string]sendCase{
		"first response": {},
		"deferred":       {fault: discordtest.Fault{Status: 502}},
		"reply lost":     {fault: discordtest.Fault{Status: 502, AfterEffect: true}},
		"follow-up":      {isMenu: true},
	}, func(t *testing.T, c sendCase) {
		r := rig.Running(t)
		r.Player.Place, r.Player.IsInSlowmode = r.Server.AddForeignGuild(), true
		menu := r.Play()
		r.Answer(discord.Response{Delivery: discord.Public, Message: rig.Board("public"), OnSent: func(_ context.Context, sent discord.SentMessage) error {
			if !sent.IsEphemeral || sent.ID == 0 {
				t.Errorf("OnSent was given %+v", sent)
			}
			return rig.ErrExpected
		}})
		r.Inject(discordtest.RouteCallback, c.fault)
		if !c.isMenu {
			r.Play()
		} else if _, err := r.Player.Select(t.Context(), menu, "menu", "a"); err != nil {
			t.Fatal(err)
		}
		r.AwaitOutcome("test refused", 1)
		if actual := r.Player.Messages()[1]; actual.Content != rig.ErrExpected.Error() || len(actual.Rows)+len(actual.Attachments) > 0 {
			t.Errorf("the player sees %+v", actual)
		}
	})
}

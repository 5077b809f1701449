package main

import (
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"solitaire/bot/discordtest"
	"solitaire/bot/play"
	"solitaire/bot/view"
	"solitaire/engine"
	"solitaire/storage"
)

// witness plays, and keeps a diary that the store must agree with.
type witness struct {
	*discordtest.Client
	rules  engine.Rules
	random *rand.Rand
	hints  bool // follows them, and so wins

	board   discordtest.Message
	prefix  string // of its controls' ids, or "" if the game is over
	tried   []play.Action
	presses int // in this game
	diary   []sighting
	bytes   int // of all the answers
}

// sighting is a state that a player was shown, and what they had pressed on the one before.
type sighting struct {
	play.Stamp
	after []play.Action
}

var errNoBoard = errors.New("the answer is not a board")

func newWitnesses(server *discordtest.Server, n int) []*witness {
	guild, witnesses := server.AddGuild(), make([]*witness, n)
	for i := range witnesses {
		witnesses[i] = &witness{
			Client: server.Client(server.NewUser("Player"), guild), rules: engine.Games()[i/2%2],
			random: rand.New(rand.NewPCG(uint64(i), 1)), hints: i%2 == 0,
		}
	}
	return witnesses
}

// act begins with the daily, and goes on to ordinary games.
func (w *witness) act(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, 6*time.Second) // a process may be killed after it has deferred
	defer cancel()
	game := discordtest.Option{Name: "game", Value: w.rules.Key}
	switch {
	case len(w.diary) == 0:
		return w.see(w.Command(ctx, "daily", game))
	case w.prefix == "":
		return w.see(w.Command(ctx, "play", game))
	}
	return w.press(ctx, w.choose())
}

func (w *witness) press(ctx context.Context, action play.Action) error {
	w.tried = append(w.tried, action)
	w.presses++
	before := len(w.diary)
	err := w.see(w.Press(ctx, w.board, w.prefix+action.String()))
	if err == nil && len(w.diary) == before && action.Kind != play.Hint {
		panic(fmt.Sprintf("%v was answered with the board unchanged: %s", action, w.board.Content))
	}
	return err
}

func (w *witness) choose() play.Action {
	var choices []play.Action
	for _, button := range w.board.Buttons() {
		action, known := play.ParseAction(strings.TrimPrefix(button.CustomID, w.prefix))
		switch {
		case !known || button.Disabled:
		case button.Style == discordtest.Success:
			return action
		case action.Kind == play.Hint && w.hints && w.presses < 400:
			choices = []play.Action{action}
		case !w.hints && w.presses < 60 && (action.Kind == play.Move || action.Kind == play.Undo):
			choices = append(choices, action)
		}
	}
	if len(choices) > 0 {
		return choices[w.random.IntN(len(choices))]
	}
	if w.diary[0].ID == w.diary[len(w.diary)-1].ID {
		return play.Action{Kind: play.GiveUp, Confirmed: true}
	}
	normal, _ := play.FindDifficulty("normal")
	return play.Action{Kind: play.NewDeal, Difficulty: normal, Confirmed: true}
}

// see takes in an answer. A game that is over has no Hint, and is noted with the zero stamp.
func (w *witness) see(reply discordtest.Reply, err error) error {
	if err != nil {
		return err
	}
	if len(reply.Message.Buttons()) == 0 {
		return fmt.Errorf("%w: %s", errNoBoard, reply.Message.Content)
	}
	w.board, w.prefix, w.bytes = reply.Message, "", w.bytes+reply.Bytes
	var stamp play.Stamp
	for _, button := range w.board.Buttons() {
		first, args := view.ParseID(button.CustomID)
		if ref, action, _ := args.Press(); first == view.BoardID && action.Kind == play.Hint {
			stamp, w.prefix = ref.Stamp, strings.TrimSuffix(button.CustomID, action.String())
		}
	}
	if len(w.diary) == 0 || stamp != w.diary[len(w.diary)-1].Stamp {
		if len(w.diary) > 0 && stamp.ID != w.diary[len(w.diary)-1].ID {
			w.presses = 0
		}
		w.diary, w.tried = append(w.diary, sighting{stamp, w.tried}), nil
	}
	return nil
}

// follow returns the game after the one of some actions that leads to a line of moves, or nil.
func follow(game *engine.Game, actions []play.Action, line uint32) *engine.Game {
	for _, action := range actions {
		next := game.Clone()
		switch action.Kind {
		case play.Move:
			check(next.Press(action.Move))
		case play.Undo:
			next.RewindTo(next.Presses() - 1)
		}
		if crc32.ChecksumIEEE(next.EncodeHistory()) == line {
			return next
		}
	}
	return nil
}

// audit replays the diary in the engine. Each state shown must be exactly one
// press on from the one before, and the last of each game must be what is stored.
func (w *witness) audit(t testing.TB, games map[storage.GameID]storage.Game) {
	var game *engine.Game
	for i, seen := range w.diary {
		if seen.ID == 0 {
			continue
		}
		stored := games[seen.ID]
		if i == 0 || w.diary[i-1].ID != seen.ID {
			game = engine.NewGame(w.rules, must(engine.DecodeDeck(stored.Cards)))
		} else {
			game = follow(game, seen.after, seen.Line)
			if before := w.diary[i-1]; game == nil || seen.Revision != before.Revision+1 {
				t.Fatalf("%+v is not one press on from %+v", seen, before.Stamp)
			}
		}
		final := []play.Action{{Kind: play.Show}}
		switch {
		case i == len(w.diary)-1:
		case w.diary[i+1].ID == seen.ID:
			continue
		default:
			final = w.diary[i+1].after
			seen.Revision++
		}
		if stored.Revision < seen.Revision || stored.Revision > seen.Revision && !stored.Replaced || follow(game, final, crc32.ChecksumIEEE(stored.History)) == nil {
			t.Fatalf("a game ends at %+v and %v, but %+v is stored", seen.Stamp, final, stored)
		}
	}
}

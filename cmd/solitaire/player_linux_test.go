package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"solitaire/bot/discordtest"
	"solitaire/bot/play"
	"solitaire/bot/view"
	"solitaire/engine"
	"solitaire/storage"
)

// patience is how long a player waits for an answer that was deferred.
const patience = 45 * time.Second

// player presses buttons and remembers what the bot has shown them.
type player struct {
	*discordtest.Client
	ctx     context.Context
	number  int
	partner *player
	game    string
	random  *rand.Rand

	answer, board discordtest.Message // the latest, and the latest that showed a game
	current       storage.GameID
	seen          map[storage.GameID]glimpse

	joined discordtest.ID // the card of the challenge last joined
	plans  []call
}

// glimpse is the last that a player saw of a game.
type glimpse struct {
	play.Stamp
	moved, over, won bool
	left             bool // another deal may have taken its place
}

type call func(*player) (discordtest.Reply, error)

// players come in pairs, each in a channel of its own, and take the games in turn.
func (h *host) players(n int, guild discordtest.Place) []*player {
	players, channel := make([]*player, n), guild
	for i := range players {
		players[i] = &player{
			Client: h.Client(h.NewUser("Player"), channel), ctx: h.t.Context(), number: i, game: engine.Games()[i%len(engine.Games())].Key,
			random: rand.New(rand.NewPCG(uint64(i), 1)), seen: map[storage.GameID]glimpse{},
		}
		if i%2 == 1 {
			players[i].partner, players[i-1].partner = players[i-1], players[i]
			channel = h.AddChannel(guild)
		}
	}
	return players
}

// control is a button that can be pressed, or an entry of a menu.
type control struct {
	message          discordtest.Message
	id, value, label string
	green            bool
	action           play.Action // if it is a board's
}

func controlsOf(m discordtest.Message) (controls []control) {
	add := func(c control) {
		if first, args := view.ParseID(c.id, c.value); first == view.BoardID {
			_, c.action, _ = args.Press()
		}
		controls = append(controls, c)
	}
	for _, b := range m.Buttons() {
		if !b.Disabled {
			add(control{message: m, id: b.CustomID, label: b.Label, green: b.Style == discordtest.Success})
		}
	}
	for _, menu := range m.Menus() {
		for _, option := range menu.Options {
			add(control{message: m, id: menu.CustomID, value: option.Value, label: option.Label})
		}
	}
	return controls
}

func those[T any](all []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(all), func(one T) bool { return !keep(one) })
}

func doing(controls []control, kinds ...play.ActionKind) []control {
	return those(controls, func(c control) bool { return slices.Contains(kinds, c.action.Kind) })
}

// refusal is an answer that turns a call down, by its id in the catalogue.
type refusal string

func (r refusal) Error() string { return string(r) }

var refusals = sync.OnceValue(func() map[refusal]*regexp.Regexp {
	var english map[refusal]string
	check(json.Unmarshal(must(os.ReadFile("../../bot/words/languages/en.json")), &english))
	wanted, placeholder := regexp.MustCompile(`^(refused\.|shared\.beaten|typed\.refused)`), regexp.MustCompile(`\\{\\{\w+\\}\\}`)
	patterns := map[refusal]*regexp.Regexp{}
	for id, text := range english {
		if wanted.MatchString(string(id)) {
			patterns[id] = regexp.MustCompile("^" + placeholder.ReplaceAllString(regexp.QuoteMeta(text), ".*"))
		}
	}
	return patterns
})

// look takes in an answer. A refusal is an error.
func (p *player) look(reply discordtest.Reply, err error) (discordtest.Reply, error) {
	if err != nil {
		return reply, err
	}
	p.answer = reply.Message
	if len(p.answer.Rows) == 0 {
		for id, pattern := range refusals() {
			if pattern.MatchString(p.answer.Content) {
				return reply, id
			}
		}
	}
	if now := glimpseOf(p.answer); now.ID != 0 {
		p.note(now)
	}
	return reply, nil
}

// glimpseOf reads a board's ids. A finished game may have only Review, which has no revision.
func glimpseOf(m discordtest.Message) (g glimpse) {
	for _, button := range m.Buttons() {
		switch first, args := view.ParseID(button.CustomID); {
		case first == view.BoardID:
			ref, _, _ := args.Press()
			g.Stamp, g.moved, g.left = ref.Stamp, ref.Line != 0, ref.Owner == 0
		case first == view.ReviewID && args.Text(1) == "":
			g.ID, g.over, g.won = args.Game(0), true, strings.Contains(m.Content, "🎉")
		}
	}
	return g
}

func (p *player) note(now glimpse) {
	before := p.seen[now.ID]
	if now.Revision != 0 && !now.Follows(before.Stamp) || before.over && !now.over {
		panic(fmt.Sprintf("the game went back from %+v to %+v", before, now))
	}
	p.leave()
	now.moved = now.moved || before.moved
	p.board, p.current, p.seen[now.ID] = p.answer, now.ID, now
}

// Follows reports whether this is the state that was stamped, or a later one.
func (g glimpse) Follows(earlier play.Stamp) bool {
	return g.Revision > earlier.Revision || g.Stamp == earlier
}

func (p *player) leave() {
	if g, playing := p.seen[p.current]; playing {
		g.left = true
		p.seen[p.current] = g
	}
}

// command takes options as "name:value".
func (p *player) command(name string, pairs ...string) (discordtest.Reply, error) {
	options := make([]discordtest.Option, len(pairs))
	for i, pair := range pairs {
		options[i].Name, options[i].Value, _ = strings.Cut(pair, ":")
	}
	ctx, cancel := context.WithTimeout(p.ctx, patience)
	defer cancel()
	return p.look(p.Command(ctx, name, options...))
}

func (p *player) play(more ...string) (discordtest.Reply, error) {
	return p.command("play", append(more, "game:"+p.game)...)
}

var errNoControl = errors.New("there is no such control")

// use works one of some controls, at random.
func (p *player) use(controls ...control) (discordtest.Reply, error) {
	if len(controls) == 0 {
		return discordtest.Reply{}, errNoControl
	}
	c := controls[p.random.IntN(len(controls))]
	if c.action.Kind == play.NewDeal {
		p.leave()
	}
	ctx, cancel := context.WithTimeout(p.ctx, patience)
	defer cancel()
	if c.value != "" {
		return p.look(p.Select(ctx, c.message, c.id, c.value))
	}
	return p.look(p.Press(ctx, c.message, c.id))
}

func labelled(start string, messages ...discordtest.Message) []control {
	for _, m := range messages {
		if found := those(controlsOf(m), func(c control) bool { return strings.HasPrefix(c.label, start) }); len(found) > 0 {
			return found[:1]
		}
	}
	return nil
}

// press works the control whose label so begins, on the latest answer or else on the board.
func (p *player) press(label string) (discordtest.Reply, error) {
	return p.use(labelled(label, p.answer, p.board)...)
}

// wander makes a move at random or, now and then and when stuck, takes one back.
func (p *player) wander() (discordtest.Reply, error) {
	controls := controlsOf(p.board)
	moves, undo := doing(controls, play.Move), doing(controls, play.Undo)
	if len(moves) == 0 || len(undo) > 0 && p.random.IntN(4) == 0 {
		return p.use(undo...)
	}
	return p.use(moves...)
}

// onCard presses a button of the channel's latest challenge, which answers in private.
func (p *player) onCard(label string) (discordtest.Reply, error) {
	return p.use(labelled(label, p.card())...)
}

func (p *player) card() discordtest.Message {
	for _, m := range slices.Backward(p.Messages()) {
		if buttons := m.Buttons(); len(buttons) > 0 && strings.HasPrefix(buttons[0].CustomID, view.JoinID) {
			return m
		}
	}
	return discordtest.Message{}
}

func commanding(name string, pairs ...string) call {
	return func(p *player) (discordtest.Reply, error) { return p.command(name, pairs...) }
}

// inOwnGame is a command about the player's game.
func inOwnGame(name string, pairs ...string) call {
	return func(p *player) (discordtest.Reply, error) {
		return p.command(name, append([]string{"game:" + p.game}, pairs...)...)
	}
}

func pressing(label string) call {
	return func(p *player) (discordtest.Reply, error) { return p.press(label) }
}

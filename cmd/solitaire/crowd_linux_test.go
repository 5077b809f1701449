package main

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"solitaire/bot/discordtest"
	"solitaire/bot/play"
	"solitaire/engine"
	"solitaire/storage"
)

// habit is the mode that a player and their partner prefer.
func (p *player) habit() storage.Mode {
	return []storage.Mode{storage.Ordinary, storage.DailyAttempt, storage.ChallengeAttempt, storage.Shared}[p.number/2%4]
}

// followsHints is true of those who win their games. The others soon give up.
func (p *player) followsHints() bool { return p.number/8%3 == 1 }

// act makes the next call of somebody who plays every game, in their mode, and looks back on each.
func (p *player) act() error {
	for {
		next := (*player).step
		if len(p.plans) > 0 {
			next, p.plans = p.plans[0], p.plans[1:]
		}
		if _, err := next(p); !errors.Is(err, errNoControl) {
			return err
		}
	}
}

func (p *player) step() (discordtest.Reply, error) {
	// The message is read afresh, as a client would: a partner may have pressed, or a newer board retired it.
	board, _ := p.Message(p.board.ID)
	controls := controlsOf(board)
	moves, answers := doing(controls, play.Move), those(controls, func(c control) bool { return c.action.Confirmed })
	green := those(controls, func(c control) bool { return c.green })
	patience := 30
	if p.followsHints() {
		patience = 500
	}
	switch roll := p.random.IntN(patience); {
	case glimpseOf(board).over:
		afterwards := []call{pressing("Par line"), pressing("Replay"), pressing("Same deal")}
		p.plans, p.board = afterwards[:p.random.IntN(len(afterwards)+1)], discordtest.Message{}
		return p.use(append(labelled("Review", board), labelled("Share", board)...)...)
	case len(controls) == 0:
		return p.begin()
	case len(answers) > 0 && roll > 2:
		return p.use(answers...)
	case roll == 0:
		return p.use(doing(controls, play.NewDeal, play.GiveUp)...)
	case roll < 4:
		return p.use(controls...)
	case roll == 4 && len(moves) > 0:
		return p.command("move", "moves:"+moves[0].action.Move.String())
	case len(green) > 0:
		return p.use(green...)
	case p.followsHints() && len(doing(controls, play.Rewind)) > 0:
		return p.use(doing(controls, play.Rewind)...)
	case p.followsHints():
		return p.use(doing(controls, play.Hint)...)
	}
	return p.use(doing(controls, play.Move, play.Undo)...)
}

// begin starts a game in the player's mode or, while that has none to offer, an ordinary one.
func (p *player) begin() (reply discordtest.Reply, err error) {
	p.game = engine.Games()[p.random.IntN(len(engine.Games()))].Key
	switch p.habit() {
	case storage.Shared:
		return p.command("together", "game:"+p.game)
	case storage.DailyAttempt:
		if p.random.IntN(4) > 0 {
			return p.command("daily", "game:"+p.game)
		}
	case storage.ChallengeAttempt:
		if card := p.card(); card.ID > p.joined && len(labelled("Join", card)) > 0 {
			reply, err = p.onCard("Join")
			if err == nil {
				p.joined = card.ID
			}
			return reply, err
		}
		if p.number%2 == 0 && p.random.IntN(4) > 0 {
			return p.command("challenge", "game:"+p.game, "opponent:"+p.partner.User.ID.String())
		}
	}
	return p.play()
}

// tally counts calls, and those that were not carried out by their cause.
type tally struct {
	answered atomic.Int64

	mu     sync.Mutex
	causes map[string]int
}

const (
	cutOff     = "cut off by a kill"
	unanswered = "no answer"
)

func (t *tally) note(err error) {
	var cause string
	switch {
	case err == nil:
		t.answered.Add(1)
		return
	case errors.Is(err, context.Canceled):
		cause = cutOff
	case errors.Is(err, discordtest.ErrNoAnswer), errors.Is(err, context.DeadlineExceeded):
		cause = unanswered
	default:
		cause = err.Error()
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.causes == nil {
		t.causes = map[string]int{}
	}
	t.causes[cause]++
}

// requireOnly fails for any cause but the given ones and the rules of play.
func (t *tally) requireOnly(tb testing.TB, allowed ...string) {
	allowed = append(allowed,
		"shared.beaten", "shared.beaten_by_move", "refused.others_turn", "refused.needs_second", "typed.refused", "refused.game_over",
		"refused.already_invited", "refused.already_shared", "refused.still_live",
		// These players can choose again before a menu's reset arrives, and a kill can prevent it.
		discordtest.ErrAlreadySelected.Error(),
	)
	for cause, n := range t.causes {
		if !slices.Contains(allowed, cause) {
			tb.Errorf("%d calls met with: %s", n, cause)
		}
	}
}

func (t *tally) String() string {
	parts := []string{fmt.Sprint(t.answered.Load(), " carried out")}
	for _, cause := range slices.Sorted(maps.Keys(t.causes)) {
		parts = append(parts, fmt.Sprint(t.causes[cause], " ", cause))
	}
	return strings.Join(parts, ", ")
}

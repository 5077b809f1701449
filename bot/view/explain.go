package view

import (
	"context"
	"errors"
	"strings"

	"solitaire/bot/discord"
	"solitaire/bot/play"
	"solitaire/engine"
	"solitaire/engine/notation"
	"solitaire/storage"
)

// The refusals that come from Discord's side of things.
const (
	ErrUnknown       play.Refusal = "unknown"
	ErrNotAdmin      play.Refusal = "not_admin"
	ErrNotInServer   play.Refusal = "not_in_server"
	ErrOwnRecordOnly play.Refusal = "own_record_only"
	ErrNotMember     play.Refusal = "not_member"
	ErrForcedPrivate play.Refusal = "forced_private"
	ErrBotOpponent   play.Refusal = "bot_opponent"
	ErrNotADate      play.Refusal = "not_a_date"
	errNotSaved      play.Refusal = "not_saved"
	errDamaged       play.Refusal = "damaged"
	errTooSlow       play.Refusal = "too_slow"
	errFault         play.Refusal = "fault"
)

// Explain is where errors become words. expected is false for one that the
// operator should hear of.
func (v View) Explain(err error) (text string, expected bool) {
	if stopped, ok := errors.AsType[*notation.Stopped](err); ok {
		reason, _ := v.Explain(stopped.Reason)
		if stopped.Number == 1 {
			return sentences(v.Say("typed.refused", "text", stopped.Text), reason), true
		}
		return sentences(v.Say("typed.stopped", "number", v.Number(stopped.Number), "text", stopped.Text), reason), true
	}
	if text, ok := v.Illegal(err); ok {
		return text, true
	}
	if unknown, ok := errors.AsType[*notation.NotUnderstood](err); ok {
		return sentences(v.notUnderstood(unknown), v.Say("typed.examples")), true
	}
	if wait, ok := errors.AsType[play.Wait](err); ok {
		return v.Say("refused."+string(wait.Refusal), "time", relative(wait.Until)), true
	}
	if refusal, ok := errors.AsType[play.Refusal](err); ok {
		return v.Refused(refusal), true
	}
	switch {
	case errors.Is(err, notation.ErrNoMoves):
		return sentences(v.Say("typed.nothing"), v.Say("typed.examples")), true
	case errors.Is(err, discord.ErrOverloaded):
		return v.Refused(play.ErrBusy), true
	case errors.Is(err, storage.ErrUnavailable):
		return v.Refused(errNotSaved), false
	case errors.Is(err, storage.ErrDamaged):
		return v.Refused(errDamaged), false
	case errors.Is(err, context.DeadlineExceeded):
		return v.Refused(errTooSlow), false
	}
	return v.Refused(errFault), false
}

// Refused words a refusal. Any of them may name these commands, and its own limit.
func (v View) Refused(r play.Refusal) string {
	return v.Say("refused."+string(r), "limit", v.Number(r.Limit()), "max_deal", v.Number(engine.MaxDeal),
		"play", v.command("play"), "stats", v.command("stats"), "challenge", v.command("challenge"))
}

func (v View) notUnderstood(e *notation.NotUnderstood) string {
	if e.Card != engine.NoCard {
		return v.Say("typed.where", "card", v.Card(e.Card))
	}
	return v.Say("typed.not_a_move", "text", v.quote(e.Word))
}

// Suggestions names each way to go on in a form that can be played, because
// Discord sends the name instead of the value once the player types on.
func (v View) Suggestions(c notation.Completion) (choices []discord.Choice) {
	played := c.Typed
	if v.InWords {
		played = strings.TrimSpace(v.Moves(c.Played) + " " + c.Unchecked)
	}
	add := func(name, value string) {
		if name != "" && max(discord.Length(name), len(value)) <= maxChoiceLength && len(choices) < maxOptions {
			choices = append(choices, discord.Choice{Name: name, Value: value})
		}
	}
	if c.Whole {
		add(played, c.Typed) // first, since Enter picks the first suggestion
	}
	for _, next := range c.Next {
		add(strings.TrimPrefix(played+", "+v.Move(next), ", "), strings.TrimSpace(c.Typed+" "+next.String()))
	}
	return choices
}

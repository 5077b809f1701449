package view

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"solitaire/bot/discord"
	"solitaire/bot/play"
	"solitaire/engine"
)

// controls lays out the first row, the piles' places, the spare row and the
// menu. Every screen of a game in progress has the same rows.
func (s screen) controls() []discord.Row {
	if s.game.Over() {
		return s.endingControls()
	}
	if _, closed := s.Event.(play.Closed); closed {
		return []discord.Row{s.deadRow("top", s.Say("button.closed")), s.gameMenu(DailyID, s.Say("menu.daily"))}
	}
	places, others := arrange(s.cards, s.offered())
	rows := []discord.Row{s.firstRow()}
	for r, placed := range places {
		buttons := make([]discord.Button, len(placed))
		for i, p := range placed {
			buttons[i] = s.placeButton(p, strconv.Itoa(r*buttonsPerRow+i))
		}
		rows = append(rows, row(buttons...))
	}
	if asks, asking := s.Event.(play.Asks); asking {
		return append(disabled(rows), s.answers(asks.Action), s.deadRow("menu", s.Say("menu.more")))
	}
	spare, rest := s.spareRow(others)
	return append(rows, spare, s.menu(rest))
}

func disabled(rows []discord.Row) []discord.Row {
	for _, r := range rows {
		for i := range r.Buttons {
			r.Buttons[i].Disabled = true
		}
	}
	return rows
}

func (s screen) deadButton(id, label string) discord.Button {
	return discord.Button{ID: s.prefix + "x" + id, Label: label, Disabled: true}
}

func (s screen) deadRow(id, label string) discord.Row { return row(s.deadButton(id, label)) }

func (s screen) actionName(kind play.ActionKind) string {
	switch kind {
	case play.Undo:
		return s.Say("button.undo")
	case play.Redo:
		return s.Say("button.redo")
	case play.Hint:
		return s.Say("button.hint")
	case play.Judge:
		return s.Say("button.judge")
	case play.Rewind:
		return s.Count("button.rewind", s.advice.Back)
	case play.Restart:
		return s.Say("button.restart")
	case play.NewDeal:
		return s.Say("button.new_deal")
	case play.Keep:
		return s.Say("button.keep")
	}
	if s.game.Crew != nil {
		return s.Say("button.close")
	}
	return s.Say("button.give_up")
}

func (s screen) button(action play.Action) discord.Button {
	return discord.Button{ID: s.prefix + action.String(), Label: s.actionName(action.Kind)}
}

func (s screen) isHint(c engine.Choice) bool {
	return s.advice.Move != nil && s.advice.Move.Move == c.Move
}

func moveAction(c engine.Choice) string { return play.Action{Kind: play.Move, Move: c.Move}.String() }

func (s screen) moveButton(c engine.Choice) discord.Button {
	button := discord.Button{ID: s.prefix + moveAction(c), Label: s.Move(c)}
	if s.isHint(c) {
		button.Style = discord.Green
	} else if c.IsDraw() || c.To == engine.Home {
		button.Style = discord.Blue
	}
	return button
}

func (s screen) placeButton(p place, id string) discord.Button {
	switch {
	case p.move != nil:
		return s.moveButton(*p.move)
	case p.top != engine.NoCard:
		return s.deadButton(id, s.asWideAsAMove(s.Card(p.top)))
	}
	return s.deadButton(id, s.asWideAsAMove(s.Say("text.empty")))
}

// asWideAsAMove pads a label, so that on a phone a row of piles wraps in the
// same way whichever of them can move.
func (s screen) asWideAsAMove(label string) string {
	const moveLength, blank = 7, "\u2800" // Discord would trim a space
	if s.InWords {
		return label
	}
	padding := strings.Repeat(blank, max(0, moveLength-utf8.RuneCountInString(label))/2)
	return padding + label + padding
}

func (s screen) firstRow() discord.Row {
	undo, redo := s.button(play.Action{Kind: play.Undo}), s.button(play.Action{Kind: play.Redo})
	undo.Disabled, redo.Disabled = s.game.Play.Presses() == 0, len(s.game.Undone) == 0
	hint := s.button(play.Action{Kind: play.Hint})
	if !s.cards.Rules.HasDraw() {
		return row(undo, redo, hint)
	}
	draw, long := s.moveButton(engine.Choice{Move: engine.Draw()}), s.moveButton(engine.Choice{Move: engine.LongDraw()})
	draw.Disabled = !slices.ContainsFunc(s.choices, engine.Choice.IsDraw)
	long.Disabled = draw.Disabled
	return row(draw, long, undo, hint)
}

// offered is the choices other than the draws, with the hint among them. The
// hint may need another empty pile than the one on offer, or part of a run.
func (s screen) offered() []engine.Choice {
	choices := slices.Clone(s.choices)
	if hint := s.advice.Move; hint != nil {
		if i := slices.IndexFunc(choices, func(c engine.Choice) bool { return c.ID() == hint.ID() }); i >= 0 {
			choices[i] = *hint
		} else {
			choices = append(choices, *hint)
		}
	}
	return slices.DeleteFunc(choices, engine.Choice.IsDraw)
}

// answers puts the safe one first.
func (s screen) answers(action play.Action) discord.Row {
	action.Confirmed = true
	keep, yes := s.button(play.Action{Kind: play.Keep, Audience: action.Audience}), s.button(action)
	keep.Style, yes.Style = discord.Blue, discord.Red
	switch {
	case s.game.Crew != nil:
		yes.Label = s.Say("button.agree")
	case action.Kind == play.Restart:
		yes.Label = s.Say("button.yes_restart")
	case action.Kind == play.NewDeal:
		yes.Label = s.Say("button.yes_new_deal")
	default:
		yes.Label = s.Say("button.yes_give_up")
	}
	return row(keep, yes)
}

// spareRow is the row above the menu. It holds Rewind and the best of the other
// moves, or a question's answers, or after an answer nothing that can be pressed.
func (s screen) spareRow(others []engine.Choice) (spare discord.Row, rest []engine.Choice) {
	if action, _, waiting := s.game.Proposal(); waiting && s.Thumb != OnAnswer {
		return s.answers(action), others
	}
	if s.Thumb == OnAnswer {
		return s.deadRow("spare", s.Say("button.moves_below")), others
	}
	if s.advice.Back > 0 {
		rewind := s.button(play.Action{Kind: play.Rewind})
		rewind.Style = discord.Blue
		spare.Buttons = append(spare.Buttons, rewind)
	}
	if s.Yesterday {
		spare.Buttons = append(spare.Buttons, s.yesterdayButton(s.cards.Rules, s.game.Date-1))
	}
	spare.Buttons, rest = s.pick(spare.Buttons, others)
	if len(spare.Buttons) == 0 {
		return s.deadRow("spare", s.Say("button.no_other_moves")), rest
	}
	return spare, rest
}

// menu has the moves that are not buttons, and what is seldom needed.
func (s screen) menu(moves []engine.Choice) discord.Row {
	var actions []discord.MenuOption
	offer := func(action play.Action, when bool) {
		if when {
			actions = append(actions, discord.MenuOption{Value: action.String(), Label: s.actionName(action.Kind)})
		}
	}
	g := s.game
	offer(play.Action{Kind: play.Redo}, len(g.Undone) > 0 && s.cards.Rules.HasDraw())
	offer(play.Action{Kind: play.Rewind}, s.advice.Back > 0 && s.Thumb == OnAnswer)
	offer(play.Action{Kind: play.Judge}, true)
	actions[len(actions)-1].Description = s.Say("menu.judge_about")
	offer(play.Action{Kind: play.Restart}, g.Play.Presses() > 0)
	offer(play.Action{Kind: play.NewDeal, Difficulty: g.Grade()}, g.CanLeave())
	offer(play.Action{Kind: play.GiveUp}, g.CanGiveUp())

	menu := &discord.Menu{ID: s.prefix + menuAction, Placeholder: s.Say("menu.more")}
	if hint := slices.IndexFunc(moves, s.isHint); hint > 0 {
		moves[0], moves[hint] = moves[hint], moves[0]
	}
	for _, choice := range moves[:min(len(moves), maxOptions-len(actions))] {
		menu.Options = append(menu.Options, s.option(choice))
	}
	menu.Options = append(menu.Options, actions...)
	return discord.Row{Menu: menu}
}

func (s screen) option(c engine.Choice) discord.MenuOption {
	option := discord.MenuOption{Value: moveAction(c), Label: s.Move(c)}
	switch {
	case s.isHint(c):
		option.Description = s.Say("button.hint")
	case c.IsTakeBack():
		option.Description = s.Say("menu.take_back")
	case c.IsReach():
		option.Description = s.Count("menu.reach", c.Draws)
	}
	return option
}

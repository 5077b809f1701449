package view

import (
	"strconv"
	"strings"
	"unicode"

	"solitaire/bot/play"
	"solitaire/bot/words"
	"solitaire/engine"
	"solitaire/engine/solver"
	"solitaire/storage"
)

// mostNamed is how many cards a status line lists.
const mostNamed = 4

// sentences joins texts into one line. It keeps no-break spaces, which French has before a colon.
func sentences(all ...string) string {
	breaks := func(r rune) bool { return unicode.IsSpace(r) && r != '\u00a0' }
	return strings.Join(strings.FieldsFunc(strings.Join(all, " "), breaks), " ")
}

// status is one line, whatever has happened, so that the buttons keep their place.
func (s screen) status() string {
	if s.game.Over() {
		return s.ending()
	}
	switch event := s.Event.(type) {
	case play.Closed:
		return s.Say("daily.closed_here", "closed", relative(event.At), "last", relative(s.game.Deadline))
	case play.Asks:
		return s.question(event.Action)
	}
	if action, by, waiting := s.game.Proposal(); waiting {
		return s.proposal(action, by)
	}
	if s.advice.Given {
		return s.verdict()
	}
	stuck := s.stuck()
	if stuck != "" && s.game.Play.Presses() == 0 {
		return stuck
	}
	return sentences(s.deed(), stuck)
}

func (s screen) stuck() string {
	var fact string
	switch {
	case len(s.choices) == 0:
		fact = s.Say("status.no_moves")
	case s.game.Dead():
		fact = s.Say("status.dead")
	default:
		return ""
	}
	switch {
	case s.game.Play.Presses() == 0:
		return sentences(fact, s.Say("status.deal_again"))
	case s.game.HasWayBack():
		return sentences(fact, s.Say("status.way_back"))
	}
	return sentences(fact, s.Say("status.undo_or_deal"))
}

func (s screen) deed() string {
	last := s.game.Play.Last()
	switch event := s.Event.(type) {
	case play.Undid:
		if event.Peeked {
			return s.Say("status.undone_peeked", "move", s.Move(event.Press))
		}
		return s.Say("status.undone", "move", s.Move(event.Press))
	case play.Restarted:
		return s.Say("status.restarted")
	case play.Rewound:
		return s.Count("status.rewound", event.Moves)
	case play.Moved:
		return sentences(s.played(event.Presses), s.wentHome(event.WentHome), s.stopped(event))
	}
	if s.game.Play.Presses() > 0 {
		return sentences(s.played(1), s.wentHome(last.WentHome()))
	}
	return sentences(s.opening(), s.wentHome(last.WentHome()))
}

func (s screen) opening() string {
	text := s.Say("status.pick")
	if !s.game.Chosen && s.game.Grade() != solver.Any {
		text = s.Say("status.winnable")
	}
	if dealt, _ := s.Event.(play.Dealt); dealt.Left && s.game.Mode == storage.Ordinary {
		return sentences(text, s.Say("status.review_last", "review", s.command("review")))
	}
	return text
}

// played tells of the last press, and of the card that it brought into view.
func (s screen) played(presses int) string {
	choice, _ := s.game.Play.LastChoice()
	last := s.game.Play.Last()
	var seen, drawnCard string
	if turned := last.Cards(engine.TurnedUp); len(turned) > 0 {
		seen = s.Say("status.turned_up", "cards", s.Cards(turned, mostNamed))
	} else if drawn := last.Cards(engine.Drawn); len(drawn) > 0 && !choice.IsReach() {
		drawnCard = s.Card(drawn[len(drawn)-1])
		seen = s.Say("status.drew", "card", drawnCard)
	}
	onlyDrew := choice.IsDraw() && drawnCard != ""
	switch {
	case s.game.Crew != nil && onlyDrew:
		return s.Say("shared.drew", "name", s.name(s.game.Who(s.game.LastAuthor())), "card", drawnCard)
	case s.game.Crew != nil:
		return sentences(s.Say("shared.played", "name", s.name(s.game.Who(s.game.LastAuthor())), "move", s.Move(choice)), seen)
	case presses > 1 && onlyDrew:
		return sentences(s.Count("status.played_count", presses), seen)
	case presses > 1:
		return sentences(s.Count("status.played_many", presses, "move", s.Move(choice)), seen)
	case onlyDrew:
		return seen
	}
	return sentences(s.Say("status.played", "move", s.Move(choice)), seen)
}

func (s screen) wentHome(cards []engine.Card) string {
	if len(cards) == 0 {
		return ""
	}
	return words.Capital(s.Say("status.went_home", "cards", s.Cards(cards, mostNamed)))
}

func (s screen) stopped(moved play.Moved) string {
	if moved.Stopped == nil {
		return ""
	}
	text, _ := s.Explain(moved.Stopped)
	return "⚠️ " + text
}

func (s screen) verdict() string {
	a := s.advice
	switch {
	case a.Verdict == solver.Winnable && a.Move != nil:
		return s.Say("advice.hint", "move", s.Move(*a.Move))
	case a.Verdict == solver.Winnable:
		return s.Say("advice.winnable")
	case a.Verdict == solver.Undecided && a.Move == nil:
		return s.Say("advice.undecided")
	case a.Verdict == solver.Undecided && a.Back > 0:
		return s.Say("advice.guess_or_rewind", "move", s.Move(*a.Move))
	case a.Verdict == solver.Undecided:
		return s.Say("advice.guess", "move", s.Move(*a.Move))
	case s.game.Play.Presses() == 0:
		return sentences(s.Say("advice.lost_deal"), s.Say("status.deal_again"))
	case a.Judged:
		return s.Say("advice.lost")
	case a.Back > 0:
		return s.Count("advice.lost_rewind", a.Back)
	}
	return sentences(s.Say("advice.lost_no_way"), s.Say("status.deal_again"))
}

// question asks before moves are thrown away.
func (s screen) question(action play.Action) string {
	g := s.game
	switch {
	case action.Kind == play.Restart && !g.Assisted && g.Play.WouldPeek(0):
		return sentences(s.Count("ask.restart", len(g.Play.Moves())), s.Say("ask.restart_peeks"))
	case action.Kind == play.Restart:
		return s.Count("ask.restart", len(g.Play.Moves()))
	case !g.Deadline.IsZero():
		return s.Say("ask.give_up")
	}
	question := s.Say("ask.new_deal")
	if action.Deal != 0 {
		question = s.Say("ask.numbered_deal", "number", strconv.Itoa(action.Deal))
	}
	if action.Kind == play.GiveUp {
		question = s.Say("ask.give_up_game")
	}
	if len(g.Entries) == 0 {
		return question
	}
	return sentences(question, s.Say("ask.counts_as_loss"))
}

func (s screen) proposal(action play.Action, by storage.Person) string {
	name, what := s.name(by), s.actionName(action.Kind)
	if by.User == s.game.User {
		return s.Say("shared.host_asks", "name", name, "action", what)
	}
	return s.Say("shared.asks", "name", name, "action", what)
}

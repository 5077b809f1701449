package view

import (
	"slices"
	"strconv"
	"time"

	"solitaire/bot/discord"
	"solitaire/bot/play"
	"solitaire/engine"
	"solitaire/engine/solver"
	"solitaire/render"
	"solitaire/storage"
)

// Board is a game to be shown, with what surrounds it.
type Board struct {
	play.Outcome
	Player storage.Person
	Thumb  Thumb
	Note   string // small print

	// For a daily or a challenge:
	Closes    time.Time
	Today     play.Day
	Standings *storage.Standings // once it is over, where there are any
	Yesterday bool               // yesterday's attempt can still be finished
}

// screen is a Board with what its text, picture and controls all need.
type screen struct {
	View
	Board
	game    *play.Game
	cards   engine.Board
	choices []engine.Choice
	advice  play.Advice
	prefix  string // of the controls' ids
}

func (v View) screenOf(b Board) screen {
	g := b.Game
	position := g.Play.Position()
	return screen{v, b, g, g.Play.Board(), position.Choices(), g.Advice(), prefixOf(g.Target())}
}

// Playing makes the message that shows a game.
func (v View) Playing(b Board) discord.Message {
	s := v.screenOf(b)
	head, print := lines(s.headline(), s.status()), s.smallPrint()
	text := lines(append([]string{head}, print...)...)
	if s.game.Over() {
		text = s.withEnding(text)
	}
	inText := func() string {
		if s.game.Over() {
			return text
		}
		// A long board in words may leave room only for the last lines of small print.
		board := v.textBoard(s.cards)
		return fit(len(print), func(rows int) string {
			return lines(slices.Concat([]string{head}, print[len(print)-rows:], []string{board})...)
		})
	}
	return v.illustrate(discord.Message{Content: text, Rows: s.controls()}, inText, func() discord.File { return v.picture(s.scene()) })
}

func (s screen) scene() render.Scene {
	scene := render.Scene{Board: s.cards, Last: s.game.Play.Last(), Hint: s.advice.Move, Colours: s.colours()}
	if s.cards.Won() {
		result := s.game.Result()
		scene.Banner, scene.Title = s.Say("picture.win"), s.GameName(s.game.Rules)
		scene.Caption = dotted(s.score(result), s.took(result))
		if result.Assisted {
			scene.Caption = dotted(s.score(result), s.Say("board.assisted"))
		}
	}
	return scene
}

func (v View) picture(scene render.Scene) discord.File {
	return discord.File{Name: "board.png", Description: v.altText(scene), Data: v.pictures.Board(scene)}
}

func (s screen) headline() string {
	g := s.game
	parts := []string{bold(s.GameName(g.Rules)), s.dealName(g)}
	if !g.Chosen {
		parts = append(parts, s.grade(g.Grade()))
	}
	if g.Crew == nil {
		parts = append(parts, s.name(s.Player))
	} else {
		parts = append(parts, s.Say("board.shared"))
	}
	parts = append(parts, s.Count("count.moves", len(g.Play.Moves())))
	if g.Assisted {
		parts = append(parts, s.Say("board.assisted"))
	}
	return dotted(parts...)
}

func (v View) grade(d solver.Difficulty) string { return v.Say("grade." + d.String()) }

func (v View) dealName(g *play.Game) string {
	switch {
	case g.Mode == storage.DailyAttempt:
		return v.Say("board.daily", "date", v.Date(g.Date.UTC()))
	case g.Mode == storage.ChallengeAttempt:
		return v.Say("board.challenge")
	case g.Mode == storage.Practice && g.Date != 0:
		return v.Say("board.practice_of", "date", v.Date(g.Date.UTC()))
	case g.Mode == storage.Practice:
		return v.Say("board.practice")
	}
	return v.Say("board.deal", "number", strconv.Itoa(g.Number))
}

// smallPrint stays the same throughout a game, so that the buttons keep their place.
func (s screen) smallPrint() (print []string) {
	g := s.game
	if g.First {
		print = append(print, s.Summary(g.Play.Rules))
	}
	if g.Repeat {
		print = append(print, s.Say("board.repeat"))
	}
	if g.Crew != nil && !g.Over() {
		print = append(print, s.Say("shared.terms", "host", s.name(g.Who(g.User))))
	}
	if _, closed := s.Event.(play.Closed); !s.Closes.IsZero() && !g.Over() && !closed {
		print = append(print, s.terms())
	}
	if _, stale := s.Event.(play.Stale); stale {
		print = append(print, s.Say("board.stale"))
	}
	if s.Note != "" {
		print = append(print, s.Note)
	}
	for i := range print {
		print[i] = small(print[i])
	}
	return print
}

func (s screen) terms() string {
	par, closes := s.Number(s.game.Par), relative(s.Closes)
	if s.game.Play.Rules.HidesCards() {
		return s.Say("board.terms_hidden", "par", par, "closes", closes)
	}
	return s.Say("board.terms", "par", par, "closes", closes)
}

func (v View) took(r storage.Result) string { return v.Duration(r.Ended.Sub(r.Started)) }

func (v View) score(r storage.Result) string {
	if r.Par == 0 {
		return v.Count("count.moves", r.Moves)
	}
	return dotted(v.Count("count.moves", r.Moves), v.Say("board.par", "par", v.Number(r.Par)))
}

// NotYours answers a press on somebody else's board.
func (v View) NotYours(owner storage.Person, rules engine.Rules) discord.Message {
	return discord.Message{
		Content: v.Say("board.not_yours", "name", v.name(owner), "together", v.command("together")),
		Rows:    []discord.Row{row(v.playButton(rules), v.dailyButton(rules))},
	}
}

// Beaten tells a player who changed a shared board just before their press.
func (v View) Beaten(g *play.Game) discord.Message {
	name := v.name(g.Who(g.Crew.Actor))
	if last, moved := g.Play.LastChoice(); moved && g.ActorMoved() {
		return Text(v.Say("shared.beaten_by_move", "name", name, "move", v.Move(last)))
	}
	return Text(v.Say("shared.beaten", "name", name))
}

package view

import (
	"strconv"

	"solitaire/bot/discord"
	"solitaire/bot/play"
	"solitaire/engine"
	"solitaire/engine/solver"
	"solitaire/render"
	"solitaire/storage"
)

// Review shows how a finished game went and, as far as that is proved, what lost it.
func (v View) Review(g *play.Game, turn solver.Turn) discord.Message {
	history := g.Play.History()
	review := render.Review{Words: v.label, Points: make([]render.Point, len(history))}
	for i := range history {
		review.Points[i] = render.Point{Move: len(g.Play.MovesUpTo(i)), Home: history[i].CardsHome()}
		if i <= turn.LastWinnable {
			review.Points[i].Verdict = render.Winnable
		} else if turn.FirstLost >= 0 && i >= turn.FirstLost {
			review.Points[i].Verdict = render.Unwinnable
		}
	}
	if at := turn.LastWinnable; at >= 0 && g.Outcome != storage.Won {
		review.Scene = &render.Scene{Board: g.Play.Rules.Board(history[at]), Colours: v.colours()}
		if len(turn.Better.Line) > 0 {
			review.Scene.Hint = new(history[at].Describe(turn.Better.Line[0]))
		}
		if turn.FirstLost == at+1 {
			review.Scene.Mistake = new(g.Play.FindTurn(at).Choice)
		}
	}
	lesson := v.lesson(g, turn, review)
	text := lines(v.reviewTitle(g), lesson)
	inText := func() string {
		if review.Scene == nil {
			return text
		}
		return lines(text, v.textBoard(review.Scene.Board))
	}
	return v.illustrate(discord.Message{Content: text, Rows: v.reviewRows(g, -1, 0)}, inText, func() discord.File {
		return discord.File{Name: "review.png", Description: v.Say("alt.review"), Data: v.pictures.Review(review)}
	})
}

func (v View) reviewTitle(g *play.Game) string {
	return dotted(bold(v.Say("button.review")), v.GameName(g.Rules), v.dealName(g))
}

func (v View) lesson(g *play.Game, turn solver.Turn, review render.Review) string {
	r := g.Result()
	// after numbers the first move made from a position, and by the last one before it.
	after := func(position int) string { return v.Number(review.Points[position].Move + 1) }
	by := func(position int) string { return v.Number(review.Points[position].Move) }
	var better string
	if review.Scene != nil && review.Scene.Hint != nil {
		better = v.Say("review.better", "number", after(turn.LastWinnable), "move", v.Move(*review.Scene.Hint))
	}
	switch {
	case r.Outcome == storage.Won:
		return sentences(v.Count("review.won", r.Moves), v.againstPar(r))
	case turn.FirstLost == 0:
		return v.Say("review.lost_deal")
	case turn.LastWinnable == g.Play.Presses():
		return sentences(v.Say("review.still_winnable"), better)
	case turn.LastWinnable < 0 && turn.FirstLost < 0:
		return v.Say("review.unknown")
	case turn.LastWinnable < 0:
		return v.Say("review.lost_by", "number", by(turn.FirstLost))
	case turn.FirstLost < 0:
		return sentences(v.Say("review.winnable_until", "number", after(turn.LastWinnable)), better)
	case review.Scene.Mistake != nil:
		return sentences(v.Say("review.mistake", "number", by(turn.FirstLost), "move", v.Move(*review.Scene.Mistake)), better)
	}
	return sentences(v.Say("review.range", "first", after(turn.LastWinnable), "last", by(turn.FirstLost)), better)
}

// ParStep shows the par line after some of its presses, with the next one marked.
func (v View) ParStep(g *play.Game, step int) discord.Message {
	at, next, length := g.ParLine(step)
	step = at.Presses()
	status := v.Count("review.par_end", len(at.Moves()))
	if next != nil {
		status = v.Say("review.par_step", "step", v.Number(step+1), "steps", v.Number(length), "move", v.Move(*next))
	}
	scene := render.Scene{Board: at.Board(), Hint: next, Colours: v.colours(), Banner: v.Say("picture.solved"), Title: v.GameName(g.Rules)}
	text := lines(v.reviewTitle(g), status)
	inText := func() string { return lines(text, v.textBoard(scene.Board)) }
	return v.illustrate(discord.Message{Content: text, Rows: v.reviewRows(g, step, length)}, inText, func() discord.File { return v.picture(scene) })
}

// reviewRows has the same shape on the overview, step -1, and at every step.
func (v View) reviewRows(g *play.Game, step, length int) []discord.Row {
	id := Short(g.ID)
	to := func(target int, label string) discord.Button {
		return discord.Button{ID: ID(ReviewID, id, Short(target+1), strconv.Itoa(target-step)), Label: label}
	}
	back, on := to(step-1, v.Say("button.previous")), to(step+1, v.Say("button.next"))
	on.Style, on.Disabled = discord.Blue, len(g.Solution) == 0 || step == length
	if step < 0 {
		back.ID, back.Disabled, on.Label = ID(ReviewID, id, "x"), true, v.Say("button.par_line")
	}
	replay := discord.Button{ID: ID(ReplayID, id), Label: v.Say("button.replay"), Disabled: g.Play.Presses() == 0}
	again := discord.Button{ID: ID(AgainID, id), Label: v.Say("button.again")}
	// Dealing again is not in the last row, where the thumb that opened this may be.
	return []discord.Row{row(replay, again), row(back, on)}
}

// Replay shows a finished game as an animation.
func (v View) Replay(g *play.Game) discord.Message {
	return discord.Message{
		Content:  dotted(bold(v.Say("button.replay")), v.GameName(g.Rules), v.dealName(g), v.Count("count.moves", len(g.Play.Moves()))),
		File:     &discord.File{Name: "replay.gif", Description: v.Say("alt.replay"), Data: v.pictures.Replay(v.Frames(g.Play))},
		Fallback: func() string { return v.Say("privacy.no_files") },
	}
}

// Frames returns a scene for the deal and one for each press.
func (v View) Frames(game *engine.Game) []render.Scene {
	scenes := []render.Scene{{Board: game.Rules.Board(game.Rules.Deal(game.Deck)), Colours: v.colours()}}
	for _, turn := range game.Replay() {
		scenes = append(scenes, render.Scene{
			Board: game.Rules.Board(turn.After), Last: turn.Trace, Colours: v.colours(),
			Banner: v.Say("picture.solved"), Title: v.GameName(game.Rules.Key),
		})
	}
	return scenes
}

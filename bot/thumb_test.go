package bot

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"solitaire/bot/discordtest"
	"solitaire/engine"
)

func confirms(label string) bool { return strings.HasPrefix(label, "Yes, ") }

func isAnswer(label string) bool {
	return confirms(label) || label == "Keep playing" || label == "Cancel" || strings.HasPrefix(label, "Rewind")
}

func leaves(label string) bool {
	return slices.Contains([]string{"New deal", "Restart", "Give up", "Close the board", "Try this deal", "Same deal again"}, label) ||
		strings.HasPrefix(label, "Start today's")
}

func rowOf(m discordtest.Message, label string) int {
	return slices.IndexFunc(m.Rows, func(row discordtest.Row) bool {
		return slices.Contains(labels(discordtest.Message{Rows: []discordtest.Row{row}}), label)
	})
}

// taps presses, and checks what a second tap would find: in the same row counted
// from the top, and counted from the bottom, which is what stays in place at the
// end of a chat. A menu is safe, since a tap only opens it.
func (p *person) taps(names ...string) *person {
	p.w.t.Helper()
	for _, label := range names {
		before := p.shown()
		after, at := p.press(label).shown(), rowOf(before, label)
		under := []int{at + len(after.Rows) - len(before.Rows)}
		if p.Updated {
			under = append(under, at)
		}
		for _, i := range under {
			if i < 0 || i >= len(after.Rows) {
				continue
			}
			for _, button := range after.Rows[i].Buttons {
				stays := slices.ContainsFunc(before.Rows[at].Buttons, func(b discordtest.Button) bool { return b.CustomID == button.CustomID })
				answered := isAnswer(label) && before.Rows[at].Menu == nil
				if !button.Disabled && !stays && (answered || confirms(button.Label) || leaves(button.Label)) {
					p.w.t.Fatalf("a second tap on %q would find %q on:\n%s", label, button.Label, after.Content)
				}
			}
		}
	}
	return p
}

func TestASecondTapNeverFindsAnythingThatDestroys(t *testing.T) {
	w, random := newWorld(t), rand.New(rand.NewPCG(3, 4))
	guild := w.AddGuild()
	for i, rules := range engine.Games() {
		p := w.newcomer(w.AddChannel(guild)).run("settings", "board:text")
		command := []string{"play", "daily", "together"}[i%3]
		p.run(command, "game:"+rules.Key)
		for range 60 {
			options := slices.DeleteFunc(labels(p.shown()), func(label string) bool {
				button, _ := p.shown().Button(label)
				return button.Disabled || label == "Replay"
			})
			// Moves are many, so the rest get a second chance.
			label := options[random.IntN(len(options))]
			if strings.Contains(label, "→") {
				label = options[random.IntN(len(options))]
			}
			if p.taps(label); len(p.shown().Rows) < 3 && !strings.Contains(p.reads(), "Review") {
				p.run("play", "game:"+rules.Key)
			}
		}
	}
}

func TestASecondTapAtTheEndOfAGame(t *testing.T) {
	w := newWorld(t)
	guild := w.AddGuild()
	for _, rules := range engine.Games() {
		p := w.newcomer(guild).run("settings", "board:text").run("play", "game:"+rules.Key)
		_, line := winOf(rules, p.game().Deal)
		for p.run("move", "moves:"+engine.Notation(line[:len(line)-1])); !p.hasWon(); {
			p.taps(p.taps("Hint").green())
		}
		p.taps("Review", "Par line", "Next", "Previous", "Same deal again")
	}

	p := w.newcomer(guild)
	var line []engine.Move
	for len(line) == 0 || !line[len(line)-1].IsDraw() {
		_, line = winOf(engine.Assembly(), p.run("play", "game:assembly", "difficulty:easy").press("New deal").game().Deal)
	}
	before := p.run("move", "moves:"+engine.Notation(line[:len(line)-1])).shown()
	p.taps("Draw").sees("You won").pressOn(before, "Draw").sees("You won").doesNotSee("out of date")

	p.run("play", "game:assembly", "deal:2").run("move", "moves:"+strings.Repeat("d ", 48)).taps("Hint")
	all := labels(p.shown())
	p.taps(all[slices.IndexFunc(all, isAnswer)]).sees("Rewound")
	p.run("daily").taps("Give up", "Keep playing", "Give up", "Yes, give up")
}

func TestASecondTapConfirmsNoDeletion(t *testing.T) {
	w := newWorld(t)
	admin := w.admin(w.AddGuild())
	admin.run("privacy").taps("Delete my data", "Cancel").run("privacy").taps("Delete my data", "Yes, delete everything")
	admin.run("server reset").taps("Yes, reset the stats")
}

func TestOnlyTheSamePressAgainIsADoubleTap(t *testing.T) {
	w := newWorld(t)
	p := w.newcomer(w.AddGuild()).run("play", "game:assembly", "deal:1").press("Draw")
	above := p.shown()
	p.run("move", "moves:d").pressOn(above, "Undo").sees("2 moves", "out of date")
	above = p.shown()
	p.press("Draw").pressOn(above, "Undo").sees("3 moves", "out of date").pressOn(above, "Draw").doesNotSee("out of date")
}

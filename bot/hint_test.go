package bot

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"solitaire/bot/play"
	"solitaire/engine"
)

func (p *person) followHints(between func()) {
	p.w.t.Helper()
	for presses := 0; !p.hasWon(); presses++ {
		if presses > 200 {
			p.w.t.Fatal("the hints go in circles")
		}
		p.press(p.press("Hint").sees("Hint: ").green())
		between()
	}
}

func TestHintsWinAcrossRestarts(t *testing.T) {
	w := newWorld(t)
	p := w.newcomer(w.AddGuild())
	for _, rules := range engine.Games() {
		presses := 0
		p.run("play", "game:"+rules.Key).sees("This deal can be won").doesNotSee("assisted").followHints(func() {
			if presses++; presses == 5 {
				w.restart()
			}
		})
		p.sees("assisted", "Par, the solver's line, is")
	}
}

func TestAScreenReaderNeedsOnlyTextAndLabels(t *testing.T) {
	w := newWorld(t)
	p := w.newcomer(w.AddGuild()).run("settings").press("Words, for screen readers").sees("Board: Words")
	// Off the stored line, so that the hints come from a search.
	p.run("play", "deal:9").run("move", "moves:"+strings.Join(strings.Fields(knownWin("streets", 9))[:40], " "))
	p.sees("Pile 8: ", " of hearts").followHints(func() {
		if m := p.shown(); len(m.Attachments) > 0 || strings.ContainsAny(m.Content+fmt.Sprint(labels(m)), "♣♦♥♠→") {
			t.Fatalf("symbols or a picture on:\n%s\n%q", m.Content, labels(m))
		}
	})
}

func TestALostGameRewindsToAWinnableOne(t *testing.T) {
	w := newWorld(t)
	p := w.newcomer(w.AddGuild()).run("play", "game:assembly", "deal:2").run("move", "moves:"+strings.Repeat("d ", 48))
	p.press("Hint").sees("This position is lost.")
	w.restart()
	all := labels(p.shown())
	rewind := all[slices.IndexFunc(all, func(label string) bool { return strings.HasPrefix(label, "Rewind ") })]
	var back int
	must(fmt.Sscanf(rewind, "Rewind %d", &back))
	if back < 1 || back >= 48 {
		t.Fatalf("offered %q, though the first draw does no harm", rewind)
	}
	p.press(rewind).sees(fmt.Sprint(48-back, " move"), fmt.Sprint("Rewound ", back, " move")).followHints(func() {})
}

func TestAnUnwinnableDealIsDealtAndOwnedUpTo(t *testing.T) {
	w := newWorld(t)
	p := w.newcomer(w.AddGuild()).run("play", "deal:1").doesNotSee("can be won").press("Hint").sees("This deal cannot be won")
	if got := fmt.Sprint(labels(p.shown())); strings.Contains(got, "Rewind") {
		t.Errorf("offers %s", got)
	}
}

func TestLimitsRefuseOnePlayerAndNoOther(t *testing.T) {
	w := newWorld(t, func(c *Config) { c.Play.PressesPerMinute, c.Play.SearchesPerMinute = 20, 2 })
	guild := w.AddGuild()
	p := w.newcomer(guild).run("play", "game:assembly", "deal:1").press("New deal")
	board := p.shown()
	p.press("New deal").privately(true).sees("a lot of hints, deals and replays")
	for range 17 {
		p.pressOn(board, "Draw")
	}
	p.pressOn(board, "Draw").privately(true).sees("faster than I allow")
	w.newcomer(guild).run("play").sees("0 moves")
	w.advance(3 * time.Second)
	p.pressOn(board, "Draw").sees("1 move")
}

func TestAGameHoldsOnlySoManyMoves(t *testing.T) {
	w := newWorld(t)
	p := w.newcomer(w.AddGuild()).run("play", "game:assembly", "deal:2").run("move", "moves:2-3")
	for range 5 {
		p.run("move", "moves:"+strings.Repeat("3-2 2-3 ", play.MaxTyped/8))
	}
	board := p.sees("5,000 moves", "at most").shown()
	p.press("Draw").privately(true).sees("at most").pressOn(board, "Undo").sees("4,999 moves")
}

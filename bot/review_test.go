package bot

import (
	"bytes"
	"fmt"
	"image/gif"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"solitaire/engine"
	"solitaire/engine/solver"
)

func TestAReviewNamesTheMoveThatLostAndABetterOne(t *testing.T) {
	w := newWorld(t)
	p := w.newcomer(w.AddGuild()).run("review").sees("no finished game")
	p.run("play", "game:assembly", "deal:2").run("move", "moves:"+strings.Repeat("d ", 48)).run("review").sees("not over yet")
	p.run("play", "game:assembly").press("New deal", "Yes, new deal").sees("</review:").run("review").privately(true).sees("deal 2", "leads to a win")
	claim := regexp.MustCompile(`Move (\d+), Draw, lost it`).FindStringSubmatch(p.reads())
	if claim == nil || p.shown().Attachments[0].Filename != "review.png" {
		t.Fatal(p.reads())
	}
	game, search := engine.NewGame(engine.Assembly(), engine.NumberedDeck(2)), solver.New(64<<20)
	for range must(strconv.Atoi(claim[1])) - 1 {
		check(game.Play(engine.Draw()))
	}
	before := search.Judge(t.Context(), game.Position()).Verdict
	check(game.Play(engine.Draw()))
	if after := search.Judge(t.Context(), game.Position()).Verdict; before != solver.Winnable || after != solver.Unwinnable {
		t.Errorf("move %s led from %v to %v", claim[1], before, after)
	}

	review := p.shown()
	p.press("Par line").sees("press 1 of").press("Next").sees("press 2 of").press("Previous", "Previous").sees("lost it")
	replay := must(gif.DecodeAll(bytes.NewReader(p.press("Replay").privately(true).shown().Attachments[0].Data)))
	if len(replay.Image) != 49 {
		t.Errorf("48 presses have %d frames", len(replay.Image))
	}
	p.pressOn(review, "Same deal again").sees("deal 2 ", "0 moves")
}

func TestAReviewBlamesNoMoveForADealThatWasLost(t *testing.T) {
	w := newWorld(t)
	p := w.newcomer(w.AddGuild()).run("play", "deal:1")
	p.press(p.firstMove(), "New deal", "Yes, new deal").run("review").sees("could not be won, whatever")
}

func TestOnlookersCanTryAFinishedDealButNotReviewIt(t *testing.T) {
	w := newWorld(t)
	owner := w.newcomer(w.AddGuild())
	win := owner.run("play", "deal:4").typeWin().shown()
	other := w.newcomer(owner.Place).pressOn(win, "Review").privately(true).sees("no finished game")
	other.pressOn(win, "Try this deal").sees("deal 4 ", other.name(), "0 moves")
	loss := owner.run("play", "deal:8").press(owner.firstMove(), "Give up").sees("count as a loss").taps("Yes, give up").sees("You gave up").shown()
	other.pressOn(loss, "Try this deal").sees("deal 8 ")
	if private := owner.run("play", "deal:7", "private:true").typeWin().shown(); strings.Contains(fmt.Sprint(labels(private)), "Try") {
		t.Error("a private game offers itself to onlookers")
	}
}

func TestCanIStillWinGivesOnlyTheVerdict(t *testing.T) {
	w := newWorld(t)
	p := w.newcomer(w.AddGuild()).run("play", "game:assembly", "deal:2").press("Can I still win?").sees("Yes, this can", "assisted").doesNotSee("Hint:")
	p.run("move", "moves:"+strings.Repeat("d ", 48)).press("Can I still win?").sees("No, this position is lost")
	if offered := fmt.Sprint(labels(p.shown())); strings.Contains(offered, "Rewind") {
		t.Errorf("offers %s", offered)
	}
	p.press("Hint").sees("Rewind goes back")
}

func TestAWinByHintsNeverSaysThatNoLineWasFound(t *testing.T) {
	w := newWorld(t)
	p := w.newcomer(w.AddGuild()).run("settings", "board:text").run("play", "game:assembly", "deal:67")
	p.followHints(func() {})
	p.sees("Par, the solver's line, is")
}

func TestReplay_CountsAgainstTheAllowanceOfSearches(t *testing.T) {
	w := newWorld(t, func(c *Config) { c.Play.SearchesPerMinute = 2 })
	review := w.newcomer(w.AddGuild()).run("play", "deal:4").typeWin().press("Review")
	overview := review.shown()
	review.pressOn(overview, "Replay").sees("Replay").pressOn(overview, "Replay").sees("Wait a few seconds")
}

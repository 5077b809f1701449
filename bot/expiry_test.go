package bot

import (
	"strings"
	"testing"
	"time"

	"solitaire/bot/play"
	"solitaire/engine"
)

const day = 24 * time.Hour

func TestFinishedGamesGoAfterThirtyDaysAndTheirResultsStay(t *testing.T) {
	w := newWorld(t)
	p := w.newcomer(w.AddGuild()).run("play", "game:assembly", "deal:1").press("Draw")
	open := p.shown()
	hidden := p.run("play", "game:freecell", "private:true").typeWin().shown()
	win := p.run("play", "deal:4").typeWin().shown()
	w.advance(play.KeptDays*day - time.Second)
	w.chores()
	p.pressOn(win, "Review").sees("Won in")
	w.advance(time.Second)
	w.chores()
	p.pressOn(win, "Review").sees("no finished game").run("stats").sees("1 won").pressOn(open, "Draw").sees("2 moves")
	p.pressOn(win, "New deal").privately(false).sees("Streets and Alleys", "0 moves")
	p.pressOn(hidden, "New deal").privately(true).sees("FreeCell", "0 moves")
}

func TestAnOldSharedBoardLeadsToTheChannelsOwn(t *testing.T) {
	w := newWorld(t)
	p := w.newcomer(w.AddGuild()).run("play", "game:assembly", "deal:1")
	old := p.run("together", "game:assembly").shown()
	p.run("together", "game:freecell")
	w.chores()
	p.pressOn(old, "Draw").sees("FreeCell", "shared board")
}

func TestAPlayerWhoNeverReturnsIsForgotten(t *testing.T) {
	w := newWorld(t)
	gone := w.newcomer(w.AddGuild()).run("settings", "board:text").winDaily(engine.Streets())
	regular := w.newcomer(gone.Place).winDaily(engine.Streets())
	w.advance(play.IdleDays * day)
	w.chores()
	regular.run("leaderboard", "period:all").sees("2 players")
	w.advance(day)
	w.chores()
	regular.run("leaderboard", "period:all").sees("1 player").doesNotSee(gone.name())
	if left := must(w.store.About(t.Context(), gone.id())); len(left.Players)+len(left.Visits)+len(left.Results)+len(left.Markers) > 0 {
		t.Errorf("still stored: %+v", left)
	}
	w.assertLogged(`inactive players" players=1`)
}

func TestASharedBoardIsExportedAndForgetsOnePlayer(t *testing.T) {
	w := newWorld(t)
	ann := w.newcomer(w.AddGuild())
	bob, board := w.newcomer(ann.Place), ann.run("together", "game:assembly").shown()
	ann.on(board, "Draw")
	data := string(bob.on(board, "Draw").run("privacy").press("Export my data").shown().Attachments[0].Data)
	if !strings.Contains(strings.Join(strings.Fields(data), ""), `"ownPresses":[2]`) || strings.Contains(data, ann.User.ID.String()) {
		t.Errorf("exported %s", data)
	}
	bob.run("privacy").press("Delete my data", "Yes, delete everything")
	ann.run("together").sees("2 moves", "a former player drew").doesNotSee(bob.name())
}

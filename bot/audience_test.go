package bot

import (
	"testing"

	"solitaire/bot/discordtest"
)

func TestABarePlayResumesTheLastGameAsPrivatelyAsItIs(t *testing.T) {
	w := newWorld(t)
	p := w.newcomer(w.AddGuild()).run("play", "game:assembly", "private:true").press("Draw")
	p.run("play").privately(true).sees("Assembly", "1 move").run("daily").run("play").privately(true).sees("daily for")
	if seen := w.newcomer(p.Place).Messages(); len(seen) > 0 {
		t.Errorf("others see %+v", seen)
	}
}

func TestAnOldBoardMakesItsGameTheOneThatMovesGoTo(t *testing.T) {
	w := newWorld(t)
	p := w.newcomer(w.AddGuild())
	old := p.run("play", "game:assembly", "deal:1").shown()
	p.run("move", "moves:d").run("play", "deal:7").pressOn(old, "Draw").sees("out of date").run("move", "moves:d").sees("Assembly", "2 moves")
}

func TestTheWishForPrivacyIsForTheNextGameOnly(t *testing.T) {
	w := newWorld(t)
	p := w.newcomer(w.AddGuild()).run("play", "game:assembly", "deal:1", "private:true").press("Draw")
	p.run("play", "game:assembly", "deal:5", "private:false").privately(true).press("Yes, new deal").privately(false).sees("deal 5 ").press("Draw")
	p.run("play", "game:assembly", "deal:6", "private:true").privately(true).press("Keep playing").privately(false).run("move", "moves:d").privately(false)

	win := p.run("play", "deal:4", "private:true").typeWin().shown()
	p.run("play", "deal:7").privately(false).pressOn(win, "New deal").privately(false).sees("deal 7 ")
}

func TestANewBoardRetiresTheOneBefore(t *testing.T) {
	w := newWorld(t)
	p := w.newcomer(w.AddGuild()).run("play", "game:assembly", "deal:1").press("Draw").run("move", "moves:d").run("play").run("move", "moves:d")
	live := func() (boards []discordtest.ID) {
		for _, m := range p.Messages() {
			if len(m.Rows) > 0 {
				boards = append(boards, m.ID)
			}
		}
		return boards
	}
	w.eventually("one live board", func() bool { return len(live()) == 1 && live()[0] == p.shown().ID })
	p.run("play", "game:assembly", "deal:2").press("Yes, new deal").run("play", "game:assembly", "deal:3").run("move", "moves:d")
	w.eventually("one live board after new deals", func() bool { return len(live()) == 1 && live()[0] == p.shown().ID })

	win := p.run("play", "game:assembly", "deal:2").press("Yes, new deal").typeWin().shown()
	p.run("play").run("move", "moves:d")
	w.eventually("a win beside the live board", func() bool { return len(live()) == 2 && live()[0] == win.ID })
}

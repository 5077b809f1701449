package bot

import (
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"solitaire/bot/discordtest"
	"solitaire/bot/play"
	"solitaire/engine"
)

// on presses a shared board as it is now.
func (p *person) on(board discordtest.Message, label string) *person {
	p.w.t.Helper()
	return p.looksAt(board).press(label)
}

func TestASharedBoardIsWonInTurnsAndStaysOffTheTables(t *testing.T) {
	w, voice := newWorld(t), english()
	for _, place := range []discordtest.Place{w.AddGuild(), w.GroupDM()} {
		crew := []*person{w.newcomer(place), w.newcomer(place)}
		board := crew[0].run("together", "game:freecell").privately(false).sees("shared board", "Host: "+crew[0].name()).shown()
		record := crew[0].game()
		game := engine.NewGame(engine.FreeCell(), must(engine.DecodeDeck(record.Cards)))
		moves := [2]int{}
		for i, move := range must(engine.DecodeMoves(record.Solution)) {
			position, before := game.Position(), len(game.Moves())
			check(game.Press(move))
			moves[i%2] += len(game.Moves()) - before
			if i == 9 {
				w.restart()
			}
			// Typed, since the line may use an empty pile other than the one on offer.
			board = crew[i%2].run("together").run("move", "moves:"+move.String()).privately(false).shown()
			if !game.Won() {
				crew[i%2].sees(crew[i%2].name() + " played " + voice.Move(position.Describe(move)))
			}
		}
		for i, p := range crew {
			p.looksAt(board).sees("Won together", fmt.Sprintf("**%s** · %d moves", p.name(), moves[i])).run("stats").sees("no games yet")
			p.run("review").sees("Won in")
		}
		crew[1].run("privacy").press("Delete my data", "Yes, delete everything")
		crew[0].pressOn(board, "Review").sees("Won in").run("together").sees("FreeCell", "0 moves")
	}
}

func TestNobodyMovesTwiceRunningWhileAnotherIsActive(t *testing.T) {
	w := newWorld(t)
	ann := w.newcomer(w.AddGuild())
	bob, board := w.newcomer(ann.Place), ann.run("together", "game:assembly").shown()
	ann.on(board, "Draw").on(board, "Draw").sees("2 moves")
	bob.on(board, "Draw").on(board, "Draw").privately(true).sees("somebody else have a turn")
	bob.run("move", "moves:d").sees("somebody else have a turn")
	w.advance(play.TurnWait)
	board = bob.run("move", "moves:d d").sees("4 moves", "stopped at move 2").shown()
	w.advance(2 * time.Minute)
	bob.on(board, "Draw").on(board, "Draw").sees("6 moves")
}

func TestSomeActionsNeedTheHostOrASecondPlayer(t *testing.T) {
	w := newWorld(t)
	host := w.newcomer(w.AddGuild())
	ann, bob, board := w.newcomer(host.Place), w.newcomer(host.Place), host.run("together", "game:assembly").shown()
	ann.on(board, "Draw").on(board, "Undo").sees("0 moves")
	bob.on(board, "Draw")
	ann.on(board, "Undo").sees("1 move", "asks for **Undo**").on(board, "Yes, go ahead").privately(true).sees("has to agree")
	bob.on(board, "Keep playing").sees("1 move").doesNotSee("asks for")
	ann.on(board, "Hint").doesNotSee("Hint: ")
	bob.on(board, "Yes, go ahead").sees("Hint: ")
	host.on(board, "Restart").sees("1 move", "the host, asks").on(board, "Yes, go ahead").sees("0 moves")

	ann.on(board, "Draw").on(board, "New deal").sees("1 move")
	host.on(board, "Yes, go ahead").sees("0 moves", "Host: "+host.name())
	w.advance(10 * time.Minute)
	ann.on(board, "Hint").sees("Hint: ", "Host: "+ann.name())
	admin := w.admin(host.Place)
	admin.on(board, "Close the board").on(board, "Yes, go ahead").sees("board is closed")

	elsewhere := ann.at(w.AddChannel(host.Place)).run("together").sees("Streets and Alleys")
	elsewhere.press(elsewhere.firstMove()).runThen("together", "game:tommy").sees("in use")
}

// runThen runs a command whose answer is followed by a private message, and looks at that.
func (p *person) runThen(command string, options ...string) *person {
	answer := p.run(command, options...).shown()
	then, err := p.WaitFor(p.w.t.Context(), func(m discordtest.Message) bool { return m.Private && m.ID > answer.ID })
	return p.got(discordtest.Reply{Message: then}, err)
}

func TestTwentyPressingAtOncePlayOneMoveAndAreAllAnswered(t *testing.T) {
	w := newWorld(t)
	guild := w.AddGuild()
	crowd := make([]*person, 20)
	for i := range crowd {
		crowd[i] = w.newcomer(guild).run("settings", "board:text")
	}
	board := crowd[0].run("together", "game:assembly").shown()
	for round := 1; round <= 10; round++ {
		w.advance(play.TurnWait)
		board = crowd[0].looksAt(board).shown()
		var pressing sync.WaitGroup
		for _, p := range crowd {
			pressing.Go(func() { p.pressOn(board, "Draw") })
		}
		pressing.Wait()
		var winners []*person
		for _, p := range crowd {
			if p.Updated {
				winners = append(winners, p)
			}
		}
		if len(winners) != 1 || len(winners[0].game().Crew.Authors) != round {
			t.Fatalf("round %d had %d winners", round, len(winners))
		}
		for _, p := range crowd {
			if told := winners[0].name() + " got there first with Draw"; !p.Updated && !strings.Contains(p.privately(true).reads(), told) {
				t.Fatalf("a player was told: %s", p.reads())
			}
		}
	}
}

func TestASharedBoardWhoseUpdateWasLostCatchesUp(t *testing.T) {
	w := newWorld(t)
	ann := w.newcomer(w.GroupDM())
	stale := ann.run("together", "game:assembly").shown()
	ann.run("move", "moves:d")
	w.advance(time.Minute)
	late := w.newcomer(ann.Place).pressOn(stale, "Draw").sees("1 move")
	late.Reply.Message = must(late.WaitFor(t.Context(), func(m discordtest.Message) bool { return m.Private }))
	late.sees("got there first")
}

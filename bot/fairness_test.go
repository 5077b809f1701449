package bot

import (
	"strings"
	"testing"
	"time"

	"solitaire/bot/discordtest"
	"solitaire/engine"
)

// zonedGuilds makes a server in each zone, and waits until the zones have taken
// over. It is then noon in UTC on Wednesday 10 March.
func (w *world) zonedGuilds(zones ...string) (places []discordtest.Place) {
	for _, zone := range zones {
		places = append(places, w.AddGuild())
		w.admin(places[len(places)-1]).run("server timezone", "zone:"+zone).sees("becomes")
	}
	w.advance(48 * time.Hour)
	return places
}

func TestADailyOpenedInADMLastsTheWholeDayInLosAngeles(t *testing.T) {
	w := newWorld(t)
	p := w.newcomer(w.zonedGuilds("Los Angeles")[0])
	dm := p.at(w.DM(p.User)).run("daily").sees("Wed 10 Mar")
	p.run("daily").sees("Wed 10 Mar")

	w.advance(14*time.Hour + time.Minute) // 18:01 in Los Angeles
	w.chores()
	dm.press(dm.firstMove()).sees("closed here", "0 moves").run("move", "moves:1-2").sees("closed here")
	dm.run("review").sees("not over yet")
	p.typeWin().run("leaderboard").sees("**1.** "+p.name(), "👑")
	dm.run("stats").sees("1 played · 0 won")
}

func TestADailyThatClosedInSydneyIsOpenInLosAngeles(t *testing.T) {
	w := newWorld(t)
	places := w.zonedGuilds("Sydney", "Los Angeles")
	p := w.newcomer(places[0]).run("daily").sees("Wed 10 Mar")
	w.advance(8 * time.Hour)
	w.chores()
	p.at(places[1]).run("daily").sees("Wed 10 Mar", "closes").typeWin().run("stats").sees("1 played · 1 won")
	p.run("leaderboard", "period:yesterday").sees("0 cards home").doesNotSee("👑")
}

// No chores run here: the late win must not count even if nothing noticed the deadline.
func TestALateWinElsewhereTakesNoCrown(t *testing.T) {
	w := newWorld(t)
	places := w.zonedGuilds("UTC-12", "Accra")
	cheat := w.newcomer(places[0]).run("daily").sees("Wed 10 Mar")
	cheat.at(places[1]).run("daily").sees("Wed 10 Mar")
	honest := w.newcomer(places[1]).run("daily").press("Hint").typeWin()

	w.advance(25 * time.Hour)
	cheat.typeWin().sees("**1.** " + cheat.name())
	honest.run("leaderboard", "period:yesterday").sees("**1.** "+honest.name(), "**2.** "+cheat.name()+" · 0 cards home")
	cheat.at(places[1]).pressOn(cheat.at(places[1]).run("daily", "date:yesterday").shown(), "Share").sees("got 0 of 52")
}

func TestAnAttemptEndsAtTheLastDeadlineAndThenBecomesPractice(t *testing.T) {
	w := newWorld(t)
	p := w.newcomer(w.AddGuild())
	board := p.run("daily").shown()
	w.advance(26*time.Hour - time.Second)
	p.pressOn(board, "Hint").sees("closed here").doesNotSee("Hint:").run("review").sees("not over yet")
	other := w.newcomer(p.Place).run("daily", "date:2027-03-08").sees("can still be played for rank")

	w.advance(time.Second)
	p.pressOn(board, "Hint").sees("Time ran out").run("review").sees("could still be won").press("Same deal again").sees("practice of Mon 8 Mar")
	for _, typed := range []string{"2027/3/8", "8 mar", "March 8", "Yesterday", "2027-03-08 · Mon 8 Mar"} {
		other.run("daily", "date:"+typed).privately(true).sees("practice of Mon 8 Mar")
	}
	other.typeWin().run("stats").sees("no games yet").run("leaderboard", "period:wins").sees("0 players")
	other.run("daily", "date:8/3").sees("don't understand").run("daily", "date:2027-03-10").sees("no daily for that date")
	other.run("daily", "date:2020-01-01").sees("no daily for that date")
}

func TestYesterdaysAttemptIsOfferedBeforeTodaysIsDealt(t *testing.T) {
	w := newWorld(t)
	p := w.newcomer(w.AddGuild()).run("daily", "game:assembly")
	both := w.newcomer(p.Place).run("daily", "game:assembly").run("daily", "game:freecell")
	w.advance(13 * time.Hour)
	p.run("daily").sees("still open:** Assembly").press("Finish yesterday's").sees("Mon 8 Mar").doesNotSee("next deal").typeWin()
	both.run("daily").sees("Assembly and FreeCell").press("FreeCell").sees("FreeCell", "Mon 8 Mar")
	p.run("leaderboard").sees("Tue 9 Mar", "0 players").run("daily").sees("Tue 9 Mar", "0 moves")
}

func TestWinningTodaysWhileYesterdaysIsOpenKeepsTheStreak(t *testing.T) {
	w := newWorld(t)
	p := w.newcomer(w.AddGuild())
	for range 3 {
		p.winDaily(engine.Streets())
		w.advance(24 * time.Hour)
	}
	p.run("daily")
	w.advance(13 * time.Hour)
	p.run("daily").press("Start today's Streets and Alleys").typeWin().press("Share").sees("4-day streak")
	p.run("stats").sees("daily streak 4", "4-day streak")
	p.run("daily").press("Standings").run("daily", "date:yesterday").typeWin().run("stats").sees("daily streak 5", "5-day streak")
}

func TestAGameThatAddsNothingIsNoLossAfterAReset(t *testing.T) {
	w := newWorld(t)
	p := w.admin(w.AddGuild()).run("play", "deal:4").typeWin().run("play", "deal:4").sees("adds nothing").press("A♦ → home")
	board := p.shown()
	p.run("server reset").press("Yes, reset the stats")
	p.pressOn(board, "New deal").doesNotSee("loss").press("Yes, new deal").run("stats").sees("no games yet")
}

func TestAResultIsSharedOnceInEachPlaceWithATrueStrip(t *testing.T) {
	w := newWorld(t)
	p := w.newcomer(w.AddGuild()).run("daily")
	_, line := w.dailyWin(engine.Streets(), w.today())
	ended := p.run("move", "moves:"+engine.Notation(line[:len(line)-1])).press("Restart", "Yes, restart", "Give up", "Yes, give up").shown()
	if text := p.press("Share").privately(false).doesNotSee("got 0 ").reads(); strings.Contains(text, strings.Repeat("⬛", 10)) {
		t.Errorf("the strip says that no card was home:\n%s", text)
	}
	p.pressOn(ended, "Share").privately(true).sees("already shared")
	p.at(w.GroupDM()).run("daily").press("Share").privately(false)
}

func TestTheWordsAreTrueAfterModeration(t *testing.T) {
	w := newWorld(t)
	admin := w.admin(w.AddGuild())
	stranger := w.newcomer(admin.Place)
	admin.run("server remove", "player:"+stranger.User.ID.String()).sees(stranger.name()).press("Yes, remove them").sees("has no results")
	admin.winDaily(engine.Streets()).run("server reset").press("Yes, reset the stats").run("leaderboard").doesNotSee("Be the first")
	stranger.run("leaderboard").sees("Be the first")
}

func TestAZoneThatCouldBeSeveralIsAskedAbout(t *testing.T) {
	w := newWorld(t)
	admin := w.admin(w.AddGuild()).run("server timezone", "zone:San Juan").sees("Which time zone")
	admin.press("America/Puerto_Rico").sees("where it is now 08:00")
	admin.run("server timezone", "zone:MST").sees("Denver").press("America/Phoenix").sees("Phoenix")
	admin.run("server timezone", "zone:UTC+5:30").sees("where it is now 17:30")
}

func TestWhatHappensToADailyElsewhereCostsNoPress(t *testing.T) {
	w := newWorld(t)
	p := w.newcomer(w.zonedGuilds("Los Angeles")[0]).run("daily", "game:assembly")
	p.at(w.DM(p.User)).run("daily", "game:assembly")
	p.press("Draw").sees("1 move")
	w.advance(15 * time.Hour)
	p.press("Draw").sees("2 moves")
}

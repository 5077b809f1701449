package bot

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"solitaire/bot/discordtest"
	"solitaire/bot/play"
	"solitaire/engine"
	"solitaire/storage"
)

func TestTheDailyIsOnePrivateAttemptEverywhere(t *testing.T) {
	w := newWorld(t)
	here, there, elsewhere := w.AddGuild(), w.AddGuild(), w.AddGuild()
	p := w.newcomer(here).run("play", "game:assembly", "deal:1").press("Draw")
	midnight := time.Date(2027, 3, 9, 0, 0, 0, 0, time.UTC)
	p.run("daily", "game:assembly").privately(true).sees("daily for Mon 8 Mar · easy", fmt.Sprint(midnight.Add(play.Grace).Unix())).doesNotSee("· deal")
	fresh := p.shown().Attachments[0].Description
	if other := w.newcomer(there).run("daily", "game:assembly").shown().Attachments[0].Description; other != fresh {
		t.Errorf("two players got different deals:\n%s\n%s", fresh, other)
	}

	p.run("move", "moves:d d").privately(true).sees("daily for", "2 moves")
	away := p.at(there).run("daily", "game:assembly").sees("2 moves").doesNotSee("· assisted").press("Undo").sees("· assisted")
	old := away.shown()
	away.press("Give up").sees("no second attempt").press("Yes, give up").sees("You gave up", "**1.** "+p.name())
	away.pressOn(old, "Draw").sees("You gave up").run("move", "moves:d").sees("game is over")
	p.run("play", "game:assembly").sees("deal 1 ", "1 move")
	p.run("daily", "game:assembly").sees("You gave up").run("move", "moves:d").sees("deal 1 ", "2 moves")

	p.run("leaderboard", "game:assembly").sees("1 player", "home")
	p.at(elsewhere).run("leaderboard", "game:assembly").sees("0 players").run("stats").sees("no games yet").doesNotSee("played")
	p.at(w.DM(p.User)).run("daily", "game:assembly").sees("You gave up").run("leaderboard").privately(true).sees("belong to servers")
}

func TestUndoIsFreeInStreetsAndSharingSpoilsNothing(t *testing.T) {
	w := newWorld(t)
	p := w.newcomer(w.AddGuild()).run("daily")
	p.press(p.firstMove(), "Undo").winDaily(engine.Streets()).doesNotSee("assisted")
	w.advance(24 * time.Hour)
	shared := p.winDaily(engine.Streets()).press("Share").privately(false).sees("par ", "2-day streak", "🟩").shown()
	if strings.ContainsAny(shared.Content, "♣♦♥♠") || len(shared.Attachments) > 0 {
		t.Errorf("the share shows cards: %s", shared.Content)
	}
	w.newcomer(p.Place).pressOn(shared, "Today's daily").privately(true).sees("daily for Tue 9 Mar", "0 moves")
}

func TestADailyEndsTwoHoursAfterItsMidnight(t *testing.T) {
	w := newWorld(t)
	guild := w.AddGuild()
	early, late := w.newcomer(guild).run("daily", "game:assembly"), w.newcomer(guild).run("daily", "game:assembly")
	absent := w.newcomer(guild).run("daily")
	w.advance(14*time.Hour - time.Second)
	early.run("daily", "game:assembly").sees("still open").press("Finish yesterday's")
	_, line := w.dailyWin(engine.Assembly(), storage.DateOf(w.now())-1)
	early.run("move", "moves:"+engine.Notation(line)).sees("Mon 8 Mar", "You won", "A new daily is waiting")
	w.advance(time.Second)
	late.press("Draw").sees("closed here", "0 moves")
	absent.run("stats").sees("Lost: 8 Mar")
}

func TestANewZoneWaitsForTheRolloverAndBringsNoDateBack(t *testing.T) {
	w := newWorld(t)
	admin := w.admin(w.AddGuild())
	admin.run("server timezone", "zone:Atlantis").sees("don't know").run("server timezone", "zone:utc-12").sees("Time zone: UTC, where it is now 12:00", "becomes UTC\\-12")
	for _, step := range []struct {
		hours      time.Duration
		date, zone string
	}{
		{11, "8 Mar", ""}, {1, "9 Mar", ""}, {6, "9 Mar", "kiritimati"}, {29, "9 Mar", ""}, {1, "11 Mar", ""}, {21, "11 Mar", ""}, {1, "12 Mar", ""},
	} {
		w.advance(step.hours * time.Hour)
		if step.zone != "" {
			admin.run("server timezone", "zone:"+step.zone)
		}
		admin.run("leaderboard").sees(" " + step.date)
	}
	if zones := must(admin.Autocomplete(t.Context(), "server timezone", "zone", "new y")); zones[0].Value != "America/New_York" {
		t.Errorf("suggested %v", zones)
	}
	if zones := must(admin.Autocomplete(t.Context(), "server timezone", "zone", "UTC+5:30")); zones[0].Value != "UTC+5:30" {
		t.Errorf("suggested %v", zones)
	}
}

func TestLeaderboardPages(t *testing.T) {
	w := newWorld(t)
	guild := w.AddGuild()
	for range 11 {
		w.newcomer(guild).winDaily(engine.Streets())
	}
	last := w.newcomer(guild).run("daily").press("Give up", "Yes, give up")
	first := last.run("leaderboard").sees("12 players", "Page 1 of 2", "…\n**12.** "+last.name()).shown()
	if last.press("Next").sees("Page 2 of 2", "**1.** ").doesNotSee("…"); !last.Updated {
		t.Error("the page did not turn in place")
	}
	w.newcomer(guild).pressOn(first, "Next").privately(true).sees("not on this table").press("Previous").sees("Page 1 of 2").
		press("This week").sees("week of Mon 8 Mar", "15 points")
}

func TestModerationTouchesOneServerAndGivesNoNewAttempt(t *testing.T) {
	w := newWorld(t)
	here, there := w.AddGuild(), w.AddGuild()
	admin, cheat, honest := w.admin(here), w.newcomer(here).winDaily(engine.Streets()), w.newcomer(here).winDaily(engine.Streets())
	cheat.at(there).run("daily")

	cheat.IgnoreCommandPermissions = true
	cheat.run("server reset").sees("Manage Server").run("server timezone", "zone:Paris").sees("Manage Server")
	admin.run("server remove", fmt.Sprint("player:", cheat.id())).press("Yes, remove them")
	cheat.run("daily").sees("You won")
	admin.run("leaderboard", "period:all").sees("1 player", honest.name()).run("stats").sees("This server: 1 player, 1 game")

	admin.run("server reset").press("Cancel").run("leaderboard").sees("1 player")
	admin.run("server reset").press("Yes, reset the stats")
	honest.run("daily").sees("You won").run("leaderboard", "period:wins").sees("0 players")
	cheat.at(there).run("leaderboard").sees("1 player", cheat.name())
}

func TestPrivacyExportsAndDeletes(t *testing.T) {
	w := newWorld(t)
	p := w.newcomer(w.AddGuild()).winDaily(engine.Streets()).run("daily", "game:assembly").press("Draw")
	data := p.run("privacy").privately(true).press("Export my data").privately(true).shown().Attachments[0].Data
	var export struct {
		User    string
		Games   []map[string]json.RawMessage
		Results []storage.Result
	}
	check(json.Unmarshal(data, &export))
	if export.User != p.User.ID.String() || len(export.Results) != 2 || !strings.Contains(string(data), `"moves": "d"`) ||
		export.Games[0]["cards"] != nil || export.Games[0]["solution"] != nil {
		t.Errorf("exported %s", data)
	}

	p.run("privacy").press("Delete my data").sees("marker").press("Yes, delete everything").sees("deleted", "marker")
	p.run("leaderboard", "period:all").sees("0 players").run("stats").doesNotSee("played")
	w.chores()
	p.run("daily").sees("had your attempt").at(w.DM(p.User)).run("daily", "game:assembly").sees("had your attempt")
	w.advance(12 * time.Hour)
	p.run("daily").sees("0 moves")
}

func TestAServersDataStaysWhileTheBotIsThereOrAnybodyPlays(t *testing.T) {
	w := newWorld(t)
	removed, removedWhileDown, back, outage, neverJoined := w.AddGuild(), w.AddGuild(), w.AddGuild(), w.AddGuild(), w.AddForeignGuild()
	stillUsed := w.AddGuild()
	p := w.newcomer(removed)
	kept := map[discordtest.Place]bool{removed: false, removedWhileDown: false, back: true, outage: true, neverJoined: false, stillUsed: true}
	for place := range kept {
		p.at(place).run("play", "game:assembly", "deal:1").press("Draw")
	}
	w.Outage(outage)
	w.RemoveBot(stillUsed)
	w.RemoveBot(back)
	w.RemoveBot(removed)
	p.run("help") // which the gateway delivers after those events
	w.chores()
	w.stop()
	w.RemoveBot(removedWhileDown)
	w.AddBot(back)
	w.start()
	w.chores()

	w.advance(30 * 24 * time.Hour)
	w.chores()
	if w.server(removed).Used == 0 {
		t.Error("a server went before its thirty days were over")
	}
	p.at(stillUsed).run("stats").sees("1 played")
	w.advance(12 * time.Hour)
	w.chores()
	for place, want := range kept {
		stats, game := p.at(place).run("stats").reads(), p.at(place).run("move", "moves:d").shown().Content
		if strings.Contains(stats, "1 played") != want || strings.Contains(game, "2 moves") != want {
			t.Errorf("kept should be %v, but:\n%s\n%s", want, stats, game)
		}
	}
}

type withoutStandings struct{ storage.Store }

func (withoutStandings) Standings(context.Context, storage.ID, storage.Leaderboard, storage.ID, int, int) (storage.Standings, error) {
	return storage.Standings{}, storage.ErrUnavailable
}

func TestAWinIsShownThoughItsStandingsCannotBeRead(t *testing.T) {
	w := newWorld(t, func(c *Config) { c.Play.Store = withoutStandings{c.Play.Store} })
	w.newcomer(w.AddGuild()).winDaily(engine.Assembly()).doesNotSee("**1.**")
}

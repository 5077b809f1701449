package bot

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"solitaire/bot/discordtest"
	"solitaire/engine"
)

// posts returns the messages that nobody asked for and that contain some text.
func (p *person) posts(containing string) []discordtest.Message {
	return slices.DeleteFunc(p.Messages(), func(m discordtest.Message) bool { return m.User != 0 || !strings.Contains(m.Content, containing) })
}

// findsTable looks at the one table for a date.
func (p *person) findsTable(date string) *person {
	p.w.t.Helper()
	found := p.posts("Daily solitaire · " + date)
	if len(found) != 1 || len(found[0].Pings) > 0 {
		p.w.t.Fatalf("the tables for %s are %+v", date, found)
	}
	return p.looksAt(found[0])
}

func (w *world) guildWithTable() *person {
	admin := w.admin(w.AddGuild())
	return admin.run("server recap", "channel:"+admin.Place.Channel.String()).sees("Today's table is now in", "From tomorrow")
}

func TestTheTableFollowsTheDayAndCarriesYesterday(t *testing.T) {
	w := newWorld(t)
	admin := w.guildWithTable()
	table := admin.findsTable("Mon 8 Mar").sees("**Streets and Alleys** · nobody yet", "**Assembly** · nobody yet").doesNotSee("FreeCell").shown()
	p := w.newcomer(admin.Place).pressOn(table, "Play Streets and Alleys").privately(true)
	other := w.newcomer(admin.Place).pressOn(table, "FreeCell")
	w.eventually("the menu's reset", func() bool { return admin.looksAt(table).shown().Edits == 1 })
	w.chores()
	w.chores()
	if admin.findsTable("Mon 8 Mar").sees("⏳ "+p.name(), "**FreeCell** · 1 player", other.name()).doesNotSee("<@"); admin.shown().Edits != 2 {
		t.Errorf("edited %d times for one change", admin.shown().Edits-1)
	}

	w.SetNick(admin.Place, p.User, "# <@1> `new`")
	p.typeWin()
	w.restart()
	w.chores()
	admin.findsTable("Mon 8 Mar").sees("**1.** \\# \\<@\u200b1\\> \\`new\\`", "👑").press("Standings").privately(true).sees("1 player")

	w.advance(21*time.Hour - time.Second)
	if w.chores(); len(admin.posts("Tue 9 Mar")) > 0 {
		t.Error("the table came before nine")
	}
	w.advance(time.Second)
	w.chores()
	admin.findsTable("Tue 9 Mar").sees("Yesterday · Mon 8 Mar", "👑", "1-day streak", other.name()+" · 0 cards home")

	p.run("privacy").press("Delete my data", "Yes, delete everything")
	w.chores()
	admin.findsTable("Tue 9 Mar").doesNotSee("`new")
	w.advance(24 * time.Hour)
	if w.chores(); len(admin.posts("Wed 10 Mar")) > 0 {
		t.Error("a table was posted though nobody has played for two days")
	}
}

func TestTheTableAppearsOnceWhateverDiscordDoes(t *testing.T) {
	w := newWorld(t)
	admin := w.guildWithTable()
	for _, c := range []struct {
		date  string
		fault discordtest.Fault
	}{
		{"Tue 9 Mar", discordtest.Fault{Status: 502, AfterEffect: true}},
		{"Wed 10 Mar", discordtest.Fault{Status: 502}},
		{"Thu 11 Mar", discordtest.Fault{Status: 403, Code: 40333}},
		{"Fri 12 Mar", discordtest.Fault{Status: 400, Code: 50035}},
	} {
		admin.winDaily(engine.Streets())
		w.advance(24 * time.Hour)
		w.SetFault(func(r discordtest.Request) discordtest.Fault {
			if r.Route == discordtest.RouteChannelMessages {
				return c.fault
			}
			return discordtest.Fault{}
		})
		w.choresWithin(300 * time.Millisecond)
		w.SetFault(nil)
		w.restart()
		w.chores()
		w.chores()
		admin.findsTable(c.date)
	}
}

func TestADeletedTableIsPostedAgainOnce(t *testing.T) {
	w := newWorld(t)
	admin := w.guildWithTable()
	for _, want := range []int{1, 0} {
		w.DeleteMessage(admin.findsTable("Mon 8 Mar").shown().ID)
		w.newcomer(admin.Place).run("daily")
		w.chores()
		if w.chores(); len(admin.posts("Mon 8 Mar")) != want {
			t.Fatalf("%d tables, want %d", len(admin.posts("Mon 8 Mar")), want)
		}
	}
}

func TestAChannelThatRefusesIsReportedToAdmins(t *testing.T) {
	w := newWorld(t)
	admin := w.guildWithTable()
	closed := w.AddChannel(admin.Place)
	w.DenyChannel(closed)
	admin.run("server recap", "channel:"+closed.Channel.String()).sees("cannot post").run("server settings").sees(admin.Place.Channel.String())

	admin.winDaily(engine.Streets())
	w.DenyChannel(admin.Place)
	w.advance(24 * time.Hour)
	w.chores()
	admin.run("server settings").sees("table is off").run("daily").sees("table is off")
	w.newcomer(admin.Place).run("daily").doesNotSee("table")

	botless := w.admin(w.AddBotlessGuild())
	botless.run("server recap", "channel:"+botless.Place.Channel.String()).sees("only as a member")
}

func TestRemindersNameOnlyThoseWhoAskedAndStopWhenIgnored(t *testing.T) {
	w := newWorld(t)
	admin := w.guildWithTable()
	table := admin.findsTable("Mon 8 Mar").shown()
	keen, idle := w.newcomer(admin.Place).pressOn(table, "Remind me"), w.newcomer(admin.Place).pressOn(table, "Remind me").pressOn(table, "Remind me")
	w.newcomer(admin.Place).pressOn(table, "Remind me").press("Stop reminding me").sees("will not remind")
	w.newcomer(admin.Place).pressOn(table, "Remind me").run("privacy").press("Delete my data", "Yes, delete everything")

	var pinged []string
	for day := range 5 {
		if day != 3 {
			keen.at(w.DM(keen.User)).run("daily", "game:assembly")
		}
		w.chores()
		w.advance(6 * time.Hour)
		w.chores()
		w.restart()
		w.chores()
		w.advance(18 * time.Hour)
	}
	for _, m := range admin.posts("reminder") {
		pinged = append(pinged, m.Notified...)
	}
	mention := func(p *person) string { return fmt.Sprintf("<@%d>", p.id()) }
	if want := []string{mention(idle), mention(idle), mention(idle), mention(keen)}; !slices.Equal(pinged, want) {
		t.Errorf("pinged %v, want %v", pinged, want)
	}
}

func TestTheWeeksAndTheMonthsWinnersAreAnnounced(t *testing.T) {
	w := newWorld(t)
	admin := w.guildWithTable().winDaily(engine.Assembly())
	w.advance(7 * 24 * time.Hour)
	w.chores()
	admin.findsTable("Mon 15 Mar").sees("🏆 **Assembly** · week of Mon 8 Mar · " + admin.name() + " · 15 points")
	admin.run("leaderboard").press("Last week").sees("week of Mon 8 Mar", "0 players").press("Assembly").sees("week of Mon 8 Mar", "15 points")
	w.advance(17 * 24 * time.Hour)
	w.chores()
	admin.findsTable("Thu 1 Apr").sees("🏆 **Assembly** · March 2027")
	admin.run("leaderboard", "game:assembly", "period:last-month", "private:true").privately(true).sees("March 2027", "15 points")
	admin.press("Most wins").sees("Most wins in all games", "1 win").press("FreeCell").sees("wins in this game", "0 players")
}

func TestAnAdminChoosesTheFeaturedGamesAndPrivateBoards(t *testing.T) {
	w := newWorld(t)
	admin := w.guildWithTable()
	admin.run("server games").press("Klondike", "✓ Streets and Alleys", "✓ Assembly", "✓ Klondike").sees("Featured dailies: Klondike\n")
	w.chores()
	admin.findsTable("Mon 8 Mar").sees("Klondike").doesNotSee("Assembly")
	p := w.newcomer(admin.Place).run("daily").sees("Klondike")

	admin.run("server boards", "private:true").sees("New boards are private")
	p.run("play", "game:streets").privately(true).run("play", "game:assembly", "private:false").privately(false)
}

func TestATableWhoseFirstPostWentUnansweredCatchesUp(t *testing.T) {
	w := newWorld(t)
	admin := w.guildWithTable().winDaily(engine.Assembly())
	w.advance(24 * time.Hour)
	w.choresKilledAfter(discordtest.RouteChannelMessages, w.bot.doChores)
	admin.findsTable("Tue 9 Mar")
	early := w.newcomer(admin.Place).run("daily")
	w.chores()
	w.chores()
	admin.findsTable("Tue 9 Mar").sees(early.name())
}

func TestStoppingAReminderStoresNothing(t *testing.T) {
	w := newWorld(t)
	admin := w.guildWithTable()
	p := w.newcomer(admin.Place)
	confirmation := p.pressOn(admin.findsTable("Mon 8 Mar").shown(), "Remind me").shown()
	p.run("privacy").press("Delete my data", "Yes, delete everything").pressOn(confirmation, "Stop reminding me").sees("will not remind")
	if stored := must(w.store.About(t.Context(), p.id())); len(stored.Players)+len(stored.Visits) > 0 {
		t.Errorf("stored %+v", stored)
	}
}

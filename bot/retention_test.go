package bot

import (
	"bytes"
	"context"
	"math/rand/v2"
	"os"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"solitaire/bot/discordtest"
	"solitaire/bot/play"
	"solitaire/engine"
	"solitaire/storage"
)

func (w *world) assertLogged(text string) {
	w.t.Helper()
	w.mu.Lock()
	defer w.mu.Unlock()
	if !strings.Contains(w.logs.String(), text) {
		w.t.Errorf("the log lacks %q", text)
	}
}

func TestClock_OneWrongSourceDeletesAndEndsNothing(t *testing.T) {
	var wallOffset atomic.Int64
	var w *world
	w = newStoppedWorld(t, time.Date(2027, 3, 8, 12, 0, 0, 0, time.UTC), discordtest.Options{NoRateLimits: true}, func(c *Config) {
		c.Discord.WallClock = func() time.Time { return w.now().Add(time.Duration(wallOffset.Load())) }
	})
	w.start()
	user := w.newcomer(w.AddForeignGuild()).winDaily(engine.Streets()).run("daily", "game:assembly")
	w.chores()

	random := rand.New(rand.NewPCG(20, 2))
	for range 12 {
		offset := []time.Duration{15 * time.Hour, 40 * day, 1100 * day, -1100 * day}[random.IntN(4)]
		wallOffset.Store(0)
		w.SetFault(nil)
		if random.IntN(2) == 0 {
			// A response from the previous step may be in flight, and its Date must not agree.
			wallOffset.Store(int64(offset + 2*time.Hour))
		} else {
			w.SetFault(func(discordtest.Request) discordtest.Fault { return discordtest.Fault{DateOffset: offset} })
		}
		if random.IntN(2) == 0 {
			w.restart()
		}
		w.chores()
		user.run("stats").sees("1 won")
		w.chores()
		user.run("daily", "game:assembly").sees("Mon 8 Mar").press("Draw")
		w.advance(time.Minute)
	}
}

func TestRetention_GivesAGracePeriodAfterAnOutage(t *testing.T) {
	w := newWorld(t)
	user := w.newcomer(w.AddForeignGuild()).winDaily(engine.Streets())
	board := user.run("together", "game:assembly").press("Draw").shown()
	unused := user.at(w.AddForeignGuild()).run("play", "deal:4").typeWin()
	w.chores()
	w.stop()
	w.advance(40 * day)
	w.start()
	w.chores()
	w.advance(14 * day)
	w.chores()
	if w.server(unused.Place).Used == 0 {
		t.Error("a guild was purged within the grace period")
	}
	user.pressOn(board, "Draw").sees("2 moves")

	w.advance(2 * day)
	w.chores()
	user.run("stats").sees("1 won")
	unused.run("stats").sees("no games yet")
	w.assertLogged("guild=" + unused.Place.Guild.String())
}

func TestRetention_CountsNoTimeWhileDisconnected(t *testing.T) {
	w := newWorld(t)
	user := w.newcomer(w.AddForeignGuild()).winDaily(engine.Streets())
	w.chores()
	w.QueueHandshakes(discordtest.LateReady)
	w.InvalidateSessions(false)
	w.eventually("the disconnection", func() bool { return !w.bot.conn.Connected() })
	w.advance(40 * day)
	w.chores()
	w.eventually("the reconnection", func() bool { w.EndGatewayOutage(); return w.bot.conn.Connected() })
	w.chores()
	user.run("stats").sees("1 won")
}

// A guild can be missing from the list for a while, as under the HTTP endpoint.
type staleMembership struct{ membership }

func (staleMembership) ListGuilds() []storage.ID { return nil }

func TestPurge_AsksDiscordFirst(t *testing.T) {
	w := newWorld(t)
	user := w.newcomer(w.AddGuild()).winDaily(engine.Streets())
	runJobs := func() error {
		return w.bot.games.Chores(t.Context(), 100*day, herald{w.bot}, staleMembership{membership{w.bot.conn}})
	}
	w.advance(40 * day)
	w.countRequests(discordtest.RouteGuilds, discordtest.Fault{Status: 400})
	if runJobs() == nil {
		t.Error("a failed request was not reported")
	}
	w.SetFault(nil)
	check(runJobs())
	user.run("stats").sees("1 won")
}

func TestMembership_OutlastsACorruptGuildRecord(t *testing.T) {
	w := newWorld(t)
	admin := w.guildWithTable().winDaily(engine.Streets())
	w.stop()
	content := must(os.ReadFile(w.path))
	check(os.WriteFile(w.path, bytes.ReplaceAll(content, []byte("fmember"), []byte("fmembes")), 0o600))
	w.start()
	if w.server(admin.Place).Member {
		t.Fatal("the record survived")
	}
	w.advance(day)
	w.chores()
	admin.findsTable("Tue 9 Mar")
	w.advance(40 * day)
	w.chores()
	admin.run("stats").sees("1 won")
}

// unreliableStore fails to change guilds while isDown is set.
type unreliableStore struct {
	storage.Store
	isDown *atomic.Bool
}

func (s unreliableStore) ChangeServers(ctx context.Context, change func(*storage.Server), ids ...storage.ID) error {
	if s.isDown.Load() {
		return storage.ErrUnavailable
	}
	return s.Store.ChangeServers(ctx, change, ids...)
}

func TestMembership_NotesARemovalAfterAStoreOutage(t *testing.T) {
	var isDown atomic.Bool
	w := newWorld(t, func(c *Config) { c.Play.Store = unreliableStore{c.Play.Store, &isDown} })
	user := w.newcomer(w.AddGuild()).run("help")
	w.chores()
	isDown.Store(true)
	w.RemoveBot(user.Place)
	user.run("help") // which the gateway delivers after that event
	for _, expected := range []bool{true, false} {
		w.chores()
		if actual := w.server(user.Place).Member; actual != expected {
			t.Errorf("Member is %t, expected %t", actual, expected)
		}
		isDown.Store(false)
	}
}

func TestDeletion_LeavesNoTraceInAnInvitation(t *testing.T) {
	w := newWorld(t)
	host := w.newcomer(w.AddGuild())
	invitee := w.newcomer(host.Place).run("play", "deal:1")
	card := host.invites(invitee)
	w.eventually("the message's ID", func() bool {
		return must(w.store.OpenChallenges(t.Context(), host.id()))[0].Message != 0
	})
	invitee.run("privacy").press("Delete my data", "Yes, delete everything")
	w.chores()
	host.looksAt(card).doesNotSee(invitee.User.ID.String()).doesNotSee(invitee.name())
	if export := host.run("privacy").press("Export my data").shown().Attachments[0].Data; bytes.Contains(export, []byte(invitee.User.ID.String())) {
		t.Errorf("the host's export names the invitee: %s", export)
	}

	host.run("privacy").press("Delete my data", "Yes, delete everything")
	w.chores()
	host.looksAt(card).doesNotSee(host.name())
}

func TestStatsAndReset_OutlastAnotherPlayersCorruptGame(t *testing.T) {
	w := newWorld(t)
	admin := w.admin(w.AddGuild())
	for _, act := range []func(){
		func() { admin.run("stats").sees("no games yet") },
		func() { admin.run("server reset").press("Yes, reset the stats").doesNotSee("damaged") },
	} {
		game := w.newcomer(admin.Place).run("daily").game()
		game.Cards = game.Cards[1:]
		check(w.store.Save(t.Context(), storage.Change{Games: []*storage.Game{game}}))
		w.advance(game.Entries[0].Deadline.Sub(w.now()) + time.Minute)
		act()
		w.advance(play.Grace)
	}
	w.assertLogged("could not apply a game's deadline")
}

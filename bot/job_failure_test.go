package bot

import (
	"context"
	"sync/atomic"
	"testing"
	"time"

	"solitaire/bot/discord"
	"solitaire/bot/discordtest"
	"solitaire/engine"
	"solitaire/storage"
)

func TestChallengeMessage_IsNotRetriedAfterAPermanentError(t *testing.T) {
	w := newWorld(t)
	host := w.newcomer(w.AddGuild())
	host.pressThen(host.run("challenge").shown(), "Join")
	w.ArchiveThread(host.Place)
	editCount := w.countRequests(discordtest.RouteChannelMessage, discordtest.Fault{})
	for range 5 {
		w.advance(time.Minute)
		w.chores()
	}
	if editCount.Load() != 1 {
		t.Errorf("%d edits, expected 1", editCount.Load())
	}
}

func TestDailySummary_BacksOffAfterAPermanentError(t *testing.T) {
	w := newWorld(t)
	admin := w.guildWithTable().winDaily(engine.Streets())
	editCount := w.countRequests(discordtest.RouteChannelMessage, discordtest.Fault{Status: 400, Code: 50083})
	for range 60 {
		w.advance(time.Minute)
		w.chores()
	}
	if editCount.Load() > 7 {
		t.Errorf("%d edits in an hour", editCount.Load())
	}
	w.SetFault(nil)
	w.advance(time.Hour)
	w.chores()
	admin.findsTable("Mon 8 Mar").sees(admin.name())
}

func TestReminder_IsSentOnceAfterAnOutage(t *testing.T) {
	w := newWorld(t, func(c *Config) { c.Discord.Timing = discord.Timing{Deliver: 600 * time.Millisecond} })
	admin := w.guildWithTable()
	admin.findsTable("Mon 8 Mar").press("Remind me")
	w.advance(6 * time.Hour)
	w.countRequests(discordtest.RouteChannelMessages, discordtest.Fault{Status: 503})
	w.chores()
	w.SetFault(nil)
	for range 2 {
		w.advance(10 * time.Minute)
		w.chores()
	}
	if reminders := admin.posts("reminder"); len(reminders) != 1 || len(reminders[0].Notified) != 1 {
		t.Errorf("the reminders are %+v", reminders)
	}
}

func TestReminder_IsNotDelayedByTheSummarysBackoff(t *testing.T) {
	w := newWorld(t)
	admin := w.guildWithTable().winDaily(engine.Streets())
	w.newcomer(admin.Place).findsTable("Mon 8 Mar").press("Remind me")
	w.countRequests(discordtest.RouteChannelMessage, discordtest.Fault{Status: 400, Code: 50083})
	for range 36 {
		w.advance(10 * time.Minute)
		w.chores()
	}
	if reminders := admin.posts("reminder"); len(reminders) != 1 {
		t.Errorf("%d reminders at %v, expected 1", len(reminders), w.now())
	}
}

// faultyStore fails the calls that its fields name.
type faultyStore struct {
	storage.Store
	isFull         atomic.Bool
	corruptGameID  atomic.Uint64
	failingGuildID atomic.Uint64
}

func (s *faultyStore) install(c *Config) { s.Store, c.Play.Store = c.Play.Store, s }

func (s *faultyStore) ChangeBulletin(ctx context.Context, id storage.ID, change func(*storage.Bulletin)) (storage.Bulletin, error) {
	if s.isFull.Load() {
		return storage.Bulletin{}, storage.ErrUnavailable
	}
	return s.Store.ChangeBulletin(ctx, id, change)
}

func (s *faultyStore) Look(ctx context.Context, query storage.Query) (storage.Found, error) {
	found, err := s.Store.Look(ctx, query)
	if found.Game != nil && uint64(found.Game.ID) == s.corruptGameID.Load() {
		return storage.Found{}, storage.ErrDamaged
	}
	return found, err
}

func (s *faultyStore) PurgeServer(ctx context.Context, id storage.ID, usedBefore storage.Date) (bool, error) {
	if uint64(id) == s.failingGuildID.Load() {
		return false, storage.ErrDamaged
	}
	return s.Store.PurgeServer(ctx, id, usedBefore)
}

func TestReminder_IsSentOnceAfterAFullDisk(t *testing.T) {
	var store faultyStore
	w := newWorld(t, store.install)
	admin := w.guildWithTable()
	admin.findsTable("Mon 8 Mar").press("Remind me")
	w.advance(6 * time.Hour)
	for _, isFull := range []bool{true, true, true, false, false} {
		store.isFull.Store(isFull)
		w.chores()
		w.advance(10 * time.Minute)
	}
	if reminders := admin.posts("reminder"); len(reminders) != 1 {
		t.Errorf("%d reminders, expected 1", len(reminders))
	}
}

func TestReminder_OutlastsAGameThatCannotBeRead(t *testing.T) {
	var store faultyStore
	w := newWorld(t, store.install)
	admin := w.guildWithTable()
	other := w.newcomer(admin.Place)
	store.corruptGameID.Store(uint64(other.run("daily").game().ID))
	admin.findsTable("Mon 8 Mar").press("Remind me")
	other.findsTable("Mon 8 Mar").press("Remind me")
	w.advance(6 * time.Hour)
	w.chores()
	if reminders := admin.posts("reminder"); len(reminders) != 1 {
		t.Errorf("%d reminders, expected 1", len(reminders))
	}
	w.assertLogged("skipped a corrupt game")
}

func TestPurge_ContinuesAfterOneGuildFails(t *testing.T) {
	var store faultyStore
	w := newWorld(t, store.install)
	first, second := w.newcomer(w.AddForeignGuild()), w.newcomer(w.AddForeignGuild())
	first.run("play", "deal:1")
	second.run("play", "deal:1")
	store.failingGuildID.Store(uint64(w.server(first.Place).ID))
	for range 4 {
		w.advance(10 * day)
		w.chores()
	}
	if w.server(first.Place).Used == 0 || w.server(second.Place).Used != 0 {
		t.Errorf("the guilds are %+v and %+v", w.server(first.Place), w.server(second.Place))
	}
}

func TestJobs_WaitUntilTheMachinesClockIsCorrected(t *testing.T) {
	var wallOffset atomic.Int64
	var w *world
	w = newStoppedWorld(t, time.Date(2027, 3, 8, 12, 0, 0, 0, time.UTC), discordtest.Options{NoRateLimits: true}, func(c *Config) {
		c.Discord.WallClock = func() time.Time { return w.now().Add(time.Duration(wallOffset.Load())) }
	})
	w.start()
	admin := w.guildWithTable().winDaily(engine.Streets())
	wallOffset.Store(int64(3 * time.Hour))
	w.restart()
	w.advance(day)
	for _, step := range []struct {
		offset        time.Duration
		expectedCount int
	}{{3 * time.Hour, 0}, {0, 1}} {
		wallOffset.Store(int64(step.offset))
		w.chores()
		if actual := len(admin.posts("Tue 9 Mar")); actual != step.expectedCount {
			t.Errorf("%d summaries with the clock %v ahead, expected %d", actual, step.offset, step.expectedCount)
		}
	}
}

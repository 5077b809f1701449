package bot

import (
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"solitaire/bot/discord"
	"solitaire/bot/discordtest"
	"solitaire/engine"
)

// assertWithdrawn waits until the user's latest answer has been edited to say that nobody else saw it.
func (p *person) assertWithdrawn() {
	p.w.t.Helper()
	p.w.eventually("the explanation", func() bool { return strings.Contains(p.looksAt(p.shown()).reads(), "only to you") })
}

// countRequests counts the requests on route from now on, and gives each the fault.
func (w *world) countRequests(route discordtest.Route, fault discordtest.Fault) *atomic.Int64 {
	var count atomic.Int64
	w.SetFault(func(request discordtest.Request) discordtest.Fault {
		if request.Route != route {
			return discordtest.Fault{}
		}
		count.Add(1)
		return fault
	})
	return &count
}

// withoutDeferral keeps a slow deal from being deferred, since only a first response has files that Discord could refuse to show.
func withoutDeferral(c *Config) {
	c.Discord.Timing = discord.Timing{Defer: time.Minute, Answer: time.Minute}
}

func TestBoard_UpdatesInPlaceWhenForcedEphemeral(t *testing.T) {
	w := newWorld(t, withoutDeferral)
	inSlowmode, withoutFiles := w.newcomer(w.AddForeignGuild()), w.newcomer(w.AddForeignGuild())
	inSlowmode.IsInSlowmode, withoutFiles.CannotAttachFiles = true, true
	for _, user := range []*person{inSlowmode, withoutFiles} {
		user.run("play", "game:assembly", "deal:1").privately(true)
		user.press("Draw", "Draw", "Undo", "Hint", "Restart", "Yes, restart", "Draw", "Give up", "Keep playing", "New deal").sees("1 move")
		if messageCount := len(user.Messages()); messageCount != 1 {
			t.Errorf("%d messages, expected 1", messageCount)
		}
		board := user.shown()
		user.run("move", "moves:d")
		w.eventually("the earlier board's retirement", func() bool { return len(user.looksAt(board).shown().Rows) == 0 })
	}
}

func TestTogether_IsWithdrawnWhenForcedEphemeral(t *testing.T) {
	w := newWorld(t, withoutDeferral)
	restricted := w.newcomer(w.AddForeignGuild())
	restricted.CannotAttachFiles = true
	restricted.run("together", "game:assembly").assertWithdrawn()
	restricted.run("move", "moves:d").doesNotSee("shared board")

	other := w.newcomer(restricted.Place)
	board := other.run("together").privately(false).sees("Streets and Alleys", "Host: "+other.name()).shown()
	restricted.run("together").assertWithdrawn()
	restricted.run("together", "game:assembly").assertWithdrawn()
	w.advance(time.Minute)
	other.pressOn(board, "Hint").sees("Assembly")
	restricted.run("move", "moves:d").privately(true).sees("1 move")
	w.stop() // which waits for any retirement
	if len(other.looksAt(board).shown().Rows) == 0 {
		t.Error("a board that nobody else sees retired the public one")
	}
}

func TestChallengeAndShare_CanBeRepeatedAfterSlowmode(t *testing.T) {
	w := newWorld(t)
	host := w.newcomer(w.AddForeignGuild())
	opponent := w.newcomer(host.Place).run("play", "deal:1")
	win := host.winDaily(engine.Streets()).shown()
	host.IsInSlowmode = true
	host.Reply.Message = host.invites(opponent)
	host.assertWithdrawn()
	host.pressOn(win, "Share").assertWithdrawn()

	host.IsInSlowmode = false
	if card := host.invites(opponent); card.Private || len(card.Notified) != 1 {
		t.Errorf("the second invitation is %+v", card)
	}
	host.pressOn(win, "Share").privately(false)
}

func TestChallenge_PingsOnlyThoseWhoHaveUsedTheBot(t *testing.T) {
	w := newWorld(t)
	host := w.newcomer(w.AddGuild())
	stranger, player := w.newcomer(host.Place), w.newcomer(w.GroupDM()).run("play", "deal:1")
	if card := host.invites(stranger); len(card.Pings) > 0 || !strings.Contains(card.Content, stranger.name()) {
		t.Errorf("a stranger's invitation is %+v", card)
	}
	if card := host.invites(player); len(card.Notified) != 1 {
		t.Errorf("a player's invitation notified %v", card.Notified)
	}
}

func TestJoin_DoesNotWaitForTheEditOfAnOldCard(t *testing.T) {
	w := newWorldOn(t, discordtest.Options{LimitOldInteractionEdits: true})
	host := w.newcomer(w.AddForeignGuild())
	card := host.run("challenge", "game:assembly").shown()
	w.advance(2 * time.Hour)

	// No edit can land until every player has a board.
	allAnswered := make(chan struct{})
	var editCount atomic.Int64
	w.SetFault(func(request discordtest.Request) discordtest.Fault {
		if request.Route == discordtest.RouteOriginal {
			editCount.Add(1)
			<-allAnswered
		}
		return discordtest.Fault{}
	})
	players := []*person{host}
	for len(players) < 16 {
		players = append(players, w.newcomer(host.Place))
	}
	var joining sync.WaitGroup
	for _, player := range players {
		joining.Go(func() { player.pressOn(card, "Join").sees("0 moves") })
	}
	joining.Wait()
	close(allAnswered)

	w.eventually("16 players on the card", func() bool { return strings.Count(host.looksAt(card).reads(), "⏳") == 16 })
	if editCount.Load() > 8 {
		t.Errorf("%d edits for 16 joins, expected them to be coalesced", editCount.Load())
	}
}

func TestDailyMenu_AcceptsTheSameGameAgain(t *testing.T) {
	w := newWorld(t)
	admin := w.guildWithTable()
	summary := admin.findsTable("Mon 8 Mar").shown()
	admin.pressOn(summary, "FreeCell").sees("FreeCell")
	w.eventually("the menu's reset", func() bool { return admin.looksAt(summary).shown().Edits == 1 })
	admin.press("FreeCell").privately(true).sees("FreeCell")
}

func TestMove_DoesNotWaitForAFailingMenuReset(t *testing.T) {
	w := newWorld(t)
	owner := w.newcomer(w.AddGuild())
	board := owner.run("play", "game:assembly", "deal:1").press("Draw").shown()
	attemptCount := w.countRequests(discordtest.RouteOriginal, discordtest.Fault{Status: 503})
	w.newcomer(owner.Place).pressOn(board, "Restart").privately(true)
	w.eventually("an attempt at the reset", func() bool { return attemptCount.Load() > 0 })
	// A move that had to wait would be deferred, and its edit would meet the fault too.
	owner.pressOn(board, "Draw").sees("2 moves")
	w.SetFault(nil)
}

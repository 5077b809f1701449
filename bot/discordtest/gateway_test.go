package discordtest

import (
	"context"
	"errors"
	"fmt"
	"os"
	"testing"
	"time"

	"github.com/gorilla/websocket"
)

const briefly = 50 * time.Millisecond

func (l *link) expectSilence() {
	l.t.Helper()
	if f, err := l.read(briefly); !os.IsTimeout(err) {
		l.t.Fatalf("got op %d (%v), want silence", f.Op, err)
	}
}

func (r *rig) resumeFrom(session string, sequence int) *link {
	r.t.Helper()
	l := r.dial(resumePath)
	l.expect(opHello, "")
	l.write(`{"op":6,"d":{"token":%q,"session_id":%q,"seq":%d}}`, r.Token(), session, sequence)
	return l
}

func TestBadFramesCloseTheConnection(t *testing.T) {
	const identify = `{"op":2,"d":{"token":"t","properties":{"os":"x"},%s}}`
	for frame, code := range map[string]int{
		`{"op":99}`: 4001,
		`hello`:     4002,
		`{"op":1,"padding":"` + text(4096) + `"}`:          4002,
		`{"op":2,"d":{"token":"wrong"}}`:                   4004,
		fmt.Sprintf(identify, `"intents":0,"shard":[2,2]`): 4010,
		fmt.Sprintf(identify, `"intents":0`):               4011,
		fmt.Sprintf(identify, `"shard":[0,2]`):             4013,
		fmt.Sprintf(identify, `"intents":2`):               4014,
		fmt.Sprintf(identify, `"intents":256`):             4014,
		fmt.Sprintf(identify, `"intents":32768`):           4014,
	} {
		r := newRig(t, Options{Token: "t", Shards: 2})
		l := r.dial(connectPath)
		l.expect(opHello, "")
		l.write("%s", frame)
		l.expectClose(code)
		r.wantRefusals(1)
	}
}

func TestIdentifiesAreRationed(t *testing.T) {
	r := newRig(t, Options{Shards: 4, MaxConcurrency: 2, IdentifiesLeft: 3, IdentifyInterval: time.Hour})
	r.dial(connectPath).logIn(`"intents":0,"shard":[0,4]`)
	r.dial(connectPath).logIn(`"intents":0,"shard":[1,4]`)
	r.call("GET", "/gateway/bot", "").want(200, 0, `"shards":4`, `"remaining":1`, `"max_concurrency":2`)
	hasty := r.dial(connectPath)
	hasty.expect(opHello, "")
	hasty.identify(`"intents":0,"shard":[2,4]`)
	hasty.expect(opInvalidSession, "")
	r.dial(connectPath).logIn(`"intents":0,"shard":[0,4]`)
	hasty.identify(`"intents":0,"shard":[0,4]`)
	hasty.expectClose(4004)
	r.wantRefusals(2)
	r.call("GET", "/gateway/bot", "").want(401, 0)

	r = newGame(t, Options{StrictIdentify: true, IdentifyInterval: time.Hour})
	again := r.dial(connectPath)
	again.expect(opHello, "")
	again.identify(`"intents":0`)
	again.expect(opInvalidSession, "")
}

func TestEventsGoToTheirShard(t *testing.T) {
	r := newRig(t, Options{Shards: 2, MaxConcurrency: 2})
	r.call("PUT", commandsPath, testCommands).want(200, 0)
	user, guilds := r.NewUser("Player 1"), []Place{r.AddGuild(), r.AddGuild()}
	shards := []*link{r.dial(connectPath), r.dial(connectPath)}
	for i, l := range shards {
		l.logIn(fmt.Sprintf(`"intents":1,"shard":[%d,2]`, i))
		l.expect(opDispatch, "GUILD_CREATE")
	}
	for _, place := range append(guilds, r.DM(user)) {
		r.bot, r.player = shards[place.Guild>>22%2], r.Client(user, place)
		r.command("play")
	}
	l := shards[guilds[0].Guild>>22%2]
	r.Outage(guilds[0])
	wantIn(t, string(l.expect(opDispatch, "GUILD_DELETE").Data), `"unavailable":true`)
	r.AddBot(guilds[0])
	l.expect(opDispatch, "GUILD_CREATE")
	r.RemoveBot(guilds[0])
	wantIn(t, string(l.expect(opDispatch, "GUILD_DELETE").Data), "!unavailable")
	r.SetShards(3)
	l.expectClose(4011)
}

func TestResumeReplaysWhatWasMissedIfTheSessionSurvives(t *testing.T) {
	hangUp := func(code int) func(*link) {
		return func(l *link) {
			_ = l.socket.WriteMessage(websocket.CloseMessage, websocket.FormatCloseMessage(code, ""))
			l.expectClose(code)
		}
	}
	closed := func(code int) func(*link) { return func(l *link) { l.CloseGateway(code); l.expectClose(code) } }
	invalidated := func(resumable bool) func(*link) {
		return func(l *link) {
			l.InvalidateSessions(resumable)
			wantIn(t, string(l.expect(opInvalidSession, "").Data), fmt.Sprint(resumable))
		}
	}
	for _, c := range []struct {
		end       func(*link)
		resumable bool
	}{
		{func(l *link) { l.DropGateway(); l.expectClose(websocket.CloseAbnormalClosure) }, true},
		{func(l *link) { l.RequestReconnect(); l.expect(opReconnect, "") }, true},
		{func(l *link) { l.SilenceGateway(); l.write(`{"op":1,"d":1}`); l.expectSilence() }, true},
		{invalidated(true), true},
		{invalidated(false), false},
		{closed(4000), true},
		{closed(4009), false},
		{hangUp(4000), true},
		{hangUp(1000), false},
	} {
		r := newRig(t, Options{})
		l := r.dial(connectPath)
		session := l.logIn(`"intents":1`)
		l.write(`{"op":1,"d":1}`)
		l.expect(opAck, "")
		c.end(l)
		r.AddGuild()
		l = r.resumeFrom(session, 1)
		if !c.resumable {
			l.expect(opInvalidSession, "")
			continue
		}
		missed, resumed := l.expect(opDispatch, "GUILD_CREATE"), l.expect(opDispatch, "RESUMED")
		if stats := r.GatewayStats(); missed.S != 2 || resumed.S != 3 || stats.Identifies != 1 || stats.Resumes != 1 || stats.StrayResumes != 0 {
			t.Errorf("sequence %d, %d; %+v", missed.S, resumed.S, stats)
		}
		r.wantRefusals(0)
		r.resumeFrom(session, 4).expectClose(4007)
	}
}

func TestScriptedHandshakes(t *testing.T) {
	r := newRig(t, Options{})
	for handshake, ops := range map[Handshake][]int{
		NoHello:           {},
		NoReady:           {opHello},
		ReconnectForHello: {opReconnect},
		ReconnectForReady: {opHello, opReconnect},
		InvalidForReady:   {opHello, opInvalidSession},
		AckBeforeHello:    {opAck, opHello, opDispatch},
		AckBeforeReady:    {opHello, opAck, opDispatch},
	} {
		r.QueueHandshakes(handshake)
		l := r.dial(connectPath)
		l.identify(`"intents":0`)
		for _, op := range ops {
			l.expect(op, map[int]string{opDispatch: "READY"}[op])
		}
		l.expectSilence()
	}
	l := r.dial(connectPath)
	l.logIn(`"intents":0`)
	r.RevokeToken()
	l.expectClose(4004)
	r.resumeFrom("any", 1).expectClose(4004)
	r.wantRefusals(0)
}

func TestRepeatedDeliveriesExcuseASecondAnswer(t *testing.T) {
	r := newGame(t, Options{})
	r.DuplicateNext()
	in := r.command("play")
	wantIn(t, string(r.bot.expect(opDispatch, "INTERACTION_CREATE").Data), in.event)
	in.answer(hello).want(204, 0)
	in.answer(hello).want(400, 40060)

	in = r.command("play")
	in.answer(hello).want(204, 0)
	id := in.reply().Interaction
	r.bot = r.dial(connectPath)
	r.bot.logIn(`"intents":0`)
	again := r.begin(func(ctx context.Context) (Reply, error) { return Reply{}, r.Redeliver(ctx, id) })
	wantIn(t, again.event, in.event)
	again.answer(hello).want(400, 40060)
	again.reply()
	r.wantRefusals(0)
}

func TestWaitReadyNeedsABotThatIsListening(t *testing.T) {
	r := newGame(t, Options{})
	for range 2 {
		ctx, cancel := context.WithTimeout(t.Context(), briefly)
		err := r.WaitReady(ctx)
		cancel()
		if !errors.Is(err, context.DeadlineExceeded) {
			t.Fatalf("without a bot that reads: %v", err)
		}
		l := r.dial(connectPath)
		l.logIn(`"intents":0`)
		go func() { _, _ = l.read(time.Minute) }() // answers pings
		if err := r.WaitReady(t.Context()); err != nil {
			t.Fatal(err)
		}
		l.socket.Close()
	}
}

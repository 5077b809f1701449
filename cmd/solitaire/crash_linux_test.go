package main

import (
	"context"
	"flag"
	"math/rand/v2"
	"net/http"
	"os"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"solitaire/bot/discordtest"
	"solitaire/bot/discordtest/openapi"
)

var kills = flag.Int("kills", 2, "how many times the crash test kills the bot")

func TestKillsUnderLoadLoseNothing(t *testing.T) {
	h := newHost(t, discordtest.Options{SizesOnly: true, NoRateLimits: true})
	players, random := h.players(24, h.AddGuild()), rand.New(rand.NewPCG(1, 2))
	var calls tally
	var stored string
	for range *kills {
		h.start()
		ctx, cancel := context.WithCancel(t.Context())
		var playing sync.WaitGroup
		for _, p := range players {
			// Each carries on from the buttons that the killed process left them.
			p.ctx = ctx
			playing.Go(func() {
				for ctx.Err() == nil {
					calls.note(p.act())
				}
			})
		}
		for goal, now := calls.answered.Load()+50+random.Int64N(400), int64(0); now < goal; now = calls.answered.Load() {
			eventually(t, "presses are answered", func() bool { return calls.answered.Load() > now })
		}
		h.stop(syscall.SIGKILL)
		cancel()
		playing.Wait()
		if strings.Contains(h.log.String(), "level=ERROR") {
			t.Error("there are errors in the log")
		}
		stored = h.audit(t, players)
	}
	// The last three befall a bot on a machine that is busy with other work.
	calls.requireOnly(t, cutOff, unanswered, "refused.busy", "refused.too_slow")
	t.Logf("%d kills; calls: %v; stored: %s", *kills, &calls, stored)
}

func startedWithAGame(t *testing.T) (*host, *player) {
	h := newHost(t, discordtest.Options{Validator: openapi.FromEnv()})
	p := h.players(2, h.AddGuild())[1]
	h.start()
	must(p.play("deal:1"))
	return h, p
}

func TestSIGTERMFinishesThePressInFlight(t *testing.T) {
	h, p := startedWithAGame(t)
	exited := make(chan int, 1)
	h.SetFault(func(discordtest.Request) discordtest.Fault {
		go func() { exited <- h.stop(syscall.SIGTERM) }()
		return discordtest.Fault{Delay: 300 * time.Millisecond}
	})
	if must(p.press("Draw")); !strings.Contains(p.board.Content, "Drew 5♦") || <-exited != 0 {
		t.Errorf("answered %q and exited with %v", p.board.Content, h.process.ProcessState)
	}
	if log := h.log.String(); !strings.Contains(log, "oauth2/authorize") || strings.Contains(log, h.Token()) || strings.Contains(log, "WARN") {
		t.Error("the log should hold the invite link, no token and no warning")
	}
}

func TestAFullDiskShowsNoUnsavedMove(t *testing.T) {
	h, p := startedWithAGame(t)
	limitFile := func(bytes uint64) {
		check(unix.Prlimit(h.process.Process.Pid, unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: bytes, Max: unix.RLIM_INFINITY}, nil))
	}
	limitFile(2 * uint64(os.Getpagesize()))
	if reply, _ := p.press("Draw"); !reply.Message.Private || !strings.Contains(reply.Message.Content, "not have been saved") {
		t.Errorf("answered %+v", reply.Message)
	}
	if status, body := h.get("/healthz"); status != http.StatusServiceUnavailable || !strings.Contains(body, "cannot be written") {
		t.Errorf("health: %d %s", status, body)
	}

	limitFile(unix.RLIM_INFINITY)
	must(p.press("Draw"))
	if status, _ := h.get("/healthz"); status != http.StatusOK || !strings.Contains(p.board.Content, "1 move") {
		t.Errorf("with room again: health %d, board %q", status, p.board.Content)
	}
	if failed := h.metric(`solitaire_interactions_total{name="move",outcome="error"}`); failed != 1 {
		t.Errorf("counted %v failed moves", failed)
	}
	h.stop(syscall.SIGKILL)
	h.audit(t, []*player{p})
}

func TestASecondInstanceIsRefused(t *testing.T) {
	h, p := startedWithAGame(t)
	if output, err := h.command().CombinedOutput(); err == nil || !strings.Contains(string(output), "in use by another process") {
		t.Errorf("got %v: %s", err, output)
	}
	must(p.press("Draw"))
}

func TestHealthFollowsTheGatewayAndARefusedTokenEndsTheProcess(t *testing.T) {
	h, _ := startedWithAGame(t)
	h.QueueHandshakes(discordtest.ReconnectForHello)
	h.DropGateway()
	for _, want := range []int{http.StatusServiceUnavailable, http.StatusOK} {
		eventually(t, http.StatusText(want), func() bool { status, _ := h.get("/healthz"); return status == want })
	}
	h.RevokeToken()
	_ = h.process.Wait()
	if log := h.log.String(); h.process.ProcessState.ExitCode() != exitNeedsOperator || !strings.Contains(log, "Reset Token") || strings.Contains(log, h.Token()) {
		t.Errorf("ended with %v", h.process.ProcessState)
	}
}

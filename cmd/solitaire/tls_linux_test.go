package main

import (
	"fmt"
	"os"
	"strings"
	"sync/atomic"
	"testing"

	"solitaire/bot/discordtest"
)

func TestAnswersSurviveBrokenHTTP2Streams(t *testing.T) {
	h, p := startedWithAGame(t)
	for i, fault := range []discordtest.Fault{{}, {Drop: true}, {Hang: true}, {Status: 502, NotJSON: true}} {
		var struck atomic.Bool
		h.SetFault(func(r discordtest.Request) discordtest.Fault {
			if r.Proto != "HTTP/2.0" {
				t.Errorf("%s came by %s", r.Route, r.Proto)
			}
			if struck.Swap(true) {
				return discordtest.Fault{}
			}
			return fault
		})
		if _, err := p.press("Draw"); err != nil || !strings.Contains(p.board.Content, fmt.Sprint("· ", i+1, " move")) {
			t.Errorf("after %+v: %v, board %q", fault, err, p.board.Content)
		}
	}
}

func TestAnUntrustedCertificateIsSentNothing(t *testing.T) {
	h := newHost(t, discordtest.Options{})
	check(os.Remove(h.trusted()))
	h.SetFault(func(r discordtest.Request) discordtest.Fault {
		t.Errorf("%s was requested", r.Route)
		return discordtest.Fault{}
	})
	h.startUntil("certificate signed by unknown authority")
}

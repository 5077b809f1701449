package main

import (
	"os"
	"strings"
	"testing"

	"solitaire/bot/discordtest"
)

// The fixture has the series that release 168a8c5 served after /play and a backup.
func TestMetrics_KeepReleasedSeries(t *testing.T) {
	h := newHost(t, discordtest.Options{SizesOnly: true})
	player := h.players(1, h.AddGuild())[0]
	h.start()
	must(player.play("deal:1"))
	runWith(nil, "backup", "--database", h.database())

	_, actual := h.get("/metrics")
	// Whether a response is deferred depends on the machine's load.
	actual = strings.ReplaceAll(actual, `outcome="deferred"`, `outcome="ok"`)
	for expected := range strings.Lines(string(must(os.ReadFile("testdata/metrics-168a8c5.txt")))) {
		if !strings.Contains(actual, "\n"+strings.TrimSpace(expected)+" ") {
			t.Errorf("/metrics lacks the series %s", expected)
		}
	}
}

package main

import (
	"strings"
	"testing"

	"solitaire/bot/discordtest"
)

func TestBinary_WinsStreetsAndAssemblyByButtons(t *testing.T) {
	t.Parallel()
	const maxPressCount = 300
	h := newHost(t, discordtest.Options{SizesOnly: true})
	p := h.players(1, h.AddGuild())[0]
	h.start()
	for _, p.game = range []string{"streets", "assembly"} {
		must(p.play())
		for pressCount := 0; !strings.Contains(p.answer.Content, "You won"); pressCount++ {
			hinted := those(controlsOf(p.answer), func(c control) bool { return c.green })
			if len(hinted) == 0 {
				hinted = labelled("Hint", p.answer)
			}
			if _, err := p.use(hinted...); err != nil || pressCount == maxPressCount {
				t.Fatalf("%s, press %d: error %v on:\n%s", p.game, pressCount, err, p.answer.Content)
			}
		}
	}
}

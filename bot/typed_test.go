package bot

import (
	"os"
	"strings"
	"testing"

	"solitaire/engine"
)

func TestMovesAsPeopleTypeThemReachTheGame(t *testing.T) {
	w := newWorld(t)
	guild := w.AddGuild()
	rows := strings.Split(strings.TrimRight(string(must(os.ReadFile("../engine/notation/testdata/typed-moves.tsv"))), "\n"), "\n")
	for _, row := range rows[1:] {
		fields := strings.Split(row, "\t")
		before, typed, means := fields[0], fields[1], fields[2]
		p := w.newcomer(guild).run("settings", "board:text").run("play", "deal:7")
		if before != "" {
			p.run("move", "moves:"+before)
		}
		p.run("move", "moves:"+typed)
		if reason, refused := strings.CutPrefix(means, "refused: "); refused {
			if !strings.Contains(strings.ToLower(p.reads()), strings.ToLower(reason)) {
				t.Errorf("%q is not refused with %q:\n%s", typed, reason, p.reads())
			}
		} else if played := engine.Notation(must(engine.DecodeMoves(p.game().History))); played != strings.TrimSpace(before+" "+means) {
			t.Errorf("%q played %s, want %s", typed, played, means)
		}
	}
}

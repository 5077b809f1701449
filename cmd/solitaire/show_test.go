package main

import (
	"bytes"
	"image/gif"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestShowPrintsJSON(t *testing.T) {
	for line, want := range map[string]string{
		"assembly 01 d DRAW,": `{"piles":[["JD"],["2D"],["9H"],["JC"]],"foundations":[[],[],[],[]],"cells":[],"waste":["5D","7H"],"stock":46,"won":false,"moves":2}` + "\n",
		"klondike3 1":         `{"piles":[["JD"],["??","5H"],["??","??","QC"],`,
		"klondike3 1 d":       `"waste":["4H","AC","4D"],"stock":21,`,
		"freecell 1 1c 3c":    `"cells":["6S","2H"]`,
		"streets 7 47 57 3c-7 2H-7 7D-4 3H-2 5H-3 TC-1 4♣ 3♥ → 5♥": `"moves":11}`,
	} {
		if got := runWith(nil, strings.Fields("show --json "+line)...); got.code != 0 || !strings.Contains(got.stdout, want) {
			t.Errorf("%s: got %+v", line, got)
		}
	}
}

func TestShowReadsTypedMovesAsTheBotDoes(t *testing.T) {
	table := strings.TrimSpace(string(must(os.ReadFile("../../engine/notation/testdata/typed-moves.tsv"))))
	for _, row := range strings.Split(table, "\n")[1:] {
		fields := strings.Split(row, "\t")
		after, typed, means := fields[0], fields[1], fields[2]
		got := runWith(nil, "show", "streets", "7", after, typed)
		if reason, refused := strings.CutPrefix(means, "refused: "); refused {
			if got.code == 0 || !strings.Contains(strings.ToLower(got.stderr), strings.ToLower(reason)) {
				t.Errorf("%q: got %+v, want %q", typed, got, reason)
			}
		} else if want := runWith(nil, "show", "streets", "7", after, means); got != want || got.code != 0 {
			t.Errorf("%q: got %+v, want %+v", typed, got, want)
		}
	}
}

func TestShowWritesThePictures(t *testing.T) {
	still, moving := filepath.Join(t.TempDir(), "board.png"), filepath.Join(t.TempDir(), "game.gif")
	if got := runWith(nil, "show", "streets", "7", "A♣→home", "5S-7", "--png", still, "--gif", moving); got.code != 0 || !strings.Contains(got.stdout, "moves: 2") {
		t.Fatalf("got %+v", got)
	}
	must(png.Decode(bytes.NewReader(must(os.ReadFile(still)))))
	if frames := len(must(gif.DecodeAll(bytes.NewReader(must(os.ReadFile(moving))))).Image); frames != 3 {
		t.Errorf("%d frames for the deal and two presses", frames)
	}
}

func TestGamesAndDealsAsPeopleWriteThem(t *testing.T) {
	for args, want := range map[string]string{
		"FreeCell|#11982":        "FreeCell · deal 11982",
		"freecell|MS11982":       "FreeCell · deal 11982",
		"Streets & Alleys|1 000": "Streets and Alleys · deal 1000",
		"streets|and|alleys|010": "Streets and Alleys · deal 10",
		"Sir|Tommy|1,000,000":    "Sir Tommy · deal 1000000",
		"beleaguered-castle|２":   "Beleaguered Castle · deal 2",
		"Klondike,|draw|three|3": "Klondike, draw three · deal 3",
		"klondike|3|draw":        "Klondike · deal 3 · moves: 1",
	} {
		if got := runWith(nil, strings.Split("show|"+args, "|")...); !strings.HasPrefix(got.stdout, want+" ") && !strings.HasPrefix(got.stdout, want+"\n") {
			t.Errorf("%s: got %+v", args, got)
		}
	}
}

func TestShowNamesMistakes(t *testing.T) {
	for line, want := range map[string]string{
		"streets 4 AD-h 7H-1": "move 2, 7H-1: 7♥ is covered by",
		"assembly 1 JD-2":     "a queen",
		"streets 4 AD-h what": `"what" is not a move`,
		"poker 1":             "choose streets, assembly, klondike,",
		"streets 0":           "numbered from 1 to 2147483647",
		"streets 1,5":         `"1,5" is not a deal`,
		"streets 2147483648":  "numbered from 1 to 2147483647",
	} {
		if got := runWith(nil, strings.Fields("show "+line)...); got.code == 0 || got.stdout != "" || !strings.Contains(got.stderr, want) {
			t.Errorf("%q: got %+v, want %q", line, got, want)
		}
	}
}

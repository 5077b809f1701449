package engine

import (
	"encoding/hex"
	"testing"
)

// Databases and posted buttons hold these bytes.
func TestStoredMovesKeepTheirBytes(t *testing.T) {
	const line, stored = "7H-1 7H-8 AS-h d d+ KS-c 2C-9 2C-10", "1e001e070708000c000d370e08100811"
	if got := hex.EncodeToString(EncodeMoves(movesOf(t, line))); got != stored {
		t.Errorf("stored as %s", got)
	}
	data, _ := hex.DecodeString(stored)
	if moves, err := DecodeMoves(data); err != nil || Notation(moves) != line {
		t.Errorf("read as %v, %v", moves, err)
	}
	for _, bad := range []string{"1e", "1e09", "1e0c", "1e0f", "1e12", "0000", "3808"} {
		data, _ := hex.DecodeString(bad)
		if moves, err := DecodeMoves(data); err == nil {
			t.Errorf("%s read as %v", bad, moves)
		}
	}
}

func TestAPressIsStoredAsItsMoves(t *testing.T) {
	g := NewGame(Streets(), NumberedDeck(7))
	playAll(t, g, "5S-7 4D-7 3C-7 2H-7 7D-4 3H-2 5H-3 TC-1 4C-3")
	if got, want := hex.EncodeToString(g.EncodeHistory()[16:]), "0e0710820e82"; got != want {
		t.Errorf("stored as %s, want %s", got, want)
	}
}

func FuzzRestoreGame(f *testing.F) {
	f.Add(NumberedDeck(1).Bytes(), EncodeMoves([]Move{Draw(), Draw()}))
	f.Add(NumberedDeck(4).Bytes(), []byte{5, 8, 255, 255})
	f.Add([]byte{1}, []byte{0})
	f.Fuzz(func(t *testing.T, cards, history []byte) {
		deck, err := DecodeDeck(cards)
		if err != nil {
			return
		}
		for _, rules := range Games() {
			if g, err := RestoreGame(rules, deck, history); err == nil {
				checkConserved(t, g.Position())
			}
			if g := NewGame(rules, deck); len(history) > 0 {
				if _, err := g.Redo(history); (err == nil) != (g.Presses() == 1) {
					t.Fatalf("%d presses, and %v", g.Presses(), err)
				}
			}
		}
	})
}

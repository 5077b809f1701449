package notation

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"solitaire/engine"
)

func TestCompletions(t *testing.T) {
	r := testReader()
	for _, c := range []struct {
		text, typed, next string
		whole             bool
	}{
		{"", "", "d d+ QD-3 QC-3", true},
		{"q", "", "QD-3 QC-3", false},
		{"Q♣ →", "", "QC-3", false},
		{"the queen o", "", "QD-3 QC-3", false},
		{"queen of cl", "", "QC-3", false},
		{"qc to k", "", "QC-3", false},
		{"2-", "", "QC-3", false},
		{"dr", "", "d d+", false},
		{"23", "QC-3", "d d+ QC-2", true},
		{"qc-3, q", "QC-3", "QC-2", false},
		{"qc-3 d", "QC-3 d", "", true},
		{"d w-2 kh-1", "d w-2 KH-1", "", true},
		{"qc-1", "", "", false},
		{"banana", "", "", false},
	} {
		g := gameAfter(t, engine.Assembly(), 2, "")
		got := r.Complete(g, c.text)
		if got.Typed != c.typed || printed(got.Next) != c.next || got.Whole != c.whole || g.Presses() > 0 {
			t.Errorf("%q: got %q then %q, whole = %v", c.text, got.Typed, printed(got.Next), got.Whole)
		}
	}
}

func TestAMoveIsSuggestedFromItsFirstCard(t *testing.T) {
	r := testReader()
	eachPosition(t, func(g *engine.Game, next engine.Choice) {
		if next.IsDraw() {
			return
		}
		for _, text := range []string{next.Card.String(), next.Card.Code() + "-"} {
			if !slices.ContainsFunc(r.Complete(g, text).Next, func(c engine.Choice) bool { return c.Move == next.Move }) {
				t.Fatalf("%s: %q does not suggest %v", g.Rules.Key, text, next.Move)
			}
		}
	})
}

func TestNoAnswerDependsOnUnseenCards(t *testing.T) {
	r, random := testReader(), rand.New(rand.NewPCG(5, 6))
	eachPosition(t, func(g *engine.Game, next engine.Choice) {
		p := g.Position()
		unseen := p.Unseen().Cards()
		if len(unseen) == 0 {
			return
		}
		twin, err := engine.RestoreGame(g.Rules, g.Deck.Reshuffled(p.Unseen(), random), g.EncodeHistory())
		if err != nil {
			t.Fatal(err)
		}
		hidden, move := unseen[random.IntN(len(unseen))].Code(), next.String()
		for _, text := range []string{"", move, move + " w-", move + " " + hidden + "-1", "d+ w-h 1-", hidden + "-"} {
			if a, b := r.Complete(g, text), r.Complete(twin, text); !reflect.DeepEqual(a, b) {
				t.Fatalf("%s %q: %+v, or %+v", g.Rules.Key, text, a, b)
			}
		}
		for _, text := range []string{hidden + "-1", hidden + "-h", "1-" + hidden, hidden + "-" + p.Top(0).String()} {
			if a, b := outcome(r, g.Clone(), text), outcome(r, twin.Clone(), text); a != b {
				t.Fatalf("%s %q: %s, or %s", g.Rules.Key, text, a, b)
			}
		}
	})
}

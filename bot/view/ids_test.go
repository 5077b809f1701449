package view

import (
	"math"
	"testing"

	"solitaire/bot/play"
	"solitaire/engine"
	"solitaire/engine/solver"
)

// Messages already sent carry ids in this form.
func TestButtonIDsKeepTheirForm(t *testing.T) {
	stamp := play.Stamp{ID: math.MaxUint64, Revision: math.MaxUint64, Line: math.MaxUint32}
	ref := play.Target{Stamp: stamp, Owner: math.MaxUint64, Rules: engine.Assembly(), Date: 20822}
	const prefix = "b:3w5e11264sgsf:assembly:g2e:3w5e11264sgsf:3w5e11264sgsf:1z141z3:"
	for text, action := range map[string]play.Action{
		"nzik0zj.normal!":   {Kind: play.NewDeal, Deal: engine.MaxDeal, Difficulty: solver.Normal, Confirmed: true},
		"nzik0zj.normal.o!": {Kind: play.NewDeal, Deal: engine.MaxDeal, Audience: play.Owner, Confirmed: true},
		"m1e02":             {Kind: play.Move, Move: engine.Move{Card: engine.NewCard(7, engine.Hearts), To: 2}},
		"m1e08":             {Kind: play.Move, Move: engine.Move{Card: engine.NewCard(7, engine.Hearts), To: engine.Home}},
		"m000c":             {Kind: play.Move, Move: engine.Draw()},
		"u":                 {Kind: play.Undo},
	} {
		if id := prefixOf(ref) + action.String(); id != prefix+text || len(id) > 100 {
			t.Errorf("got %s, want %s", id, prefix+text)
		}
	}
}

func FuzzButtonIDs(f *testing.F) {
	for _, seed := range []string{"1:streets:0:1:1:0:m1e02", "1:assembly:g2e:1:1:0:n0.easy.e!", "1:streets:0:1:1:0:menu:u", "::::::", "1:streets:-1:1:1:0:m", "1:streets:0:1:1:0:\xff"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, id string) {
		_, args := ParseID(ID(BoardID, id))
		ref, action, _ := args.Press()
		if args.Bad {
			return
		}
		_, args = ParseID(prefixOf(ref) + action.String())
		if refAgain, actionAgain, _ := args.Press(); refAgain != ref || actionAgain != action || action.Deal > engine.MaxDeal {
			t.Errorf("%q reads as %+v, and back as %+v", id, action, actionAgain)
		}
	})
}

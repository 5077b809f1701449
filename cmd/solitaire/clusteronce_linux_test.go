package main

import (
	"strings"
	"sync"
	"testing"

	"solitaire/bot/discordtest"
	"solitaire/bot/play"
	"solitaire/bot/view"
	"solitaire/storage"
	"solitaire/storage/postgres/pgtest"
	"solitaire/storage/storetest"
)

func atOnce(t *testing.T, witnesses []*witness, do func(*witness) error) {
	var all sync.WaitGroup
	for _, w := range witnesses {
		all.Go(func() {
			if err := do(w); err != nil {
				t.Error(err)
			}
		})
	}
	if all.Wait(); t.Failed() {
		t.FailNow()
	}
}

func TestPlayingTogetherActsOnceWhenEverythingArrivesTwice(t *testing.T) {
	database, ctx := pgtest.URL(t), t.Context()
	c := newCluster(t, database, clusterSize())
	c.SetDuplicates(1)
	pair := newWitnesses(c.Server, 2)
	rounds := max(2, *clusterPresses/1000)
	for range rounds {
		card := must(pair[0].Command(ctx, "challenge", discordtest.Option{Name: "opponent", Value: pair[1].User.ID.String()})).Message
		if len(card.Buttons()) == 0 || !strings.HasPrefix(card.Buttons()[0].CustomID, view.JoinID) {
			t.Fatalf("a challenge was answered with %q", card.Content)
		}
		atOnce(t, pair, func(w *witness) error {
			must(w.Press(ctx, card, card.Buttons()[0].CustomID))
			board, err := w.WaitFor(ctx, func(m discordtest.Message) bool { return m.ID > card.ID && m.Private && len(m.Buttons()) > 0 })
			return w.see(discordtest.Reply{Message: board}, err)
		})
		atOnce(t, pair, func(w *witness) error { return w.press(ctx, play.Action{Kind: play.GiveUp, Confirmed: true}) })

		// Both open one shared board, and press on its first revision.
		place := c.AddChannel(pair[0].Place)
		atOnce(t, pair, func(w *witness) error {
			w.Place, w.hints = place, false
			return w.see(w.Command(ctx, "together"))
		})
		atOnce(t, pair, func(w *witness) error {
			_, err := w.Press(ctx, w.board, w.prefix+w.choose().String())
			return err
		})
	}

	withStore(t, database, func(store storage.Store) {
		all := storetest.Contents(t, store)
		if len(all.Challenges) != rounds || len(all.Games) != 3*rounds || len(all.Rivalries) != 2 {
			t.Errorf("%d rounds left %d challenges, %d games and %d rivalries", rounds, len(all.Challenges), len(all.Games), len(all.Rivalries))
		}
		for _, r := range all.Rivalries {
			if r.Won+r.Lost+r.Tied != rounds {
				t.Errorf("%d challenges were settled as %+v", rounds, r)
			}
		}
		for _, g := range all.Games {
			if g.Crew != nil && len(g.Crew.Authors) != 1 {
				t.Errorf("two presses on one revision made %d moves", len(g.Crew.Authors))
			}
		}
	})
}

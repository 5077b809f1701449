package main

import (
	"fmt"
	"hash/crc32"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"go.etcd.io/bbolt"

	"solitaire/bot/play"
	"solitaire/engine"
	"solitaire/storage"
	"solitaire/storage/storetest"
)

// audit checks the stopped bot's file against what the players have seen, and says what it holds.
func (h *host) audit(t *testing.T, players []*player) (summary string) {
	// On a copy, so that the bot itself has to start from what it left.
	path := filepath.Join(h.dir, "audit.db")
	check(os.WriteFile(path, must(os.ReadFile(h.database())), 0o600))
	db := must(bbolt.Open(path, 0, &bbolt.Options{ReadOnly: true, PreLoadFreelist: true}))
	check(db.View(func(tx *bbolt.Tx) error {
		for err := range tx.Check() {
			t.Error(err)
		}
		return nil
	}))
	check(db.Close())

	withStore(t, path, func(store storage.Store) {
		b := auditBooks(t, store, storage.ID(players[0].Place.Guild))
		for _, p := range players {
			b.holdWhatWasSeen(p)
		}
		summary = b.String()
	})
	if t.Failed() {
		t.FailNow()
	}
	return summary
}

// books are all the records of a store in which one server has played.
type books struct {
	*testing.T
	storage.Batch
	store storage.Store
	scope storage.ID
	games map[storage.GameID]storage.Game
}

// auditBooks checks that the records agree with the rules and with each other.
func auditBooks(t *testing.T, store storage.Store, scope storage.ID) books {
	b := books{t, storetest.Contents(t, store), store, scope, map[storage.GameID]storage.Game{}}
	for _, g := range b.Games {
		b.games[g.ID] = g
	}
	b.auditGames()
	b.auditStats()
	b.auditChallenges()
	return b
}

func (b books) holdWhatWasSeen(p *player) {
	for id, seen := range p.seen {
		g, kept := b.games[id]
		stored := glimpse{Stamp: play.Stamp{ID: id, Revision: g.Revision, Line: crc32.ChecksumIEEE(g.History)}}
		switch {
		case !kept && seen.left && !seen.moved && !seen.over: // an untouched deal is swept once it is left
		case !kept, !stored.Follows(seen.Stamp), seen.moved && g.Started.IsZero(), seen.over && !g.Over(), seen.won && g.Outcome != storage.Won:
			b.Errorf("a player saw %+v, but %+v is stored", seen, g)
		}
	}
}

func (b books) auditGames() {
	seats := map[storage.Seat]bool{}
	for _, g := range b.Games {
		rules, _ := engine.FindRules(g.Rules)
		game := must(engine.RestoreGame(rules, must(engine.DecodeDeck(g.Cards)), g.History))
		switch {
		case game.Won() != (g.Outcome == storage.Won), g.Replaced && !g.Started.IsZero() && !g.Over():
			b.Errorf("game %d should not be %q", g.ID, g.Outcome)
		case !g.Replaced && seats[g.Seat()]:
			b.Errorf("two games hold %+v", g.Seat())
		case g.Mode == storage.Shared && len(g.Crew.Authors) != game.Presses():
			b.Errorf("shared game %d has %d presses and %d authors", g.ID, game.Presses(), len(g.Crew.Authors))
		case g.Mode != storage.DailyAttempt:
		case !slices.Equal(g.Cards, must(b.store.Daily(b.Context(), g.Rules, g.Date)).Cards):
			b.Errorf("game %d is not the daily that the others got", g.ID)
		case !must(b.store.Claimed(b.Context(), g.User, storage.DailyMarker(g.Rules, g.Date))):
			b.Errorf("daily %d could be attempted again", g.ID)
		}
		seats[g.Seat()] = seats[g.Seat()] || !g.Replaced
	}
}

// auditStats works the results, records, totals and a leaderboard out from the games alone.
func (b books) auditStats() {
	want, got := map[storage.GameID]storage.Outcome{}, map[storage.GameID]storage.Outcome{}
	own := map[storage.ID]map[string]storage.Totals{}
	for _, g := range b.Games {
		if g.Started.IsZero() || g.Repeat || g.Mode != storage.Ordinary && g.Mode != storage.DailyAttempt {
			continue
		}
		if own[g.User] == nil {
			own[g.User] = map[string]storage.Totals{}
		}
		sum := own[g.User][g.Rules]
		sum.Played++
		if g.Outcome == storage.Won {
			sum.Won++
		}
		want[g.ID], own[g.User][g.Rules] = g.Outcome, sum
	}
	for _, r := range b.Results {
		got[r.Game] = r.Outcome
	}
	if !maps.Equal(got, want) || len(b.Results) != len(want) {
		b.Errorf("the games come to %v, but the results are %v", want, got)
	}

	wantTotals, gotTotals := map[string]storage.Totals{}, map[string]storage.Totals{}
	for user, sums := range own {
		records, wins := must(b.store.Records(b.Context(), b.scope, user, 0)), 0
		for rules, sum := range sums {
			if record := records[rules]; record.Played != sum.Played || record.Won != sum.Won {
				b.Errorf("a player's games come to %+v, but the stats say %+v", sum, record.Tally)
			}
			total := wantTotals[rules]
			wantTotals[rules] = storage.Totals{Played: total.Played + sum.Played, Won: total.Won + sum.Won, Players: total.Players + 1}
			gotTotals[rules], wins = records[rules].Totals, wins+sum.Won
		}
		row := must(b.store.Standings(b.Context(), b.scope, storage.Leaderboard{Period: storage.MostWins}, user, 0, 1)).Own
		if (row == nil) != (wins == 0) || row != nil && row.Score != wins {
			b.Errorf("a player has %d wins, but the leaderboard says %+v", wins, row)
		}
	}
	if !maps.Equal(gotTotals, wantTotals) {
		b.Errorf("the games come to %v, but the totals are %v", wantTotals, gotTotals)
	}
}

// auditChallenges checks that each attempt is an entrant, and that each settled challenge has counted once.
func (b books) auditChallenges() {
	type meeting struct {
		user, rival storage.ID
		lead        int
	}
	uncounted := map[meeting]int{}
	attempts := len(those(b.Games, func(g storage.Game) bool { return g.Mode == storage.ChallengeAttempt }))
	for _, c := range b.Challenges {
		attempts -= len(c.Entrants)
		for _, e := range c.Entrants {
			if g := b.games[e.Result.Game]; g.Challenge != c.ID || g.Outcome != e.Result.Outcome || !slices.Equal(g.Cards, c.Cards) {
				b.Errorf("the entrant %+v has the game %+v", e, g)
			}
			for _, other := range c.Entrants {
				if !c.Settled.IsZero() && other != e {
					uncounted[meeting{e.Result.User, other.Result.User, max(-1, min(1, e.Result.Merit()-other.Result.Merit()))}]++
				}
			}
		}
	}
	for _, r := range b.Rivalries {
		for i, n := range []int{r.Lost, r.Tied, r.Won} {
			uncounted[meeting{r.User, r.Rival.User, i - 1}] -= n
		}
	}
	maps.DeleteFunc(uncounted, func(_ meeting, n int) bool { return n == 0 })
	if attempts != 0 || len(uncounted) > 0 {
		b.Errorf("%d attempts have no entrant, and the head-to-head records are off by %v", attempts, uncounted)
	}
}

func (b books) String() string {
	modes, games, won := map[storage.Mode]int{}, map[string]int{}, 0
	for _, g := range b.Games {
		modes[g.Mode]++
		games[g.Rules]++
		if g.Outcome == storage.Won {
			won++
		}
	}
	settled := those(b.Challenges, func(c storage.Challenge) bool { return !c.Settled.IsZero() })
	return fmt.Sprintf("%d games, %d won: %v, %v; %d challenges, %d settled", len(b.Games), won, modes, games, len(b.Challenges), len(settled))
}

package storage

import (
	"cmp"
	"slices"
	"time"
)

// Tally sums up a player's results in one game and scope.
type Tally struct {
	Played      int       `json:"played"` // a game in progress included
	Won         int       `json:"won"`
	Streak      int       `json:"streak"`
	BestStreak  int       `json:"bestStreak"`
	FewestMoves int       `json:"fewestMoves"`
	LastEnded   time.Time `json:"lastEnded,omitzero"`
	// WinsByTens counts wins by a tenth of their moves; the last count has the rest.
	WinsByTens [20]int `json:"winsByTens"`
	// DailyWins lists the dates won, in order. Dailies can end out of order, so
	// their streak cannot be a running count.
	DailyWins []Date `json:"dailyWins,omitempty"`
}

// TallyOf works a tally out from all of its results, which it sorts.
func TallyOf(results []Result) Tally {
	t := Tally{Played: len(results)}
	slices.SortFunc(results, func(a, b Result) int {
		return cmp.Or(a.Ended.Compare(b.Ended), a.Started.Compare(b.Started), cmp.Compare(a.Game, b.Game))
	})
	for _, r := range results {
		if r.Outcome != Playing {
			t.finish(r)
		}
	}
	return t
}

func (t *Tally) finish(r Result) {
	t.LastEnded = r.Ended
	if r.Outcome != Won {
		t.Streak = 0
		return
	}
	t.Won++
	t.Streak++
	t.BestStreak = max(t.BestStreak, t.Streak)
	if t.FewestMoves == 0 || r.Moves < t.FewestMoves {
		t.FewestMoves = r.Moves
	}
	t.WinsByTens[min(max(r.Moves/10, 0), len(t.WinsByTens)-1)]++
	if r.Date != 0 {
		at, _ := slices.BinarySearch(t.DailyWins, r.Date)
		t.DailyWins = slices.Insert(slices.Clip(t.DailyWins), at, r.Date)
	}
}

// DailyStreak counts the dates in a row that were won, up to and including last.
func (t Tally) DailyStreak(last Date) (days int) {
	at, _ := slices.BinarySearch(t.DailyWins, last+1)
	for at > days && t.DailyWins[at-days-1] == last-Date(days) {
		days++
	}
	return days
}

// Totals sums up a whole scope's results in one game.
type Totals struct {
	Played  int `json:"Played"`
	Won     int `json:"Won"`
	Players int `json:"Players"`
}

// TotalsChange is what a scope's totals gain when a tally changes.
func TotalsChange(before, after Tally) Totals {
	return Totals{after.Played - before.Played, after.Won - before.Won, min(after.Played, 1) - min(before.Played, 1)}
}

// Record is a player's standing in one game and scope.
type Record struct {
	Tally
	Dailies []Result // by date
	Totals  Totals
}

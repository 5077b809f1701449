package storage

import (
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"
)

func TestATallyDoesNotDependOnTheOrderOfArrival(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var results []Result
		for i := range rapid.IntRange(1, 8).Draw(t, "games") {
			results = append(results, Result{
				Game: GameID(i), Date: Date(100 + i), Moves: rapid.IntRange(50, 300).Draw(t, "moves"),
				Outcome: rapid.SampledFrom([]Outcome{Won, GaveUp}).Draw(t, "outcome"),
				Ended:   time.Unix(rapid.Int64Range(1, 4).Draw(t, "ended"), 0), // often at one moment
			})
		}
		var tally Tally
		arrivals := rapid.Permutation(results).Draw(t, "arrivals")
		for i, r := range arrivals {
			effect, err := Fold(Prior{Tally: tally, Results: func() ([]Result, error) { return slices.Clone(arrivals[:i]), nil }}, r)
			if err != nil {
				t.Fatal(err)
			}
			tally = effect.Tally
		}
		if diff := cmp.Diff(TallyOf(results), tally); diff != "" {
			t.Fatal(diff)
		}
	})
}

func TestMeritRanksResults(t *testing.T) {
	bestFirst := []Result{
		{Outcome: Won, Moves: 60},
		{Outcome: Won, Moves: 5000},
		{Outcome: Won, Moves: 60, Assisted: true},
		{Outcome: Won, Moves: 5000, Assisted: true},
		{Outcome: GaveUp, MostHome: 51},
		{Outcome: Expired},
		{MostHome: 51},
	}
	for i, r := range bestFirst[1:] {
		if r.Merit() >= bestFirst[i].Merit() {
			t.Errorf("%+v does not rank below %+v", r, bestFirst[i])
		}
	}
}

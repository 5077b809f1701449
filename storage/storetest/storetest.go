// Package storetest is the one contract suite that every storage.Store passes.
package storetest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sync"
	"testing"
	"time"

	gocmp "github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"solitaire/storage"
)

// Run checks every promise of storage.Store. Each call of open must return a
// new, empty store, and close it when the test ends.
func Run(t *testing.T, open func(*testing.T) storage.Store) {
	for _, c := range []struct {
		name  string
		check func(rig)
	}{
		{"AnEmptyStoreReadsAsZero", anEmptyStoreReadsAsZero},
		{"EveryFieldIsKept", everyFieldIsKept},
		{"TimesComeBackInUTCToTheMicrosecond", timesComeBackInUTC},
		{"SavesAreCheckedByRevision", savesAreCheckedByRevision},
		{"ASeatHoldsOneGame", aSeatHoldsOneGame},
		{"AFailedSaveWritesNothing", aFailedSaveWritesNothing},
		{"AVisitRaisesSeenAndUsed", aVisitRaisesSeenAndUsed},
		{"ChallengesAreFoundByTheirPeople", challengesAreFoundByTheirPeople},
		{"SettingsChangeInPlace", settingsChangeInPlace},
		{"DueComesEarliestFirst", dueComesEarliestFirst},
		{"SweepDeletesOnlyWhatHasExpired", sweepDeletesOnlyWhatHasExpired},
		{"OneHolderHasTheLease", oneHolderHasTheLease},
		{"ADealCountsUntilItIsWon", aDealCountsUntilItIsWon},
		{"ALateDailyTakesItsPlaceInTheStreak", aLateDailyTakesItsPlace},
		{"LeaderboardsArePagedThroughTies", leaderboardsArePagedThroughTies},
		{"RivalriesAddUp", rivalriesAddUp},
		{"RandomPlayMatchesAnIndependentTally", randomPlayMatchesTheModel},
		{"AboutGathersAllAboutAUser", aboutGathersAll},
		{"DeletingAPlayerLeavesOnlyMarkers", deletingAPlayerLeavesOnlyMarkers},
		{"RemovalsAndResetsKeepToTheirScope", removalsKeepToTheirScope},
		{"OnlyAnAbandonedServerIsPurged", onlyAnAbandonedServerIsPurged},
		{"ALargeResetIsImmediate", aLargeResetIsImmediate},
		{"AdvanceRetentionTime_TakesBoundedSteps", testRetentionTimeAdvancesByBoundedSteps},
		{"Sweep_UsesRetentionTimeExceptForMarkers", testSweepUsesRetentionTimeExceptForMarkers},
		{"ExpirePlayer_SparesActivePlayers", testExpirePlayerSparesActivePlayers},
		{"DeletePlayer_IgnoresGuildID", testDeletePlayerIgnoresGuildID},
		{"InvitationMarker_GoesWithInviteeOrOnRelease", testInvitationMarkerGoesWithInviteeOrOnRelease},
		{"ReplayDeletions_MatchesDeletion", testReplayMatchesDeletion},
		{"ADumpLoadsInAnyOrder", aDumpLoadsInAnyOrder},
		{"ADumpIsOfOneMoment", aDumpIsOfOneMoment},
		{"OneOfManyRivalWritesWins", oneOfManyRivalWritesWins},
		{"ConcurrentChangesAreAllKept", concurrentChangesAreAllKept},
		{"ConcurrentResultsCountOnce", concurrentResultsCountOnce},
		{"DeletionsAmidSavesKeepStatsTrue", deletionsAmidSavesKeepStatsTrue},
	} {
		t.Run(c.name, func(t *testing.T) {
			defer report(t)
			c.check(rig{t, open(t), t.Context(), open})
		})
	}
}

// Ids are as long as Discord's.
const (
	alice, bob, carol storage.ID = 7000000000000000001, 7000000000000000002, 7000000000000000003
	serverA, serverB  storage.ID = 8000000000000000001, 8000000000000000002
	channel, dm       storage.ID = 6000000000000000001, 6000000000000000002

	monday storage.Date = 20850 // 2027-02-01, so the day before is in another week and month

	streets, assembly = "streets", "assembly"
)

func noon() time.Time { return monday.UTC().Add(12 * time.Hour) }

// rig is one case's store.
type rig struct {
	t *testing.T
	storage.Store
	ctx  context.Context
	open func(*testing.T) storage.Store
}

func (r rig) another() rig { return rig{r.t, r.open(r.t), r.ctx, r.open} }

// failure ends a case, or one of its goroutines, at an unexpected error.
type failure string

func check(err error) {
	if err != nil {
		stack := make([]byte, 2000)
		panic(failure(fmt.Sprintf("%v\n%s", err, stack[:runtime.Stack(stack, false)])))
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func report(t *testing.T) {
	switch p := recover().(type) {
	case nil:
	case failure:
		t.Error(p)
	default:
		panic(p)
	}
}

// same fails the case unless got equals want. Nil and empty are alike.
func same[T any](r rig, what string, got, want T) {
	r.t.Helper()
	if diff := gocmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		r.t.Fatalf("%s (-want +got):\n%s", what, diff)
	}
}

func (r rig) save(change storage.Change) { check(r.Save(r.ctx, change)) }

func (r rig) refuse(what string, want error, change storage.Change) {
	r.t.Helper()
	if err := r.Save(r.ctx, change); !errors.Is(err, want) {
		r.t.Fatalf("%s: got %v, want %v", what, err, want)
	}
}

func (r rig) look(q storage.Query) storage.Found { return must(r.Look(r.ctx, q)) }

func (r rig) game(id storage.GameID) *storage.Game {
	return r.look(storage.Query{User: alice, Place: dm, Game: id}).Game
}

func (r rig) seated(seat storage.Seat) *storage.Game {
	return r.look(storage.Query{User: alice, Place: dm, Seat: seat}).Game
}

// finish calls step until it is done.
func (r rig) finish(step func() (bool, error)) {
	r.t.Helper()
	for range 1000 {
		if must(step()) {
			return
		}
	}
	r.t.Fatal("not done after 1,000 calls")
}

// together runs n calls of do at once.
func (r rig) together(n int, do func(i int)) {
	var all sync.WaitGroup
	start := make(chan struct{})
	for i := range n {
		all.Go(func() {
			defer report(r.t)
			<-start
			do(i)
		})
	}
	close(start)
	all.Wait()
}

func (r rig) contents() storage.Batch { return Contents(r.t, r.Store) }

// A Dumper is a store, or a reader of one.
type Dumper interface {
	Dump(context.Context, func(storage.Batch) error) error
}

// Contents returns all that a store holds, in a fixed order.
func Contents(t *testing.T, store Dumper) (all storage.Batch) {
	t.Helper()
	err := store.Dump(t.Context(), func(b storage.Batch) error {
		add(&all, b)
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return sorted(all)
}

func add(all *storage.Batch, b storage.Batch) {
	all.Players = append(all.Players, b.Players...)
	all.Servers = append(all.Servers, b.Servers...)
	all.Visits = append(all.Visits, b.Visits...)
	all.Bulletins = append(all.Bulletins, b.Bulletins...)
	all.Dailies = append(all.Dailies, b.Dailies...)
	all.Games = append(all.Games, b.Games...)
	all.Challenges = append(all.Challenges, b.Challenges...)
	all.Markers = append(all.Markers, b.Markers...)
	all.Results = append(all.Results, b.Results...)
	all.Rivalries = append(all.Rivalries, b.Rivalries...)
}

func sorted(b storage.Batch) storage.Batch {
	sortBy(b.Players, func(p storage.Player) string { return fmt.Sprint(p.User) })
	sortBy(b.Servers, func(s storage.Server) string { return fmt.Sprint(s.ID) })
	sortBy(b.Visits, func(v storage.Visit) string { return fmt.Sprint(v.User, v.Place) })
	sortBy(b.Bulletins, func(b storage.Bulletin) string { return fmt.Sprint(b.Server) })
	sortBy(b.Dailies, func(d storage.Daily) string { return fmt.Sprint(d.Rules, d.Date) })
	sortBy(b.Games, func(g storage.Game) string { return fmt.Sprint(g.ID) })
	sortBy(b.Challenges, func(c storage.Challenge) string { return fmt.Sprint(c.ID) })
	sortBy(b.Markers, func(m storage.Marker) string { return fmt.Sprint(m.User, m.Name) })
	sortBy(b.Results, func(r storage.Result) string { return fmt.Sprint(r.Scope, r.User, r.Rules, int(r.Date), r.Game) })
	sortBy(b.Rivalries, func(r storage.Rivalry) string { return fmt.Sprint(r.Scope, r.User, r.Rival.User) })
	return b
}

func sortBy[T any](records []T, key func(T) string) {
	slices.SortFunc(records, func(a, b T) int { return cmp.Compare(key(a), key(b)) })
}

// where returns a copy of the records that pass a test.
func where[T any](records []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(records), func(record T) bool { return !keep(record) })
}

package storage

import "slices"

// Prior is what a store holds that bears on a new result.
type Prior struct {
	Tally   Tally
	Earlier *Result // the same game's, if it has been counted
	DealWon bool    // the player has won this numbered deal in the scope
	// Results reads all of the tally's results, as they are before this one.
	Results func() ([]Result, error)
}

// Effect is what a store must write for a new result. The zero value is nothing.
type Effect struct {
	Keep, Drop bool // store the result over any earlier one, or delete the earlier one
	Tally      Tally
	Scores     []Score
}

// Fold counts a game, and its outcome if it has one, exactly once.
func Fold(prior Prior, r Result) (Effect, error) {
	counted, tally := prior.Earlier != nil, prior.Tally
	switch {
	case counted && prior.Earlier.Outcome != Playing, !counted && prior.DealWon:
		return Effect{}, nil
	case prior.DealWon:
		// The deal was won in another DM after this game began, so it adds nothing.
		tally.Played--
		return Effect{Drop: true, Tally: tally}, nil
	case !counted:
		tally.Played++
	}
	if r.Outcome != Playing && !r.Ended.After(tally.LastEnded) {
		// A daily finished elsewhere takes its place in the streak by when it ended,
		// and a tie must fall the same way whichever result arrives first.
		results, err := prior.Results()
		if err != nil {
			return Effect{}, err
		}
		results = slices.DeleteFunc(results, r.sameGame)
		tally = TallyOf(append(results, r))
	} else if r.Outcome != Playing {
		tally.finish(r)
	}
	return Effect{Keep: true, Tally: tally, Scores: r.Scores()}, nil
}

func (r Result) sameGame(other Result) bool {
	return r.Date == other.Date && (r.Date != 0 || r.Game == other.Game)
}

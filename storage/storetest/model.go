package storetest

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"solitaire/storage"
)

// model is a plain list of results. It works every figure out afresh, without
// storage's folding, scores or ladders, so it checks those too.
type model []storage.Result

func (m *model) enter(r storage.Result) {
	earlier, dealWon := -1, false
	for i, old := range *m {
		if old.Scope != r.Scope || old.User != r.User || old.Rules != r.Rules {
			continue
		}
		if old.Date == r.Date && (r.Date != 0 || old.Game == r.Game) {
			earlier = i
		}
		dealWon = dealWon || r.Deal != 0 && old.Deal == r.Deal && old.Outcome == storage.Won
	}
	if earlier >= 0 {
		if (*m)[earlier].Outcome != storage.Playing {
			return
		}
		*m = slices.Delete(*m, earlier, earlier+1)
	}
	if !dealWon {
		*m = append(*m, r)
	}
}

func (m model) in(scope storage.ID) model {
	return where(m, func(r storage.Result) bool { return r.Scope == scope })
}

func (m model) records(user storage.ID, since storage.Date) map[string]storage.Record {
	m = slices.Clone(m)
	slices.SortFunc(m, func(a, b storage.Result) int { return a.Ended.Compare(b.Ended) })
	records, seen := map[string]storage.Record{}, map[string]bool{}
	for _, r := range m {
		record := records[r.Rules]
		record.Totals.Played++
		if r.Outcome == storage.Won {
			record.Totals.Won++
		}
		if player := fmt.Sprint(r.Rules, r.User); !seen[player] {
			seen[player] = true
			record.Totals.Players++
		}
		if r.User == user {
			count(&record.Tally, r)
			if r.Date != 0 && r.Date >= since {
				record.Dailies = append(record.Dailies, r)
			}
		}
		slices.SortFunc(record.Dailies, func(a, b storage.Result) int { return cmp.Compare(a.Date, b.Date) })
		records[r.Rules] = record
	}
	return records
}

func count(t *storage.Tally, r storage.Result) {
	t.Played++
	switch r.Outcome {
	case storage.Playing:
		return
	case storage.Won:
		t.Won++
		t.Streak++
		t.FewestMoves = min(cmp.Or(t.FewestMoves, r.Moves), r.Moves)
		t.WinsByTens[min(r.Moves/10, 19)]++
		if r.Date != 0 {
			t.DailyWins = append(t.DailyWins, r.Date)
			slices.Sort(t.DailyWins)
		}
	default:
		t.Streak = 0
	}
	t.BestStreak, t.LastEnded = max(t.BestStreak, t.Streak), r.Ended
}

// worth tells what a result gives on a leaderboard, if it is on it at all.
func worth(r storage.Result, board storage.Leaderboard) (points int, on bool) {
	if board.Period == storage.MostWins {
		return 1, r.Outcome == storage.Won && (board.Rules == "" || board.Rules == r.Rules)
	}
	if r.Date == 0 || r.Rules != board.Rules {
		return 0, false
	}
	a, b := r.Date.UTC(), board.Date.UTC()
	switch board.Period {
	case storage.Day:
		return r.Merit(), a.Equal(b)
	case storage.Week:
		on = fmt.Sprint(a.ISOWeek()) == fmt.Sprint(b.ISOWeek())
	case storage.Month:
		on = a.Year() == b.Year() && a.Month() == b.Month()
	default:
		on = true
	}
	return r.Points(), on && r.Outcome != storage.Playing
}

// table returns a whole leaderboard.
func (m model) table(board storage.Leaderboard) []storage.Standing {
	rows := map[storage.ID]storage.Standing{}
	for _, r := range m {
		points, on := worth(r, board)
		if !on {
			continue
		}
		row := storage.Standing{Person: person(r.User, r.Scope), Score: rows[r.User].Score + points, Place: 1}
		if r.Scope == r.User {
			row.Name = "" // there is no visit to a player's own scope
		}
		if board.Period == storage.Day {
			row.Result = r
		}
		rows[r.User] = row
	}
	table := slices.SortedFunc(maps.Values(rows), func(a, b storage.Standing) int {
		return cmp.Or(b.Score-a.Score, cmp.Compare(a.User, b.User))
	})
	for i := 1; i < len(table); i++ {
		table[i].Place = i + 1
		if table[i].Score == table[i-1].Score {
			table[i].Place = table[i-1].Place
		}
	}
	return table
}

func pageOf(table []storage.Standing, viewer storage.ID, page, size int) (s storage.Standings) {
	for i, row := range table {
		s.Players++
		if row.Place == 1 {
			s.Leaders++
		}
		if row.User == viewer {
			s.Own = &row
		}
		if i%size == 0 && i/size <= page {
			s.Page, s.Rows = i/size, table[i:min(i+size, len(table))]
		}
	}
	return s
}

func (m model) groupStreak(last storage.Date) (days int) {
	for slices.ContainsFunc(m, func(r storage.Result) bool { return r.Outcome == storage.Won && r.Date == last-storage.Date(days) }) {
		days++
	}
	return days
}

// statsMatch compares what the store says of some scopes with the model.
func (r rig) statsMatch(all model, scopes ...storage.ID) {
	r.t.Helper()
	boards := []storage.Leaderboard{{Period: storage.MostWins}}
	for _, rules := range []string{streets, assembly} {
		boards = append(boards, storage.Leaderboard{Period: storage.MostWins, Rules: rules}, storage.Leaderboard{Period: storage.AllTime, Rules: rules, Date: monday})
		for _, period := range []storage.Period{storage.Day, storage.Week, storage.Month} {
			boards = append(boards, storage.Leaderboard{Period: period, Rules: rules, Date: monday - 1}, storage.Leaderboard{Period: period, Rules: rules, Date: monday + 1})
		}
	}
	for _, scope := range scopes {
		m := all.in(scope)
		for user := alice; user < alice+players; user++ {
			same(r, fmt.Sprint("the records of ", user, " in ", scope), must(r.Records(r.ctx, scope, user, monday)), m.records(user, monday))
		}
		for i, board := range boards {
			viewer, page := alice+storage.ID(i%players), i%3
			same(r, fmt.Sprint(board, " in ", scope), must(r.Standings(r.ctx, scope, board, viewer, page, 4)), pageOf(m.table(board), viewer, page, 4))
		}
		for last := monday - 2; last <= monday+3; last++ {
			same(r, fmt.Sprint("the streak of ", scope, " to ", last), must(r.GroupStreak(r.ctx, scope, last)), m.groupStreak(last))
		}
	}
}

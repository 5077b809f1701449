package play

import (
	"context"
	"slices"

	"solitaire/engine"
	"solitaire/storage"
)

// calendarWeeks is how many weeks of dailies the stats show, this one included.
const calendarWeeks = 4

// GameRecord is a player's record in one game and place.
type GameRecord struct {
	Rules engine.Rules
	storage.Record
	CurrentDailyStreak int
}

// Stats is a player's record in a server, or their own record in DMs.
type Stats struct {
	Since, Today storage.Date // the span of each game's Dailies
	Games        []GameRecord
	Rivalries    []storage.Rivalry
	GroupStreak  int
}

// Stats returns a player's record here. Outside servers it is always the asker's.
func (s *Session) Stats(ctx context.Context, user storage.ID) (Stats, error) {
	if s.Server == 0 {
		user = s.User
	}
	today := s.Today()
	stats := Stats{Since: today.Date.Monday() - 7*(calendarWeeks-1), Today: today.Date}
	if err := s.service.meetDeadlinesAround(ctx, today, s.Now); err != nil {
		return stats, err
	}
	records, err := s.store.Records(ctx, s.scope(), user, stats.Since)
	if err != nil {
		return stats, err
	}
	for _, rules := range engine.Games() {
		record := records[rules.Key]
		stats.Games = append(stats.Games, GameRecord{rules, record, dailyStreak(record, today.Date)})
	}
	stats.Rivalries, err = s.store.Rivalries(ctx, s.scope(), user)
	if err == nil && s.Server != 0 {
		stats.GroupStreak, err = s.groupStreak(ctx, today)
	}
	return stats, err
}

func dailyOn(record storage.Record, date storage.Date) (storage.Result, bool) {
	i := slices.IndexFunc(record.Dailies, func(r storage.Result) bool { return r.Date == date })
	if i < 0 {
		return storage.Result{}, false
	}
	return record.Dailies[i], true
}

// dailyStreak counts the wins in a row up to today. A day that can still be won
// neither adds to the streak nor breaks it.
func dailyStreak(record storage.Record, today storage.Date) (days int) {
	switch result, _ := dailyOn(record, today); result.Outcome {
	case storage.Won:
		days = 1
	case storage.GaveUp, storage.Expired:
		return 0
	}
	if result, begun := dailyOn(record, today-1); begun && result.Outcome == storage.Playing {
		return days + record.DailyStreak(today-2)
	}
	return days + record.DailyStreak(today-1)
}

// groupStreak passes over the days that can still be won, as dailyStreak does.
func (s *Session) groupStreak(ctx context.Context, today Day) (days int, err error) {
	lastClosed := today.Date - 1
	if s.Now.Before(today.Deadline(lastClosed)) {
		lastClosed--
	}
	for date := today.Date; ; {
		run, err := s.store.GroupStreak(ctx, s.Server, date)
		days += run
		date -= storage.Date(run)
		if err != nil || date <= lastClosed {
			return days, err
		}
		date--
	}
}

// Standings returns a page of one of this server's leaderboards.
func (s *Session) Standings(ctx context.Context, board storage.Leaderboard, page, pageSize int) (storage.Standings, error) {
	if err := s.service.meetDeadlinesAround(ctx, s.Today(), s.Now); err != nil {
		return storage.Standings{}, err
	}
	standings, err := s.store.Standings(ctx, s.Server, board, s.User, page, pageSize)
	if err == nil && board.Period == storage.Day {
		err = s.service.bringUpToDate(ctx, standings)
	}
	return standings, err
}

// bringUpToDate shows how many cards those still playing have had home.
func (s *Service) bringUpToDate(ctx context.Context, standings storage.Standings) error {
	rows := []*storage.Standing{standings.Own}
	for i := range standings.Rows {
		rows = append(rows, &standings.Rows[i])
	}
	for _, row := range rows {
		if row == nil || row.Result.Outcome != storage.Playing || row.Result.Game == 0 {
			continue
		}
		game, err := s.findGameRecord(ctx, storage.Query{Game: row.Result.Game})
		if err != nil {
			return err
		}
		if game != nil {
			row.Result.MostHome = game.MostHome
		}
	}
	return nil
}

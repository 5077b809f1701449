package play

import (
	"bytes"
	"context"
	"errors"
	"slices"
	"time"

	"solitaire/engine"
	"solitaire/engine/solver"
	"solitaire/storage"
)

func difficultyOn(date storage.Date) solver.Difficulty {
	switch date.UTC().Weekday() {
	case time.Monday, time.Tuesday:
		return solver.Easy
	case time.Saturday, time.Sunday:
		return solver.Hard
	}
	return solver.Normal
}

func (s *Session) dailySeat(rules engine.Rules, date storage.Date) storage.Seat {
	return storage.Seat{Mode: storage.DailyAttempt, User: s.User, Rules: rules.Key, Date: date}
}

// Daily returns the player's one attempt at a date's deal, entered in this
// place's stats. Only today's can be begun. Once a date has closed everywhere,
// its deal is practice.
func (s *Session) Daily(ctx context.Context, rules engine.Rules, date storage.Date) (Outcome, error) {
	today := s.Today()
	if date > today.Date {
		return Outcome{}, ErrNoDailyThen
	}
	if date < today.Date && !s.Now.Before(LastDeadline(date)) {
		return s.practiseDaily(ctx, rules, date)
	}
	return retrying(func() (Outcome, error) {
		g, err := s.seated(ctx, s.dailySeat(rules, date))
		switch {
		case err != nil:
			return Outcome{}, err
		case g == nil && date == today.Date:
			return s.beginDaily(ctx, rules, today)
		case g == nil:
			return Outcome{}, Wait{StillLive, LastDeadline(date)}
		}
		if closed, err := s.admit(ctx, g); closed != nil || err != nil {
			return Outcome{g, closed}, err
		}
		return Outcome{Game: g}, s.show(ctx, g)
	})
}

func (s *Session) beginDaily(ctx context.Context, rules engine.Rules, today Day) (Outcome, error) {
	stepBack := s.service.searches.stepAside()
	deal, err := s.service.dailyDeal(ctx, rules, today.Date)
	stepBack()
	if err != nil {
		return Outcome{}, err
	}
	g, err := s.beginAttempt(ctx, storage.Game{
		Mode: storage.DailyAttempt, Rules: rules.Key, Date: today.Date, Deal: deal, Deadline: LastDeadline(today.Date),
	})
	if err != nil {
		return Outcome{}, err
	}
	s.enter(g)
	change, err := s.service.changeOf(ctx, s.Now, g)
	if err != nil {
		return Outcome{}, err
	}
	change.Markers = []storage.Marker{{User: s.User, Name: storage.DailyMarker(rules.Key, today.Date), Expires: g.Deadline}}
	err = s.commit(ctx, change, s.visiting(g))
	if errors.Is(err, storage.ErrUsed) {
		return Outcome{}, ErrDailyUsed
	}
	return Outcome{g, Dealt{}}, err
}

// beginAttempt makes a private game that counts from when it is seen.
func (s *Session) beginAttempt(ctx context.Context, record storage.Game) (*Game, error) {
	played, _, err := s.store.Experience(ctx, s.scope(), s.User, record.Rules, 0)
	if err != nil {
		return nil, err
	}
	record.User, record.Private, record.First, record.Started = s.User, true, !played, s.Now
	return s.service.newGame(record)
}

func (s *Session) entry(g *Game) *storage.Entry {
	for i, entry := range g.Entries {
		if entry.Scope == s.scope() {
			return &g.Entries[i]
		}
	}
	return nil
}

// DeadlineOf returns when this place scores a daily.
func (s *Session) DeadlineOf(g *Game) time.Time {
	if entry := s.entry(g); entry != nil && !entry.Deadline.IsZero() {
		return entry.Deadline
	}
	return s.Today().Deadline(g.Date)
}

func (s *Session) enter(g *Game) {
	g.Entries = append(g.Entries, storage.Entry{Scope: s.scope(), Deadline: s.DeadlineOf(g)})
	g.reportAll()
}

// closedHere returns Closed for an open daily that can no longer be played here.
func (s *Session) closedHere(g *Game) Event {
	if g.Mode != storage.DailyAttempt || g.Over() {
		return nil
	}
	// A request that began in time can find that the deadline has overtaken it.
	if entry := s.entry(g); s.Now.Before(s.DeadlineOf(g)) && (entry == nil || !entry.Scored) {
		return nil
	}
	return Closed{s.DeadlineOf(g)}
}

// admit enters a daily in this place's stats if there is still time, or says
// that it is closed here.
func (s *Session) admit(ctx context.Context, g *Game) (closed Event, err error) {
	if g.Mode == storage.DailyAttempt && s.entry(g) == nil && s.Now.Before(s.DeadlineOf(g)) {
		s.enter(g)
		g.Unseen++
		return nil, s.save(ctx, g)
	}
	return s.closedHere(g), nil
}

// Yesterdays lists the games in which yesterday's attempt can still be finished
// here: the one asked for, and any others that were opened here.
func (s *Session) Yesterdays(ctx context.Context, asked engine.Rules) (open []engine.Rules, err error) {
	today := s.Today()
	if !s.Now.Before(today.Deadline(today.Date - 1)) {
		return nil, nil
	}
	for _, rules := range engine.Games() {
		g, err := s.seated(ctx, s.dailySeat(rules, today.Date-1))
		if err != nil {
			return nil, err
		}
		if g != nil && s.canResume(g) && (rules.Key == asked.Key || s.entry(g) != nil) {
			open = append(open, rules)
		}
	}
	return open, nil
}

// Attempted reports whether the player has used their attempt at today's daily.
func (s *Session) Attempted(ctx context.Context, rules engine.Rules) (bool, error) {
	return s.store.Claimed(ctx, s.User, storage.DailyMarker(rules.Key, s.Today().Date))
}

// dailyDeal returns a date's deal, choosing and storing it on first use.
func (s *Service) dailyDeal(ctx context.Context, rules engine.Rules, date storage.Date) (storage.Deal, error) {
	return s.dealer.share(ctx, storage.DailyMarker(rules.Key, date), func(ctx context.Context) (storage.Deal, error) {
		stored, err := s.store.Daily(ctx, rules.Key, date)
		if err != nil {
			return storage.Deal{}, err
		}
		if stored != nil {
			return stored.Deal, nil
		}
		deal, err := s.dealer.choose(ctx, dealKind{rules.Key, difficultyOn(date), secret})
		if err != nil {
			return deal, err
		}
		daily, err := s.store.OfferDaily(ctx, storage.Daily{Rules: rules.Key, Date: date, Deal: deal})
		return daily.Deal, err
	})
}

func (s *Session) practiseDaily(ctx context.Context, rules engine.Rules, date storage.Date) (Outcome, error) {
	daily, err := s.store.Daily(ctx, rules.Key, date)
	if err != nil {
		return Outcome{}, err
	}
	if daily == nil {
		return Outcome{}, ErrNoDailyThen
	}
	return s.practise(ctx, rules, daily.Deal, date)
}

// practise resumes or deals a private game that counts for nothing.
func (s *Session) practise(ctx context.Context, rules engine.Rules, deal storage.Deal, date storage.Date) (Outcome, error) {
	record := storage.Game{Mode: storage.Practice, Rules: rules.Key, User: s.User, Place: s.Place, Date: date, Deal: deal, Private: true}
	return retrying(func() (Outcome, error) {
		old, err := s.seated(ctx, record.Seat())
		if err != nil {
			return Outcome{}, err
		}
		if old != nil && !old.Over() && bytes.Equal(old.Cards, deal.Cards) {
			return Outcome{Game: old}, s.show(ctx, old)
		}
		g, err := s.service.newGame(record)
		if err != nil {
			return Outcome{}, err
		}
		return s.replace(ctx, old, g)
	})
}

// Shareable is a finished daily as it may be shown to others. It names no card.
type Shareable struct {
	Result storage.Result
	Home   []int // the most cards home by evenly spaced points of the game
	Streak int
}

// Share returns the player's result for posting here, once.
func (s *Session) Share(ctx context.Context, rules engine.Rules, date storage.Date, samples int) (Shareable, error) {
	return retrying(func() (Shareable, error) {
		g, err := s.seated(ctx, s.dailySeat(rules, date))
		switch {
		case err != nil:
			return Shareable{}, err
		case g == nil:
			return Shareable{}, ErrNoGame
		case !g.Over():
			return Shareable{}, ErrNotOver
		}
		share, err := s.shareable(ctx, g, samples)
		earlier := slices.IndexFunc(g.Shares, func(share storage.Share) bool { return share.Place == s.Place })
		switch {
		case err != nil || earlier >= 0 && g.Shares[earlier].Event == s.Event:
			return share, err
		case earlier >= 0:
			return share, ErrAlreadyShared
		}
		g.Shares = append(g.Shares, storage.Share{Place: s.Place, Event: s.Event})
		return share, s.save(ctx, g)
	})
}

// shareable gives the result as this place scored it.
func (s *Session) shareable(ctx context.Context, g *Game, samples int) (Shareable, error) {
	records, err := s.store.Records(ctx, s.scope(), s.User, g.Date-1)
	record := records[g.Rules]
	share := Shareable{Result: g.Result(), Home: make([]int, samples), Streak: dailyStreak(record, g.Date)}
	if scored, found := dailyOn(record, g.Date); found {
		share.Result = scored
	}
	dealt := g.Play.Rules.Deal(g.Play.Deck)
	homeCounts, most := []int{dealt.CardsHome()}, 0
	for _, turn := range g.Play.Replay() {
		homeCounts = append(homeCounts, turn.After.CardsHome())
	}
	for i := range share.Home {
		most = max(most, homeCounts[(len(homeCounts)-1)*(i+1)/samples])
		share.Home[i] = min(most, share.Result.MostHome)
	}
	// The best may have come on a line that was since undone.
	share.Home[samples-1] = share.Result.MostHome
	return share, err
}

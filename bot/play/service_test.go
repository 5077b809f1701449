package play

import (
	"context"
	"errors"
	"log/slog"
	"maps"
	"math/rand/v2"
	"path/filepath"
	"testing"
	"time"

	"solitaire/engine"
	"solitaire/engine/solver"
	"solitaire/storage"
	"solitaire/storage/bolt"
)

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

const ann, bob, guild storage.ID = 1, 2, 100

// rig is a service on a real file, for what cannot be arranged over the wire:
// one order of two processes' steps, or a record that no player could make.
type rig struct {
	*Service
	ctx   context.Context
	clock time.Time
	event storage.ID
}

func newRig(t *testing.T) *rig {
	t.Parallel()
	store := must(bolt.Open(filepath.Join(t.TempDir(), "test.db"), bolt.Options{}))
	t.Cleanup(func() { check(store.Close()) })
	r := &rig{ctx: t.Context(), clock: time.Date(2027, 3, 8, 12, 0, 0, 0, time.UTC)}
	r.Service = New(Config{
		Store: store, Log: slog.New(slog.DiscardHandler), Now: func() time.Time { return r.clock }, Random: rand.NewChaCha8([32]byte{}),
		SearchSlots: 1, PressesPerMinute: 1e6, SearchesPerMinute: 1e6,
	})
	return r
}

// session begins a new request by Ann in the server.
func (r *rig) session() (begun *Session) {
	r.event++
	request := Request{Person: storage.Person{User: ann}, Event: r.event, Place: guild, Server: guild, Channel: guild + 1}
	check(r.Serve(r.ctx, request, Focus{}, func(s *Session) error {
		begun = s
		return nil
	}))
	return begun
}

// interrupted lets another process act just before a user's open challenges are first read.
type interrupted struct {
	storage.Store
	other func()
}

func (s *interrupted) OpenChallenges(ctx context.Context, user storage.ID) ([]storage.Challenge, error) {
	s.other()
	s.other = func() {}
	return s.Store.OpenChallenges(ctx, user)
}

func TestEveryDeliveryOfAChallengeIsAnsweredAlike(t *testing.T) {
	r := newRig(t)
	must(r.store.ChangePlayer(r.ctx, bob, func(p *storage.Player) { p.Seen = storage.DateOf(r.clock) }))
	first := r.session()
	second, third := *first, *first
	invite := func(s *Session) {
		c, err := s.Challenge(r.ctx, engine.Assembly(), solver.Easy, storage.Person{User: bob})
		if err != nil || c.ID != first.Event || !c.Pinged {
			t.Errorf("got %+v, %v", c, err)
		}
	}
	second.store = &interrupted{r.store, func() { invite(first) }}
	invite(&second)
	invite(&third)
}

func TestAPressThatTheDeadlineOvertookIsNotPlayed(t *testing.T) {
	r := newRig(t)
	g := must(r.session().Daily(r.ctx, engine.Assembly(), storage.DateOf(r.clock))).Game
	r.clock = g.Entries[0].Deadline.Add(-time.Second)
	slow := r.session()
	check(r.meetDeadlines(r.ctx, g.Entries[0].Deadline))
	outcome := must(slow.Press(r.ctx, g.Target(), Action{Kind: Hint}))
	if _, closed := outcome.Event.(Closed); !closed || outcome.Game.Assisted {
		t.Errorf("got %+v", outcome)
	}
}

func TestSettingTheZoneNeverMovesTodaysDeadlines(t *testing.T) {
	r := newRig(t)
	random := rand.New(rand.NewPCG(1, 2))
	zones := []string{"Etc/GMT+12", "America/Los_Angeles", "UTC", "Asia/Kolkata", "Pacific/Kiritimati"}
	for range 100 {
		r.clock = r.clock.Add(time.Duration(random.IntN(30)) * time.Hour)
		s := r.session()
		before := s.Today()
		check(s.SetZone(r.ctx, zones[random.IntN(len(zones))]))
		if after := r.session().Today(); after.Date != before.Date || !after.Began.Equal(before.Began) || !after.Ends.Equal(before.Ends) {
			t.Fatalf("%+v became %+v", before, after)
		}
	}
}

func TestADamagedGameCostsOneCommand(t *testing.T) {
	r := newRig(t)
	g := must(r.session().Play(r.ctx, Wish{Rules: new(engine.Assembly())})).Game
	g.Cards = g.Cards[1:]
	check(r.store.Save(r.ctx, storage.Change{Games: []*storage.Game{g.Game}}))
	if _, err := r.session().Play(r.ctx, Wish{}); !errors.Is(err, storage.ErrDamaged) {
		t.Errorf("the damage was reported as %v", err)
	}
	if _, err := r.session().Finished(r.ctx, 0); !errors.Is(err, ErrNothingFinished) {
		t.Errorf("a review got %v", err)
	}
	if _, err := r.session().Play(r.ctx, Wish{}); err != nil {
		t.Errorf("the next deal got %v", err)
	}
}

func TestADamagedDailyIsScoredAndGivesNoSecondAttempt(t *testing.T) {
	r := newRig(t)
	today := storage.DateOf(r.clock)
	g := must(r.session().Daily(r.ctx, engine.Assembly(), today)).Game
	g.Cards = g.Cards[1:]
	check(r.store.Save(r.ctx, storage.Change{Games: []*storage.Game{g.Game}}))
	for _, want := range []error{storage.ErrDamaged, ErrDailyUsed} {
		if _, err := r.session().Daily(r.ctx, engine.Assembly(), today); !errors.Is(err, want) {
			t.Errorf("got %v, want %v", err, want)
		}
	}
	board := storage.Leaderboard{Period: storage.Day, Rules: g.Rules, Date: today}
	if own := must(r.session().Standings(r.ctx, board, 0, 1)).Own; own.Result.Outcome != storage.Expired {
		t.Errorf("the table has %+v", own)
	}
}

func TestALaterReleasesGamesHoldUpNoDeadline(t *testing.T) {
	r := newRig(t)
	g := must(r.session().Daily(r.ctx, engine.Assembly(), storage.DateOf(r.clock))).Game
	var later []*storage.Game
	for i := range dueAtOnce + 1 {
		later = append(later, &storage.Game{ID: storage.GameID(1 + i), Mode: storage.DailyAttempt, Rules: "spider", User: bob, Date: storage.Date(1 + i), Deadline: r.clock})
	}
	check(r.store.Save(r.ctx, storage.Change{Games: later}))
	check(r.meetDeadlines(r.ctx, g.Deadline))
	if stored := must(r.store.Look(r.ctx, storage.Query{Game: g.ID})).Game; stored.Outcome != storage.Expired {
		t.Errorf("the daily is %q", stored.Outcome)
	}
}

// stocked has a daily for every date, and notes which were asked for.
type stocked struct {
	storage.Store
	asked map[storage.Date]int
}

func (s stocked) Daily(_ context.Context, _ string, date storage.Date) (*storage.Daily, error) {
	s.asked[date]++
	return &storage.Daily{}, nil
}

func TestDailiesArePreparedOnceAndADayAhead(t *testing.T) {
	r := newRig(t)
	today, asked := storage.DateOf(r.clock), map[storage.Date]int{}
	r.store = stocked{r.store, asked}
	for range 25 {
		check(r.PrepareDailies(r.ctx))
		r.clock = r.clock.Add(time.Hour)
	}
	games := len(engine.Games())
	if want := (map[storage.Date]int{today: games, today + 1: games, today + 2: games, today + 3: games}); !maps.Equal(asked, want) {
		t.Errorf("asked for %v, want %v", asked, want)
	}
}

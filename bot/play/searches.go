package play

import (
	"context"
	"errors"
	"runtime"
	"runtime/debug"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"

	"solitaire/bot/recovery"
	"solitaire/engine/solver"
)

const (
	// searchMemory is shared by all the slots.
	searchMemory = 200 << 20
	// slotWait is how long a player's search queues before it is turned away.
	slotWait = 15 * time.Second
)

// slots hand out solvers, first come, first served. A nil one has no memory yet.
type slots chan *solver.Solver

func newSlots(n int) slots {
	s := make(slots, n)
	for range n {
		s <- nil
	}
	return s
}

// searches bounds how many searches run at once. Dealing has a slot of its own,
// so that no deal queues behind hints.
type searches struct {
	asking, dealing slots
	expensive       *semaphore.Weighted
	used            atomic.Bool
	// presses counts the actions under way that are not waiting for a search.
	presses    atomic.Int64
	running    atomic.Int64
	cores      int64
	slotMemory int
}

func newSearches(asking int) *searches {
	return &searches{
		asking: newSlots(asking), dealing: newSlots(1), expensive: semaphore.NewWeighted(1),
		cores: int64(runtime.GOMAXPROCS(0)), slotMemory: searchMemory / (asking + 1),
	}
}

// search runs a search that the player asked for, within their allowance.
func (s *Session) search(ctx context.Context, search func(*solver.Solver) error) error {
	searches := s.service.searches
	return s.queueExpensive(ctx, func(queueing context.Context) error { return searches.run(queueing, searches.asking, search) })
}

// RunExpensive runs work whose memory or time grows with a game's length or a
// player's history, such as a replay or an export. It is bounded as a search is,
// in a slot of its own.
func (s *Session) RunExpensive(ctx context.Context, work func() error) error {
	slot := s.service.searches.expensive
	return s.queueExpensive(ctx, func(queueing context.Context) error {
		if slot.Acquire(queueing, 1) != nil {
			return ErrBusy
		}
		defer slot.Release(1)
		return work()
	})
}

// queueExpensive charges the player's allowance, and gives run the time that it may wait for a slot.
func (s *Session) queueExpensive(ctx context.Context, run func(queueing context.Context) error) error {
	if !s.service.players.allowSearch(s.User, s.Now) {
		return ErrTooManySearches
	}
	defer s.service.searches.stepAside()()
	queueing, cancel := context.WithTimeout(ctx, slotWait)
	defer cancel()
	return run(queueing)
}

// run waits for a slot until ctx ends.
func (s *searches) run(ctx context.Context, from slots, search func(*solver.Solver) error) error {
	var slot *solver.Solver
	select {
	case slot = <-from:
	case <-ctx.Done():
		return ErrBusy
	}
	if slot == nil {
		slot = solver.New(s.slotMemory)
		slot.GiveWay = s.giveWay
	}
	s.used.Store(true)
	s.running.Add(1)
	err := recovery.Run(func() error { return search(slot) })
	if errors.Is(err, recovery.ErrPanic) {
		slot = nil // its state may be inconsistent
	}
	s.running.Add(-1)
	from <- slot
	return err
}

// stepAside stops an action from counting as a press while it waits for a search.
func (s *searches) stepAside() (stepBack func()) {
	s.presses.Add(-1)
	return func() { s.presses.Add(1) }
}

// giveWay hands a search's core over while presses need it. Merely yielding is
// not enough: Go runs the search again before it looks for other cores' work.
// The pause is short, so a search slows down under load but never stops.
func (s *searches) giveWay() {
	if s.presses.Load() >= max(1, s.cores-s.running.Load()) {
		time.Sleep(time.Millisecond)
	} else {
		runtime.Gosched()
	}
}

// releaseIdle gives the solvers' memory back if none has run since the last call.
func (s *searches) releaseIdle() {
	if s.used.Swap(false) {
		return
	}
	if s.asking.empty()+s.dealing.empty() > 0 {
		debug.FreeOSMemory()
	}
}

// empty drops the solvers that are not in use, and counts them.
func (s slots) empty() (dropped int) {
	for range cap(s) {
		select {
		case slot := <-s:
			if slot != nil {
				dropped++
			}
			s <- nil
		default:
		}
	}
	return dropped
}

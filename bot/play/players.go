package play

import (
	"context"
	"maps"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"solitaire/storage"
)

// maxWaiting is how many of one player's actions may queue for their turn.
const maxWaiting = 32

// players rations what each player may ask for. It holds only recent players.
type players struct {
	pressesPerMinute, searchesPerMinute int

	mu     sync.Mutex
	recent map[storage.ID]*player
}

type player struct {
	turn              chan struct{}
	waiting           int
	seen              time.Time
	presses, searches *rate.Limiter
}

func newPlayers(pressesPerMinute, searchesPerMinute int) *players {
	return &players{pressesPerMinute: pressesPerMinute, searchesPerMinute: searchesPerMinute, recent: map[storage.ID]*player{}}
}

func perMinute(n int) *rate.Limiter { return rate.NewLimiter(rate.Limit(n)/60, n) }

// find needs the lock.
func (ps *players) find(user storage.ID, now time.Time) *player {
	p := ps.recent[user]
	if p == nil {
		p = &player{turn: make(chan struct{}, 1), presses: perMinute(ps.pressesPerMinute), searches: perMinute(ps.searchesPerMinute)}
		ps.recent[user] = p
	}
	p.seen = now
	return p
}

// TakeTurn waits until a player's earlier actions are done, and returns the
// function that ends this one.
func (s *Service) TakeTurn(ctx context.Context, user storage.ID) (end func(), err error) {
	ps, now := s.players, s.now()
	ps.mu.Lock()
	p := ps.find(user, now)
	if p.waiting >= maxWaiting || !p.presses.AllowN(now, 1) {
		ps.mu.Unlock()
		return nil, ErrTooFast
	}
	p.waiting++
	ps.mu.Unlock()

	leave := func() {
		ps.mu.Lock()
		defer ps.mu.Unlock()
		p.waiting--
	}
	select {
	case p.turn <- struct{}{}:
		s.searches.presses.Add(1)
		return func() {
			s.searches.presses.Add(-1)
			<-p.turn
			leave()
		}, nil
	case <-ctx.Done():
		leave()
		return nil, ErrBusy
	}
}

func (ps *players) allowSearch(user storage.ID, now time.Time) bool {
	ps.mu.Lock()
	defer ps.mu.Unlock()
	return ps.find(user, now).searches.AllowN(now, 1)
}

// forgetIdle drops the players whose allowances have had time to refill.
func (ps *players) forgetIdle(now time.Time) {
	ps.mu.Lock()
	defer ps.mu.Unlock()
	maps.DeleteFunc(ps.recent, func(_ storage.ID, p *player) bool {
		return p.waiting == 0 && now.Sub(p.seen) >= time.Minute
	})
}

package play

import (
	"errors"
	"sync"
	"time"

	"solitaire/storage"
)

const minRetryInterval, maxRetryInterval = 30 * time.Second, time.Hour

// backoff spaces out the attempts at work that Discord keeps rejecting, for each ID apart.
// Its zero value is ready for use.
type backoff struct {
	mu       sync.Mutex
	failures map[storage.ID]failure
}

type failure struct {
	at            time.Time
	retryInterval time.Duration
}

// attempt runs work, unless the retry interval of id has yet to pass.
func (b *backoff) attempt(id storage.ID, now time.Time, work func() error) error {
	if b.isWaiting(id, now) {
		return nil
	}
	err := work()
	// ErrChannelRefuses turns the summary off, and an admin may turn it on again at once.
	b.recordAttempt(id, now, errors.Is(err, ErrRejected) && !errors.Is(err, ErrChannelRefuses))
	return err
}

func (b *backoff) isWaiting(id storage.ID, now time.Time) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	last, hasFailed := b.failures[id]
	return hasFailed && now.Sub(last.at).Abs() < last.retryInterval
}

// recordAttempt doubles the wait after a failure, and ends it otherwise.
func (b *backoff) recordAttempt(id storage.ID, now time.Time, hasFailed bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if !hasFailed {
		delete(b.failures, id)
		return
	}
	if b.failures == nil {
		b.failures = map[storage.ID]failure{}
	}
	interval := min(max(2*b.failures[id].retryInterval, minRetryInterval), maxRetryInterval)
	b.failures[id] = failure{at: now, retryInterval: interval}
}

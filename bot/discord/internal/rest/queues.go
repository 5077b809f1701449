package rest

import (
	"slices"
	"sync"
)

// Queues gives turns, first come first served, for each key apart. Its zero
// value is ready for use, and it keeps nothing for an empty queue.
type Queues[K comparable] struct {
	mu     sync.Mutex
	queues map[K][]chan struct{}
}

// Join takes the last place in a queue, without waiting. turn is closed when
// all those ahead have left. leave may be called at any time, and again.
func (q *Queues[K]) Join(key K) (turn <-chan struct{}, leave func()) {
	place := make(chan struct{})
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.queues == nil {
		q.queues = map[K][]chan struct{}{}
	}
	if len(q.queues[key]) == 0 {
		close(place)
	}
	q.queues[key] = append(q.queues[key], place)
	return place, func() { q.leave(key, place) }
}

func (q *Queues[K]) leave(key K, place chan struct{}) {
	q.mu.Lock()
	defer q.mu.Unlock()
	queue := q.queues[key]
	i := slices.Index(queue, place)
	switch {
	case i < 0:
		return
	case len(queue) == 1:
		delete(q.queues, key)
		return
	case i == 0:
		close(queue[1])
	}
	q.queues[key] = slices.Delete(queue, i, i+1)
}

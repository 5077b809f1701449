package render

import "sync"

// memo makes each value once. A slow value delays only those who wait for it.
// When it holds limit values it forgets them all and starts again.
type memo[K comparable, V any] struct {
	limit   int
	mu      sync.RWMutex
	entries map[K]*memoEntry[V]
}

func (m *memo[K, V]) get(key K, create func() V) V {
	m.mu.RLock()
	e := m.entries[key]
	m.mu.RUnlock()
	if e == nil {
		e = m.add(key)
	}
	e.once.Do(func() { e.value = create() })
	return e.value
}

type memoEntry[V any] struct {
	once  sync.Once
	value V
}

func (m *memo[K, V]) add(key K) *memoEntry[V] {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.entries == nil || len(m.entries) >= m.limit {
		m.entries = map[K]*memoEntry[V]{}
	}
	if m.entries[key] == nil {
		m.entries[key] = new(memoEntry[V])
	}
	return m.entries[key]
}

package discord

// remembered is the fewest entries that a full recent holds, and half of the most.
const remembered = 1 << 14

// recent is a map that forgets the entries that were set longest ago.
type recent[K comparable, V any] struct{ newer, older map[K]V }

func (r *recent[K, V]) get(key K) (V, bool) {
	if value, ok := r.newer[key]; ok {
		return value, true
	}
	value, ok := r.older[key]
	return value, ok
}

func (r *recent[K, V]) set(key K, value V) {
	if r.newer == nil || len(r.newer) == remembered {
		r.newer, r.older = map[K]V{}, r.newer
	}
	r.newer[key] = value
}

func (r *recent[K, V]) delete(key K) {
	delete(r.newer, key)
	delete(r.older, key)
}

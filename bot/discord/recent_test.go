package discord

import "testing"

func TestRecentIsBoundedAndKeepsTheLatest(t *testing.T) {
	var r recent[int, int]
	for i := range 5 * remembered {
		r.set(i, -i)
		oldest := max(0, i-remembered+1)
		if value, ok := r.get(oldest); !ok || value != -oldest {
			t.Fatalf("%d is forgotten at %d", oldest, i)
		}
	}
	if held := len(r.newer) + len(r.older); held > 2*remembered {
		t.Errorf("holds %d entries", held)
	}
}

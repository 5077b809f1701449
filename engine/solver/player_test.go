package solver

import (
	"math/rand/v2"
	"slices"
	"testing"

	"solitaire/engine"
)

// A deck's unseen cards are shuffled before some press. The player must then get
// to that press, and make it, as before.
func TestPlayersDoNotSeeHiddenCards(t *testing.T) {
	for _, rules := range engine.Games() {
		if !rules.HidesCards() {
			continue
		}
		random, s, compared := rand.New(rand.NewPCG(7, 8)), New(testMemory), 0
		for _, who := range slices.Repeat([]player{steadyPlayer(), casualPlayer(0)}, 12) {
			deck := engine.ShuffledDeck(random)
			p := rules.Deal(deck)
			line, _ := s.playOut(t.Context(), who, p)
			if len(line) == 0 {
				continue
			}
			line = line[:1+random.IntN(len(line))]
			for _, m := range line[:len(line)-1] {
				p.Press(m, nil)
			}
			other, _ := s.playOut(t.Context(), who, rules.Deal(deck.Reshuffled(p.Unseen(), random)))
			if len(other) < len(line) || !slices.Equal(other[:len(line)], line) {
				t.Fatalf("%s: %v became %v", rules.Key, line, other)
			}
			compared++
		}
		if compared < 20 {
			t.Errorf("%s: only %d games were compared", rules.Key, compared)
		}
	}
}

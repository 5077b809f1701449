package solver

import (
	"math/bits"

	"solitaire/engine"
)

// answers is the tally game's memory: an open-addressed table with exact keys.
// It moves up through arrays that are each four times the last, and keeps them,
// so that a small search clears only a small array.
type answers struct {
	bytes  int // the most for all the arrays together
	arrays [6][]answer
	level  int
	count  int

	// The tally game that the answers are about, if any.
	stock []engine.Card
	piles int
}

// answer is what tallyGame.excursions returned. A free slot is zero.
type answer struct {
	question uint64
	reach    draws
}

func (a *answers) size(level int) int {
	const answerBytes = 16
	largest := a.bytes / answerBytes * 3 / 4
	return max(2, largest>>(2*(len(a.arrays)-1-level)))
}

func (a *answers) reset() { a.level, a.count, a.stock, a.piles = -1, 0, nil, 0 }

func (a *answers) crowded() bool { return a.level < 0 || a.count >= a.size(a.level)*3/4 }

func (a *answers) full() bool { return a.level == len(a.arrays)-1 && a.crowded() }

// slot returns the slot that holds the question or else would.
func (a *answers) slot(question uint64) *answer {
	slots := a.arrays[a.level]
	i, _ := bits.Mul64(mixA(question), uint64(len(slots)))
	for slots[i].question != question && slots[i].question != 0 {
		if i++; int(i) == len(slots) {
			i = 0
		}
	}
	return &slots[i]
}

// find returns the answer to a question, or 0.
func (a *answers) find(question uint64) draws {
	if a.count == 0 {
		return 0
	}
	return a.slot(question).reach
}

// add reports whether there was room.
func (a *answers) add(found answer) bool {
	for a.crowded() {
		if a.full() {
			return false
		}
		a.grow()
	}
	*a.slot(found.question) = found
	a.count++
	return true
}

func (a *answers) grow() {
	if a.level++; a.arrays[a.level] == nil {
		a.arrays[a.level] = make([]answer, a.size(a.level))
	} else {
		clear(a.arrays[a.level])
	}
	if a.level == 0 {
		return
	}
	for i, old := range a.arrays[a.level-1] {
		giveWay(i)
		if old.question != 0 {
			*a.slot(old.question) = old
		}
	}
}

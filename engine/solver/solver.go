// Package solver decides whether a position can be won, finds short winning lines
// and chooses deals that are worth playing.
//
// A Winnable verdict comes with a line that the engine has replayed. An
// Unwinnable verdict comes from an exhaustive search of the full rules, or of a
// looser game that contains every real line. Anything else is Undecided.
// Searches are bounded in positions and memory, stop when cancelled, and repeat
// exactly for the same bounds. docs/solver.md tells how they work.
package solver

import (
	"context"

	"solitaire/engine"
)

// Solver searches positions, for one goroutine at a time. It keeps its memory
// from one search to the next.
type Solver struct {
	// GiveWay, if set, is called about every 0.15 ms of a search, and may pause it.
	GiveWay func()

	room int // positions that one search may hold

	seen     visited
	open     frontier
	crowd    [families]uint32
	notes    chunked[note] // by visit, for retrace
	answers  answers
	sprinter *sprinter

	moves  []engine.Move
	parent node
	child  engine.Position

	positions   int // searched so far
	sinceBreath int
}

const (
	// fixedBytes covers the Solver itself, the last chunk of each list and a line.
	fixedBytes = 896 << 10
	// positionBytes is the most that a position costs: 24 for its visit, 32 for
	// the index and its outgrown copies, 60 for half a node, 4 for its note,
	// and the rest for the allocator's rounding.
	positionBytes = 128
)

// New returns a solver that allocates on demand, and never more than
// memoryBytes, which should be a megabyte at least.
func New(memoryBytes int) *Solver {
	quarter := max(0, memoryBytes-fixedBytes) / 4
	return &Solver{room: min(3*quarter/positionBytes, numberMask-chunkSize), answers: answers{bytes: quarter}}
}

func (s *Solver) full() bool { return s.seen.count() >= s.room || s.open.waiting >= s.room/2 }

// counted ends a call. It returns a Result with the positions that it took, and
// leaves nothing that could change the next.
func (s *Solver) counted(r Result) Result {
	s.answers.reset()
	r.Positions, s.positions = s.positions, 0
	return r
}

// Solve looks for a proof or any winning line, and stops once it has met
// maxPositions positions.
func (s *Solver) Solve(ctx context.Context, p engine.Position, maxPositions int) Result {
	return s.counted(s.prove(ctx, p, maxPositions))
}

// Judge is Solve within a bound that takes less than a second.
func (s *Solver) Judge(ctx context.Context, p engine.Position) Result {
	return s.Solve(ctx, p, methodFor(&p).hintBound())
}

// Hint is Judge with a line that is shortened.
func (s *Solver) Hint(ctx context.Context, p engine.Position) Result {
	return s.Shorten(ctx, p, s.Judge(ctx, p))
}

// Shorten improves the line, if any, of a Result for p, until done or cancelled.
func (s *Solver) Shorten(ctx context.Context, p engine.Position, r Result) Result {
	if r.Verdict != Winnable {
		return r
	}
	s.positions += r.Positions
	return s.counted(withLongDraws(p, easier(r, methodFor(&p).shorten(ctx, s, p, r))))
}

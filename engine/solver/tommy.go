package solver

import (
	"context"
	"math/bits"

	"solitaire/engine"
)

const (
	tommyPiles = 4
	// widestRewind keeps a beam and its candidates within a few megabytes.
	widestRewind = 10_000
)

// tommy is the method for Sir Tommy. Nearly every deal can be won, but by so few
// of its lines that a search from the start seldom finds one. What decides a game
// is whether the last cards can go home, so the search plays it backwards.
type tommy struct{ exact }

func (tommy) covers(p *engine.Position) bool {
	m := p.Mechanics()
	return m == engine.Mechanics{
		Piles: min(m.Piles, tommyPiles), Build: engine.WasteOnly, Stock: engine.SelfTurning,
		Safe: engine.OneAbove, Finish: engine.WhenSorted,
	}
}

func (tommy) hintBound() int { return 200_000 }

// Most reviews meet positions that no bound decides, and so spend all that they may.
func (tommy) reviewBound() int { return 40_000 }

// prove runs wider and wider beams until one wins or leaves nothing out.
func (tommy) prove(ctx context.Context, s *Solver, p engine.Position, left func() int) Result {
	const guessBound = 40
	search := rewinder{tommyDeal: newTommyDeal(&p), solver: s, left: left}
	widest := min(widestRewind, s.room/engine.DeckSize)
	quickIsLost := false
	for round, width := 0, 4; width <= widest && left() > 0 && ctx.Err() == nil; round++ {
		search.taste = newRewindTaste(round)
		// Cards that are already in the piles often need the moves that a quick beam skips.
		search.thorough = quickIsLost || search.placed != 0 && round%2 == 1
		switch verdict, plan := search.run(ctx, width); {
		case verdict == Winnable:
			return won(p, search.follow(p, plan))
		case verdict == Undecided:
			width += 1 + width/4
		case search.thorough:
			return Result{Verdict: Unwinnable}
		default:
			quickIsLost = true
		}
	}
	out := s.search(ctx, walk{model: &tommyModel{tommyDeal: search.tommyDeal}, bound: guessBound}, p)
	return Result{Guess: firstOf(s.seen.line(out.best))}
}

func (tommy) shorten(ctx context.Context, s *Solver, p engine.Position, r Result) Result {
	return s.polish(ctx, &tommyModel{tommyDeal: newTommyDeal(&p)}, p, r)
}

// tommyGlances widens a glance, since each card sent home brings four more places
// for the turned card.
const tommyGlances = 8

// turn sends home what it likes and then places the turned card where the piles
// look best. Once every card is known it looks for a win.
func (tommy) turn(ctx context.Context, s *Solver, who player, blind engine.Position) []engine.Move {
	m := &tommyModel{tommyDeal: newTommyDeal(&blind), horizon: blind.Unseen()}
	if m.horizon != 0 {
		return s.seen.line(s.search(ctx, walk{model: m, bound: tommyGlances * who.glance, whim: who.whim}, blind).best)
	}
	if out := s.search(ctx, walk{model: m, bound: who.study}, blind); out.verdict == Winnable {
		return s.seen.line(out.best)
	}
	return nil
}

// tommyModel knows a position by the ranks in each pile and the size of the stock,
// from which the foundations follow. No rule looks at suits. Nor does the order of
// the piles matter: once one card of a rank is safe, each of the others has a
// foundation waiting, so automatic play sends the same cards home in any order.
type tommyModel struct {
	*tommyDeal
	// horizon, unless empty, is the unseen cards. Lines end where one of them shows.
	horizon engine.CardSet
}

func (m *tommyModel) focus(p *engine.Position, moves []engine.Move) []engine.Move {
	if m.horizon&^p.Unseen() != 0 {
		return moves
	}
	return p.DistinctMoves(moves)
}

func (m *tommyModel) play(p *engine.Position, move engine.Move) bool {
	return p.Play(move, nil) && !m.deadlocked(p)
}

func (m *tommyModel) key(p *engine.Position) key {
	k := hash(1<<63 | uint64(cardsToPlace(p)))
	for pile := range p.Piles() {
		var ranks key
		for c := p.Top(pile); c != engine.NoCard; c = p.Under(c) {
			ranks = ranks.then(uint64(c.Rank()))
		}
		k = k.plus(ranks)
	}
	return k
}

func cardsToPlace(p *engine.Position) int {
	if p.Top(engine.Waste) == engine.NoCard {
		return 0
	}
	return unseenCount(p) + 1
}

// What a position is charged for. The weights were fitted to the steady player's
// wins on deals 1 to 1500.
const (
	tommyCard     = 12
	tommyPile     = 30
	tommyLowTop   = 4  // for each rank below the king
	tommyBuried   = 24 // a card somewhere under a higher one
	tommyBuriedBy = 10 // for each rank between them
	tommyGap      = 3  // for each rank skipped between a card and the higher one under it
	tommyEqual    = 12 // a card on its own rank
)

func (m *tommyModel) rate(p *engine.Position) rating {
	score := 0
	for pile := range p.Piles() {
		if p.Top(pile) == engine.NoCard {
			continue
		}
		above := int(p.Top(pile).Rank())
		highest := above
		score += tommyPile + tommyCard + tommyLowTop*(int(engine.King)-above)
		for c := p.Under(p.Top(pile)); c != engine.NoCard; c = p.Under(c) {
			rank := int(c.Rank())
			score += tommyCard
			switch {
			case rank > above:
				score += tommyGap * (rank - above - 1)
			case rank == above:
				score += tommyEqual
			}
			if rank < highest {
				score += tommyBuried + tommyBuriedBy*(highest-rank)
			}
			above, highest = rank, max(highest, rank)
		}
	}
	return rating{stage: min(cardsToPlace(p), stages-1), score: score, family: mixA(uint64(p.Unseen()))}
}

func unseenCount(p *engine.Position) int { return bits.OnesCount64(uint64(p.Unseen())) }

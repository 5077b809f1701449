package engine

import "math/bits"

// Moves appends every legal move to moves, in the order of the board: the
// draw, the waste, the cells, the piles from the left, then take-backs.
func (p *Position) Moves(moves []Move) []Move { return p.moves(moves, false) }

// DistinctMoves is Moves without those that change nothing but the order of the
// piles: it offers only the first empty pile, and not to a whole pile.
func (p *Position) DistinctMoves(moves []Move) []Move { return p.moves(moves, true) }

func (p *Position) moves(moves []Move, distinct bool) []Move {
	if p.Won() {
		return moves
	}
	if p.canDraw() && (!distinct || !p.drawIsIdle()) {
		moves = append(moves, Draw())
	}
	var t targets
	t.survey(p, distinct)
	fitting, cellIsFree := p.Fitting(), p.FreeCells() > 0

	if c := p.top[Waste]; c != NoCard {
		moves = appendMoves(moves, c, fitting.Has(c), t.taking(c), false)
	}
	for _, c := range p.cells() {
		if c != NoCard {
			moves = appendMoves(moves, c, fitting.Has(c), t.taking(c), false)
		}
	}
	if !p.buildsFrom(0) {
		t.tops, t.empty = 0, 0
	}
	idle := pileSet(0) // where a whole pile need not go
	if distinct {
		idle = t.empty
	}
	for _, c := range p.top[:p.Piles()] {
		if c == NoCard {
			continue
		}
		onto := t.taking(c)
		if p.under[c] == NoCard {
			onto &^= idle
		}
		moves = appendMoves(moves, c, fitting.Has(c), onto, cellIsFree)
		if p.rules.Runs == Whole {
			moves = p.appendWholeRuns(moves, c, &t, idle)
		}
	}
	if p.rules.TakeBacks {
		for _, c := range p.top[Home:Waste] {
			if c != NoCard {
				moves = appendMoves(moves, c, false, t.taking(c), cellIsFree)
			}
		}
	}
	return moves
}

// appendWholeRuns appends the moves of each longer run that ends in c.
func (p *Position) appendWholeRuns(moves []Move, c Card, t *targets, idle pileSet) []Move {
	for p.InRun(c) {
		c = p.under[c]
		onto := t.taking(c)
		if p.under[c] == NoCard {
			onto &^= idle
		}
		moves = appendMoves(moves, c, false, onto, false)
	}
	return moves
}

// pileSet has a bit for each numbered pile.
type pileSet uint16

func (s pileSet) first() Pile { return Pile(bits.TrailingZeros16(uint16(s))) }

func (s pileSet) count() int { return bits.OnesCount16(uint16(s)) }

func (s pileSet) onlyFirst() pileSet { return s & -s }

func (s pileSet) withoutFirst() pileSet { return s & (s - 1) }

// targets indexes the numbered piles by their top cards.
type targets struct {
	bases         *[64]CardSet
	tops, openers CardSet
	empty         pileSet
	piles         [64]pileSet
}

// survey fills t in. If distinct, the first empty pile stands for them all.
func (t *targets) survey(p *Position, distinct bool) {
	var tops CardSet
	pile := pileSet(1)
	for _, c := range p.top[:p.Piles()] {
		tops = tops.With(c)
		t.piles[c&63] |= pile
		pile <<= 1
	}
	t.bases, t.tops, t.openers, t.empty = &bases[p.rules.Build&3], tops, p.rules.openers(), t.piles[NoCard]
	if distinct {
		t.empty = t.empty.onlyFirst()
	}
}

// taking returns the piles that take c.
func (t *targets) taking(c Card) pileSet {
	piles := t.empty * pileSet(t.openers>>(c&63)&1)
	for tops := t.bases[c&63] & t.tops; tops != 0; tops &= tops - 1 {
		piles |= t.piles[tops.first()&63]
	}
	return piles
}

func appendMoves(moves []Move, c Card, home bool, onto pileSet, cell bool) []Move {
	if home {
		moves = append(moves, Move{c, Home})
	}
	for ; onto != 0; onto = onto.withoutFirst() {
		moves = append(moves, Move{c, onto.first()})
	}
	if cell {
		moves = append(moves, Move{c, Cell})
	}
	return moves
}

package solver

import (
	"context"
	"hash/maphash"

	"solitaire/engine"
)

// exact is the method for a game that no other covers. It tries every legal move
// and tells every two positions apart, so it assumes nothing about the rules.
// The other methods embed it for what they do no better.
type exact struct{}

func (exact) covers(*engine.Position) bool { return true }

func (exact) hintBound() int { return 600_000 }

func (exact) reviewBound() int { return 600_000 }

func (exact) prove(ctx context.Context, s *Solver, p engine.Position, left func() int) Result {
	out := s.search(ctx, walk{model: literal{}, bound: left()}, p)
	switch line := s.seen.line(out.best); out.verdict {
	case Winnable:
		return won(p, line)
	case Undecided:
		return Result{Guess: firstOf(line)}
	}
	return Result{Verdict: Unwinnable}
}

func (exact) shorten(ctx context.Context, s *Solver, p engine.Position, r Result) Result {
	return s.polish(ctx, literal{}, p, r)
}

func (exact) dead(p engine.Position) bool {
	return p.Unseen() == 0 && newDeadSearch(&p).stuck(literal{}, p)
}

// turn plans as if the unseen cards lay in order, and gives up unless the plan wins
// or shows one of them.
func (exact) turn(ctx context.Context, s *Solver, who player, blind engine.Position) []engine.Move {
	out := s.search(ctx, walk{model: literal{}, bound: who.study, whim: who.whim}, blind)
	line, end := s.seen.line(out.best), blind
	for _, m := range line {
		end.Play(m, nil)
	}
	if !end.Won() && end.Unseen() == blind.Unseen() {
		return nil
	}
	return line
}

// literal is the model in which a position is the same only as itself.
type literal struct{}

func (literal) focus(p *engine.Position, moves []engine.Move) []engine.Move { return p.Moves(moves) }

func (literal) play(p *engine.Position, m engine.Move) bool { return p.Play(m, nil) }

var literalSeeds = [2]maphash.Seed{maphash.MakeSeed(), maphash.MakeSeed()}

func (literal) key(p *engine.Position) key {
	return key{maphash.Comparable(literalSeeds[0], *p), maphash.Comparable(literalSeeds[1], *p)}
}

func (literal) rate(p *engine.Position) (r rating) {
	const cardInPlay, outOfRun = 11, 6
	r.score = cardInPlay * (engine.DeckSize - p.CardsHome())
	for pile := range p.Piles() {
		for c := p.Top(pile); c != engine.NoCard; c = p.Under(c) {
			if !p.InRun(c) {
				r.score += outOfRun
				r.family += mixA(uint64(c))
			}
		}
	}
	return r
}

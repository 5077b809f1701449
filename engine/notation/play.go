package notation

import (
	"maps"
	"slices"

	"solitaire/engine"
)

// Play makes the moves in text, each as a press of its own, and counts them.
//
// If any of the text is not understood, nothing is played, and the error is
// ErrNoMoves or a *NotUnderstood. At a move that is illegal or has two readings,
// play ends with a *Stopped. Moves after the win are passed over, and so is a move
// home that names a card which has just gone there by itself: a person typing
// ahead cannot foresee either.
//
// pressed, unless nil, is called after each press. Its error stops the next move.
func (r *Reader) Play(g *engine.Game, text string, pressed func() error) (presses int, err error) {
	folded := foldWords(text)
	p := r.parse(folded, g.Rules.Mechanics, false)
	s := p.script(p.isEnd)
	if s == nil {
		p = r.parse(folded, g.Rules.Mechanics, true)
		s = p.script(p.isEnd)
	}
	if s == nil {
		return 0, p.notUnderstood()
	} else if len(s[0]) == 0 {
		return 0, ErrNoMoves
	}

	var halt error
	for play := newPlayer(g, s); play.hasMore(); {
		if halt != nil {
			return presses, play.stopped(halt)
		}
		moved, err := play.next()
		if err != nil {
			return presses, err
		} else if !moved {
			continue
		}
		presses++
		if pressed != nil {
			halt = pressed()
		}
		if g.Won() {
			break
		}
	}
	return presses, nil
}

// isEnd reports whether only separators and filler follow an offset.
func (p *parser) isEnd(at int) bool { return slices.Contains(p.startsAfter(at), len(p.text)) }

// boundaries lists the offsets that whole moves lead to, the last first.
func (p *parser) boundaries() []int {
	offsets := slices.Sorted(maps.Keys(p.moves))
	slices.Reverse(offsets)
	return offsets
}

func (p *parser) notUnderstood() *NotUnderstood {
	starts := p.startsAfter(p.boundaries()[0])
	failed := p.past(max(p.furthest, starts[0]), " ")
	if len(p.movesAfter(failed)) > 0 {
		failed = starts[0] // the word is a move, and so what came before it is cut short
	}
	e := &NotUnderstood{Word: p.wordAt(failed)}
	for _, at := range starts {
		for _, c := range p.cardsAt(at) {
			for _, after := range p.skip(c.end, filler, link) {
				if after == len(p.text) || p.past(after, separators) > after {
					e.Card = c.value
				}
			}
		}
	}
	return e
}

// script is a parser's moves without those that lead to a dead end.
type script map[int][]found[typed]

// script returns the readings that reach an end, or nil if there are none.
func (p *parser) script(isEnd func(at int) bool) script {
	s := script{}
	for _, at := range p.boundaries() {
		onward := slices.DeleteFunc(slices.Clone(p.moves[at]), func(move found[typed]) bool {
			_, leadsOn := s[move.end]
			return !leadsOn
		})
		if len(onward) > 0 || isEnd(at) {
			s[at] = onward
		}
	}
	if _, whole := s[0]; !whole {
		return nil
	}
	return s
}

// player plays a script on a game.
type player struct {
	game     *engine.Game
	script   script
	at, read int // the offset reached, and the moves before it
	played   []engine.Choice
	wentHome engine.CardSet // lately, by themselves, and not taken back
}

func newPlayer(g *engine.Game, s script) *player {
	return &player{game: g, script: s, wentHome: engine.SetOf(g.Last().WentHome()...)}
}

func (p *player) hasMore() bool { return len(p.script[p.at]) > 0 }

// likeliest is the reading to speak of when none is legal.
func (p *player) likeliest() found[typed] { return p.script[p.at][0] }

func (p *player) stopped(reason error) *Stopped {
	return &Stopped{Number: p.read + 1, Text: p.likeliest().value.String(), Reason: reason}
}

// next plays the next move, or passes over it.
func (p *player) next() (moved bool, err error) {
	if move := p.likeliest(); move.value.to.kind == home && p.wentHome.Has(move.value.from.card) {
		p.at, p.read, p.wentHome = move.end, p.read+1, p.wentHome.Without(move.value.from.card)
		return false, nil
	}
	choice, end, err := p.choose()
	if err == nil {
		err = p.game.Press(choice.Move)
	}
	if err != nil {
		return false, p.stopped(err)
	}
	p.at, p.read, p.played = end, p.read+1, append(p.played, choice)
	p.wentHome = p.wentHome.Without(choice.Card) | engine.SetOf(p.game.Last().WentHome()...)
	return true, nil
}

// choose returns the first press of the one reading that is legal as far as the
// longest next move goes, and the offset after it.
func (p *player) choose() (first engine.Choice, end int, err error) {
	position := p.game.Position()
	var chosen []engine.Choice
	for _, move := range p.script[p.at] {
		line := p.script.follow(position, move, p.likeliest().end)
		switch {
		case line == nil:
		case chosen == nil:
			chosen, end = line, move.end
		case printed(line) != printed(chosen):
			return first, 0, &Ambiguous{[2][]engine.Choice{chosen, line}}
		}
	}
	if chosen == nil {
		_, err = p.likeliest().value.resolve(&position)
		return first, 0, err
	}
	return chosen[0], end, nil
}

// follow returns a legal line that begins with move and reaches the horizon, or
// nil. It stops early at the first sight of a card, rather than try moves with it.
func (s script) follow(p engine.Position, move found[typed], horizon int) []engine.Choice {
	choice, err := move.value.resolve(&p)
	if err != nil {
		return nil
	}
	line, unseen := []engine.Choice{choice}, p.Unseen()
	p.Press(choice.Move, nil)
	if move.end >= horizon || p.Unseen() != unseen || len(s[move.end]) == 0 {
		return line
	}
	for _, next := range s[move.end] {
		if rest := s.follow(p, next, horizon); rest != nil {
			return append(line, rest...)
		}
	}
	return nil
}

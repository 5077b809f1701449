package solver

import (
	"context"
	"slices"

	"solitaire/engine"
)

// rewound is a game of Sir Tommy played backwards from the win. A move takes the
// top card off a foundation, and only then says which card of that rank it was. If
// that is the latest card still home, it went there as it turned. Otherwise it goes
// on a pile whose cards all came before it. Cards return to the stock once every
// later one has left home.
//
// Every real win is such a game. Take a card that is not the latest home, and one
// that is in its pile already, and so goes home after it. That one came before some
// card that goes home before both. Had it also come after the first, it would have
// been lying on it.
type rewound struct {
	piles   [tommyPiles]arrivals
	home    arrivals
	heights [engine.Foundations]engine.Rank // ascending
	visit   uint32
}

func (d *tommyDeal) end() rewound {
	return rewound{home: d.all, heights: [...]engine.Rank{engine.King, engine.King, engine.King, engine.King}}
}

// rewinding is a candidate for the beam, packed so that it sorts by its score.
type rewinding int64

func newRewinding(score, parent, foundation, number int, pile engine.Pile) rewinding {
	return rewinding(score)<<44 | rewinding(parent)<<16 | rewinding(foundation)<<14 | rewinding(number)<<8 | rewinding(pile)
}

func (r rewinding) parts() (parent, foundation, number int, pile engine.Pile) {
	return int(r >> 16 & (1<<28 - 1)), int(r >> 14 & 3), int(r >> 8 & 63), engine.Pile(r)
}

// rewinder is a beam search of rewound games.
type rewinder struct {
	*tommyDeal
	solver *Solver
	left   func() int
	// thorough tries every move. Otherwise a card goes only to the pile that it fits
	// most closely, and only from a foundation that may hold the latest card.
	thorough   bool
	taste      rewindTaste
	candidates []rewinding
}

// run is Unwinnable if it ran out of games and the beam was never too narrow. With
// a win it returns the cards in the order in which they go home, each with its pile
// or Home.
func (w *rewinder) run(ctx context.Context, width int) (Verdict, []engine.Move) {
	seen := &w.solver.seen
	seen.reset()
	end := w.end()
	end.visit, _ = seen.add(key{}, 0, engine.Move{})

	beam, next, failure := []rewound{end}, []rewound(nil), Unwinnable
	for range w.all.count() {
		w.candidates, next = w.candidates[:0], next[:0]
		for i := range beam {
			if !w.solver.breathe(ctx, 6) {
				return Undecided, nil
			}
			w.propose(&beam[i], i)
		}
		slices.Sort(w.candidates)
		for _, candidate := range w.candidates {
			if len(next) == width {
				failure = Undecided
				break
			}
			if w.left() <= 0 || !w.solver.breathe(ctx, 2) {
				return Undecided, nil
			}
			if r, ok := w.admit(beam, candidate); ok {
				next = append(next, r)
			}
		}
		if len(next) == 0 {
			return failure, nil
		}
		beam, next = next, beam
	}
	plan := seen.line(beam[0].visit)
	slices.Reverse(plan)
	return Winnable, plan
}

// admit returns the game that a candidate stands for, if it is new and not lost.
func (w *rewinder) admit(beam []rewound, candidate rewinding) (r rewound, ok bool) {
	parent, foundation, number, pile := candidate.parts()
	r = beam[parent]
	w.takeOff(&r, foundation, number, pile)
	k := w.rewoundKey(&r)
	if w.solver.seen.has(k) {
		return r, false
	}
	w.solver.positions++
	if !w.uncoverable(&r) {
		return r, false
	}
	r.visit, _ = w.solver.seen.add(k, r.visit, engine.Move{Card: w.cards[number], To: pile})
	return r, true
}

func (w *rewinder) propose(r *rewound, parent int) {
	lowest := engine.Ace
	if !w.thorough && r.home&^w.placed != 0 {
		lowest = w.rank(r.home.last())
	}
	for f, rank := range r.heights {
		if rank < lowest || f > 0 && r.heights[f-1] == rank {
			continue
		}
		for cards := r.home & w.ofRank[rank]; cards != 0; cards &= cards - 1 {
			var space [tommyPiles]engine.Pile
			for _, pile := range w.placesFor(r, cards.first(), space[:0]) {
				next := *r
				w.takeOff(&next, f, cards.first(), pile)
				if score, ok := w.rate(&next); ok {
					w.candidates = append(w.candidates, newRewinding(score, parent, f, cards.first(), pile))
				}
			}
		}
	}
}

// placesFor appends the piles to try for a card, or Home.
func (w *rewinder) placesFor(r *rewound, number int, places []engine.Pile) []engine.Pile {
	card := arrivals(1) << number
	if card&w.placed == 0 && number == r.home.last() {
		return append(places, engine.Home)
	}
	closest := -1
	for i, pile := range r.piles[:w.pileCount] {
		switch started := w.piles[i]; {
		case card&w.placed != 0:
			if card&started != 0 && pile == started&arrivalsBefore(number) {
				return append(places, engine.Pile(i))
			}
		case pile > card:
		case w.thorough || started&^pile != 0:
			places = append(places, engine.Pile(i))
		case closest < 0 || pile > r.piles[closest]:
			closest = i
		}
	}
	if closest >= 0 {
		places = append(places, engine.Pile(closest))
	}
	return places
}

func (d *tommyDeal) takeOff(r *rewound, foundation, number int, pile engine.Pile) {
	r.heights[foundation]--
	r.home ^= 1 << number
	if pile != engine.Home {
		r.piles[pile] |= 1 << number
		return
	}
	for i := range r.piles {
		r.piles[i] &= arrivalsBefore(r.home.end()) | d.placed
	}
}

// rewoundKey knows a pile only by what it can still refuse. A card in it keeps out
// the earlier cards that are home, until all the later ones have left home. So it
// can be replaced by the next card that is home, which the carry of a sum finds.
func (d *tommyDeal) rewoundKey(r *rewound) key {
	k, stock := hash(1<<63|uint64(r.home)), r.home&^d.placed
	for i, pile := range r.piles {
		code := (pile&^d.placed + ^r.home) & r.home
		if started := d.piles[i]; started&r.home != 0 {
			code |= started
		} else {
			code &= stock - 1 // no card that it could take came before the first
		}
		k = k.plus(hash(uint64(code)))
	}
	return k
}

// uncoverable reports whether the cards that started in the piles, and are still
// home, might have got there in the order in which they lay.
func (d *tommyDeal) uncoverable(r *rewound) bool {
	if r.home&d.placed == 0 {
		return true
	}
	c := clearing{deal: d, home: d.home}
	for rank, cards := range d.ofRank {
		c.spare[rank] = d.home[rank] + int8((cards & r.home).count())
	}
	for i, started := range d.piles {
		c.piles[i] = started & r.home
	}
	return c.possible()
}

// follow returns the moves that carry out a plan. Automatic play may send a card
// home before its turn, which takes no foundation from any other.
func (d *tommyDeal) follow(p engine.Position, plan []engine.Move) (line []engine.Move) {
	var to [engine.CardLimit]engine.Pile
	for _, m := range plan {
		to[m.Card] = m.To
	}
	// Only the first empty pile is on offer, so the plan's piles change places.
	piles := []engine.Pile{0, 1, 2, 3}
	pileFor := func(planned engine.Pile) engine.Pile {
		if planned == engine.Home {
			return planned
		}
		for i := range piles[:p.Piles()] {
			if piles[i] < piles[planned] && p.Top(piles[i]) == engine.NoCard && p.Top(piles[planned]) == engine.NoCard {
				piles[i], piles[planned] = piles[planned], piles[i]
			}
		}
		return piles[planned]
	}
	play := func(m engine.Move) bool {
		ok := p.Play(m, nil)
		if ok {
			line = append(line, m)
		}
		return ok
	}
	for _, m := range plan {
		for p.Unseen().Has(m.Card) {
			turned := p.Top(engine.Waste)
			if !play(engine.Move{Card: turned, To: pileFor(to[turned])}) {
				return nil
			}
		}
		play(engine.Move{Card: m.Card, To: engine.Home})
	}
	return line
}

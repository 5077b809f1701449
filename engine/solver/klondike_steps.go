package solver

// klondikeStep is a move between settled layouts, with the take-backs that it needs.
type klondikeStep struct {
	card   lanes
	toHome bool
	from   lanes // the cards home when it is made, after the take-backs
	to     layout
	appeal int // for a search to fill in
}

// steps appends the steps from a settled layout. It leaves out two kinds of move.
//
// Call a layout higher than another if they differ only in loose cards that it has
// home. It can then become the other, by take-backs from the highest rank down. So
// a card that can go home is not also put on a pile.
//
// And take-backs are made only to open a kind that is used at once. Suppose that a
// lower layout has a move that this one lacks. The move needs a kind that is open
// there and not here, so there a card of that kind has been taken back. borrow
// tries each such card, with no further take-back that is not forced. So it stays
// at or above the lower layout and makes the same move, and the steps keep at or
// above every line of the free game.
func (d *klondikeDeal) steps(l *layout, steps []klondikeStep) []klondikeStep {
	open, fitting := l.open(), l.fitting()
	homeward := fitting & (l.reach | l.anchors&open.cards())
	others := (l.reach | l.anchors) &^ homeward
	steps = d.appendSteps(steps, l, homeward, true)
	steps = d.appendSteps(steps, l, others&d.placeable(l), false)

	wanted := (others.some().bases() | (fitting & l.up).some()) &^ open
	for cards := wanted.cards() & l.home; cards != 0; cards &= cards - 1 {
		steps = d.borrow(steps, *l, cards.first(), others)
	}
	return steps
}

// placeable returns the cards that some pile would take.
func (d *klondikeDeal) placeable(l *layout) lanes {
	cards := l.open().builders().cards()
	if d.emptyPiles(l) > 0 {
		cards |= kingLanes
	}
	return cards
}

// borrow takes a card back, with those on top of it and whatever they must be put
// on. It appends the steps that use the kind so opened: one of the movers goes on
// it, or its twin, whose run can now move across, goes home.
//
// There is never a choice of what to put them on. The card's own suit is now below
// it, and so is the suit of the mover or of the run's first card, which has the
// other colour. That leaves at most one card of each higher kind at home.
func (d *klondikeDeal) borrow(steps []klondikeStep, l layout, card, movers lanes) []klondikeStep {
	opened, lacking := card.some(), kinds(0)
	for ; card != 0; card = lacking.first().cards() & l.home {
		back := l.home & card.upwards()
		l.home ^= back
		l.up |= back
		lacking = lackingKinds(l.up, l.loose())
	}
	if lacking != 0 || d.emptyPiles(&l) < 0 {
		return steps
	}
	steps = d.appendSteps(steps, &l, opened.cards()&l.fitting()&l.up, true)
	return d.appendSteps(steps, &l, opened.builders().cards()&movers, false)
}

func (d *klondikeDeal) appendSteps(steps []klondikeStep, l *layout, cards lanes, toHome bool) []klondikeStep {
	for ; cards != 0; cards &= cards - 1 {
		steps = append(steps, klondikeStep{card: cards.first(), toHome: toHome, from: l.home, to: *l})
		next := &steps[len(steps)-1].to
		d.move(next, cards.first(), toHome)
		d.settle(next)
	}
	return steps
}

// survey goes through the layouts that steps lead to from start, nearest first, and
// not beyond those that meet the goal. It returns the ways to the nearest of those,
// and whether it met no more than bound layouts.
func (d *klondikeDeal) survey(start layout, bound int, goal func(*layout) bool) (ways [][]klondikeStep, complete bool) {
	steps, parents := []klondikeStep{{to: start}}, []int{0}
	tried := map[uint64]lanes{}
	for i, levelEnd := 0, 1; i < len(steps); i++ {
		if i == levelEnd {
			levelEnd = len(steps)
		}
		l := steps[i].to
		switch key := l.key(); {
		case goal(&l):
			var way []klondikeStep
			for at := i; at != 0; at = parents[at] {
				way = append([]klondikeStep{steps[at]}, way...)
			}
			ways = append(ways, way)
		case len(ways) > 0 || (l.reach|floorLanes)&^tried[key] == 0:
		case len(tried) >= bound:
			bound = -1
		default:
			tried[key] |= l.reach | floorLanes
			for steps = d.steps(&l, steps); len(parents) < len(steps); {
				parents = append(parents, i)
			}
		}
		if len(ways) > 0 && i+1 == levelEnd {
			break
		}
	}
	return ways, bound >= 0
}

package solver

// The two tests in this file play looser games, which contain every line of the
// free game. So what they call lost is lost.

// hopeless reports whether some anchor can never move, even if no move ever spoils
// another. It gathers the cards that may ever be face up and those that may ever be
// home. All that it holds against a move is that a card which is loose now, and
// never goes home, always takes up a place.
func (d *klondikeDeal) hopeless(l *layout) bool {
	up, loose, home, waiting := l.up, l.loose(), l.home, l.anchors
	spare := (l.talon | l.home) & deckLanes
	for waiting != 0 {
		open := openKinds(up, loose&^home)
		nowHome := (home | l.talon | up&open.cards()).unbroken()
		placeable := open.builders().cards()
		if (waiting | loose&kingLanes&^nowHome).count() < d.piles {
			placeable |= kingLanes
		}
		moved, placed := waiting&(nowHome|placeable), spare&placeable&^up
		if moved|placed == 0 && nowHome == home {
			return true
		}
		home, up, waiting = nowHome, up|placed, waiting^moved
		for ; moved != 0; moved &= moved - 1 {
			turned := d.under[moved.index()]
			up |= turned
			waiting |= turned &^ d.tableKings
			loose |= turned & d.tableKings
		}
	}
	return false
}

// diggable reports whether every anchor can move in a game that remembers nothing
// else. An anchor may move whenever the cards that have moved then have places in
// some layout, in which the talon's cards are wherever they suit. That leaves at
// most 8! positions to a deal, and the answers serve its whole search.
func (k *klondikeSearch) diggable(code uint64, moved, anchors lanes) bool {
	const yes, no = 1, 2
	if anchors == 0 {
		return true
	}
	code = code >> talonBits << talonBits
	if known := k.solver.answers.find(code); known != 0 {
		return known == yes
	}
	k.solver.positions++
	for cards := anchors; cards != 0; cards &= cards - 1 {
		card := cards.first()
		turned, others := k.under[card.index()], anchors^card
		home := (moved | card | k.talon | floorLanes).unbroken()
		// The card that turns up holds its pile, but nothing can lie on it yet.
		if k.placed(home, (moved|card)&^home|others, others, k.piles-turned.count()) &&
			k.diggable(code-k.weight[card.index()], moved|card|turned&k.tableKings, others|turned&^k.tableKings) {
			k.solver.answers.add(answer{code, yes})
			return true
		}
	}
	// Without room to remember, the search would never end.
	return !k.solver.answers.add(answer{code, no})
}

// moved returns the cards, bar those of the talon, that are loose or home.
func (d *klondikeDeal) moved(l *layout) lanes { return (l.home | l.loose()) & deckLanes &^ d.talon }

// placed reports whether cards from home and from the talon can give every loose
// card a place. It brings one out only where its kind is lacking, and tries both.
func (d *klondikeDeal) placed(home, up, anchors lanes, piles int) bool {
	if (anchors | up&kingLanes).count() > piles {
		return false
	}
	lacking := lackingKinds(up, up&^anchors)
	for bases := lacking.first().cards() & (home | d.talon) &^ up; bases != 0; bases &= bases - 1 {
		back := home & bases.first().upwards()
		if d.placed(home^back, up|bases.first()|back&^d.talon, anchors, piles) {
			return true
		}
	}
	return lacking == 0
}

package engine

// Position is the whole state of the cards, the face-down ones included. It is
// a small comparable value without pointers: copy it to try a move.
//
// Each pile is a linked list from its top card down, so a move is three writes
// whatever the piles' heights and however long the run.
type Position struct {
	held   CardSet         // taken back from home, and so left alone by automatic play
	unseen CardSet         // face down in a pile, or never yet drawn
	under  [CardLimit]Card // the card that each card lies on
	top    [PileLimit]Card
	rules  Mechanics
	// blockers counts the cards in numbered piles that lie on a lower rank or on a
	// face-down card.
	blockers uint8
}

// Mechanics returns the rules that the position is played by.
func (p *Position) Mechanics() Mechanics { return p.rules }

// Piles is the number of numbered piles.
func (p *Position) Piles() Pile { return Pile(p.rules.Piles) }

// Top returns a pile's top card, or NoCard.
func (p *Position) Top(pile Pile) Card { return p.top[pile] }

// Under returns the card that c lies on, or NoCard.
func (p *Position) Under(c Card) Card { return p.under[c] }

// Held returns the cards that were taken back and not yet sent home again.
func (p *Position) Held() CardSet { return p.held }

// Unseen returns the cards that are face down in a pile or have never been drawn.
func (p *Position) Unseen() CardSet { return p.unseen }

// InRun reports whether c is built on the face-up card under it.
func (p *Position) InRun(c Card) bool { return (p.rules.Bases(c) &^ p.unseen).Has(p.under[c]) }

// CardsHome counts the cards on the foundations.
func (p *Position) CardsHome() int {
	return int(p.top[Home].Rank() + p.top[Home+1].Rank() + p.top[Home+2].Rank() + p.top[Home+3].Rank())
}

// Won reports whether every card is home.
func (p *Position) Won() bool { return p.CardsHome() == DeckSize }

func (p *Position) cells() []Card { return p.top[Cell : Cell+Pile(p.rules.Cells)] }

// FreeCells counts the empty cells.
func (p *Position) FreeCells() (n int) {
	for _, c := range p.cells() {
		if c == NoCard {
			n++
		}
	}
	return n
}

// Cards lists a pile from bottom to top, face down or not.
func (p *Position) Cards(pile Pile) []Card {
	cards := make([]Card, p.height(pile))
	c := p.top[pile]
	for i := len(cards) - 1; i >= 0; i-- {
		cards[i], c = c, p.under[c]
	}
	return cards
}

func (p *Position) height(pile Pile) (n int) {
	for c := p.top[pile]; c != NoCard; c = p.under[c] {
		n++
	}
	return n
}

// Locate returns the pile that holds c and how many cards lie on it. Every
// unseen card counts as being on top of the Stock, so the answer is no secret.
func (p *Position) Locate(c Card) (pile Pile, depth int) {
	if p.unseen.Has(c) {
		return Stock, 0
	}
	for pile, at := range &p.top {
		for depth := 0; at != NoCard; depth++ {
			if at == c {
				return Pile(pile), depth
			}
			at = p.under[at]
		}
	}
	return Stock, 0
}

func (p *Position) blocks(c, under Card) bool {
	return under != NoCard && (c.Rank() > under.Rank() || p.unseen.Has(under))
}

func (p *Position) push(c Card, to Pile) {
	if to.IsNumbered() && p.blocks(c, p.top[to]) {
		p.blockers++
	}
	p.under[c], p.top[to] = p.top[to], c
}

// shift moves c and the cards on it without asking whether it may, and turns up
// the card that this uncovers.
func (p *Position) shift(c Card, from, to Pile, auto bool, trace *Trace) {
	top, uncovered := p.top[from], p.under[c]
	if trace != nil {
		step := Step{Card: c, From: from, To: to, Onto: p.top[to], Auto: auto}
		for at := top; at != c; at = p.under[at] {
			step.Others++
		}
		trace.add(step)
	}
	p.push(c, to)
	p.top[from], p.top[to] = uncovered, top
	if from.IsNumbered() && p.blocks(c, uncovered) {
		p.blockers--
		if p.unseen.Has(uncovered) {
			p.unseen = p.unseen.Without(uncovered)
			trace.add(Step{Card: uncovered, From: from, To: from, Auto: true})
		}
	}
	if from.IsHome() {
		p.held = p.held.With(c)
	} else if to.IsHome() {
		p.held = p.held.Without(c)
	}
}

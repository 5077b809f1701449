package solver

import "solitaire/engine"

// suitless models a game with a stock, in which suits never matter and each pile
// is a single run. Its key has the ranks in the waste and in each pile, the
// foundations' heights and the size of the stock.
// Cards of one rank are alike to every rule, and so are the foundations, so
// with ordered set, positions that share a key play out alike.
type suitless struct {
	// holds keeps the holds in the key.
	holds bool
	// ordered keeps the piles' order there too. It decides which of two equal
	// cards goes home by itself, so a proof needs it.
	ordered bool
	// modest leaves out take-backs, and so proves nothing.
	modest bool
	// longDraws adds the long draw to the moves.
	longDraws bool
	// tally, if set, ends every line that it proves lost.
	tally *tallyGame
	// judged has its latest verdicts, which depend only on the waste and the stock.
	judged []judgement
	// usedPile is the charge for a pile that is not empty.
	usedPile int

	stock [engine.CardLimit]uint8     // by top card: the cards in the stock
	waste [engine.CardLimit]wastePart // by top card, for the position in focus and its draw
	piles int                         // the score of the piles whose key was taken last
}

// wastePart describes a card in the waste and those beneath it.
type wastePart struct {
	key    key
	score  int
	lowest engine.Rank
}

// What a position is charged for. The weights were fitted on deals 1001 to 1400.
const (
	wasteCard    = 8
	lowInWaste   = 11 // for every four ranks below the king
	wasteBlocker = 4  // a card somewhere above a lower one
	pileCard     = 2
	heldCard     = 2
)

func newSuitless(start *engine.Position) *suitless {
	m := &suitless{usedPile: -pileCard}
	m.waste[engine.NoCard].lowest = engine.King
	m.countStock(start, start.Top(engine.Stock))
	return m
}

func (m *suitless) countStock(p *engine.Position, c engine.Card) uint8 {
	if c != engine.NoCard {
		m.stock[c] = m.countStock(p, p.Under(c)) + 1
	}
	return m.stock[c]
}

// stack describes c as lying on the waste's card under.
func (m *suitless) stack(c, under engine.Card) {
	below, rank := &m.waste[under], c.Rank()
	score := below.score + wasteCard + lowInWaste*int(engine.King-rank)/4
	if rank > below.lowest {
		score += wasteBlocker
	}
	m.waste[c] = wastePart{below.key.then(uint64(rank)), score, min(below.lowest, rank)}
}

func (m *suitless) focus(p *engine.Position, moves []engine.Move) []engine.Move {
	var cards [engine.DeckSize + 1]engine.Card
	height := 0
	for c := p.Top(engine.Waste); c != engine.NoCard; c = p.Under(c) {
		cards[height] = c
		height++
	}
	for i := height - 1; i >= 0; i-- {
		m.stack(cards[i], cards[i+1])
	}
	for next, under := p.Top(engine.Stock), cards[0]; next != engine.NoCard; next, under = p.Under(next), next {
		m.stack(next, under)
		if !m.longDraws {
			break
		}
	}
	if m.tally != nil && m.hopeless(p) {
		return moves
	}
	if m.ordered {
		return p.Moves(moves)
	}
	moves = p.DistinctMoves(moves)
	if m.longDraws {
		moves = append(moves, engine.LongDraw())
	}
	return moves
}

type judgement struct {
	waste key
	lost  bool
}

// hopeless asks the tally game about the position in focus.
func (m *suitless) hopeless(p *engine.Position) bool {
	if m.judged == nil {
		m.judged = make([]judgement, 1<<10)
	}
	stock := m.stock[p.Top(engine.Stock)]
	k := m.waste[p.Top(engine.Waste)].key.then(1<<63 | uint64(stock))
	j := &m.judged[k.a%uint64(len(m.judged))]
	if j.waste != k {
		*j = judgement{k, m.tally.judge(p, int(stock)) == Unwinnable}
	}
	return j.lost
}

func (m *suitless) play(p *engine.Position, move engine.Move) bool {
	held := p.Held()
	return p.Press(move, nil) && (!m.modest || p.Held()&^held == 0)
}

func (m *suitless) key(p *engine.Position) key {
	heights := 1<<63 | uint64(m.stock[p.Top(engine.Stock)])<<56 // no pile's code has the top bit
	for f := engine.Home; f < engine.Waste; f++ {
		heights += 1 << (4 * p.Top(f).Rank())
	}
	k := m.waste[p.Top(engine.Waste)].key.then(heights)
	m.piles = 0
	for pile := range p.Piles() {
		c := p.Top(pile)
		if c == engine.NoCard {
			continue
		}
		// The code has a bit for each rank in the run, and another if its card is held.
		var code uint64
		for ; ; c = p.Under(c) {
			code |= 1 << c.Rank()
			m.piles += pileCard
			if p.Held().Has(c) && (m.holds || m.ordered) {
				code |= 1 << 16 << c.Rank()
				m.piles += heldCard
			}
			if p.Under(c) == engine.NoCard {
				break
			}
		}
		m.piles += int(engine.King-c.Rank())/2 + m.usedPile
		if m.ordered {
			code |= uint64(pile) << 32
		}
		k = k.plus(hash(code))
	}
	return k
}

func (m *suitless) rate(p *engine.Position) rating {
	waste, stock := &m.waste[p.Top(engine.Waste)], int(m.stock[p.Top(engine.Stock)])
	// Foundations of like height take the cards in a more regular order.
	home, squares := p.CardsHome(), 0
	for f := engine.Home; f < engine.Waste; f++ {
		height := int(p.Top(f).Rank())
		squares += height * height
	}
	spread := (engine.Foundations*squares - home*home) / 32
	return rating{stage: stock, score: waste.score + m.piles + spread, family: waste.key.a + uint64(stock)}
}

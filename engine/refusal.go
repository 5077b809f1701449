package engine

// Refusal says why a move cannot be made. It holds only what the player can see
// or has named, and is the same wherever an unseen card lies.
type Refusal struct {
	Reason        Reason
	Card, Other   Card
	Rank          Rank
	Number, Limit int
}

// Error is for logs and tests. Players get a sentence from the catalogue.
func (r Refusal) Error() string {
	text := "refused: " + string(r.Reason)
	for _, c := range []Card{r.Card, r.Other} {
		if c.valid() {
			text += " " + c.Code()
		}
	}
	return text
}

// Reason is the kind of a Refusal. Its value is a stable name, fit for a key in a catalogue.
type Reason string

func (r Reason) String() string { return string(r) }

// The reasons, each with the fields that it sets.
const (
	AlreadyWon  Reason = "already_won"
	NotAMove    Reason = "not_a_move"
	NoDraw      Reason = "no_draw" // this game has none
	StockEmpty  Reason = "stock_empty"
	NoWaste     Reason = "no_waste" // this game has none
	WasteEmpty  Reason = "waste_empty"
	NoCells     Reason = "no_cells" // this game has none
	CellsFull   Reason = "cells_full"
	NoSuchPile  Reason = "no_such_pile" // there is no pile Number; the last is Limit
	PileEmpty   Reason = "pile_empty"   // pile Number has no card to move
	NoEmptyPile Reason = "no_empty_pile"
	NoTakeBacks Reason = "no_take_backs" // Card is home, and this game leaves it there

	NotSeen       Reason = "not_seen"        // Card has not been seen yet
	Covered       Reason = "covered"         // Card is covered by Other
	OutOfReach    Reason = "out_of_reach"    // no number of draws brings Card to the top
	AlreadyHome   Reason = "already_home"    // Card
	AlreadyInCell Reason = "already_in_cell" // Card
	AlreadyOnPile Reason = "already_on_pile" // Card is on pile Number
	OnlyHome      Reason = "only_home"       // Card is on a pile, and can only go home

	HomeNeedsCard  Reason = "home_needs_card"  // Card cannot go home before Other
	HomeNeedsRank  Reason = "home_needs_rank"  // Card cannot go home until a foundation shows Rank
	NeedsRank      Reason = "needs_rank"       // Card cannot go on Other; it needs Rank
	NeedsRed       Reason = "needs_red"        // Card cannot go on Other; it needs a red Rank
	NeedsBlack     Reason = "needs_black"      // Card cannot go on Other; it needs a black Rank
	KingNeedsEmpty Reason = "king_needs_empty" // Card, a king, cannot go on Other; it needs an empty pile
	EmptyNeedsKing Reason = "empty_needs_king" // Card cannot go to an empty pile, which takes only a king
	NotOnAPile     Reason = "not_on_a_pile"    // Card cannot go on Other, which is home, in a cell, or in waste or stock
	RunTooLong     Reason = "run_too_long"     // the run on Card has Number cards, and there is room to move Limit
	HeldInRun      Reason = "held_in_run"      // the run on Card would lose a card home that a held card is to land on
)

// Reasons lists every reason, so that a catalogue can be checked against it.
func Reasons() []Reason {
	return []Reason{
		AlreadyWon, NotAMove, NoDraw, StockEmpty, NoWaste, WasteEmpty, NoCells, CellsFull, NoSuchPile, PileEmpty, NoEmptyPile, NoTakeBacks,
		NotSeen, Covered, OutOfReach, AlreadyHome, AlreadyInCell, AlreadyOnPile, OnlyHome,
		HomeNeedsCard, HomeNeedsRank, NeedsRank, NeedsRed, NeedsBlack, KingNeedsEmpty, EmptyNeedsKing, NotOnAPile, RunTooLong, HeldInRun,
	}
}

// Refusal says why Press refuses m.
func (p *Position) Refusal(m Move) Refusal {
	switch {
	case p.Won():
		return Refusal{Reason: AlreadyWon}
	case !m.wellFormed():
		return Refusal{Reason: NotAMove}
	case m.IsDraw() && !p.rules.HasDraw():
		return Refusal{Reason: NoDraw}
	case m.IsDraw():
		return Refusal{Reason: StockEmpty}
	case m.To.IsNumbered() && m.To >= p.Piles():
		return Refusal{Reason: NoSuchPile, Number: m.To.Number(), Limit: int(p.Piles())}
	case m.To == Cell && p.rules.Cells == 0:
		return Refusal{Reason: NoCells}
	}
	r := p.cardRefusal(m)
	r.Card = m.Card
	return r
}

// cardRefusal says why the card cannot leave or, if it can, why it cannot land.
func (p *Position) cardRefusal(m Move) Refusal {
	from, depth := p.Locate(m.Card)
	inRun := from.IsNumbered() && m.To.IsNumbered() && p.rules.Runs != Singly && depth < len(p.run(from, nil))
	inStock := p.rules.Stock == Endless && from >= Waste && p.top[Waste] != m.Card
	switch {
	case p.unseen.Has(m.Card):
		return Refusal{Reason: NotSeen}
	case from.IsHome() && m.To == Home:
		return Refusal{Reason: AlreadyHome}
	case from.IsHome() && !p.rules.TakeBacks:
		return Refusal{Reason: NoTakeBacks}
	case from.IsCell() && m.To == Cell:
		return Refusal{Reason: AlreadyInCell}
	case from == m.To:
		return Refusal{Reason: AlreadyOnPile, Number: from.Number()}
	case inStock && p.drawsTo(m.Card) == 0:
		return Refusal{Reason: OutOfReach}
	case depth > 0 && !inRun && !inStock:
		return Refusal{Reason: Covered, Other: p.top[from]}
	case m.To.IsNumbered() && !p.buildsFrom(from):
		return Refusal{Reason: OnlyHome}
	}
	if _, lands := p.target(m, from); !lands {
		return p.targetRefusal(m)
	}
	if longest := p.roomFor(m.To).cards(); depth >= longest {
		return Refusal{Reason: RunTooLong, Number: depth + 1, Limit: longest}
	}
	return Refusal{Reason: HeldInRun}
}

func (p *Position) targetRefusal(m Move) Refusal {
	rank := m.Card.Rank()
	switch {
	case m.To == Cell:
		return Refusal{Reason: CellsFull}
	case m.To == Home && p.rules.BySuit:
		return Refusal{Reason: HomeNeedsCard, Other: NewCard(rank-1, m.Card.Suit())}
	case m.To == Home:
		return Refusal{Reason: HomeNeedsRank, Rank: rank - 1}
	}
	top, bases := p.top[m.To], p.rules.Bases(m.Card)
	switch {
	case top == NoCard:
		return Refusal{Reason: EmptyNeedsKing}
	case rank == King:
		return Refusal{Reason: KingNeedsEmpty, Other: top}
	}
	r := Refusal{Reason: NeedsRank, Other: top, Rank: bases.first().Rank()}
	if bases&blackCards == 0 {
		r.Reason = NeedsRed
	} else if bases&redCards == 0 {
		r.Reason = NeedsBlack
	}
	return r
}

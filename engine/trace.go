package engine

// Step is one change on the table. A step that is not Auto is exactly one of the
// player's counted moves.
type Step struct {
	Card     Card // the foot of what moved, or the last card that a draw turned
	From, To Pile
	Onto     Card  // the top card of To beforehand, if any
	Others   uint8 // how many more cards went with it, in a whole run or a draw
	Auto     bool
}

// StepKind tells steps apart.
type StepKind uint8

// The kinds of step.
const (
	Moved    StepKind = iota // by the player or, if Auto, home by itself
	Drawn                    // from the stock to the waste
	TurnedUp                 // a face-down card was uncovered
	Recycled                 // the waste became the stock; the step has no Card
)

// Kind says what sort of change the step is.
func (s Step) Kind() StepKind {
	switch {
	case s.From == Stock:
		return Drawn
	case s.To == Stock:
		return Recycled
	case s.From == s.To:
		return TurnedUp
	}
	return Moved
}

// Move returns the move that a player makes to take a step that moves or draws.
func (s Step) Move() Move {
	switch {
	case s.From == Stock:
		return Draw()
	case s.To.IsHome():
		return Move{s.Card, Home}
	case s.To.IsCell():
		return Move{s.Card, Cell}
	}
	return Move{s.Card, s.To}
}

// Trace collects steps. A nil *Trace collects nothing, for callers in a hurry.
type Trace []Step

func (t *Trace) add(s Step) {
	if t != nil {
		*t = append(*t, s)
	}
}

// Moves returns the player's own moves among the steps.
func (t Trace) Moves() []Move {
	var moves []Move
	for _, s := range t {
		if !s.Auto {
			moves = append(moves, s.Move())
		}
	}
	return moves
}

// WentHome returns the cards that went home by themselves, in order.
func (t Trace) WentHome() []Card {
	return t.cards(func(s Step) bool { return s.Auto && s.To.IsHome() })
}

// Cards returns the card of each step of one kind, in order.
func (t Trace) Cards(kind StepKind) []Card {
	return t.cards(func(s Step) bool { return s.Kind() == kind })
}

func (t Trace) cards(wanted func(Step) bool) (cards []Card) {
	for _, s := range t {
		if wanted(s) {
			cards = append(cards, s.Card)
		}
	}
	return cards
}

// NetHome counts the cards that went home, by hand or not, less those taken back.
func (t Trace) NetHome() (n int) {
	for _, s := range t {
		if s.To.IsHome() {
			n++
		} else if s.From.IsHome() {
			n--
		}
	}
	return n
}

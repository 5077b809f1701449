package play

import (
	"encoding/hex"
	"strconv"
	"strings"

	"solitaire/engine"
	"solitaire/engine/solver"
)

// ActionKind is what a control on a board does. The values appear in the ids of
// buttons already sent, so they must not change.
type ActionKind byte

// The kinds of action.
const (
	Show    ActionKind = 's'
	Keep    ActionKind = 'k' // the answer no to a question
	Move    ActionKind = 'm'
	Undo    ActionKind = 'u'
	Redo    ActionKind = 'y'
	Hint    ActionKind = 'h'
	Judge   ActionKind = 'j' // can I still win?
	Rewind  ActionKind = 'w'
	Restart ActionKind = 'r'
	NewDeal ActionKind = 'n'
	GiveUp  ActionKind = 'g' // on a shared board, close it
)

// String labels the kind in logs and metrics. It is "" for an unknown one.
func (k ActionKind) String() string {
	switch k {
	case Show:
		return "show"
	case Keep:
		return "keep playing"
	case Move:
		return "move"
	case Undo:
		return "undo"
	case Redo:
		return "redo"
	case Hint:
		return "hint"
	case Judge:
		return "judge"
	case Rewind:
		return "rewind"
	case Restart:
		return "restart"
	case NewDeal:
		return "new deal"
	case GiveUp:
		return "give up"
	}
	return ""
}

// Action is one press on a board.
type Action struct {
	Kind      ActionKind
	Confirmed bool
	Move      engine.Move // Move

	// For NewDeal:
	Deal       int // a deal number, or 0
	Difficulty solver.Difficulty
	Audience   Audience
}

// Audience is who is to see a game.
type Audience byte

// The audiences. The values appear in the ids of buttons.
const (
	AsBefore Audience = 0
	Everyone Audience = 'e'
	Owner    Audience = 'o'
)

func (a Audience) private(before bool) bool { return a == Owner || a == AsBefore && before }

// String is the action's form in a button's id.
func (a Action) String() string {
	text := string(a.Kind)
	switch a.Kind {
	case Move:
		text += hex.EncodeToString(engine.EncodeMoves([]engine.Move{a.Move}))
	case NewDeal:
		text += strconv.FormatInt(int64(a.Deal), 36) + "." + a.Difficulty.String()
		if a.Audience != AsBefore {
			text += "." + string(a.Audience)
		}
	case Keep:
		if a.Audience == Owner {
			text += string(Owner)
		}
	}
	if a.Confirmed {
		text += "!"
	}
	return text
}

// ParseAction reads what Action.String wrote.
func ParseAction(text string) (Action, bool) {
	text, confirmed := strings.CutSuffix(text, "!")
	if text == "" {
		return Action{}, false
	}
	action, rest := Action{Kind: ActionKind(text[0]), Confirmed: confirmed}, text[1:]
	switch action.Kind {
	case Move:
		data, err := hex.DecodeString(rest)
		moves, _ := engine.DecodeMoves(data)
		if err != nil || len(moves) != 1 {
			return Action{}, false
		}
		action.Move = moves[0]
		return action, true
	case NewDeal:
		return action.withDeal(rest)
	case Keep:
		if rest == string(Owner) {
			action.Audience, rest = Owner, ""
		}
	}
	return action, rest == "" && action.Kind.String() != ""
}

func (a Action) withDeal(text string) (Action, bool) {
	number, rest, _ := strings.Cut(text, ".")
	grade, audience, _ := strings.Cut(rest, ".")
	deal, err := strconv.ParseUint(number, 36, 31)
	difficulty, known := FindDifficulty(grade)
	a.Deal, a.Difficulty = int(deal), difficulty
	if audience == string(Everyone) || audience == string(Owner) {
		a.Audience = Audience(audience[0])
	}
	return a, err == nil && known
}

// Difficulties lists the kinds of deal, from the easiest.
func Difficulties() []solver.Difficulty {
	return []solver.Difficulty{solver.Easy, solver.Normal, solver.Hard, solver.Any}
}

// FindDifficulty returns the difficulty with that name, or else Normal.
func FindDifficulty(name string) (solver.Difficulty, bool) {
	for _, d := range Difficulties() {
		if d.String() == name {
			return d, true
		}
	}
	return solver.Normal, false
}

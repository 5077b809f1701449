package view

import (
	"strconv"
	"strings"

	"solitaire/bot/play"
	"solitaire/engine"
	"solitaire/storage"
)

// The first parts of component ids. Buttons already sent carry them, so they
// must not change. A menu's value stands in for a last part.
const (
	BoardID    = "b"       // see prefixOf
	PlayID     = "play"    // game, [deal]
	DailyID    = "daily"   // game, [date]
	ShareID    = "share"   // game, date
	PageID     = "page"    // viewer, period, game, date, page, [control]
	StatsID    = "stats"   // viewer, player, game
	HelpID     = "help"    // game
	ReviewID   = "review"  // game id, [step, control]
	ReplayID   = "replay"  // game id
	AgainID    = "again"   // game id
	JoinID     = "join"    // challenge
	RaceID     = "race"    // challenge
	EndRaceID  = "end!"    // challenge
	RemindID   = "remind"  // on or off
	FeatureID  = "feature" // a sign and a game
	SettingID  = "set"     // setting, value
	ZoneID     = "zone"    // zone
	ExportID   = "export"
	ForgetID   = "forget"
	ForgetItID = "forget!"
	RemoveItID = "remove!" // player
	ResetItID  = "reset!"
	CancelID   = "cancel"
)

// ID joins the parts of a component's id.
func ID(parts ...string) string { return strings.Join(parts, ":") }

// Short writes a number in base 36, which keeps the longest id well within
// Discord's 100 characters.
func Short[N ~uint64 | ~uint32 | ~int32 | ~int](n N) string { return strconv.FormatUint(uint64(n), 36) }

// Args reads the parts of a component's id after the first, and remembers
// whether all that were read were good.
type Args struct {
	parts []string
	Bad   bool
}

// ParseID splits a component's id. A menu's values follow its own parts.
func ParseID(id string, values ...string) (first string, args *Args) {
	parts := strings.Split(id, ":")
	return parts[0], &Args{parts: append(parts[1:], values...)}
}

// Text returns a part, or "".
func (a *Args) Text(i int) string {
	if i < len(a.parts) {
		return a.parts[i]
	}
	return ""
}

// Number reads a part that Short wrote.
func (a *Args) Number(i, bits int) uint64 {
	n, err := strconv.ParseUint(a.Text(i), 36, bits)
	a.Bad = a.Bad || err != nil
	return n
}

// ID reads a Discord id.
func (a *Args) ID(i int) storage.ID { return storage.ID(a.Number(i, 64)) }

// Game reads a game's id.
func (a *Args) Game(i int) storage.GameID { return storage.GameID(a.Number(i, 64)) }

// Date reads a date, within the years that can be written.
func (a *Args) Date(i int) storage.Date { return storage.Date(a.Number(i, 20)) }

// Rules reads a game's key.
func (a *Args) Rules(i int) engine.Rules {
	rules, known := engine.FindRules(a.Text(i))
	a.Bad = a.Bad || !known
	return rules
}

// menuAction ends the id of a board's menu, whose values are actions.
const menuAction = "menu"

// prefixOf is the id of a board's control, up to its action. With the whole
// target in it, the control works with no memory of the message.
func prefixOf(t play.Target) string {
	return ID(BoardID, Short(t.Owner), t.Rules.Key, Short(t.Date), Short(t.ID), Short(t.Revision), Short(t.Line), "")
}

// Press reads the id of a control on a board.
func (a *Args) Press() (ref play.Target, action play.Action, thumb Thumb) {
	ref.Owner, ref.Rules, ref.Date = a.ID(0), a.Rules(1), a.Date(2)
	ref.Stamp = play.Stamp{ID: a.Game(3), Revision: a.Number(4, 64), Line: uint32(a.Number(5, 32))}
	text := a.Text(6)
	if text == menuAction {
		text, thumb = a.Text(7), OnMenu
	}
	action, known := play.ParseAction(text)
	a.Bad = a.Bad || !known
	switch {
	case thumb == OnMenu:
	case action.Confirmed, action.Kind == play.Keep, action.Kind == play.Rewind:
		thumb = OnAnswer
	case action.Kind != play.Move || action.Move.IsDraw():
		thumb = OnTop
	}
	return ref, action, thumb
}

// Thumb is the row of a board that was just pressed.
type Thumb uint8

// The rows that the next screen has to allow for.
const (
	Elsewhere Thumb = iota
	OnTop
	OnAnswer // in the row above the menu
	OnMenu
)

package render

// Label names a fixed text of a picture. Its value is meant to be the text's id
// in a catalogue.
type Label string

// Words gives each label's text in one language.
type Words func(Label) string

// The notes and the key of the help picture.
const (
	noteHomeBySuit       Label = "picture.help.home_by_suit"
	noteHomeAnySuit      Label = "picture.help.home_any_suit"
	noteBuildAnySuit     Label = "picture.help.build_any_suit"
	noteBuildOtherColour Label = "picture.help.build_other_colour"
	noteBuildTurned      Label = "picture.help.build_turned"
	noteEmptyAny         Label = "picture.help.empty_any"
	noteEmptyKing        Label = "picture.help.empty_king"
	noteCell             Label = "picture.help.cell"
	noteFaceDown         Label = "picture.help.face_down"
	noteStockOnce        Label = "picture.help.stock_once"
	noteStockAgain       Label = "picture.help.stock_again"

	keyLast   Label = "picture.key.last"
	keyHint   Label = "picture.key.hint"
	keyWanted Label = "picture.key.wanted"
)

// The stats card.
const (
	statsPlayed      Label = "picture.stats.played"
	statsWon         Label = "picture.stats.won"
	statsWinRate     Label = "picture.stats.win_rate"
	statsStreak      Label = "picture.stats.streak"
	statsBestStreak  Label = "picture.stats.best_streak"
	statsFewestMoves Label = "picture.stats.fewest_moves"
	statsHistogram   Label = "picture.stats.histogram"
	statsDailyStreak Label = "picture.stats.daily_streak"
	statsWeekdays    Label = "picture.stats.weekdays" // seven, from Monday, parted by spaces

	dayWon      Label = "picture.day.won"
	dayAssisted Label = "picture.day.assisted"
	dayLost     Label = "picture.day.lost"
	dayOpen     Label = "picture.day.open"
)

// The review.
const (
	reviewChart     Label = "picture.review.chart"
	reviewWinnable  Label = "picture.review.winnable"
	reviewUndecided Label = "picture.review.undecided"
	reviewLost      Label = "picture.review.lost"
	reviewMistake   Label = "picture.review.mistake"
	reviewBetter    Label = "picture.review.better"
)

// Labels lists every label that a picture may ask for.
func Labels() []Label {
	return []Label{
		noteHomeBySuit, noteHomeAnySuit, noteBuildAnySuit, noteBuildOtherColour, noteBuildTurned, noteEmptyAny, noteEmptyKing,
		noteCell, noteFaceDown, noteStockOnce, noteStockAgain, keyLast, keyHint, keyWanted,
		statsPlayed, statsWon, statsWinRate, statsStreak, statsBestStreak, statsFewestMoves, statsHistogram, statsDailyStreak,
		statsWeekdays, dayWon, dayAssisted, dayLost, dayOpen,
		reviewChart, reviewWinnable, reviewUndecided, reviewLost, reviewMistake, reviewBetter,
	}
}

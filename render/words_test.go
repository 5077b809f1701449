package render

import (
	"slices"
	"strings"
	"testing"

	"solitaire/engine"
)

// texts has each label in English and in Russian, whose words are long.
var texts = map[Label][2]string{
	noteHomeBySuit:       {"Send each suit home, from ace up to king.", "Соберите каждую масть в доме, от туза до короля."},
	noteHomeAnySuit:      {"Send all cards home, ace to king, in any suits.", "Соберите все карты в доме, от туза до короля, любой масти."},
	noteBuildAnySuit:     {"Put a card on one a rank higher, of any suit.", "Кладите карту на следующую по старшинству, любой масти."},
	noteBuildOtherColour: {"Put a card on one a rank higher: red on black, black on red.", "Кладите карту на следующую по старшинству: красную на чёрную и наоборот."},
	noteBuildTurned:      {"Put the turned card on any pile. From there it can only go home.", "Кладите открытую карту в любую стопку. Оттуда — только в дом."},
	noteEmptyAny:         {"An empty pile takes any card.", "В пустую стопку можно положить любую карту."},
	noteEmptyKing:        {"An empty pile takes only a king.", "В пустую стопку можно положить только короля."},
	noteCell:             {"A cell holds any one card.", "Ячейка вмещает одну любую карту."},
	noteFaceDown:         {"A face-down card turns up when you uncover it.", "Закрытая карта переворачивается, когда освободится."},
	noteStockOnce:        {"Draw from the stock, once through. Earlier draws are listed, nearest first.", "Колоду проходят один раз. Прежние карты перечислены, начиная с ближайшей."},
	noteStockAgain:       {"Draw from the stock. Cards you have seen are listed; the bright ones are in reach.", "Берите из колоды. Виденные карты перечислены; светлые можно достать."},
	keyLast:              {"Last move", "Последний ход"},
	keyHint:              {"Hint", "Подсказка"},
	keyWanted:            {"Needed next at home", "Следующая карта для дома"},
	statsPlayed:          {"Played", "Сыграно"},
	statsWon:             {"Won", "Выиграно"},
	statsWinRate:         {"Win rate", "Доля побед"},
	statsStreak:          {"Current streak", "Текущая серия"},
	statsBestStreak:      {"Best streak", "Лучшая серия"},
	statsFewestMoves:     {"Fewest moves", "Минимум ходов"},
	statsHistogram:       {"Wins by moves", "Победы по числу ходов"},
	statsDailyStreak:     {"Daily streak", "Серия раскладов дня"},
	statsWeekdays:        {"M T W T F S S", "Пн Вт Ср Чт Пт Сб Вс"},
	dayWon:               {"Won", "Победа"},
	dayAssisted:          {"Won with help", "Победа с помощью"},
	dayLost:              {"Lost", "Проигрыш"},
	dayOpen:              {"Playing", "Идёт игра"},
	reviewChart:          {"Cards home, move by move", "Карты в доме, ход за ходом"},
	reviewWinnable:       {"Winnable", "Можно выиграть"},
	reviewUndecided:      {"Not known", "Неизвестно"},
	reviewLost:           {"Lost", "Проиграно"},
	reviewMistake:        {"The move that lost it", "Ход, который проиграл партию"},
	reviewBetter:         {"A better move", "Ход получше"},
}

func english(l Label) string { return texts[l][0] }
func russian(l Label) string { return texts[l][1] }

// worded returns every picture that has labels.
func worded(words Words) []Picture {
	stats, review := busyStats(), lostReview()
	stats.Words, review.Words = words, words
	pictures := []Picture{stats, review}
	for _, rules := range games() {
		pictures = append(pictures, Help{Rules: rules, Words: words})
	}
	return pictures
}

func TestPicturesUseExactlyTheListedLabels(t *testing.T) {
	r := New()
	for language := range 2 {
		var asked []Label
		for _, p := range worded(func(l Label) string {
			asked = append(asked, l)
			return texts[l][language]
		}) {
			if err := r.Check(p); err != nil {
				t.Error(err)
			}
		}
		slices.Sort(asked)
		if got, want := slices.Compact(asked), slices.Sorted(slices.Values(Labels())); !slices.Equal(got, want) {
			t.Errorf("pictures asked for %v, but Labels lists %v", got, want)
		}
	}
}

func TestCheckNamesEachFault(t *testing.T) {
	r := New()
	for caption, want := range map[string]string{
		"Züge ß ¿Año? ção Œuvre ÀÉÎÕÜŸ «ёЁйЩ» „“”‘’‹›":      "",
		"1\u202f000\u00a0%\u2009– — … º ª № ≤ · ♠ a\u2011b": "",
		"勝ち":                         "lacks U+52DD",
		strings.Repeat("word ", 48):  "fits only at size",
		strings.Repeat("word ", 200): "cut short",
		strings.Repeat("W", 200):     "cut short",
	} {
		scene := wonScene()
		scene.Caption = caption
		err := r.Check(scene)
		if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: got %v, want %q", caption, err, want)
		}
	}
}

func TestCheckSeesEveryLabel(t *testing.T) {
	r := New()
	for _, long := range Labels() {
		words := func(l Label) string {
			if l == long {
				return strings.Repeat("wordy ", 40)
			}
			return english(l)
		}
		if !slices.ContainsFunc(worded(words), func(p Picture) bool { return r.Check(p) != nil }) {
			t.Errorf("a long text for %s passed", long)
		}
	}
}

func TestHelpIsKeptForEachLanguage(t *testing.T) {
	r := New()
	help := func(words Words) []byte { return r.Help(Help{Rules: engine.FreeCell(), Words: words}) }
	first, other, again := help(english), help(russian), help(english)
	if slices.Equal(first, other) || &first[0] != &again[0] {
		t.Error("want one picture for each language, drawn once")
	}
}

package words

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"solitaire/engine"
)

var (
	placeholder = regexp.MustCompile(`\{\{[^}]*\}\}`)
	// fixed is what a translation must carry over: markup, and examples of notation.
	fixed = regexp.MustCompile("\\*\\*|(?m)^(-|-#|###) |`[^`]+-[^`]+`")
)

func matches(pattern *regexp.Regexp, text string) []string {
	return slices.Sorted(slices.Values(pattern.FindAllString(text, -1)))
}

// wanted gives each message that a language needs, with the English that it translates.
func wanted(l *Language) map[string]string {
	english, all := English().messages, map[string]string{}
	for id, text := range english {
		if stem, counts := strings.CutSuffix(id, "_other"); counts {
			for n := range 1001 {
				all[stem+l.pluralSuffix(stem, n)] = text
			}
			all[stem+l.pluralSuffix(stem, 1_000_000)] = text
		}
		if !strings.HasSuffix(id, "_one") {
			all[id] = text
		}
	}
	return all
}

func TestEveryLanguageHasEveryMessageWithItsPlaceholders(t *testing.T) {
	for _, l := range Builtin().All() {
		want := wanted(l)
		for id := range l.messages {
			if want[id] == "" {
				t.Errorf("%s has %s, which is never said", l.Code, id)
			}
		}
		for _, id := range slices.Sorted(maps.Keys(want)) {
			text, english := l.messages[id], want[id]
			switch {
			case text == "":
				t.Errorf("%s lacks %s", l.Code, id)
			case !slices.Equal(matches(placeholder, text), matches(placeholder, english)):
				t.Errorf("%s %s has other placeholders than %q: %q", l.Code, id, english, text)
			case !slices.Equal(matches(fixed, text), matches(fixed, english)):
				t.Errorf("%s %s has other markup than %q: %q", l.Code, id, english, text)
			case l.Code != englishCode && text == english && len(strings.Fields(placeholder.ReplaceAllString(text, ""))) > 2:
				t.Errorf("%s %s is still in English", l.Code, id)
			}
		}
	}
}

func TestListsHaveAnItemForEachRankSuitDayAndMonth(t *testing.T) {
	lengths := map[string]int{
		"card.ranks": 13, "card.ranks_onto": 13, "card.ranks_any": 13, "typed.ranks": 13, "card.suits": 4, "typed.suits": 4,
		"format.weekdays": 7, "format.short_months": 12, "format.months": 12, "format.long_months": 12,
	}
	for _, l := range Builtin().All() {
		for id, length := range lengths {
			if items := l.items(id); len(slices.Compact(slices.Sorted(slices.Values(items)))) != length || len(items) != length {
				t.Errorf("%s %s needs %d different items: %q", l.Code, id, length, items)
			}
		}
		if days := strings.Fields(l.Say("picture.stats.weekdays")); len(days) != 7 {
			t.Errorf("%s heads its calendar with %q", l.Code, days)
		}
	}
}

func TestALocaleFindsItsLanguageOrEnglish(t *testing.T) {
	catalogue := Builtin()
	want := map[string]string{"es-419": "es", "es-ES": "es", "pt-BR": "pt-BR", "en-US": "en", "ja": "en", "uk": "en", "zh-CN": "en", "": "en"}
	for _, l := range catalogue.All() {
		for _, locale := range append(l.Locales(), l.Code) {
			if got := catalogue.For(locale); got != l {
				t.Errorf("%s, which %s lists, finds %s", locale, l.Code, got.Code)
			}
		}
	}
	for locale, code := range want {
		if got := catalogue.For(locale).Code; got != code {
			t.Errorf("%q finds %s, want %s", locale, got, code)
		}
	}
}

func TestPluralsNumbersDatesAndCards(t *testing.T) {
	catalogue, day := Builtin(), time.Date(2027, 3, 8, 0, 0, 0, 0, time.UTC)
	for code, want := range map[string]string{
		"en":    "0 moves; 1 move; 3 moves; 11 moves; 21 moves; 1,000,000 moves; Mon 8 Mar; March 2027; queen of hearts",
		"es":    "0 jugadas; 1 jugada; 3 jugadas; 11 jugadas; 21 jugadas; 1.000.000 jugadas; lun 8 mar; marzo de 2027; reina de corazones",
		"pt-BR": "0 jogadas; 1 jogada; 3 jogadas; 11 jogadas; 21 jogadas; 1.000.000 jogadas; seg., 8 de mar; março de 2027; dama de copas",
		"fr":    "0 coup; 1 coup; 3 coups; 11 coups; 21 coups; 1\u00a0000\u00a0000 coups; lun. 8 mars; mars 2027; dame de cœur",
		"de":    "0 Züge; 1 Zug; 3 Züge; 11 Züge; 21 Züge; 1.000.000 Züge; Mo., 8. März; März 2027; Herz-Dame",
		"ru":    "0 ходов; 1 ход; 3 хода; 11 ходов; 21 ход; 1\u00a0000\u00a0000 ходов; пн, 8 марта; март 2027; дама червей",
	} {
		v := Voice{catalogue.For(code), true}
		var said []string
		for _, n := range []int{0, 1, 3, 11, 21, 1_000_000} {
			said = append(said, v.Count("count.moves", n))
		}
		said = append(said, v.Date(day), v.Month(day), v.Card(engine.NewCard(engine.King-1, engine.Hearts)))
		if got := strings.Join(said, "; "); got != want {
			t.Errorf("%s says\n%q, want\n%q", code, got, want)
		}
	}
}

func TestAValueIsNeverReadAsAPlaceholder(t *testing.T) {
	if got := English().Say("format.list_end", "first", "{{last}}", "last", "b"); got != "{{last}} and b" {
		t.Error(got)
	}
}

package words

import (
	"fmt"
	"math"
	"strconv"
	"time"

	"solitaire/engine"
)

// Number writes a quantity, with the language's grouping of thousands.
func (l *Language) Number(n int) string {
	if n < 1000 {
		return strconv.Itoa(n)
	}
	return l.numbers.Sprintf("%d", n)
}

// Share is a part of a whole, such as "67%", or a dash if the whole is nothing.
// It is 0% or 100% only when that is exact.
func (l *Language) Share(part, whole int) string {
	if whole == 0 {
		return "–"
	}
	percent := int(math.Round(100 * float64(part) / float64(whole)))
	if part > 0 && part < whole {
		percent = min(max(percent, 1), 99)
	}
	return l.Say("format.percent", "number", strconv.Itoa(percent))
}

// List joins items as a sentence does: "a, b and c".
func (l *Language) List(items []string) (list string) {
	for i, item := range items {
		switch i {
		case 0:
			list = item
		case len(items) - 1:
			list = l.Say("format.list_end", "first", list, "last", item)
		default:
			list += ", " + item
		}
	}
	return list
}

// Date is a day with its weekday: "Mon 8 Mar".
func (l *Language) Date(t time.Time) string {
	return l.Say("format.date", "weekday", l.items("format.weekdays")[t.Weekday()], "date", l.ShortDate(t))
}

// ShortDate is a day and its month: "8 Mar".
func (l *Language) ShortDate(t time.Time) string {
	return l.Say("format.short_date", "day", strconv.Itoa(t.Day()), "month", l.items("format.short_months")[t.Month()-1])
}

// Month is a month and its year: "March 2027".
func (l *Language) Month(t time.Time) string {
	return l.Say("format.month", "month", l.items("format.months")[t.Month()-1], "year", strconv.Itoa(t.Year()))
}

// Duration gives the two largest units of a time taken.
func (l *Language) Duration(d time.Duration) string {
	seconds := int(max(0, d).Seconds())
	minutes, hours := seconds/60, seconds/3600
	switch {
	case hours >= 24:
		return l.Say("format.days", "days", l.Number(hours/24), "hours", strconv.Itoa(hours%24))
	case hours > 0:
		return l.Say("format.hours", "hours", strconv.Itoa(hours), "minutes", fmt.Sprintf("%02d", minutes%60))
	case minutes > 0:
		return l.Say("format.minutes", "minutes", strconv.Itoa(minutes), "seconds", fmt.Sprintf("%02d", seconds%60))
	}
	return l.Say("format.seconds", "seconds", strconv.Itoa(seconds))
}

// GameName is the name of the game with that key.
func (l *Language) GameName(key string) string { return l.Say("game." + key + ".name") }

// Summary is a whole game in one line, for a first-time player.
func (l *Language) Summary(rules engine.Rules) string { return l.Say("game." + rules.Key + ".summary") }

// Rules is a game's rules in a few lines.
func (l *Language) Rules(rules engine.Rules) string { return l.Say("game." + rules.Key + ".rules") }

// DateSpellings lists the ways in which people type a day and its month's name.
func (l *Language) DateSpellings(t time.Time) (spellings []string) {
	day := strconv.Itoa(t.Day())
	// A long month is as it follows a day: "de marzo", "марта".
	for _, months := range [][]string{l.items("format.short_months"), l.items("format.months"), l.items("format.long_months")} {
		month := months[t.Month()-1]
		spellings = append(spellings, l.Say("format.short_date", "day", day, "month", month), day+month, month+day)
	}
	return spellings
}

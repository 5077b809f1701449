package view

import (
	"regexp"
	"strings"
	"time"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"solitaire/bot/discord"
	"solitaire/storage"
)

// yearFirst is the one order of numbers that means the same in every country.
var yearFirst = regexp.MustCompile(`^(\d{4})\D{1,3}(\d{1,2})\D{1,3}(\d{1,2})(?:\D|$)`)

// foldDate keeps only letters and digits, without case or accents.
func foldDate(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, norm.NFKD.String(text))
}

// ReadDate understands a date with its year first, or as the bot writes one of the past year.
func (v View) ReadDate(typed string, today storage.Date) (storage.Date, bool) {
	if parts := yearFirst.FindStringSubmatch(strings.TrimSpace(norm.NFKC.String(typed))); parts != nil {
		t, err := time.Parse("2006-1-2", strings.Join(parts[1:], "-"))
		return storage.DateOf(t), err == nil
	}
	typed = foldDate(typed)
	for date := today; date > today-366; date-- {
		for _, name := range v.dateNames(date, today) {
			if foldDate(name) == typed {
				return date, true
			}
		}
	}
	return 0, false
}

// dateNames lists the ways to write a date, the usual one first.
func (v View) dateNames(date, today storage.Date) []string {
	names := append([]string{v.Date(date.UTC())}, v.DateSpellings(date.UTC())...)
	switch date {
	case today:
		return append(names, v.Say("period.day"))
	case today - 1:
		return append(names, v.Say("period.yesterday"))
	}
	return names
}

// PastDates suggests the latest dates that fit unfinished text.
func (v View) PastDates(typed string, today storage.Date) (choices []discord.Choice) {
	typed = foldDate(typed)
	for date := today; date > today-366 && len(choices) < maxOptions; date-- {
		names := v.dateNames(date, today)
		if strings.Contains(foldDate(date.String()+strings.Join(names, "")), typed) {
			choices = append(choices, discord.Choice{Name: dotted(date.String(), names[0]), Value: date.String()})
		}
	}
	return choices
}

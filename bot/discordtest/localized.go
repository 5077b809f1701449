package discordtest

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// Localized holds a text's translations by locale.
type Localized map[string]string

const locales = "id da de en-GB en-US es-ES es-419 fr hr it lt hu nl no pl pt-BR ro fi sv-SE vi tr cs el bg ru uk hi th zh-CN ja zh-TW ko"

// check holds each translation to the rules of the default text.
func (l Localized) check(field string, checkText func(string) *rejection) *rejection {
	for _, locale := range slices.Sorted(maps.Keys(l)) {
		bad := checkText(l[locale])
		if !slices.Contains(strings.Fields(locales), locale) {
			bad = invalid("", "is not one of Discord's locales")
		}
		if bad != nil {
			return bad.under(field + "_localizations." + locale)
		}
	}
	return nil
}

// longest is what a text counts towards a command's total.
func (l Localized) longest(text string) int {
	n := length(text)
	for _, translation := range l {
		n = max(n, length(translation))
	}
	return n
}

// A naming is what a command or an option is called.
type naming struct {
	name  string
	names Localized
}

// checkDistinct checks that no sibling's name, by default or in the same
// locale, is one of the translations.
func (n naming) checkDistinct(siblings []naming) *rejection {
	for _, other := range siblings {
		for locale, name := range n.names {
			if other.name != n.name && (name == other.name || name == cmp.Or(other.names[locale], other.name)) {
				return invalid("name_localizations."+locale, "%q is also a name of %q", name, other.name)
			}
		}
	}
	return nil
}

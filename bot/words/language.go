package words

import (
	"strings"

	"golang.org/x/text/feature/plural"
	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"solitaire/engine"
	"solitaire/engine/notation"
)

// Language makes sentences. It is safe for concurrent use.
type Language struct {
	Code string // its file's name, such as "de" or "pt-BR"

	tag      language.Tag
	numbers  *message.Printer
	messages map[string]string
	reader   func() *notation.Reader
	// The cards' names as a screen reader says them: alone, and as a move's destination.
	cards, cardsOnto [engine.CardLimit]string
}

// Say returns a message with its placeholders filled from pairs of a name and a
// value. Values are never searched for placeholders, so users' text stays text.
func (l *Language) Say(id string, pairs ...string) string {
	text, known := l.messages[id]
	if !known {
		return "{{" + id + "}}"
	}
	if len(pairs) == 0 {
		return text
	}
	var out strings.Builder
	for {
		before, rest, found := strings.Cut(text, "{{")
		out.WriteString(before)
		if !found {
			return out.String()
		}
		name, after, _ := strings.Cut(rest, "}}")
		out.WriteString(valueOf(name, pairs))
		text = after
	}
}

func valueOf(name string, pairs []string) string {
	for i := 0; i+1 < len(pairs); i += 2 {
		if pairs[i] == name {
			return pairs[i+1]
		}
	}
	return "{{" + name + "}}"
}

// Count is Say for a message that has plural forms and a {{count}}.
func (l *Language) Count(id string, n int, pairs ...string) string {
	return l.Say(id+l.pluralSuffix(id, n), append([]string{"count", l.Number(n)}, pairs...)...)
}

func (l *Language) pluralSuffix(id string, n int) string {
	if _, given := l.messages[id+"_zero"]; given && n == 0 {
		return "_zero" // as in i18next, any language may have this form
	}
	switch plural.Cardinal.MatchPlural(l.tag, n, 0, 0, 0, 0) {
	case plural.Zero:
		return "_zero"
	case plural.One:
		return "_one"
	case plural.Two:
		return "_two"
	case plural.Few:
		return "_few"
	case plural.Many:
		return "_many"
	}
	return "_other"
}

// items reads a message that is a list, parted by bars.
func (l *Language) items(id string) []string { return strings.Split(l.Say(id), "|") }

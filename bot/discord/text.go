package discord

import (
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/text/unicode/bidi"
)

// These ask for the character before them to be drawn as text, or as an emoji.
const asText, asEmoji = "\ufe0e", "\ufe0f"

// suitsAsText keeps clients from drawing suits as emoji, of which ♠ and ♣ are
// near-black on a dark theme. All text for display goes through it.
func suitsAsText(text string) string {
	out := make([]byte, 0, 128) // a label fits, and stays on the stack
	copied := 0
	for i, r := range text {
		if r == '♠' || r == '♣' || r == '♥' || r == '♦' {
			end := i + utf8.RuneLen(r)
			out = append(append(out, text[copied:end]...), asText...)
			copied = len(text) - len(strings.TrimLeft(text[end:], asText+asEmoji))
		}
	}
	if copied == 0 {
		return text
	}
	return string(append(out, text[copied:]...))
}

// Length is how much of one of Discord's limits the text takes once it is sent.
func Length(text string) int { return len(utf16.Encode([]rune(suitsAsText(text)))) }

// Escape makes a user's text show as typed, on one line: no markup, mention,
// emoji code or link, and nothing that hides or reorders the text around it.
func Escape(text string) string {
	const (
		zeroWidthSpace      = "\u200b"
		joiners             = "\u200c\u200d" // Persian and emoji need them
		isolate, endIsolate = "\u2068", "\u2069"
	)
	var out strings.Builder
	rightToLeft := false
	for _, r := range text {
		switch {
		case strings.ContainsRune("\\`*_~|<>#-[]:.", r):
			out.WriteByte('\\')
			out.WriteRune(r)
		case r == '@': // a backslash does not stop @everyone from being highlighted
			out.WriteString("@" + zeroWidthSpace)
		case unicode.IsSpace(r):
			out.WriteByte(' ')
		case strings.ContainsRune(joiners, r) || !unicode.In(r, unicode.Cc, unicode.Cf):
			out.WriteRune(r)
			letter, _ := bidi.LookupRune(r)
			rightToLeft = rightToLeft || letter.Class() == bidi.R || letter.Class() == bidi.AL
		}
	}
	if rightToLeft { // such a name would pull the number after it to its left
		return isolate + out.String() + endIsolate
	}
	return out.String()
}

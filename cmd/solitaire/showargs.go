package main

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"github.com/alecthomas/kong"
	"golang.org/x/text/unicode/norm"

	"solitaire/bot/words"
	"solitaire/engine"
)

// gameArg is a game given by its key or its full name, quoted or not.
type gameArg struct{ engine.Rules }

// Decode is called by kong.
func (g *gameArg) Decode(ctx *kong.DecodeContext) error {
	var text string
	if err := ctx.Scan.PopValueInto("game", &text); err != nil {
		return err
	}
	for next := ctx.Scan.Peek(); next.IsValue() && continuesName(text, next.String()); next = ctx.Scan.Peek() {
		text += " " + ctx.Scan.Pop().String()
	}
	for _, rules := range engine.Games() {
		if name := plainName(text); name == rules.Key || name == plainName(gameName(rules)) {
			g.Rules = rules
			return nil
		}
	}
	return fmt.Errorf("there is no game %q; choose %s", text, gameKeys())
}

// english is read once, and only by the commands that need it.
var english = sync.OnceValue(words.English)

func gameName(rules engine.Rules) string { return english().GameName(rules.Key) }

func gameKeys() string {
	var keys []string
	for _, rules := range engine.Games() {
		keys = append(keys, rules.Key)
	}
	last := len(keys) - 1
	return strings.Join(keys[:last], ", ") + " or " + keys[last]
}

// plainName gives a name's words in small letters, without punctuation.
func plainName(name string) string {
	name = strings.ReplaceAll(strings.ToLower(norm.NFKC.String(name)), "&", " and ")
	return strings.Join(strings.FieldsFunc(name, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }), " ")
}

func continuesName(start, word string) bool {
	return slices.ContainsFunc(engine.Games(), func(rules engine.Rules) bool {
		return strings.HasPrefix(plainName(gameName(rules))+" ", plainName(start)+" "+plainName(word)+" ")
	})
}

// dealArg is always decimal, so that 010 is deal 10.
type dealArg int

// dealNumber matches 11982, #11982, Freecell Solver's ms11982, and 1,000,000.
var dealNumber = regexp.MustCompile(`^ *(?i:ms)? *#? *(\d+|\d{1,3}(?:[,_ ]\d{3})+) *$`)

func (d *dealArg) UnmarshalText(text []byte) error {
	digits := ""
	if match := dealNumber.FindSubmatch(norm.NFKC.Bytes(text)); match != nil {
		digits = strings.NewReplacer(",", "", "_", "", " ", "").Replace(string(match[1]))
	}
	number, err := strconv.Atoi(digits)
	if err != nil || number < 1 || number > engine.MaxDeal {
		return fmt.Errorf("%q is not a deal; deals are numbered from 1 to %d", text, engine.MaxDeal)
	}
	*d = dealArg(number)
	return nil
}

type dealRange struct{ first, last dealArg }

var rangeDash = regexp.MustCompile(`[\p{Pd}−…]|\.\.+`)

func (r *dealRange) UnmarshalText(text []byte) error {
	ends := rangeDash.Split(string(text), 2)
	if len(ends) == 2 && slices.Contains(ends, "") {
		return fmt.Errorf("the range %q needs a deal at each end, as in 1-1000", text)
	}
	if err := r.first.UnmarshalText([]byte(ends[0])); err != nil {
		return err
	}
	if err := r.last.UnmarshalText([]byte(ends[len(ends)-1])); err != nil {
		return err
	}
	if r.first > r.last {
		return fmt.Errorf("the range %s runs backwards; try %d-%d", text, r.last, r.first)
	}
	return nil
}

func (r dealRange) count() int { return int(r.last-r.first) + 1 }

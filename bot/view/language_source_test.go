package view

import (
	"encoding/json"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"

	"solitaire/bot/discord"
	"solitaire/bot/play"
	"solitaire/bot/words"
	"solitaire/engine"
	"solitaire/render"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func englishMessages() (messages map[string]string) {
	return must(messages, json.Unmarshal(must(os.ReadFile("../words/languages/en.json")), &messages))
}

// inspect walks the source of packages, named from the project's root, without their tests.
func inspect(visit func(where string, node ast.Node) bool, packages ...string) {
	files := token.NewFileSet()
	for _, folder := range packages {
		for _, name := range must(filepath.Glob("../../" + folder + "/*.go")) {
			if !strings.HasSuffix(name, "_test.go") {
				ast.Inspect(must(parser.ParseFile(files, name, nil, parser.SkipObjectResolution)), func(node ast.Node) bool {
					return node != nil && visit(files.Position(node.Pos()).String(), node)
				})
			}
		}
	}
}

// literal returns a string literal's value, or "".
func literal(node ast.Node) string {
	if lit, ok := node.(*ast.BasicLit); ok && lit.Kind == token.STRING {
		return must(strconv.Unquote(lit.Value))
	}
	return ""
}

// lastName is the name in "Say" or "v.Say".
func lastName(e ast.Expr) string {
	switch e := e.(type) {
	case *ast.SelectorExpr:
		return e.Sel.Name
	case *ast.Ident:
		return e.Name
	}
	return ""
}

// refusals finds every constant of the type Refusal.
func refusals() (all []play.Refusal) {
	inspect(func(_ string, node ast.Node) bool {
		if spec, ok := node.(*ast.ValueSpec); ok && lastName(spec.Type) == "Refusal" && len(spec.Values) == 1 {
			all = append(all, play.Refusal(literal(spec.Values[0])))
		}
		return true
	}, "bot", "bot/play", "bot/view")
	return all
}

// commandIDs finds the commands' messages, with a language that says each message's id.
func commandIDs() (ids []string) {
	echo := englishMessages()
	for id := range echo {
		if !strings.HasPrefix(id, "card.") {
			echo[id] = id
		}
	}
	echo["language.locales"] = "nl"
	catalogue := must(words.Load(fstest.MapFS{
		"languages/en.json": {Data: must(json.Marshal(englishMessages()))}, "languages/nl.json": {Data: must(json.Marshal(echo))},
	}))
	var add func([]discord.Option)
	add = func(options []discord.Option) {
		for _, o := range options {
			ids = append(ids, o.Names["nl"], o.Descriptions["nl"])
			for _, choice := range o.Choices {
				if o.Name != "language" || choice.Value == Automatic { // a language is named in itself
					ids = append(ids, choice.Names["nl"])
				}
			}
			add(o.Options)
		}
	}
	for _, command := range Commands(catalogue) {
		ids = append(ids, command.Names["nl"], command.Descriptions["nl"])
		add(command.Options)
	}
	return ids
}

// composedIDs lists the ids that the code puts together from a key.
func composedIDs() []string {
	ids := commandIDs()
	for _, rules := range engine.Games() {
		for _, part := range []string{"name", "summary", "character", "rules"} {
			ids = append(ids, "game."+rules.Key+"."+part)
		}
	}
	for _, reason := range engine.Reasons() {
		ids = append(ids, "illegal."+string(reason))
	}
	for _, label := range render.Labels() {
		ids = append(ids, string(label))
	}
	for _, refusal := range refusals() {
		ids = append(ids, "refused."+string(refusal))
	}
	for _, difficulty := range play.Difficulties() {
		ids = append(ids, "grade."+difficulty.String())
	}
	for _, setting := range Settings(words.Builtin()) {
		ids = append(ids, "settings."+setting.Key)
	}
	return ids
}

func TestTheCodeSaysExactlyTheCataloguesMessages(t *testing.T) {
	english, said := englishMessages(), map[string]bool{}
	placeholder := regexp.MustCompile(`\{\{(\w+)\}\}`)
	say := func(where, id string) {
		said[id] = true
		if english[id] == "" {
			t.Errorf("%s: there is no message %q", where, id)
		}
	}
	for _, id := range composedIDs() {
		say("composed", id)
	}
	inspect(func(where string, node ast.Node) bool {
		said[literal(node)] = true
		call, ok := node.(*ast.CallExpr)
		if !ok || len(call.Args) == 0 || literal(call.Args[0]) == "" {
			return true
		}
		id, pairs, supplied := literal(call.Args[0]), call.Args[1:], []string{}
		switch lastName(call.Fun) {
		case "Say", "items":
		case "Count":
			say(where, id+"_one")
			id, pairs, supplied = id+"_other", pairs[1:], []string{"count"}
		default:
			return true
		}
		say(where, id)
		for pair := range slices.Chunk(pairs, 2) {
			supplied = append(supplied, literal(pair[0]))
		}
		for _, match := range placeholder.FindAllStringSubmatch(english[id], -1) {
			// The reader of typed moves looks at a card's name unfilled, for its order.
			if !slices.Contains(supplied, match[1]) && (id != "card.name" || len(pairs) > 0) {
				t.Errorf("%s: %s needs %s", where, id, match[0])
			}
		}
		return true
	}, "bot", "bot/view", "bot/words", "cmd/solitaire")
	for id := range english {
		if !said[id] {
			t.Errorf("nothing says %s", id)
		}
	}
}

func TestNoSentenceForPlayersIsMadeOutsideTheCatalogue(t *testing.T) {
	prose := regexp.MustCompile(`\pL{2} \pL|(^|[^%\pL])\p{Lu}\p{Ll}{2}|(^|\s)\pL{2,}\s| \pL{2,}`)
	forOperators := []string{"New", "Errorf", "panic", "Debug", "Info", "Warn", "Error", "MustCompile"}
	// These name things in logs, metrics and records.
	names := []string{" autocomplete", "not yours", "keep playing", "new deal", "give up", "judged "}
	for _, command := range Commands(words.Builtin()) {
		for _, option := range command.Options {
			names = append(names, command.Name+" "+option.Name)
		}
	}
	inspect(func(where string, node ast.Node) bool {
		if call, ok := node.(*ast.CallExpr); ok && slices.Contains(forOperators, lastName(call.Fun)) {
			return false
		}
		if _, isField := node.(*ast.Field); isField {
			return false // its only literal is a tag
		}
		if text := literal(node); prose.MatchString(text) && !slices.Contains(names, text) {
			t.Errorf("%s: %q belongs in the catalogue", where, text)
		}
		return true
	}, "bot", "bot/play", "bot/view", "bot/words", "render")
}

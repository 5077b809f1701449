// Package words holds every sentence that a player reads, in each language.
//
// A language is one file in languages/, named for its Discord locale, in the
// JSON format of i18next v4: {{name}} is a placeholder, and a message that
// counts something has a form for each CLDR plural category, such as _one.
package words

import (
	"embed"
	"encoding/json"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

//go:embed languages/*.json
var files embed.FS

const englishCode = "en"

// Catalogue is the languages that the bot speaks.
type Catalogue struct{ languages []*Language }

// Builtin returns the languages that ship with the bot.
func Builtin() *Catalogue {
	catalogue, err := Load(files)
	if err != nil {
		panic(err) // the tests load the same files
	}
	return catalogue
}

// English returns that language alone, for the command line.
func English() *Language {
	english, err := load(files, "languages/"+englishCode+".json")
	if err != nil {
		panic(err)
	}
	return english
}

// Load reads the files in a folder named languages, which must include English.
func Load(folder fs.FS) (*Catalogue, error) {
	names, err := fs.Glob(folder, "languages/*.json")
	if err != nil {
		return nil, err
	}
	c := &Catalogue{}
	for _, name := range names {
		l, err := load(folder, name)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		if l.Code == englishCode {
			c.languages = slices.Insert(c.languages, 0, l)
		} else {
			c.languages = append(c.languages, l)
		}
	}
	return c, nil
}

func load(folder fs.FS, name string) (*Language, error) {
	data, err := fs.ReadFile(folder, name)
	if err != nil {
		return nil, err
	}
	l := &Language{Code: strings.TrimSuffix(path.Base(name), ".json")}
	l.tag, err = language.Parse(l.Code)
	if err != nil {
		return nil, err
	}
	l.numbers = message.NewPrinter(l.tag)
	if err := json.Unmarshal(data, &l.messages); err != nil {
		return nil, err
	}
	l.reader = sync.OnceValue(l.newReader)
	return l, l.nameCards()
}

// All lists the languages, English first.
func (c *Catalogue) All() []*Language { return c.languages }

// For returns the language of a locale such as "es-419", or else English.
func (c *Catalogue) For(locale string) *Language {
	for _, l := range c.languages {
		if baseOf(l.Code) == baseOf(locale) {
			return l
		}
	}
	return c.languages[0]
}

// Locales lists the Discord locales that a language serves.
func (l *Language) Locales() []string { return l.items("language.locales") }

func baseOf(locale string) string {
	base, _, _ := strings.Cut(locale, "-")
	return base
}

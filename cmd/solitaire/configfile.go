package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v4"
)

const (
	maxConfigBytes = 64 << 10
	indentAdvice   = "Indent with plain spaces, and put one after each colon"
)

func readConfigFile(path string, c *config, from origins) error {
	file, err := os.Open(path)
	if err != nil {
		return fmt.Errorf("reading the configuration: %w", err)
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, maxConfigBytes+1))
	if err != nil {
		return fmt.Errorf("reading the configuration: %w", err)
	} else if len(data) > maxConfigBytes {
		return fmt.Errorf("%s is over %d KiB, too large for a configuration", path, maxConfigBytes>>10)
	}

	var documents []yaml.Node
	err = yaml.Load(data, &documents, yaml.WithAllDocuments())
	f := configFile{path: path, origins: from, rules: config{}.rules(), problems: map[yaml.Mark]string{}}
	for _, document := range documents {
		f.survey(document.Content[0], "")
		err = errors.Join(err, document.Load(c, yaml.WithKnownFields()))
	}
	if err != nil {
		return f.explain(err)
	}
	// Paths, the default ones too, start at the file wherever the bot is started.
	for _, setting := range []*string{&c.Database, &c.Backups.Dir} {
		*setting = expandHome(*setting)
		if *setting != "" && !filepath.IsAbs(*setting) && !isConnectionString(*setting) && !hasVariable(*setting) {
			*setting = filepath.Join(filepath.Dir(path), *setting)
		}
	}
	return nil
}

// configFile words the library's errors, which name Go types and quote values.
type configFile struct {
	path     string
	origins  origins
	rules    []rule
	problems map[yaml.Mark]string // what an error at each key or value would mean
}

// survey notes where each key and value stands, and tidies the values.
func (f configFile) survey(section *yaml.Node, prefix string) {
	for i := 0; section.Kind == yaml.MappingNode && i < len(section.Content); i += 2 {
		name, value := section.Content[i], section.Content[i+1]
		// Joining files, or pasting, leaves byte order marks and other invisible characters.
		name.Value = strings.TrimFunc(name.Value, func(r rune) bool { return unicode.Is(unicode.Cf, r) })
		key := prefix + name.Value
		if _, repeated := f.origins[key]; repeated {
			f.problems[markOf(name)] = key + " is set twice"
		} else if matches(`^[\w.-]{1,30}$`, name.Value) {
			f.problems[markOf(name)] = key + " is not a setting; config.example.yaml lists them"
		} else {
			f.problems[markOf(name)] = "unknown key. " + indentAdvice
		}
		f.origins[key] = fmt.Sprintf("%s, line %d", f.path, name.Line)
		if at := slices.IndexFunc(f.rules, func(r rule) bool { return r.key == key }); at >= 0 {
			f.problems[markOf(value)] = key + " " + f.rules[at].problem
		}
		value.Value = unwrap(value.Value)
		// YAML would read 010 as eight, and "10" as text.
		if number, err := strconv.Atoi(value.Value); err == nil && key != "database" && key != "backups.dir" {
			value.Tag, value.Style, value.Value = "!!int", 0, strconv.Itoa(number)
		}
		f.survey(value, key+".")
	}
}

func markOf(node *yaml.Node) yaml.Mark { return yaml.Mark{Line: node.Line, Column: node.Column} }

func (f configFile) explain(err error) error {
	fault, ok := errors.AsType[*yaml.LoadError](err)
	if !ok {
		return fmt.Errorf("%s: %w", f.path, err)
	}
	problem, known := f.problems[fault.Mark]
	switch {
	case fault.Stage == yaml.ReaderStage:
		return fmt.Errorf("%s is not text in UTF-8 (%s)", f.path, fault.Message)
	case fault.Stage == yaml.ScannerStage, fault.Stage == yaml.ParserStage:
		problem = fmt.Sprintf("this is not YAML (%s). %s", fault.Message, indentAdvice)
	case !known:
		problem = `expected lines of the form "key: value". ` + indentAdvice
	}
	return fmt.Errorf("%s, line %d: %s", f.path, fault.Mark.Line, problem)
}

package main

import (
	"fmt"

	"go.yaml.in/yaml/v4"
)

type checkCmd struct{ configFlags }

func (cmd *checkCmd) Run(c console, path configPath) error {
	settings, err := cmd.load(path, c.getenv)
	if err != nil {
		return err
	}
	if !isPostgres(settings.Database) {
		if err := probeDatabase(settings.Database); err != nil {
			return configError{fmt.Errorf("database cannot be written: %w", err)}
		}
		// Even with backups off, it holds the journal of deletions.
		if err := probeDirectory(settings.Backups.Dir); err != nil {
			return configError{fmt.Errorf("backups.dir cannot be written: %w", err)}
		}
	}

	shown := settings
	shown.Database, shown.APIURL = hidePasswords(settings.Database), hidePasswords(settings.APIURL)
	shown.Token = "(set)"
	if settings.Token == "" {
		shown.Token = "(not set)"
	}
	text, err := yaml.Dump(shown, yaml.WithIndent(2), yaml.WithQuotePreference(yaml.QuoteDouble))
	if err != nil {
		return err
	}
	_, err = c.stdout.Write(text)
	if settings.Token == "" {
		fmt.Fprintln(c.stderr, "The settings are valid, but", errNoToken)
	}
	fmt.Fprint(c.stderr, unreadFiles(path))
	return err
}

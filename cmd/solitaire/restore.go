package main

import (
	"errors"
	"fmt"

	"solitaire/storage/bolt"
)

type restoreCmd struct {
	databaseFlag
	File    string `arg:"" help:"The backup."`
	Salvage bool   `help:"Take what can still be read of a damaged file, which may be the database itself."`
	missingDeletionsFlag
}

type missingDeletionsFlag struct {
	IgnoreMissingDeletions bool `help:"Go on although deletions.txt is lost or incomplete. Data that was deleted may come back."`
}

func adviseOnMissingDeletions(err error) error {
	if errors.Is(err, bolt.ErrMissingDeletions) {
		return fmt.Errorf("%w.\nTo go on with the deletions that are known, add --ignore-missing-deletions", err)
	}
	return err
}

func (cmd *restoreCmd) Run(c console, path configPath) error {
	settings, err := cmd.load(path, c)
	if err != nil {
		return err
	}
	if isPostgres(settings.Database) {
		return errPostgresBackups
	}
	options := boltOptions(settings, commandLog(c))
	options.IgnoreMissingDeletions = cmd.IgnoreMissingDeletions
	restored, err := bolt.Restore(settings.Database, expandHome(cmd.File), cmd.Salvage, options)
	if err != nil {
		return adviseOnMissingDeletions(err)
	}
	fmt.Fprintf(c.stdout, "Restored %s from %s.\n", settings.Database, cmd.File)
	if restored.Damage != nil {
		fmt.Fprintf(c.stdout, "Some records may be missing: %v.\n", restored.Damage)
	}
	if restored.OldFile != "" {
		fmt.Fprintf(c.stdout, "The old file is %s, and expires as backups do.\n", restored.OldFile)
	}
	return nil
}

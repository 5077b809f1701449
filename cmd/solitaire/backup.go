package main

import (
	"context"
	"errors"
)

// databaseFlag is the flag of the commands that work on the store alone.
type databaseFlag struct {
	Database string `placeholder:"FILE" help:"The database file, or a postgres:// URL."`
}

func (f databaseFlag) load(path configPath, c console) (config, error) {
	return configFlags{Database: f.Database}.load(path, c.getenv)
}

var errPostgresBackups = errors.New("PostgreSQL has its own backups: use pg_dump and pg_restore as docs/cluster.md describes, so that deleted data stays deleted")

type backupCmd struct{ databaseFlag }

func (cmd *backupCmd) Run(ctx context.Context, c console, path configPath) error {
	settings, err := cmd.load(path, c)
	if err != nil {
		return err
	}
	if isPostgres(settings.Database) {
		return errPostgresBackups
	}
	return backUpNow.run(ctx, settings, c)
}

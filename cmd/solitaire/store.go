package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"solitaire/storage"
	"solitaire/storage/bolt"
	"solitaire/storage/postgres"
)

// openStore opens the store that the settings name.
func openStore(ctx context.Context, settings config, log *slog.Logger) (store storage.Store, err error) {
	if isPostgres(settings.Database) {
		store, err = postgres.Open(ctx, settings.Database)
	} else {
		store, err = bolt.Open(settings.Database, boltOptions(settings, log))
	}
	if err != nil {
		return nil, err
	}
	return store, nil
}

func boltOptions(settings config, log *slog.Logger) bolt.Options {
	return bolt.Options{Backups: bolt.Backups(settings.Backups), Log: log}
}

// commandLog is the log of a command that somebody is watching.
func commandLog(c console) *slog.Logger { return slog.New(slog.NewTextHandler(c.stderr, nil)) }

// examineStore says how the store is, without creating or upgrading it.
func examineStore(ctx context.Context, settings config) (finding string, err error) {
	if isPostgres(settings.Database) {
		return examinePostgres(ctx, settings.Database)
	}
	finding = fmt.Sprintf("The database %s is sound.", settings.Database)
	switch err := bolt.Check(settings.Database, boltOptions(settings, nil)); {
	case errors.Is(err, bolt.ErrInUse):
		finding = fmt.Sprintf("The database %s is in use, so it was not read. The running bot checks it with each backup.", settings.Database)
	case err != nil:
		return "", err
	case !exists(settings.Database):
		finding = fmt.Sprintf("The database %s will be made at the first start.", settings.Database)
	}
	if err := probeDatabase(settings.Database); err != nil {
		return "", fmt.Errorf("database cannot be written: %w", err)
	}
	return finding, nil
}

func examinePostgres(ctx context.Context, url string) (finding string, err error) {
	reader, err := postgres.NewReader(ctx, url)
	if err != nil {
		return "", err
	}
	defer reader.Close()
	status, err := reader.Check(ctx)
	switch {
	case err != nil:
		return "", err
	case status.StoredVersion == 0:
		return fmt.Sprintf("The database %s has no tables yet. The first start makes them.", url), nil
	case status.StoredVersion < status.KnownVersion:
		return fmt.Sprintf("The database %s has schema %d. The next start upgrades it to %d.", url, status.StoredVersion, status.KnownVersion), nil
	}
	return fmt.Sprintf("The database %s can be written.", url), nil
}

// examineBackupDirectory returns an error if a backup or a deletion would fail there.
func examineBackupDirectory(settings config) error {
	if isPostgres(settings.Database) {
		return nil
	}
	if err := probeDirectory(settings.Backups.Dir); err != nil {
		return fmt.Errorf("backups.dir cannot be written: %w", err)
	}
	return bolt.CheckJournal(settings.Database, boltOptions(settings, nil))
}

// examineBackups gives the newest backup's age. It is an error if two have been missed.
func examineBackups(settings config, now time.Time) (finding string, err error) {
	if isPostgres(settings.Database) {
		return "Backups are PostgreSQL's own.", nil
	}
	newest, taken, err := bolt.Backups(settings.Backups).Newest()
	age := max(now.Sub(taken), 0).Round(time.Minute)
	switch {
	case err != nil:
		return "", fmt.Errorf("the backups cannot be listed: %w", err)
	case settings.Backups.Keep == 0:
		return "Backups are turned off.", nil
	case newest == "":
		return "There is no backup yet. The bot makes one a minute after it starts.", nil
	case age > 2*settings.Backups.Every:
		return "", fmt.Errorf("the newest backup, %s, is %v old. Run solitaire backup, which says why if it fails", newest, age)
	}
	return fmt.Sprintf("The newest backup, %s, is %v old.", newest, age), nil
}

package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"strings"

	"solitaire/storage"
	"solitaire/storage/bolt"
	"solitaire/storage/postgres"
)

type copyCmd struct {
	From string `arg:"" help:"A database file, a backup, or a postgres:// URL. It is not changed."`
	To   string `arg:"" help:"A database file or a postgres:// URL, which is new or empty."`
	missingDeletionsFlag
}

// copySource is a store that is only read.
type copySource interface {
	Dump(context.Context, func(storage.Batch) error) error
	ReadRetention(context.Context) (storage.Retention, error)
}

// copyDraft is a store's contents before they take effect.
type copyDraft interface {
	copySource
	Load(context.Context, storage.Batch) error
	WriteRetention(context.Context, storage.Retention) error
}

// Run leaves the destination whole or as it was, even if it is killed.
func (cmd *copyCmd) Run(ctx context.Context, c console, path configPath) error {
	// The settings only say where the backups are, so none of them needs to be valid.
	settings, _, err := configFlags{}.read(path, c.getenv)
	if err != nil {
		return err
	}
	from, to := expandHome(unwrap(cmd.From)), expandHome(unwrap(cmd.To))
	if err := errors.Join(validateCopyArgument("FROM", from), validateCopyArgument("TO", to)); err != nil {
		return err
	}
	getOptions := func(database string) bolt.Options {
		return bolt.Options{
			Backups: bolt.Backups{Dir: getBackupDirectory(settings, database)},
			Log:     commandLog(c), IgnoreMissingDeletions: cmd.IgnoreMissingDeletions,
		}
	}

	var source copySource
	if isPostgres(from) {
		reader, err := postgres.NewReader(ctx, from)
		if err != nil {
			return err
		}
		defer reader.Close()
		source = reader
	} else if source, err = bolt.NewReader(from, getOptions(from), getOrigin(settings)); err != nil {
		return adviseOnMissingDeletions(err)
	}

	destinationOptions := getOptions(to)
	if isPostgres(settings.Database) && !isPostgres(from) {
		destinationOptions.Backups.Dir = "" // the setting is the source's
	}
	var copied inventory
	var missed []storage.Deletion
	err = fillStore(ctx, to, destinationOptions, func(draft copyDraft) (err error) {
		if missed, err = exchangeDeletions(ctx, source, draft); err != nil {
			return err
		}
		copied, err = copyRecords(ctx, source, draft, missed, c.stderr)
		return err
	})
	if err != nil {
		return fmt.Errorf("nothing was copied into %s: %w", to, err)
	}
	comparison := "the two are the same"
	if len(missed) > 0 {
		comparison = fmt.Sprintf("applied the deletions that only the destination had (%d)", len(missed))
	}
	fmt.Fprintf(c.stdout, "Copied %s to %s, and %s:\n%v", hidePasswords(from), hidePasswords(to), comparison, copied)
	return nil
}

func getOrigin(settings config) bolt.Origin {
	origin := bolt.Origin{BackupDirectory: getBackupDirectory(settings, settings.Database)}
	if !isPostgres(settings.Database) {
		origin.Path = settings.Database
	}
	return origin
}

func validateCopyArgument(name, database string) error {
	for _, rule := range listDatabaseRules(database) {
		if !rule.holds {
			return fmt.Errorf("%s %s", name, rule.problem)
		}
	}
	return nil
}

// getBackupDirectory returns where the backups of a database file are. The setting
// is for the configured file or, after a move to PostgreSQL, for the file it replaced.
func getBackupDirectory(settings config, database string) string {
	defaultDirectory := database + ".backups"
	if isPostgres(database) {
		defaultDirectory = defaultConfig().Database + ".backups"
	}
	if isPostgres(settings.Database) || isSamePath(settings.Database, database) {
		return cmp.Or(settings.Backups.Dir, defaultDirectory)
	}
	return defaultDirectory
}

// isSamePath is also true of two names for a file that does not exist yet.
func isSamePath(a, b string) bool {
	directoryA, errA := os.Stat(filepath.Dir(a))
	directoryB, errB := os.Stat(filepath.Dir(b))
	return errA == nil && errB == nil && os.SameFile(directoryA, directoryB) && filepath.Base(a) == filepath.Base(b)
}

// fillStore lets fill load a store that has no records, all or nothing.
func fillStore(ctx context.Context, database string, options bolt.Options, fill func(copyDraft) error) error {
	if !isPostgres(database) {
		return bolt.Fill(database, options, func(draft *bolt.Draft) error { return fill(draft) })
	}
	// Opening upgrades the schema, which a refused copy must not do.
	reader, err := postgres.NewReader(ctx, database)
	if err != nil {
		return err
	}
	defer reader.Close()
	if err := requireEmpty(ctx, reader); err != nil {
		return err
	}
	store, err := postgres.Open(ctx, database)
	if err != nil {
		return err
	}
	defer store.Close()
	return store.Fill(ctx, func(draft postgres.Draft) error {
		if err := requireEmpty(ctx, draft); err != nil {
			return err
		}
		return fill(draft)
	})
}

func requireEmpty(ctx context.Context, store copySource) error {
	return store.Dump(ctx, func(storage.Batch) error { return storage.ErrNotEmpty })
}

// exchangeDeletions gives to the deletions and the retention time of from, and
// returns the deletions that from has not seen.
func exchangeDeletions(ctx context.Context, from copySource, to copyDraft) ([]storage.Deletion, error) {
	sourceRetention, sourceErr := from.ReadRetention(ctx)
	draftRetention, draftErr := to.ReadRetention(ctx)
	if err := errors.Join(sourceErr, draftErr); err != nil {
		return nil, err
	}
	return storage.SubtractDeletions(draftRetention.Deletions, sourceRetention.Deletions), to.WriteRetention(ctx, sourceRetention)
}

// copyRecords leaves out what missed deletes. It reads both sides afresh at the
// end, which also finds a bot that is still writing to the source.
func copyRecords(ctx context.Context, from copySource, to copyDraft, missed []storage.Deletion, progress io.Writer) (inventory, error) {
	dumpSource := func(take func(storage.Batch) error) error {
		return storage.ReplayDeletions(missed, func(take func(storage.Batch) error) error { return from.Dump(ctx, take) }, take)
	}
	dumpDraft := func(take func(storage.Batch) error) error { return to.Dump(ctx, take) }

	copied, err := takeInventory(dumpSource, "Copying", progress, func(b storage.Batch) error { return to.Load(ctx, b) })
	if err != nil {
		return nil, err
	}
	if len(copied) == 0 {
		return nil, errors.New("the source is empty")
	}
	for _, side := range []struct {
		dump         func(func(storage.Batch) error) error
		doing, fault string
	}{
		{dumpDraft, "Comparing the copy", "the copy's %s differ from the source's"},
		{dumpSource, "Comparing the source", "the source's %s changed meanwhile; stop every bot that uses it, and copy again"},
	} {
		found, err := takeInventory(side.dump, side.doing, progress, func(storage.Batch) error { return nil })
		if err != nil {
			return nil, err
		}
		for kind := range reflect.TypeFor[storage.Batch]().Fields() {
			if found[kind.Name] != copied[kind.Name] {
				return nil, fmt.Errorf(side.fault, strings.ToLower(kind.Name))
			}
		}
	}
	return copied, nil
}

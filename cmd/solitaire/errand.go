package main

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"solitaire/storage"
	"solitaire/storage/bolt"
)

// errand is work on the store that an operator asks for. Only one process can
// have a database file, so while the bot runs, a command hands the errand to it:
// it leaves an empty file named for the errand in a folder beside the database,
// and waits for the answer there. That needs no port, and only those who may
// write there can ask.
type errand string

const backUpNow errand = "backup"

// forgetPrefix and a user's id are the other errand.
const forgetPrefix = "forget-"

// How the names in the folder end.
const (
	askedSuffix  = ".asked"
	doneSuffix   = ".done"
	failedSuffix = ".failed"
)

const errandPoll = 250 * time.Millisecond

func errandsDir(database string) string { return database + ".errands" }

func (e errand) carryOut(ctx context.Context, store storage.Store, now time.Time) (answer string, err error) {
	if file, isFile := store.(*bolt.Store); isFile && e == backUpNow {
		path, err := file.BackUp(ctx, now)
		if err != nil {
			return "", err
		}
		return filepath.Abs(path)
	}
	var user storage.ID
	if id, isForget := strings.CutPrefix(string(e), forgetPrefix); isForget && user.UnmarshalText([]byte(id)) == nil {
		return forget(ctx, store, user, now)
	}
	return "", fmt.Errorf("the running bot does not know %q; restart it with this release", e)
}

// run does the errand, or has the running bot do it, and prints the answer.
func (e errand) run(ctx context.Context, settings config, c console) error {
	if _, err := os.Stat(settings.Database); errors.Is(err, fs.ErrNotExist) && !isPostgres(settings.Database) {
		return fmt.Errorf("there is no database %s; run this in the bot's folder, or name the file with --database", settings.Database)
	}
	var answer string
	store, err := openStore(ctx, settings, commandLog(c))
	if errors.Is(err, bolt.ErrInUse) {
		answer, err = e.handOver(ctx, settings.Database)
	} else if err == nil {
		answer, err = e.carryOut(ctx, store, time.Now())
		err = errors.Join(err, store.Close())
	}
	if err != nil {
		return err
	}
	_, err = fmt.Fprintln(c.stdout, answer)
	return err
}

func (e errand) handOver(ctx context.Context, database string) (answer string, err error) {
	stem := filepath.Join(errandsDir(database), rand.Text()+"."+string(e))
	err = os.WriteFile(stem+askedSuffix, nil, 0o600)
	if errors.Is(err, fs.ErrNotExist) {
		return "", fmt.Errorf("database %s is in use by another command, or by a bot that is starting or of an older release; try again, or stop that one", database)
	}
	if err != nil {
		return "", err
	}
	defer func() {
		for _, suffix := range []string{askedSuffix, doneSuffix, failedSuffix} {
			_ = os.Remove(stem + suffix)
		}
	}()
	// The bot removes the question once its answer is whole.
	for exists(stem+askedSuffix) && bolt.InUse(database) {
		if !sleep(ctx, errandPoll/5) {
			return "", ctx.Err()
		}
	}
	if text, _ := os.ReadFile(stem + failedSuffix); len(text) > 0 {
		return "", errors.New(string(text))
	}
	if text, _ := os.ReadFile(stem + doneSuffix); len(text) > 0 {
		return string(text), nil
	}
	// On a full disk the bot's answer is an empty file, or none.
	if err := probeDirectory(filepath.Dir(database)); err != nil {
		return "", fmt.Errorf("the bot could not write its answer, which is in its log: %w", err)
	}
	return "", errors.New("the bot gave no answer: it has stopped, or cannot write to its disk; see its log, and run the command again")
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// takeErrands answers other processes' errands until ctx ends.
func takeErrands(ctx context.Context, database string, do func(errand) (string, error)) error {
	dir := errandsDir(database)
	if err := errors.Join(os.RemoveAll(dir), os.Mkdir(dir, 0o700)); err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	for sleep(ctx, errandPoll) {
		entries, err := os.ReadDir(dir)
		if err != nil {
			return err
		}
		for _, entry := range entries {
			if stem, asked := strings.CutSuffix(entry.Name(), askedSuffix); asked {
				_, e, _ := strings.Cut(stem, ".")
				answer, err := do(errand(e))
				reply(filepath.Join(dir, stem), answer, err)
			}
		}
	}
	return nil
}

func reply(stem, answer string, failure error) {
	suffix := doneSuffix
	if failure != nil {
		suffix, answer = failedSuffix, failure.Error()
	}
	// The command tells of an answer that is missing.
	_ = os.WriteFile(stem+suffix, []byte(answer), 0o600)
	if os.Remove(stem+askedSuffix) != nil {
		_ = os.Remove(stem + suffix) // nobody waits for it
	}
}

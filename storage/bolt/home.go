package bolt

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"runtime"
	"syscall"
	"time"

	"github.com/gofrs/flock"
)

const defaultBackupSuffix = ".backups"

// Options are a store's surroundings. The zero value works.
type Options struct {
	Backups Backups
	Log     *slog.Logger
	// Now is the wall clock. It only names the files that are set aside.
	Now func() time.Time
	// IgnoreMissingDeletions uses a copy in spite of ErrMissingDeletions.
	IgnoreMissingDeletions bool
}

// home is where a database lives: its file, and those kept beside it.
type home struct {
	path string
	Options
}

func newHome(path string, o Options) home {
	o.Backups.Dir = cmp.Or(o.Backups.Dir, path+defaultBackupSuffix)
	o.Log = cmp.Or(o.Log, slog.New(slog.DiscardHandler))
	if o.Now == nil {
		o.Now = time.Now
	}
	// Replacing a link would leave the database behind on the disk that it points to.
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	return home{path, o}
}

// nextPath is where the file that will replace the database is built.
func (h home) nextPath() string { return h.path + ".next" }

func (h home) lockPath() string { return h.path + ".lock" }

// lock keeps other processes out. bbolt's own lock would not outlast the file's replacement.
func (h home) lock() (*flock.Flock, error) {
	lock := flock.New(h.lockPath())
	ctx, cancel := context.WithTimeout(context.Background(), lockWait)
	defer cancel()
	_, err := lock.TryLockContext(ctx, lockWait/10)
	if errors.Is(err, context.DeadlineExceeded) {
		return nil, ErrInUse
	}
	h.adopt(lock.Path())
	return lock, err
}

// advise says of an error which database it is about, and what to do.
func (h home) advise(err error) error {
	restore := "put a copy of the database in its place"
	if newest, _, _ := h.Backups.Newest(); newest != "" {
		restore = fmt.Sprintf("restore the newest backup with: solitaire restore %s", newest)
	}
	switch {
	case err == nil:
		return nil
	case errors.Is(err, ErrInUse):
		return fmt.Errorf("database %s is %w; stop that one, or name another file", h.path, err)
	case errors.Is(err, errBlank):
		return fmt.Errorf("database %s is %w, but %s holds backups.\nTo carry on, %s\nTo start afresh on purpose, move that folder away first", h.path, err, h.Backups.Dir, restore)
	case errors.Is(err, errNotOurs):
		return fmt.Errorf("database %s: %w.\nName another file; or, if it was one, %s", h.path, err, restore)
	case errors.Is(err, ErrMissingDeletions):
		return fmt.Errorf("database %s: %w.\nTo go on with the deletions that are known, run: solitaire restore --ignore-missing-deletions %[1]s", h.path, err)
	case errors.Is(err, syscall.ENOMEM):
		return fmt.Errorf("database %s: %w; the whole file is mapped, so raise the limit on addresses (ulimit -v)", h.path, err)
	case errors.Is(err, errBadPages):
		return fmt.Errorf("database %s: %w.\nCheck the disk, and %s\nOr keep all that can still be read with: solitaire restore --salvage %[1]s", h.path, err, restore)
	}
	return fmt.Errorf("database %s: %w", h.path, err)
}

// replace puts the file built at nextPath in the database's place, in one step.
// Unless why is "", it first keeps the old one among the backups, and returns its
// path. lastNumber is the last journal entry that the new file has seen.
func (h home) replace(why string, lastNumber entryNumber) (kept string, err error) {
	defer os.Remove(h.nextPath())
	if info, err := os.Stat(h.path); why != "" && err == nil && info.Size() > 0 {
		kept, err = h.setAside(why)
		if err != nil {
			return "", fmt.Errorf("keeping the old file: %w", err)
		}
	}
	if err := h.checkpointJournal(lastNumber); err != nil {
		return "", fmt.Errorf("write the journal of deletions: %w", err)
	}
	return kept, publish(h.nextPath(), h.path)
}

func (h home) setAside(why string) (string, error) {
	if err := h.makeDirectory(h.Backups.Dir); err != nil {
		return "", err
	}
	kept, err := h.Backups.nextName(h.Now(), why)
	if err != nil {
		return "", err
	}
	if os.Link(h.path, kept) == nil {
		return kept, syncDir(h.Backups.Dir)
	}
	// The backups are on another disk.
	old, err := os.Open(h.path)
	if err != nil {
		return "", err
	}
	defer old.Close()
	return kept, h.writeFile(kept, h.Backups.partPath(), old)
}

// makeDirectory creates a directory and any missing parents, each for the database's owner.
func (h home) makeDirectory(path string) error {
	parent := filepath.Dir(path)
	if _, err := os.Stat(path); !errors.Is(err, fs.ErrNotExist) || parent == path {
		return os.MkdirAll(path, 0o700) // which only checks that it is a directory
	}
	if err := h.makeDirectory(parent); err != nil {
		return err
	}
	if err := os.MkdirAll(path, 0o700); err != nil {
		return err
	}
	h.adopt(path)
	return syncDir(parent)
}

// writeFile replaces a file in one step, by way of another name.
func (h home) writeFile(path, part string, content io.Reader) error {
	_ = os.Remove(part) // left by a kill
	file, err := os.OpenFile(part, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	defer os.Remove(part)
	h.adopt(part)
	_, err = io.Copy(file, content)
	if err := errors.Join(err, file.Sync(), file.Close()); err != nil {
		return err
	}
	return publish(part, path)
}

func publish(from, to string) error {
	if err := os.Rename(from, to); err != nil {
		return err
	}
	return syncDir(filepath.Dir(to))
}

// syncDir makes a new name in a folder survive a power cut.
func syncDir(path string) error {
	if runtime.GOOS == "windows" {
		return nil // folders cannot be synced there
	}
	dir, err := os.Open(path)
	if err != nil {
		return err
	}
	return errors.Join(dir.Sync(), dir.Close())
}

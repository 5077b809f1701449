package bolt

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"
)

// Backups says where snapshots go, how often, and how many are kept.
// The folder must serve one database only.
type Backups struct {
	Dir   string // "" means the database's path with ".backups" added
	Every time.Duration
	Keep  int // 0 means that none are made but those asked for
}

// Why a file that was replaced is in the folder, as its name ends.
const (
	beforeUpgrade = "-before-upgrade"
	beforeRepair  = "-before-repair"
	beforeRestore = "-before-restore"
)

const (
	// nameLayout is a time layout whose names sort from old to new.
	nameLayout = "solitaire-20060102T150405Z"
	// keptWithoutBackups is how long a replaced file stays where backups are off.
	keptWithoutBackups = 7 * 24 * time.Hour
	// clockSlack is how far ahead a name may be dated by a clock that is right.
	clockSlack = time.Minute
)

// keptFile is a copy of the database in the backups' folder.
type keptFile struct {
	taken time.Time
	why   string // "" for a snapshot
}

func (f keptFile) isSnapshot() bool { return f.why == "" }

func (b Backups) pathOf(f keptFile) string {
	return filepath.Join(b.Dir, f.taken.UTC().Format(nameLayout)+f.why+".db")
}

func (b Backups) partPath() string { return filepath.Join(b.Dir, "solitaire-backup.part") }

func isAbsent(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}

// list returns the folder's copies, the newest first.
func (b Backups) list() (files []keptFile, err error) {
	entries, err := os.ReadDir(b.Dir)
	if isAbsent(err) {
		return nil, nil
	}
	for _, entry := range slices.Backward(entries) {
		if file, isBackup := parseBackupName(entry.Name()); isBackup {
			files = append(files, file)
		}
	}
	return files, err
}

func parseBackupName(name string) (file keptFile, isBackup bool) {
	for _, why := range []string{"", beforeUpgrade, beforeRepair, beforeRestore} {
		stem, matches := strings.CutSuffix(name, why+".db")
		if taken, err := time.Parse(nameLayout, stem); matches && err == nil {
			return keptFile{taken, why}, true
		}
	}
	return keptFile{}, false
}

// Newest returns the latest snapshot, or "" if there is none.
func (b Backups) Newest() (path string, taken time.Time, err error) {
	files, err := b.list()
	if i := slices.IndexFunc(files, keptFile.isSnapshot); i >= 0 {
		return b.pathOf(files[i]), files[i].taken, err
	}
	return "", time.Time{}, err
}

// nextName names a new copy. It sorts after every other, so that a clock that
// is behind does not make it the first to go.
func (b Backups) nextName(now time.Time, why string) (string, error) {
	files, err := b.list()
	if len(files) > 0 && now.Before(files[0].taken.Add(time.Second)) {
		now = files[0].taken.Add(time.Second)
	}
	return b.pathOf(keptFile{now, why}), err
}

// due reports whether the time has come for a snapshot. One dated ahead puts none off.
func (b Backups) due(files []keptFile, now time.Time) bool {
	return b.Keep > 0 && !slices.ContainsFunc(files, func(f keptFile) bool {
		age := now.Sub(f.taken)
		return f.isSnapshot() && age >= -clockSlack && age < b.Every
	})
}

// redate renames the copies that a wrong clock dated ahead, which would never expire.
func (b Backups) redate(files []keptFile, now time.Time) error {
	free := now.Truncate(time.Second)
	for _, f := range files {
		if f.taken.Sub(now) <= clockSlack {
			continue
		}
		free = free.Add(-time.Second)
		for slices.ContainsFunc(files, func(other keptFile) bool { return other.taken.Equal(free) }) {
			free = free.Add(-time.Second)
		}
		if err := os.Rename(b.pathOf(f), b.pathOf(keptFile{free, f.why})); err != nil {
			return err
		}
	}
	return nil
}

// prune deletes each copy that has both had its time and been followed by Keep
// snapshots. So neither a clock nor a run of snapshots alone can empty the folder.
func (b Backups) prune(now time.Time) error {
	files, err := b.list()
	newer := 0
	for _, f := range files {
		age := now.Sub(f.taken)
		expired := newer >= b.Keep && age >= time.Duration(b.Keep)*b.Every
		if b.Keep == 0 {
			expired = !f.isSnapshot() && age >= keptWithoutBackups
		}
		if expired {
			err = errors.Join(err, os.Remove(b.pathOf(f)))
		}
		if f.isSnapshot() {
			newer++
		}
	}
	return err
}

package bolt

import (
	"errors"
	"fmt"
	"os"
)

// Restored tells how a restore went.
type Restored struct {
	OldFile string // where the file that was replaced is kept, if there was one
	Damage  error  // what salvaging had to pass over
}

// Restore checks a snapshot of any format, repeats in it the deletions made
// since, and puts it in the database's place. With salvage it takes what can be
// read of a damaged one, which may be the database itself. The snapshot is not changed.
func Restore(path, snapshot string, salvage bool, o Options) (Restored, error) {
	h := newHome(path, o)
	lock, err := h.lock()
	if errors.Is(err, ErrInUse) || err == nil && h.heldByOlderRelease() {
		err = fmt.Errorf("database %s is %w; stop the bot first", h.path, ErrInUse)
	}
	if lock != nil {
		defer lock.Close()
	}
	if err != nil {
		return Restored{}, err
	}
	lastNumber, damage, err := h.buildRestored(snapshot, salvage)
	if err != nil {
		return Restored{}, fmt.Errorf("%s was not restored, and nothing has changed: %w", snapshot, err)
	}
	kept, err := h.replace(beforeRestore, lastNumber)
	return Restored{kept, damage}, err
}

// heldByOlderRelease looks for a process that takes only bbolt's own lock.
func (h home) heldByOlderRelease() bool {
	src, err := openSource(h.path)
	if err == nil {
		src.close()
	}
	return errors.Is(err, ErrInUse)
}

func (h home) buildRestored(snapshot string, salvage bool) (lastNumber entryNumber, damage, err error) {
	snapshotInfo, err := os.Stat(snapshot)
	if err != nil {
		return 0, nil, err
	}
	src, err := openSource(snapshot)
	if err != nil {
		return 0, nil, err
	}
	defer src.close()
	journals, err := h.readJournalsOfCopy(snapshot)
	if err != nil {
		return 0, nil, err
	}
	databaseInfo, _ := os.Stat(h.path) // there may be none
	plan, err := h.planReplay(src, journals, src.isBackup() || !os.SameFile(snapshotInfo, databaseInfo))
	if err != nil {
		return 0, nil, err
	}
	err = h.build(h.nextPath(), func(b *builder) error {
		if err := h.rebuild(b, src, plan); err != nil {
			return err
		}
		if damage := src.verdict(); damage != nil && !salvage {
			return fmt.Errorf("%w.\nChoose an older backup, or add --salvage to keep all that can still be read", damage)
		}
		return nil
	})
	return plan.lastNumber, src.verdict(), err
}

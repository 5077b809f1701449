package bolt

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"solitaire/storage"
)

// ErrMissingDeletions means that the journals may lack a deletion made since a
// copy was written, so using the copy could bring deleted data back.
var ErrMissingDeletions = errors.New("deleted data could come back")

// replayPlan says how to bring a file up to date with the journals.
type replayPlan struct {
	deletions  []storage.Deletion
	lastNumber entryNumber // what the file has seen afterwards
}

// planOpen finds the deletions that the database itself has not seen.
func (h home) planOpen(src *source) (replayPlan, error) {
	j, err := readJournal(h.Backups.Dir)
	if err != nil {
		return replayPlan{}, err
	}
	// An older file that was copied into place may have no mark, but is behind the newest snapshot.
	seen, _ := src.readLastDeletion()
	newestPath, _, _ := h.Backups.Newest()
	if number := readLastDeletionAt(newestPath); number.isInSequenceOf(seen) {
		j.databaseNumber = number
	}
	plan, err := h.planReplay(src, []journal{j}, src.isBackup())
	return plan, cmp.Or(src.pageFault(), err)
}

// readJournalsOfCopy returns the journals that may apply to a copy of the database:
// the database's own, and those that came with the copy from another machine or name.
func (h home) readJournalsOfCopy(copyPath string) (journals []journal, err error) {
	for _, directory := range []string{h.Backups.Dir, filepath.Dir(copyPath), copyPath + defaultBackupSuffix} {
		j, err := readJournal(directory)
		if err != nil {
			return nil, err
		}
		if !slices.ContainsFunc(journals, func(other journal) bool { return other.path == j.path }) {
			journals = append(journals, j)
		}
	}
	journals[0].databaseNumber = readLastDeletionAt(h.path)
	return journals, nil
}

// planReplay finds the deletions that src has not seen. A database is up to date
// by having been in use. With isCopy, a journal must show that none is missing.
func (h home) planReplay(src *source, journals []journal, isCopy bool) (replayPlan, error) {
	seen, hasNumber := src.readLastDeletion()
	if !hasNumber { // only a corrupt file lacks it
		seen = newSequence()
	}
	if !hasNumber && !isCopy {
		seen = journals[0].getLastNumber(seen)
	}

	plan := replayPlan{lastNumber: seen}
	missed := map[entryNumber]bool{}
	isJournaled := false
	var earlier, later []journalEntry
	for _, j := range journals {
		if j.corruptLineCount > 0 {
			h.Log.Error("the journal of deletions has corrupt lines", "file", j.path, "lines", j.corruptLineCount)
		}
		if j.databaseNumber.isInSequenceOf(seen) {
			plan.lastNumber = max(plan.lastNumber, j.databaseNumber)
		}
		before, after := j.splitAfterSequence(seen)
		for _, e := range before {
			if !e.number.isInSequenceOf(seen) {
				continue
			}
			plan.lastNumber = max(plan.lastNumber, e.number)
			isJournaled = isJournaled || e.number >= seen && !j.hasCorruptTail
			if e.number > seen && !e.isCheckpoint() {
				missed[e.number] = true
				plan.deletions = append(plan.deletions, boundDeletion(e, src))
			}
		}
		// Another database's journal does not apply to a database that was moved beside it.
		if len(before) > 0 || isCopy {
			earlier, later = append(earlier, before...), append(later, after...)
		}
	}

	var err error
	switch hasGap := len(missed) != int(plan.lastNumber-seen); {
	case slices.ContainsFunc(later, journalEntry.mayFollowDeletion):
		err = fmt.Errorf("%w: another database has been in use since this copy was written, and %s may lack some of its deletions",
			ErrMissingDeletions, journals[0].path)
	case hasGap, isCopy && !isJournaled:
		err = fmt.Errorf("%w: %s is missing, or lacks some of the deletions made since this copy was written; put it back if you can",
			ErrMissingDeletions, formatJournalPaths(journals))
	}
	if err == nil || !h.IgnoreMissingDeletions {
		return plan, err
	}
	// Another database's numbers say nothing of this file, but its times do.
	plan.deletions = append(plan.deletions, storage.SubtractDeletions(listTimedDeletions(later), listTimedDeletions(earlier))...)
	// The old numbers no longer say what the file has seen.
	plan.lastNumber = newReplacementSequence()
	return plan, nil
}

// boundDeletion decides how far an entry that src has not seen reaches in it.
func boundDeletion(e journalEntry, src *source) storage.Deletion {
	// Nobody plays on a backup, so its number proves that all of it is older. But
	// format 1's release ignores the journal, so such a file may have been played on.
	e.IsUnbounded = src.format > 1 && (src.isBackup() || e.isTimeEstimated)
	return e.Deletion
}

// formatJournalPaths names the database's journal and the one beside a copy.
func formatJournalPaths(journals []journal) string {
	var paths []string
	for _, j := range journals[:min(len(journals), 2)] {
		paths = append(paths, j.path)
	}
	return strings.Join(paths, " or ")
}

// readLastDeletion returns the number of the last journal entry that the file has seen.
func (src *source) readLastDeletion() (number entryNumber, exists bool) {
	if src.format == 1 {
		return 0, true
	}
	value, exists := src.findState(lastDeletionKey)
	return entryNumber(decodeCount(value)), exists
}

// readLastDeletionAt returns 0 for a file that does not say, or cannot be read.
func readLastDeletionAt(path string) entryNumber {
	src, err := openSource(path)
	if err != nil {
		return 0
	}
	defer src.close()
	number, _ := src.readLastDeletion()
	return number
}

// replay passes the records of src to take, without what the plan deletes. Of the
// values that are not records, it passes those that must outlast a rebuild to keep.
func (plan replayPlan) replay(src *source, take func(storage.Batch) error, keep func(rawRecord) error) error {
	deletedUsers := map[storage.Fingerprint]bool{}
	for _, d := range plan.deletions {
		deletedUsers[d.User] = deletedUsers[d.User] || d.Scope == storage.Fingerprint{}
	}
	keepUnlessDeleted := func(r rawRecord) error {
		if r.bucket == damagedBucket && deletedUsers[storage.ComputeFingerprint(ownerOf(r.key))] {
			return nil
		}
		return keep(r)
	}
	dump := func(take func(storage.Batch) error) error { return src.dump(take, keepUnlessDeleted) }
	return storage.ReplayDeletions(plan.deletions, dump, take)
}

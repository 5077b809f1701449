package bolt

import (
	"encoding/hex"
	"errors"
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"solitaire/storage"
)

// The journal is a file among the backups that lists the deletions which some
// backup has not seen. Entries are numbered, and each database file stores the
// last number that it has seen. docs/storage.md describes the lines.

const (
	journalName     = "deletions.txt"
	lastDeletionKey = "last deletion"
	noFingerprint   = "-"

	// The words that begin a line with an entry's time.
	exactTimeLabel     = "at"
	estimatedTimeLabel = "before"
)

// entryNumber orders a journal's entries. Its high bits are random for each new
// database, so that another database's journal is never taken for its own.
type entryNumber uint64

const sequenceShift = 32

func newSequence() entryNumber { return entryNumber(1+rand.Int32N(1<<30)) << sequenceShift }

// newReplacementSequence is for a database with older records. The number that it
// skips stands for the deletions that those may have had.
func newReplacementSequence() entryNumber { return newSequence() + 1 }

func (n entryNumber) isInSequenceOf(other entryNumber) bool {
	return n>>sequenceShift == other>>sequenceShift
}

// journalEntry is a deletion or, if it names nothing, a checkpoint that only
// says how far the numbers have come.
type journalEntry struct {
	number entryNumber
	storage.Deletion
	// Entries of release 168a8c5 have no time. They get the file's modification
	// time as an upper bound, which the next rewrite stores.
	isTimeEstimated bool
}

func (e journalEntry) isCheckpoint() bool {
	return e.Scope == storage.Fingerprint{} && e.User == storage.Fingerprint{}
}

// mayFollowDeletion is false only for a new database that has yet to delete anything.
func (e journalEntry) mayFollowDeletion() bool { return e.number%(1<<sequenceShift) > 0 }

func formatFingerprint(fingerprint storage.Fingerprint) string {
	if fingerprint == (storage.Fingerprint{}) {
		return noFingerprint
	}
	return hex.EncodeToString(fingerprint[:])
}

func parseFingerprint(text string) (fingerprint storage.Fingerprint) {
	decoded, _ := hex.DecodeString(text) // noFingerprint gives none
	copy(fingerprint[:], decoded)
	return fingerprint
}

// formatLine begins with the line break, so that a line cannot join one that a crash cut short.
func formatLine(number entryNumber, first, second string) string {
	text := fmt.Sprintf("%d %s %s", number, first, second)
	return fmt.Sprintf("\n%s %08x", text, crc32.ChecksumIEEE([]byte(text)))
}

func formatEntries(entries ...journalEntry) string {
	var text strings.Builder
	for _, e := range entries {
		label := exactTimeLabel
		if e.isTimeEstimated {
			label = estimatedTimeLabel
		}
		if !e.At.IsZero() {
			text.WriteString(formatLine(e.number, label, strconv.FormatInt(e.At.UnixMicro(), 10)))
		}
		text.WriteString(formatLine(e.number, formatFingerprint(e.Scope), formatFingerprint(e.User)))
	}
	return text.String()
}

// journal is the content of one journal file. A missing file has no entries.
type journal struct {
	path             string
	entries          []journalEntry
	untimedCount     int
	corruptLineCount int
	hasCorruptTail   bool // no gap in the numbers shows what such a line held

	// databaseNumber is the last one that the journal's database has seen, if that is
	// known. It shows a journal that is stale, or is another database's.
	databaseNumber entryNumber
}

func getJournalPath(directory string) string { return filepath.Join(directory, journalName) }

func readJournal(directory string) (j journal, err error) {
	j.path = getJournalPath(directory)
	info, err := os.Stat(j.path)
	if isAbsent(err) {
		return j, nil
	}
	text, readErr := os.ReadFile(j.path)
	if err := errors.Join(err, readErr); err != nil {
		return j, fmt.Errorf("read the journal of deletions: %w", err)
	}
	j.parseLines(string(text), info.ModTime().Truncate(time.Microsecond).UTC())
	return j, nil
}

func (j *journal) parseLines(text string, modifiedAt time.Time) {
	var timed journalEntry // from the latest line with a time
	for line := range strings.Lines(strings.TrimSpace(text)) {
		var number entryNumber
		var first, second string
		_, _ = fmt.Sscan(line, &number, &first, &second) // the checksum decides
		j.hasCorruptTail = formatLine(number, first, second) != "\n"+strings.TrimSpace(line)
		switch {
		case j.hasCorruptTail:
			j.corruptLineCount++
		case first == exactTimeLabel, first == estimatedTimeLabel:
			microseconds, _ := strconv.ParseInt(second, 10, 64)
			timed = journalEntry{number: number, isTimeEstimated: first == estimatedTimeLabel}
			timed.At = time.UnixMicro(microseconds).UTC()
		default:
			entry := journalEntry{number: number}
			if timed.number == number {
				entry = timed
			}
			entry.Scope, entry.User = parseFingerprint(first), parseFingerprint(second)
			if entry.At.IsZero() && !entry.isCheckpoint() {
				entry.At, entry.isTimeEstimated = modifiedAt, true
				j.untimedCount++
			}
			j.entries, timed = append(j.entries, entry), journalEntry{}
		}
	}
}

// splitAfterSequence splits the entries after the last one in the sequence of
// number. Those after it are of databases that have replaced that one.
func (j journal) splitAfterSequence(number entryNumber) (before, after []journalEntry) {
	entries := j.entries
	if j.databaseNumber != 0 && j.countThroughSequence(j.databaseNumber) == 0 && !j.databaseNumber.isInSequenceOf(number) {
		entries = append(slices.Clone(entries), journalEntry{number: j.databaseNumber})
	}
	index := j.countThroughSequence(number)
	return entries[:index], entries[index:]
}

// countThroughSequence counts the entries up to the last one in the sequence of number.
func (j journal) countThroughSequence(number entryNumber) int {
	for index, e := range slices.Backward(j.entries) {
		if e.number.isInSequenceOf(number) {
			return index + 1
		}
	}
	return 0
}

// listTimedDeletions returns the deletions that mean something to another database.
func listTimedDeletions(entries []journalEntry) (deletions []storage.Deletion) {
	for _, e := range entries {
		if !e.isCheckpoint() && !e.isTimeEstimated {
			deletions = append(deletions, e.Deletion)
		}
	}
	return deletions
}

// getLastNumber returns defaultNumber for a journal without entries.
func (j journal) getLastNumber(defaultNumber entryNumber) entryNumber {
	if len(j.entries) == 0 {
		return defaultNumber
	}
	return j.entries[len(j.entries)-1].number
}

func (h home) newMissingJournalError() error {
	return fmt.Errorf("%s is missing, so deletions are refused; restore the backup directory, or create a new journal with: solitaire backup",
		getJournalPath(h.Backups.Dir))
}

// appendJournal adds an entry to a journal that exists, and returns the function that removes it.
func (h home) appendJournal(entry journalEntry) (retract func() error, err error) {
	path := getJournalPath(h.Backups.Dir)
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	if isAbsent(err) {
		return nil, h.newMissingJournalError()
	}
	if err != nil {
		return nil, err
	}
	defer file.Close()
	before, err := file.Stat()
	if err != nil {
		return nil, err
	}
	retract = func() error { return os.Truncate(path, before.Size()) }
	_, err = file.WriteString(formatEntries(entry))
	if err := errors.Join(err, file.Sync()); err != nil {
		return nil, errors.Join(err, retract())
	}
	return retract, nil
}

// writeJournal replaces the journal in one step, and creates its directory if need be.
func (h home) writeJournal(entries []journalEntry) error {
	if err := h.makeDirectory(h.Backups.Dir); err != nil {
		return err
	}
	path := getJournalPath(h.Backups.Dir)
	return h.writeFile(path, path+".part", strings.NewReader(formatEntries(entries...)))
}

// checkpointJournal makes the journal exist and reach lastNumber. Deletions that
// it has missed then show as a gap in its numbers.
func (h home) checkpointJournal(lastNumber entryNumber) error {
	j, err := readJournal(h.Backups.Dir)
	if err != nil {
		return err
	}
	hasReached := slices.ContainsFunc(j.entries, func(e journalEntry) bool {
		return e.number.isInSequenceOf(lastNumber) && e.number >= lastNumber
	})
	if !hasReached {
		j.entries = append(j.entries, journalEntry{number: lastNumber})
	} else if j.corruptLineCount == 0 && j.untimedCount == 0 {
		return nil
	}
	return h.writeJournal(j.entries)
}

package bolt

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"

	"solitaire/storage"
)

// FormatVersion is the version of the file's layout.
const FormatVersion = 3

// The version is plain text, where every release can find it.
const (
	formatBucket = "solitaire"
	formatKey    = "format"
)

const lockWait = 500 * time.Millisecond

var (
	// ErrInUse means that another process has the database.
	ErrInUse = errors.New("in use by another process")

	errBlank    = errors.New("missing or empty")
	errNotOurs  = errors.New("not a solitaire database")
	errTooNew   = errors.New("written by a newer release")
	errBadPages = errors.New("the file is damaged")
)

// source is a database file that is read once, from end to end, and not changed.
type source struct {
	*pageReader
	format  int
	buckets map[string]entry
	state   []entry   // read first, and kept since no page can be read twice
	damaged int       // records that failed their checksums
	holder  *bbolt.DB // keeps writers away, if the file is not open already
}

// openSource opens a file that no process is writing.
func openSource(path string) (_ *source, err error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, errBlank
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, errors.New("not a regular file")
	case info.Size() == 0:
		return nil, errBlank
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	src := &source{pageReader: &pageReader{file: file}}
	defer func() {
		if err != nil {
			src.close()
		}
	}()
	// Any other reason why bbolt cannot open the file is found below, or later.
	src.holder, err = bbolt.Open(path, 0, &bbolt.Options{ReadOnly: true, Timeout: lockWait})
	if errors.Is(err, bolterrors.ErrTimeout) {
		return nil, ErrInUse
	}
	h, intactHeads := newestHead(file)
	switch {
	case intactHeads == 0:
		return nil, errNotOurs
	case h.commit <= 1: // as bbolt makes a file, before any write
		return nil, errBlank
	}
	src.pageReader, src.damaged = newPageReader(file, h), 2-intactHeads
	src.require(h.pages*h.pageSize <= uint64(info.Size()), h.pages-1, "is missing, so the file was cut short")
	return src, src.readFormat()
}

// sourceAt reads the state that a transaction on an open database holds still.
func sourceAt(tx *bbolt.Tx, pageSize uint64) (*source, error) {
	file, err := os.Open(tx.DB().Path())
	if err != nil {
		return nil, err
	}
	h := head{pageSize: pageSize, root: uint64(tx.Cursor().Bucket().Root()), freeList: noFreeList, pages: uint64(tx.Size()) / pageSize}
	src := &source{pageReader: newPageReader(file, h)}
	if err := src.readFormat(); err != nil {
		src.close()
		return nil, fmt.Errorf("%w: %w", storage.ErrDamaged, err)
	}
	return src, nil
}

func (src *source) close() {
	// Neither was written to.
	_ = src.file.Close()
	if src.holder != nil {
		_ = src.holder.Close()
	}
}

func (src *source) readFormat() error {
	src.buckets = map[string]entry{}
	for bucket := range src.rootEntries() {
		src.buckets[string(bucket.key)] = bucket
	}
	if bucket, found := src.buckets[formatBucket]; found {
		for e := range src.entries(bucket) {
			if string(e.key) == formatKey {
				src.format, _ = strconv.Atoi(string(e.value))
			}
		}
	}
	switch {
	case src.format > FormatVersion:
		return fmt.Errorf("%w (format %d; this one reads up to %d); upgrade the bot", errTooNew, src.format, FormatVersion)
	case src.format > 1:
		src.state = slices.Collect(src.entries(src.bucket(stateBucket)))
		return nil
	case src.format == 1:
		return nil
	case src.fault != nil:
		return src.pageFault()
	}
	return errNotOurs
}

func (src *source) pageFault() error {
	if src.fault == nil {
		return nil
	}
	return fmt.Errorf("%w: %w", errBadPages, src.fault)
}

// bucket returns a bucket that the file must have.
func (src *source) bucket(name string) entry {
	bucket := src.buckets[name]
	src.require(bucket.isBucket, src.root, fmt.Sprintf("lacks the bucket %q", name))
	return bucket
}

// findState returns a value of the state bucket, if it is there and intact.
func (src *source) findState(name string) (value []byte, exists bool) {
	for _, e := range src.state {
		if value, intact := unseal(e.key, e.value); intact && string(e.key) == name {
			return value, true
		}
	}
	return nil, false
}

// isBackup reports whether the file is a copy that has not been opened since it was written.
func (src *source) isBackup() bool {
	_, isMarked := src.findState(snapshotKey)
	_, isNamed := parseBackupName(filepath.Base(src.file.Name()))
	return isMarked || isNamed
}

// records visits each intact record of a file in format 2 or later, but for
// the stats that are in the trash.
func (src *source) records(visit func(bucket string, k key, value []byte) error) error {
	trash := map[string]bool{}
	for _, name := range bucketNames() {
		entries := src.entries(src.bucket(name))
		if name == stateBucket {
			entries = slices.Values(src.state)
		}
		for e := range entries {
			value, intact := unseal(e.key, e.value)
			if !intact || e.isBucket {
				src.damaged++
				continue
			}
			src.require(!e.astray, e.page, "is out of order")
			if name == trashBucket {
				trash[string(e.key)] = true
			}
			if name == statsBucket && trash[string(e.key[:bookNumberSize])] {
				continue
			}
			if err := visit(name, e.key, value); err != nil {
				return err
			}
		}
	}
	src.takeFreePages()
	return nil
}

func (src *source) readThrough() {
	_ = src.records(func(string, key, []byte) error { return nil })
}

// verdict says what was found wrong in reading the file.
func (src *source) verdict() error {
	switch {
	case src.fault != nil:
		return src.pageFault()
	case src.damaged > 0:
		return fmt.Errorf("%w (%d in all)", storage.ErrDamaged, src.damaged)
	}
	return nil
}

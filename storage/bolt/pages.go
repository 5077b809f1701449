package bolt

import (
	"encoding/binary"
	"fmt"
	"hash/fnv"
	"iter"
	"os"
)

// bbolt trusts its pages: one that points at itself overflows the stack, which
// cannot be recovered from. So whatever reads a whole file, or one not yet known
// to be sound, reads it with this reader of bbolt's layout (version 2) instead.
// It also keeps a large file out of the process's resident memory.

const (
	pageHeaderSize   = 16 // id (8 bytes), kind (2), count (2), further pages (4)
	elementSize      = 16
	bucketHeaderSize = 16 // root page (8), sequence (8); a small bucket's only page follows
	pageNumberSize   = 8

	branchPage   = 0x01
	leafPage     = 0x02
	freeListPage = 0x10

	noFreeList = ^uint64(0)
)

// head is one of the two pages that say where a committed state lies.
type head struct {
	pageSize                      uint64
	root, freeList, pages, commit uint64
}

func readHead(file *os.File, offset uint64) (h head, intact bool) {
	var stored struct {
		_                                               [pageHeaderSize]byte
		Magic, Version, PageSize, Flags                 uint32
		Root, Sequence, FreeList, Pages, Commit, Digest uint64
	}
	data := make([]byte, binary.Size(stored))
	if _, err := file.ReadAt(data, int64(offset)); err != nil {
		return h, false
	}
	_, _ = binary.Decode(data, binary.NativeEndian, &stored) // data is of its size
	digest := fnv.New64a()
	digest.Write(data[pageHeaderSize : len(data)-8])
	h = head{uint64(stored.PageSize), stored.Root, stored.FreeList, stored.Pages, stored.Commit}
	return h, stored.Digest == digest.Sum64() && stored.Version == 2
}

// newestHead returns the head that bbolt will use, and how many of the two are intact.
func newestHead(file *os.File) (newest head, intact int) {
	secondAt := uint64(os.Getpagesize())
	if first, ok := readHead(file, 0); ok {
		newest, intact, secondAt = first, 1, first.pageSize
	}
	if second, ok := readHead(file, secondAt); ok {
		if intact == 0 || second.commit > newest.commit {
			newest = second
		}
		intact++
	}
	return newest, intact
}

// pageReader reads each page of one state at most once. It passes over a page
// that makes no sense, and remembers the first such fault.
type pageReader struct {
	file *os.File
	head
	taken []bool
	fault error
	// skim reads only the first leaf under each branch.
	skim bool
}

func newPageReader(file *os.File, h head) *pageReader {
	return &pageReader{file: file, head: h, taken: make([]bool, h.pages)}
}

func (r *pageReader) require(sound bool, id uint64, problem string) bool {
	if !sound && r.fault == nil {
		r.fault = fmt.Errorf("page %d %s", id, problem)
	}
	return sound
}

func (r *pageReader) take(id uint64) bool {
	if !r.require(id >= 2 && id < r.pages, id, "lies outside the file") || !r.require(!r.taken[id], id, "is used twice") {
		return false
	}
	r.taken[id] = true
	return true
}

type page []byte

func (p page) id() uint64      { return p.long(0) }
func (p page) kind() uint16    { return binary.NativeEndian.Uint16(p[8:]) }
func (p page) count() uint64   { return uint64(binary.NativeEndian.Uint16(p[10:])) }
func (p page) further() uint64 { return p.number(12) }

func (p page) number(at uint64) uint64 { return uint64(binary.NativeEndian.Uint32(p[at:])) }
func (p page) long(at uint64) uint64   { return binary.NativeEndian.Uint64(p[at:]) }

// part returns some of the page's bytes, or nil if they lie outside it.
func (p page) part(at, size uint64) []byte {
	if at+size > uint64(len(p)) {
		return nil
	}
	return p[at : at+size : at+size]
}

// read returns a page with those that it runs on into, or nil.
func (r *pageReader) read(id uint64) page {
	if !r.take(id) {
		return nil
	}
	p := r.bytesAt(id, 1)
	if p == nil || !r.require(p.id() == id, id, "has another's number") {
		return nil
	}
	if p.further() == 0 || !r.require(id+p.further() < r.pages, id, "runs past the end") {
		return p
	}
	for i := range p.further() {
		if !r.take(id + 1 + i) {
			return r.bytesAt(id, 1+i)
		}
	}
	return r.bytesAt(id, 1+p.further())
}

func (r *pageReader) bytesAt(id, pages uint64) page {
	p := make(page, pages*r.pageSize)
	if _, err := r.file.ReadAt(p, int64(id*r.pageSize)); err != nil {
		r.require(false, id, "cannot be read: "+err.Error())
		return nil
	}
	return p
}

// takeFreePages proves that bbolt will write over none of the pages read so far.
func (r *pageReader) takeFreePages() {
	if r.freeList == noFreeList {
		return
	}
	list := r.read(r.freeList)
	if list == nil || !r.require(list.kind() == freeListPage, r.freeList, "is not the list of free pages") {
		return
	}
	at, count := uint64(pageHeaderSize), list.count()
	if count == 0xFFFF { // the true count comes first
		at, count = at+pageNumberSize, list.long(at)
	}
	if r.require(count <= (uint64(len(list))-at)/pageNumberSize, r.freeList, "has a wrong count") {
		for i := range count {
			r.take(list.long(at + i*pageNumberSize))
		}
	}
}

// entry is a key and its value as they lie in a leaf, unchecked.
type entry struct {
	key      key
	value    []byte
	isBucket bool
	page     uint64
	astray   bool // the branch above has another key for it
}

// rootEntries yields the file's buckets.
func (r *pageReader) rootEntries() iter.Seq[entry] {
	return func(yield func(entry) bool) { r.walk(r.read(r.root), nil, yield) }
}

// entries yields what a bucket holds, in order.
func (r *pageReader) entries(bucket entry) iter.Seq[entry] {
	return func(yield func(entry) bool) {
		header := page(bucket.value)
		if !r.require(bucket.isBucket && len(header) >= bucketHeaderSize, bucket.page, "lacks a bucket") {
			return
		}
		if root := header.long(0); root != 0 {
			r.walk(r.read(root), nil, yield)
			return
		}
		p := header[bucketHeaderSize:]
		sound := len(p) >= pageHeaderSize && p.id() == 0 && p.kind() == leafPage
		if r.require(sound, bucket.page, "has a broken bucket") && len(p) > pageHeaderSize {
			r.walk(p, nil, yield)
		} else if sound {
			r.require(p.count() == 0, bucket.page, "has a wrong count")
		}
	}
}

// walk yields the entries under a page, which may be nil, until yield declines.
// Unless first is nil, it is the key by which the branch above knows the page.
func (r *pageReader) walk(p page, first key, yield func(entry) bool) bool {
	if p == nil || !r.require(p.kind() == leafPage || p.kind() == branchPage, p.id(), "is of no known kind") {
		return true
	}
	count := min(p.count(), uint64(len(p)-pageHeaderSize)/elementSize)
	if !r.require(count > 0, p.id(), "is empty") {
		return true
	}
	if p.kind() == leafPage {
		return r.walkLeaf(p, count, first, yield)
	}
	// The first key lies just after the last element, which proves the count.
	r.require(p.number(pageHeaderSize) == p.count()*elementSize, p.id(), "has a wrong count")
	skipping := false
	for i := range count {
		at := pageHeaderSize + i*elementSize
		k, child := key(p.part(at+p.number(at), p.number(at+4))), p.long(at+8)
		r.require(len(k) > 0 && (i > 0 || first == nil || k.equal(first)), p.id(), "has a wrong key")
		if skipping {
			r.take(child)
			continue
		}
		below := r.read(child)
		if !r.walk(below, k, yield) {
			return false
		}
		skipping = r.skim && below != nil && below.kind() == leafPage
	}
	return true
}

func (r *pageReader) walkLeaf(p page, count uint64, first key, yield func(entry) bool) bool {
	r.require(p.number(pageHeaderSize+4) == p.count()*elementSize, p.id(), "has a wrong count")
	for i := range count {
		at := pageHeaderSize + i*elementSize
		start, keySize := at+p.number(at+4), p.number(at+8)
		e := entry{key: p.part(start, keySize), value: p.part(start+keySize, p.number(at+12)), isBucket: p.number(at)&1 != 0, page: p.id()}
		e.astray = i == 0 && first != nil && !e.key.equal(first)
		if !yield(e) {
			return false
		}
	}
	return true
}

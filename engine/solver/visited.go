package solver

import (
	"slices"

	"solitaire/engine"
)

// chunked is a list that grows without copying and keeps its memory when emptied.
type chunked[T any] struct {
	chunks []*[chunkSize]T
	length uint32
}

const chunkSize = 1 << 8

func (c *chunked[T]) at(i uint32) *T { return &c.chunks[i/chunkSize][i%chunkSize] }

// reset empties the list, bar element 0, which stands for none.
func (c *chunked[T]) reset() {
	c.length = 0
	c.extend()
}

// extend adds an element, which holds whatever it held before.
func (c *chunked[T]) extend() uint32 {
	if int(c.length) == len(c.chunks)*chunkSize {
		c.chunks = append(c.chunks, new([chunkSize]T))
	}
	c.length++
	return c.length - 1
}

// visit records that a position was reached, and how.
type visit struct {
	key    key
	parent uint32
	move   engine.Move
	depth  uint16
}

// visited is the set of positions that a search has reached. They are numbered
// from 1; 0 is the parent of the first.
type visited struct {
	visits chunked[visit]
	// slots is an open-addressed index. Each holds a visit's number under eight
	// bits of its key, which spare most probes a look at the visit.
	slots []uint32
}

const (
	numberBits = 24
	numberMask = 1<<numberBits - 1
	firstSlots = 1 << 8
)

func (v *visited) reset() {
	v.visits.reset()
	v.index(firstSlots)
}

func (v *visited) count() int { return int(v.visits.length) - 1 }

func (v *visited) index(size int) {
	if cap(v.slots) < size {
		v.slots = make([]uint32, size)
	}
	v.slots = v.slots[:size]
	clear(v.slots)
	for n := uint32(1); n < v.visits.length; n++ {
		giveWay(int(n))
		k := v.visits.at(n).key
		i := int(k.a) & (size - 1)
		for v.slots[i] != 0 {
			i = (i + 1) & (size - 1)
		}
		v.slots[i] = uint32(k.b)&^numberMask | n
	}
}

// find returns the slot that holds k or else would, and its visit or 0.
func (v *visited) find(k key) (slot int, n uint32) {
	mask, tag := len(v.slots)-1, uint32(k.b)&^numberMask
	for slot = int(k.a) & mask; v.slots[slot] != 0; slot = (slot + 1) & mask {
		if n = v.slots[slot] ^ tag; n <= numberMask && v.visits.at(n).key == k {
			return slot, n
		}
	}
	return slot, 0
}

func (v *visited) has(k key) bool {
	_, n := v.find(k)
	return n != 0
}

// add returns the number of k's visit, and whether this is it.
func (v *visited) add(k key, parent uint32, m engine.Move) (n uint32, fresh bool) {
	slot, n := v.find(k)
	if n != 0 {
		return n, false
	}
	n = v.visits.extend()
	*v.visits.at(n) = visit{k, parent, m, v.visits.at(parent).depth + 1}
	v.slots[slot] = uint32(k.b)&^numberMask | n
	if int(n) > len(v.slots)/2 {
		v.index(2 * len(v.slots))
	}
	return n, true
}

// line returns the moves that led to a visit.
func (v *visited) line(n uint32) (line []engine.Move) {
	for at := v.visits.at(n); at.parent != 0; at = v.visits.at(at.parent) {
		line = append(line, at.move)
	}
	slices.Reverse(line)
	return line
}

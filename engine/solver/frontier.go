package solver

import (
	"math/bits"

	"solitaire/engine"
)

const (
	stages = engine.DeckSize + 1
	scores = 2048
)

// buckets is a queue of numbered entries, which it serves by lowest score and
// then latest first. Each entry keeps the link that push returns.
type buckets struct {
	words  uint32              // which words of filled are in use
	filled [scores / 64]uint64 // which buckets are
	latest [scores]uint32
}

func (b *buckets) empty() bool { return b.words == 0 }

func (b *buckets) reset() {
	if !b.empty() {
		b.words, b.filled = 0, [scores / 64]uint64{}
	}
}

// push queues an entry, which is not 0.
func (b *buckets) push(entry uint32, score int) (link uint32) {
	i := uint(min(max(score, 0), scores-1))
	if b.filled[i/64]>>(i%64)&1 != 0 {
		link = b.latest[i]
	}
	b.latest[i] = entry
	b.filled[i/64] |= 1 << (i % 64)
	b.words |= 1 << (i / 64)
	return link
}

func (b *buckets) lowest() int {
	word := bits.TrailingZeros32(b.words)
	return 64*word + bits.TrailingZeros64(b.filled[word])
}

func (b *buckets) first() uint32 { return b.latest[b.lowest()] }

// pop removes the first entry, given its link.
func (b *buckets) pop(link uint32) {
	i := b.lowest()
	b.latest[i] = link
	if link != 0 {
		return
	}
	b.filled[i/64] &= b.filled[i/64] - 1
	if b.filled[i/64] == 0 {
		b.words &= b.words - 1
	}
}

// node is a position that waits to be expanded.
type node struct {
	position engine.Position
	visit    uint32
	next     uint32 // in its bucket, or among the free nodes
	pending  bool   // the visit's move is still to be made on the position
}

// frontier holds the waiting positions, in one queue for each stage of the game.
// It serves the stages in turn, each with its lowest score, so that a search
// dives quickly and yet never drowns in the variations of one dead end.
type frontier struct {
	nodes   chunked[node]
	free    uint32
	waiting int
	queues  [stages]buckets
	active  uint64 // which queues are in use
	stage   int
}

func (f *frontier) reset() {
	for ; f.active != 0; f.active &= f.active - 1 {
		f.queues[bits.TrailingZeros64(f.active)].reset()
	}
	f.nodes.reset()
	f.free, f.waiting, f.stage = 0, 0, 0
}

// push queues a position. The stages are served from the highest down.
func (f *frontier) push(p *engine.Position, visit uint32, stage, score int) *node {
	i := f.free
	if i == 0 {
		i = f.nodes.extend()
	} else {
		f.free = f.nodes.at(i).next
	}
	n := f.nodes.at(i)
	n.position, n.visit, n.next, n.pending = *p, visit, f.queues[stage].push(i, score), false
	f.active |= 1 << stage
	f.waiting++
	return n
}

// pop takes the next position, of which there must be one.
func (f *frontier) pop(into *node) {
	later := f.active & (1<<f.stage - 1)
	if later == 0 {
		later = f.active
	}
	f.stage = bits.Len64(later) - 1
	queue := &f.queues[f.stage]
	i := queue.first()
	n := f.nodes.at(i)
	*into = *n
	queue.pop(n.next)
	n.next, f.free = f.free, i
	if queue.empty() {
		f.active &^= 1 << f.stage
	}
	f.waiting--
}

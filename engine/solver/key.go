package solver

import "math/bits"

// key is a 128-bit hash of what matters in a position: the sum of the hashes of
// its parts, each of which is first coded exactly in 64 bits. Among the 2^24
// positions that a search can hold, the odds that any two share a key are below
// 2^-64, taking the hash as random.
type key struct{ a, b uint64 }

func (k key) plus(o key) key  { return key{k.a + o.a, k.b + o.b} }
func (k key) minus(o key) key { return key{k.a - o.a, k.b - o.b} }

// then returns the key of the sequence k, code.
func (k key) then(code uint64) key { return key{mixA(k.a + code), mixB(k.b + code)} }

func hash(code uint64) key { return key{mixA(code), mixB(code)} }

func mixA(x uint64) uint64 {
	return fold(fold(x^0x2d358dccaa6c78a5, 0x8bb84b93962eacc9), 0x9e3779b97f4a7c15)
}
func mixB(x uint64) uint64 {
	return fold(fold(x^0x4b33a62ed433d4a3, 0xe7037ed1a0b428db), 0xd1342543de82ef95)
}

func fold(x, y uint64) uint64 {
	high, low := bits.Mul64(x, y)
	return high ^ low
}

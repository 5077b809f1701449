//go:build unix

package render

import (
	"bytes"
	"image"
	"image/png"
	"runtime"
	"syscall"
	"testing"
	"time"

	"solitaire/engine"
)

// cpu returns the processor time that work takes, which other programs disturb
// far less than they do the clock.
func cpu(work func()) time.Duration {
	used := func() time.Duration {
		var usage syscall.Rusage
		_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // the arguments are valid
		return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
	}
	before := used()
	work()
	return used() - before
}

// BenchmarkPictures sets each kind of picture beside the baseline, a plain
// frame of a 52-card deal, drawing them in turns.
func BenchmarkPictures(b *testing.B) {
	const batch = 20
	r, won, stats, review := New(), wonScene(), busyStats(), lostReview()
	var deals []Scene
	for i := range batch {
		deals = append(deals, dealt(engine.Streets(), 1000+i))
	}
	run := func(name string, count int, draw func(i int) []byte) {
		b.Run(name, func(b *testing.B) {
			size := 0
			for i := range count {
				size += len(draw(i))
			}
			var ours, plain time.Duration
			for n := 0; b.Loop(); n++ {
				plain += cpu(func() { Plain(r, deals[n%batch]) })
				runtime.GC() // so that we pay neither for the baseline's garbage
				r.Board(won) // nor for the frame that collecting it took from the pool
				ours += cpu(func() {
					for i := range count {
						draw(i)
					}
				}) / time.Duration(count)
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(1000*ours.Seconds()/float64(b.N), "ms")
			b.ReportMetric(1000*plain.Seconds()/float64(b.N), "ms/baseline")
			b.ReportMetric(plain.Seconds()/ours.Seconds(), "per-baseline")
			b.ReportMetric(float64(size/count), "bytes")
		})
	}
	run("baseline", 2, func(i int) []byte { return Plain(r, deals[i]) })
	run("52-cards", batch, func(i int) []byte { return r.Board(deals[i]) })
	scenes := sample(batch)
	for game, rules := range games() {
		run(rules.Key, batch, func(i int) []byte { return r.Board(scenes[game*batch+i]) })
	}
	run("win", batch, func(int) []byte { return r.Board(won) })
	run("stats", batch, func(int) []byte { return r.Stats(stats) })
	run("review", batch, func(int) []byte { return r.Review(review) })
	for _, rules := range []engine.Rules{engine.Streets(), engine.FreeCell(), engine.Klondike()} {
		game := append(longGame(rules, 99), won)
		run("replay-100-"+rules.Key, 1, func(int) []byte { return r.Replay(game) })
	}
}

// BenchmarkEncoder encodes the same boards with our encoder and with image/png
// at its fastest.
func BenchmarkEncoder(b *testing.B) {
	r, e := New(), newEncoder()
	var pictures []*image.Paletted
	for _, s := range sample(3) {
		pictures = append(pictures, decode(b, r.Board(s)).(*image.Paletted))
	}
	standard := png.Encoder{CompressionLevel: png.BestSpeed, BufferPool: new(oneBuffer)}
	var out bytes.Buffer
	var ours, theirs time.Duration
	for i := 0; b.Loop(); i++ {
		picture := pictures[i%len(pictures)]
		ours += cpu(func() { e.encode(picture.Pix, r.palette()) })
		out.Reset()
		theirs += cpu(func() {
			if err := standard.Encode(&out, picture); err != nil {
				b.Fatal(err)
			}
		})
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(theirs.Seconds()/ours.Seconds(), "x-faster")
}

type oneBuffer struct{ buffer *png.EncoderBuffer }

func (o *oneBuffer) Get() *png.EncoderBuffer  { return o.buffer }
func (o *oneBuffer) Put(b *png.EncoderBuffer) { o.buffer = b }

// BenchmarkWarm also reports what a Renderer keeps, when warm and after much use.
func BenchmarkWarm(b *testing.B) {
	heapMB := func() float64 {
		runtime.GC()
		runtime.GC() // the second empties the pool of frames
		var stats runtime.MemStats
		runtime.ReadMemStats(&stats)
		return float64(stats.HeapAlloc) / 1e6
	}
	before := heapMB()
	var r *Renderer
	for b.Loop() {
		r = New()
		r.Warm()
	}
	b.ReportMetric(heapMB()-before, "MB-warm")
	for _, s := range append(sample(60), wonScene()) {
		r.Board(s)
		r.Board(fourColour(s))
		r.Replay([]Scene{s})
	}
	for _, p := range append(worded(english), worded(russian)...) {
		r.png(p)
	}
	b.ReportMetric(heapMB()-before, "MB-used")
	b.ReportMetric(float64(len(r.sprites.entries)), "sprites")
}

package render

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"

	"github.com/klauspost/compress/zlib"
)

// encoder writes paletted PNGs. It stands in for image/png, which cannot be
// given a faster deflate: BenchmarkEncoder compares the two.
type encoder struct {
	deflate *zlib.Writer
	file    bytes.Buffer
	row     [1 + width]byte // after its filter, which stays 0: filters do not help a palette
}

func newEncoder() *encoder {
	deflate, _ := zlib.NewWriterLevel(nil, zlib.BestSpeed) // the level is valid
	return &encoder{deflate: deflate}
}

// encode cannot fail, since it writes only to a buffer.
func (e *encoder) encode(pix []uint8, pal *palette) []byte {
	e.file.Reset()
	e.file.WriteString("\x89PNG\r\n\x1a\n")
	e.chunk("IHDR", func() {
		const bitDepth, paletted = 8, 3
		e.uint32(width)
		e.uint32(uint32(len(pix) / width))
		e.file.Write([]byte{bitDepth, paletted, 0, 0, 0})
	})
	e.chunk("PLTE", func() {
		for _, c := range pal.colours {
			e.file.Write([]byte{byte(c >> 16), byte(c >> 8), byte(c)})
		}
	})
	e.chunk("IDAT", func() {
		e.deflate.Reset(&e.file)
		for i := 0; i < len(pix); i += width {
			copy(e.row[1:], pix[i:])
			_, _ = e.deflate.Write(e.row[:])
		}
		_ = e.deflate.Close()
	})
	e.chunk("IEND", func() {})
	return bytes.Clone(e.file.Bytes())
}

// chunk puts a length, a name and a checksum round what body writes.
func (e *encoder) chunk(name string, body func()) {
	e.uint32(0)
	start := e.file.Len()
	e.file.WriteString(name)
	body()
	named := e.file.Bytes()[start:]
	binary.BigEndian.PutUint32(e.file.Bytes()[start-4:], uint32(len(named)-len(name)))
	e.uint32(crc32.ChecksumIEEE(named))
}

func (e *encoder) uint32(v uint32) {
	e.file.Write(binary.BigEndian.AppendUint32(e.file.AvailableBuffer(), v))
}

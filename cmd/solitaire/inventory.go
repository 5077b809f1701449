package main

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"io"
	"reflect"
	"strings"
	"time"

	"golang.org/x/time/rate"

	"solitaire/storage"
)

// inventory sums up each kind of record in a way that does not depend on their order.
type inventory map[string]digest

type digest struct {
	count int
	sum   uint64 // of the records' hashes
}

func takeInventory(dump func(func(storage.Batch) error) error, doing string, progress io.Writer, each func(storage.Batch) error) (inventory, error) {
	found, total, now := inventory{}, 0, rate.Sometimes{Interval: 2 * time.Second}
	err := dump(func(b storage.Batch) error {
		for kind, list := range reflect.ValueOf(b).Fields() {
			for _, record := range list.Seq2() {
				text, err := json.Marshal(record.Interface())
				if err != nil {
					return err
				}
				hash, d := sha256.Sum256(text), found[kind.Name]
				found[kind.Name] = digest{d.count + 1, d.sum + binary.BigEndian.Uint64(hash[:])}
				total++
			}
		}
		now.Do(func() { fmt.Fprintf(progress, "%s: %d records so far\n", doing, total) })
		return each(b)
	})
	return found, err
}

func (inv inventory) String() string {
	var text strings.Builder
	for kind := range reflect.TypeFor[storage.Batch]().Fields() {
		fmt.Fprintf(&text, "%12d %s\n", inv[kind.Name].count, strings.ToLower(kind.Name))
	}
	return text.String()
}

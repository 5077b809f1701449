package postgres

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgtype"

	"solitaire/storage"
)

// These types carry the records' fields to columns and back. NULL reads as zero.
type (
	id          uint64
	date        storage.Date
	instant     time.Time // NULL when it is zero
	name        string
	fingerprint storage.Fingerprint // NULL when it is zero
)

func (i id) Int64Value() (pgtype.Int8, error) { return pgtype.Int8{Int64: int64(i), Valid: true}, nil }

func (i *id) ScanInt64(v pgtype.Int8) error {
	*i = id(v.Int64)
	return nil
}

func ids[T ~uint64](list []T) (signed []int64) {
	for _, i := range list {
		signed = append(signed, int64(i))
	}
	return signed
}

func idField[T storage.ID | storage.GameID](i *T) []any {
	return []any{anyID[T]{i}}
}

type anyID[T ~uint64] struct{ target *T }

func (a anyID[T]) ScanInt64(v pgtype.Int8) error {
	*a.target = T(v.Int64)
	return nil
}

func (d date) DateValue() (pgtype.Date, error) {
	return pgtype.Date{Time: storage.Date(d).UTC(), Valid: true}, nil
}

func (d *date) ScanDate(v pgtype.Date) error {
	*d = 0
	if v.Valid {
		*d = date(storage.DateOf(v.Time))
	}
	return nil
}

func (i instant) TimestamptzValue() (pgtype.Timestamptz, error) {
	return pgtype.Timestamptz{Time: time.Time(i), Valid: !time.Time(i).IsZero()}, nil
}

func (i *instant) ScanTimestamptz(v pgtype.Timestamptz) error {
	*i = instant(v.Time.UTC())
	return nil
}

// TextValue leaves out the one character that text cannot hold.
func (n name) TextValue() (pgtype.Text, error) {
	return pgtype.Text{String: strings.ReplaceAll(string(n), "\x00", ""), Valid: true}, nil
}

func (f fingerprint) BytesValue() ([]byte, error) {
	if f == (fingerprint{}) {
		return nil, nil
	}
	return f[:], nil
}

func (f *fingerprint) ScanBytes(value []byte) error {
	*f = fingerprint{}
	copy(f[:], value)
	return nil
}

// document reads a json column into a record.
type document struct{ record any }

func (d document) ScanBytes(text []byte) error {
	if text == nil {
		return nil
	}
	if err := json.Unmarshal(text, d.record); err != nil {
		return fmt.Errorf("%w: %w", storage.ErrDamaged, err)
	}
	roundTimes(reflect.ValueOf(d.record))
	return nil
}

// roundTimes makes every time in a record what a timestamptz column would return.
func roundTimes(v reflect.Value) {
	switch v.Kind() {
	case reflect.Pointer:
		roundTimes(v.Elem())
	case reflect.Slice:
		if v.Type().Elem().Kind() == reflect.Struct {
			for i := range v.Len() {
				roundTimes(v.Index(i))
			}
		}
	case reflect.Struct:
		if t, ok := reflect.TypeAssert[*time.Time](v.Addr()); ok {
			*t = t.UTC().Truncate(time.Microsecond)
			return
		}
		for i := range v.NumField() {
			roundTimes(v.Field(i))
		}
	}
}

// byColumn turns rows into one array for each column, as unnest takes them.
func byColumn(rows [][]any) []any {
	columns := make([]any, len(rows[0]))
	for i := range columns {
		column := make([]any, len(rows))
		for j, row := range rows {
			column[j] = row[i]
		}
		columns[i] = column
	}
	return columns
}

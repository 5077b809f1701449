package storage_test

import (
	"reflect"
	"slices"
	"testing"

	"solitaire/storage"
	"solitaire/storage/storetest"
)

func TestRecords_TagEveryField(t *testing.T) {
	// Batch has a field for each kind of record, so a new kind is checked too.
	for _, records := range reflect.ValueOf(storage.Batch{}).Fields() {
		storetest.AssertFieldsTagged(t, records.Interface())
	}
	storetest.AssertFieldsTagged(t, storage.Tally{}, storage.Totals{})
}

func TestFindUntaggedFields_ReportsNestedFields(t *testing.T) {
	type inner struct {
		Tagged   int `json:"tagged"`
		Untagged int
	}
	type outer struct {
		storage.Person
		List    []*inner `json:"list"`
		Unnamed int      `json:",omitempty"`
		Skipped inner    `json:"-"`
	}
	expected := []string{"storage_test.inner.Untagged", "storage_test.outer.Unnamed"}
	actual := storetest.FindUntaggedFields(reflect.TypeFor[outer]())
	if !slices.Equal(actual, expected) {
		t.Errorf("actual %v, expected %v", actual, expected)
	}
}

package play

import (
	"testing"

	"solitaire/storage/storetest"
)

// A Table is serialized for its checksum, which is stored.
func TestExportAndTable_TagEveryField(t *testing.T) {
	storetest.AssertFieldsTagged(t, export{}, Table{})
}

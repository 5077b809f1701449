package bolt

import (
	"testing"

	"solitaire/storage/storetest"
)

func TestOpen_ReadsFormat2Whole(t *testing.T) {
	s := newSite(t)
	s.put(storetest.ReadGzipFile(t, "testdata/format-2.db.gz"))
	source := must(openSource(s.path))
	recordCounts := map[string]int{}
	check(source.records(func(bucket string, _ key, _ []byte) error {
		recordCounts[bucket]++
		return nil
	}))
	source.close()
	for _, bucket := range bucketNames() {
		if recordCounts[bucket] == 0 {
			t.Errorf("the fixture has no record in bucket %q", bucket)
		}
	}

	check(s.start())
	storetest.AssertMatchesRelease(t, s.Store, "testdata/format-2.txt.gz")
	if s.keptAside() != recordCounts[damagedBucket] || s.loggedDamage() {
		t.Errorf("%d quarantined records, expected %d; log: %s", s.keptAside(), recordCounts[damagedBucket], &s.log)
	}
}

func TestFormat1Records_TagEveryField(t *testing.T) {
	storetest.AssertFieldsTagged(t, oldGame{}, oldDaily{}, oldResult{}, oldServer{})
}

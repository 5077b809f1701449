package play

import (
	"testing"
	"time"

	"solitaire/storage"
)

// Santiago, Havana and Beirut change their clocks at midnight.
func TestADayEndsExactlyWhenItsDateDoes(t *testing.T) {
	for _, zone := range []string{"America/Santiago", "America/Havana", "Asia/Beirut", "Australia/Lord_Howe", "Asia/Kathmandu", "Europe/London"} {
		server := storage.Server{Zone: zone}
		day := dayAt(server, time.Date(2027, 1, 1, 0, 0, 0, 0, time.UTC))
		for range 366 {
			before, next := dayAt(server, day.Ends.Add(-time.Second)), dayAt(server, day.Ends)
			if before.Date != day.Date || next.Date != day.Date+1 {
				t.Fatalf("%s: %v ends at %v, between %v and %v", zone, day.Date, day.Ends, before.Date, next.Date)
			}
			day = next
		}
	}
}

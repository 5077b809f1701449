package play

import (
	"time"

	"solitaire/bot/zones"
	"solitaire/storage"
)

const (
	// Grace is how long after a place's midnight its daily can still be finished.
	Grace = 2 * time.Hour

	// The zones furthest from UTC.
	furthestWest = 12 * time.Hour
	furthestEast = 14 * time.Hour
)

// Day is a place's current date.
type Day struct {
	Date        storage.Date
	Began, Ends time.Time
	Zone        string
	Location    *time.Location
}

func dayAt(server storage.Server, now time.Time) Day {
	zone, earliest := server.Zone, server.SwitchDate-1
	switched := server.NextZone != "" && !now.Before(server.SwitchAt)
	if switched {
		zone, earliest = server.NextZone, server.SwitchDate
	}
	location := zones.Load(zone)
	// A move westwards makes one day longer instead of bringing a date back.
	date := max(storage.DateOf(now.In(location)), earliest)
	day := Day{date, startOf(date, location), startOf(date+1, location), zone, location}
	if switched && date == server.SwitchDate {
		day.Began = server.SwitchAt
	} else if date == server.SwitchDate-1 && !server.EveBegan.IsZero() {
		day.Began = server.EveBegan
	}
	return day
}

// Today returns the date here. Outside servers it is UTC's.
func (s *Session) Today() Day { return dayAt(s.Home, s.Now) }

// Deadline returns when this place scores a date's daily. For the dates before
// yesterday it is only some time that has passed.
func (d Day) Deadline(date storage.Date) time.Time {
	switch {
	case date >= d.Date:
		return d.Ends.Add(Grace)
	case date == d.Date-1:
		return d.Began.Add(Grace)
	}
	return d.Began
}

// At returns an hour of the day on the place's clock.
func (d Day) At(hour int) time.Time { return clockOn(d.Date, hour, d.Location) }

// LastDeadline returns when a date's daily closes in the last place on Earth.
func LastDeadline(date storage.Date) time.Time { return (date + 1).UTC().Add(furthestWest + Grace) }

// startOf returns a date's first moment. Where clocks change at midnight, 00:00
// may come twice or not at all, so it is searched for from the evening before.
func startOf(date storage.Date, zone *time.Location) time.Time {
	t := clockOn(date-1, 21, zone)
	for storage.DateOf(t) < date {
		t = t.Add(15 * time.Minute)
	}
	return t.UTC()
}

func clockOn(date storage.Date, hour int, zone *time.Location) time.Time {
	year, month, day := date.UTC().Date()
	return time.Date(year, month, day, hour, 0, 0, 0, zone)
}

// currentDates returns the first and last date that it is anywhere on Earth.
func currentDates(now time.Time) (first, last storage.Date) {
	return storage.DateOf(now.Add(-furthestWest)), storage.DateOf(now.Add(furthestEast))
}

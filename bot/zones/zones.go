// Package zones finds time zones from what people type: a city, a country, an
// abbreviation, an IANA name or an offset. Where a name could mean different
// clocks, it says so instead of guessing.
//
// A zone is a string that can be stored: an IANA name, "UTC", or a fixed offset
// such as "UTC+5:30".
package zones

import (
	"slices"
	"strings"
	"sync"
	"time"
	_ "time/tzdata" // the binary needs no files beside it
)

//go:generate go run ./gen

// MaxSuggestions is the most choices that Discord shows.
const MaxSuggestions = 25

// Find returns the zone that typed means, and others that it might mean.
// With others but no zone, the person must choose. With neither, it is unknown.
func Find(typed string) (zone string, others []string) {
	found := lookUp(typed)
	if found.isUnknown() {
		found = lookUpParts(typed)
	}
	return found.zone, found.others
}

func lookUp(typed string) meaning {
	if offset, isOffset := parseOffset(typed); isOffset {
		return meaning{zone: offsetName(offset)}
	}
	return index().lookUp(fold(typed))
}

// lookUpParts reads "San Juan, Puerto Rico" and "EST (UTC-5)". It chooses only
// a clock that every part allows, since "Paris, Texas" is not in France.
func lookUpParts(typed string) meaning {
	var agreed, mentioned []string
	for i, part := range strings.FieldsFunc(typed, func(r rune) bool { return strings.ContainsRune(",/()", r) }) {
		zones := lookUp(part).all()
		mentioned = append(mentioned, zones...)
		if i == 0 {
			agreed = zones
		} else if fold(part) != "" {
			agreed = slices.DeleteFunc(agreed, func(zone string) bool { return !sharesClock(zones, zone) })
		}
	}
	if len(agreed) == 1 {
		return meaning{zone: agreed[0]}
	}
	if len(agreed) == 0 {
		agreed = distinctClocks(mentioned)
	}
	return meaning{others: agreed[:min(len(agreed), MaxSuggestions)]}
}

// Suggest lists zones for unfinished text, best first. Find accepts each.
// An offset also suggests the places that have it now.
func Suggest(typed string, now time.Time) []string {
	zone, others := Find(typed)
	zones := meaning{zone, others}.all()
	if offset, isOffset := parseOffset(typed); isOffset {
		for _, place := range index().ranked {
			if _, current := now.In(Load(place)).Zone(); current == offset && place != zone {
				zones = append(zones, place)
			}
		}
	}
	if len(zones) == 0 {
		zones = index().complete(fold(typed))
	}
	return zones[:min(len(zones), MaxSuggestions)]
}

// loaded remembers each zone's *time.Location, since loading one reads a file.
var loaded sync.Map

// Load returns a zone's rules, or UTC if it is unknown.
func Load(zone string) *time.Location {
	if location, ok := loaded.Load(zone); ok {
		return location.(*time.Location)
	}
	location, err := time.LoadLocation(zone)
	if offset, isOffset := parseOffset(zone); isOffset {
		location = time.FixedZone(zone, offset)
	} else if err != nil || zone == "Local" {
		return time.UTC
	}
	loaded.Store(zone, location)
	return location
}

// Label is a zone's name as people read it. Find takes it for the same clock.
func Label(zone string) string {
	location := Load(zone)
	// As stored names these three are fixed offsets, unlike what people mean by them.
	if strings.HasPrefix(zone, "Etc/") || zone == "EST" || zone == "MST" || zone == "HST" {
		_, offset := sampleYear().In(location).Zone()
		return offsetName(offset)
	}
	return location.String()
}

// clock is a zone's offset in each week of a year. Zones with equal clocks are
// not worth asking about.
type clock [52]int

func sampleYear() time.Time { return time.Date(2026, time.January, 1, 0, 0, 0, 0, time.UTC) }

func clockOf(zone string) (c clock) {
	start := sampleYear().In(Load(zone))
	for week := range c {
		_, c[week] = start.Add(time.Duration(week) * 7 * 24 * time.Hour).Zone()
	}
	return c
}

func sharesClock(zones []string, zone string) bool {
	wanted := clockOf(zone)
	return slices.ContainsFunc(zones, func(other string) bool { return clockOf(other) == wanted })
}

// distinctClocks keeps the first zone of each clock.
func distinctClocks(zones []string) []string {
	if len(zones) == 1 { // as for most names, of which one letter matches hundreds
		return zones
	}
	return firstOfEach(zones, clockOf)
}

func firstOfEach[K comparable](zones []string, key func(string) K) (kept []string) {
	seen := map[K]bool{}
	for _, zone := range zones {
		if k := key(zone); !seen[k] {
			seen[k] = true
			kept = append(kept, zone)
		}
	}
	return kept
}

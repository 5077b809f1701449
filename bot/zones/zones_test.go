package zones

import (
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"
)

// describe writes Find's answer as "zone", "zone + others" or "? others".
func describe(typed string) string {
	zone, others := Find(typed)
	switch {
	case len(others) == 0:
		return zone
	case zone == "":
		return "? " + strings.Join(others, " ")
	}
	return zone + " + " + strings.Join(others, " ")
}

func read(t *testing.T, path string) string {
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return strings.TrimSpace(string(text))
}

func TestTheTableOfTypedZones(t *testing.T) {
	inWords := map[string]string{
		"America/Denver, with America/Phoenix offered": "America/Denver + America/Phoenix",
		"a zone on Central European time":              "Europe/Berlin",
		"five and a half hours east of UTC":            "UTC+5:30",
		"three hours west of UTC":                      "UTC-3",
		"ambiguous: offer Puerto Rico and Argentina":   "? America/Puerto_Rico America/Argentina/San_Juan",
		"ambiguous: offer India, Ireland and Israel":   "? Asia/Kolkata Europe/Dublin Asia/Jerusalem",
	}
	for _, row := range strings.Split(read(t, "testdata/typed.tsv"), "\n")[1:] {
		typed, want, _ := strings.Cut(row, "\t")
		if exact, ok := inWords[want]; ok {
			want = exact
		}
		// PST is also the Philippines' own abbreviation, which is offered.
		if got := strings.TrimSuffix(describe(typed), " + Asia/Manila"); got != want {
			t.Errorf("%q is %q, want %q", typed, got, want)
		}
	}
}

func TestZonesAsPeopleTypeThem(t *testing.T) {
	for typed, want := range map[string]string{
		" new york ": "America/New_York", "europe/LONDON": "Europe/London", "US/Eastern": "America/New_York",
		"Eastern Standard Time": "America/New_York", "London time": "Europe/London", "ＪＳＴ": "Asia/Tokyo",
		"Kiev": "Europe/Kyiv", "Saint Petersburg": "Europe/Moscow", "Bratislava": "Europe/Bratislava",
		"Deutschland": "Europe/Berlin", "Япония": "Asia/Tokyo", "Trinidad and Tobago": "America/Port_of_Spain",
		"Iceland": "Atlantic/Reykjavik", "Argentina": "America/Argentina/Buenos_Aires", "South Korea": "Asia/Seoul",
		"España":  "Europe/Madrid + Atlantic/Canary",
		"China":   "Asia/Shanghai + Asia/Urumqi",
		"GMT":     "UTC + Europe/London",
		"AEST":    "? Australia/Sydney Australia/Brisbane",
		"Georgia": "? America/New_York Asia/Tbilisi",
		"Samoa":   "? Pacific/Pago_Pago Pacific/Apia",

		"San Juan, Puerto Rico": "America/Puerto_Rico",
		"Melbourne, Australia":  "Australia/Melbourne",
		"Asia/Mumbai":           "? Asia/Kolkata",
		"Paris, Texas":          "? Europe/Paris America/Chicago America/Denver",
		"EST (UTC-5)":           "? America/New_York UTC-5",

		"utc": "UTC", "UTC±0": "UTC", "UTC+14": "UTC+14", "gmt −5": "UTC-5", "+02:00": "UTC+2", "(UTC+01:00)": "UTC+1",
		"+0545": "UTC+5:45", "+530": "UTC+5:30", "UTC +5.5": "UTC+5:30", "GMT+5.30": "UTC+5:30", "UTC-3,5": "UTC-3:30",
		"-0:30": "UTC-0:30", "Etc/GMT+12": "UTC-12",

		"UTC+15": "", "UTC-12:30": "", "UTC+5:20": "", "Local": "", "": "", "time": "", "North": "", "../../etc/passwd": "",
	} {
		if got := describe(typed); got != want {
			t.Errorf("%q is %q, want %q", typed, got, want)
		}
	}
}

func TestEveryListedZoneLoadsAndFindsItself(t *testing.T) {
	for _, zone := range index().ranked {
		if got := describe(zone); got != zone || Load(zone).String() != zone {
			t.Errorf("%s is found as %q and loads as %v", zone, got, Load(zone))
		}
	}
}

func TestStoredNamesKeepTheirClocks(t *testing.T) {
	for name := range strings.FieldsSeq(read(t, "testdata/format-1-names.txt")) {
		want, err := time.LoadLocation(name)
		if err != nil {
			t.Fatal(err)
		}
		found, _ := Find(Label(name))
		for month := range 12 {
			at := sampleYear().AddDate(1, month, 0)
			wanted := at.In(want).Format(time.DateTime)
			if found == "" || at.In(Load(name)).Format(time.DateTime) != wanted || at.In(Load(found)).Format(time.DateTime) != wanted {
				t.Fatalf("%s, labelled %s and found as %q, is wrong at %v", name, Label(name), found, at)
			}
		}
	}
}

func TestEveryOffsetLoads(t *testing.T) {
	for want := westernmost; want <= easternmost; want += 15 * minute {
		zone, _ := Find(offsetName(want))
		if _, got := sampleYear().In(Load(zone)).Zone(); got != want || Label(zone) != zone {
			t.Errorf("%q is %d s east and labelled %s, want %d", zone, got, Label(zone), want)
		}
	}
	for _, unknown := range []string{"", "Local", "Atlantis", "UTC+15"} {
		if Load(unknown) != time.UTC {
			t.Errorf("%q loads as %v", unknown, Load(unknown))
		}
	}
}

func TestSuggestions(t *testing.T) {
	july := sampleYear().AddDate(0, 6, 0)
	for typed, want := range map[string][]string{
		"India":       {"Asia/Kolkata"},
		"new y":       {"America/New_York"},
		"Los Angelos": {"America/Los_Angeles"},
		"UTC+5:30":    {"UTC+5:30", "Asia/Kolkata", "Asia/Colombo"},
		"xyzzy":       nil,
	} {
		if got := Suggest(typed, july); !slices.Equal(got, want) {
			t.Errorf("%q suggests %v, want %v", typed, got, want)
		}
	}
	for typed, want := range map[string][]string{"": {"UTC", "America/New_York"}, "-4": {"UTC-4", "America/New_York"}, "lon": {"Europe/London"}} {
		if got := Suggest(typed, july); !slices.Equal(got[:len(want)], want) {
			t.Errorf("%q suggests %v, want %v first", typed, got, want)
		}
	}
}

func TestFindAcceptsWhateverIsOffered(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		typed := rapid.OneOf(rapid.StringMatching(`[a-z]{0,3}|[+-]\d|(us|russia|ca|brazil|[,/ ]){1,6}`), rapid.String()).Draw(t, "typed")
		_, others := Find(typed)
		for _, offered := range [][]string{others, Suggest(typed, sampleYear())} {
			if len(offered) > MaxSuggestions {
				t.Fatalf("%d choices", len(offered))
			}
			for i, zone := range offered {
				if found, _ := Find(zone); found != zone || slices.Index(offered, zone) != i {
					t.Fatalf("%q in %v is found as %q", zone, offered, found)
				}
			}
		}
	})
}

func BenchmarkSuggest(b *testing.B) {
	for b.Loop() {
		Suggest("a", sampleYear())
	}
}

func BenchmarkLoad(b *testing.B) {
	for b.Loop() {
		Load("America/New_York")
	}
}

package zones

import (
	"cmp"
	_ "embed"
	"slices"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

var (
	//go:embed common.tsv
	commonNames string
	//go:embed tzdb.tsv
	databaseNames string
)

// meaning is what a name stands for, as Find returns it.
type meaning struct {
	zone   string
	others []string
}

func (m meaning) isUnknown() bool { return m.zone == "" && len(m.others) == 0 }

func (m meaning) all() []string {
	if m.zone == "" {
		return slices.Clone(m.others)
	}
	return append([]string{m.zone}, m.others...)
}

// names holds both tables by folded name.
type names struct {
	common, database map[string][]meaning
	ranked           []string // every zone of a place, best known first
	rank             map[string]int
}

var index = sync.OnceValue(func() *names {
	n := &names{rank: map[string]int{}}
	n.common = n.read(commonNames)
	n.database = n.read(databaseNames)
	return n
})

func (n *names) read(table string) map[string][]meaning {
	meanings := map[string][]meaning{}
	for line := range strings.Lines(table) {
		columns := strings.Split(line, "\t")
		if len(columns) != 3 {
			continue // a comment
		}
		m := meaning{columns[0], strings.Fields(columns[1])}
		for name := range strings.SplitSeq(columns[2], ";") {
			key := fold(name)
			meanings[key] = append(meanings[key], m)
		}
		for _, zone := range m.all() {
			if _, seen := n.rank[zone]; !seen && (zone == "UTC" || strings.Contains(zone, "/")) {
				n.rank[zone] = len(n.ranked)
				n.ranked = append(n.ranked, zone)
			}
		}
	}
	return meanings
}

// lookUp joins a name's meanings. It chooses a zone if they agree on its clock.
func (n *names) lookUp(key string) meaning {
	meanings := n.common[key]
	if meanings == nil {
		meanings = n.database[key]
	}
	if meanings == nil {
		return meaning{}
	}
	var chosen, others []string
	undecided := false
	for _, m := range meanings {
		others = append(others, m.others...)
		if m.zone == "" {
			undecided = true
		} else {
			chosen = append(chosen, m.zone)
		}
	}
	zones := distinctClocks(append(chosen, n.byRank(others)...))
	if len(zones) > 1 && (undecided || len(distinctClocks(chosen)) > 1) {
		return meaning{others: zones}
	}
	return meaning{zones[0], zones[1:]}
}

func (n *names) byRank(zones []string) []string {
	slices.SortFunc(zones, func(a, b string) int { return cmp.Compare(n.rank[a], n.rank[b]) })
	return zones
}

// complete lists the zones of names that start with key, then of those that
// hold it. If there are none, its end may be misspelt, so it tries with less.
func (n *names) complete(key string) []string {
	const fewestLetters = 4
	if key == "" {
		return distinctClocks(n.ranked[:2*MaxSuggestions])
	}
	letters := []rune(key)
	for length := min(len(letters), 40); ; length-- {
		key = string(letters[:length])
		zones := append(n.matching(key, strings.HasPrefix), n.matching(key, strings.Contains)...)
		if len(zones) > 0 || length <= fewestLetters {
			return distinct(zones)
		}
	}
}

func (n *names) matching(key string, matches func(name, key string) bool) (zones []string) {
	for name := range n.common {
		if matches(name, key) {
			zones = append(zones, n.lookUp(name).likeliest()...)
		}
	}
	for name := range n.database {
		if matches(name, key) {
			zones = append(zones, n.lookUp(name).likeliest()...)
		}
	}
	return n.byRank(distinct(zones))
}

func distinct(zones []string) []string {
	return firstOfEach(zones, func(zone string) string { return zone })
}

func (m meaning) likeliest() []string {
	if m.zone != "" {
		return []string{m.zone}
	}
	return m.others
}

// fold drops what people leave out or add at will: case, accents, spaces,
// punctuation, and words such as those of "Eastern Standard Time".
func fold(name string) string {
	plain := strings.Map(func(r rune) rune {
		switch {
		case unicode.In(r, unicode.Mn, unicode.Cf):
			return -1
		case unicode.IsLetter(r), unicode.IsDigit(r):
			return unicode.ToLower(r)
		}
		return ' '
	}, norm.NFKD.String(name))
	var key strings.Builder
	for word := range strings.FieldsSeq(plain) {
		switch word {
		case "the", "and", "time", "zone", "timezone", "standard", "daylight", "summer":
		case "saint":
			key.WriteString("st")
		default:
			key.WriteString(word)
		}
	}
	return key.String()
}

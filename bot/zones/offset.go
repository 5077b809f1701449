package zones

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

const (
	minute      = 60
	hour        = 60 * minute
	westernmost = -12 * hour
	easternmost = 14 * hour
)

var offsetPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(utc|gmt|etc/gmt)?([+-])(\d\d??)(?:[:.,h]?(00|15|30|45)|[.,](0|5|50|75))?h?$`)
})

// parseOffset reads "UTC+5:30", "gmt −3", "+0530" or "+5.5" as seconds east of UTC.
func parseOffset(typed string) (offset int, ok bool) {
	match := offsetPattern().FindStringSubmatch(strings.Map(func(r rune) rune {
		switch {
		case unicode.Is(unicode.Dash, r):
			return '-'
		case r == '±':
			return '+'
		case unicode.IsSpace(r), unicode.In(r, unicode.Cf, unicode.Quotation_Mark):
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFKC.String(typed)))
	if match == nil {
		return 0, false
	}
	prefix, sign := match[1], match[2]
	hours, _ := strconv.ParseFloat(match[3]+"."+match[5], 64)
	minutes, _ := strconv.Atoi(match[4])
	offset = int(hours*hour) + minutes*minute
	if sign == "-" {
		offset = -offset
	}
	if prefix == "etc/gmt" { // these IANA names count westwards
		offset = -offset
	}
	return offset, offset >= westernmost && offset <= easternmost
}

func offsetName(offset int) string {
	sign := "+"
	if offset < 0 {
		sign, offset = "-", -offset
	}
	switch {
	case offset == 0:
		return "UTC"
	case offset%hour == 0:
		return fmt.Sprintf("UTC%s%d", sign, offset/hour)
	}
	return fmt.Sprintf("UTC%s%d:%02d", sign, offset/hour, offset%hour/minute)
}

package main

import (
	"fmt"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"solitaire/storage/postgres"
)

// A rule is something that must hold of a setting. A key's first rule also
// explains a value of the wrong type.
type rule struct {
	key     string
	holds   bool
	problem string
}

func (c config) rules() []rule {
	const (
		webAddress = "must be an http:// or https:// address"
		address    = "must be a host and port, such as 127.0.0.1:9090"
		positive   = "must be a whole number, at least 1"
		whereToken = "; the token is under Bot, Reset Token, in the Developer Portal"
	)
	return slices.Concat([]rule{
		{"token", c.Token == "" || couldBeToken(c.Token, c.APIURL), "is " + mistakenToken(c.Token) + whereToken},
	}, listDatabaseRules(c.Database), []rule{
		{"api_url", isWebURL(c.APIURL), webAddress},
		{"api_url", !matches(`[^/]/api(/v\d+)?/?$`, c.APIURL), "must end before /api, which the bot adds"},
		{"privacy_url", c.PrivacyURL == "" || isWebURL(c.PrivacyURL), webAddress},
		{"privacy_url", len(c.PrivacyURL) <= 500, "must be at most 500 characters"},
		{"listen", isAddress(c.Listen), address},
		{"interactions.listen", isAddress(c.Interactions.Listen), address},
		{"interactions.listen", c.Listen == "" || c.Listen != c.Interactions.Listen || strings.HasSuffix(c.Listen, ":0"), "must differ from listen, which is private"},
		{"log_level", true, "must be debug, info, warn or error"},
		{"log_format", c.LogFormat == "text" || c.LogFormat == "json", "must be text or json"},
		{"backups.dir", !hasVariable(c.Backups.Dir) && !isConnectionString(c.Backups.Dir), plainPath},
		{"backups.every", c.Backups.Every >= time.Minute, "must be a length of time such as 24h or 30m, at least 1m"},
		{"backups.keep", c.Backups.Keep >= 0, "must be a whole number; 0 turns backups off"},
		{"limits.presses_per_minute", c.Limits.PressesPerMinute > 0, positive},
		{"limits.hints_per_minute", c.Limits.HintsPerMinute > 0, positive},
		{"limits.in_flight", c.Limits.InFlight > 0, positive},
		{"limits.searches_at_once", c.Limits.SearchesAtOnce > 0 && c.Limits.SearchesAtOnce <= maxSearchSlots, fmt.Sprint("must be a whole number from 1 to ", maxSearchSlots)},
	})
}

const plainPath = "must be a path without variables; only ~/ is expanded"

func listDatabaseRules(database string) []rule {
	if isPostgres(database) {
		err := postgres.ValidateURL(database)
		return []rule{{"database", err == nil, fmt.Sprint(err)}}
	}
	directory := filepath.Dir(database)
	return []rule{
		{"database", !isConnectionString(database), "must be a file's path, or a URL that starts with postgres://"},
		{"database", !hasVariable(database), plainPath},
		{"database", database != "" && !isDir(database), "must name a file"},
		{"database", isDir(directory), fmt.Sprintf("is in the folder %q, which does not exist", directory)},
	}
}

func matches(pattern, text string) bool { return regexp.MustCompile(pattern).MatchString(text) }

// couldBeToken knows the shape of Discord's tokens. Another server judges its own.
func couldBeToken(token, apiURL string) bool {
	if strings.TrimSuffix(apiURL, "/") != discordURL {
		return matches(`^[!-~]+$`, token)
	}
	return matches(`^[\w=-]{20,}\.[\w-]{5,}\.[\w-]{25,}$`, token)
}

// mistakenToken names what else in the Developer Portal was copied.
func mistakenToken(token string) string {
	switch {
	case matches(`^\d{17,20}$`, token):
		return "an application's id"
	case matches(`^[\w-]{32}$`, token):
		return "a client secret"
	case matches(`^[0-9a-f]{64}$`, token):
		return "a public key"
	}
	return "not a bot token, which has about 70 characters and two dots"
}

// isConnectionString is true of what must never be taken for a path, since paths are logged.
func isConnectionString(text string) bool {
	return matches(`(?i)://|^[^\\/]*:.*@|(password|pwd)\s*=`, strings.TrimPrefix(text, filepath.VolumeName(text)))
}

func hasVariable(path string) bool { return matches(`^[~$%]`, path) }

func isWebURL(text string) bool {
	u, err := url.Parse(text)
	return err == nil && u.Host != "" && (u.Scheme == "http" || u.Scheme == "https") && !strings.ContainsAny(text, " <>")
}

// isAddress accepts an empty address, which turns its listener off.
func isAddress(text string) bool {
	_, port, _ := net.SplitHostPort(text)
	_, err := strconv.ParseUint(port, 10, 16)
	return text == "" || err == nil
}

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

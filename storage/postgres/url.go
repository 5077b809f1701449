package postgres

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
)

const (
	connectTimeout = 5 * time.Second
	connections    = 10
)

// No error here quotes a value, since the password in a broken URL could be anywhere.
var errBadURL = errors.New("must have the form postgres://user@host:5432/name, with any :password after the user; " +
	"percent-encode any @ / ? % or space within a part")

// ValidateURL returns the error that Open would give for url without connecting,
// or that the server would give for one of its options. It completes a sentence
// that begins with the setting's name.
func ValidateURL(url string) error {
	_, err := parseURL(url)
	return err
}

func parseURL(url string) (*pgxpool.Config, error) {
	// With a stray @, part of the password would pass for the host or the
	// database, which errors name.
	_, rest, _ := strings.Cut(url, "://")
	if at := strings.LastIndex(rest, "@"); at >= 0 && strings.ContainsAny(rest[:at], "@/?") {
		return nil, errBadURL
	}
	config, err := pgxpool.ParseConfig(url)
	if err != nil {
		return nil, explainParseError(url)
	}
	conn := config.ConnConfig
	// pgx sends the options that it does not know to the server, which rejects them.
	maps.DeleteFunc(conn.RuntimeParams, isIgnoredOption)
	for _, name := range slices.Sorted(maps.Keys(conn.RuntimeParams)) {
		if !isServerOption(name) {
			return nil, fmt.Errorf("has the option %s, which is not supported; remove it, or pass a server setting in the option \"options\"", formatOptionNames(name))
		}
		if strings.HasSuffix(name, "_timeout") && !regexp.MustCompile(`^[\d.]+ ?(us|ms|s|min|h|d)?$`).MatchString(conn.RuntimeParams[name]) {
			return nil, fmt.Errorf("has a wrong value in the option %s, which takes a duration such as 30s", formatOptionNames(name))
		}
	}

	if !strings.Contains(url, "pool_max_conns=") {
		config.MaxConns = connections
	}
	// Prepared statements belong to a connection, so the operator must ask for them.
	if !strings.Contains(url, "default_query_exec_mode=cache_statement") {
		conn.DefaultQueryExecMode = pgx.QueryExecModeCacheDescribe
	}
	conn.ConnectTimeout = cmp.Or(conn.ConnectTimeout, connectTimeout)
	conn.RuntimeParams["application_name"] = cmp.Or(conn.RuntimeParams["application_name"], "solitaire")
	// A ping would cost a quiet bot a round trip on each press. A call that meets
	// a dead connection tries again instead.
	config.ShouldPing = func(context.Context, pgxpool.ShouldPingParams) bool { return false }
	return config, nil
}

// isIgnoredOption is true of what providers add for other clients, such as Prisma
// and libpq, where the bot works the same without it.
func isIgnoredOption(name, value string) bool {
	switch name {
	case "pgbouncer", "connection_limit", "pool_timeout", "supa", "fallback_application_name":
		return true
	case "schema":
		return value == "public"
	case "gssencmode":
		return value != "require"
	}
	return strings.HasPrefix(name, "keepalives")
}

func isServerOption(name string) bool {
	return slices.Contains([]string{
		"application_name", "client_encoding", "options", "search_path", "timezone", "lock_timeout", "statement_timeout",
	}, strings.ToLower(name))
}

// explainParseError names the option without which url would parse. pgx's own error quotes the URL.
func explainParseError(url string) error {
	address, query, hasQuery := strings.Cut(url, "?")
	if _, err := pgxpool.ParseConfig(address); err != nil || !hasQuery {
		return errBadURL
	}
	options := strings.Split(query, "&")
	invalidOptions := options
	for i := range options {
		others := slices.Delete(slices.Clone(options), i, i+1)
		if _, err := pgxpool.ParseConfig(address + "?" + strings.Join(others, "&")); err == nil {
			invalidOptions = options[i : i+1]
		}
	}
	return fmt.Errorf("has a wrong value, or names a file that cannot be read, in the option %s", formatOptionNames(invalidOptions...))
}

// formatOptionNames leaves out values, and anything that could be part of a password.
func formatOptionNames(options ...string) string {
	var names []string
	for _, option := range options {
		name, _, _ := strings.Cut(option, "=")
		if !regexp.MustCompile(`^[A-Za-z_]{1,40}$`).MatchString(name) {
			name = "?"
		}
		names = append(names, fmt.Sprintf("%q", name))
	}
	return strings.Join(names, " or ")
}

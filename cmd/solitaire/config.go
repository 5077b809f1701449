package main

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"time"
	"unicode"
)

const (
	defaultConfigFile = "config.yaml"
	discordURL        = "https://discord.com"
	maxSearchSlots    = 4 // each needs its share of the searches' memory
)

// config is the settings as they will be used. config.example.yaml explains each.
type config struct {
	Token        string     `yaml:"token"`
	Database     string     `yaml:"database"`
	APIURL       string     `yaml:"api_url"`
	PrivacyURL   string     `yaml:"privacy_url"`
	Listen       string     `yaml:"listen"`
	LogLevel     slog.Level `yaml:"log_level"`
	LogFormat    string     `yaml:"log_format"`
	Interactions struct {
		Listen string `yaml:"listen"`
	} `yaml:"interactions"`
	Backups struct {
		Dir   string        `yaml:"dir"`
		Every time.Duration `yaml:"every"`
		Keep  int           `yaml:"keep"`
	} `yaml:"backups"`
	Limits struct {
		PressesPerMinute int `yaml:"presses_per_minute"`
		HintsPerMinute   int `yaml:"hints_per_minute"`
		SearchesAtOnce   int `yaml:"searches_at_once"`
		InFlight         int `yaml:"in_flight"`
	} `yaml:"limits"`
}

func defaultConfig() (c config) {
	c.Database, c.APIURL, c.LogFormat = "solitaire.db", discordURL, "text"
	c.Backups.Every, c.Backups.Keep = 24*time.Hour, 7
	c.Limits.PressesPerMinute, c.Limits.HintsPerMinute, c.Limits.InFlight = 1200, 120, 4096
	c.Limits.SearchesAtOnce = min(max(runtime.GOMAXPROCS(0)/2, 1), maxSearchSlots)
	return c
}

// configPath is the file named by --config, or "".
type configPath string

// configFlags are the flags of the commands that read the configuration.
type configFlags struct {
	Database string `placeholder:"FILE" help:"The database file, or a postgres:// URL."`
	Listen   string `placeholder:"ADDR" help:"Serve /healthz and /metrics here."`
}

// configError is a fault that restarting cannot mend.
type configError struct{ error }

// origins says where each key was set, such as "config.yaml, line 3". Errors
// point there instead of quoting the value, which could be a misplaced secret.
type origins map[string]string

func (o origins) errorAt(key, problem string) error {
	if origin, wasSet := o[key]; wasSet {
		return configError{fmt.Errorf("%s: %s %s", origin, key, problem)}
	}
	return configError{fmt.Errorf("%s %s", key, problem)}
}

// read lets flags win over the environment, and that over the file. It checks no value.
func (f configFlags) read(path configPath, getenv func(string) string) (config, origins, error) {
	c, from := defaultConfig(), origins{}
	err := readConfigFile(cmp.Or(expandHome(string(path)), defaultConfigFile), &c, from)
	if err != nil && (path != "" || !errors.Is(err, fs.ErrNotExist)) {
		return c, from, configError{err}
	}
	override := func(key string, setting *string, origin, value string) {
		if value := unwrap(value); value != "" {
			*setting, from[key] = expandHome(value), origin
		}
	}
	for _, variable := range listEnvironmentVariables(&c) {
		value := getenv(variable.name)
		// systemd's and Docker's environment files keep a comment as part of the value.
		if matches(`(^|\s)#`, value) {
			return c, from, newCommentError(variable.name, value)
		}
		override(variable.key, variable.setting, variable.name, value)
	}
	override("database", &c.Database, "--database", f.Database)
	override("listen", &c.Listen, "--listen", f.Listen)
	return c, from, nil
}

func newCommentError(name, value string) error {
	problem := name + " has a # comment in its value; put the comment on a line of its own"
	if exists(value) {
		problem += ". A file has the whole value as its name, so rename that to keep its data"
	}
	return configError{errors.New(problem)}
}

type environmentVariable struct {
	name, key string
	setting   *string
}

func listEnvironmentVariables(c *config) []environmentVariable {
	return []environmentVariable{
		{"DISCORD_TOKEN", "token", &c.Token},
		{"SOLITAIRE_DATABASE", "database", &c.Database},
		{"SOLITAIRE_API_URL", "api_url", &c.APIURL},
		{"SOLITAIRE_LISTEN", "listen", &c.Listen},
		{"SOLITAIRE_INTERACTIONS_LISTEN", "interactions.listen", &c.Interactions.Listen},
	}
}

var errDatabaseURLNotRead = configError{errors.New("DATABASE_URL is set but is not read, and no database is configured. " +
	"To use it, set SOLITAIRE_DATABASE to the same URL; for a new file, set SOLITAIRE_DATABASE=solitaire.db")}

// load returns the settings as they will be used, if they are valid.
func (f configFlags) load(path configPath, getenv func(string) string) (config, error) {
	c, from, err := f.read(path, getenv)
	if err != nil {
		return c, err
	}
	// Hosts that set it usually discard a new file at the next deployment.
	if _, isConfigured := from["database"]; !isConfigured && getenv("DATABASE_URL") != "" && !exists(c.Database) {
		return c, errDatabaseURLNotRead
	}
	c.Token, c.LogFormat = cleanToken(c.Token), strings.ToLower(c.LogFormat)
	if isPostgres(c.Database) {
		c.Backups.Dir, c.Backups.Keep = "", 0 // PostgreSQL has its own
	} else {
		c.Backups.Dir = cmp.Or(c.Backups.Dir, c.Database+".backups")
	}
	for _, rule := range c.rules() {
		if !rule.holds {
			return c, from.errorAt(rule.key, rule.problem)
		}
	}
	return c, nil
}

// isPostgres tells a PostgreSQL URL from the path of a database file.
func isPostgres(database string) bool {
	return strings.HasPrefix(database, "postgres://") || strings.HasPrefix(database, "postgresql://")
}

// hidePasswords masks the password of every URL in text, even one that has no
// scheme or would not parse.
func hidePasswords(text string) string {
	text = regexp.MustCompile(`(?i)((?:password|pwd)\s*=\s*)[^&\s]*`).ReplaceAllString(text, "${1}xxxxx")
	// The colon of a scheme is followed by two slashes; any other may begin a password.
	return regexp.MustCompile(`:(?:/?[^/\s]\S*|/)?@`).ReplaceAllString(text, ":xxxxx@")
}

func isPastingDebris(r rune) bool {
	return unicode.IsSpace(r) || unicode.In(r, unicode.Cf, unicode.Quotation_Mark)
}

// unwrap drops the spaces and quotes round a value. Docker's env files keep
// quotes, and YAML keeps curly ones.
func unwrap(value string) string { return strings.TrimFunc(value, isPastingDebris) }

// cleanToken also joins a token that was wrapped, and drops the header's "Bot ".
func cleanToken(token string) string {
	words := strings.FieldsFunc(token, isPastingDebris)
	if len(words) > 0 && strings.EqualFold(words[0], "Bot") {
		words = words[1:]
	}
	return strings.Join(words, "")
}

// expandHome reads a leading ~ as a shell would.
func expandHome(path string) string {
	home, err := os.UserHomeDir()
	if err != nil || !strings.HasPrefix(filepath.ToSlash(path), "~/") {
		return path
	}
	return filepath.Join(home, path[2:])
}

var errNoToken = configError{errors.New(`no bot token is set. To get one:
  1. Open https://discord.com/developers/applications and choose New Application.
  2. Under Bot, choose Reset Token and copy it.
  3. Set DISCORD_TOKEN to it, or put it in config.yaml as "token:".
To try the bot without a token, run: solitaire demo`)}

// unreadFiles explains each file here that looks as if it held settings but is not read.
func unreadFiles(path configPath) (notes string) {
	for _, name := range []string{"config.yml", "config.yaml.txt", "config.json", "solitaire.yaml", "solitaire.yml"} {
		if _, err := os.Stat(name); err == nil && path == "" {
			notes += fmt.Sprintf("%s is not read. Rename it to %s, or add --config %[1]s.\n", name, defaultConfigFile)
		}
	}
	if info, err := os.Stat(".env"); err == nil && !info.IsDir() {
		notes += ".env is not read. Export its variables first (set -a; . ./.env), or give it to Docker as --env-file.\n"
	}
	return notes
}

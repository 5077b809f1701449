package main

import (
	"encoding/binary"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"unicode/utf16"
)

const secret = "MTIzNDU2Nzg5MDEyMzQ1Njc4.GaBcDe.not-a-real-token-only-shaped-like-one"

func configAt(dir, text string) string {
	path := filepath.Join(dir, "config.yaml")
	check(os.WriteFile(path, []byte(text), 0o600))
	return path
}

func loadFrom(path string) (config, error) {
	return configFlags{}.load(configPath(path), func(string) string { return "" })
}

func TestTheExampleShowsTheDefaults(t *testing.T) {
	t.Chdir(filepath.Dir(configAt(t.TempDir(), string(must(os.ReadFile("../../config.example.yaml"))))))
	example := string(must(os.ReadFile(defaultConfigFile)))
	want := defaultConfig()
	want.Backups.Dir = "solitaire.db.backups"
	if got := must(loadFrom("")); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
	for _, key := range regexp.MustCompile(`(?m)^ *\w+:`).FindAllString(runWith(nil, "check").stdout, -1) {
		if !strings.Contains(example, strings.TrimSpace(key)) {
			t.Errorf("the example lacks %s", key)
		}
	}
}

func TestFlagsWinOverTheEnvironmentOverTheFile(t *testing.T) {
	dir := t.TempDir()
	path := configAt(dir, "token: "+secret+"\ndatabase: file.db\n")
	env := map[string]string{"SOLITAIRE_DATABASE": "env.db"}
	for want, got := range map[string]ran{
		filepath.Join(dir, "file.db"): runWith(nil, "check", "--config", path),
		"env.db":                      runWith(env, "check", "--config", path),
		"flag.db":                     runWith(env, "--config", path, "check", "--database", "flag.db"),
	} {
		if !strings.Contains(got.stdout, "database: "+want+"\n") || strings.Contains(got.stdout+got.stderr, secret) {
			t.Errorf("got %+v, want %s and no token", got, want)
		}
	}
}

func TestTheFileMeansTheSameHoweverItIsSaved(t *testing.T) {
	dir, clean := t.TempDir(), "token: "+secret+"\nbackups:\n  keep: 10\n"
	want := must(loadFrom(configAt(dir, clean)))
	if want.Token != secret || want.Backups.Keep != 10 {
		t.Fatalf("got %+v", want)
	}
	windows := "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n")
	for name, text := range map[string]string{
		"Notepad":          windows,
		"PowerShell":       string(must(binary.Append(nil, binary.LittleEndian, utf16.Encode([]rune(windows))))),
		"leading zeros":    strings.Replace(clean, "10", "010", 1),
		"quoted number":    strings.Replace(clean, "10", `"10"`, 1),
		"joined files":     strings.Replace(clean, "backups", "\ufeffbackups", 1),
		"zero-width space": strings.Replace(clean, "keep", "\u200bkeep", 1),
		"markers":          "---\n" + clean + "---\n",
		"no last line":     strings.TrimSpace(clean),
		"header's token":   strings.Replace(clean, secret, `"  Bot `+secret+` "`, 1),
		"curly quotes":     strings.Replace(clean, secret, "“"+secret+"”\u00a0", 1),
	} {
		if got, err := loadFrom(configAt(dir, text)); got != want || err != nil {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
	}
}

func TestConfigurationErrorsNameTheKeyAndLine(t *testing.T) {
	for text, want := range map[string]string{
		"\ndatabse: x.db":                           "line 2: databse is not a setting",
		"backups:\n  kept: 3":                       "line 2: backups.kept is not a setting",
		"backups:\n  keep: " + secret:               "line 2: backups.keep must be a whole number",
		"backups:\n  keep: 2.5":                     "line 2: backups.keep must be a whole number",
		"backups:\n  every: 24":                     "line 2: backups.every must be a length of time",
		"backups: 3":                                `line 1: expected lines of the form "key: value"`,
		"backups: {every: 1h, keep: x}":             "line 1: backups.keep must be a whole number",
		"backups:\n\tkeep: 3":                       "line 2: this is not YAML",
		"backups:\n\u00a0\u00a0keep: 3":             "line 2: unknown key. Indent with plain spaces",
		"database: a: b":                            "line 1: this is not YAML",
		"\n# caf\xe9\n":                             "UTF-8",
		"backups:\n  dir: $HOME/backups":            "line 2: backups.dir must be a path without variables",
		"database: ~ann/x.db":                       "line 1: database must be a path without variables",
		"interactions:\n  listen: 8080":             "line 2: interactions.listen must be a host and port",
		"listen: :80\ninteractions:\n  listen: :80": "line 3: interactions.listen must differ",
		"token: abc":                                "line 1: token is not a bot token",
		"token: " + secret[:31]:                     "line 1: token is not a bot token",
		"token: 123456789012345678":                 "line 1: token is an application's id",
		"token: " + strings.Repeat("aB3_", 8):       "line 1: token is a client secret",
		"token: " + strings.Repeat("0f", 32):        "line 1: token is a public key",
		"limits:\n\n  in_flight: 0":                 "line 3: limits.in_flight must be a whole number, at least 1",
		"log_level: loud":                           "line 1: log_level must be debug, info",
		"token: [" + secret + "]":                   "line 1: token is not a bot token",
		"token: a\ntoken: b":                        "line 2: token is set twice",
		"api_url: discord.com":                      "line 1: api_url must be an http",
		"database: nowhere/x.db":                    "line 1: database is in the folder",
		"token:" + secret:                           "line 1: expected lines",
		secret + ": x":                              "line 1: unknown key",
		"listen: localhost:99999":                   "line 1: listen must be a host and port",
		"database: .":                               "line 1: database must name a file",
		"api_url: http://proxy/api/v10":             "line 1: api_url must end before /api",
		"token: *" + secret[25:31] + secret[32:]:    "config.yaml",
		strings.Repeat("#", maxConfigBytes+1):       "too large",
	} {
		got := runWith(nil, "check", "--config", configAt(t.TempDir(), text))
		if got.code != exitNeedsOperator || !strings.Contains(got.stderr, want) || strings.Contains(got.stderr, secret[32:45]) {
			t.Errorf("%.40q: got %+v, want %q and no token", text, got, want)
		}
	}
}

func TestValuesAsTheyArePasted(t *testing.T) {
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("USERPROFILE", home)
	env := map[string]string{"SOLITAIRE_DATABASE": `"games.db"`, "SOLITAIRE_INTERACTIONS_LISTEN": "':8080'\r", "SOLITAIRE_LISTEN": `""`}
	path := configAt(t.TempDir(), "backups:\n  dir: ~/backups\nlisten: “:9090”\nlog_format: JSON")
	got := must(configFlags{}.load(configPath(path), func(key string) string { return env[key] }))
	want := defaultConfig()
	want.Database, want.Backups.Dir, want.LogFormat = "games.db", filepath.Join(home, "backups"), "json"
	want.Listen, want.Interactions.Listen = ":9090", ":8080"
	if got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestAMissingTokenPointsToFilesThatAreNotRead(t *testing.T) {
	t.Chdir(t.TempDir())
	check(os.WriteFile("config.yml", nil, 0o600))
	check(os.WriteFile(".env", nil, 0o600))
	for _, command := range []string{"run", "check"} {
		if got := runWith(nil, command).stderr; !strings.Contains(got, "config.yml is not read") || !strings.Contains(got, ".env is not read") {
			t.Errorf("%s says %q", command, got)
		}
	}
}

func TestCheckTriesTheFoldersAndLeavesNothing(t *testing.T) {
	dir := t.TempDir()
	if got := runWith(nil, "check", "--config", configAt(dir, "backups:\n  dir: new/deeper")); got.code != 0 || len(must(os.ReadDir(dir))) != 1 {
		t.Errorf("got %+v, leaving %v", got, must(os.ReadDir(dir)))
	}
	unwritable := map[string]string{"backups:\n  dir: config.yaml/backups": "backups.dir cannot be written"}
	if os.Geteuid() > 0 { // root may write anywhere, and Windows has no such modes
		check(os.Mkdir(filepath.Join(dir, "locked"), 0o500))
		unwritable["database: locked/x.db"] = "database cannot be written"
	}
	for text, want := range unwritable {
		if got := runWith(nil, "check", "--config", configAt(dir, text)); got.code != exitNeedsOperator || !strings.Contains(got.stderr, want) {
			t.Errorf("%q: got %+v, want %q", text, got, want)
		}
	}
}

func TestADatabasePasswordIsNeverPrinted(t *testing.T) {
	for database, want := range map[string]string{
		"postgres://bot:hunter2@db:5432/games?sslmode=require": "database: postgres://bot:xxxxx@db:5432/games?sslmode=require",
		"postgresql://bot:a@hunter2@db/games":                  "percent-encode",
		"postgres://bot:hun^ter2hunter2@db/games":              "database: postgres://bot:xxxxx@db/games",
		"postgres://bot.ref:hunter2@db/games?pgbouncer=true":   "database: postgres://bot.ref:xxxxx@db/games?pgbouncer=true",
		"postgres:///games?password=hunter2&host=/run/pg":      "database: postgres:///games?password=xxxxx&host=/run/pg",
		"postgres://bot:1/hunter2@db/games":                    "percent-encode",
		"postgres://bot:1#hunter2@db/games":                    "database: postgres://bot:xxxxx@db/games",
		"postgres://bot:hunter2%@db/games":                     "percent-encode",
		"postgres://bot:hunter2":                               "percent-encode",
		"jdbc:postgresql://db/games?password=hunter2":          "starts with postgres://",
		"bot:hunter2@db/games":                                 "starts with postgres://",
		"host=db password = hunter2":                           "starts with postgres://",
		"User Id=bot;Password=hunter2;Server=db":               "starts with postgres://",
		"Server=db;Pwd=hunter2":                                "starts with postgres://",
		"host=db password=hunter2":                             "starts with postgres://",
	} {
		for _, got := range []ran{
			runWith(map[string]string{"SOLITAIRE_DATABASE": database}, "check"),
			runWith(nil, "check", "--config", configAt(t.TempDir(), "database: "+database)),
		} {
			if printed := got.stdout + got.stderr; !strings.Contains(printed, want) || strings.Contains(printed, "hunter2") {
				t.Errorf("%s: got %+v, want %q", database, got, want)
			}
		}
	}
	if got := runWith(nil, "check", "postgres://bot:hunter2@db/games"); got.code != exitUsage || strings.Contains(got.stderr, "hunter2") {
		t.Errorf("got %+v", got)
	}
}

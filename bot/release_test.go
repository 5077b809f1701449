package bot

import (
	"encoding/json"
	"fmt"
	"os"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"solitaire/bot/discordtest"
	"solitaire/storage"
	"solitaire/storage/storetest"
)

const releaseDirectory = "testdata/168a8c5/"

// releaseFixture is the bot on the format 2 fixture, with the channels that it was written in.
type releaseFixture struct {
	*world
	channels map[string]discordtest.Place
}

func newReleaseFixture(t *testing.T, configure ...func(*Config)) releaseFixture {
	w := newStoppedWorld(t, time.Date(2027, 1, 7, 17, 35, 0, 0, time.UTC), discordtest.Options{NoRateLimits: true}, configure...)
	check(os.WriteFile(w.path, storetest.ReadGzipFile(t, "../storage/bolt/testdata/format-2.db.gz"), 0o600))
	f := releaseFixture{w, map[string]discordtest.Place{}}
	// The fake server's IDs depend only on the order of creation.
	for _, channel := range []discordtest.Place{w.AddGuild(), w.AddGuild(), w.AddForeignGuild(), w.AddGuild(), w.GroupDM()} {
		f.channels[channel.Channel.String()] = channel
	}
	for i := range 28 {
		w.NewUser(fmt.Sprintf("Player %d é*", i+1))
	}
	w.start()
	return f
}

func (f releaseFixture) newUser(userID, channelID string) *person {
	user := discordtest.User{ID: discordtest.ID(must(strconv.ParseUint(userID, 10, 64))), Name: "Player"}
	return &person{Client: f.Client(user, f.channels[channelID]), w: f.world}
}

// send repeats one row of interactions.tsv. It returns after the interaction is answered.
func (f releaseFixture) send(user *person, kind, input, value string, pressed discordtest.Message) {
	ctx := f.t.Context()
	switch {
	case kind == "autocomplete":
		must(user.Autocomplete(ctx, input, strings.TrimSuffix(value, ":"), ""))
	case kind == "command":
		user.run(input, strings.Fields(value)...)
	case value == "":
		must(user.Press(ctx, pressed, input))
	default:
		must(user.Select(ctx, pressed, input, value))
	}
}

func TestRoutes_AcceptReleasedCustomIDsAndKeepMetricLabels(t *testing.T) {
	labels := make(chan string, 8)
	f := newReleaseFixture(t, func(c *Config) {
		// Whether a response is deferred depends on the machine's load.
		c.Discord.Observe = func(name, outcome string, _ time.Duration) {
			labels <- name + " " + strings.Replace(outcome, "deferred", "ok", 1)
		}
	})
	readRevision := func(id storage.GameID) uint64 {
		if game := must(f.store.Look(t.Context(), storage.Query{Game: id})).Game; game != nil {
			return game.Revision
		}
		return 0
	}
	_, rows, _ := strings.Cut(string(must(os.ReadFile(releaseDirectory+"interactions.tsv"))), "\n")
	for row := range strings.Lines(rows) {
		fields := strings.Split(strings.TrimSpace(row), "\t")
		kind, input, value := fields[3], fields[4], fields[5]
		user := f.newUser(fields[0], fields[1])
		if fields[2] == "true" {
			user.Permissions = discordtest.ManageGuild
		}
		// The fake server lets any custom ID be sent from any message.
		pressed := user.run("stats", fmt.Sprint("private:", kind == "ephemeral")).shown()
		<-labels
		gameID := storage.GameID(must(strconv.ParseUint(fields[8], 10, 64)))
		revision := readRevision(gameID)

		f.send(user, kind, input, value, pressed)
		if actual, expected := <-labels, fields[6]+" "+fields[7]; actual != expected {
			t.Errorf("%s %s: labels %q, expected %q", input, value, actual, expected)
		}
		if gameID != 0 && readRevision(gameID) == revision {
			t.Errorf("%s %s: game %d is still at revision %d", input, value, gameID, revision)
		}
	}
}

func TestExport_MatchesRelease(t *testing.T) {
	f := newReleaseFixture(t)
	for _, userID := range []string{"1200000000050331649", "1200000000058720257"} {
		// A new location, so that the request changes no stored name or date.
		user := f.newUser(userID, "")
		user.Place = f.AddForeignGuild()
		expected := decodeJSON(must(os.ReadFile(releaseDirectory + "export-" + userID + ".json")))
		actual := decodeJSON(user.run("privacy").press("Export my data").shown().Attachments[0].Data)
		if diff := cmp.Diff(expected, actual); diff != "" {
			t.Errorf("export of user %s (-expected +actual):\n%s", userID, diff)
		}
	}
}

func decodeJSON(data []byte) (document any) {
	decoder := json.NewDecoder(strings.NewReader(string(data)))
	decoder.UseNumber() // game IDs need all 64 bits
	check(decoder.Decode(&document))
	return document
}

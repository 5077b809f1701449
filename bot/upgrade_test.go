package bot

import (
	"bytes"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"solitaire/bot/discordtest"
	"solitaire/storage"
	"solitaire/storage/storetest"
)

func TestButtonsPostedBeforeTheUpgradeStillPlay(t *testing.T) {
	const fixture = "../storage/bolt/testdata/format-1"
	writtenAt := time.Date(2027, 1, 4, 20, 0, 0, 0, time.UTC)
	w := newStoppedWorld(t, writtenAt, discordtest.Options{NoRateLimits: true})
	check(os.WriteFile(w.path, storetest.ReadGzipFile(t, fixture+".db.gz"), 0o600))
	// A stand-in's first servers always have the same ids, which are the file's.
	servers := map[discordtest.ID]discordtest.Place{}
	for range 3 {
		place := w.AddGuild()
		servers[place.Guild] = place
	}
	w.start()

	for line := range strings.Lines(string(must(os.ReadFile(fixture + "-buttons.txt")))) {
		user := discordtest.User{Name: "Player"}
		var server discordtest.ID
		var id storage.GameID
		var button string
		must(fmt.Sscan(line, &user.ID, &server, &id, &button))
		game := func() *storage.Game { return must(w.store.Look(t.Context(), storage.Query{Game: id})).Game }

		client, before := w.Client(user, servers[server]), game()
		anyMessage := must(client.Command(t.Context(), "help")).Message
		reply := must(client.Press(t.Context(), anyMessage, button))
		if after := game(); len(after.History) <= len(before.History) || !bytes.HasPrefix(after.History, before.History) {
			t.Errorf("%s did not play: %s", button, reply.Message.Content)
		}
	}
}

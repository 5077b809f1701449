//go:build unix

package bot

import (
	"flag"
	"net"
	"os"
	"testing"
	"time"

	"solitaire/bot/discord/endpoint"
	"solitaire/storage/postgres"
	"solitaire/storage/postgres/pgtest"
)

var onPostgres = flag.Bool("postgres", false, "also play the season with two bots on PostgreSQL, as CI does")

// Each press goes to either bot and both do every round of chores, so whatever
// happened once for each process would be seen twice.
func TestTwoBotsOnPostgreSQLPlayTheSameSeason(t *testing.T) {
	if !*onPostgres && os.Getenv("CI") != "true" {
		t.Skip("needs -postgres")
	}
	w := newWorld(t)
	database := pgtest.URL(t)
	var bots [2]process
	var urls [2]string
	launch := func(i int) {
		listener := must(net.Listen("tcp", "127.0.0.1:0"))
		urls[i] = "http://" + listener.Addr().String() + "/interactions"
		w.SetEndpoints(where(urls[:], func(url string) bool { return url != "" })...)
		bots[i] = w.launch(must(postgres.Open(t.Context(), database)), endpoint.New(listener, endpoint.Timing{Drain: time.Nanosecond}))
		w.process = bots[i]
		t.Cleanup(bots[i].stop)
		check(w.WaitReady(t.Context()))
	}
	w.stop()
	launch(0)
	launch(1)
	kills := 0
	kill := func() {
		kills++
		bots[kills%2].stop()
		launch(kills % 2)
	}
	playSeason(w, kill, func() []*Bot { return []*Bot{bots[0].bot, bots[1].bot} })
}

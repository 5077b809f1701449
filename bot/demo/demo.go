// Package demo serves a page that behaves like Discord on a phone, as a client
// of the stand-in, so that the bot can be tried in a browser.
//
// The page knows no game: it shows whatever commands and messages the bot
// sends. It loads nothing from the network, treats all message content as text
// and refuses requests from other sites. It has no log-in, so anyone who can
// reach it can act as any of its players.
package demo

import (
	"context"
	"embed"
	"fmt"
	"net/http"
	"path"
	"strconv"

	"github.com/gorilla/websocket"
	"golang.org/x/image/font/gofont/gobold"
	"golang.org/x/image/font/gofont/goregular"

	"solitaire/bot/discordtest"
)

//go:embed page
var page embed.FS

const playerCount = 4

type demo struct {
	standIn       *discordtest.Server
	clock         *Clock
	stopped       <-chan struct{}
	players       []discordtest.User
	server, group discordtest.Place
}

// New adds a server, a group DM and four players to the stand-in, the first an
// admin, and returns the page's handler. The stand-in must run on clock. The
// page answers to IP addresses, to localhost and to the host names given.
// Open pages are hung up on when ctx ends.
func New(ctx context.Context, standIn *discordtest.Server, clock *Clock, hostNames ...string) http.Handler {
	d := &demo{standIn: standIn, clock: clock, stopped: ctx.Done(), server: standIn.AddGuild(), group: standIn.GroupDM()}
	for i := range playerCount {
		d.players = append(d.players, standIn.NewUser(fmt.Sprint("Player ", i+1)))
	}

	mux := http.NewServeMux()
	mux.HandleFunc("GET /{$}", serveAsset)
	mux.HandleFunc("GET /{asset}", serveAsset)
	// With its own font the page wraps its rows alike on every computer.
	mux.Handle("GET /regular.ttf", serveFont(goregular.TTF))
	mux.Handle("GET /bold.ttf", serveFont(gobold.TTF))
	mux.HandleFunc("GET /api/changes", d.streamChanges)
	mux.Handle("GET /api/{player}/{place}/view", d.asPlayer(d.serveView))
	mux.Handle("GET /api/{player}/{place}/files/{message}/{file}", d.asPlayer(serveFile))
	mux.Handle("POST /api/{player}/{place}/command", d.asPlayer(perform(runCommand)))
	mux.Handle("POST /api/{player}/{place}/autocomplete", d.asPlayer(perform(autocomplete)))
	mux.Handle("POST /api/{player}/{place}/press", d.asPlayer(perform(press)))
	mux.Handle("POST /api/{player}/{place}/next-hour", clock.skip(nextHour))
	mux.Handle("POST /api/{player}/{place}/next-day", clock.skip(nextDay))
	return guard(mux, hostNames)
}

func serveAsset(w http.ResponseWriter, r *http.Request) {
	http.ServeFileFS(w, r, page, path.Join("page", r.PathValue("asset")))
}

func serveFont(font []byte) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "font/ttf")
		_, _ = w.Write(font) // fails only if the page has gone
	}
}

// streamChanges sends an empty message at once and after every change, upon
// which the page fetches its view. It is a WebSocket because a browser allows
// only six open requests among all its tabs.
func (d *demo) streamChanges(w http.ResponseWriter, r *http.Request) {
	socket, err := new(websocket.Upgrader).Upgrade(w, r, nil)
	if err != nil {
		return // Upgrade has answered
	}
	defer socket.Close()
	closed := make(chan struct{})
	go func() {
		_, _, _ = socket.NextReader() // the page sends nothing, so this waits until it goes
		close(closed)
	}()
	for {
		changed := d.standIn.Changed()
		if socket.WriteMessage(websocket.TextMessage, nil) != nil {
			return
		}
		select {
		case <-changed:
		case <-closed:
			return
		case <-d.stopped:
			return
		}
	}
}

type playerHandler func(http.ResponseWriter, *http.Request, *discordtest.Client)

// asPlayer puts the player of the path, numbered from 1, in its place, with the
// language of the query.
func (d *demo) asPlayer(next playerHandler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		number, _ := strconv.Atoi(r.PathValue("player"))
		if number < 1 || number > len(d.players) {
			http.Error(w, "there is no such player", http.StatusNotFound)
			return
		}
		user := d.players[number-1]
		places := map[string]discordtest.Place{"server": d.server, "group": d.group, "dm": d.standIn.DM(user)}
		place, exists := places[r.PathValue("place")]
		if !exists {
			http.Error(w, "there is no such place", http.StatusNotFound)
			return
		}
		player := d.standIn.Client(user, place)
		if number == 1 {
			player.Permissions = discordtest.ManageGuild
		}
		if locale := r.URL.Query().Get("locale"); locale != "" {
			player.Locale = locale
		}
		next(w, r, player)
	}
}

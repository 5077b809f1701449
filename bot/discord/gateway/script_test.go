package gateway_test

import (
	"fmt"
	"log"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/gorilla/websocket"

	"solitaire/bot/discord"
	"solitaire/bot/discord/internal/rig"
	"solitaire/bot/discordtest"
)

// script replaces the gateway with one that sends each connection the next
// list of frames, and then passes on what the bot says.
func script(r *rig.Rig, connections ...[]string) <-chan string {
	mux, said := r.Front(), make(chan string, 100)
	mux.HandleFunc("/api/v10/gateway/bot", func(w http.ResponseWriter, req *http.Request) {
		_, _ = fmt.Fprintf(w, `{"url":"ws://%s/scripted"}`, req.Host)
	})
	var next atomic.Int64
	mux.HandleFunc("/scripted/", func(w http.ResponseWriter, req *http.Request) {
		socket, err := new(websocket.Upgrader).Upgrade(w, req, nil)
		if err != nil {
			return
		}
		defer socket.Close()
		if n := int(next.Add(1)); n <= len(connections) {
			for _, frame := range connections[n-1] {
				_ = socket.WriteMessage(websocket.TextMessage, []byte(frame))
			}
		}
		for {
			_, frame, err := socket.ReadMessage()
			if err != nil {
				return
			}
			said <- strings.TrimSpace(string(frame))
		}
	})
	return said
}

const hello = `{"op":10,"d":{"heartbeat_interval":60000}}`

func event(sequence int, name, data string) string {
	return fmt.Sprintf(`{"op":0,"s":%d,"t":%q,"d":%s}`, sequence, name, data)
}

func ready(guilds string) string {
	return event(1, "READY", fmt.Sprintf(`{"session_id":"s","application":{"id":"%v"}%s}`, discordtest.ApplicationID, guilds))
}

// Several of these frames crash discordgo when they reach it.
func TestMalformedFramesDoNoHarm(t *testing.T) {
	defer log.SetOutput(log.Writer())
	r := rig.New(t, discordtest.Options{})
	log.SetOutput(r) // where discordgo logs
	r.SetPlan(func(in *discord.Interaction) discord.Plan { t.Errorf("planned %+v", in); return discord.Plan{} })
	const press = `"token":"` + rig.InteractionTokenPrefix + `x","user":{"id":"2"},"id":"3"`
	said := script(r,
		[]string{`{"op":10,"d":{"heartbeat_interval":0}}`},
		[]string{ready(`,"guilds":[]`)},
		[]string{hello, event(1, "READY", `null`)},
		[]string{hello, ready(``)},
		[]string{hello, ready(`,"guilds":[null]`)},
		[]string{hello, ready(`,"guilds":[{"id":"x"}]`)},
		[]string{
			`{"op":1}`, hello, hello, `{"op":1}`, ready(`,"guilds":[{"id":"5"}]`),
			``, `null`, `[]`, `{`, `{"op":"x"}`, `{"op":99}`, `{"op":0}`,
			event(2, "GUILD_CREATE", `null`), event(3, "GUILD_CREATE", `{"id":"6","channels":[null]}`),
			event(4, "GUILD_CREATE", `{"id":"7","channels":[null]}`), event(4, "GUILD_UPDATE", `{}`), event(5, "GUILD_DELETE", `{"id":"5","unavailable":"perhaps"}`),
			event(6, "VOICE_STATE_UPDATE", `null`), event(7, "FROM_THE_FUTURE", `{}`),
			event(8, "INTERACTION_CREATE", `null`), event(9, "INTERACTION_CREATE", `{"type":3,"id":"3"}`),
			event(10, "INTERACTION_CREATE", `{"type":99,`+press+`}`), event(11, "INTERACTION_CREATE", `{"type":3,"data":7,`+press+`}`),
			event(12, "GUILD_DELETE", `{"id":"6"}`), `{"op":1}`,
		},
	)
	r.Launch().AwaitReady()
	identified := false
	r.Eventually("sent a heartbeat with the last sequence number", func() bool {
		for len(said) > 0 {
			frame := <-said
			identified = identified || strings.Contains(frame, `"intents":1}`)
			if frame == `{"op":1,"d":12}` {
				return true
			}
		}
		return false
	})
	r.AwaitGuilds(5, 7)
	if !identified || !r.Conn.Connected() || strings.Contains(r.Logged(), "[DG") {
		t.Errorf("identified with Guilds alone: %v; connected: %v; log:\n%s", identified, r.Conn.Connected(), r.Logged())
	}
}

package endpoint

import (
	"crypto/ed25519"
	"encoding/json"
	"net/http"
	"strconv"
	"sync"
	"time"

	"github.com/bwmarrin/discordgo"

	"solitaire/bot/discord"
)

const (
	// maxBody is many times the largest interaction: a press on a full message.
	maxBody = 256 << 10
	// timestampTolerance limits how long a captured request could be played back.
	timestampTolerance = time.Minute
)

// receiver checks that a request is Discord's, and hands it to the inbox.
type receiver struct {
	inbox *discord.Inbox
	key   ed25519.PublicKey
}

func (h *receiver) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.ContentLength > maxBody {
		http.Error(w, "the body is too large", http.StatusRequestEntityTooLarge)
		return
	}
	// VerifyInteraction reads a body of any size, and accepts a timestamp of any age.
	r.Body = http.MaxBytesReader(w, r.Body, maxBody)
	if !h.isTimestampValid(r) || !discordgo.VerifyInteraction(r, h.key) {
		http.Error(w, "the signature is missing, wrong or out of date", http.StatusUnauthorized)
		return
	}
	var event discord.Event
	if err := json.NewDecoder(r.Body).Decode(&event); err != nil {
		h.inbox.Log.Warn("ignored a malformed interaction")
		http.Error(w, "the body is not an interaction", http.StatusBadRequest)
		return
	}
	if event.Type == discordgo.InteractionPing {
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(discordgo.InteractionResponse{Type: discordgo.InteractionResponsePong}) // fails only if Discord has hung up
		return
	}

	// The answer goes by the callback, as for the gateway, and the 202 must not precede it.
	responded := make(chan struct{})
	h.inbox.Accept(&event, discord.Arrival{Responded: sync.OnceFunc(func() { close(responded) })})
	select {
	case <-responded:
		w.WriteHeader(http.StatusAccepted)
	case <-r.Context().Done():
	}
}

// isTimestampValid goes by Discord's clock, as the machine's may be wrong.
func (h *receiver) isTimestampValid(r *http.Request) bool {
	seconds, err := strconv.ParseInt(r.Header.Get("X-Signature-Timestamp"), 10, 64)
	return err == nil && h.inbox.REST.Clock.IsRecent(time.Unix(seconds, 0), timestampTolerance)
}

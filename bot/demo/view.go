package demo

import (
	"bytes"
	"fmt"
	"image"
	_ "image/gif"
	_ "image/png"
	"mime"
	"net/http"
	"strconv"
	"time"

	"solitaire/bot/discordtest"
)

// shownMessages is how far back the page's channel goes.
const shownMessages = 100

// A view is all that one player's page shows.
type view struct {
	Now      time.Time
	Players  []discordtest.User
	Channel  channelView // the server's
	Commands []discordtest.Command
	Messages []messageView
}

type channelView struct {
	ID   discordtest.ID
	Name string
}

type messageView struct {
	discordtest.Message
	Attachments []fileView // in place of the message's own, which hold the data
}

type fileView struct {
	URL           string
	Filename      string
	Description   string
	Size          int
	Width, Height int // 0 unless it is a picture
}

func (d *demo) serveView(w http.ResponseWriter, r *http.Request, player *discordtest.Client) {
	v := view{Now: d.clock.Now(), Players: d.players, Channel: channelView{d.server.Channel, "solitaire"}, Commands: player.Commands()}
	messages := player.Messages()
	for _, m := range messages[max(0, len(messages)-shownMessages):] {
		shown := messageView{Message: m}
		for _, a := range m.Attachments {
			url := fmt.Sprintf("/api/%s/%s/files/%d/%d", r.PathValue("player"), r.PathValue("place"), m.ID, a.ID)
			size, _, _ := image.DecodeConfig(bytes.NewReader(a.Data))
			shown.Attachments = append(shown.Attachments, fileView{url, a.Filename, a.Description, a.Size, size.Width, size.Height})
		}
		v.Messages = append(v.Messages, shown)
	}
	writeJSON(w, v)
}

// serveFile shows a picture, and offers anything else only as a download.
func serveFile(w http.ResponseWriter, r *http.Request, player *discordtest.Client) {
	id, _ := strconv.ParseUint(r.PathValue("message"), 10, 64)
	message, _ := player.Message(discordtest.ID(id))
	for _, a := range message.Attachments {
		if a.ID.String() != r.PathValue("file") {
			continue
		}
		kind, disposition := "application/octet-stream", "attachment"
		if _, format, err := image.DecodeConfig(bytes.NewReader(a.Data)); err == nil {
			kind, disposition = "image/"+format, "inline"
		}
		w.Header().Set("Content-Type", kind)
		w.Header().Set("Content-Disposition", mime.FormatMediaType(disposition, map[string]string{"filename": a.Filename}))
		_, _ = w.Write(a.Data) // fails only if the page has gone
		return
	}
	http.NotFound(w, r)
}

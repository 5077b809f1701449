package discord

import (
	"bytes"
	"encoding/json"
	"mime"
	"mime/multipart"
	"net/textproto"
	"path"
	"sync"

	"github.com/bwmarrin/discordgo"
)

// call is a request for which discordgo has an endpoint, but no function that
// takes the payload's type or keeps what is needed of the reply.
type call struct {
	method, url string
	payload     any // marshalled, if not nil
	file        *File
	reply       any // unmarshalled into, if not nil
}

// run is a rest.Request's Call.
func (c call) run(s *discordgo.Session) error {
	send := c.upload
	if c.file == nil {
		send = c.sendJSON
	}
	body, err := send(s)
	if err != nil || c.reply == nil {
		return err
	}
	return json.Unmarshal(body, c.reply)
}

func (c call) sendJSON(s *discordgo.Session) ([]byte, error) {
	return s.Request(c.method, c.url, c.payload)
}

// uploads holds buffers. discordgo's MultipartBodyWithJSON would grow a new one
// for every picture.
var uploads = sync.Pool{New: func() any { return new(bytes.Buffer) }}

func (c call) upload(s *discordgo.Session) ([]byte, error) {
	body := uploads.Get().(*bytes.Buffer)
	body.Reset()
	// Parts go straight to the buffer, so that only marshalling can fail.
	form := multipart.NewWriter(body)
	addPart := func(disposition, contentType string) {
		_, _ = form.CreatePart(textproto.MIMEHeader{"Content-Disposition": {disposition}, "Content-Type": {contentType}})
	}
	addPart(`form-data; name="payload_json"`, "application/json")
	if err := json.NewEncoder(body).Encode(c.payload); err != nil {
		return nil, err
	}
	addPart(multipart.FileContentDisposition("files[0]", c.file.Name), mime.TypeByExtension(path.Ext(c.file.Name)))
	body.Write(c.file.Data)
	_ = form.Close()

	reply, err := s.RequestWithLockedBucket(c.method, c.url, form.FormDataContentType(), body.Bytes(), s.Ratelimiter.LockBucket(""), 0)
	if err == nil { // after a failure the transport may still be reading it
		uploads.Put(body)
	}
	return reply, err
}

// messageReply is what is needed of a message that Discord returns.
type messageReply struct {
	ID    ID                     `json:"id"`
	Flags discordgo.MessageFlags `json:"flags"`
}

func (m messageReply) toSentMessage() SentMessage {
	return SentMessage{ID: m.ID, IsEphemeral: m.Flags&discordgo.MessageFlagsEphemeral != 0}
}

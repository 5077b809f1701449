package gateway

import (
	"bufio"
	"io"
	"net"
	"net/http"
	"strings"

	"github.com/bwmarrin/discordgo"
	"github.com/gorilla/websocket"

	"solitaire/bot/discord/internal/rest"
)

// session is what it takes to resume.
type session struct {
	id, address string
	sequence    int64
}

// startLibrary starts a discordgo session, which identifies or resumes once it
// is told hello, and then sends heartbeats. It gives the other end of that
// session's socket, which is a pipe; closing it ends the session.
//
// Each link has a new one, because closing one always takes discordgo a second.
func (s *shard) startLibrary() (*websocket.Conn, error) {
	library, _ := discordgo.New("Bot " + s.inbox.REST.Token) // never fails
	library.Client = &http.Client{Transport: pipeAddress{}}
	library.LogLevel = rest.Silent
	library.StateEnabled, library.ShouldReconnectOnError, library.Compress = false, false, false
	library.ShardID, library.ShardCount = s.id, s.count
	library.Identify.Intents = discordgo.IntentGuilds
	if s.session != nil {
		// discordgo learns what to resume only from a READY. Given one in place
		// of a hello, it takes note and hangs up at once.
		pipe, opened, err := open(library)
		if err != nil {
			return nil, err
		}
		err = pipe.WriteJSON(frame[wireSession]{Event: eventReady, Sequence: s.session.sequence, Data: wireSession{s.session.id}})
		_ = pipe.Close()
		<-opened
		if err != nil {
			return nil, err
		}
	}
	pipe, _, err := open(library)
	return pipe, err
}

type wireSession struct {
	ID string `json:"session_id"`
}

// open has discordgo dial a pipe. opened is closed when its handshake is over, however that went.
func open(library *discordgo.Session) (pipe *websocket.Conn, opened chan struct{}, err error) {
	theirs, ours := net.Pipe()
	library.Dialer = &websocket.Dialer{NetDial: func(string, string) (net.Conn, error) { return theirs, nil }}
	done := make(chan struct{})
	go func() {
		defer close(done)
		if library.Open() != nil {
			_ = theirs.Close()
		}
	}()

	w := pipeWriter{ours, bufio.NewReadWriter(bufio.NewReader(ours), bufio.NewWriter(ours))}
	handshake, err := http.ReadRequest(w.buffers.Reader)
	if err == nil {
		pipe, err = new(websocket.Upgrader).Upgrade(w, handshake, nil)
	}
	if err != nil {
		_ = ours.Close()
		return nil, nil, err
	}
	pipe.SetCloseHandler(func(int, string) error { return nil }) // discordgo awaits no echo
	return pipe, done, nil
}

// pipeAddress answers the one REST request of a gateway session, for an
// address to dial. Any will do, as the link dials the real one.
type pipeAddress struct{}

func (pipeAddress) RoundTrip(*http.Request) (*http.Response, error) {
	return &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(strings.NewReader(`{"url":"ws://pipe.invalid"}`))}, nil
}

// pipeWriter is as much of an HTTP server as upgrading a pipe needs.
type pipeWriter struct {
	conn    net.Conn
	buffers *bufio.ReadWriter
}

func (w pipeWriter) Hijack() (net.Conn, *bufio.ReadWriter, error) { return w.conn, w.buffers, nil }
func (pipeWriter) Header() http.Header                            { return http.Header{} }
func (pipeWriter) Write([]byte) (int, error)                      { return 0, io.ErrClosedPipe }
func (pipeWriter) WriteHeader(int)                                {}

//go:build unix

package pgtest

import (
	"io"
	"net"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgproto3"
)

// Wire is a network between clients and a server that can count, stall and cut.
type Wire struct {
	Address string
	// Trips counts the messages after which a client waits for the server.
	Trips atomic.Int64
	// Stalled drops all that clients send, as a dead network does, and delays new connections.
	Stalled atomic.Bool
	// CutAnswer closes the next connection on which the server answers, so that its client cannot know the outcome.
	CutAnswer atomic.Bool
}

// Wire starts a relay to the server.
func (s *Server) Wire(t testing.TB) *Wire {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	w := &Wire{Address: listener.Addr().String()}
	var relays sync.WaitGroup
	relays.Go(func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			go w.relay(client, s.Address())
		}
	})
	t.Cleanup(func() {
		listener.Close()
		relays.Wait()
	})
	return w
}

func (w *Wire) relay(client net.Conn, address string) {
	defer client.Close()
	for w.Stalled.Load() {
		time.Sleep(10 * time.Millisecond)
	}
	server, err := net.Dial("tcp", address)
	if err != nil {
		return
	}
	defer server.Close()
	go func() {
		defer client.Close()
		_, _ = io.Copy(writer(func(answer []byte) (int, error) {
			if w.CutAnswer.Swap(false) {
				return 0, net.ErrClosed
			}
			return client.Write(answer)
		}), server)
	}()

	messages := pgproto3.NewBackend(client, client)
	_ = messages.SetAuthType(pgproto3.AuthTypeGSS) // passes any password message through unread
	message, err := messages.ReceiveStartupMessage()
	for ; err == nil; message, err = messages.Receive() {
		switch message.(type) {
		case *pgproto3.Sync, *pgproto3.Query, *pgproto3.Flush:
			w.Trips.Add(1)
		}
		if !w.Stalled.Load() {
			bytes, _ := message.Encode(nil)
			_, _ = server.Write(bytes)
		}
	}
}

type writer func([]byte) (int, error)

func (w writer) Write(p []byte) (int, error) { return w(p) }

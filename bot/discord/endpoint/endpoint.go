// Package endpoint brings interactions as Discord's signed HTTP requests, which
// any number of processes can share behind a load balancer.
package endpoint

import (
	"cmp"
	"context"
	"crypto/ed25519"
	"encoding/hex"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"solitaire/bot/discord"
	"solitaire/bot/discord/internal/rest"
)

const (
	// requestTime bounds reading a request, and then answering it. Discord waits 3 s.
	requestTime = 5 * time.Second
	// idleTime is longer than the usual proxies', so that they close a connection first.
	idleTime       = 11 * time.Minute
	maxHeaderBytes = 32 << 10
	// lastCall is for a connection accepted just before the listener closed to send its request.
	lastCall = 250 * time.Millisecond
)

// Timing holds the endpoint's waits, so that tests can shorten them. A zero
// field takes the production value given in its comment.
type Timing struct {
	Drain   time.Duration // 3 s of serving after the signal to stop, while a load balancer notices
	Listing time.Duration // 10 min between listings of the bot's guilds
}

type endpoint struct {
	listener net.Listener
	timing   Timing
	serving  atomic.Bool
}

// New serves POST /interactions on the listener, and closes that when it is done.
func New(listener net.Listener, t Timing) discord.Source {
	return &endpoint{listener: listener, timing: Timing{
		Drain:   cmp.Or(t.Drain, 3*time.Second),
		Listing: cmp.Or(t.Listing, 10*time.Minute),
	}}
}

func (*endpoint) UsesEndpointURL() bool { return true }

// Connected is false during the drain, so that a health check turns traffic away.
func (e *endpoint) Connected() bool { return e.serving.Load() }

// Listen returns when ctx has ended and every request has had its first response.
func (e *endpoint) Listen(ctx context.Context, inbox *discord.Inbox) error {
	defer e.listener.Close()
	key, err := hex.DecodeString(inbox.PublicKey)
	if err != nil || len(key) != ed25519.PublicKeySize {
		return rest.Fatal("Discord gave no usable public key for the app; " + rest.AdviceOrigin)
	}
	receiver := &receiver{inbox: inbox, key: key}
	mux := http.NewServeMux()
	mux.HandleFunc("POST /interactions", func(w http.ResponseWriter, r *http.Request) {
		if !e.serving.Load() {
			w.Header().Set("Connection", "close") // leaves no idle connection to be cut as it is reused
		}
		receiver.ServeHTTP(w, r)
	})
	var connections sync.WaitGroup
	server := &http.Server{
		Handler: mux, ErrorLog: slog.NewLogLogger(inbox.Log.Handler(), slog.LevelDebug),
		ReadTimeout: requestTime, WriteTimeout: 2 * requestTime, IdleTimeout: idleTime, MaxHeaderBytes: maxHeaderBytes,
		ConnState: func(_ net.Conn, state http.ConnState) {
			switch state {
			case http.StateNew:
				connections.Add(1)
			case http.StateClosed:
				connections.Done()
			}
		},
	}
	defer connections.Wait()

	e.serving.Store(true)
	tasks, ctx := errgroup.WithContext(ctx)
	tasks.Go(func() error {
		err := server.Serve(e.listener)
		if ctx.Err() != nil { // the drain has closed the listener
			return nil
		}
		return fmt.Errorf("serve interactions: %w", err)
	})
	tasks.Go(func() error { return keepListing(ctx, inbox, e.timing.Listing) })
	<-ctx.Done()
	e.drain(server)
	return tasks.Wait()
}

// drain stops in steps, so that each request is either answered or refused
// before it is sent, which a load balancer can safely take elsewhere.
func (e *endpoint) drain(server *http.Server) {
	e.serving.Store(false)
	time.Sleep(e.timing.Drain)
	_ = e.listener.Close()
	time.Sleep(lastCall) // Shutdown drops a request that it has not begun to read
	ctx, cancel := context.WithTimeout(context.Background(), requestTime)
	defer cancel()
	_ = server.Shutdown(ctx) // whatever is left after that is too late for Discord
	_ = server.Close()
}

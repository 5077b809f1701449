// Package discordtest is a strict stand-in for Discord: a real HTTP and
// WebSocket server on loopback that an unmodified bot can talk to.
//
// It keeps messages as a client would show them and refuses what Discord
// refuses, with Discord's status and error codes. Where Discord's behaviour is
// undocumented it takes the reading that is hardest on the bot. What it does
// not model (embeds, modals, Components V2) it refuses as unsupported.
//
// It has wire types of its own and imports no Discord library, so that it
// cannot share the bot's mistakes. Its memory is bounded, and every method is
// safe for concurrent use.
package discordtest

import (
	"cmp"
	"context"
	"crypto/ed25519"
	"crypto/tls"
	"fmt"
	"net"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

// Options configure a Server. The zero value is a one-shard Discord on the
// real clock.
type Options struct {
	// Token is the bot token to accept.
	Token string
	// Now dates ids and responses, and runs the 3 s and 15 min clocks. Whatever it
	// says, a Client also gives up after 3 s of real time, and rate limits reset.
	Now func() time.Time
	// NoRateLimits lifts the limits on REST requests, for benchmarks.
	NoRateLimits bool
	// LimitOldInteractionEdits counts an interaction's edits towards the limit on
	// messages over an hour old. Whether Discord does is not documented.
	LimitOldInteractionEdits bool
	// Validator, if set, sees every REST request after the stand-in's own checks
	// of its encoding.
	Validator Validator
	// SizesOnly keeps the size of each attachment but not its data.
	SizesOnly bool
	// Certificates, if any, make it speak TLS and offer HTTP/2, as Discord does.
	Certificates []tls.Certificate

	// Shards is the shard count to recommend and require (default 1).
	Shards int
	// MaxConcurrency is how many shards may identify at once (default 1).
	MaxConcurrency int
	// IdentifyInterval is the real time that must pass between identifies that
	// share a concurrency bucket (default 5 s).
	IdentifyInterval time.Duration
	// StrictIdentify applies that interval to a shard that follows itself too,
	// as Discord does. It is off so that a test can restart the bot at once.
	StrictIdentify bool
	// IdentifiesLeft is what remains of the daily 1000 identifies (default all,
	// negative for none). One too many resets the token.
	IdentifiesLeft int
	// IdentifiesResetAfter is how often, in real time, they are restored (default 24 h).
	IdentifiesResetAfter time.Duration
	// HeartbeatInterval is announced in hello (default 41.25 s).
	HeartbeatInterval time.Duration
}

// A Validator checks the JSON of a request, which is nil if it had no body.
type Validator func(method string, route Route, body []byte) error

func (o Options) withDefaults() Options {
	o.Token = cmp.Or(o.Token, "stand-in.bot.token")
	o.Shards = cmp.Or(o.Shards, 1)
	o.MaxConcurrency = cmp.Or(o.MaxConcurrency, 1)
	o.IdentifyInterval = cmp.Or(o.IdentifyInterval, 5*time.Second)
	o.IdentifiesLeft = max(0, cmp.Or(o.IdentifiesLeft, dailyIdentifies))
	o.IdentifiesResetAfter = cmp.Or(o.IdentifiesResetAfter, 24*time.Hour)
	o.HeartbeatInterval = cmp.Or(o.HeartbeatInterval, 41250*time.Millisecond)
	if o.Now == nil {
		o.Now = time.Now
	}
	return o
}

// A Server is one running stand-in with one application in it.
type Server struct {
	opts   Options
	addr   string
	http   *http.Server
	ctx    context.Context // ends at Close
	cancel context.CancelFunc

	started time.Time          // by Options.Now
	key     ed25519.PrivateKey // signs the requests to endpoints
	sender  *http.Client       // makes them

	invalid atomic.Int64
	serial  atomic.Uint64
	revoked atomic.Bool
	fault   atomic.Pointer[func(Request) Fault]

	// mu guards the rest. Nothing is parsed, encoded or sent under it on the
	// path of a press.
	mu           sync.Mutex
	changed      chan struct{}
	refusals     []Refusal
	app          App
	commands     []Command
	buckets      buckets
	endpoints    endpoints
	world        world
	messages     messageStore
	interactions interactionStore
	gateway      gateway
}

// Start runs a stand-in on a free loopback port.
func Start(opts Options) (*Server, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, fmt.Errorf("start the Discord stand-in: %w", err)
	}
	opts = opts.withDefaults()
	_, key, _ := ed25519.GenerateKey(nil) // the system's randomness never fails
	s := &Server{
		started:      opts.Now(),
		key:          key,
		sender:       &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 1024}, Timeout: time.Minute},
		buckets:      buckets{byName: map[string]bucket{}},
		opts:         opts,
		addr:         listener.Addr().String(),
		world:        newWorld(),
		messages:     newMessageStore(),
		interactions: interactionStore{byToken: map[string]*interaction{}},
		gateway:      newGateway(opts),
	}
	s.ctx, s.cancel = context.WithCancel(context.Background())
	s.http = &http.Server{Handler: s.routes(), ReadHeaderTimeout: time.Minute}
	if len(opts.Certificates) > 0 {
		listener = tls.NewListener(listener, &tls.Config{Certificates: opts.Certificates, NextProtos: []string{"h2", "http/1.1"}})
	}
	go func() { _ = s.http.Serve(listener) }() // returns at Close
	return s, nil
}

// URL stands in for https://discord.com.
func (s *Server) URL() string { return s.origin("http") }

func (s *Server) origin(scheme string) string {
	if len(s.opts.Certificates) > 0 {
		scheme += "s"
	}
	return scheme + "://" + s.addr
}

// Token is the bot token that the stand-in accepts.
func (s *Server) Token() string { return s.opts.Token }

// Elapsed is the time since Start by Options.Now. A bot that has it for its
// monotonic clock follows any jump at once.
func (s *Server) Elapsed() time.Duration { return s.opts.Now().Sub(s.started) }

// Close drops every connection and fails the calls that are still waiting.
func (s *Server) Close() {
	s.cancel()
	_ = s.http.Close() // can only report on the listener, which is of no more use
	s.DropGateway()
	s.sender.CloseIdleConnections()
}

// WaitReady waits until slash commands are registered, and either every shard is
// connected or every endpoint passes Probe.
func (s *Server) WaitReady(ctx context.Context) error {
	var urls []string
	if err := s.waitUntil(ctx, func() bool {
		urls = s.endpoints.urls
		return slices.ContainsFunc(s.commands, func(c Command) bool { return !c.isEntryPoint() })
	}); err != nil {
		return fmt.Errorf("no commands were registered: %w (refused: %v)", err, s.Refusals())
	}
	if len(urls) > 0 {
		return s.waitProbed(ctx, urls)
	}
	return s.WaitConnected(ctx)
}

// Changed returns a channel that is closed at the next change to a message, a
// command or a gateway connection.
func (s *Server) Changed() <-chan struct{} {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.changed == nil {
		s.changed = make(chan struct{})
	}
	return s.changed
}

// notify wakes those waiting on Changed. The caller holds s.mu.
func (s *Server) notify() {
	if s.changed != nil {
		close(s.changed)
		s.changed = nil
	}
}

// waitUntil calls done, holding s.mu, after every change until it is true.
func (s *Server) waitUntil(ctx context.Context, done func() bool) error {
	for {
		changed := s.Changed()
		s.mu.Lock()
		ok := done()
		s.mu.Unlock()
		if ok {
			return nil
		}
		if err := s.wait(ctx, changed); err != nil {
			return err
		}
	}
}

func (s *Server) wait(ctx context.Context, signal <-chan struct{}) error {
	select {
	case <-signal:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	case <-s.ctx.Done():
		return net.ErrClosed
	}
}

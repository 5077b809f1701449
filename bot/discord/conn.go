// Package discord is the bot's connection to Discord, on discordgo. It knows
// nothing of the games. Interactions reach it from a Source: see the packages
// gateway and endpoint.
//
// It gives each interaction one answer in time, deferring, retrying or shedding
// as needed; acts on none that can no longer be answered; never shows a private
// answer in public, nor an older version of a message over a newer; pings only
// on request; and lets no token reach a log, an error or a metric.
package discord

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"solitaire/bot/discord/internal/rest"
)

// ErrFatal is wrapped by the errors after which restarting will not help until
// the operator has done what the error says.
var ErrFatal = rest.ErrFatal

const defaultMaxInFlight = 2048

// Config describes a connection. Token is required, and Run also needs Source.
type Config struct {
	Token   string // without "Bot " in front
	APIURL  string // replaces https://discord.com
	Version string // the bot's, for the User-Agent
	Source  Source
	Log     *slog.Logger
	// MaxInFlight is how many interactions may be answered at once before more are shed.
	MaxInFlight int
	// Observe is told, once for each interaction and from many goroutines, its
	// Plan's name, its outcome and the time from receipt. It must not block.
	Observe func(name, outcome string, took time.Duration)
	// Elapsed replaces the monotonic clock that carries Now forward.
	Elapsed func() time.Duration
	// WallClock replaces the machine's wall clock, which is one source of Now.
	WallClock func() time.Time
	Timing    Timing
}

// Timing holds the connection's waits, so that tests can shorten them. A zero
// field takes the production value given in its comment.
type Timing struct {
	Defer   time.Duration // 1.5 s from an interaction's creation: an unfinished answer is deferred
	Answer  time.Duration // 3 s from receipt: Discord's limit for the first response
	Work    time.Duration // 20 s from receipt: Plan.Run has timed out
	Deliver time.Duration // 20 s for a deferred answer, a post or an edit, retries included

	Backoff    time.Duration // 1 s: the first pause during an outage, which doubles
	MaxBackoff time.Duration // 1 min: the longest such pause
}

func (t Timing) withDefaults() Timing {
	return Timing{
		Defer:      cmp.Or(t.Defer, 1500*time.Millisecond),
		Answer:     cmp.Or(t.Answer, 3*time.Second),
		Work:       cmp.Or(t.Work, 20*time.Second),
		Deliver:    cmp.Or(t.Deliver, 20*time.Second),
		Backoff:    cmp.Or(t.Backoff, time.Second),
		MaxBackoff: cmp.Or(t.MaxBackoff, time.Minute),
	}
}

// Conn is a connection to Discord. Its methods are safe for concurrent use.
type Conn struct {
	cfg   Config
	log   *slog.Logger
	rest  *rest.Client
	ready chan struct{}

	name       atomic.Pointer[string]
	commandIDs atomic.Pointer[map[string]string]
	guilds     *guilds
	keys       keys
	// writers queues those who write to one message, so that none overtakes another.
	writers rest.Queues[ID]
	// waitingRedraws has the redrawKey of each redraw that is in such a queue.
	waitingRedraws sync.Map
}

// New checks the configuration. It does not use the network.
func New(cfg Config) (*Conn, error) {
	if cfg.Token == "" || strings.ContainsFunc(cfg.Token, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return nil, errors.New("the bot token is empty, or holds spaces or other characters that no token has")
	}
	origin, err := url.Parse(strings.TrimRight(cmp.Or(cfg.APIURL, "https://discord.com"), "/"))
	if err != nil || origin.Host == "" || origin.Scheme != "http" && origin.Scheme != "https" {
		return nil, errors.New("the API URL must be http:// or https:// and a host")
	}
	if cfg.MaxInFlight < 0 {
		return nil, errors.New("the limit on interactions in flight must not be negative")
	}
	cfg.MaxInFlight = cmp.Or(cfg.MaxInFlight, defaultMaxInFlight)
	cfg.Log = cmp.Or(cfg.Log, slog.New(slog.DiscardHandler))
	cfg.Timing = cfg.Timing.withDefaults()
	if cfg.Observe == nil {
		cfg.Observe = func(string, string, time.Duration) {}
	}
	client := rest.New(rest.Config{
		Token: cfg.Token, Origin: origin, Version: cmp.Or(cfg.Version, "dev"), Log: cfg.Log,
		Clock: rest.NewClock(cfg.Elapsed, cfg.WallClock), Backoff: rest.Backoff{Pause: cfg.Timing.Backoff, Limit: cfg.Timing.MaxBackoff},
	})
	return &Conn{cfg: cfg, log: cfg.Log, rest: client, ready: make(chan struct{}), guilds: newGuilds()}, nil
}

// Run logs what Examine would find wrong, registers the commands and serves h.
// When ctx ends it lets the Source wind down, finishes the interactions in
// flight and returns nil. It outlasts Discord's outages. Call it once.
func (c *Conn) Run(ctx context.Context, commands []Command, h Handler) error {
	if c.cfg.Source == nil {
		return errors.New("no source of interactions is configured")
	}
	defer c.rest.Close()
	err := c.run(ctx, commands, h)
	if ctx.Err() != nil && !errors.Is(err, ErrFatal) {
		return nil
	}
	return err
}

func (c *Conn) run(ctx context.Context, commands []Command, h Handler) error {
	var app application
	if err := c.rest.Insist(ctx, "ask Discord about the app", app.fetch()); err != nil {
		return err
	}
	c.name.Store(new(app.botName()))
	c.log.Info("invite the bot to a server with this link", "link", app.inviteLink())
	for _, finding := range []Finding{app.examineEndpoint(c.cfg.Source.UsesEndpointURL()), app.examineInstalls(), c.examineClock()} {
		finding.warn(c.log)
	}

	inbox := newInbox(ctx, c, h, app.VerifyKey)
	defer inbox.answers.unanswered.Wait()
	registered := make(chan struct{})
	tasks, ctx := errgroup.WithContext(ctx)
	tasks.Go(func() error { return c.cfg.Source.Listen(ctx, inbox) })
	tasks.Go(func() error {
		return c.keepRegistering(ctx, app, commands, sync.OnceFunc(func() { close(registered) }))
	})
	tasks.Go(func() error {
		err := cmp.Or(rest.Await(ctx, registered), rest.Await(ctx, inbox.listed))
		if err == nil {
			close(c.ready)
		}
		return err
	})
	return tasks.Wait()
}

// Ready is closed once all the guilds have been listed, and the
// commands are registered or the first try at that has failed.
func (c *Conn) Ready() <-chan struct{} { return c.ready }

// Connected reports whether interactions can arrive now.
func (c *Conn) Connected() bool { return c.cfg.Source != nil && c.cfg.Source.Connected() }

// Name is the bot user's, from Ready on.
func (c *Conn) Name() string { return *cmp.Or(c.name.Load(), new("")) }

// Now is Discord's time, in UTC. No single clock can move it: see rest.Clock.
func (c *Conn) Now() time.Time { return c.rest.Clock.Now() }

// Elapsed is the monotonic clock that carries Now forward.
func (c *Conn) Elapsed() time.Duration { return c.rest.Clock.Elapsed() }

// IsTimeConfirmed reports whether two sources have agreed on Now. Until then,
// work that no interaction asks for must wait.
func (c *Conn) IsTimeConfirmed() bool { return c.rest.Clock.IsConfirmed() }

// Skew is how far the machine's clock is ahead of Discord's, to about a second.
func (c *Conn) Skew() time.Duration { return c.rest.Clock.Skew() }

// deadline is when a request that is not a first response must be over.
func (c *Conn) deadline(ctx context.Context) time.Time {
	deadline := time.Now().Add(c.cfg.Timing.Deliver)
	if sooner, ok := ctx.Deadline(); ok && sooner.Before(deadline) {
		return sooner
	}
	return deadline
}

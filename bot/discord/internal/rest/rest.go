// Package rest runs discordgo's requests within deadlines and Discord's rate
// limits, keeps tokens out of their errors, and learns the time from them.
package rest

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/bwmarrin/discordgo"
	"golang.org/x/time/rate"
)

const (
	// maxConnections bounds the write buffers' memory. It matters behind an
	// HTTP/1.1 proxy; HTTP/2 carries many requests on one connection.
	maxConnections = 512
	// maxTLSConnections is lower because Go dials for every request that finds the
	// HTTP/2 connections full, and in a rush the handshakes would crowd out the answers.
	maxTLSConnections = 16
	// writeBuffer lets a board and its headers leave in one system call.
	writeBuffer = 64 << 10

	shortestAttempt, longestAttempt = 500 * time.Millisecond, 10 * time.Second

	// Together these keep the bot's own token within Discord's 50 requests a second.
	botRate, botBurst = 35, 10
)

// Config describes a Client.
type Config struct {
	Token   string
	Origin  *url.URL // stands for https://discord.com
	Version string   // the bot's
	Log     *slog.Logger
	Clock   *Clock
	Backoff Backoff // between attempts during an outage
}

// Client is safe for concurrent use.
type Client struct {
	Config
	transport *http.Transport
	userAgent string
	holds     holds
	buckets   Queues[string]
	botPace   *rate.Limiter
}

// Request is one call of discordgo's, and the limits that it counts against.
type Request struct {
	// Token is the interaction's token in the call's path, or "" to use the bot's.
	Token string
	// Bucket names the route's rate limit.
	Bucket string
	// OldIn is the channel of the message to be edited, if that is over an hour old.
	OldIn string
	// Gap is how long the bucket rests afterwards, for a limit that no header announces.
	Gap  time.Duration
	Call func(*discordgo.Session) error
}

// New does not use the network.
func New(cfg Config) *Client {
	library, _ := discordgo.New("") // never fails
	connections := maxConnections
	if cfg.Origin.Scheme == "https" {
		connections = maxTLSConnections
	}
	return &Client{
		Config:    cfg,
		userAgent: library.UserAgent + " solitaire/" + cfg.Version,
		holds:     holds{clock: cfg.Clock, until: map[string]moment{}},
		botPace:   rate.NewLimiter(botRate, botBurst),
		transport: &http.Transport{
			Proxy:               http.ProxyFromEnvironment,
			DialContext:         (&net.Dialer{Timeout: longestAttempt}).DialContext,
			ForceAttemptHTTP2:   true,
			MaxConnsPerHost:     connections,
			MaxIdleConnsPerHost: connections,
			IdleConnTimeout:     90 * time.Second,
			TLSHandshakeTimeout: longestAttempt,
			WriteBufferSize:     writeBuffer,
			// Every answer shares one HTTP/2 connection, so a dead one must be found soon.
			HTTP2: &http.HTTP2Config{SendPingTimeout: 10 * time.Second, PingTimeout: 5 * time.Second},
		},
	}
}

// Close drops the idle connections.
func (c *Client) Close() { c.transport.CloseIdleConnections() }

// Once makes one attempt, which may take half of the time to the deadline so
// that a stalled connection leaves time for another. A request that a known
// rate limit would refuse fails as a 429 without being sent.
// Any error is a *Failure, unless the request could not even be encoded.
func (c *Client) Once(ctx context.Context, deadline time.Time, req Request) error {
	ctx, cancel := context.WithTimeout(ctx, min(max(time.Until(deadline)/2, shortestAttempt), longestAttempt))
	defer cancel()
	t := &transport{client: c, ctx: ctx, req: req}
	err := c.attempt(t)
	if err == nil {
		return nil
	}
	if withURL, ok := errors.AsType[*url.Error](err); ok {
		err = withURL.Err
	}
	f := FailureOf(err)
	if f == nil && !t.used {
		return fmt.Errorf("encode a request: %w", err)
	}
	if f == nil {
		f = &Failure{text: err.Error()}
	}
	f.text = redact(c.Redact(f.text), req.Token)
	return f
}

func (c *Client) attempt(t *transport) error {
	ctx, req := t.ctx, t.req
	// Each attempt has a session of its own: a lasting one never frees its
	// rate-limit buckets, and makes unrelated edits queue for one lock.
	session := &discordgo.Session{
		Client:      &http.Client{Transport: t},
		Ratelimiter: discordgo.NewRatelimiter(),
		UserAgent:   c.userAgent,
		LogLevel:    Silent,
	}
	if req.Token == "" {
		session.Token = "Bot " + c.Token
		// Only the reply to one request tells whether its bucket has room for the next.
		turn, leave := c.buckets.Join(req.Bucket)
		defer leave()
		if Await(ctx, turn) != nil || c.botPace.Wait(ctx) != nil {
			return &Failure{Status: http.StatusTooManyRequests, RetryAfter: shortestAttempt, withheld: true}
		}
	}
	if wait := c.holds.wait(req); wait > 0 {
		return &Failure{Status: http.StatusTooManyRequests, RetryAfter: wait, withheld: true}
	}
	return req.Call(session)
}

// Silent is the log level at which discordgo, whose lines can hold tokens, logs nothing.
const Silent = discordgo.LogError - 1

// Barred reports whether Discord is known to be refusing all requests for now.
func (c *Client) Barred() bool { return c.holds.longest(everything) > 0 }

// Redact removes the bot's token from text that came from outside.
func (c *Client) Redact(text string) string { return redact(text, c.Token) }

func redact(text, token string) string {
	if token == "" {
		return text
	}
	return strings.ReplaceAll(text, token, "[token]")
}

// transport carries one attempt. It turns every reply but a success into a
// Failure before discordgo sees it, because discordgo would retry a 502 at once,
// sleep through a 429 whatever the deadline, and lose the status of a reply
// that is not JSON.
type transport struct {
	client *Client
	ctx    context.Context
	req    Request
	used   bool
}

func (t *transport) RoundTrip(req *http.Request) (*http.Response, error) {
	c := t.client
	t.used = true
	// discordgo's endpoints are fixed to discord.com and to version 9.
	target := *c.Origin
	target.Path += "/api/v10" + strings.TrimPrefix(req.URL.Path, "/api/v"+discordgo.APIVersion)
	target.RawQuery = req.URL.RawQuery
	req = req.WithContext(t.ctx)
	req.URL, req.Host = &target, target.Host

	sentAt := c.Clock.elapsed()
	resp, err := c.transport.RoundTrip(req)
	if err != nil {
		return nil, err
	}
	c.holds.learn(t.req, resp.Header)
	switch resp.StatusCode {
	case http.StatusOK, http.StatusCreated, http.StatusNoContent:
		// A failure is more likely to come from a proxy, with a clock of its own.
		if date, err := http.ParseTime(resp.Header.Get("Date")); err == nil {
			c.Clock.observeDate(date, sentAt)
		}
		resp.Header = nil // leaves discordgo's rate limiter nothing to parse
		return resp, nil
	}
	defer resp.Body.Close()
	f := readFailure(resp)
	c.holds.refused(t.req, f)
	return nil, f
}

// ListGuilds asks for a page of the bot's guilds, in the order of their ids.
func ListGuilds(after string, limit int, page *[]*discordgo.UserGuild) Request {
	return Request{Bucket: "guilds", Call: func(s *discordgo.Session) (err error) {
		*page, err = s.UserGuilds(limit, "", after, false)
		return err
	}}
}

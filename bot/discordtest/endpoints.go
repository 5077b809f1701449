package discordtest

import (
	"bytes"
	"context"
	"crypto/ed25519"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// EndpointStats count the interactions that were sent by HTTP, copies included.
type EndpointStats struct {
	Accepted int // answered with 202
	Passed   int // times that one address refused the connection, and the next was tried
	Failed   int // no address took it, or one did and gave no 202
}

type endpoints struct {
	urls       []string
	duplicates float64
	stats      EndpointStats
}

// SetEndpoints has interactions go as signed requests to these URLs, and not to
// the gateway. It plays the load balancer too: each goes to one at random, and
// on to the next if the connection is refused. With none, the gateway is back.
func (s *Server) SetEndpoints(urls ...string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.endpoints.urls, s.app.EndpointURL = slices.Clone(urls), ""
	if len(urls) > 0 {
		s.app.EndpointURL = urls[0]
	}
}

// SetDuplicates has this share of the interactions, from 0 to 1, go to two
// endpoints at once.
func (s *Server) SetDuplicates(share float64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.endpoints.duplicates = share
}

// EndpointStats returns the counts so far.
func (s *Server) EndpointStats() EndpointStats {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.endpoints.stats
}

// dispatchByHTTP reports whether the interaction went out once. The caller holds s.mu.
func (s *Server) dispatchByHTTP(in *interaction) (clean bool) {
	urls := s.endpoints.urls
	if len(urls) == 0 {
		return false
	}
	first := rand.N(len(urls))
	go s.offer(in, urls, first)
	twice := s.gateway.duplicateNext || rand.Float64() < s.endpoints.duplicates
	if twice {
		s.gateway.duplicateNext = false
		go s.offer(in, urls, first+1)
	}
	return !twice
}

// offer sends an interaction to each URL in turn, until one takes it.
func (s *Server) offer(in *interaction, urls []string, first int) {
	var status, passed int
	var err error
	for ; passed < len(urls); passed++ {
		status, _, err = s.post(s.ctx, urls[(first+passed)%len(urls)], s.sign(in.event, s.opts.Now()), in.event)
		if !neverRead(err) {
			break
		}
	}

	s.mu.Lock()
	defer s.mu.Unlock()
	stats := &s.endpoints.stats
	stats.Passed += passed
	switch {
	case err != nil:
		stats.Failed++
		in.troubled = true
	case status != http.StatusAccepted:
		stats.Failed++
		s.record(Refusal{Request: "endpoint", Status: status, Reason: "an interaction must be answered by the callback and a 202"})
	case in.callbacks == 0 && !in.troubled:
		stats.Failed++
		s.record(Refusal{Request: "endpoint", Status: status, Reason: "the 202 came before the callback"})
	default:
		stats.Accepted++
	}
}

// neverRead reports whether a connection was refused, or was reset as one is
// that still waits to be accepted when its listener closes.
func neverRead(err error) bool {
	failed, ok := errors.AsType[*net.OpError](err)
	return ok && failed.Op == "dial" || errors.Is(err, syscall.ECONNRESET) || errors.Is(err, syscall.EPIPE)
}

func (s *Server) sign(body []byte, at time.Time) http.Header {
	timestamp := strconv.FormatInt(at.Unix(), 10)
	return http.Header{
		"Content-Type":          {"application/json"},
		"X-Signature-Timestamp": {timestamp},
		"X-Signature-Ed25519":   {hex.EncodeToString(ed25519.Sign(s.key, append([]byte(timestamp), body...)))},
	}
}

// post gives the reply's status, and its body if that is declared as JSON.
func (s *Server) post(ctx context.Context, url string, header http.Header, body []byte) (status int, reply []byte, err error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, url, bytes.NewReader(body))
	if err != nil {
		return 0, nil, err
	}
	req.Header = header
	resp, err := s.sender.Do(req)
	if err != nil {
		return 0, nil, err
	}
	defer resp.Body.Close()
	reply, err = io.ReadAll(resp.Body)
	if !strings.HasPrefix(resp.Header.Get("Content-Type"), "application/json") {
		reply = nil
	}
	return resp.StatusCode, reply, err
}

// Probe tests an endpoint as Discord does before it accepts the URL, and from
// time to time: a PING must get a pong, and any bad signature a 401.
func (s *Server) Probe(ctx context.Context, url string) error {
	now := s.opts.Now()
	ping := encode(object{"id": s.idAt(now), "application_id": ApplicationID, "type": pingInteraction, "token": newToken(), "version": 1})
	status, reply, err := s.post(ctx, url, s.sign(ping, now), ping)
	if err != nil {
		return err
	}
	var pong struct{ Type int }
	if json.Unmarshal(reply, &pong) != nil || status != http.StatusOK || pong.Type != 1 {
		return fmt.Errorf("a PING got status %d and the JSON %q", status, reply)
	}

	with := func(name, value string) http.Header {
		header := s.sign(ping, now)
		header.Set(name, value)
		return header
	}
	for name, header := range map[string]http.Header{
		"no signature":             with("X-Signature-Ed25519", ""),
		"a malformed signature":    with("X-Signature-Ed25519", "abc"),
		"another body's signature": s.sign([]byte("{}"), now),
		"a changed timestamp":      with("X-Signature-Timestamp", strconv.FormatInt(now.Unix()+1, 10)),
		"an old timestamp":         s.sign(ping, now.Add(-time.Hour)),
		"a future timestamp":       s.sign(ping, now.Add(24*time.Hour)),
	} {
		status, _, err := s.post(ctx, url, header, ping)
		if err != nil {
			return err
		}
		if status != http.StatusUnauthorized {
			return fmt.Errorf("a PING with %s got status %d, not 401", name, status)
		}
	}
	return nil
}

// waitProbed waits until every endpoint passes Probe.
func (s *Server) waitProbed(ctx context.Context, urls []string) error {
	for _, url := range urls {
		for err := s.Probe(ctx, url); err != nil; err = s.Probe(ctx, url) {
			if !s.delay(ctx, 10*time.Millisecond) || s.ctx.Err() != nil {
				return fmt.Errorf("%s is not a working endpoint: %w", url, err)
			}
		}
	}
	return nil
}

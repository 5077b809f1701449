package gateway

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"sync/atomic"
	"time"

	"github.com/gorilla/websocket"

	"solitaire/bot/discord"
	"solitaire/bot/discord/internal/rest"
)

// maxResumes is how many times in a row resuming may fail before the session,
// whose address may be the trouble, is given up.
const maxResumes = 3

// Gateway close codes that call for more than resuming.
const (
	closeNotAuthenticated  = 4003
	closeBadToken          = 4004
	closeBadSequence       = 4007
	closeSessionTimedOut   = 4009
	closeBadShard          = 4010
	closeShardingRequired  = 4011
	closeBadVersion        = 4012
	closeBadIntents        = 4013
	closeDisallowedIntents = 4014
)

// shard keeps one gateway session alive, over one link after another.
type shard struct {
	*gateway
	id, count int
	listed    func()
	up        atomic.Bool

	// turn is shared by the shards that may not identify together. Whoever
	// holds its one value may, from the time that the value names.
	turn    chan time.Time
	hasTurn bool

	session *session  // nil if there is none to resume
	address string    // of the gateway, for a new session
	upSince time.Time // of the current link
}

// run returns when ctx ends, with a fatal error, or with errMoreShards.
func (s *shard) run(ctx context.Context) error {
	pauses, failures := s.inbox.REST.Backoff, 0
	steady := true // no link has failed soon after the one before
	for {
		s.upSince = time.Time{}
		err := s.connect(ctx)
		s.up.Store(false)
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if err := s.judge(err); err != nil {
			return err
		}

		failures++
		if !s.upSince.IsZero() {
			failures = 0
			if time.Since(s.upSince) > 5*s.inbox.REST.Backoff.Pause {
				pauses, steady = s.inbox.REST.Backoff, true
			}
		}
		if failures >= maxResumes {
			s.session = nil
		}
		// Discord moves sessions as a matter of routine: the first time, resume at once and quietly.
		pause, level := time.Duration(0), slog.LevelDebug
		if !steady || s.session == nil {
			pause, level = pauses.Next(), slog.LevelWarn
		}
		steady = false
		s.inbox.Log.Log(ctx, level, "not connected to Discord's gateway", "shard", s.id, "error", s.inbox.REST.Redact(err.Error()), "retry_in", pause)
		if err := rest.Sleep(ctx, pause); err != nil {
			return err
		}
	}
}

// connect runs one link until it ends, resuming the session if there is one.
func (s *shard) connect(ctx context.Context) error {
	l := &link{shard: s}
	defer func() {
		if s.session != nil {
			s.session.sequence = l.sequence.Load()
		}
	}()
	if s.session != nil {
		l.sequence.Store(s.session.sequence)
		return l.run(ctx, s.session.address)
	}

	if err := s.takeTurn(ctx); err != nil {
		return err
	}
	defer s.endTurn(0)
	address, err := s.starts.wait(ctx)
	if err != nil {
		return err
	}
	s.address = address
	err = l.run(ctx, address)
	if l.greeted() {
		s.identified()
	}
	return err
}

// identified counts the identify of this turn, whatever came of it, and ends the turn.
func (s *shard) identified() {
	if s.hasTurn {
		s.starts.spentToday(1)
		s.endTurn(s.timing.IdentifyGap)
	}
}

func (s *shard) takeTurn(ctx context.Context) error {
	if s.hasTurn {
		return nil
	}
	select {
	case from := <-s.turn:
		s.hasTurn = true
		return rest.Sleep(ctx, time.Until(from))
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (s *shard) endTurn(gap time.Duration) {
	if s.hasTurn {
		s.hasTurn = false
		s.turn <- time.Now().Add(gap)
	}
}

// judge forgets the session if the link's end rules out resuming, and returns
// an error if it rules out reconnecting.
func (s *shard) judge(cause error) error {
	if errors.Is(cause, rest.ErrFatal) {
		return cause
	}
	if errors.Is(cause, errSessionLost) {
		s.session = nil
	}
	closed, ok := errors.AsType[*websocket.CloseError](cause)
	if !ok {
		return nil
	}
	switch closed.Code {
	case closeNotAuthenticated, closeBadSequence, closeSessionTimedOut:
		s.session = nil
	case closeBadToken:
		return rest.ErrToken
	case closeShardingRequired:
		return errMoreShards
	case closeBadShard:
		return rest.Fatal(fmt.Sprintf("the gateway refused shard %d of %d (close code 4010); start the bot again, and check SOLITAIRE_API_URL if it is set", s.id, s.count))
	case closeBadVersion:
		return rest.Fatal("the gateway no longer speaks this version of its protocol (close code 4012); upgrade the bot")
	case closeBadIntents, closeDisallowedIntents:
		return rest.Fatal(fmt.Sprintf("the gateway refused the Guilds intent (close code %d); check the app's Bot page in the Developer Portal, and upgrade the bot", closed.Code))
	}
	return nil
}

// wireGuild is all that is needed of a guild. discordgo's type would decode
// every channel, role and member.
type wireGuild struct {
	ID          discord.ID `json:"id"`
	Unavailable bool       `json:"unavailable"`
}

func (s *shard) onEvent(name string, data json.RawMessage) error {
	switch name {
	case eventReady:
		return s.onReady(data)
	case eventResumed:
		s.markUp()
	case eventGuildCreate, eventGuildDelete:
		var guild wireGuild
		switch {
		case json.Unmarshal(data, &guild) != nil || guild.ID == 0:
			s.inbox.Log.Warn("ignored a malformed event", "event", name)
		case name == eventGuildCreate:
			s.inbox.GuildJoined(guild.ID)
		case !guild.Unavailable:
			s.inbox.GuildRemoved(guild.ID)
		}
	case eventInteraction: // the link has taken any well-formed one
		s.inbox.Log.Warn("ignored a malformed event", "event", name)
	}
	return nil
}

func (s *shard) onReady(data json.RawMessage) error {
	var ready struct { // discordgo's Ready lacks the address
		wireSession
		ResumeURL string      `json:"resume_gateway_url"`
		Guilds    []wireGuild `json:"guilds"`
	}
	// A list that is missing or unreadable must not pass for "removed from every guild".
	if json.Unmarshal(data, &ready) != nil || ready.ID == "" || ready.Guilds == nil {
		return errBadReady
	}
	ids := make([]discord.ID, len(ready.Guilds))
	for i, guild := range ready.Guilds {
		if guild.ID == 0 {
			return errBadReady
		}
		ids[i] = guild.ID
	}
	s.session = &session{id: ready.ID, address: cmp.Or(ready.ResumeURL, s.address)}
	s.identified()
	s.inbox.GuildsListed(ids, s.covers)
	s.markUp()
	s.listed()
	return nil
}

// covers applies Discord's formula for a guild's shard.
func (s *shard) covers(guild discord.ID) bool { return int(guild>>22%discord.ID(s.count)) == s.id }

func (s *shard) markUp() {
	s.upSince = time.Now()
	s.up.Store(true)
	s.inbox.Log.Debug("connected to Discord's gateway", "shard", s.id)
}

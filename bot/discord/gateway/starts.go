package gateway

import (
	"context"
	"encoding/json"
	"net/http"
	"sync"
	"time"

	"github.com/bwmarrin/discordgo"

	"solitaire/bot/discord/internal/rest"
)

// usualLimit is the number of identifies a day to assume if a proxy does not say.
const usualLimit = 1000

// startLimit rations identifies, because Discord resets the token of a bot
// that passes its daily limit, usually 1,000. A tenth of the limit is free to
// use, each further identify waits Timing.Ration, and the last twentieth is
// never used. The count is Discord's own, so it holds across a crash loop.
type startLimit struct {
	rest   *rest.Client
	timing Timing

	mu      sync.Mutex
	advice  discordgo.GatewayBotResponse
	fetched time.Time
	// This process counts too, in case a proxy serves a stale count.
	spent    int
	dayStart time.Time
}

// fetch gives Discord's advice on connecting, no older than maxAge.
func (l *startLimit) fetch(ctx context.Context, maxAge time.Duration) (discordgo.GatewayBotResponse, error) {
	l.mu.Lock()
	advice, age := l.advice, time.Since(l.fetched)
	l.mu.Unlock()
	if age < maxAge {
		return advice, nil
	}
	err := l.rest.Insist(ctx, "ask Discord for its gateway", rest.Request{Bucket: "gateway", Call: func(s *discordgo.Session) error {
		// GatewayBot panics on a reply of null.
		body, err := s.Request(http.MethodGet, discordgo.EndpointGatewayBot, nil)
		if err != nil {
			return err
		}
		advice = discordgo.GatewayBotResponse{SessionStartLimit: discordgo.SessionInformation{Total: usualLimit, Remaining: usualLimit}}
		return json.Unmarshal(body, &advice)
	}})
	if err != nil {
		return advice, err
	}
	advice.Shards = max(advice.Shards, 1)
	advice.SessionStartLimit.MaxConcurrency = max(advice.SessionStartLimit.MaxConcurrency, 1)
	l.mu.Lock()
	defer l.mu.Unlock()
	l.advice, l.fetched = advice, time.Now()
	return advice, nil
}

// wait returns, with the gateway's address, when an identify can be afforded.
func (l *startLimit) wait(ctx context.Context) (address string, err error) {
	for maxAge := l.timing.IdentifyGap; ; maxAge = 0 {
		advice, err := l.fetch(ctx, maxAge)
		if err != nil {
			return "", err
		}
		limit := advice.SessionStartLimit
		exhausted := limit.Remaining <= limit.Total/20
		pause := l.timing.Ration
		if exhausted {
			pause = max(time.Duration(limit.ResetAfter)*time.Millisecond, l.rest.Backoff.Pause)
		} else if max(limit.Total-limit.Remaining, l.spentToday(0)) < limit.Total/10 {
			return advice.URL, nil
		}
		l.rest.Log.Warn("waiting to connect, because the bot has connected unusually often today and Discord resets its token at the limit; is it restarting in a loop?",
			"remaining", limit.Remaining, "limit", limit.Total, "wait", pause)
		if err := rest.Sleep(ctx, pause); err != nil || !exhausted {
			return advice.URL, err
		}
	}
}

// spentToday adds more identifies to this process's count, and gives the count.
func (l *startLimit) spentToday(more int) int {
	l.mu.Lock()
	defer l.mu.Unlock()
	if time.Since(l.dayStart) > 24*time.Hour {
		l.spent, l.dayStart = 0, time.Now()
	}
	l.spent += more
	l.advice.SessionStartLimit.Remaining -= more
	return l.spent
}

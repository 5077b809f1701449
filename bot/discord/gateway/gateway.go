// Package gateway brings interactions and news of guilds over Discord's
// WebSocket gateway. It keeps every shard connected, or says why it cannot.
package gateway

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"solitaire/bot/discord"
	"solitaire/bot/discord/internal/rest"
)

var errMoreShards = errors.New("more shards are needed")

// Timing holds the gateway's waits, so that tests can shorten them. A zero
// field takes the production value given in its comment.
type Timing struct {
	Handshake   time.Duration // 15 s from dialling to the first sign that Discord is listening
	IdentifyGap time.Duration // 5 s: Discord's least gap between identifies that share a bucket
	Ration      time.Duration // 5 min: the wait before an identify once a tenth of the day's are spent
}

// gateway runs as many shards as Discord recommends.
type gateway struct {
	timing Timing
	shards atomic.Pointer[[]*shard]

	inbox  *discord.Inbox
	starts *startLimit
}

// New does not use the network.
func New(t Timing) discord.Source {
	return &gateway{timing: Timing{
		Handshake:   cmp.Or(t.Handshake, 15*time.Second),
		IdentifyGap: cmp.Or(t.IdentifyGap, 5*time.Second),
		Ration:      cmp.Or(t.Ration, 5*time.Minute),
	}}
}

func (*gateway) UsesEndpointURL() bool { return false }

// Connected reports whether every shard is up. A link that dies silently is
// noticed within two heartbeats.
func (g *gateway) Connected() bool {
	shards := g.shards.Load()
	if shards == nil {
		return false
	}
	for _, s := range *shards {
		if !s.up.Load() {
			return false
		}
	}
	return true
}

// Listen returns when ctx ends, or with a fatal error.
func (g *gateway) Listen(ctx context.Context, inbox *discord.Inbox) error {
	g.inbox, g.starts = inbox, &startLimit{rest: inbox.REST, timing: g.timing}
	for count := 0; ; {
		advice, err := g.starts.fetch(ctx, 0)
		if err != nil {
			return err
		}
		if advice.Shards <= count {
			return rest.Fatal(fmt.Sprintf("the gateway demands more shards than the %d that the API recommends (close code 4011); start the bot again later, and check SOLITAIRE_API_URL if it is set", advice.Shards))
		}
		count = advice.Shards
		if err := g.runShards(ctx, count, advice.SessionStartLimit.MaxConcurrency); !errors.Is(err, errMoreShards) {
			return err
		}
		inbox.Log.Info("the bot has outgrown its shards; reconnecting with more", "shards", count)
		if err := rest.Sleep(ctx, g.timing.IdentifyGap); err != nil {
			return err
		}
	}
}

func (g *gateway) runShards(ctx context.Context, count, concurrency int) error {
	var unlisted atomic.Int64
	unlisted.Store(int64(count))
	shards := make([]*shard, count)
	for i := range shards {
		shards[i] = &shard{gateway: g, id: i, count: count, listed: sync.OnceFunc(func() {
			if unlisted.Add(-1) == 0 {
				g.inbox.AllListed()
			}
		})}
		if i < concurrency {
			shards[i].turn = make(chan time.Time, 1)
			shards[i].turn <- time.Time{}
		} else {
			shards[i].turn = shards[i%concurrency].turn
		}
	}
	g.shards.Store(&shards)

	tasks, ctx := errgroup.WithContext(ctx)
	for _, s := range shards {
		// Discord wants the shards started in order, so each has its turn before the next is started.
		if s.takeTurn(ctx) != nil {
			break
		}
		tasks.Go(func() error { return s.run(ctx) })
	}
	return tasks.Wait()
}

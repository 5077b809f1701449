package bot

import (
	"context"
	"errors"
	"fmt"
	"time"

	"solitaire/bot/discord"
	"solitaire/bot/play"
	"solitaire/bot/recovery"
	"solitaire/bot/view"
	"solitaire/storage"
)

const (
	// choresTime bounds one round of chores. What is left waits for the next.
	choresTime = 2 * time.Minute
	// leaseTerm outlasts a round and the wait before it, so that no two processes overlap.
	leaseTerm = choresTime + 90*time.Second
)

func (b *Bot) keepHouse(ctx context.Context) {
	b.lastJobRunAt = b.conn.Elapsed() // uptime excludes the wait for Discord
	for ticks := time.Tick(b.choreEvery); ctx.Err() == nil; {
		b.games.Rest()
		// Each has its own time, so that an outage at Discord cannot use up the deals'.
		err := errors.Join(b.doChores(ctx), b.withLease(ctx, b.games.PrepareDailies))
		if err != nil && ctx.Err() == nil {
			b.log.Warn("housekeeping failed", "error", err)
		}
		select {
		case <-ticks:
		case <-ctx.Done():
		}
	}
	// Should this fail, the next process waits for the lease to run out.
	releasing, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
	defer cancel()
	_, _ = b.store.Lease(releasing, b.process, 0)
}

func (b *Bot) doChores(ctx context.Context) error {
	// The time before an attempt that does not run is dropped, so uptime excludes an outage.
	elapsed := b.conn.Elapsed()
	uptime := elapsed - b.lastJobRunAt
	b.lastJobRunAt = elapsed
	return b.withLease(ctx, func(ctx context.Context) error { return b.games.Chores(ctx, uptime, herald{b}, membership{b.conn}) })
}

// withLease does a round of work if this is the process that holds the lease.
func (b *Bot) withLease(ctx context.Context, work func(context.Context) error) error {
	// While disconnected, the bot cannot know which servers it is in.
	if !b.conn.Connected() || !b.conn.IsTimeConfirmed() {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, choresTime)
	defer cancel()
	if held, err := b.store.Lease(ctx, b.process, leaseTerm); !held {
		return err
	}
	return recovery.Run(func() error { return work(ctx) })
}

// herald implements play.Herald.
type herald struct{ *Bot }

func (h herald) inLanguage(locale string) view.View { return h.viewFor(locale, storage.Settings{}) }

// nonce names one post, so that Discord takes a retry for the same one.
func nonce(kind string, t play.Table) string {
	return kind + view.Short(t.Channel) + "-" + view.Short(t.Date)
}

func (h herald) PostTable(ctx context.Context, t play.Table) (storage.ID, error) {
	kind := "t"
	if t.Repost {
		kind = "u"
	}
	message, err := h.conn.Post(ctx, discord.ID(t.Channel), nonce(kind, t), h.inLanguage(t.Language).Table(t))
	return storage.ID(message), lasting(err)
}

func (h herald) EditTable(ctx context.Context, message storage.ID, t play.Table) error {
	return lasting(h.conn.Edit(ctx, discord.ID(t.Channel), discord.ID(message), h.inLanguage(t.Language).Table(t)))
}

func (h herald) Remind(ctx context.Context, t play.Table, users []storage.ID) error {
	_, err := h.conn.Post(ctx, discord.ID(t.Channel), nonce("r", t), h.inLanguage(t.Language).Reminder(t.Server, users))
	return lasting(err)
}

func (h herald) EditCard(ctx context.Context, c *storage.Challenge, server storage.Server) error {
	return lasting(h.conn.Edit(ctx, discord.ID(c.Channel), discord.ID(c.Message), h.inLanguage(play.LanguageOf(server)).ChallengeCard(c, false)))
}

// lasting marks the failures that trying again cannot mend.
func lasting(err error) error {
	switch {
	case errors.Is(err, discord.ErrMessageGone):
		return fmt.Errorf("%w: %w", play.ErrMessageGone, err)
	case errors.Is(err, discord.ErrCannotPost):
		return fmt.Errorf("%w: %w", play.ErrChannelRefuses, err)
	case errors.Is(err, discord.ErrRejected):
		return fmt.Errorf("%w: %w", play.ErrRejected, err)
	}
	return err
}

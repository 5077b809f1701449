package rest

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"time"
)

// ErrFatal is wrapped by errors that only the operator can mend.
var ErrFatal = errors.New("cannot use Discord")

// The remedies for the two refusals that are fatal.
const (
	AdviceToken  = "get a new one at https://discord.com/developers/applications (your app, Bot, Reset Token) and set DISCORD_TOKEN"
	AdviceOrigin = "check SOLITAIRE_API_URL if it is set, and upgrade the bot if not"
)

// ErrToken says that Discord refused the bot's token.
var ErrToken = Fatal("the bot token was refused; " + AdviceToken)

// Fatal gives an ErrFatal that says what to do.
func Fatal(advice string) error { return fmt.Errorf("%w: %s", ErrFatal, advice) }

// Do makes attempts until one succeeds, or retrying cannot help by the deadline.
func (c *Client) Do(ctx context.Context, deadline time.Time, req Request) error {
	return Retry(ctx, deadline, func() error { return c.Once(ctx, deadline, req) })
}

// Retry is Do for attempts of the caller's own making.
func Retry(ctx context.Context, deadline time.Time, attempt func() error) error {
	afterOutage := Backoff{50 * time.Millisecond, 2 * time.Second}
	afterRefusal := Backoff{700 * time.Millisecond, 10 * time.Second} // these count towards a ban
	for {
		err := attempt()
		f := FailureOf(err)
		var pause time.Duration
		switch {
		case !f.Transient():
			return err
		case f.withheld:
			pause = f.RetryAfter
		case f.Unsure():
			pause = max(afterOutage.Next(), f.RetryAfter)
		default:
			pause = max(afterRefusal.Next(), f.RetryAfter)
		}
		if pause >= time.Until(deadline) || Sleep(ctx, pause) != nil {
			return err
		}
	}
}

// Insist makes a request that the bot cannot run without, and outlasts any
// outage. It fails with ctx's error or with an ErrFatal.
func (c *Client) Insist(ctx context.Context, purpose string, req Request) error {
	pauses := c.Backoff
	for {
		err := c.Once(ctx, time.Now().Add(2*longestAttempt), req)
		f := FailureOf(err)
		switch {
		case err == nil || ctx.Err() != nil:
			return ctx.Err()
		case f.HasStatus(http.StatusUnauthorized):
			return ErrToken
		case f == nil || f.HasStatus(http.StatusNotFound):
			return Fatal(fmt.Sprintf("could not %s (%v); %s", purpose, err, AdviceOrigin))
		}
		pause := f.RetryAfter
		if !f.withheld {
			pause = max(pause, pauses.Next())
			c.Log.Warn("could not "+purpose, "error", err, "retry_in", pause)
		}
		if err := Sleep(ctx, pause); err != nil {
			return err
		}
	}
}

// Backoff gives pauses that double up to a limit.
type Backoff struct{ Pause, Limit time.Duration }

// Next shortens each pause at random by up to a quarter, so that those who
// failed together return apart.
func (b *Backoff) Next() time.Duration {
	pause := min(b.Pause, b.Limit)
	b.Pause = 2 * pause
	return pause - rand.N(pause/4+1)
}

// Sleep waits for d, and returns an error if ctx ends first.
func Sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
	case <-ctx.Done():
	}
	return ctx.Err()
}

// Await waits for a signal, and returns an error if ctx ends first.
func Await(ctx context.Context, signal <-chan struct{}) error {
	select {
	case <-signal:
	case <-ctx.Done():
	}
	return ctx.Err()
}

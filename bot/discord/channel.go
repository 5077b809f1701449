package discord

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/bwmarrin/discordgo"

	"solitaire/bot/discord/internal/rest"
)

var (
	// ErrCannotPost is wrapped by errors from Post and Edit that say that the
	// bot lacks access or a permission, or that the channel is gone.
	ErrCannotPost = errors.New("cannot post in this channel")
	// ErrMessageGone is wrapped by the error from Edit for a deleted message.
	ErrMessageGone = errors.New("the message has been deleted")
	// ErrRejected is wrapped by any other error from Post and Edit that sending
	// the request again will not change, such as that of an archived thread.
	ErrRejected = errors.New("the message was rejected")
)

// A channel takes about three edits in six seconds of messages over an hour
// old. No header announces that limit.
const oldAge, oldEditGap = time.Hour, 2100 * time.Millisecond

// Post sends a message to a channel, and gives its id. For a few minutes Discord
// takes a post with the same nonce, of at most 25 characters, to be the same
// post, so retries do not repeat it.
func (c *Conn) Post(ctx context.Context, channel ID, nonce string, m Message) (ID, error) {
	deadline := c.deadline(ctx)
	var posted messageReply
	_, err := c.sendOrFallBack(&m, func(m *Message) error {
		payload := m.wire(0)
		payload.Nonce, payload.EnforceNonce = nonce, nonce != ""
		post := call{http.MethodPost, discordgo.EndpointChannelMessages(channel.String()), payload, m.File, &posted}
		return c.rest.Do(ctx, deadline, rest.Request{Bucket: "post in " + channel.String(), Call: post.run})
	})
	return posted.ID, channelError(ctx, "post", err)
}

// Edit replaces one of the bot's public messages, in a channel where the bot
// user is. It waits, within reason, until the channel takes another edit.
func (c *Conn) Edit(ctx context.Context, channel, message ID, m Message) error {
	deadline := c.deadline(ctx)
	turn, leave := c.writers.Join(message)
	defer leave()
	if err := rest.Await(ctx, turn); err != nil {
		return err
	}
	_, err := c.sendOrFallBack(&m, func(m *Message) error {
		edit := call{http.MethodPatch, discordgo.EndpointChannelMessage(channel.String(), message.String()), m.wire(0), m.File, nil}
		return c.rest.Do(ctx, deadline, c.channelEdit(channel, message, edit.run))
	})
	return channelError(ctx, "edit", err)
}

func (c *Conn) channelEdit(channel, message ID, edit func(*discordgo.Session) error) rest.Request {
	req := rest.Request{Bucket: "edit in " + channel.String(), OldIn: c.oldIn(channel, message), Call: edit}
	if req.OldIn != "" {
		req.Gap = oldEditGap
	}
	return req
}

// oldIn gives a request's OldIn.
func (c *Conn) oldIn(channel, message ID) string {
	const margin = time.Minute // for the time that the request may wait
	if c.Now().Sub(message.created()) < oldAge-margin {
		return ""
	}
	return channel.String()
}

func channelError(ctx context.Context, verb string, err error) error {
	f := rest.FailureOf(err)
	switch {
	case err == nil:
		return nil
	case f.HasCode(discordgo.ErrCodeUnknownMessage):
		return fmt.Errorf("%w: %w", ErrMessageGone, err)
	case f.BlamesChannel():
		return fmt.Errorf("%w: %w", ErrCannotPost, err)
	case f.IsPermanent():
		return fmt.Errorf("%w: %w", ErrRejected, err)
	case ctx.Err() != nil:
		return ctx.Err()
	}
	return fmt.Errorf("%s a message: %w", verb, err)
}

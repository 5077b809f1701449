package discord

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/bwmarrin/discordgo"

	"solitaire/bot/discord/internal/rest"
)

const (
	// tokenLife is a safe minute short of Discord's: an expired token counts towards a ban.
	tokenLife = 14 * time.Minute
	// retireWithin is short because a shutdown waits for it.
	retireWithin = 3 * time.Second
)

// shown is a message that an answer has written, and the ways to write it again.
type shown struct {
	key                     string
	guild, channel, message ID
	hasText, isEphemeral    bool

	interaction        ID
	application, token string
	original           bool // it is that token's @original
	byChannel          bool // the bot user can edit it, if it is in the guild
}

// formatWebhookTarget returns the message's name in the paths of its interaction's token.
func (s shown) formatWebhookTarget() string {
	if s.original {
		return "@original"
	}
	return s.message.String()
}

// keys remembers the last message shown under each Response.Key.
type keys struct {
	mu       sync.Mutex
	last     recent[string, ID]
	messages recent[ID, shown]
}

// note records what a message now shows, and gives the key's message before it.
func (k *keys) note(s shown) (earlier ID) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if s.key == "" || s.message == 0 {
		k.messages.delete(s.message)
		return 0
	}
	earlier, _ = k.last.get(s.key)
	k.last.set(s.key, s.message)
	k.messages.set(s.message, s)
	return earlier
}

// clear makes a key have no latest message, and returns the one that it had.
func (k *keys) clear(key string) (earlier ID) {
	k.mu.Lock()
	defer k.mu.Unlock()
	earlier, _ = k.last.get(key)
	k.last.delete(key)
	return earlier
}

// recordKey stores s under its response's key, and lists the messages that it succeeds.
// A user's ephemeral messages have a key of their own, because one that Discord
// forced to be ephemeral must not retire a message that others see.
func (x *exchange) recordKey(response *Response, s shown) {
	if response.Key == "" || s.message == 0 {
		x.keys.note(s)
		return
	}
	otherKey := response.Key + " " + x.reply.User.String()
	s.key = response.Key
	if s.isEphemeral {
		s.key, otherKey = otherKey, s.key
	}
	earlier := []shown{{key: s.key, message: x.keys.note(s)}}
	if s.message == x.reply.Message {
		return
	}
	if isForced := s.isEphemeral && response.Delivery != Private; !isForced {
		earlier = append(earlier, shown{key: otherKey, message: x.keys.clear(otherKey)})
	}
	x.retiring = append(x.retiring, slices.DeleteFunc(earlier, func(s shown) bool { return s.message == 0 })...)
}

// take forgets and gives a message, if it still shows the key and another has succeeded it.
func (k *keys) take(key string, message ID) (shown, bool) {
	k.mu.Lock()
	defer k.mu.Unlock()
	s, _ := k.messages.get(message)
	last, _ := k.last.get(key)
	if s.key != key || last == message {
		return shown{}, false
	}
	k.messages.delete(message)
	return s, true
}

// retire strips a message that a newer one under its key has succeeded, if it can.
func (c *Conn) retire(ctx context.Context, key string, message ID) {
	ctx, cancel := context.WithTimeout(ctx, retireWithin)
	defer cancel()
	turn, leave := c.writers.Join(message)
	defer leave()
	if rest.Await(ctx, turn) != nil {
		return
	}
	s, ok := c.keys.take(key, message)
	if !ok {
		return
	}
	if req, possible := c.retirement(s); possible {
		if err := c.rest.Do(ctx, c.deadline(ctx), req); err != nil {
			c.log.Debug("could not retire an earlier message", "error", err)
		}
	}
}

func (c *Conn) retirement(s shown) (req rest.Request, possible bool) {
	edit := discordgo.WebhookEdit{Components: &[]discordgo.MessageComponent{}, AllowedMentions: new(pinging(nil))}
	if s.hasText { // a message cannot be left empty
		edit.Attachments = &[]*discordgo.MessageAttachment{}
	}
	switch {
	case c.Now().Sub(s.interaction.created()) < tokenLife:
		return rest.Request{Token: s.token, Bucket: s.interaction.String(), OldIn: c.oldIn(s.channel, s.message), Call: func(session *discordgo.Session) error {
			_, err := session.WebhookMessageEdit(s.application, s.token, s.formatWebhookTarget(), &edit)
			return err
		}}, true
	case s.byChannel && (s.guild == 0 || c.guilds.has(s.guild)):
		return c.channelEdit(s.channel, s.message, func(session *discordgo.Session) error {
			_, err := session.ChannelMessageEditComplex(&discordgo.MessageEdit{
				Channel: s.channel.String(), ID: s.message.String(),
				Components: edit.Components, Attachments: edit.Attachments, AllowedMentions: edit.AllowedMentions,
			})
			return err
		}), true
	}
	return rest.Request{}, false
}

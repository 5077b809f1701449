package discordtest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"slices"
	"time"
)

// ErrNoAnswer is what a user sees as "The application did not respond".
var ErrNoAnswer = errors.New("the application did not respond")

// Permissions are a member's permission bits. In JSON they are a decimal string.
type Permissions uint64

// The permissions that matter to commands.
const (
	Administrator Permissions = 1 << 3
	ManageGuild   Permissions = 1 << 5

	viewChannel     Permissions = 1 << 10
	sendMessages    Permissions = 1 << 11
	embedLinks      Permissions = 1 << 14
	attachFiles     Permissions = 1 << 15
	useCommands     Permissions = 1 << 31
	useExternalApps Permissions = 1 << 50

	everyone = viewChannel | sendMessages | embedLinks | attachFiles | useCommands | useExternalApps
)

// MarshalText writes the bits in decimal.
func (p Permissions) MarshalText() ([]byte, error) { return ID(p).MarshalText() }

// UnmarshalJSON takes a string or a number, as Discord does.
func (p *Permissions) UnmarshalJSON(data []byte) error { return (*ID)(p).UnmarshalJSON(data) }

// A Client is one user in one place. Its calls wait for the bot's final answer,
// which after a deferral is the first edit or follow-up that is more than a lone
// "…". They fail with ErrNoAnswer if the bot has not even deferred within 3 s.
//
// Set its fields between calls, not during them.
type Client struct {
	User  User
	Place Place
	// Locale is the language of the user's Discord (default en-GB).
	Locale string
	// Permissions are the user's in a guild, beyond what everyone has.
	Permissions Permissions
	// IgnoreCommandPermissions offers commands whatever their
	// default_member_permissions, as a guild's admins can arrange.
	IgnoreCommandPermissions bool
	// In a guild that has not installed the app, IsInSlowmode makes every new message
	// ephemeral, and CannotAttachFiles each that has a file.
	IsInSlowmode, CannotAttachFiles bool

	server *Server
}

// Client puts a user in a place. Both must come from this server.
func (s *Server) Client(user User, place Place) *Client {
	return &Client{User: user, Place: place, server: s}
}

// Messages returns what the user sees in the channel, oldest first.
func (c *Client) Messages() []Message {
	c.server.mu.Lock()
	defer c.server.mu.Unlock()
	return c.server.messages.seenBy(c.User.ID, c.Place.Channel)
}

// Message returns a message as it is now, if the user can see it.
func (c *Client) Message(id ID) (Message, bool) {
	p, ok := c.see(id)
	return p.Message, ok
}

func (c *Client) see(id ID) (post, bool) {
	c.server.mu.Lock()
	defer c.server.mu.Unlock()
	if p, ok := c.server.messages.get(id); ok && p.Place == c.Place && p.visibleTo(c.User.ID) {
		return p, true
	}
	return post{}, false
}

// WaitFor waits until the user sees a message that matches, and returns the
// newest such. It is for what no call returns: posts and later follow-ups.
func (c *Client) WaitFor(ctx context.Context, match func(Message) bool) (Message, error) {
	for {
		changed := c.server.Changed()
		for _, m := range slices.Backward(c.Messages()) {
			if match(m) {
				return m, nil
			}
		}
		if err := c.server.wait(ctx, changed); err != nil {
			return Message{}, fmt.Errorf("no message matched: %w", err)
		}
	}
}

// Press presses a button. The message may be an old snapshot and the id may be
// forged, but the user must be able to see the message.
func (c *Client) Press(ctx context.Context, msg Message, customID string) (Reply, error) {
	return c.click(ctx, msg, wireData{ComponentType: buttonComponent, CustomID: customID})
}

// Select picks a value from a menu, on the same terms as Press. It fails with
// ErrAlreadySelected if that is still the user's selection.
func (c *Client) Select(ctx context.Context, msg Message, customID, value string) (Reply, error) {
	if err := c.server.recordSelection(msg.ID, selection{c.User.ID, customID, value}); err != nil {
		return Reply{}, err
	}
	return c.click(ctx, msg, wireData{ComponentType: menuComponent, CustomID: customID, Values: []string{value}})
}

func (c *Client) click(ctx context.Context, msg Message, data wireData) (Reply, error) {
	p, ok := c.see(msg.ID)
	if !ok {
		return Reply{}, fmt.Errorf("message %d is not there for this user to see", msg.ID)
	}
	in := &interaction{kind: componentInteraction, clicked: p.ID}
	err := c.interact(ctx, in, data, p.wire())
	return in.reply, err
}

// channel returns a copy of the channel's state, and whether the app is installed there.
func (c *Client) channel() (ch channel, installed bool) {
	c.server.mu.Lock()
	defer c.server.mu.Unlock()
	ch = *c.server.world.channels[c.Place.Channel]
	return ch, ch.installed()
}

func (c *channel) context() int {
	switch c.kind {
	case dmChannel:
		return botDMContext
	case groupDMChannel:
		return privateContext
	}
	return guildContext
}

// interact sends an interaction and waits until it is finished.
func (c *Client) interact(ctx context.Context, in *interaction, data wireData, clicked *wireMessage) error {
	s := c.server
	ch, installed := c.channel()
	in.created = s.opts.Now()
	in.id, in.token, in.done = s.idAt(in.created), newToken(), make(chan struct{})
	in.user, in.place, in.userInstall = c.User.ID, c.Place, !installed
	in.reply.Interaction = in.id

	event := wireInteraction{
		ID: in.id, ApplicationID: ApplicationID, Type: in.kind, Token: in.token, Version: 1, Data: data,
		Context: ch.context(), ChannelID: ch.Channel, Channel: ch.wire(), Message: clicked,
		AppPermissions: everyone, Locale: cmp.Or(c.Locale, defaultLocale), AttachmentSizeLimit: maxFileBytes,
	}
	if ch.denied {
		event.AppPermissions &^= sendMessages
	}
	if installed {
		event.Owners.Guild = &ch.Guild
	} else {
		event.Owners.User = c.User.ID
	}
	if ch.guild == nil {
		event.User = c.User.wire()
	} else {
		s.mu.Lock()
		event.GuildID, event.GuildLocale = ch.Guild, ch.guild.locale
		event.Member = new(ch.guild.member(c.User.ID, c.Permissions))
		s.mu.Unlock()
		event.Member.User = c.User.wire()
		if c.CannotAttachFiles {
			event.Member.Permissions &^= attachFiles
		}
		in.forcedPrivate = !installed && (event.Member.Permissions&useExternalApps == 0 || c.IsInSlowmode)
		in.filesForcePrivate = !installed && c.CannotAttachFiles
	}
	in.event = encode(event)

	s.mu.Lock()
	s.interactions.byToken[in.token] = in
	in.troubled = !s.dispatchInteraction(in)
	s.mu.Unlock()
	return s.await(ctx, in)
}

func (s *Server) dispatchInteraction(in *interaction) (clean bool) {
	if s.app.EndpointURL != "" {
		return s.dispatchByHTTP(in)
	}
	return s.gateway.dispatch(in.place.Guild, 0, "INTERACTION_CREATE", in.event)
}

func (s *Server) await(ctx context.Context, in *interaction) error {
	timer := time.NewTimer(answerWindow)
	defer timer.Stop()
	for deferred := false; ; deferred = true {
		var err error
		select {
		case <-in.done:
			return in.err
		case <-ctx.Done():
			err = ctx.Err()
		case <-s.ctx.Done():
			err = net.ErrClosed
		case <-timer.C:
			timer.Reset(tokenLifetime - answerWindow)
		}
		s.mu.Lock()
		if err != nil {
			s.interactions.finish(in, Message{}, in.explain(err))
		} else if deferred || !in.acknowledged {
			s.expire(in)
		}
		s.mu.Unlock()
	}
}

// Redeliver sends an earlier interaction again, also to a restarted bot, and
// waits until the bot tries to answer it. A bot that ignores it gives the
// context's error.
func (s *Server) Redeliver(ctx context.Context, id ID) error {
	s.mu.Lock()
	i := slices.IndexFunc(s.interactions.finished, func(in *interaction) bool { return in.id == id })
	if i < 0 {
		s.mu.Unlock()
		return fmt.Errorf("interaction %d is not among the last %d", id, maxFinished)
	}
	in := s.interactions.finished[i]
	before := in.callbacks
	in.troubled = true
	s.dispatchInteraction(in)
	s.mu.Unlock()
	return s.waitUntil(ctx, func() bool { return in.callbacks > before })
}

package discord

import (
	"context"
	"log/slog"
	"sync"

	"solitaire/bot/discord/internal/rest"
)

// A Source is a way for interactions and news of guilds to arrive. One Source
// serves one Conn, once.
type Source interface {
	// Listen fills the inbox until ctx ends, and not after it has returned.
	Listen(context.Context, *Inbox) error
	// Connected reports whether interactions can arrive now.
	Connected() bool
	// UsesEndpointURL reports whether the app must have an Interactions
	// Endpoint URL for this Source to hear anything, or must have none.
	UsesEndpointURL() bool
}

// Inbox is a Source's view of a running Conn. Its methods never block.
type Inbox struct {
	REST      *rest.Client
	Log       *slog.Logger
	PublicKey string // the app's, in hex

	answers    *answerer
	guilds     *guilds
	listed     chan struct{}
	markListed func()
}

func newInbox(ctx context.Context, c *Conn, h Handler, publicKey string) *Inbox {
	listed := make(chan struct{})
	return &Inbox{
		REST: c.rest, Log: c.log, PublicKey: publicKey, answers: newAnswerer(ctx, c, h), guilds: c.guilds,
		listed: listed, markListed: sync.OnceFunc(func() { close(listed) }),
	}
}

// Arrival says how an Event came.
type Arrival struct {
	// Replayed is true if it may have waited for any time in Discord's queue.
	Replayed bool
	// Responded, if set, is called at least once: when the first response has
	// been sent, or none will be.
	Responded func()
}

// Accept starts answering an interaction.
func (in *Inbox) Accept(e *Event, how Arrival) {
	if how.Responded == nil {
		how.Responded = func() {}
	}
	if received, ok := e.parse(); ok {
		in.answers.accept(received, how)
		return
	}
	in.Log.Debug("ignored an interaction that is incomplete or of an unknown kind", "type", int(e.Type))
	how.Responded()
}

// GuildsListed takes the complete list of the bot user's guilds, unavailable
// ones too, among those for which covers is true.
func (in *Inbox) GuildsListed(ids []ID, covers func(ID) bool) { in.guilds.replace(ids, covers) }

// AllListed says that the lists so far cover every guild.
func (in *Inbox) AllListed() { in.markListed() }

// GuildJoined notes that the bot is in a guild.
func (in *Inbox) GuildJoined(id ID) { in.guilds.add(id) }

// GuildRemoved notes that the bot has left a guild.
func (in *Inbox) GuildRemoved(id ID) { in.guilds.remove(id) }

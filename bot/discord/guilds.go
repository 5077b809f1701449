package discord

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/bwmarrin/discordgo"

	"solitaire/bot/discord/internal/rest"
)

// guilds is the set of guilds in which the bot user is a member. It holds the
// state and not the events, so a reader that fails loses nothing.
type guilds struct {
	mu     sync.Mutex
	member map[ID]bool
}

func newGuilds() *guilds { return &guilds{member: map[ID]bool{}} }

// replace makes ids the whole of the set among the guilds for which covers is true.
func (g *guilds) replace(ids []ID, covers func(ID) bool) {
	g.mu.Lock()
	defer g.mu.Unlock()
	maps.DeleteFunc(g.member, func(id ID, _ bool) bool { return covers(id) })
	for _, id := range ids {
		g.member[id] = true
	}
}

func (g *guilds) add(id ID) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.member[id] = true
}

func (g *guilds) remove(id ID) {
	g.mu.Lock()
	defer g.mu.Unlock()
	delete(g.member, id)
}

func (g *guilds) has(id ID) bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.member[id]
}

// GuildIDs returns the guilds that the bot user is in, unavailable ones too, in
// order. It is complete from Ready on.
func (c *Conn) GuildIDs() []ID {
	c.guilds.mu.Lock()
	defer c.guilds.mu.Unlock()
	return slices.Sorted(maps.Keys(c.guilds.member))
}

// InGuild reports whether the bot user is a member of a guild. An interaction
// cannot tell: a guild can install the app's commands alone. Where no events
// announce new guilds, it asks Discord about one that it does not know.
func (c *Conn) InGuild(ctx context.Context, guild ID) (bool, error) {
	known := c.guilds.has(guild)
	if known || guild == 0 || c.Connected() && !c.cfg.Source.UsesEndpointURL() {
		return known, nil
	}
	return c.FetchMembership(ctx, guild)
}

// FetchMembership asks Discord whether the bot user is a member of guild.
func (c *Conn) FetchMembership(ctx context.Context, guild ID) (isMember bool, err error) {
	// Asking for the guild itself would be refused, and count towards a ban.
	var next []*discordgo.UserGuild
	if err := c.rest.Do(ctx, c.deadline(ctx), rest.ListGuilds((guild-1).String(), 1, &next)); err != nil {
		return false, fmt.Errorf("fetch the bot's membership of guild %d: %w", guild, err)
	}
	if len(next) == 0 || next[0] == nil || next[0].ID != guild.String() {
		return false, nil
	}
	c.guilds.add(guild)
	return true, nil
}

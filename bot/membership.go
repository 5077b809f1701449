package bot

import (
	"context"

	"solitaire/bot/discord"
	"solitaire/storage"
)

// membership implements play.Membership.
type membership struct{ conn *discord.Conn }

func (m membership) ListGuilds() (ids []storage.ID) {
	for _, id := range m.conn.GuildIDs() {
		ids = append(ids, storage.ID(id))
	}
	return ids
}

func (m membership) IsMember(ctx context.Context, guildID storage.ID) (bool, error) {
	return m.conn.InGuild(ctx, discord.ID(guildID))
}

func (m membership) FetchMembership(ctx context.Context, guildID storage.ID) (bool, error) {
	return m.conn.FetchMembership(ctx, discord.ID(guildID))
}

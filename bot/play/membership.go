package play

import (
	"context"
	"errors"
	"maps"
	"slices"

	"solitaire/storage"
)

// Membership says which guilds the bot user is in.
type Membership interface {
	// ListGuilds may lack a guild that the bot joined minutes ago.
	ListGuilds() []storage.ID
	// IsMember asks Discord unless events keep the list up to date.
	IsMember(ctx context.Context, guildID storage.ID) (bool, error)
	// FetchMembership always asks Discord.
	FetchMembership(ctx context.Context, guildID storage.ID) (bool, error)
}

// maxMembershipRequests bounds each job's requests, of which Discord takes one a second.
const maxMembershipRequests = 20

// syncGuilds makes the stored membership equal to Discord's. It runs every time,
// so neither an outage of the store nor a lost record leaves the two apart.
func (s *Service) syncGuilds(ctx context.Context, membership Membership) error {
	stored, err := s.store.Servers(ctx)
	if err != nil {
		return err
	}
	joined := map[storage.ID]bool{}
	for _, id := range membership.ListGuilds() {
		joined[id] = true
	}
	var unlisted []storage.ID
	for _, guild := range stored {
		if guild.Member && !joined[guild.ID] {
			unlisted = append(unlisted, guild.ID)
		}
		if guild.Member {
			delete(joined, guild.ID)
		}
	}
	return errors.Join(
		s.setMember(ctx, true, slices.Collect(maps.Keys(joined))...),
		each(unlisted[:min(len(unlisted), maxMembershipRequests)], 1, func(id storage.ID) error {
			if isMember, err := membership.IsMember(ctx, id); isMember || err != nil {
				return err
			}
			return s.setMember(ctx, false, id)
		}),
	)
}

// setMember counts a change of membership as use, so data outlasts a removal by KeptDays.
func (s *Service) setMember(ctx context.Context, isMember bool, guildIDs ...storage.ID) error {
	if len(guildIDs) == 0 {
		return nil
	}
	today := storage.DateOf(s.now())
	return s.store.ChangeServers(ctx, func(guild *storage.Server) {
		guild.Member, guild.Used = isMember, max(guild.Used, today)
	}, guildIDs...)
}

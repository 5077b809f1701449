package play

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"solitaire/storage"
)

const (
	// IdleDays is how long a player's data outlasts their last game.
	IdleDays = 730

	// retentionCatchUpFactor is how much faster than real time the retention time may run.
	retentionCatchUpFactor = 2
	expiryBatchSize        = 128
)

// deleteExpired deletes what has expired by the retention time, which it first
// advances. uptime is how long the bot has been serving since the previous call.
func (s *Service) deleteExpired(ctx context.Context, now time.Time, uptime time.Duration, membership Membership) error {
	retentionTime, err := s.store.AdvanceRetentionTime(ctx, now, retentionCatchUpFactor*uptime)
	if err != nil {
		return err
	}
	if retentionTime.After(now) {
		retentionTime = now
	}
	date := storage.DateOf(retentionTime)
	return errors.Join(
		s.expirePlayers(ctx, date-IdleDays),
		s.purgeGuilds(ctx, date-KeptDays, membership),
		inSteps(ctx, func() (bool, error) { return s.store.Sweep(ctx, now, retentionTime) }),
	)
}

func (s *Service) expirePlayers(ctx context.Context, seenBefore storage.Date) error {
	userIDs, err := s.store.Idle(ctx, seenBefore, expiryBatchSize)
	if err != nil {
		return err
	}
	deletedCount := 0
	err = each(userIDs, 1, func(userID storage.ID) error {
		isDeleted, err := s.store.ExpirePlayer(ctx, userID, seenBefore)
		if isDeleted {
			deletedCount++
		}
		return err
	})
	if deletedCount > 0 {
		s.log.Info("deleted the data of inactive players", "players", deletedCount, "last_active_before", seenBefore)
	}
	return err
}

func (s *Service) purgeGuilds(ctx context.Context, usedBefore storage.Date, membership Membership) error {
	guilds, err := s.store.Servers(ctx)
	if err != nil {
		return err
	}
	guilds = slices.DeleteFunc(guilds, func(guild storage.Server) bool { return !guild.Abandoned(usedBefore) })
	return each(guilds[:min(len(guilds), maxMembershipRequests)], 1, func(guild storage.Server) error {
		if err := s.purgeGuild(ctx, guild, usedBefore, membership); err != nil {
			return fmt.Errorf("purge guild %d: %w", guild.ID, err)
		}
		return nil
	})
}

func (s *Service) purgeGuild(ctx context.Context, guild storage.Server, usedBefore storage.Date, membership Membership) error {
	isMember, err := membership.FetchMembership(ctx, guild.ID)
	if err != nil {
		return err
	}
	if isMember {
		return s.setMember(ctx, true, guild.ID)
	}
	s.log.Info("deleting the data of an inactive guild that the bot is not in", "guild", guild.ID, "last_active", guild.Used)
	return inSteps(ctx, func() (bool, error) { return s.store.PurgeServer(ctx, guild.ID, usedBefore) })
}

package play

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"solitaire/bot/recovery"
	"solitaire/engine"
	"solitaire/storage"
)

const (
	dueAtOnce = 128
	// savesAtOnce lets the losses at a deadline share commits, and leaves
	// connections to the database free for presses.
	savesAtOnce = 8
	// cardsAtOnce bounds the challenges tended in one round.
	cardsAtOnce   = 1000
	noticesAtOnce = 8
)

// Rest gives back the memory of players and solvers that have gone idle. Every
// process calls it, about once a minute.
func (s *Service) Rest() {
	s.players.forgetIdle(s.now())
	s.searches.releaseIdle()
}

// Chores does what the passing of time calls for. One process calls it, about
// once a minute, and only while the time is confirmed and the guilds are listed.
// uptime is how long the bot has been serving since the previous call.
func (s *Service) Chores(ctx context.Context, uptime time.Duration, herald Herald, membership Membership) error {
	now := s.now()
	var errs []error
	for _, job := range []func() error{
		func() error { return s.meetDeadlines(ctx, now) },
		func() error { return s.syncGuilds(ctx, membership) },
		func() error { return s.tendChallenges(ctx, now, herald) },
		func() error { return s.tendServers(ctx, herald) },
		func() error { return s.deleteExpired(ctx, now, uptime, membership) },
	} {
		errs = append(errs, recovery.Run(job))
	}
	return errors.Join(errs...)
}

// meetDeadlines scores and ends the games whose time has come. A game that fails
// by itself is logged, and holds up neither the others nor the caller.
func (s *Service) meetDeadlines(ctx context.Context, now time.Time) error {
	// Such a game may stay due, at the head of the list.
	var mu sync.Mutex
	failed := map[storage.GameID]bool{}
	return inSteps(ctx, func() (bool, error) {
		limit := len(failed) + dueAtOnce
		games, _, err := s.store.Due(ctx, now, limit)
		if err != nil {
			return true, err
		}
		isLastBatch := len(games) < limit
		games = slices.DeleteFunc(games, func(id storage.GameID) bool { return failed[id] })
		return isLastBatch, each(games, savesAtOnce, func(id storage.GameID) error {
			err := recovery.Run(func() error {
				_, err := s.load(ctx, storage.Query{Game: id}, now)
				return err
			})
			if err == nil || ctx.Err() != nil || errors.Is(err, storage.ErrUnavailable) {
				return err
			}
			if !errors.Is(err, ErrUnknownGame) { // a later release will score it
				s.log.Error("could not apply a game's deadline", "game", id, "error", err)
			}
			mu.Lock()
			defer mu.Unlock()
			failed[id] = true
			return nil
		})
	})
}

// meetDeadlinesAround does not wait for the chores in the minutes after a place's deadline.
func (s *Service) meetDeadlinesAround(ctx context.Context, today Day, now time.Time) error {
	const choresLag = 5 * time.Minute
	if since := now.Sub(today.Deadline(today.Date - 1)); since < 0 || since > choresLag {
		return nil
	}
	// One player's request does the work for all who ask meanwhile.
	_, err, _ := s.deadlines.Do("", func() (any, error) { return nil, s.meetDeadlines(ctx, now) })
	return err
}

func (s *Service) tendChallenges(ctx context.Context, now time.Time, herald Herald) error {
	_, challenges, err := s.store.Due(ctx, now, cardsAtOnce)
	if err != nil {
		return err
	}
	return each(challenges, noticesAtOnce, func(id storage.ID) error { return s.tendChallenge(ctx, id, herald) })
}

func (s *Service) tendServers(ctx context.Context, herald Herald) error {
	servers, err := s.store.Servers(ctx)
	if err != nil {
		return err
	}
	bulletins, err := s.store.Bulletins(ctx)
	if err != nil {
		return err
	}
	bulletinOf := map[storage.ID]storage.Bulletin{}
	for _, b := range bulletins {
		bulletinOf[b.Server] = b
	}
	random, err := s.random()
	if err != nil {
		return err
	}
	// If a round runs out of time, it is not always the same servers that wait.
	random.Shuffle(len(servers), func(i, j int) { servers[i], servers[j] = servers[j], servers[i] })
	return each(servers, noticesAtOnce, func(server storage.Server) error {
		bulletin, hasTable := bulletinOf[server.ID]
		if !hasTable || !server.Member {
			return nil
		}
		if err := s.tendBulletin(ctx, server, bulletin, herald); err != nil {
			return fmt.Errorf("server %d: %w", server.ID, err)
		}
		return nil
	})
}

// PrepareDailies chooses deals ahead, so that nobody waits for one at midnight.
// The process that does the chores calls it after them.
func (s *Service) PrepareDailies(ctx context.Context) (err error) {
	first, last := currentDates(s.now())
	for date := max(first, s.prepared+1); date <= last+1 && ctx.Err() == nil; date++ {
		for _, rules := range engine.Games() {
			_, dealErr := s.dailyDeal(ctx, rules, date)
			err = errors.Join(err, dealErr)
		}
		if err == nil {
			s.prepared = date
		}
	}
	return err
}

// each does some work on every item, whichever fail or panic, and returns the first error.
func each[T any](items []T, atOnce int, work func(T) error) error {
	var group errgroup.Group
	group.SetLimit(atOnce)
	for _, item := range items {
		group.Go(func() error { return recovery.Run(func() error { return work(item) }) })
	}
	return group.Wait()
}

func inSteps(ctx context.Context, step func() (done bool, err error)) error {
	for ctx.Err() == nil {
		if done, err := step(); done || err != nil {
			return err
		}
	}
	return ctx.Err()
}

package main

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"solitaire/bot/recovery"
	"solitaire/storage"
	"solitaire/storage/bolt"
)

// upkeep looks after the store while the bot runs.
type upkeep struct {
	store    storage.Store
	file     *bolt.Store // nil on PostgreSQL, which looks after itself
	settings config
	log      *slog.Logger
	// pause is the time between looks at whether a snapshot is due. The first
	// look waits too, so that a crash loop copies nothing.
	pause time.Duration

	backups *prometheus.CounterVec
	// A scheduled run that has nothing to do clears its own failure, and not a requested backup's.
	hasScheduledFailure, hasRequestedFailure atomic.Bool
}

func newUpkeep(store storage.Store, settings config, log *slog.Logger) *upkeep {
	file, _ := store.(*bolt.Store)
	return &upkeep{
		store: store, file: file, settings: settings, log: log, pause: time.Minute,
		backups: prometheus.NewCounterVec(prometheus.CounterOpts{
			Name: "solitaire_backups_total", Help: "Snapshots of the database, by how they ended.",
		}, []string{"outcome"}),
	}
}

// Run makes and prunes backups, and carries out other processes' errands, until
// ctx ends. now is Discord's time, and false until that is known.
func (u *upkeep) Run(ctx context.Context, now func() (time.Time, bool)) {
	if u.file == nil {
		return
	}
	var errands sync.WaitGroup
	defer errands.Wait()
	errands.Go(func() {
		err := takeErrands(ctx, u.settings.Database, func(e errand) (string, error) { return u.oblige(ctx, e, now) })
		if err != nil {
			u.log.Error("solitaire backup and solitaire forget will not work while the bot runs", "error", err)
		}
	})
	_ = u.file.Verify(ctx) // the store logs what it finds, and Health tells of it
	for wait := u.pause; sleep(ctx, wait); {
		wait = u.pause
		if at, known := now(); known {
			wait = u.tend(ctx, at)
		}
	}
}

// tend returns the time until the next look.
func (u *upkeep) tend(ctx context.Context, now time.Time) time.Duration {
	repairs := u.file.Repairs()
	var path string
	err := recovery.Run(func() (err error) {
		path, err = u.file.Tend(ctx, now)
		return err
	})
	if ctx.Err() != nil {
		return 0
	}
	u.noteBackup(&u.hasScheduledFailure, path, err)
	if err != nil && u.file.Repairs() == repairs {
		return min(u.settings.Backups.Every, 60*u.pause) // each try fills a tight disk for a moment
	}
	return u.pause
}

func (u *upkeep) oblige(ctx context.Context, e errand, now func() (time.Time, bool)) (answer string, err error) {
	at, known := now()
	if !known {
		at = time.Now()
	}
	err = recovery.Run(func() (err error) {
		answer, err = e.carryOut(ctx, u.store, at)
		return err
	})
	if e == backUpNow {
		u.noteBackup(&u.hasRequestedFailure, answer, err)
	} else if err != nil {
		u.log.Error("a command's request failed", "error", err)
	} else {
		u.log.Info("deleted a player's data at a command's request")
	}
	return answer, err
}

func (u *upkeep) noteBackup(hasFailure *atomic.Bool, path string, err error) {
	if path != "" {
		u.hasScheduledFailure.Store(false)
		u.hasRequestedFailure.Store(false)
	}
	hasFailure.Store(err != nil)
	if err != nil {
		u.log.Error("the backup failed", "error", err)
		u.backups.WithLabelValues("failed").Inc()
	} else if path != "" {
		u.log.Info("backed up", "file", path)
		u.backups.WithLabelValues("ok").Inc()
	}
}

// Health says what is wrong with the store, in words that anyone may see.
func (u *upkeep) Health(ctx context.Context) error {
	switch {
	case u.file != nil && u.file.Damaged():
		return errors.New("the database is damaged")
	case u.store.Probe(ctx) != nil:
		return errors.New("the database cannot be written")
	case u.hasScheduledFailure.Load(), u.hasRequestedFailure.Load():
		return errors.New("the last backup failed")
	}
	return nil
}

// Collectors returns the store's metrics.
func (u *upkeep) Collectors() []prometheus.Collector {
	if u.file == nil {
		return nil
	}
	return []prometheus.Collector{u.backups, prometheus.NewCounterFunc(prometheus.CounterOpts{
		Name: "solitaire_repairs_total", Help: "Times that the database was damaged and has been repaired.",
	}, func() float64 { return float64(u.file.Repairs()) })}
}

// sleep reports whether the time passed before ctx ended.
func sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
	return ctx.Err() == nil
}

package main

import (
	"context"
	"fmt"
	"log/slog"
	"net"
	"os"
	"path/filepath"
	"time"

	"golang.org/x/sync/errgroup"

	"solitaire/bot"
	"solitaire/bot/demo"
	"solitaire/bot/discordtest"
)

type demoCmd struct {
	Listen string `default:"127.0.0.1:8080" placeholder:"ADDR" help:"Where to serve the page (default: ${default})."`
}

// Run ignores the operator's configuration, so that it can touch neither a real
// token nor a real database.
func (cmd *demoCmd) Run(ctx context.Context, c console) error {
	listener, err := net.Listen("tcp", cmd.Listen)
	if err != nil {
		return fmt.Errorf("%w; choose another address with --listen", err)
	}
	defer listener.Close()
	dir, err := os.MkdirTemp("", "solitaire-demo-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	clock := new(demo.Clock)
	standIn, err := discordtest.Start(discordtest.Options{Now: clock.Now})
	if err != nil {
		return err
	}
	defer standIn.Close()
	host, _, _ := net.SplitHostPort(cmd.Listen)
	page := demo.New(ctx, standIn, clock, host)

	settings := defaultConfig()
	settings.Token, settings.APIURL, settings.Database = standIn.Token(), standIn.URL(), filepath.Join(dir, "demo.db")
	settings.LogLevel, settings.Backups.Keep = slog.LevelWarn, 0
	followClock := func(wiring *bot.Config) {
		wiring.Discord.Elapsed, wiring.Discord.WallClock, wiring.ChoreEvery = standIn.Elapsed, clock.Now, time.Second
	}
	tasks, ctx := errgroup.WithContext(ctx)
	tasks.Go(func() error { return runBot(ctx, settings, c, followClock) })
	tasks.Go(func() error {
		if standIn.WaitReady(ctx) != nil {
			return nil // stopped, or the bot has failed and says why
		}
		fmt.Fprintf(c.stdout, "Open http://%s to play. This is a local simulation; Ctrl-C ends it and discards its games.\n", listener.Addr())
		return serve(ctx, listener, page)
	})
	return tasks.Wait()
}

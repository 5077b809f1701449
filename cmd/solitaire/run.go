package main

import (
	"context"
	"crypto/rand"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"sync"
	"time"

	"solitaire/bot"
	"solitaire/bot/discord"
	"solitaire/bot/discord/endpoint"
	"solitaire/bot/discord/gateway"
	"solitaire/bot/play"
)

type runCmd struct{ configFlags }

func (cmd *runCmd) Run(ctx context.Context, c console, path configPath) error {
	settings, err := cmd.load(path, c.getenv)
	if err != nil {
		return err
	} else if settings.Token == "" {
		return errNoToken
	}
	return runBot(ctx, settings, c)
}

func exitCode(err error) int {
	if _, badConfig := errors.AsType[configError](err); badConfig || errors.Is(err, discord.ErrFatal) {
		return exitNeedsOperator
	}
	return exitFailed
}

func newLog(settings config, c console) *slog.Logger {
	options := &slog.HandlerOptions{Level: settings.LogLevel}
	if settings.LogFormat == "json" {
		return slog.New(slog.NewJSONHandler(c.stderr, options))
	}
	return slog.New(slog.NewTextHandler(c.stderr, options))
}

// runBot wires the bot up and runs it until ctx ends. The demo has adjustments to make.
func runBot(ctx context.Context, settings config, c console, adjustments ...func(*bot.Config)) (err error) {
	log := newLog(settings, c)
	store, err := openStore(ctx, settings, log)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, store.Close()) }()
	source, err := newSource(settings, log)
	if err != nil {
		return err
	}

	metrics, upkeep := newMetrics(), newUpkeep(store, settings, log)
	wiring := bot.Config{
		Discord: discord.Config{
			Token: settings.Token, APIURL: settings.APIURL, Version: version(), Log: log,
			MaxInFlight: settings.Limits.InFlight, Observe: metrics.observe, Source: source,
		},
		Play: play.Config{
			Store: store, Random: rand.Reader, SearchSlots: settings.Limits.SearchesAtOnce,
			PressesPerMinute: settings.Limits.PressesPerMinute, SearchesPerMinute: settings.Limits.HintsPerMinute,
		},
		PrivacyURL: settings.PrivacyURL,
	}
	for _, adjust := range adjustments {
		adjust(&wiring)
	}
	solitaire, err := bot.New(wiring)
	if err != nil {
		return configError{err}
	}
	conn := solitaire.Conn()

	var background sync.WaitGroup
	defer background.Wait()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	if settings.Listen != "" {
		listener, err := net.Listen("tcp", settings.Listen)
		if err != nil {
			return err
		}
		log.Info("serving /healthz and /metrics", "address", listener.Addr().String())
		background.Go(func() {
			if err := serve(ctx, listener, metrics.handler(conn, upkeep)); err != nil {
				log.Error("the listener failed", "error", err)
			}
		})
	}
	background.Go(func() { upkeep.Run(ctx, func() (time.Time, bool) { return conn.Now(), conn.IsTimeConfirmed() }) })
	background.Go(func() {
		select {
		case <-ctx.Done():
			return
		case <-conn.Ready():
		}
		log.Info("ready", "bot", conn.Name(), "version", version(), "servers", len(conn.GuildIDs()), "store", hidePasswords(settings.Database))
		if _, err := examineBackups(settings, conn.Now()); err != nil {
			log.Warn("the backups need attention", "error", err)
		}
	})
	return solitaire.Run(ctx)
}

// newSource returns the way in that the settings name.
func newSource(settings config, log *slog.Logger) (discord.Source, error) {
	if settings.Interactions.Listen == "" {
		return gateway.New(gateway.Timing{}), nil
	}
	listener, err := net.Listen("tcp", settings.Interactions.Listen)
	if err != nil {
		return nil, err
	}
	log.Info("serving /interactions", "address", listener.Addr().String())
	return endpoint.New(listener, endpoint.Timing{}), nil
}

// serve serves HTTP until ctx ends.
func serve(ctx context.Context, listener net.Listener, handler http.Handler) error {
	server := &http.Server{Handler: handler, ReadHeaderTimeout: 10 * time.Second, IdleTimeout: time.Minute}
	defer context.AfterFunc(ctx, func() { _ = server.Close() })()
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

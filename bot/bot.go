// Package bot routes Discord's commands and buttons. Each handler joins an
// action in play to a message from view. It keeps no state of its own, so every
// button works after a restart, and in any process.
package bot

import (
	"cmp"
	"context"
	"crypto/rand"
	"log/slog"
	"sync"
	"time"

	"solitaire/bot/discord"
	"solitaire/bot/play"
	"solitaire/bot/view"
	"solitaire/bot/words"
	"solitaire/render"
	"solitaire/storage"
)

// Config is what a Bot needs from outside.
type Config struct {
	Discord    discord.Config // its Log must be set
	Play       play.Config    // its Now and Log are ignored: both are Discord's
	PrivacyURL string         // the operator's privacy policy, if it is published

	Catalogue  *words.Catalogue // nil means the built-in one
	ChoreEvery time.Duration    // 0 means a minute
}

// Bot serves the games over one connection.
type Bot struct {
	conn         *discord.Conn
	games        *play.Service
	store        storage.Store
	catalogue    *words.Catalogue
	pictures     *render.Renderer
	log          *slog.Logger
	privacyURL   string
	choreEvery   time.Duration
	process      string        // names this process to the others
	lastJobRunAt time.Duration // the connection's Elapsed when the chores were last attempted

	commands, components, completions map[string]route
}

// New checks the configuration. It does not use the network.
func New(c Config) (*Bot, error) {
	conn, err := discord.New(c.Discord)
	if err != nil {
		return nil, err
	}
	c.Play.Now, c.Play.Log = conn.Now, c.Discord.Log
	if c.Catalogue == nil {
		c.Catalogue = words.Builtin()
	}
	b := &Bot{
		conn: conn, games: play.New(c.Play), store: c.Play.Store, catalogue: c.Catalogue, pictures: render.New(),
		log: c.Discord.Log, privacyURL: c.PrivacyURL, choreEvery: cmp.Or(c.ChoreEvery, time.Minute), process: rand.Text(),
		lastJobRunAt: conn.Elapsed(),
	}
	b.commands, b.components, b.completions = b.commandRoutes(), b.componentRoutes(), b.completionRoutes()
	return b, nil
}

// Commands returns the slash commands that the bot registers.
func Commands() []discord.Command { return view.Commands(words.Builtin()) }

// Run serves players until ctx ends, and then finishes the presses in flight.
// It returns an error only if Discord cannot be used until the operator acts.
func (b *Bot) Run(ctx context.Context) error {
	var background sync.WaitGroup
	defer background.Wait()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	onceReady := func(work func(context.Context)) {
		background.Go(func() {
			select {
			case <-b.conn.Ready():
				work(ctx)
			case <-ctx.Done():
			}
		})
	}
	onceReady(b.keepHouse)
	onceReady(func(ctx context.Context) {
		b.pictures.Warm()
		b.games.StockDeals(ctx)
	})
	return b.conn.Run(ctx, view.Commands(b.catalogue), b)
}

// Conn returns the connection, for its state.
func (b *Bot) Conn() *discord.Conn { return b.conn }

func (b *Bot) viewFor(locale string, settings storage.Settings) view.View {
	return view.New(b.catalogue.For(locale), settings, b.pictures, b.conn.Mention)
}

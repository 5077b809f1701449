package bot

import (
	"bytes"
	"cmp"
	"context"
	"flag"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"solitaire/bot/discord"
	"solitaire/bot/discord/gateway"
	"solitaire/bot/discordtest"
	"solitaire/bot/discordtest/openapi"
	"solitaire/bot/play"
	"solitaire/bot/view"
	"solitaire/bot/words"
	"solitaire/engine"
	"solitaire/render"
	"solitaire/storage"
	"solitaire/storage/bolt"
)

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

// world is the whole bot on a real file, talking to the stand-in over loopback,
// on a clock that moves only when told to.
type world struct {
	*discordtest.Server
	t     *testing.T
	path  string
	tweak func(*Config)
	process

	people atomic.Int32

	mu     sync.Mutex
	time   time.Time
	random *rand.ChaCha8
	logs   bytes.Buffer
}

// process is one running bot.
type process struct {
	bot   *Bot
	store storage.Store
	stop  func()
}

// sharedPictures spares each test the drawing of the same cards.
var sharedPictures = sync.OnceValue(render.New)

func newWorld(t *testing.T, tweaks ...func(*Config)) *world {
	return newWorldOn(t, discordtest.Options{NoRateLimits: true}, tweaks...)
}

func newWorldOn(t *testing.T, options discordtest.Options, tweaks ...func(*Config)) *world {
	monday := time.Date(2027, 3, 8, 12, 0, 0, 0, time.UTC)
	w := newStoppedWorld(t, monday, options, tweaks...)
	w.start()
	return w
}

// newStoppedWorld lets a test prepare the database file before it calls start.
func newStoppedWorld(t *testing.T, now time.Time, options discordtest.Options, tweaks ...func(*Config)) *world {
	t.Parallel()
	w := &world{
		t: t, path: filepath.Join(t.TempDir(), "test.db"), random: rand.NewChaCha8([32]byte{1}),
		time: now, process: process{stop: func() {}},
		tweak: func(c *Config) {
			for _, tweak := range tweaks {
				tweak(c)
			}
		},
	}
	options.Now, options.Validator = w.now, openapi.FromEnv()
	w.Server = must(discordtest.Start(options))
	t.Cleanup(func() {
		w.stop()
		for _, refusal := range w.Refusals() {
			// The clock can jump past a token's life while a board is being retired.
			const expiredToken = 50027
			if refusal.Code != expiredToken {
				t.Error("Discord would refuse:", refusal)
			}
		}
		if w.Close(); t.Failed() {
			t.Log(w.logs.String())
		}
	})
	return w
}

func (w *world) start() {
	w.process = w.launch(must(bolt.Open(w.path, bolt.Options{})), gateway.New(gateway.Timing{}))
	check(w.WaitReady(context.Background()))
}

func (w *world) launch(store storage.Store, source discord.Source) process {
	config := Config{
		Discord: discord.Config{Token: w.Token(), APIURL: w.URL(), Source: source, Elapsed: w.Elapsed, WallClock: w.now, Log: slog.New(slog.NewTextHandler(w, nil))},
		Play:    play.Config{Store: store, Random: w, SearchSlots: 1, PressesPerMinute: 1e6, SearchesPerMinute: 1e6},
	}
	w.tweak(&config)
	b := must(New(config))
	b.pictures = sharedPictures()
	ctx, cancel := context.WithCancel(context.Background())
	done := make(chan error)
	// Run would also do chores on the real clock. Tests call them instead.
	go func() { done <- b.conn.Run(ctx, view.Commands(b.catalogue), b) }()
	stop := sync.OnceFunc(func() {
		cancel()
		check(<-done)
		check(store.Close())
	})
	<-b.conn.Ready()
	return process{b, store, stop}
}

func (w *world) restart() { w.stop(); w.start() }

func (w *world) now() time.Time {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.time
}

func (w *world) advance(d time.Duration) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.time = w.time.Add(d)
}

func (w *world) chores() { w.choresWithin(time.Minute) }

// choresWithin cuts the chores short, as a kill would.
func (w *world) choresWithin(limit time.Duration) {
	ctx, cancel := context.WithTimeout(w.t.Context(), limit)
	defer cancel()
	if err := w.bot.doChores(ctx); err != nil {
		w.bot.log.Warn("housekeeping failed", "error", err)
	}
}

// choresKilledAfter ends the chores once a request has had its effect, before its answer arrives.
func (w *world) choresKilledAfter(route discordtest.Route, chores func(context.Context) error) {
	ctx, kill := context.WithCancel(w.t.Context())
	defer kill()
	var doomed atomic.Bool
	w.SetFault(func(r discordtest.Request) discordtest.Fault {
		if r.Route != route {
			return discordtest.Fault{}
		}
		// The bot tries again after a 502, which shows that the first request is done.
		if doomed.Swap(true) {
			kill()
		}
		return discordtest.Fault{Status: 502, AfterEffect: true}
	})
	defer w.SetFault(nil)
	_ = chores(ctx)
}

func (w *world) today() storage.Date { return storage.DateOf(w.now()) }

func (w *world) Read(p []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.random.Read(p)
}

func (w *world) Write(p []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.logs.Write(p)
}

// eventually waits for the effect of a gateway event that gets no answer.
func (w *world) eventually(what string, done func() bool) {
	w.t.Helper()
	for deadline := time.Now().Add(20 * time.Second); !done(); time.Sleep(2 * time.Millisecond) {
		if time.Now().After(deadline) {
			w.t.Fatal("never happened:", what)
		}
	}
}

// person is a user in a place, who looks at the answer to their latest action.
type person struct {
	*discordtest.Client
	w *world
	discordtest.Reply
}

func (w *world) newcomer(place discordtest.Place) *person {
	return &person{Client: w.Client(w.NewUser(fmt.Sprintf("**@everyone** %d!", w.people.Add(1))), place), w: w}
}

func (w *world) admin(place discordtest.Place) *person {
	p := w.newcomer(place)
	p.Permissions = discordtest.ManageGuild
	return p
}

func (p *person) at(place discordtest.Place) *person {
	return &person{Client: p.w.Client(p.User, place), w: p.w}
}

func (p *person) id() storage.ID             { return storage.ID(p.User.ID) }
func (p *person) name() string               { return discord.Escape(p.User.Name) }
func (p *person) shown() discordtest.Message { return p.Reply.Message }

func (p *person) got(reply discordtest.Reply, err error) *person {
	p.w.t.Helper()
	if err != nil {
		p.w.t.Fatal(err)
	} else if len(reply.Message.Pings) > 0 {
		p.w.t.Errorf("pinged %v", reply.Message.Pings)
	}
	p.Reply = reply
	return p
}

// run takes options as "name:value".
func (p *person) run(command string, options ...string) *person {
	p.w.t.Helper()
	given := make([]discordtest.Option, len(options))
	for i, option := range options {
		given[i].Name, given[i].Value, _ = strings.Cut(option, ":")
	}
	return p.got(p.Command(p.w.t.Context(), command, given...))
}

// pressOn presses a button, or picks the menu's option, by its label.
func (p *person) pressOn(m discordtest.Message, label string) *person {
	p.w.t.Helper()
	if button, ok := m.Button(label); ok && !button.Disabled {
		return p.got(p.Press(p.w.t.Context(), m, button.CustomID))
	}
	for _, menu := range m.Menus() {
		for _, option := range menu.Options {
			if option.Label == label {
				return p.got(p.Select(p.w.t.Context(), m, menu.CustomID, option.Value))
			}
		}
	}
	p.w.t.Fatalf("no %q among %q on:\n%s", label, labels(m), m.Content)
	return nil
}

func (p *person) press(names ...string) *person {
	p.w.t.Helper()
	for _, label := range names {
		p.pressOn(p.shown(), label)
	}
	return p
}

// reads is the text, with the description that stands in for a picture of stats.
func (p *person) reads() string {
	if files := p.shown().Attachments; len(files) > 0 && files[0].Filename == "stats.png" {
		return p.shown().Content + "\n" + files[0].Description
	}
	return p.shown().Content
}

func (p *person) sees(texts ...string) *person {
	p.w.t.Helper()
	for _, text := range texts {
		if !strings.Contains(p.reads(), text) {
			p.w.t.Fatalf("no %q in:\n%s", text, p.reads())
		}
	}
	return p
}

func (p *person) doesNotSee(text string) *person {
	p.w.t.Helper()
	if strings.Contains(p.reads(), text) {
		p.w.t.Fatalf("%q in:\n%s", text, p.reads())
	}
	return p
}

func (p *person) privately(private bool) *person {
	p.w.t.Helper()
	if p.shown().Private != private {
		p.w.t.Fatalf("private = %v for:\n%s", !private, p.shown().Content)
	}
	return p
}

func (p *person) hasWon() bool { return strings.Contains(p.shown().Content, "You won") }

// green returns the label of the one green button.
func (p *person) green() string {
	p.w.t.Helper()
	green := slices.DeleteFunc(p.shown().Buttons(), func(b discordtest.Button) bool { return b.Style != discordtest.Success })
	if len(green) != 1 {
		p.w.t.Fatalf("%d green buttons on:\n%s", len(green), p.shown().Content)
	}
	return green[0].Label
}

func labels(m discordtest.Message) (all []string) {
	for _, button := range m.Buttons() {
		all = append(all, button.Label)
	}
	for _, menu := range m.Menus() {
		for _, option := range menu.Options {
			all = append(all, option.Label)
		}
	}
	return all
}

// knownWin returns the winning line of a deal from the engine's test data.
func knownWin(game string, deal int) string {
	_, rest, _ := strings.Cut(string(must(os.ReadFile("../engine/testdata/wins.tsv"))), "\n"+game+"\t"+strconv.Itoa(deal)+"\t")
	line, _, _ := strings.Cut(rest, "\n")
	return line
}

var english = sync.OnceValue(func() words.Voice { return words.Voice{Language: words.English()} })

// winOf returns a deal's deck and its stored winning line as single moves.
func winOf(rules engine.Rules, deal storage.Deal) (engine.Deck, []engine.Move) {
	game := engine.NewGame(rules, must(engine.DecodeDeck(deal.Cards)))
	for _, m := range must(engine.DecodeMoves(deal.Solution)) {
		check(game.Press(m))
	}
	return game.Deck, game.Moves()
}

func (w *world) dailyWin(rules engine.Rules, date storage.Date) (engine.Deck, []engine.Move) {
	return winOf(rules, must(w.store.Daily(w.t.Context(), rules.Key, date)).Deal)
}

// game returns the record of the game that the person last played here.
func (p *person) game() *storage.Game {
	place := storage.ID(cmp.Or(p.Place.Guild, p.Place.Channel))
	return must(p.w.store.Look(p.w.t.Context(), storage.Query{User: p.id(), Place: place, Last: true})).Game
}

// typeWin types the par line of the game last played here, which must be at its start.
func (p *person) typeWin() *person {
	p.w.t.Helper()
	g := p.game()
	rules, _ := engine.FindRules(g.Rules)
	_, line := winOf(rules, g.Deal)
	return p.run("move", "moves:"+engine.Notation(line)).sees("You won")
}

func (p *person) winDaily(rules engine.Rules) *person {
	p.w.t.Helper()
	return p.run("daily", "game:"+rules.Key).typeWin()
}

// pressThen presses a button on a challenge's card. It looks at the private answer,
// and waits for the card's edit, which comes after that.
func (p *person) pressThen(m discordtest.Message, label string) *person {
	p.w.t.Helper()
	before, _ := p.Client.Message(m.ID)
	p.pressOn(m, label).privately(true)
	p.w.eventually("the card's edit", func() bool {
		card, _ := p.Client.Message(m.ID)
		return card.Edits > before.Edits
	})
	return p
}

// looksAt turns to a message as it is now.
func (p *person) looksAt(m discordtest.Message) *person {
	p.Reply.Message, _ = p.Client.Message(m.ID)
	return p
}

func (p *person) firstMove() string {
	all := labels(p.shown())
	return all[slices.IndexFunc(all, func(label string) bool { return strings.Contains(label, "→") })]
}

func (w *world) server(place discordtest.Place) storage.Server {
	return must(w.store.Look(w.t.Context(), storage.Query{Server: storage.ID(place.Guild)})).Server
}

// TestMain runs more tests at once than there are cores, since many wait for timeouts.
func TestMain(m *testing.M) {
	_ = flag.Set("test.parallel", "4") // the command line, which is parsed later, overrides it
	m.Run()
}

// Package play is what players do: start, move, undo, ask for hints, play the
// daily, race and share a board. It knows nothing of Discord and makes no
// sentences. The store is its only lasting state, and an action returns only
// once its effect is stored. Several processes may serve one store: every save
// is checked against the revision that was read.
package play

import (
	"fmt"
	"io"
	"log/slog"
	"math/rand/v2"
	"time"

	"golang.org/x/sync/singleflight"

	"solitaire/storage"
)

// Config is what a Service needs from outside.
type Config struct {
	Store  storage.Store
	Now    func() time.Time
	Log    *slog.Logger
	Random io.Reader // safe for concurrent use; cryptographic, or dailies can be worked out

	PressesPerMinute  int // for each player
	SearchesPerMinute int // for each player: new deals, reviews, replays, exports, and hints that need a search
	SearchSlots       int // players' searches at once
}

// Service carries out players' actions. It is safe for concurrent use.
type Service struct {
	store    storage.Store
	now      func() time.Time
	log      *slog.Logger
	entropy  io.Reader
	players  *players
	searches *searches
	dealer   *dealer

	deadlines       singleflight.Group
	summaryBackoff  backoff      // by the message that is edited, or the channel that is posted in
	reminderBackoff backoff      // by channel
	prepared        storage.Date // the latest that PrepareDailies has finished
}

// New returns a Service.
func New(c Config) *Service {
	s := &Service{
		store:    c.Store,
		now:      func() time.Time { return c.Now().UTC().Truncate(time.Microsecond) },
		log:      c.Log,
		entropy:  c.Random,
		players:  newPlayers(c.PressesPerMinute, c.SearchesPerMinute),
		searches: newSearches(c.SearchSlots),
	}
	s.dealer = newDealer(s.searches, s.random)
	return s
}

func (s *Service) random() (*rand.Rand, error) {
	var seed [32]byte
	if _, err := io.ReadFull(s.entropy, seed[:]); err != nil {
		return nil, fmt.Errorf("reading randomness: %w", err)
	}
	return rand.New(rand.NewChaCha8(seed)), nil
}

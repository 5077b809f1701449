package play

import (
	"context"
	"fmt"
	"math/rand/v2"
	"sync"
	"time"

	"golang.org/x/sync/singleflight"

	"solitaire/bot/recovery"
	"solitaire/engine"
	"solitaire/engine/solver"
	"solitaire/storage"
)

const (
	// shelfSize is how many deals are kept ready of a kind that is in demand.
	shelfSize = 8
	// dealTime bounds a search that players share, and so no one of them can cancel.
	dealTime = time.Minute
)

type secrecy bool

const (
	numbered secrecy = false
	secret   secrecy = true // has no number, and can be won without seeing a hidden card
)

type dealKind struct {
	rules   string
	grade   solver.Difficulty
	secrecy secrecy
}

// dealer has deals ready before they are asked for.
type dealer struct {
	searches *searches
	random   func() (*rand.Rand, error)
	flights  singleflight.Group
	taken    chan struct{}

	mu      sync.Mutex
	shelves []*shelf // in the order in which they are first filled
}

type shelf struct {
	kind  dealKind
	size  int
	deals []storage.Deal
}

func newDealer(searches *searches, random func() (*rand.Rand, error)) *dealer {
	d := &dealer{searches: searches, random: random, taken: make(chan struct{}, 1)}
	for _, secrecy := range []secrecy{numbered, secret} {
		for _, grade := range []solver.Difficulty{solver.Normal, solver.Easy, solver.Hard, solver.Any} {
			for _, rules := range engine.Games() {
				if secrecy == numbered || grade != solver.Any {
					d.shelves = append(d.shelves, &shelf{kind: dealKind{rules.Key, grade, secrecy}, size: 1})
				}
			}
		}
	}
	return d
}

// readyDeal takes a deal for the player, within their allowance.
func (s *Session) readyDeal(ctx context.Context, kind dealKind) (storage.Deal, error) {
	if !s.service.players.allowSearch(s.User, s.Now) {
		return storage.Deal{}, ErrTooManySearches
	}
	d := s.service.dealer
	if deal, ready := d.takeReady(kind); ready {
		return deal, nil
	}
	// In a rush, all who wait for a numbered deal are given the same one.
	flight := fmt.Sprint(kind)
	if kind.secrecy == secret {
		flight = fmt.Sprint(s.Event)
	}
	defer d.searches.stepAside()()
	return d.share(ctx, flight, func(ctx context.Context) (storage.Deal, error) { return d.choose(ctx, kind) })
}

func (d *dealer) takeReady(kind dealKind) (deal storage.Deal, ready bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, shelf := range d.shelves {
		if shelf.kind != kind {
			continue
		}
		shelf.size = shelfSize
		if len(shelf.deals) > 0 {
			deal, shelf.deals, ready = shelf.deals[0], shelf.deals[1:], true
		}
	}
	select {
	case d.taken <- struct{}{}:
	default:
	}
	return deal, ready
}

// share runs one search for all who ask under the same name meanwhile.
func (d *dealer) share(ctx context.Context, name string, find func(context.Context) (storage.Deal, error)) (storage.Deal, error) {
	flight := d.flights.DoChan(name, func() (any, error) {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), dealTime)
		defer cancel()
		// singleflight would raise a panic again where nothing can recover it.
		var deal storage.Deal
		err := recovery.Run(func() (err error) {
			deal, err = find(ctx)
			return err
		})
		return deal, err
	})
	select {
	case result := <-flight:
		return result.Val.(storage.Deal), result.Err
	case <-ctx.Done():
		return storage.Deal{}, ctx.Err()
	}
}

func (d *dealer) choose(ctx context.Context, kind dealKind) (deal storage.Deal, err error) {
	random, err := d.random()
	if err != nil {
		return deal, err
	}
	rules, _ := engine.FindRules(kind.rules)
	number := 0
	shuffle := func() engine.Deck {
		if kind.secrecy == secret {
			return engine.ShuffledDeck(random)
		}
		number = 1 + random.IntN(engine.MaxDeal)
		return engine.NumberedDeck(number)
	}
	err = d.searches.run(ctx, d.searches.dealing, func(search *solver.Solver) error {
		choose := search.Choose
		if kind.secrecy == secret {
			choose = search.ChooseFair
		}
		deck, solution, err := choose(ctx, rules, kind.grade, shuffle)
		deal = newDeal(deck, number, kind.grade, solution)
		return err
	})
	return deal, err
}

func newDeal(deck engine.Deck, number int, grade solver.Difficulty, solution solver.Result) storage.Deal {
	return storage.Deal{
		Cards: deck.Bytes(), Number: number, Difficulty: grade.String(),
		Solution: engine.EncodeMoves(solution.Line), Par: solution.Moves,
	}
}

// emptiest returns the shelf that most needs a deal, or nil if all are full.
func (d *dealer) emptiest() (neediest *shelf) {
	d.mu.Lock()
	defer d.mu.Unlock()
	lacks := 0
	for _, shelf := range d.shelves {
		if lack := shelf.size - len(shelf.deals); lack > lacks {
			neediest, lacks = shelf, lack
		}
	}
	return neediest
}

// StockDeals keeps deals of every kind ready until ctx ends. Without it, each
// is searched for when it is asked for.
func (s *Service) StockDeals(ctx context.Context) {
	d := s.dealer
	for ctx.Err() == nil {
		shelf := d.emptiest()
		if shelf == nil {
			select {
			case <-d.taken:
			case <-ctx.Done():
			}
			continue
		}
		if err := d.addDeal(ctx, shelf); err != nil && ctx.Err() == nil {
			s.log.Warn("no deal could be made ready", "game", shelf.kind.rules, "error", err)
		}
	}
}

// addDeal leaves a shelf that fails alone until it is next taken from, so that the others are filled.
func (d *dealer) addDeal(ctx context.Context, shelf *shelf) error {
	var deal storage.Deal
	err := recovery.Run(func() (err error) {
		deal, err = d.choose(ctx, shelf.kind)
		return err
	})
	d.mu.Lock()
	defer d.mu.Unlock()
	if err != nil {
		shelf.size = 0
		return err
	}
	shelf.deals = append(shelf.deals, deal)
	return nil
}

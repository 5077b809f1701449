package play

import (
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"slices"
	"time"

	"solitaire/engine"
	"solitaire/engine/solver"
	"solitaire/storage"
)

const (
	// KeptDays is how long finished games, challenges and idle shared boards stay.
	KeptDays = 30
	kept     = KeptDays * 24 * time.Hour
	// keptEvents is how many commands a seat remembers, so as to act on each once.
	// Buttons need no such memory: they carry the revision.
	keptEvents = 8
)

// Game is a stored game with its moves replayed by the engine.
type Game struct {
	*storage.Game
	Play *engine.Game

	results   []storage.Result // to be stored with the next save
	justEnded bool             // since it was read
}

// Stamp identifies one state of one game. A press acts only on the state that
// its button was drawn for.
type Stamp struct {
	ID       storage.GameID
	Revision uint64
	// Line tells two states with one revision apart, after a backup is restored.
	// It sums the moves and not the position, which would leak hidden cards.
	Line uint32
}

// Stamp returns the stamp of the game as it stands.
func (g *Game) Stamp() Stamp {
	return Stamp{g.ID, g.Revision - g.Unseen, crc32.ChecksumIEEE(g.History)}
}

// Grade returns the kind of deal that was asked for.
func (g *Game) Grade() solver.Difficulty {
	grade, _ := FindDifficulty(g.Difficulty)
	return grade
}

func replay(record *storage.Game) (*Game, error) {
	rules, known := engine.FindRules(record.Rules)
	if !known {
		return nil, ErrUnknownGame
	}
	deck, err := engine.DecodeDeck(record.Cards)
	if err != nil {
		return nil, fmt.Errorf("%w: game %d: %v", storage.ErrDamaged, record.ID, err.Error())
	}
	game, err := engine.RestoreGame(rules, deck, record.History)
	if err != nil {
		// Not wrapped, or the engine's refusal would reach the player as if of their move.
		return nil, fmt.Errorf("%w: game %d: %v", storage.ErrDamaged, record.ID, err.Error())
	}
	return &Game{Game: record, Play: game}, nil
}

// newGame lays out the deal of a record that has no id yet.
func (s *Service) newGame(record storage.Game) (*Game, error) {
	random, err := s.random()
	if err != nil {
		return nil, err
	}
	record.ID = storage.GameID(max(1, random.Uint64()))
	g, err := replay(&record)
	if err == nil {
		g.MostHome = g.Play.CardsHome()
	}
	return g, err
}

// load returns the game that a query names, or nil.
func (s *Service) load(ctx context.Context, query storage.Query, now time.Time) (*Game, error) {
	found, err := s.store.Look(ctx, query)
	if err != nil || found.Game == nil {
		return nil, err
	}
	return s.open(ctx, found.Game, now)
}

// findGameRecord returns the record of a game that may be another player's, or nil. A
// corrupt one is logged and reads as nil, since it is no fault of the caller's request.
func (s *Service) findGameRecord(ctx context.Context, query storage.Query) (*storage.Game, error) {
	found, err := s.store.Look(ctx, query)
	if errors.Is(err, storage.ErrDamaged) {
		s.log.Error("skipped a corrupt game", "error", err)
		return nil, nil
	}
	return found.Game, err
}

// open replays a record and applies the deadlines that have passed, so that no
// later move can count before them. A game that cannot be replayed is reported
// once and leaves its seat. From then on it reads as nil.
func (s *Service) open(ctx context.Context, record *storage.Game, now time.Time) (*Game, error) {
	g, err := replay(record)
	if errors.Is(err, storage.ErrDamaged) {
		if record.Replaced {
			return nil, nil
		}
		return nil, errors.Join(err, s.setAside(ctx, record, now))
	}
	if err != nil {
		return nil, err
	}
	if due := g.Due(); due.IsZero() || now.Before(due) {
		return g, nil
	}
	g.meetDeadlines(now)
	change, err := s.changeOf(ctx, now, g)
	if err == nil {
		err = s.store.Save(ctx, change)
	}
	if errors.Is(err, storage.ErrConflict) {
		return s.load(ctx, storage.Query{Game: record.ID}, now)
	}
	g.justEnded = false
	return g, err
}

// setAside frees a damaged game's seat, and scores it by its best so far, so
// that no table shows it as being played for ever.
func (s *Service) setAside(ctx context.Context, record *storage.Game, now time.Time) error {
	record.Replaced, record.Expires = true, now.Add(kept)
	change := storage.Change{Games: []*storage.Game{record}}
	for _, entry := range record.Entries {
		if !entry.Scored && !record.Started.IsZero() {
			result := resultOf(record, 0)
			result.Scope, result.Outcome, result.Ended = entry.Scope, storage.Expired, now
			change.Results = append(change.Results, result)
		}
	}
	return s.store.Save(ctx, change)
}

// changeOf gathers what must be stored for games that have changed.
func (s *Service) changeOf(ctx context.Context, now time.Time, games ...*Game) (change storage.Change, err error) {
	for _, g := range games {
		g.History = g.Play.EncodeHistory()
		change.Games = append(change.Games, g.Game)
		change.Results = append(change.Results, g.results...)
		g.results = nil
		if g.justEnded && g.Mode == storage.ChallengeAttempt {
			change.Challenge, change.Rivalries, err = s.finishEntrant(ctx, g, now)
		}
	}
	return change, err
}

func (g *Game) hasSeen(event storage.ID) bool { return slices.Contains(g.Events, event) }

func (g *Game) remember(event storage.ID) {
	events := append(g.Events, event)
	g.Events, g.LastPress = events[max(0, len(events)-keptEvents):], 0
}

// moved notes the press that the engine has just accepted.
func (g *Game) moved(by storage.ID, now time.Time) {
	g.MostHome = max(g.MostHome, g.Play.CardsHome())
	g.clearAdvice()
	if g.Crew != nil {
		g.credit(by, now)
	}
	if g.Started.IsZero() {
		g.Started = now
		g.reportAll()
	}
	if g.Play.Won() {
		g.end(storage.Won, now)
	}
}

// rewind takes presses back, for Redo to bring again, and counts their moves.
func (g *Game) rewind(keep int) (moves int) {
	undone := g.Play.RewindTo(keep)
	g.Undone = slices.Concat(undone.Presses, g.Undone)
	g.Assisted = g.Assisted || undone.Peeked
	if g.Crew != nil {
		g.Crew.Authors = g.Crew.Authors[:keep]
	}
	g.clearAdvice()
	return len(undone.Moves)
}

func (g *Game) end(outcome storage.Outcome, at time.Time) {
	g.Outcome, g.Ended, g.Expires, g.justEnded = outcome, at, at.Add(kept), true
	g.Undone = nil
	g.clearAdvice()
	g.reportAll()
}

// meetDeadlines has each place whose deadline has passed score the game as it stands.
func (g *Game) meetDeadlines(now time.Time) {
	for i, entry := range g.Entries {
		if !entry.Scored && !now.Before(entry.Deadline) {
			result := g.Result()
			result.Outcome, result.Ended = storage.Expired, entry.Deadline
			g.report(&g.Entries[i], result)
		}
	}
	if now.Before(g.Deadline) {
		g.Unseen++
	} else {
		g.end(storage.Expired, g.Deadline)
	}
}

func (g *Game) reportAll() {
	for i, entry := range g.Entries {
		if !entry.Scored {
			g.report(&g.Entries[i], g.Result())
		}
	}
}

// report queues a result for an entry's stats.
func (g *Game) report(entry *storage.Entry, result storage.Result) {
	result.Scope, entry.Scored = entry.Scope, result.Outcome != storage.Playing
	g.results = append(g.results, result)
}

// Result returns the game's result as it stands.
func (g *Game) Result() storage.Result { return resultOf(g.Game, len(g.Play.Moves())) }

func resultOf(g *storage.Game, moves int) storage.Result {
	return storage.Result{
		User: g.User, Rules: g.Rules, Game: g.ID, Date: g.Date, Deal: g.Number,
		Outcome: g.Outcome, Assisted: g.Assisted, Moves: moves, Par: g.Par,
		MostHome: g.MostHome, Started: g.Started, Ended: g.Ended,
	}
}

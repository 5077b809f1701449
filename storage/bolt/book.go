package bolt

import (
	"context"

	"solitaire/storage"
)

// book is one scope's stats: the keys in the stats bucket that begin with its
// number. A reset gives the scope a new book, so its cost does not grow with
// the old one. Book 0 is always empty.
type book struct {
	table
	number key
}

const lastBookKey = "last book"

func (tx *txn) bookNumbered(number key) book { return book{tx.table(statsBucket), number} }

func (tx *txn) book(scope storage.ID) book {
	return tx.bookNumbered(key(nil).number(uint32(tx.table(booksBucket).count(idKey(scope)))))
}

// openBook returns a scope's book for writing.
func (tx *txn) openBook(scope storage.ID) book {
	if books, state := tx.table(booksBucket), tx.table(stateBucket); !books.has(idKey(scope)) {
		state.add(key(lastBookKey), 1)
		books.setCount(idKey(scope), state.count(key(lastBookKey)))
	}
	return tx.book(scope)
}

// A book's keys begin with one of these, after its number.
const (
	ofUser    = 'u'
	ofTotals  = 'n'
	ofWinners = 'v'
	ofRanks   = 'k'
	ofLadder  = 'c'
)

// All that a book holds about a user shares a prefix, and then one of these.
const (
	theirResults   = 'r'
	theirTallies   = 't'
	theirScores    = 's'
	theirWonDeals  = 'w'
	theirRivalries = 'h'
	theirRivals    = 'o' // the users whose rivalries name them
)

func (b book) user(user storage.ID) key             { return b.number.tag(ofUser).id(user) }
func (b book) their(user storage.ID, what byte) key { return b.user(user).tag(what) }
func (b book) totalsKey(rules string) key           { return b.number.tag(ofTotals).name(rules) }
func (b book) winnersKey(date storage.Date) key     { return b.number.tag(ofWinners).date(date) }

func (b book) resultsKey(user storage.ID, rules string) key {
	return b.their(user, theirResults).name(rules)
}

func (b book) dailiesKey(user storage.ID, rules string) key {
	return b.resultsKey(user, rules).tag('d')
}

func (b book) resultKey(r storage.Result) key {
	if r.Date != 0 {
		return b.dailiesKey(r.User, r.Rules).date(r.Date)
	}
	return b.resultsKey(r.User, r.Rules).tag('g').game(r.Game)
}

func (b book) wonKey(user storage.ID, rules string, deal int) key {
	return b.their(user, theirWonDeals).name(rules).long(uint64(deal))
}

func (b book) hasWon(user storage.ID, rules string, deal int) bool {
	return deal != 0 && b.has(b.wonKey(user, rules, deal))
}

func (b book) tally(user storage.ID, rules string) storage.Tally {
	return or(load[storage.Tally](b.table, b.their(user, theirTallies).name(rules)), storage.Tally{})
}

// mention lets a deletion find this book from a user's id.
func (b book) mention(user storage.ID) { b.tx.index().mark(personIndex(user, aBook).join(b.number)) }

// booksOf returns the books that name a user, or once did.
func (tx *txn) booksOf(user storage.ID) (books []book) {
	for _, number := range tx.index().keys(personIndex(user, aBook)) {
		books = append(books, tx.bookNumbered(number))
	}
	return books
}

// record folds in a result that has just been played.
func (b book) record(r storage.Result) {
	b.fold([]storage.Result{r}, b.hasWon(r.User, r.Rules, r.Deal))
}

// fold adds results of one user and rules, and writes what follows from them once.
func (b book) fold(results []storage.Result, dealWon bool) {
	user, rules := results[0].User, results[0].Rules
	before := b.tally(user, rules)
	tally, outOfOrder := before, false
	gains := map[string]int{}
	for _, r := range results {
		tidyTimes(&r.Started, &r.Ended)
		effect, err := storage.Fold(storage.Prior{
			Tally: tally, Earlier: load[storage.Result](b.table, b.resultKey(r)), DealWon: dealWon,
			// However many come out of order, the tally is worked out once, below.
			Results: func() ([]storage.Result, error) { outOfOrder = true; return nil, nil },
		}, r)
		b.tx.fail(err)
		switch {
		case effect.Keep:
			b.keep(r)
		case effect.Drop:
			b.delete(b.resultKey(r))
		default:
			continue
		}
		tally = effect.Tally
		for _, score := range effect.Scores {
			gains[string(boardKey(score.Board))] += score.Points
		}
	}
	if outOfOrder {
		tally = storage.TallyOf(loadAll[storage.Result](b.table, b.resultsKey(user, rules), nil))
	}
	for board, points := range gains {
		b.raise(key(board), user, points)
	}
	b.retally(user, rules, before, tally)
}

func (b book) keep(r storage.Result) {
	save(b.table, b.resultKey(r), &r)
	if r.Outcome == storage.Won && r.Date != 0 {
		b.add(b.winnersKey(r.Date), 1)
	}
	if r.Outcome == storage.Won && r.Deal != 0 {
		b.mark(b.wonKey(r.User, r.Rules, r.Deal))
	}
}

// retally replaces a tally, and keeps the scope's totals in step.
func (b book) retally(user storage.ID, rules string, before, after storage.Tally) {
	if k := b.their(user, theirTallies).name(rules); after.Played == 0 {
		b.delete(k)
	} else {
		save(b.table, k, &after)
	}
	if before.Played == 0 && after.Played > 0 {
		b.mention(user)
	}
	totals := or(load[storage.Totals](b.table, b.totalsKey(rules)), storage.Totals{})
	change := storage.TotalsChange(before, after)
	totals.Played += change.Played
	totals.Won += change.Won
	totals.Players += change.Players
	if totals.Played == 0 {
		b.delete(b.totalsKey(rules))
	} else {
		save(b.table, b.totalsKey(rules), &totals)
	}
}

func (b book) addRivalry(r storage.Rivalry) {
	k := b.their(r.User, theirRivalries).id(r.Rival.User)
	stored := or(load[storage.Rivalry](b.table, k), storage.Rivalry{})
	r.Won += stored.Won
	r.Lost += stored.Lost
	r.Tied += stored.Tied
	tidyTimes(&r.LastSettledAt)
	save(b.table, k, &r)
	b.mark(b.their(r.Rival.User, theirRivals).id(r.User))
	b.mention(r.User)
	b.mention(r.Rival.User)
}

// remove takes a user out of the book, and reports whether they were in it.
func (b book) remove(user storage.ID) (had bool) {
	had = b.hasPrefix(b.user(user))
	for _, k := range b.keys(b.their(user, theirTallies)) {
		rules, _ := k.cutName()
		tally := b.tally(user, rules)
		b.retally(user, rules, tally, storage.Tally{})
		for _, date := range tally.DailyWins {
			b.add(b.winnersKey(date), -1)
		}
	}
	for _, board := range b.keys(b.their(user, theirScores)) {
		b.unrank(board, user)
	}
	for _, rival := range b.keys(b.their(user, theirRivalries)) {
		b.delete(b.their(rival.leadingID(), theirRivals).id(user))
	}
	for _, rival := range b.keys(b.their(user, theirRivals)) {
		b.delete(b.their(rival.leadingID(), theirRivalries).id(user))
	}
	b.deletePrefix(b.user(user))
	b.tx.index().delete(personIndex(user, aBook).join(b.number))
	return had
}

// Records implements [storage.Store].
func (s *Store) Records(ctx context.Context, scope, user storage.ID, since storage.Date) (map[string]storage.Record, error) {
	return read(ctx, s, func(tx *txn) map[string]storage.Record {
		b, records := tx.book(scope), map[string]storage.Record{}
		for k, totals := range b.scan(b.number.tag(ofTotals), nil) {
			rules, _ := k.cutName()
			records[rules] = storage.Record{
				Tally:   b.tally(user, rules),
				Dailies: loadAll[storage.Result](b.table, b.dailiesKey(user, rules), key(nil).date(max(since, 0))),
				Totals:  *decode[storage.Totals](tx, totals),
			}
		}
		return records
	})
}

// Rivalries implements [storage.Store].
func (s *Store) Rivalries(ctx context.Context, scope, user storage.ID) ([]storage.Rivalry, error) {
	return read(ctx, s, func(tx *txn) []storage.Rivalry { return tx.book(scope).rivalries(user) })
}

func (b book) rivalries(user storage.ID) []storage.Rivalry {
	return loadAll[storage.Rivalry](b.table, b.their(user, theirRivalries), nil)
}

// GroupStreak implements [storage.Store].
func (s *Store) GroupStreak(ctx context.Context, scope storage.ID, last storage.Date) (int, error) {
	return read(ctx, s, func(tx *txn) (days int) {
		for b := tx.book(scope); b.has(b.winnersKey(last - storage.Date(days))); {
			days++
		}
		return days
	})
}

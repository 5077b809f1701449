package bolt

import (
	"context"

	"solitaire/storage"
)

// A leaderboard is kept as its players in order and a count for each score, so
// that finding a place reads the distinct scores and not the players.

func boardKey(l storage.Leaderboard) key {
	return key(nil).name(string(l.Period)).name(l.Rules).date(l.Start())
}

func (b book) ranksKey(board key) key  { return b.number.tag(ofRanks).join(board) }
func (b book) ladderKey(board key) key { return b.number.tag(ofLadder).join(board) }

// Scores are inverted to sort the best first.
func (k key) score(score int) key { return k.number(^uint32(score)) }
func (k key) leadingScore() int   { return int(^k.leadingNumber()) }

const scoreSize = 4

func (b book) raise(board key, user storage.ID, by int) {
	score := b.unrank(board, user) + by
	b.setCount(b.their(user, theirScores).join(board), score)
	b.mark(b.ranksKey(board).score(score).id(user))
	b.add(b.ladderKey(board).score(score), 1)
}

// unrank takes a player out of a leaderboard's order and returns their score.
func (b book) unrank(board key, user storage.ID) int {
	stored := b.get(b.their(user, theirScores).join(board))
	score := decodeCount(stored)
	if stored != nil {
		b.delete(b.ranksKey(board).score(score).id(user))
		b.add(b.ladderKey(board).score(score), -1)
	}
	return score
}

// Standings implements [storage.Store].
func (s *Store) Standings(ctx context.Context, scope storage.ID, l storage.Leaderboard, viewer storage.ID, page, pageSize int) (storage.Standings, error) {
	return read(ctx, s, func(tx *txn) storage.Standings {
		b, board := tx.book(scope), boardKey(l)
		var ladder storage.Ladder
		for k, players := range b.scan(b.ladderKey(board), nil) {
			ladder = append(ladder, storage.Rung{Score: k.leadingScore(), Players: decodeCount(players)})
		}
		row := func(user storage.ID, score int) storage.Standing {
			name := or(tx.visits().find(visitKey(user, scope)), storage.Visit{}).Name
			row := storage.Standing{Person: storage.Person{User: user, Name: name}, Place: ladder.Place(score), Score: score}
			if l.Period == storage.Day {
				row.Result = or(load[storage.Result](b.table, b.dailiesKey(user, l.Rules).date(l.Date)), storage.Result{})
			}
			return row
		}
		standings, from, skip := ladder.Page(page, pageSize)
		if own := b.get(b.their(viewer, theirScores).join(board)); own != nil {
			standings.Own = new(row(viewer, decodeCount(own)))
		}
		for k := range b.scan(b.ranksKey(board), key(nil).score(from)) {
			if len(standings.Rows) == pageSize {
				break
			}
			if skip > 0 {
				skip--
				continue
			}
			standings.Rows = append(standings.Rows, row(k[scoreSize:].leadingID(), k.leadingScore()))
		}
		return standings
	})
}

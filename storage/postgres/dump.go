package postgres

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"

	"solitaire/storage"
)

const batchSize = 2000

// Dump has no time limit of its own.
func (s *Store) Dump(ctx context.Context, take func(storage.Batch) error) error {
	return s.unhurried(ctx, func(c *call) error {
		c.snapshot()
		c.waitForever()
		return c.dump(selectRivalries, take)
	})
}

// Load has no time limit of its own, and holds up other writers of results.
func (s *Store) Load(ctx context.Context, b storage.Batch) error {
	return s.unhurried(ctx, func(c *call) error {
		c.begin()
		c.waitForever()
		c.queue(`LOCK TABLE ledgers IN EXCLUSIVE MODE`)
		return c.load(b)
	})
}

// Draft is a store's contents before they are committed.
type Draft struct{ c *call }

// Load is like the store's.
func (d Draft) Load(_ context.Context, b storage.Batch) error { return d.c.load(b) }

// Dump is like the store's.
func (d Draft) Dump(_ context.Context, take func(storage.Batch) error) error {
	return d.c.dump(selectRivalries, take)
}

// Fill lets fill load the store in one transaction, so that after any failure,
// even a kill, the store is as it was. Other writers wait until it ends.
func (s *Store) Fill(ctx context.Context, fill func(Draft) error) error {
	const tables = `games, challenges, markers, visits, players, servers, bulletins, dailies, ledgers, results, tallies, totals, scores, rungs, rivalries`
	return s.unhurried(ctx, func(c *call) error {
		c.begin()
		c.waitForever()
		c.queue(`LOCK TABLE ` + tables + ` IN EXCLUSIVE MODE`)
		if err := fill(Draft{c}); err != nil {
			return err
		}
		c.queue(`ANALYZE ` + tables)
		return nil
	})
}

// waitForever lifts the server's time limits for this transaction.
func (c *call) waitForever() {
	c.queue(`SET LOCAL idle_in_transaction_session_timeout = 0`)
	c.queue(`SET LOCAL statement_timeout = 0`)
}

func (c *call) dump(rivalriesQuery string, take func(storage.Batch) error) error {
	var b storage.Batch
	hand := func() error {
		full := b
		b = storage.Batch{}
		return take(full)
	}
	return inTurn(
		pages(c, &b.Players, playerFields, selectPlayers, hand),
		pages(c, &b.Servers, serverFields, selectServers, hand),
		pages(c, &b.Visits, visitFields, selectVisits, hand),
		pages(c, &b.Bulletins, bulletinFields, selectBulletins, hand),
		pages(c, &b.Dailies, dailyFields, selectDailies, hand),
		pages(c, &b.Games, stateField, selectGames, hand),
		pages(c, &b.Challenges, stateField, selectChallenges, hand),
		pages(c, &b.Markers, markerFields, selectMarkers, hand),
		// Results are quickest to load when those of a tally come together and in order.
		pages(c, &b.Results, resultFields, selectResults+`ORDER BY r.ledger_id, r.user_id, r.rules, r.ended`, hand),
		pages(c, &b.Rivalries, rivalryFields, rivalriesQuery, hand),
	)
}

func inTurn(steps ...func() error) error {
	for _, step := range steps {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}

// pages returns a step that reads a query through a cursor, and calls hand for each page.
func pages[T any](c *call, page *[]T, fields func(*T) []any, sql string, hand func() error) func() error {
	return func() error {
		c.queue(`DECLARE dump NO SCROLL CURSOR FOR ` + sql)
		if err := c.send(); err != nil {
			return err
		}
		for {
			// The cursor's columns vary, so pgx must not remember them for this statement.
			rows, _ := c.conn.Query(c.ctx, fmt.Sprint(`FETCH `, batchSize, ` FROM dump`), pgx.QueryExecModeDescribeExec)
			records, err := pgx.CollectRows(rows, func(row pgx.CollectableRow) (record T, err error) {
				err = row.Scan(fields(&record)...)
				return record, err
			})
			if err != nil {
				return err
			}
			if len(records) == 0 {
				c.queue(`CLOSE dump`)
				return nil
			}
			*page = records
			if err := hand(); err != nil {
				return err
			}
		}
	}
}

func (c *call) load(b storage.Batch) error {
	results := slices.Clone(b.Results)
	slices.SortStableFunc(results, func(a, b storage.Result) int { return a.Ended.Compare(b.Ended) })
	return inTurn(
		c.send,
		copyIn(c, b.Games, gameRow, "games", "id revision mode rules user_id place_id crew seated seat_user seat_rules seat_place seat_date due expires state"),
		copyIn(c, b.Challenges, challengeRow, "challenges", "id revision place_id people settled due expires state"),
		copyIn(c, b.Markers, markerFields, "markers", "user_id name expires"),
		copyIn(c, b.Visits, visitFields, "visits", "user_id place_id name in_server seen last_game finished_game"),
		copyIn(c, b.Players, playerRow, "players", "id seen settings"),
		copyIn(c, b.Servers, serverRow, "servers", "id used settings"),
		copyIn(c, b.Bulletins, bulletinRow, "bulletins", "server_id channel_id people state"),
		copyIn(c, b.Dailies, dailyRow, "dailies", "rules date deal"),
		func() error { return c.enter(results, b.Rivalries, true) },
		c.send,
	)
}

// copyIn returns a step that adds records to a table.
func copyIn[T any](c *call, records []T, row func(*T) []any, table, columns string) func() error {
	return func() error {
		if len(records) == 0 {
			return nil
		}
		source := pgx.CopyFromSlice(len(records), func(i int) ([]any, error) { return row(&records[i]), nil })
		_, err := c.conn.CopyFrom(c.ctx, pgx.Identifier{table}, strings.Fields(columns), source)
		return err
	}
}

package postgres

import (
	"context"
	"time"

	"solitaire/storage"
)

// Each change begins with an upsert that changes nothing, which leaves its row
// made and locked whether or not it existed.

// ChangePlayer implements storage.Store.
func (s *Store) ChangePlayer(ctx context.Context, user storage.ID, change func(*storage.Player)) (player storage.Player, err error) {
	err = s.write(ctx, func(c *call) error {
		player = storage.Player{}
		c.begin()
		c.queue(`INSERT INTO players VALUES ($1) ON CONFLICT (id) DO UPDATE SET id = $1 WHERE false`, id(user))
		c.scan(playerFields(&player), selectPlayers+`WHERE id = $1`, id(user))
		if err := c.send(); err != nil {
			return err
		}
		change(&player)
		c.queue(`UPDATE players SET seen = $2, settings = $3 WHERE id = $1`, playerRow(&player)...)
		return nil
	})
	return player, err
}

// listServers is like list, with time for a row of every server. No player waits for that.
func listServers[T any](ctx context.Context, s *Store, fields func(*T) []any, sql string) (records []T, err error) {
	err = s.run(ctx, 15*s.timeout, true, func(c *call) error {
		collect(c, &records, fields, sql)
		return nil
	})
	return records, err
}

// Servers implements storage.Store.
func (s *Store) Servers(ctx context.Context) ([]storage.Server, error) {
	return listServers(ctx, s, serverFields, selectServers+`ORDER BY id`)
}

// ChangeServers implements storage.Store.
func (s *Store) ChangeServers(ctx context.Context, change func(*storage.Server), servers ...storage.ID) error {
	if len(servers) == 0 {
		return nil
	}
	timeout := s.timeout + time.Duration(len(servers))*100*time.Microsecond
	return s.run(ctx, timeout, false, func(c *call) error {
		var records []storage.Server
		c.begin()
		c.queue(`INSERT INTO servers SELECT DISTINCT unnest($1::bigint[]) ORDER BY 1 ON CONFLICT (id) DO UPDATE SET id = excluded.id WHERE false`, ids(servers))
		collect(c, &records, serverFields, selectServers+`WHERE id = ANY($1)`, ids(servers))
		if err := c.send(); err != nil {
			return err
		}
		rows := make([][]any, len(records))
		for i := range records {
			change(&records[i])
			rows[i] = serverRow(&records[i])
		}
		c.queue(`UPDATE servers s SET used = new.used, settings = new.settings
			FROM unnest($1::bigint[], $2::date[], $3::json[]) AS new (id, used, settings) WHERE s.id = new.id`, byColumn(rows)...)
		return nil
	})
}

// Bulletin implements storage.Store.
func (s *Store) Bulletin(ctx context.Context, server storage.ID) (storage.Bulletin, error) {
	bulletin, err := only(list(ctx, s, bulletinFields, selectBulletins+`WHERE server_id = $1`, id(server)))
	if bulletin == nil {
		return storage.Bulletin{Server: server}, err
	}
	return *bulletin, nil
}

// Bulletins implements storage.Store.
func (s *Store) Bulletins(ctx context.Context) ([]storage.Bulletin, error) {
	return listServers(ctx, s, bulletinFields, selectBulletins+`WHERE channel_id <> 0 ORDER BY server_id`)
}

// ChangeBulletin implements storage.Store.
func (s *Store) ChangeBulletin(ctx context.Context, server storage.ID, change func(*storage.Bulletin)) (bulletin storage.Bulletin, err error) {
	err = s.write(ctx, func(c *call) error {
		bulletin = storage.Bulletin{}
		c.begin()
		c.queue(`INSERT INTO bulletins VALUES ($1) ON CONFLICT (server_id) DO UPDATE SET server_id = $1 WHERE false`, id(server))
		c.scan(bulletinFields(&bulletin), selectBulletins+`WHERE server_id = $1`, id(server))
		if err := c.send(); err != nil {
			return err
		}
		change(&bulletin)
		c.saveBulletin(bulletin)
		return nil
	})
	return bulletin, err
}

func (c *call) saveBulletin(b storage.Bulletin) {
	c.queue(`UPDATE bulletins SET channel_id = $2, people = $3, state = $4 WHERE server_id = $1`, bulletinRow(&b)...)
}

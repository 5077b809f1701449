package play

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"slices"
	"time"

	"solitaire/engine"
	"solitaire/storage"
)

const (
	// TableHour is when, on the server's clock, the day's table is posted.
	TableHour = 9
	// TableRows is the most players that it lists for one game.
	TableRows = 5
)

// What a Herald returns when trying again at once cannot help.
var (
	ErrRejected       = errors.New("the request was rejected")
	ErrChannelRefuses = fmt.Errorf("%w: the channel refuses the bot's messages", ErrRejected)
	ErrMessageGone    = fmt.Errorf("%w: the message has been deleted", ErrRejected)
)

// A Herald posts and edits the messages that no player asked for.
type Herald interface {
	// PostTable posts a table once, however soon it is asked again.
	PostTable(context.Context, Table) (message storage.ID, err error)
	EditTable(ctx context.Context, message storage.ID, table Table) error
	// Remind also posts once.
	Remind(ctx context.Context, table Table, users []storage.ID) error
	EditCard(context.Context, *storage.Challenge, storage.Server) error
}

// Table is the day's table: a server's one message for a date.
type Table struct {
	Server   storage.Server `json:"-"`
	Language string         `json:"Language"`
	Channel  storage.ID     `json:"Channel"`
	Date     storage.Date   `json:"Date"`
	Repost   bool           `json:"-"` // it was deleted, and this is its second posting

	Today       []Top `json:"Today"`       // the featured games, and any others that somebody played
	Yesterday   []Top `json:"Yesterday"`   // those that somebody played
	Champions   []Top `json:"Champions"`   // the week and the month that ended yesterday
	GroupStreak int   `json:"GroupStreak"` // up to yesterday
}

// Top is the head of one leaderboard.
type Top struct {
	Board storage.Leaderboard `json:"Board"`
	storage.Standings
}

func (t Table) quiet() bool {
	return !slices.ContainsFunc(slices.Concat(t.Today, t.Yesterday, t.Champions), func(top Top) bool { return top.Players > 0 })
}

func (t Table) checksum() uint32 {
	data, _ := json.Marshal(t) // plain data, which cannot fail
	return crc32.ChecksumIEEE(data)
}

func (s *Service) gatherTable(ctx context.Context, server storage.Server, channel storage.ID, date storage.Date) (Table, error) {
	table := Table{Server: server, Language: LanguageOf(server), Channel: channel, Date: date}
	// Nobody's record, but it says which games have ever been played here.
	records, err := s.store.Records(ctx, server.ID, 0, date)
	gather := func(list *[]Top, board storage.Leaderboard, evenEmpty bool) {
		top := Top{Board: board}
		if _, played := records[board.Rules]; played && err == nil {
			top.Standings, err = s.store.Standings(ctx, server.ID, board, 0, 0, TableRows)
		}
		if evenEmpty || top.Players > 0 && (board.Period == storage.Day || top.Rows[0].Score > 0) {
			*list = append(*list, top)
		}
	}
	for _, rules := range engine.Games() {
		gather(&table.Today, storage.Leaderboard{Period: storage.Day, Rules: rules.Key, Date: date}, IsFeatured(server, rules.Key))
		gather(&table.Yesterday, storage.Leaderboard{Period: storage.Day, Rules: rules.Key, Date: date - 1}, false)
		for _, period := range periodsEndedBefore(date) {
			gather(&table.Champions, storage.Leaderboard{Period: period, Rules: rules.Key, Date: date - 1}, false)
		}
	}
	for _, top := range table.Today {
		err = errors.Join(err, s.bringUpToDate(ctx, top.Standings))
	}
	if err == nil {
		table.GroupStreak, err = s.store.GroupStreak(ctx, server.ID, date-1)
	}
	return table, err
}

// periodsEndedBefore lists the periods whose winners a date's table announces.
func periodsEndedBefore(date storage.Date) []storage.Period {
	return slices.DeleteFunc([]storage.Period{storage.Week, storage.Month}, func(period storage.Period) bool {
		return storage.Leaderboard{Period: period, Date: date}.Start() != date
	})
}

// LanguageOf returns the locale of what a whole server reads.
func LanguageOf(server storage.Server) string { return cmp.Or(server.Language, server.Locale) }

// Bulletin returns the state of this server's table.
func (s *Session) Bulletin(ctx context.Context) (storage.Bulletin, error) {
	return s.store.Bulletin(ctx, s.Server)
}

// StartTable turns the day's table on. It posts today's at once, so that an
// admin learns of a missing permission now and not tomorrow.
func (s *Session) StartTable(ctx context.Context, channel storage.ID, herald Herald) error {
	if err := s.changeServer(ctx, func(server *storage.Server) { server.Member = true }); err != nil {
		return err
	}
	bulletin, err := s.Bulletin(ctx)
	if err != nil {
		return err
	}
	table, err := s.service.gatherTable(ctx, s.Home, channel, s.Today().Date)
	if err != nil {
		return err
	}
	if bulletin.Channel == channel && bulletin.Date == table.Date && bulletin.Message != 0 {
		if err := herald.EditTable(ctx, bulletin.Message, table); !errors.Is(err, ErrMessageGone) {
			return err
		}
		table.Repost = true
	}
	return s.service.postTable(ctx, table, bulletin.Channel, herald)
}

// StopTable turns the day's table, and with it the reminders, off.
func (s *Session) StopTable(ctx context.Context) error {
	_, err := s.store.ChangeBulletin(ctx, s.Server, func(b *storage.Bulletin) {
		b.Channel, b.Refused, b.Message, b.Reminders = 0, 0, 0, nil
	})
	return err
}

// postTable posts first and notes it afterwards: after a crash in between, a
// second table is better than none. before is the channel as it was read.
func (s *Service) postTable(ctx context.Context, table Table, before storage.ID, herald Herald) error {
	message, err := herald.PostTable(ctx, table)
	if err != nil {
		return err
	}
	_, err = s.store.ChangeBulletin(ctx, table.Server.ID, func(b *storage.Bulletin) {
		if b.Channel == before {
			b.Channel, b.Refused = table.Channel, 0
			// The message may be that of an earlier try, so what it shows is not known.
			b.Date, b.Message, b.Shown, b.Reposted = table.Date, message, 0, table.Repost
		}
	})
	return err
}

// tendBulletin keeps a server's table true, posts the next one and reminds
// those who asked. If the channel refuses, it turns the table off.
func (s *Service) tendBulletin(ctx context.Context, server storage.Server, b storage.Bulletin, herald Herald) error {
	now := s.now()
	today := dayAt(server, now)
	err := errors.Join(
		s.summaryBackoff.attempt(b.Message, now, func() error { return s.editTable(ctx, server, b, today, herald) }),
		s.summaryBackoff.attempt(b.Channel, now, func() error { return s.postIfDue(ctx, server, b, today, now, herald) }),
		s.reminderBackoff.attempt(b.Channel, now, func() error { return s.remind(ctx, server, b, today, now, herald) }),
	)
	if !errors.Is(err, ErrChannelRefuses) {
		return err
	}
	_, changeErr := s.store.ChangeBulletin(ctx, server.ID, func(stored *storage.Bulletin) {
		if stored.Channel == b.Channel {
			stored.Channel, stored.Refused, stored.Message = 0, b.Channel, 0
		}
	})
	return errors.Join(err, changeErr)
}

func (s *Service) postIfDue(ctx context.Context, server storage.Server, b storage.Bulletin, today Day, now time.Time, herald Herald) error {
	// After a move eastwards it can be morning while yesterday's games are open.
	if b.Date >= today.Date || now.Before(today.At(TableHour)) || now.Before(today.Deadline(today.Date-1)) {
		return nil
	}
	// Used is by UTC, and so can be a day behind. This spares a quiet server's
	// table from being gathered every minute.
	if server.Used < today.Date-2 && len(periodsEndedBefore(today.Date)) == 0 {
		return nil
	}
	table, err := s.gatherTable(ctx, server, b.Channel, today.Date)
	if err != nil || table.quiet() {
		return err
	}
	return s.postTable(ctx, table, b.Channel, herald)
}

func (s *Service) editTable(ctx context.Context, server storage.Server, b storage.Bulletin, today Day, herald Herald) error {
	if b.Message == 0 || b.Date < today.Date-1 {
		return nil
	}
	table, err := s.gatherTable(ctx, server, b.Channel, b.Date)
	if err != nil || table.checksum() == b.Shown {
		return err
	}
	err = herald.EditTable(ctx, b.Message, table)
	gone := errors.Is(err, ErrMessageGone)
	if gone && !b.Reposted && b.Date == today.Date {
		table.Repost = true
		return s.postTable(ctx, table, b.Channel, herald)
	}
	if err != nil && !gone {
		return err
	}
	_, err = s.store.ChangeBulletin(ctx, server.ID, func(stored *storage.Bulletin) {
		if stored.Message != b.Message {
			return
		}
		stored.Shown = table.checksum()
		if gone {
			stored.Message = 0
		}
	})
	return err
}

package play

import (
	"context"
	"errors"
	"time"

	"solitaire/engine"
	"solitaire/storage"
)

const (
	// ReminderHour is when, on the server's clock, those who asked are reminded.
	ReminderHour = 18
	// MaxIgnored is how many reminders in a row a player can ignore before they stop.
	MaxIgnored = 3
)

// SetReminder turns the player's reminder in this server on or off.
func (s *Session) SetReminder(ctx context.Context, on bool) error {
	// The visit is what leads a deletion to the reminder.
	if on {
		if err := s.commit(ctx, storage.Change{}, s.visit); err != nil {
			return err
		}
	}
	var refusal error
	_, err := s.store.ChangeBulletin(ctx, s.Server, func(b *storage.Bulletin) {
		refusal = nil
		b.Forget(s.User)
		switch {
		case !on:
		case b.Channel == 0:
			refusal = ErrNoTable
		case len(b.Reminders) >= MaxReminders:
			refusal = ErrRemindersFull
		default:
			b.Reminders = append(b.Reminders, storage.Reminder{User: s.User})
		}
	})
	if err != nil {
		return err
	}
	return refusal
}

// remind records the date before it sends the reminder, so that a store that cannot
// be written causes no pings. If the send fails, it restores the previous date
// for a later run. The nonce keeps that retry from pinging twice.
func (s *Service) remind(ctx context.Context, server storage.Server, b storage.Bulletin, today Day, now time.Time, herald Herald) error {
	if len(b.Reminders) == 0 || b.Reminded >= today.Date || now.Before(today.At(ReminderHour)) {
		return nil
	}
	lastPlayed := map[storage.ID]storage.Date{}
	for _, user := range b.People() {
		date, err := s.lastDaily(ctx, user, today.Date)
		if err != nil {
			return err
		}
		lastPlayed[user] = date
	}
	var due []storage.ID
	_, err := s.store.ChangeBulletin(ctx, server.ID, func(stored *storage.Bulletin) {
		due = nil
		if stored.Reminded < today.Date {
			stored.Reminded = today.Date
			_, due = nextReminders(stored.Reminders, lastPlayed, today.Date)
		}
	})
	if err != nil {
		return err
	}
	var sendErr error
	if len(due) > 0 {
		sendErr = herald.Remind(ctx, Table{Server: server, Language: LanguageOf(server), Channel: b.Channel, Date: today.Date}, due)
	}
	// A shutdown may be what made the send fail.
	_, err = s.store.ChangeBulletin(context.WithoutCancel(ctx), server.ID, func(stored *storage.Bulletin) {
		if sendErr != nil {
			stored.Reminded = b.Reminded
			return
		}
		stored.Reminders, _ = nextReminders(stored.Reminders, lastPlayed, today.Date)
	})
	return errors.Join(sendErr, err)
}

// nextReminders returns the reminders that go on after today's, and whom that one names.
func nextReminders(reminders []storage.Reminder, lastPlayed map[storage.ID]storage.Date, today storage.Date) (next []storage.Reminder, due []storage.ID) {
	for _, r := range reminders {
		played, known := lastPlayed[r.User]
		if played != 0 {
			r.Ignored = 0
		}
		if r.Ignored >= MaxIgnored {
			continue
		}
		if known && played != today {
			r.Ignored++
			due = append(due, r.User)
		}
		next = append(next, r)
	}
	return next, due
}

// lastDaily returns today or yesterday if a user opened any daily for it, wherever that was.
func (s *Service) lastDaily(ctx context.Context, user storage.ID, today storage.Date) (storage.Date, error) {
	for _, date := range []storage.Date{today, today - 1} {
		for _, rules := range engine.Games() {
			seat := storage.Seat{Mode: storage.DailyAttempt, User: user, Rules: rules.Key, Date: date}
			if game, err := s.findGameRecord(ctx, storage.Query{Seat: seat}); err != nil || game != nil {
				return date, err
			}
		}
	}
	return 0, nil
}

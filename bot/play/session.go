package play

import (
	"cmp"
	"context"
	"errors"
	"time"

	"solitaire/storage"
)

// maxConflicts bounds the retries of one action. Each conflict means that
// somebody else's action went through, so the bound is seldom near.
const maxConflicts = 40

// Request says who is acting, and where.
type Request struct {
	storage.Person
	Event   storage.ID // the same on a second delivery
	Place   storage.ID // the server, or else the channel
	Server  storage.ID // 0 in DMs and group DMs
	Channel storage.ID
	Admin   bool // has Manage Server here

	Locale, ServerLocale string // as Discord gives them
}

// scope is whose stats a game played here counts in.
func (r Request) scope() storage.ID {
	if r.Server != 0 {
		return r.Server
	}
	return r.User
}

// Focus names the game that a session is about, so that it is read together with the rest.
type Focus struct {
	Game storage.GameID
	Last bool // the game last played here
}

// Session is one request, with what is stored about its player and place.
type Session struct {
	Request
	Settings storage.Settings
	Home     storage.Server // the defaults outside servers
	Now      time.Time

	service *Service
	store   storage.Store
	visit   storage.Visit
	focused *storage.Game // as read by Serve, until it is used
}

// Serve runs one of a player's actions, after their earlier ones in this
// process. So a player holds one search at most, and a double tap cannot show a
// move whose commit is still under way.
func (s *Service) Serve(ctx context.Context, r Request, focus Focus, act func(*Session) error) error {
	end, err := s.TakeTurn(ctx, r.User)
	if err != nil {
		return err
	}
	defer end()
	found, err := s.store.Look(ctx, storage.Query{User: r.User, Place: r.Place, Server: r.Server, Game: focus.Game, Last: focus.Last})
	if err != nil {
		return err
	}
	session := &Session{
		Request: r, Settings: found.Player.Settings, Home: found.Server, Now: s.now(),
		service: s, store: s.store, visit: found.Visit, focused: found.Game,
	}
	if err := act(session); err != nil {
		return err
	}
	// The action is done, so failing at this must not make it seem to have failed.
	_ = session.stayKnown(ctx)
	return nil
}

// Language returns the locale in which the player reads.
func (s *Session) Language() string { return cmp.Or(s.Settings.Language, s.Locale) }

// PlaceLanguage returns the locale of a message for everybody here. Outside
// servers that is the one in which the message was begun.
func (s *Session) PlaceLanguage(begunIn string) string {
	if s.Server == 0 {
		return begunIn
	}
	return cmp.Or(s.Home.Language, s.ServerLocale)
}

// stayKnown keeps the player's name, and the dates that put off expiry, up to
// date where they have played before.
func (s *Session) stayKnown(ctx context.Context) error {
	if s.visit.Seen == 0 {
		return nil
	}
	if err := s.commit(ctx, storage.Change{}, s.visit); err != nil || s.Server == 0 || s.ServerLocale == s.Home.Locale {
		return err
	}
	return s.changeServer(ctx, func(*storage.Server) {})
}

// commit saves a change, and the visit if that differs from the stored one.
func (s *Session) commit(ctx context.Context, change storage.Change, visit storage.Visit) error {
	visit.Person, visit.Place, visit.InServer, visit.Seen = s.Person, s.Place, s.Server != 0, storage.DateOf(s.Now)
	if visit != s.visit {
		change.Visit = &visit
	}
	if change.Visit == nil && change.Games == nil && change.Challenge == nil {
		return nil
	}
	if err := s.store.Save(ctx, change); err != nil {
		return err
	}
	s.visit = visit
	return nil
}

// visiting returns the visit as it is once the player has acted in a game. One
// that is over does not displace another as the last played.
func (s *Session) visiting(games ...*Game) storage.Visit {
	visit := s.visit
	for _, g := range games {
		if g.justEnded {
			visit.Finished = g.ID
		}
		if !g.Over() || visit.Last == 0 || g.justEnded {
			visit.Last = g.ID
		}
	}
	return visit
}

// save stores games that the player has changed, with all that follows from them.
func (s *Session) save(ctx context.Context, games ...*Game) error {
	change, err := s.service.changeOf(ctx, s.Now, games...)
	if err != nil {
		return err
	}
	return s.commit(ctx, change, s.visiting(games...))
}

// show makes an unchanged game the one last played here.
func (s *Session) show(ctx context.Context, g *Game) error {
	return s.commit(ctx, storage.Change{}, s.visiting(g))
}

// game returns the game with an id, or nil.
func (s *Session) game(ctx context.Context, id storage.GameID) (*Game, error) {
	record := s.focused
	if record != nil && record.ID == id {
		s.focused = nil
		return s.service.open(ctx, record, s.Now)
	}
	if id == 0 {
		return nil, nil
	}
	return s.service.load(ctx, storage.Query{Game: id}, s.Now)
}

// seated returns the game in a seat, or nil.
func (s *Session) seated(ctx context.Context, seat storage.Seat) (*Game, error) {
	if record := s.focused; record != nil && !record.Replaced && record.Seat() == seat {
		return s.game(ctx, record.ID)
	}
	return s.service.load(ctx, storage.Query{Seat: seat}, s.Now)
}

// retrying repeats an action for as long as somebody else's gets in between its
// reading and its saving.
func retrying[T any](action func() (T, error)) (result T, err error) {
	for range maxConflicts {
		result, err = action()
		if !errors.Is(err, storage.ErrConflict) {
			return result, err
		}
	}
	return result, ErrBusy
}

// ChangeSettings changes the player's settings everywhere.
func (s *Session) ChangeSettings(ctx context.Context, change func(*storage.Settings)) error {
	player, err := s.store.ChangePlayer(ctx, s.User, func(p *storage.Player) {
		p.Seen = storage.DateOf(s.Now)
		change(&p.Settings)
	})
	if err == nil {
		s.Settings = player.Settings
	}
	return err
}

// NameOf returns a user under the name that they last had here, if any.
func (s *Session) NameOf(ctx context.Context, user storage.ID) (storage.Person, error) {
	found, err := s.store.Look(ctx, storage.Query{User: user, Place: s.Place})
	return storage.Person{User: user, Name: found.Visit.Name}, err
}

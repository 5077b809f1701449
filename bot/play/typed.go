package play

import (
	"context"
	"errors"
	"unicode/utf8"

	"solitaire/engine"
	"solitaire/engine/notation"
)

// A Reader understands typed moves, as a notation.Reader does.
type Reader interface {
	Play(g *engine.Game, text string, pressed func() error) (presses int, err error)
	Complete(g *engine.Game, text string) notation.Completion
}

// lastPlayed returns the game last played here or, if a shared board has dealt
// again since, the new one.
func (s *Session) lastPlayed(ctx context.Context) (*Game, error) {
	g, err := s.game(ctx, s.visit.Last)
	if err == nil && g != nil && g.Replaced {
		g, err = s.seated(ctx, g.Seat())
	}
	if err == nil && (g == nil || !s.mayPress(g)) {
		return nil, ErrNoGame
	}
	return g, err
}

// Type plays typed moves in the game last played here, each as a press of its
// own. If the text is not understood, nothing is played. At an illegal move it
// stops and keeps the moves before it, so that no draw is seen for free.
func (s *Session) Type(ctx context.Context, reader Reader, text string) (Outcome, error) {
	if utf8.RuneCountInString(text) > MaxTyped {
		return Outcome{}, ErrTooLong
	}
	return retrying(func() (Outcome, error) {
		g, err := s.lastPlayed(ctx)
		switch {
		case err != nil || g.hasSeen(s.Event):
			return Outcome{Game: g}, err
		case g.Over():
			return Outcome{}, ErrGameOver
		case s.closedHere(g) != nil:
			return Outcome{}, ErrDailyClosed
		}
		if g.Crew != nil {
			g.join(s.Person, s.Now)
		}
		moved, err := s.playTyped(g, reader, text)
		if err != nil || moved.Presses == 0 {
			return Outcome{Game: g}, err
		}
		g.remember(s.Event)
		return Outcome{g, moved}, s.save(ctx, g)
	})
}

func (s *Session) playTyped(g *Game, reader Reader, text string) (moved Moved, err error) {
	if err := s.mayMove(g); err != nil {
		return moved, err
	}
	moved.Presses, err = reader.Play(g.Play, text, func() error {
		g.Undone = nil
		g.moved(s.User, s.Now)
		moved.WentHome = append(moved.WentHome, g.Play.Last().WentHome()...)
		return s.mayMove(g)
	})
	if moved.Presses == 0 {
		return moved, err
	}
	moved.Stopped, _ = errors.AsType[*notation.Stopped](err)
	return moved, nil
}

// Complete suggests how typed moves could go on in the game last played here.
func (s *Session) Complete(ctx context.Context, reader Reader, text string) (notation.Completion, error) {
	g, err := s.lastPlayed(ctx)
	if errors.Is(err, ErrNoGame) || err == nil && g.Over() {
		return notation.Completion{}, nil
	}
	if err != nil {
		return notation.Completion{}, err
	}
	return reader.Complete(g.Play, text), nil
}

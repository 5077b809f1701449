package play

import (
	"context"
	"encoding/json"
	"time"

	"solitaire/engine"
	"solitaire/storage"
)

type export struct {
	storage.Player
	Visits     []storage.Visit     `json:"placesPlayed"`
	Games      []exportedGame      `json:"games"`
	Results    []storage.Result    `json:"results"`
	Challenges []exportedChallenge `json:"challenges"`
	Rivalries  []storage.Rivalry   `json:"headToHead"`
	Reminders  []storage.ID        `json:"remindedIn"`
	Markers    []storage.Marker    `json:"markers"`
}

type exportedGame struct {
	storage.Game
	Moves      string `json:"moves"`
	OwnPresses []int  `json:"ownPresses,omitempty"` // on a shared board, from 1
}

type exportedChallenge struct {
	ID       storage.ID       `json:"id"`
	Rules    string           `json:"rules"`
	Place    storage.ID       `json:"place"`
	Deadline time.Time        `json:"deadline"`
	Hosted   bool             `json:"hosted,omitempty"`
	Invited  bool             `json:"invited,omitempty"`
	Entry    *storage.Entrant `json:"entry,omitempty"`
}

// Export returns what is stored about the player as JSON. It leaves out the
// order of the cards and the solver's lines, which would spoil the games, and
// other people's parts in challenges and shared boards.
func (s *Session) Export(ctx context.Context) (data []byte, err error) {
	err = s.RunExpensive(ctx, func() (err error) {
		data, err = s.buildExport(ctx)
		return err
	})
	return data, err
}

func (s *Session) buildExport(ctx context.Context) ([]byte, error) {
	stored, err := s.store.About(ctx, s.User)
	if err != nil {
		return nil, err
	}
	out := export{
		Player: storage.Player{User: s.User},
		Visits: stored.Visits, Results: stored.Results, Rivalries: stored.Rivalries, Markers: stored.Markers,
	}
	if len(stored.Players) > 0 {
		out.Player = stored.Players[0]
	}
	for _, g := range stored.Games {
		out.Games = append(out.Games, s.exportGame(g))
	}
	for _, c := range stored.Challenges {
		out.Challenges = append(out.Challenges, exportedChallenge{
			c.ID, c.Rules, c.Place, c.Deadline, c.Host.User == s.User, c.Opponent.User == s.User, c.FindEntrant(s.User),
		})
	}
	for _, b := range stored.Bulletins {
		out.Reminders = append(out.Reminders, b.Server)
	}
	return json.MarshalIndent(out, "", " ")
}

func (s *Session) exportGame(g storage.Game) exportedGame {
	out := exportedGame{Moves: engine.Notation(movesOf(g.History))}
	if g.Crew != nil {
		for i, author := range g.Crew.Authors {
			if author == s.User {
				out.OwnPresses = append(out.OwnPresses, i+1)
			}
		}
		if g.User != s.User {
			g.User = 0
		}
		g.Crew, g.Events = nil, nil
	}
	g.Cards, g.Solution, g.History, g.Undone, g.Lead, g.Line, g.Hint = nil, nil, nil, nil, nil, nil, nil
	out.Game = g
	return out
}

// Forget deletes all that is stored about the player, except the markers that
// stop a second attempt or invitation.
func (s *Session) Forget(ctx context.Context) error {
	s.visit, s.Settings = storage.Visit{}, storage.Settings{}
	return s.store.DeletePlayer(ctx, s.User, s.Now)
}

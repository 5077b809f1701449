package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"solitaire/bot/view"
	"solitaire/bot/words"
	"solitaire/engine"
	"solitaire/engine/notation"
	"solitaire/render"
	"solitaire/storage"
)

type showCmd struct {
	Game  gameArg  `arg:"" help:"${games}, or a game's full name."`
	Deal  dealArg  `arg:"" help:"The deal number."`
	Moves []string `arg:"" optional:"" name:"move" help:"Moves such as 7H-3, 7H-8S, AS-h, 7H-c or d, typed as for /move."`
	PNG   string   `name:"png" placeholder:"FILE" help:"Also write the picture."`
	GIF   string   `name:"gif" placeholder:"FILE" help:"Also write the moves as an animation."`
	JSON  bool     `name:"json" help:"Print JSON."`
}

func (s *showCmd) Run(c console) error {
	game := engine.NewGame(s.Game.Rules, engine.NumberedDeck(int(s.Deal)))
	voice := words.Voice{Language: english()}
	if err := s.play(game, voice); err != nil {
		return err
	}
	if err := s.writePictures(game); err != nil {
		return err
	}
	if s.JSON {
		return json.NewEncoder(c.stdout).Encode(newBoardJSON(game))
	}
	heading := fmt.Sprintf("%s · deal %d · moves: %d", gameName(game.Rules), s.Deal, len(game.Moves()))
	if game.Won() {
		heading += " · won"
	}
	_, err := fmt.Fprintf(c.stdout, "%s\n%s\n", heading, strings.Join(voice.Board(game.Board()), "\n"))
	return err
}

// play reads the moves as /move does, in any language.
func (s *showCmd) play(game *engine.Game, voice words.Voice) error {
	if len(s.Moves) == 0 {
		return nil
	}
	catalogue := words.Builtin()
	_, err := catalogue.Reader(catalogue.All()[0]).Play(game, strings.Join(s.Moves, " "), nil)
	if stopped, ok := errors.AsType[*notation.Stopped](err); ok {
		reason, _ := voice.Illegal(stopped.Reason)
		return fmt.Errorf("move %d, %s: %s", stopped.Number, stopped.Text, reason)
	} else if err == nil || errors.Is(err, notation.ErrNoMoves) {
		return nil
	}
	return fmt.Errorf("%w; moves look like 7H-3, 7H-8S, AS-h, 7H-c or d", err)
}

func (s *showCmd) writePictures(game *engine.Game) error {
	if s.PNG == "" && s.GIF == "" {
		return nil
	}
	pictures := render.New()
	frames := view.New(english(), storage.Settings{}, pictures, nil).Frames(game)
	if s.PNG != "" {
		if err := os.WriteFile(s.PNG, pictures.Board(frames[len(frames)-1]), 0o666); err != nil {
			return err
		}
	}
	if s.GIF != "" {
		return os.WriteFile(s.GIF, pictures.Replay(frames), 0o666)
	}
	return nil
}

type boardJSON struct {
	Piles       [][]string `json:"piles"`
	Foundations [][]string `json:"foundations"`
	Cells       []string   `json:"cells"`
	Waste       []string   `json:"waste"`
	Stock       int        `json:"stock"`
	Won         bool       `json:"won"`
	Moves       int        `json:"moves"`
}

func newBoardJSON(game *engine.Game) boardJSON {
	b := game.Board()
	out := boardJSON{Cells: cardCodes(0, b.Cells), Waste: cardCodes(0, b.Waste), Stock: b.Stock, Won: b.Won(), Moves: len(game.Moves())}
	for i, cards := range b.Piles {
		out.Piles = append(out.Piles, cardCodes(b.FaceDown[i], cards))
	}
	for _, cards := range b.Foundations {
		out.Foundations = append(out.Foundations, cardCodes(0, cards))
	}
	return out
}

func cardCodes(faceDown int, cards []engine.Card) []string {
	codes := slices.Repeat([]string{"??"}, faceDown)
	for _, card := range cards {
		if card != engine.NoCard {
			codes = append(codes, card.Code())
		}
	}
	return codes
}

package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"slices"
	"strings"
	"time"

	"solitaire/engine"
	"solitaire/engine/solver"
)

type solveCmd struct {
	Game    gameArg       `arg:"" help:"${games}, or a game's full name."`
	Deals   dealRange     `arg:"" optional:"" help:"A deal number, or a range such as 1-1000."`
	Board   *os.File      `placeholder:"FILE" help:"Solve a position as Freecell Solver prints it, in place of a deal; - is standard input."`
	Time    time.Duration `default:"1s" help:"The longest to spend on one deal."`
	Workers *int          `placeholder:"N" help:"How many deals to solve at once (default: one a core)."`
	Memory  int           `default:"256" help:"The most megabytes for each worker."`
	JSON    bool          `name:"json" help:"Print a line of JSON a deal, and the summary on standard error."`
}

const (
	maxWorkers   = 1024
	maxMegabytes = 2047 // about all that one search can use
)

// Validate is called by kong.
func (s *solveCmd) Validate() error {
	switch {
	case s.Deals.first == 0 && s.Board == nil:
		return errors.New("give a game, and then a deal, a range of deals or --board")
	case s.Deals.first != 0 && s.Board != nil:
		return errors.New("give either deals or --board, not both")
	case s.Time <= 0:
		return fmt.Errorf("--time is %v, but must be above 0", s.Time)
	case s.Workers != nil && (*s.Workers < 1 || *s.Workers > maxWorkers):
		return fmt.Errorf("--workers is %d, but must be from 1 to %d", *s.Workers, maxWorkers)
	case s.Memory < 1 || s.Memory > maxMegabytes:
		return fmt.Errorf("--memory is %d, but must be from 1 to %d", s.Memory, maxMegabytes)
	}
	return nil
}

// solution is what is known of one deal or board.
type solution struct {
	deal int // 0 for a board
	solver.Result
	moves []engine.Move // the line's single moves
}

func (s *solveCmd) Run(ctx context.Context, c console) error {
	if s.Deals.count() > 1 {
		return s.solveRange(ctx, c)
	}
	p, err := s.position()
	if err != nil {
		return err
	}
	found := s.solve(ctx, s.newSolver(), int(s.Deals.first), p)
	if ctx.Err() != nil {
		return errors.New("interrupted")
	}
	return s.print(c.stdout, found)
}

// position returns the one deal or board to solve.
func (s *solveCmd) position() (engine.Position, error) {
	if s.Board == nil {
		return s.deal(int(s.Deals.first)), nil
	}
	defer s.Board.Close()
	p, err := readBoard(s.Game.Rules, s.Board)
	if err != nil {
		return p, fmt.Errorf("%s is not a board of %s: %w", s.Board.Name(), gameName(s.Game.Rules), err)
	}
	return p, nil
}

func (s *solveCmd) deal(number int) engine.Position { return s.Game.Deal(engine.NumberedDeck(number)) }

func (s *solveCmd) newSolver() *solver.Solver { return solver.New(s.Memory << 20) }

func (s *solveCmd) solve(ctx context.Context, search *solver.Solver, deal int, p engine.Position) solution {
	ctx, stop := context.WithTimeout(ctx, s.Time)
	defer stop()
	r := search.Solve(ctx, p, math.MaxInt32)
	if s.Deals.count() == 1 {
		r = search.Shorten(ctx, p, r)
	}
	var trace engine.Trace
	for _, press := range r.Line {
		p.Press(press, &trace)
	}
	return solution{deal, r, trace.Moves()}
}

func (s *solveCmd) print(w io.Writer, found solution) error {
	if s.JSON {
		return json.NewEncoder(w).Encode(struct {
			Deal      int      `json:"deal,omitzero"`
			Verdict   string   `json:"verdict"`
			Moves     []string `json:"moves"`
			Positions int      `json:"positions"`
		}{found.deal, found.Verdict.String(), strings.Fields(engine.Notation(found.moves)), found.Positions})
	}
	text := fmt.Sprintf("deal %d: %v", found.deal, found.Verdict)
	if s.Board != nil {
		text = fmt.Sprint("this board: ", found.Verdict)
	}
	if found.Verdict == solver.Winnable {
		text += fmt.Sprintf(" in %d moves:", found.Moves)
	}
	if s.Deals.count() > 1 {
		text = strings.TrimSpace(text + " " + engine.Notation(found.moves))
	} else {
		text = gameName(s.Game.Rules) + ", " + text
		for row := range slices.Chunk(found.moves, 10) {
			text += "\n  " + engine.Notation(row)
		}
		if found.Verdict == solver.Undecided {
			text += "; more --time or --memory may settle it"
		}
	}
	_, err := fmt.Fprintln(w, text)
	return err
}

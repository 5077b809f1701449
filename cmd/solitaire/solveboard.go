package main

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"solitaire/engine"
)

// maxBoardBytes is far more than any position takes.
const maxBoardBytes = 64 << 10

// readBoard reads a position as Freecell Solver prints it: a pile a line, top card
// last, with optional lines for the foundations and the cells. As its makers of
// boards have it, a face-down card is <7H> and "Talon:" lists the stock, first
// drawn first. Of a whole solution it reads the first position.
func readBoard(rules engine.Rules, r io.Reader) (engine.Position, error) {
	data, err := io.ReadAll(transform.NewReader(io.LimitReader(r, maxBoardBytes), unicode.BOMOverride(encoding.Nop.NewDecoder())))
	if err != nil {
		return engine.Position{}, err
	}
	text, _, _ := strings.Cut(string(data), "====")
	if strings.TrimSpace(text) == "" {
		return engine.Position{}, errors.New("it is empty")
	}
	board := boardFile{blankIsPile: !strings.Contains("\n"+text, "\n:")}
	for i, line := range strings.Split(text, "\n") {
		if err := board.readLine(strings.ToUpper(strings.TrimSpace(line))); err != nil {
			return engine.Position{}, fmt.Errorf("line %d: %w", i+1, err)
		}
	}
	p, err := rules.Arrange(board.setup(int(rules.Piles)))
	if err != nil {
		return p, err
	}
	return p, checkShape(rules, p)
}

// checkShape refuses a position unlike any that play can reach, since the
// solver's proofs are made only for those.
func checkShape(rules engine.Rules, p engine.Position) error {
	board := rules.Board(p)
	if left, most := board.Stock+len(board.Waste), engine.DeckSize-rules.Dealt; left > most {
		return fmt.Errorf("talon and waste have %d cards, but a deal leaves only %d", left, most)
	}
	// Only the cards that a deal lays face up on a pile need not be built on each other.
	asDealt := 1
	if !rules.Staircase {
		asDealt = max(1, (rules.Dealt+int(rules.Piles)-1)/int(rules.Piles))
	}
	for i, cards := range board.Piles {
		if board.FaceDown[i] > i {
			return fmt.Errorf("pile %d has more cards face down than a deal gives it", i+1)
		}
		for _, c := range cards[min(asDealt, len(cards)):] {
			if !p.InRun(c) {
				return fmt.Errorf("no deal or move could put %s on %s in pile %d", c.Code(), p.Under(c).Code(), i+1)
			}
		}
	}
	return nil
}

// boardFile is a position in the course of being read.
type boardFile struct {
	engine.Setup
	blankIsPile bool // no pile starts with a colon, so an empty one is a blank line
	blanks      int  // blank lines since the last pile
}

func (b *boardFile) readLine(line string) (err error) {
	heading, rest, headed := strings.Cut(line, ":")
	if !headed {
		heading, rest = "", line
	}
	words := strings.Fields(rest)
	switch {
	case line == "":
		b.blanks++
	case strings.HasPrefix(line, "-=-"): // opens a solution
	case heading == "":
		err = b.readPile(words)
	case heading == "FOUNDATIONS" || heading == "FOUNDS":
		err = b.readFoundations(words)
	case heading == "FREECELLS" || heading == "FC":
		b.Cells, err = readCards(slices.DeleteFunc(words, func(word string) bool { return word == "-" || word == "*" }))
	case heading == "WASTE":
		b.Waste, err = readCards(words)
	case heading == "TALON":
		b.Stock, err = readCards(words)
		slices.Reverse(b.Stock)
	default:
		err = fmt.Errorf("%.20q is not Foundations, Freecells, Talon or Waste", heading)
	}
	return err
}

func (b *boardFile) readPile(words []string) error {
	faceDown := 0
	for ; faceDown < len(words) && strings.HasPrefix(words[faceDown], "<"); faceDown++ {
		words[faceDown] = strings.Trim(words[faceDown], "<>")
	}
	cards, err := readCards(words)
	for ; b.blanks > 0 && b.blankIsPile && len(b.Piles) > 0; b.blanks-- {
		b.addPile(nil, 0)
	}
	b.blanks = 0
	b.addPile(cards, faceDown)
	return err
}

func (b *boardFile) addPile(cards []engine.Card, faceDown int) {
	b.Piles, b.FaceDown = append(b.Piles, cards), append(b.FaceDown, faceDown)
}

// setup adds the empty piles that blank lines at the end would stand for.
func (b *boardFile) setup(piles int) engine.Setup {
	for len(b.Piles) < piles {
		b.addPile(nil, 0)
	}
	return b.Setup
}

func (b *boardFile) readFoundations(words []string) error {
	for _, word := range words {
		suit, rank, _ := strings.Cut(word, "-")
		isEmpty := rank == "0"
		if isEmpty {
			rank = "A"
		}
		top, ok := parseCard(rank + suit)
		if !ok {
			return fmt.Errorf("%.20q is not a foundation such as H-5 or S-0", word)
		}
		var cards []engine.Card
		for r := engine.Ace; r <= top.Rank() && !isEmpty; r++ {
			cards = append(cards, engine.NewCard(r, top.Suit()))
		}
		b.Foundations[top.Suit()] = cards
	}
	return nil
}

func readCards(words []string) (cards []engine.Card, err error) {
	for _, word := range words {
		card, ok := parseCard(word)
		if !ok {
			return nil, fmt.Errorf("%.20q is not a card such as 7H, TD or AS", word)
		}
		cards = append(cards, card)
	}
	return cards, nil
}

func parseCard(word string) (engine.Card, bool) {
	return engine.ParseCard(strings.NewReplacer("10", "T", "1", "A", "♣", "C", "♦", "D", "♥", "H", "♠", "S").Replace(word))
}

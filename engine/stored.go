package engine

import (
	"errors"
	"fmt"
	"slices"
)

// A stored move is two bytes: the card, then the destination. Databases and the
// ids of posted buttons hold them, so they must not change.
const (
	moveBytes = 2
	// continuesPress marks a move that shares a press with the move before.
	continuesPress = 0x80
)

// storedPiles gives each destination's byte.
var storedPiles = func() (codes [PileLimit]byte) {
	for pile := range byte(MaxPiles) {
		codes[pile] = pile
		if pile >= 8 {
			codes[pile] += 8 // past the bytes of the other destinations
		}
	}
	for pile := Cell; pile < PileLimit; pile++ {
		codes[pile] = 15 // no move has these
	}
	codes[Home], codes[Waste], codes[Stock], codes[Cell] = 8, 12, 13, 14
	return codes
}()

// EncodeMoves returns the stored form of a line of moves or presses.
func EncodeMoves(moves []Move) []byte {
	data := make([]byte, 0, moveBytes*len(moves))
	for _, m := range moves {
		data = append(data, byte(m.Card), storedPiles[m.To])
	}
	return data
}

// DecodeMoves reads what EncodeMoves wrote.
func DecodeMoves(data []byte) ([]Move, error) {
	if len(data)%moveBytes != 0 {
		return nil, errors.New("the moves are cut short")
	}
	moves := make([]Move, len(data)/moveBytes)
	for i := range moves {
		to := slices.Index(storedPiles[:], data[moveBytes*i+1]&^continuesPress)
		moves[i] = Move{Card(data[moveBytes*i]), Pile(to)}
		if to < 0 || !moves[i].wellFormed() {
			return nil, fmt.Errorf("move %d is not a move", i+1)
		}
	}
	return moves, nil
}

// EncodeHistory returns the stored form of the game's moves, grouped by press.
func (g *Game) EncodeHistory() []byte {
	data := EncodeMoves(g.moves)
	for i := range g.moves {
		data[moveBytes*i+1] |= continuesPress
	}
	for _, first := range g.presses {
		data[moveBytes*first+1] &^= continuesPress
	}
	return data
}

func startsPress(history []byte, move int) bool {
	return move == 0 || history[moveBytes*move+1]&continuesPress == 0
}

// RestoreGame replays what EncodeHistory wrote, checking every move.
func RestoreGame(rules Rules, deck Deck, history []byte) (*Game, error) {
	moves, err := DecodeMoves(history)
	if err != nil {
		return nil, err
	}
	g := &Game{Rules: rules, Deck: deck, moves: moves, presses: make([]int, 0, len(moves)+1)}
	for i := range moves {
		if startsPress(history, i) {
			g.presses = append(g.presses, i)
		}
	}
	if legal := g.replay(); legal < len(moves) {
		return nil, fmt.Errorf("move %d, %v, is illegal", legal+1, moves[legal])
	}
	return g, nil
}

// Redo plays the first of some presses that were undone, and returns the others.
func (g *Game) Redo(presses []byte) (rest []byte, err error) {
	moves, err := DecodeMoves(presses)
	if err != nil {
		return presses, err
	} else if len(moves) == 0 {
		return presses, errors.New("there is nothing to redo")
	}
	end := 1
	for end < len(moves) && !startsPress(presses, end) {
		end++
	}
	if err := g.Play(moves[0], moves[1:end]...); err != nil {
		return presses, err
	}
	return presses[moveBytes*end:], nil
}

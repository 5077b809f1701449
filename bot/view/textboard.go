package view

import (
	"fmt"
	"strings"

	"solitaire/bot/discord"
	"solitaire/bot/words"
	"solitaire/engine"
	"solitaire/render"
)

// textBoard is a board without a picture: lists for a screen reader, and otherwise columns.
func (v View) textBoard(b engine.Board) string {
	var waste, star string
	if b.Rules.HasDraw() {
		waste = v.Say("text.waste_top")
	}
	if v.InWords {
		return lines(append([]string{"", sentences(v.Say("text.top_last"), waste)}, v.Board(b)...)...)
	}
	if b.Held != 0 {
		star = v.Say("text.star")
	}
	return lines(append(v.AbovePiles(b), "```", columns(b), "```", small(sentences(v.Say("text.bottom_row"), waste, star)))...)
}

// columns stands the piles on one line, so that the cards that can move are its
// last row. Eight piles take 32 characters, which a phone shows without wrapping.
func columns(b engine.Board) string {
	height := 1
	for i, cards := range b.Piles {
		height = max(height, b.FaceDown[i]+len(cards))
	}
	var out strings.Builder
	for depth := height - 1; depth >= 0; depth-- {
		var line string
		for i, cards := range b.Piles {
			line += cell(b, cards, b.FaceDown[i], depth)
		}
		out.WriteString(strings.TrimRight(line, " ") + "\n")
	}
	for i := range b.Piles {
		fmt.Fprintf(&out, "%3s ", fmt.Sprintf("[%d]", i+1))
	}
	return strings.TrimRight(out.String(), " ")
}

// cell shows the card that has depth others on it, in four characters.
func cell(b engine.Board, faceUp []engine.Card, faceDown, depth int) string {
	switch {
	case depth >= len(faceUp)+faceDown:
		return "    "
	case depth >= len(faceUp):
		return " ## "
	}
	card := faceUp[len(faceUp)-1-depth]
	if b.Held.Has(card) {
		return fmt.Sprintf("%3s*", card)
	}
	return fmt.Sprintf("%3s ", card)
}

// altText describes a picture in words when they fit, and otherwise with suit symbols.
func (v View) altText(scene render.Scene) string {
	game := v.GameName(scene.Board.Rules.Key)
	if scene.Board.Won() {
		return v.Say("alt.won", "game", game)
	}
	describe := func(voice words.Voice) string {
		parts := append([]string{v.Say("alt.board", "game", game)}, voice.Board(scene.Board)...)
		if scene.Hint != nil {
			parts = append(parts, v.Say("alt.hint", "move", voice.Move(*scene.Hint)))
		}
		return strings.Join(parts, ". ") + "."
	}
	if text := describe(words.Voice{Language: v.Language, InWords: true}); discord.Length(text) <= maxAltText {
		return text
	}
	return describe(words.Voice{Language: v.Language})
}

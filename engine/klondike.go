package engine

// Klondike has seven piles with face-down cards, and draws one card at a time.
func Klondike() Rules {
	return Rules{
		Key:   "klondike",
		Dealt: 28, Staircase: true,
		Mechanics: Mechanics{
			Piles: 7, Build: OtherColour, KingsOnly: true, Runs: Whole,
			Stock: Endless, DrawCount: 1,
			BySuit: true, TakeBacks: true, Safe: ByColour, Finish: WhenFaceUp,
		},
		Example: Example{3461, "3C-7 d d 2H-7 d d QS-2"},
	}
}

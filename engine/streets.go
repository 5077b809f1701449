package engine

// Streets is Streets and Alleys: every card face up in eight piles.
func Streets() Rules {
	return Rules{
		Key:   "streets",
		Dealt: DeckSize,
		Mechanics: Mechanics{
			Piles: 8, Build: AnySuit, Runs: ByShortcut,
			BySuit: true, TakeBacks: true, Safe: TwoAbove, Finish: WhenSorted,
		},
		Example: Example{1003, "8D-4 4D-2 7H-3 QD-8 3D-2 6D-3 QD-7 JH-7"},
	}
}

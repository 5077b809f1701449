package engine

// FreeCell has four cells and builds in alternate colours. Its deal numbers are Microsoft's.
func FreeCell() Rules {
	return Rules{
		Key:   "freecell",
		Dealt: DeckSize,
		Mechanics: Mechanics{
			Piles: 8, Cells: 4, Build: OtherColour, Runs: ByShortcut,
			BySuit: true, Safe: ByColour, Finish: WhenSorted,
		},
		Example: Example{242, "3D-c 5D-c 4C-1 2H-c 8C-2"},
	}
}

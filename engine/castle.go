package engine

// Castle is Beleaguered Castle: Streets and Alleys with the aces already home.
func Castle() Rules {
	return Rules{
		Key:   "castle",
		Dealt: 48, AcesHome: true,
		Mechanics: Streets().Mechanics,
		Example:   Example{3402, "3C-2 7D-3 6D-3"},
	}
}

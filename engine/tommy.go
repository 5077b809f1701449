package engine

// Tommy is Sir Tommy: each card, as it turns, goes home or onto any of four piles.
func Tommy() Rules {
	return Rules{
		Key:         "tommy",
		PlaysAtDeal: true,
		Mechanics: Mechanics{
			Piles: 4, Build: WasteOnly, Stock: SelfTurning,
			Safe: OneAbove, Finish: WhenSorted,
		},
		Example: Example{546, "4H-1 3S-1 3D-1 2C-h 3D-h 6D-2 KC-3 5D-2 KH-3"},
	}
}

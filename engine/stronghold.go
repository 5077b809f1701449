package engine

// Stronghold is Streets and Alleys with one cell.
func Stronghold() Rules {
	r := Rules{Key: "stronghold", Dealt: DeckSize, Mechanics: Streets().Mechanics}
	r.Cells = 1
	r.Example = Example{2100, "2D-c 3S-h TD-c 6D-4 QS-1"}
	return r
}

package engine

// Klondike3 is Klondike, drawing three cards at a time.
func Klondike3() Rules {
	r := Klondike()
	r.Key, r.DrawCount, r.Finish = "klondike3", 3, WhenSorted
	r.Example = Example{2367, "d 3S-2 6C-5 7D-3 3D-7 JC-4 TD-4 d TD-6"}
	return r
}

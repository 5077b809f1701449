package engine

// Assembly has four piles and one pass through the stock, and ignores suits.
func Assembly() Rules {
	return Rules{
		Key:   "assembly",
		Dealt: 4, PlaysAtDeal: true,
		Mechanics: Mechanics{
			Piles: 4, Build: AnySuit, Runs: Singly,
			Stock: OnePass, DrawCount: 1,
			TakeBacks: true, Safe: Always, Finish: NoFinish,
		},
		Example: Example{470, "d d d d d d d 7D-4 d d d d d d d d 8H-1 7D-1 7D-4 7D-1 QS-3 JC-3 7D-2 7D-1 7D-4"},
	}
}

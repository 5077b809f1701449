package engine

import (
	"fmt"
	"regexp"
)

// validKey keeps keys fit for commands, button ids and the database.
var validKey = regexp.MustCompile(`^[a-z][a-z0-9]{0,15}$`)

// Check reports the first part of a declaration that the engine cannot honour.
func (r Rules) Check() error {
	piles, undealt := int(r.Piles), DeckSize-r.Dealt
	if r.AcesHome {
		undealt -= Foundations
	}
	drawn := r.Stock == OnePass || r.Stock == Endless
	for _, rule := range []struct {
		holds bool
		needs string
	}{
		{validKey.MatchString(r.Key), "a key of up to 16 small letters and digits"},
		{piles >= 1 && piles <= MaxPiles, fmt.Sprint("1 to ", MaxPiles, " piles")},
		{r.Cells <= MaxCells, fmt.Sprint("at most ", MaxCells, " cells")},
		{r.Build <= WasteOnly && r.Runs <= Whole && r.Stock <= SelfTurning && r.Safe <= ByColour && r.Finish <= WhenFaceUp, "known mechanics"},
		{r.Dealt >= 0 && undealt >= 0, "a deal of no more cards than there are"},
		{r.HasStock() == (undealt > 0), "a stock exactly if cards are left after the deal"},
		{!r.Staircase || r.Dealt == piles*(piles+1)/2, "one more card in each pile of a staircase"},
		{drawn == r.HasDraw(), "a draw count exactly if the player draws"},
		{r.Stock != SelfTurning || r.PlaysAtDeal, "play at the deal to turn the first card"},
		{r.Cells == 0 || !r.HasStock(), "either cells or a stock"},
		{r.Build != WasteOnly || r.HasStock() && r.Runs == Singly && !r.TakeBacks, "a stock, no runs and no take-backs if piles take only the waste's card"},
		{r.Runs != ByShortcut || !r.KingsOnly && !r.HidesCards(), "open cards, and empty piles that take any, for run shortcuts"},
		{r.Safe != ByColour || r.BySuit && r.Build == OtherColour, "suited foundations and alternate colours to judge safety by colour"},
		{r.Safe != TwoAbove || r.BySuit && r.Build != WasteOnly, "suited foundations and building down for two ranks above to be safe"},
		{r.Stock != Endless || r.Safe == ByColour || r.Safe == TwoAbove, "a safe rule that lets no draw take away a card that another needs"},
		{r.Finish != WhenFaceUp || r.Stock == Endless && r.DrawCount == 1, "every stock card within reach to finish through the stock"},
		{r.Example.Deal >= 1 && r.Example.Deal <= MaxDeal, "an example"},
	} {
		if !rule.holds {
			return fmt.Errorf("game %q needs %s", r.Key, rule.needs)
		}
	}
	if _, err := r.playExample(); err != nil {
		return fmt.Errorf("game %q needs an example that can be played: %w", r.Key, err)
	}
	return nil
}

package discordtest

import (
	"errors"
	"slices"
)

// ErrAlreadySelected means that the client sent nothing, because the menu still
// shows that option as the user's selection.
var ErrAlreadySelected = errors.New("the option is already selected, so Discord sends no interaction")

// A selection is what one user's client shows as chosen in a menu. It lasts for
// as long as the message has a menu with that custom ID.
type selection struct {
	userID          ID
	customID, value string
}

func (m Message) hasMenu(customID string) bool {
	return slices.ContainsFunc(m.Menus(), func(menu Menu) bool { return menu.CustomID == customID })
}

func (s *Server) recordSelection(messageID ID, chosen selection) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	p, exists := s.messages.get(messageID)
	if !exists || !p.hasMenu(chosen.customID) {
		return nil
	}
	if slices.Contains(p.selections, chosen) {
		return ErrAlreadySelected
	}
	p.dropSelections(func(old selection) bool { return old.userID == chosen.userID && old.customID == chosen.customID })
	p.selections = append(p.selections, chosen)
	s.messages.put(p)
	return nil
}

// dropSelections leaves the slice of other copies of p unchanged.
func (p *post) dropSelections(matches func(selection) bool) {
	p.selections = slices.DeleteFunc(slices.Clone(p.selections), matches)
}

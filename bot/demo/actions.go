package demo

import (
	"context"
	"encoding/json"
	"net/http"

	"solitaire/bot/discordtest"
)

const maxActionBytes = 64 << 10

// An action is what a player did on the page.
type action struct {
	Command string
	Options []discordtest.Option
	Focused discordtest.Option // the option being typed, for autocomplete

	Message  discordtest.ID
	CustomID string
	Value    *string // set for a menu
}

// perform answers with the action's choices, if it has any, or with its error
// as plain text. Messages reach the page through its view.
func perform(do func(context.Context, *discordtest.Client, action) ([]discordtest.Choice, error)) playerHandler {
	return func(w http.ResponseWriter, r *http.Request, player *discordtest.Client) {
		var a action
		if err := json.NewDecoder(http.MaxBytesReader(w, r.Body, maxActionBytes)).Decode(&a); err != nil {
			http.Error(w, "unreadable request: "+err.Error(), http.StatusBadRequest)
			return
		}
		choices, err := do(r.Context(), player, a)
		if err != nil {
			http.Error(w, err.Error(), http.StatusUnprocessableEntity)
			return
		}
		writeJSON(w, choices)
	}
}

func runCommand(ctx context.Context, player *discordtest.Client, a action) ([]discordtest.Choice, error) {
	_, err := player.Command(ctx, a.Command, a.Options...)
	return nil, err
}

func autocomplete(ctx context.Context, player *discordtest.Client, a action) ([]discordtest.Choice, error) {
	return player.Autocomplete(ctx, a.Command, a.Focused.Name, a.Focused.Value, a.Options...)
}

func press(ctx context.Context, player *discordtest.Client, a action) (_ []discordtest.Choice, err error) {
	message := discordtest.Message{ID: a.Message}
	if a.Value == nil {
		_, err = player.Press(ctx, message, a.CustomID)
	} else {
		_, err = player.Select(ctx, message, a.CustomID, *a.Value)
	}
	return nil, err
}

func writeJSON[T any](w http.ResponseWriter, body T) {
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(body) // fails only if the page has gone
}

package main

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"solitaire/storage"
)

type forgetCmd struct {
	databaseFlag
	User userArg `arg:"" help:"The player's Discord user id."`
}

func (cmd *forgetCmd) Run(ctx context.Context, c console, path configPath) error {
	settings, err := cmd.load(path, c)
	if err != nil {
		return err
	}
	return errand(fmt.Sprint(forgetPrefix, cmd.User.id)).run(ctx, settings, c)
}

// userArg is a user's id, or a mention of them.
type userArg struct{ id storage.ID }

func (u *userArg) UnmarshalText(text []byte) error {
	digits := strings.Trim(unwrap(string(text)), "<@!>")
	if u.id.UnmarshalText([]byte(digits)) != nil || u.id == 0 {
		return fmt.Errorf("%q is not a user id; in Discord, turn on Developer Mode and choose Copy User ID", text)
	}
	return nil
}

// forget says what it deleted, so that a mistyped id does not pass for a deletion.
func forget(ctx context.Context, store storage.Store, user storage.ID, now time.Time) (string, error) {
	guilds, err := store.Servers(ctx)
	if err != nil {
		return "", err
	}
	if slices.ContainsFunc(guilds, func(guild storage.Server) bool { return guild.ID == user }) {
		return "", fmt.Errorf("%d is the id of a server, not of a user, so nothing was deleted; in Discord, choose Copy User ID", user)
	}
	had, err := store.About(ctx, user)
	if err != nil {
		return "", err
	}
	// Without a running bot, now is the machine's time, which may be behind the records.
	if latest := had.FindLatestTime(); latest.After(now) {
		now = latest
	}
	if err := store.DeletePlayer(ctx, user, now); err != nil {
		return "", err
	}
	if len(had.Players)+len(had.Games)+len(had.Results)+len(had.Challenges) == 0 {
		return fmt.Sprintf("User %d had no data to delete.", user), nil
	}
	return fmt.Sprintf("Deleted the data of user %d (games: %d, results: %d).", user, len(had.Games), len(had.Results)), nil
}

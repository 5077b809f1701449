package endpoint

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/bwmarrin/discordgo"

	"solitaire/bot/discord"
	"solitaire/bot/discord/internal/rest"
)

// pageSize is the most that Discord allows.
const pageSize = 200

var errBadListing = errors.New("the list is malformed")

// keepListing learns of guilds by asking, since no event announces them. It
// returns when ctx ends, or with a fatal error.
func keepListing(ctx context.Context, inbox *discord.Inbox, interval time.Duration) error {
	for {
		ids, err := list(ctx, inbox.REST)
		if err != nil {
			return err
		}
		inbox.GuildsListed(ids, func(discord.ID) bool { return true })
		inbox.AllListed()
		if err := rest.Sleep(ctx, interval); err != nil {
			return err
		}
	}
}

// list gives every guild or none: a part must not pass for "removed from the rest".
func list(ctx context.Context, client *rest.Client) ([]discord.ID, error) {
	var ids []discord.ID
	for after := discord.ID(0); ; after = ids[len(ids)-1] {
		var page []discord.ID
		if err := client.Insist(ctx, "list the bot's servers", pageAfter(after, &page)); err != nil {
			return nil, err
		}
		ids = append(ids, page...)
		if len(page) < pageSize {
			return ids, nil
		}
	}
}

// pageAfter is a request that fails unless its page is sound.
func pageAfter(after discord.ID, page *[]discord.ID) rest.Request {
	var guilds []*discordgo.UserGuild
	req := rest.ListGuilds(after.String(), pageSize, &guilds)
	fetch := req.Call
	req.Call = func(s *discordgo.Session) error {
		if err := fetch(s); err != nil {
			return err
		}
		if guilds == nil {
			return errBadListing
		}
		*page = make([]discord.ID, len(guilds))
		for i, guild := range guilds {
			if guild == nil || (*page)[i].UnmarshalText([]byte(guild.ID)) != nil || (*page)[i] <= after {
				return errBadListing
			}
		}
		slices.Sort(*page)
		return nil
	}
	return req
}

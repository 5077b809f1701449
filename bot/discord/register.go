package discord

import (
	"context"
	"encoding/json"
	"maps"
	"net/http"
	"strings"

	"github.com/bwmarrin/discordgo"

	"solitaire/bot/discord/internal/rest"
)

// entryPointCommand is the type of the command that launches an app's Activity.
// Discord refuses a list of commands that leaves it out.
const entryPointCommand = 4

// keepRegistering tries until the commands are registered, and calls tried
// after each try. Meanwhile the bot serves those that it registered before.
func (c *Conn) keepRegistering(ctx context.Context, app application, commands []Command, tried func()) error {
	pauses := c.rest.Backoff
	for {
		err := c.register(ctx, app, commands)
		f := rest.FailureOf(err)
		pause := pauses.Next()
		switch {
		case err == nil || ctx.Err() != nil:
			tried()
			return ctx.Err()
		case f.HasStatus(http.StatusUnauthorized):
			return rest.ErrToken
		case f.Transient(): // a rate limit is not waited out, as another process may do the work meanwhile
			c.log.Warn("could not register the slash commands", "error", err, "retry_in", pause)
		default:
			pause = 10 * c.rest.Backoff.Limit
			c.log.Error("Discord refused the slash commands; serving those that it has", "error", err, "retry_in", pause,
				"remedy", "run solitaire doctor, and check the app's Installation and Activities pages in the Developer Portal")
		}
		tried()
		if err := rest.Sleep(ctx, pause); err != nil {
			return err
		}
		// The operator may have changed the app. If this fails, so will the next try.
		_ = c.rest.Once(ctx, c.deadline(ctx), app.fetch())
	}
}

// register replaces the app's commands, unless they are already as wanted: that
// route allows few requests, and several processes may be starting at once.
func (c *Conn) register(ctx context.Context, app application, commands []Command) error {
	var registered []wireCommand
	if err := c.rest.Once(ctx, c.deadline(ctx), app.fetchCommands(&registered)); err != nil {
		return err
	}
	c.noteIDs(registered)
	wanted := wireCommands(commands, app.installs())
	for _, command := range registered {
		if command.Type == entryPointCommand {
			wanted = append(wanted, command)
		}
	}
	if maps.Equal(definitions(registered), definitions(wanted)) {
		return nil
	}
	var replaced []wireCommand
	put := call{method: http.MethodPut, url: discordgo.EndpointApplicationGlobalCommands(app.ID), payload: wanted, reply: &replaced}
	if err := c.rest.Once(ctx, c.deadline(ctx), rest.Request{Bucket: "replace commands", Call: put.run}); err != nil {
		return err
	}
	c.noteIDs(replaced)
	return nil
}

// definitions gives the set of commands as JSON, without what Discord adds to them.
func definitions(commands []wireCommand) map[string]bool {
	set := map[string]bool{}
	for _, c := range commands {
		c.ID, c.ApplicationID, c.Version = "", "", ""
		c.DefaultPermission, c.DMPermission, c.NSFW = nil, nil, nil
		text, _ := json.Marshal(c) // a command that fails here differs, and fails again when it is sent
		set[string(text)] = true
	}
	return set
}

func (c *Conn) noteIDs(registered []wireCommand) {
	ids := map[string]string{}
	for _, command := range registered {
		if command.Type == discordgo.ChatApplicationCommand {
			ids[command.Name] = command.ID
		}
	}
	c.commandIDs.Store(&ids)
}

// Mention gives a clickable mention of a command such as "server timezone", or
// its plain name until it is registered.
func (c *Conn) Mention(command string) string {
	name, _, _ := strings.Cut(command, " ")
	if ids := c.commandIDs.Load(); ids != nil && (*ids)[name] != "" {
		return "</" + command + ":" + (*ids)[name] + ">"
	}
	return "/" + command
}

package discord

import (
	"context"
	"fmt"
	"log/slog"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/bwmarrin/discordgo"

	"solitaire/bot/discord/internal/rest"
)

// maxSkew is well above the second to which Discord tells the time.
const maxSkew = 30 * time.Second

// Finding is how one part of the bot's set-up stands.
type Finding struct {
	Topic, Text string
	Remedy      string // "" if nothing is wrong
}

// Err says what is wrong and how to mend it, if anything is.
func (f Finding) Err() error {
	if f.Remedy == "" {
		return nil
	}
	return fmt.Errorf("%s\nto mend it: %s", f.Text, f.Remedy)
}

func (f Finding) warn(log *slog.Logger) {
	if f.Remedy != "" {
		log.Warn(f.Text, "remedy", f.Remedy)
	}
}

// Examine asks Discord how the app is set up, and changes nothing. endpoint
// says whether the bot is to get its interactions by HTTP.
func (c *Conn) Examine(ctx context.Context, commands []Command, endpoint bool) []Finding {
	defer c.rest.Close()
	var app application
	if err := c.rest.Do(ctx, c.deadline(ctx), app.fetch()); err != nil {
		return []Finding{unanswered("token", err)}
	}
	return []Finding{
		{Topic: "token", Text: fmt.Sprintf("belongs to %s (app %s)", app.botName(), app.ID)},
		app.examineEndpoint(endpoint),
		app.examineInstalls(),
		c.examineCommands(ctx, app, commands),
		c.examineClock(),
	}
}

func unanswered(topic string, err error) Finding {
	f := rest.FailureOf(err)
	switch {
	case f.HasStatus(http.StatusUnauthorized):
		return Finding{topic, "Discord refused the bot token", rest.AdviceToken}
	case f.Transient():
		return Finding{topic, "could not ask Discord: " + err.Error(), "check the network, any proxy and https://discordstatus.com, and try again"}
	}
	return Finding{topic, "could not ask Discord: " + err.Error(), rest.AdviceOrigin}
}

func (a *application) examineEndpoint(wanted bool) Finding {
	const topic, field = "interactions", "the Interactions Endpoint URL (Developer Portal, General Information)"
	address := a.EndpointURL
	if parsed, err := url.Parse(address); err == nil {
		address = parsed.Redacted()
	}
	switch {
	case wanted && address == "":
		return Finding{topic, "the app has no endpoint URL, so Discord sends nothing to SOLITAIRE_INTERACTIONS_LISTEN",
			"with the bot running, set " + field + " to its public https address, ending in /interactions"}
	case wanted:
		return Finding{Topic: topic, Text: "are sent to " + address}
	case address != "":
		return Finding{topic, "Discord sends every command to " + address + ", so the bot connects and hears nothing",
			"clear " + field + ", or set SOLITAIRE_INTERACTIONS_LISTEN and serve that address"}
	}
	return Finding{Topic: topic, Text: "arrive by the gateway"}
}

func (a *application) examineInstalls() Finding {
	var faults, remedies []string
	note := func(fault, remedy string) { faults, remedies = append(faults, fault), append(remedies, remedy) }
	installs, link := a.installs(), a.Installs[installGuild].Link
	if !slices.Contains(installs, installGuild) {
		note("no server can add the bot", "tick Guild Install under Installation")
	}
	if !slices.Contains(installs, installUser) {
		note("nobody can play in group DMs or in servers without the bot", "tick User Install under Installation")
	}
	if link != nil && (!slices.Contains(link.Scopes, "bot") || !link.Permissions.allow(invitePermissions)) {
		note("the app's own install link does not add a bot user that can post the day's table",
			"under Installation, Guild Install, choose the scope bot and the permissions View Channels, Send Messages and Attach Files")
	}
	if a.BotRequireCodeGrant {
		note("invite links fail, because the app demands a code grant", "turn off Requires OAuth2 Code Grant under Bot")
	}
	if len(faults) == 0 {
		return Finding{Topic: "installs", Text: "servers and users can add the app; invite it with " + a.inviteLink()}
	}
	return Finding{"installs", strings.Join(faults, "; "), "in the Developer Portal, " + strings.Join(remedies, "; ") + "; then restart the bot"}
}

func (c *Conn) examineCommands(ctx context.Context, app application, commands []Command) Finding {
	const topic = "commands"
	var registered []wireCommand
	if err := c.rest.Do(ctx, c.deadline(ctx), app.fetchCommands(&registered)); err != nil {
		return unanswered(topic, err)
	}
	wanted := wireCommands(commands, app.installs())
	var missing []string
	for _, command := range wanted {
		if !slices.ContainsFunc(registered, command.sameOutline) {
			missing = append(missing, "/"+command.Name)
		}
	}
	if len(missing) > 0 {
		return Finding{topic, "not registered, or out of date: " + strings.Join(missing, ", "),
			"start this version of the bot, which registers them; if they stay so, its log has Discord's reason"}
	}
	return Finding{Topic: topic, Text: fmt.Sprintf("all %d are registered", len(wanted))}
}

// sameOutline compares what decides whether a command works, and not its wording.
func (w wireCommand) sameOutline(other wireCommand) bool {
	return w.Name == other.Name && slices.Equal(w.Installs, slices.Sorted(slices.Values(other.Installs))) &&
		slices.EqualFunc(w.Options, other.Options, sameOption)
}

func sameOption(a, b *discordgo.ApplicationCommandOption) bool {
	return b != nil && a.Name == b.Name && a.Type == b.Type && len(a.Choices) == len(b.Choices) && slices.EqualFunc(a.Options, b.Options, sameOption)
}

func (c *Conn) examineClock() Finding {
	skew := c.Skew().Round(time.Second)
	if skew.Abs() <= maxSkew {
		return Finding{Topic: "clock", Text: "agrees with Discord's"}
	}
	direction := "ahead of"
	if skew < 0 {
		direction = "behind"
	}
	return Finding{"clock", fmt.Sprintf("this machine's clock is %v %s Discord's; games go by Discord's, but the log's times are wrong; "+
		"beyond an hour, scheduled work and backups wait for the first interaction", skew.Abs(), direction),
		"turn on time synchronisation, such as with timedatectl set-ntp true"}
}

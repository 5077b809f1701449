package discord

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"slices"

	"github.com/bwmarrin/discordgo"

	"solitaire/bot/discord/internal/rest"
)

const invitePermissions = discordgo.PermissionViewChannel | discordgo.PermissionSendMessages | discordgo.PermissionAttachFiles

// application is the app as the Developer Portal has it. It adds the fields
// that are newer than discordgo.
type application struct {
	discordgo.Application
	Bot         discordgo.User `json:"bot"`
	EndpointURL string         `json:"interactions_endpoint_url"`
	Installs    map[int]struct {
		// Link is what the Portal's own install link asks for, if there is one.
		Link *struct {
			Scopes      []string    `json:"scopes"`
			Permissions permissions `json:"permissions"`
		} `json:"oauth2_install_params"`
	} `json:"integration_types_config"`
}

// fetch is a request that replaces a, if it succeeds.
func (a *application) fetch() rest.Request {
	return rest.Request{Bucket: "application", Call: func(s *discordgo.Session) error {
		var fresh application
		err := call{method: http.MethodGet, url: discordgo.EndpointApplication("@me"), reply: &fresh}.run(s)
		if err == nil {
			*a = fresh
		}
		return err
	}}
}

func (a *application) fetchCommands(into *[]wireCommand) rest.Request {
	get := call{method: http.MethodGet, url: discordgo.EndpointApplicationGlobalCommands(a.ID) + "?with_localizations=true", reply: into}
	return rest.Request{Bucket: "commands", Call: get.run}
}

func (a *application) botName() string { return cmp.Or(a.Bot.Username, a.Name) }

// installs lists the app's install types. An app from before there were two has the first.
func (a *application) installs() []int {
	if len(a.Installs) == 0 {
		return []int{installGuild}
	}
	return slices.Sorted(maps.Keys(a.Installs))
}

func (a *application) inviteLink() string {
	return fmt.Sprintf("%soauth2/authorize?client_id=%s&scope=bot+applications.commands&permissions=%d", discordgo.EndpointDiscord, a.ID, invitePermissions)
}

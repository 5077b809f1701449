package discordtest

import (
	"cmp"
	"crypto/ed25519"
	"encoding/hex"
	"slices"
	"strconv"
)

// App is the application's settings in the Developer Portal. The zero value is
// an app set up as the bot's manual says.
type App struct {
	// NoUserInstall leaves only the guild install.
	NoUserInstall bool
	// CommandsOnlyLink is a new app's install link, which adds no bot user.
	CommandsOnlyLink bool
	// Activities gives the app an Entry Point command.
	Activities bool
	// EndpointURL, if set, stops interactions from going to the gateway. They go
	// to the addresses given to SetEndpoints, or nowhere.
	EndpointURL string
}

// SetApp changes the application's settings.
func (s *Server) SetApp(app App) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.app = app
	s.commands = slices.DeleteFunc(slices.Clone(s.commands), Command.isEntryPoint)
	if app.Activities {
		s.commands = append(s.commands, Command{
			ID: s.lastingID(), ApplicationID: ApplicationID, Type: entryPointCommand, Name: "launch", Description: "Launch an activity",
			Contexts: []int{guildContext}, IntegrationTypes: app.installs(), Handler: 2,
		})
	}
}

func (a App) installs() []int {
	if a.NoUserInstall {
		return []int{guildInstall}
	}
	return []int{guildInstall, userInstall}
}

func (s *Server) getApplication(*request) (any, *rejection) {
	s.mu.Lock()
	defer s.mu.Unlock()
	commandsOnly := object{"scopes": []string{"applications.commands"}, "permissions": "0"}
	link := object{"scopes": []string{"applications.commands", "bot"}, "permissions": viewChannel | sendMessages | attachFiles}
	if s.app.CommandsOnlyLink {
		link = commandsOnly
	}
	installs := object{"0": object{"oauth2_install_params": link}}
	if !s.app.NoUserInstall {
		installs["1"] = object{"oauth2_install_params": commandsOnly}
	}
	app := object{
		"id": ApplicationID, "name": botName + " app", "bot": botUser(), "integration_types_config": installs,
		"verify_key": hex.EncodeToString(s.key.Public().(ed25519.PublicKey)), "interactions_endpoint_url": nil,
	}
	if s.app.EndpointURL != "" {
		app["interactions_endpoint_url"] = s.app.EndpointURL
	}
	return app, nil
}

func (s *Server) getGuilds(req *request) (any, *rejection) {
	const most = 200
	query := req.URL.Query()
	after, badAfter := strconv.ParseUint(cmp.Or(query.Get("after"), "0"), 10, 64)
	count, badCount := strconv.Atoi(cmp.Or(query.Get("limit"), strconv.Itoa(most)))
	if badAfter != nil || badCount != nil || count < 1 || count > most {
		return nil, invalid("limit", "after must be an id, and limit between 1 and %d", most)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	var ids []ID
	for id, g := range s.world.guilds {
		if g.joined && id > ID(after) {
			ids = append(ids, id)
		}
	}
	slices.Sort(ids)
	page := []object{}
	for _, id := range ids[:min(len(ids), count)] {
		page = append(page, object{"id": id, "name": "Server " + id.String(), "owner": false, "permissions": everyone, "features": []string{}})
	}
	return page, nil
}

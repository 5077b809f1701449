package discordtest

import (
	"cmp"
	"encoding/json"
	"net/http"
	"slices"
	"strings"
)

// A Command is a registered slash command.
type Command struct {
	ID                       ID              `json:"id"`
	ApplicationID            ID              `json:"application_id"`
	Type                     int             `json:"type"`
	Name                     string          `json:"name"`
	Description              string          `json:"description"`
	Names                    Localized       `json:"name_localizations,omitempty"`
	Descriptions             Localized       `json:"description_localizations,omitempty"`
	Options                  []CommandOption `json:"options,omitempty"`
	Contexts                 []int           `json:"contexts"`
	IntegrationTypes         []int           `json:"integration_types"`
	DefaultMemberPermissions *Permissions    `json:"default_member_permissions"`
	Handler                  int             `json:"handler,omitempty"` // of an Entry Point command
}

func (c Command) isEntryPoint() bool { return c.Type == entryPointCommand }

// An OptionType says what a CommandOption holds.
type OptionType int

// The option types that are modelled, numbered as on the wire.
const (
	Subcommand OptionType = iota + 1
	SubcommandGroup
	StringOption
	IntegerOption
	BooleanOption
	UserOption
	ChannelOption
)

// A CommandOption is a parameter, a subcommand or a group of subcommands.
type CommandOption struct {
	Type         OptionType      `json:"type"`
	Name         string          `json:"name"`
	Description  string          `json:"description"`
	Names        Localized       `json:"name_localizations,omitempty"`
	Descriptions Localized       `json:"description_localizations,omitempty"`
	Required     bool            `json:"required,omitempty"`
	Autocomplete bool            `json:"autocomplete,omitempty"`
	Choices      []Choice        `json:"choices,omitempty"`
	Options      []CommandOption `json:"options,omitempty"`
	ChannelTypes []int           `json:"channel_types,omitempty"`
	MinValue     *float64        `json:"min_value,omitempty"`
	MaxValue     *float64        `json:"max_value,omitempty"`
	MinLength    *int            `json:"min_length,omitempty"`
	MaxLength    *int            `json:"max_length,omitempty"`
}

func (o CommandOption) nests() bool { return o.Type == Subcommand || o.Type == SubcommandGroup }

// A Choice is a value on offer, fixed or from autocomplete.
type Choice struct {
	Name  string
	Value string
	// Bare is true if Value is not a string on the wire.
	Bare  bool
	Names Localized
}

type wireChoice struct {
	Name  string          `json:"name"`
	Value json.RawMessage `json:"value"`
	Names Localized       `json:"name_localizations,omitempty"`
}

// UnmarshalJSON reads Discord's form of a choice.
func (c *Choice) UnmarshalJSON(data []byte) error {
	var w wireChoice
	if err := json.Unmarshal(data, &w); err != nil {
		return err
	}
	*c = Choice{Name: w.Name, Names: w.Names, Value: string(w.Value), Bare: !strings.HasPrefix(string(w.Value), `"`)}
	if c.Bare {
		return nil
	}
	return json.Unmarshal(w.Value, &c.Value)
}

// MarshalJSON writes Discord's form of a choice.
func (c Choice) MarshalJSON() ([]byte, error) {
	if c.Bare {
		return json.Marshal(wireChoice{c.Name, json.RawMessage(c.Value), c.Names})
	}
	return json.Marshal(wireChoice{c.Name, encode(c.Value), c.Names})
}

const (
	slashCommand      = 1
	entryPointCommand = 4
	maxInteger        = 1<<53 - 1
	maxStringLength   = 6000
	maxCommandText    = 8000

	guildInstall = 0
	userInstall  = 1

	guildContext   = 0
	botDMContext   = 1
	privateContext = 2
)

// Commands returns the registered commands. Their slices must not be changed.
func (s *Server) Commands() []Command {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.commands)
}

func (s *Server) getCommands(req *request) (any, *rejection) {
	if req.id("application_id") != ApplicationID {
		return nil, reject(http.StatusForbidden, codeMissingAccess, "Missing Access")
	}
	if req.URL.Query().Get("with_localizations") != "true" {
		return nil, unsupported("with_localizations")
	}
	return append([]Command{}, s.Commands()...), nil
}

func (s *Server) putCommands(req *request) (any, *rejection) {
	if req.id("application_id") != ApplicationID {
		return nil, reject(http.StatusForbidden, codeMissingAccess, "Missing Access")
	}
	commands, names := []Command{}, set{}
	if bad := req.decode(&commands); bad != nil {
		return nil, bad
	}
	var siblings []naming
	for _, c := range commands {
		siblings = append(siblings, naming{c.Name, c.Names})
	}

	s.mu.Lock()
	defer s.mu.Unlock()
	if bad := cmp.Or(checkCount("", len(commands), 0, 100), checkEach(commands, func(c Command) *rejection {
		return cmp.Or(checkCommand(c), s.app.checkAllows(c), names.checkUnique("name", c.Name), naming{c.Name, c.Names}.checkDistinct(siblings))
	})); bad != nil {
		return nil, bad
	}
	if s.app.Activities && !slices.ContainsFunc(commands, Command.isEntryPoint) {
		return nil, reject(http.StatusBadRequest, codeEntryPointRemoved, "A bulk update cannot remove the app's Entry Point command")
	}
	for i := range commands {
		c := &commands[i]
		c.ApplicationID, c.Type = ApplicationID, cmp.Or(c.Type, slashCommand)
		if old := slices.IndexFunc(s.commands, func(old Command) bool { return old.Name == c.Name }); old >= 0 {
			c.ID = s.commands[old].ID
		} else {
			c.ID = s.lastingID()
		}
		if c.Contexts == nil {
			c.Contexts = []int{guildContext, botDMContext, privateContext}
		}
		if c.IntegrationTypes == nil {
			c.IntegrationTypes = s.app.installs()
		}
	}
	s.commands = commands
	s.notify()
	return commands, nil
}

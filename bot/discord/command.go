package discord

import (
	"encoding/json"
	"slices"

	"github.com/bwmarrin/discordgo"
)

// Command is a slash command. It is offered wherever a guild or a user has
// installed the app, unless it is AdminOnly.
type Command struct {
	Name, Description   string
	Names, Descriptions Localized
	Options             []Option
	AdminOnly           bool // only in guilds that installed the app, and by default for Manage Server
}

// Localized holds a text's translations by Discord's locale, such as "pt-BR".
type Localized map[string]string

// OptionType says what an option takes.
type OptionType int

// The option types, numbered as Discord numbers them.
const (
	Subcommand    = OptionType(discordgo.ApplicationCommandOptionSubCommand)
	String        = OptionType(discordgo.ApplicationCommandOptionString)
	Integer       = OptionType(discordgo.ApplicationCommandOptionInteger)
	Boolean       = OptionType(discordgo.ApplicationCommandOptionBoolean)
	UserOption    = OptionType(discordgo.ApplicationCommandOptionUser)
	ChannelOption = OptionType(discordgo.ApplicationCommandOptionChannel) // text and announcement channels
)

// Option is an argument of a command, or a subcommand with Options of its own.
type Option struct {
	Type                   OptionType
	Name, Description      string
	Names, Descriptions    Localized
	Required, Autocomplete bool
	Choices                []Choice
	Min, Max               int64 // for integers; unset when Max is 0
	MaxLength              int   // for strings
	Options                []Option
}

// Choice is a value offered for an option.
type Choice struct {
	Name, Value string
	Names       Localized
}

// Where an app is installed, and where its commands can be used.
const (
	installGuild, installUser      = 0, 1
	inGuild, inBotDM, inAnyOtherDM = 0, 1, 2
)

// wireCommand adds the fields that are newer than discordgo.
type wireCommand struct {
	discordgo.ApplicationCommand
	Installs []int `json:"integration_types,omitempty"`
	Contexts []int `json:"contexts,omitempty"`
	Handler  int   `json:"handler,omitempty"` // of an Entry Point command
}

// wireCommands gives those of the commands that an app with these install types can have.
func wireCommands(commands []Command, installs []int) []wireCommand {
	list := []wireCommand{}
	for _, c := range commands {
		w := wireCommand{Installs: installs, Contexts: []int{inGuild, inBotDM}, ApplicationCommand: discordgo.ApplicationCommand{
			Type: discordgo.ChatApplicationCommand, Name: c.Name, Description: suitsAsText(c.Description), Options: wireOptions(c.Options),
		}}
		if len(c.Names) > 0 {
			w.NameLocalizations = new(c.Names.wire())
		}
		if len(c.Descriptions) > 0 {
			w.DescriptionLocalizations = new(c.Descriptions.wire())
		}
		if slices.Contains(installs, installUser) {
			w.Contexts = append(w.Contexts, inAnyOtherDM)
		}
		if c.AdminOnly {
			if !slices.Contains(installs, installGuild) {
				continue
			}
			w.Installs, w.Contexts = []int{installGuild}, []int{inGuild}
			w.DefaultMemberPermissions = new(int64(discordgo.PermissionManageServer))
		}
		list = append(list, w)
	}
	return list
}

func wireOptions(options []Option) (list []*discordgo.ApplicationCommandOption) {
	for _, o := range options {
		w := &discordgo.ApplicationCommandOption{
			Type: discordgo.ApplicationCommandOptionType(o.Type), Name: o.Name, Description: suitsAsText(o.Description),
			NameLocalizations: o.Names.wire(), DescriptionLocalizations: o.Descriptions.wire(),
			Required: o.Required, Autocomplete: o.Autocomplete, MaxLength: o.MaxLength,
			Choices: wireChoices(o.Choices, o.Type == Integer), Options: wireOptions(o.Options),
		}
		if o.Max != 0 {
			w.MinValue, w.MaxValue = new(float64(o.Min)), float64(o.Max)
		}
		if o.Type == ChannelOption {
			w.ChannelTypes = []discordgo.ChannelType{discordgo.ChannelTypeGuildText, discordgo.ChannelTypeGuildNews}
		}
		list = append(list, w)
	}
	return list
}

func wireChoices(choices []Choice, integers bool) (list []*discordgo.ApplicationCommandOptionChoice) {
	for _, c := range choices {
		w := &discordgo.ApplicationCommandOptionChoice{Name: suitsAsText(c.Name), NameLocalizations: c.Names.wire(), Value: c.Value}
		if integers {
			w.Value = json.Number(c.Value)
		}
		list = append(list, w)
	}
	return list
}

func (l Localized) wire() map[discordgo.Locale]string {
	texts := make(map[discordgo.Locale]string, len(l))
	for locale, text := range l {
		texts[discordgo.Locale(locale)] = suitsAsText(text)
	}
	return texts
}

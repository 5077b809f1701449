package discord

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/bwmarrin/discordgo"
)

// ID is a Discord snowflake. It is a string in JSON.
type ID uint64

func (id ID) String() string { return strconv.FormatUint(uint64(id), 10) }

// MarshalText writes the id in decimal.
func (id ID) MarshalText() ([]byte, error) { return strconv.AppendUint(nil, uint64(id), 10), nil }

// UnmarshalText reads a decimal id.
func (id *ID) UnmarshalText(text []byte) error {
	n, err := strconv.ParseUint(string(text), 10, 64)
	*id = ID(n)
	return err
}

// created is when Discord made the id.
func (id ID) created() time.Time {
	t, _ := discordgo.SnowflakeTimestamp(id.String()) // fails only for ids made after 2084
	return t
}

// Kind says what the player did.
type Kind int

// The kinds of interaction that reach a Handler.
const (
	KindCommand      Kind = iota // ran a slash command
	KindComponent                // pressed a button or chose from a menu
	KindAutocomplete             // is typing an option
)

// Interaction is something that a player did. It holds no token.
type Interaction struct {
	ID, User, Guild, Channel ID // Guild is 0 in DMs and group DMs
	Kind                     Kind
	Name                     string // the player's display name here, not yet escaped
	Locale, GuildLocale      string // such as "pt-BR"; GuildLocale is "" outside guilds
	ManagesGuild             bool   // the player has Manage Server or Administrator
	ForcedPrivate            bool   // Discord makes every new message private; see also SentMessage

	Command string            // "play", or "server timezone" with a subcommand
	Options map[string]string // every value as text, the one being typed included
	Users   map[string]User   // the users that options name, by the option's name

	CustomID         string
	Values           []string // chosen from a menu
	Message          ID       // the pressed message
	OnPrivateMessage bool     // it is ephemeral
}

// User is somebody whom an option names.
type User struct {
	ID   ID
	Name string // the display name here, not yet escaped
	Bot  bool
}

// Event is an interaction as Discord sends it, for a Source to unmarshal.
// discordgo's own type drops the installs and the context, and decodes the
// whole pressed message, which is most of the event.
type Event struct {
	ID          ID                        `json:"id"`
	Application string                    `json:"application_id"`
	Type        discordgo.InteractionType `json:"type"`
	Token       string                    `json:"token"`
	Context     int                       `json:"context"`
	Guild       ID                        `json:"guild_id"`
	Channel     ID                        `json:"channel_id"`
	Locale      discordgo.Locale          `json:"locale"`
	GuildLocale discordgo.Locale          `json:"guild_locale"`
	Permissions permissions               `json:"app_permissions"`
	User        discordgo.User            `json:"user"`
	Member      member                    `json:"member"`
	Installs    map[int]string            `json:"authorizing_integration_owners"`
	Message     struct {
		ID    ID                     `json:"id"`
		Flags discordgo.MessageFlags `json:"flags"`
	} `json:"message"`
	Data struct {
		Name     string                                               `json:"name"`
		Options  []*discordgo.ApplicationCommandInteractionDataOption `json:"options"`
		CustomID string                                               `json:"custom_id"`
		Values   []string                                             `json:"values"`
		Resolved struct {
			Users   map[string]discordgo.User `json:"users"`
			Members map[string]member         `json:"members"`
		} `json:"resolved"`
	} `json:"data"`
}

type member struct {
	User        discordgo.User `json:"user"`
	Nick        string         `json:"nick"`
	Permissions permissions    `json:"permissions"`
}

// permissions are bits in decimal.
type permissions string

// permissionUseExternalApps is newer than discordgo.
const permissionUseExternalApps = 1 << 50

func (p permissions) allow(bits uint64) bool {
	have, err := strconv.ParseUint(string(p), 10, 64)
	return err == nil && (have&bits == bits || have&discordgo.PermissionAdministrator != 0)
}

// userOf does the work of discordgo's DisplayName, which has no fallback to the username.
func userOf(u discordgo.User, nick string) User {
	id, _ := strconv.ParseUint(u.ID, 10, 64) // 0 marks an event as incomplete
	return User{ID: ID(id), Name: cmp.Or(nick, u.GlobalName, u.Username), Bot: u.Bot}
}

// received is an interaction together with what is needed to answer it.
type received struct {
	Interaction
	application, token string
	sentCustomID       string // CustomID with any version that resetMenu added
	created            time.Time
	typingInt          bool // the option being completed takes integers
	inBotDM            bool
	seesChannel        bool // if the bot user is in the guild at all
}

// parse reports false for an interaction that is of an unknown kind or cannot be answered.
func (e *Event) parse() (*received, bool) {
	player := userOf(cmp.Or(e.Member.User, e.User), e.Member.Nick)
	r := &received{
		Interaction: Interaction{
			ID: e.ID, User: player.ID, Guild: e.Guild, Channel: e.Channel,
			Name: player.Name, Locale: string(e.Locale), GuildLocale: string(e.GuildLocale),
		},
		application: e.Application, token: e.Token, created: e.ID.created(), inBotDM: e.Context == inBotDM,
	}
	if e.Guild != 0 {
		r.ManagesGuild = e.Member.Permissions.allow(discordgo.PermissionManageServer)
		r.ForcedPrivate = e.Installs[installGuild] == "" && !e.Member.Permissions.allow(permissionUseExternalApps)
		r.seesChannel = e.Permissions.allow(discordgo.PermissionViewChannel)
	}
	switch e.Type {
	case discordgo.InteractionMessageComponent:
		r.Kind, r.sentCustomID, r.Values, r.Message = KindComponent, e.Data.CustomID, e.Data.Values, e.Message.ID
		r.CustomID, _, _ = strings.Cut(r.sentCustomID, menuVersionSeparator)
		r.OnPrivateMessage = e.Message.Flags&discordgo.MessageFlagsEphemeral != 0
	case discordgo.InteractionApplicationCommandAutocomplete:
		r.Kind = KindAutocomplete
		fallthrough
	case discordgo.InteractionApplicationCommand:
		r.Command, r.Options, r.Users = e.Data.Name, map[string]string{}, map[string]User{}
		r.addOptions(e, e.Data.Options)
	default:
		return nil, false
	}
	return r, r.ID != 0 && r.User != 0 && r.token != ""
}

func (r *received) addOptions(e *Event, options []*discordgo.ApplicationCommandInteractionDataOption) {
	for _, o := range options {
		if o == nil {
			continue
		}
		if o.Type == discordgo.ApplicationCommandOptionSubCommand || o.Type == discordgo.ApplicationCommandOptionSubCommandGroup {
			r.Command += " " + o.Name
			r.addOptions(e, o.Options)
			continue
		}
		text := fmt.Sprint(o.Value)
		if number, ok := o.Value.(float64); ok {
			text = strconv.FormatFloat(number, 'f', -1, 64)
		}
		r.Options[o.Name] = text
		if user, ok := e.Data.Resolved.Users[text]; ok && o.Type == discordgo.ApplicationCommandOptionUser {
			r.Users[o.Name] = userOf(user, e.Data.Resolved.Members[text].Nick)
		}
		if o.Focused {
			r.typingInt = o.Type == discordgo.ApplicationCommandOptionInteger
		}
	}
}

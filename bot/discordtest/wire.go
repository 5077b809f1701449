package discordtest

import (
	"encoding/json"
	"time"
)

// This file holds the shapes of what Discord sends.

const (
	botName       = "Solitaire"
	defaultLocale = "en-GB"
	joinedAt      = "2024-01-01T00:00:00.000000+00:00"
)

// encode is for the stand-in's own types, which always marshal.
func encode(v any) []byte {
	data, err := json.Marshal(v)
	if err != nil {
		panic(err)
	}
	return data
}

type wireUser struct {
	ID            ID      `json:"id"`
	Username      string  `json:"username"`
	GlobalName    *string `json:"global_name"`
	Discriminator string  `json:"discriminator"`
	Avatar        *string `json:"avatar"`
	Bot           bool    `json:"bot,omitempty"`
}

func botUser() wireUser {
	return wireUser{ID: ApplicationID, Username: botName, Discriminator: "0001", Bot: true}
}

func (u User) wire() *wireUser {
	if u.ID == ApplicationID {
		return new(botUser())
	}
	w := &wireUser{ID: u.ID, Username: "user" + u.ID.String(), Discriminator: "0", Bot: u.Bot}
	if u.Name != "" {
		w.GlobalName = &u.Name
	}
	return w
}

type wireMember struct {
	User        *wireUser   `json:"user,omitempty"`
	Nick        *string     `json:"nick"`
	Roles       [0]ID       `json:"roles"`
	JoinedAt    string      `json:"joined_at"`
	Permissions Permissions `json:"permissions"`
}

// member leaves out the user, as a resolved member does. The caller holds s.mu.
func (g *guild) member(user ID, granted Permissions) wireMember {
	m := wireMember{JoinedAt: joinedAt, Permissions: everyone | granted}
	if g.noExternalApps && granted&Administrator == 0 {
		m.Permissions &^= useExternalApps
	}
	if nick := g.nicks[user]; nick != "" {
		m.Nick = &nick
	}
	return m
}

type wireChannel struct {
	ID      ID     `json:"id"`
	Type    int    `json:"type"`
	GuildID ID     `json:"guild_id,omitempty"`
	Name    string `json:"name,omitempty"`
}

func (c *channel) wire() wireChannel {
	w := wireChannel{ID: c.Channel, Type: c.kind, GuildID: c.Guild}
	if c.guild != nil {
		w.Name = "channel-" + c.Channel.String()
	}
	return w
}

func (g *guild) encode() []byte {
	return encode(object{
		"id": g.id, "name": "Server " + g.id.String(), "unavailable": false, "joined_at": joinedAt,
		"preferred_locale": g.locale, "roles": []ID{}, "members": []ID{}, "channels": []ID{},
	})
}

type wireMessage struct {
	ID          ID               `json:"id"`
	ChannelID   ID               `json:"channel_id"`
	Author      wireUser         `json:"author"`
	Content     string           `json:"content"`
	Timestamp   time.Time        `json:"timestamp"`
	Flags       int              `json:"flags"`
	Components  []component      `json:"components"`
	Attachments []wireAttachment `json:"attachments"`
	Embeds      [0]struct{}      `json:"embeds"`
	Nonce       string           `json:"nonce,omitempty"`
}

type wireAttachment struct {
	ID          ID     `json:"id"`
	Filename    string `json:"filename"`
	Description string `json:"description,omitempty"`
	Size        int    `json:"size"`
	URL         string `json:"url"`
}

func (p post) wire() *wireMessage {
	w := &wireMessage{
		ID: p.ID, ChannelID: p.Place.Channel, Author: botUser(), Content: p.content, Timestamp: p.Time.UTC(),
		Components: p.components, Attachments: []wireAttachment{}, Nonce: p.nonce,
	}
	if w.Components == nil {
		w.Components = []component{}
	}
	if p.Private {
		w.Flags |= flagEphemeral
	}
	if p.Thinking {
		w.Flags |= flagLoading
	}
	for _, a := range p.Attachments {
		url := "https://cdn.invalid/attachments/" + a.ID.String()
		w.Attachments = append(w.Attachments, wireAttachment{a.ID, a.Filename, a.Description, a.Size, url})
	}
	return w
}

type wireInteraction struct {
	ID                  ID           `json:"id"`
	ApplicationID       ID           `json:"application_id"`
	Type                int          `json:"type"`
	Token               string       `json:"token"`
	Version             int          `json:"version"`
	Data                wireData     `json:"data"`
	Context             int          `json:"context"`
	Owners              wireOwners   `json:"authorizing_integration_owners"`
	GuildID             ID           `json:"guild_id,omitempty"`
	GuildLocale         string       `json:"guild_locale,omitempty"`
	ChannelID           ID           `json:"channel_id"`
	Channel             wireChannel  `json:"channel"`
	Member              *wireMember  `json:"member,omitempty"`
	User                *wireUser    `json:"user,omitempty"`
	Message             *wireMessage `json:"message,omitempty"`
	AppPermissions      Permissions  `json:"app_permissions"`
	Locale              string       `json:"locale"`
	Entitlements        [0]struct{}  `json:"entitlements"`
	AttachmentSizeLimit int          `json:"attachment_size_limit"`
}

type wireOwners struct {
	Guild *ID `json:"0,omitempty"` // 0 in a DM with the bot
	User  ID  `json:"1,omitempty"`
}

// wireData is the data of a command or of a press.
type wireData struct {
	ID       ID           `json:"id,omitempty"`
	Name     string       `json:"name,omitempty"`
	Type     int          `json:"type,omitempty"`
	Options  []wireOption `json:"options,omitempty"`
	Resolved wireResolved `json:"resolved,omitzero"`

	CustomID      string   `json:"custom_id,omitempty"`
	ComponentType int      `json:"component_type,omitempty"`
	Values        []string `json:"values,omitempty"`
}

type wireOption struct {
	Name    string          `json:"name"`
	Type    OptionType      `json:"type"`
	Value   json.RawMessage `json:"value,omitempty"`
	Focused bool            `json:"focused,omitempty"`
	Options []wireOption    `json:"options,omitzero"`
}

type wireResolved struct {
	Users    map[ID]*wireUser   `json:"users,omitempty"`
	Members  map[ID]wireMember  `json:"members,omitempty"`
	Channels map[ID]wireChannel `json:"channels,omitempty"`
}

package discord

import (
	"slices"

	"github.com/bwmarrin/discordgo"

	"solitaire/bot/discord/internal/rest"
	"solitaire/bot/recovery"
)

// Message is the whole of a message: what it leaves out, an update removes.
type Message struct {
	Content string
	Rows    []Row // empty ones are left out
	File    *File
	Ping    []ID // the only users whom a mention in Content notifies
	// Fallback, if set, gives the content to send, without the file, when
	// Discord refuses the attachment.
	Fallback func() string
}

// Row holds buttons or one menu.
type Row struct {
	Buttons []Button
	Menu    *Menu
}

// Style is a button's colour.
type Style int

// The styles.
const (
	Grey Style = iota
	Blue
	Green
	Red
)

// Button is a button whose ID comes back as Interaction.CustomID.
type Button struct {
	ID, Label string
	Style     Style
	Disabled  bool
}

// Menu is a list from which the player chooses one option. No ID may contain "~".
type Menu struct {
	ID, Placeholder string
	Options         []MenuOption
}

// MenuOption is an entry whose Value comes back in Interaction.Values.
type MenuOption struct {
	Value, Label, Description string
	Default                   bool // shown as chosen
}

// File is an attachment: a .png or .gif, whose Description is its alt text, or a .json.
type File struct {
	Name, Description string
	Data              []byte
}

// wireMessage stands in for discordgo's four types of outgoing message, which
// lack alt text and nonces. It always carries its lists, even empty: an edit
// without them would keep the old buttons and pile up pictures.
type wireMessage struct {
	Content         string                           `json:"content"`
	Flags           discordgo.MessageFlags           `json:"flags,omitempty"`
	Components      []wireComponent                  `json:"components"`
	Attachments     []wireAttachment                 `json:"attachments"`
	AllowedMentions discordgo.MessageAllowedMentions `json:"allowed_mentions"`
	Nonce           string                           `json:"nonce,omitempty"`
	EnforceNonce    bool                             `json:"enforce_nonce,omitempty"`
}

// wireComponent is a row, a button or a menu. discordgo's types for those each
// marshal themselves, so that every label is scanned again at each level.
type wireComponent struct {
	Type        discordgo.ComponentType      `json:"type"`
	CustomID    string                       `json:"custom_id,omitempty"`
	Label       string                       `json:"label,omitempty"`
	Style       discordgo.ButtonStyle        `json:"style,omitempty"`
	Disabled    bool                         `json:"disabled,omitempty"`
	Placeholder string                       `json:"placeholder,omitempty"`
	Options     []discordgo.SelectMenuOption `json:"options,omitempty"`
	Components  []wireComponent              `json:"components,omitempty"`
}

type wireAttachment struct {
	ID          string `json:"id"`
	Filename    string `json:"filename"`
	Description string `json:"description,omitempty"`
}

func (m *Message) wire(flags discordgo.MessageFlags) wireMessage {
	w := wireMessage{
		Content:         suitsAsText(m.Content),
		Flags:           flags,
		Components:      make([]wireComponent, 0, len(m.Rows)),
		Attachments:     []wireAttachment{},
		AllowedMentions: pinging(m.Ping),
	}
	for _, row := range m.Rows {
		if items := row.wire(); len(items) > 0 {
			w.Components = append(w.Components, wireComponent{Type: discordgo.ActionsRowComponent, Components: items})
		}
	}
	if m.File != nil {
		w.Attachments = append(w.Attachments, wireAttachment{ID: "0", Filename: m.File.Name, Description: m.File.Description})
	}
	return w
}

func pinging(users []ID) discordgo.MessageAllowedMentions {
	allowed := discordgo.MessageAllowedMentions{Parse: []discordgo.AllowedMentionType{}}
	for _, user := range slices.Compact(slices.Sorted(slices.Values(users))) {
		allowed.Users = append(allowed.Users, user.String())
	}
	return allowed
}

func (r Row) wire() []wireComponent {
	items := make([]wireComponent, 0, len(r.Buttons))
	for _, b := range r.Buttons {
		items = append(items, wireComponent{
			Type: discordgo.ButtonComponent, CustomID: b.ID, Label: suitsAsText(b.Label), Style: b.Style.wire(), Disabled: b.Disabled,
		})
	}
	if r.Menu == nil || len(r.Menu.Options) == 0 {
		return items
	}
	menu := wireComponent{Type: discordgo.SelectMenuComponent, CustomID: r.Menu.ID, Placeholder: suitsAsText(r.Menu.Placeholder)}
	for _, o := range r.Menu.Options {
		menu.Options = append(menu.Options, discordgo.SelectMenuOption{
			Value: o.Value, Label: suitsAsText(o.Label), Description: suitsAsText(o.Description), Default: o.Default,
		})
	}
	return append(items, menu)
}

func (s Style) wire() discordgo.ButtonStyle {
	switch s {
	case Blue:
		return discordgo.PrimaryButton
	case Green:
		return discordgo.SuccessButton
	case Red:
		return discordgo.DangerButton
	default:
		return discordgo.SecondaryButton
	}
}

// sendOrFallBack sends m, and then its fallback if Discord refuses its file.
func (c *Conn) sendOrFallBack(m *Message, send func(*Message) error) (fellBack bool, err error) {
	err = send(m)
	if m.File == nil || m.Fallback == nil || !rest.FailureOf(err).BlamesFile() {
		return false, err
	}
	c.log.Debug("an attachment was refused; sending text instead", "error", err)
	plain := Message{Rows: m.Rows, Ping: m.Ping}
	if err := recovery.Run(func() error { plain.Content = m.Fallback(); return nil }); err != nil {
		return false, err
	}
	return true, send(&plain)
}

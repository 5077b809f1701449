package discordtest

import (
	"cmp"
	"net/url"
	"strings"
	"unicode"
)

// Discord's component types, as far as they are modelled.
const (
	rowComponent    = 1
	buttonComponent = 2
	menuComponent   = 3
)

// A component is a row, a button or a menu on the wire.
type component struct {
	Type        int          `json:"type"`
	Components  []component  `json:"components,omitempty"`
	CustomID    string       `json:"custom_id,omitempty"`
	Disabled    bool         `json:"disabled,omitempty"`
	Style       ButtonStyle  `json:"style,omitempty"`
	Label       string       `json:"label,omitempty"`
	Emoji       *emoji       `json:"emoji,omitempty"`
	URL         string       `json:"url,omitempty"`
	Placeholder string       `json:"placeholder,omitempty"`
	Options     []menuOption `json:"options,omitempty"`
	MinValues   *int         `json:"min_values,omitempty"`
	MaxValues   *int         `json:"max_values,omitempty"`
}

type menuOption struct {
	Label       string `json:"label"`
	Value       string `json:"value"`
	Description string `json:"description,omitempty"`
	Emoji       *emoji `json:"emoji,omitempty"`
	Default     bool   `json:"default,omitempty"`
}

type emoji struct {
	ID   *ID    `json:"id,omitempty"`
	Name string `json:"name"`
}

func checkRows(rows []component) *rejection {
	ids := set{}
	return cmp.Or(
		checkCount("", len(rows), 0, 5),
		checkEach(rows, func(row component) *rejection { return checkRow(row, ids) }),
	)
}

func checkRow(row component, ids set) *rejection {
	if row.Type != rowComponent {
		return invalid("type", "must be an action row; Components V2 are not supported by the stand-in")
	}
	return cmp.Or(
		checkCount("", len(row.Components), 1, 5),
		checkEach(row.Components, func(c component) *rejection {
			switch {
			case c.Type == buttonComponent:
				return checkButton(c, ids)
			case c.Type != menuComponent:
				return unsupported("type")
			case len(row.Components) > 1:
				return invalid("", "a select menu needs a row to itself")
			}
			return checkMenu(c, ids)
		}),
	).under("components")
}

func checkCustomID(c component, ids set) *rejection {
	return cmp.Or(checkLength("custom_id", c.CustomID, 1, 100), ids.checkUnique("custom_id", c.CustomID))
}

func checkButton(c component, ids set) *rejection {
	var target *rejection
	switch {
	case c.Style < Primary || c.Style > Link:
		return invalid("style", "must be between 1 and 5")
	case strings.TrimSpace(c.Label) == "" && c.Emoji == nil:
		return invalid("label", "a button needs a label or an emoji")
	case c.URL != "" && c.CustomID != "":
		return invalid("custom_id", "a button cannot have both a custom id and a URL")
	case c.Style == Link:
		target = checkURL(c.URL)
	default:
		target = checkCustomID(c, ids)
	}
	return cmp.Or(target, checkLength("label", c.Label, 0, 80), c.Emoji.check())
}

func checkURL(text string) *rejection {
	if u, err := url.Parse(text); err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
		return invalid("url", "must be an http or https URL")
	}
	return checkLength("url", text, 1, 512)
}

func checkMenu(c component, ids set) *rejection {
	least, most := valueOr(c.MinValues, 1), valueOr(c.MaxValues, 1)
	values, defaults := set{}, 0
	bad := cmp.Or(
		checkCustomID(c, ids),
		checkLength("placeholder", c.Placeholder, 0, 150),
		checkCount("options", len(c.Options), 1, 25),
		checkCount("max_values", most, 1, len(c.Options)),
		checkCount("min_values", least, 0, most),
		checkEach(c.Options, func(o menuOption) *rejection {
			if o.Default {
				defaults++
			}
			return cmp.Or(
				checkLength("label", o.Label, 1, 100),
				checkLength("value", o.Value, 1, 100),
				values.checkUnique("value", o.Value),
				checkLength("description", o.Description, 0, 100),
				o.Emoji.check(),
			)
		}).under("options"),
	)
	if bad == nil && defaults > most {
		return invalid("options", "more defaults than max_values")
	}
	return bad
}

func valueOr[T any](p *T, fallback T) T {
	if p == nil {
		return fallback
	}
	return *p
}

func (e *emoji) name() string { return valueOr(e, emoji{}).Name }

func (e *emoji) check() *rejection {
	switch {
	case e == nil:
		return nil
	case e.ID != nil:
		return unsupported("emoji.id")
	case !isEmoji(e.Name):
		return invalid("emoji.name", "%q is not an emoji", e.Name)
	}
	return nil
}

// isEmoji accepts one pictograph with an optional variation selector. The
// standard library has no emoji table, so it knows the pictograph blocks and a
// short list of older symbols, and errs towards refusing.
func isEmoji(name string) bool {
	const older = "♠♣♥♦↩↪⬅➡⬆⬇◀▶⏩⏪⏭⏮⏳⌛⏰✅❌❓❗⭐✨⚙⚠ℹ❤☀⚡➕➖✔✖♻🃏🆕🆗"
	runes := []rune(strings.TrimSuffix(name, "\uFE0F"))
	if len(runes) != 1 {
		return false
	}
	r := runes[0]
	pictograph := r >= 0x1F300 && r <= 0x1F64F || r >= 0x1F680 && r <= 0x1F6FF ||
		r >= 0x1F7E0 && r <= 0x1F7EB || r >= 0x1F90C && r <= 0x1F9FF || r >= 0x1FA70 && r <= 0x1FAFF
	return pictograph && unicode.IsSymbol(r) || strings.ContainsRune(older, r)
}

// showRows turns checked components into what a client shows.
func showRows(components []component) []Row {
	var rows []Row
	for _, row := range components {
		var shown Row
		for _, c := range row.Components {
			if c.Type == buttonComponent {
				shown.Buttons = append(shown.Buttons, Button{visible(c.Label), c.Emoji.name(), c.Style, c.CustomID, c.URL, c.Disabled})
				continue
			}
			shown.Menu = &Menu{CustomID: c.CustomID, Placeholder: visible(c.Placeholder), Disabled: c.Disabled}
			for _, o := range c.Options {
				shown.Menu.Options = append(shown.Menu.Options, MenuOption{visible(o.Label), o.Emoji.name(), o.Value, visible(o.Description), o.Default})
			}
		}
		rows = append(rows, shown)
	}
	return rows
}

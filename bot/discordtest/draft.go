package discordtest

import (
	"cmp"
	"encoding/json"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// Discord's message flags.
const (
	flagSuppressEmbeds        = 1 << 2
	flagEphemeral             = 1 << 6
	flagLoading               = 1 << 7
	flagSuppressNotifications = 1 << 12
)

// A draft is a request to create or change a message. A null is read as an
// absent key, since Discord is not known to clear anything for it.
type draft struct {
	Content         *string            `json:"content"`
	Components      *[]component       `json:"components"`
	Attachments     *[]attachmentEntry `json:"attachments"`
	AllowedMentions *allowedMentions   `json:"allowed_mentions"`
	Flags           int                `json:"flags"`
	Embeds          []json.RawMessage  `json:"embeds"`
	Poll            *struct{}          `json:"poll"`

	files []Attachment
	rows  []Row
}

type attachmentEntry struct {
	ID          *ID     `json:"id"`
	Filename    *string `json:"filename"`
	Description *string `json:"description"`
}

type allowedMentions struct {
	Parse []string `json:"parse"`
	Users []ID     `json:"users"`
	Roles []ID     `json:"roles"`
}

// prepare makes the checks that need no stored message, and takes the files.
func (d *draft) prepare(req *request) *rejection {
	switch {
	case len(d.Embeds) > 0:
		return unsupported("embeds")
	case d.Poll != nil:
		return unsupported("poll")
	case d.Flags&^(flagSuppressEmbeds|flagEphemeral|flagSuppressNotifications) != 0:
		return unsupported("flags")
	}
	components, ids := valueOr(d.Components, nil), set{}
	bad := cmp.Or(
		checkLength("content", valueOr(d.Content, ""), 0, 2000),
		checkSuits(valueOr(d.Content, "")),
		checkRows(components).under("components"),
		d.AllowedMentions.check().under("allowed_mentions"),
		checkEach(valueOr(d.Attachments, nil), func(a attachmentEntry) *rejection {
			if a.ID == nil {
				return invalid("id", "is required")
			}
			return cmp.Or(
				ids.checkUnique("id", a.ID.String()),
				checkLength("filename", valueOr(a.Filename, "unchanged"), 1, 1024),
				checkLength("description", valueOr(a.Description, ""), 0, 1024),
			)
		}).under("attachments"),
	)
	if bad != nil {
		return bad
	}
	for _, file := range req.files {
		if d.Attachments != nil && !ids[file.ID.String()] {
			return invalid("attachments", "does not list files[%d]", file.ID)
		}
	}
	d.files, d.rows = req.files, showRows(components)
	return nil
}

// asText is the selector that asks for the character before it to be drawn as text.
const asText = "\ufe0e"

// checkSuits is stricter than Discord, which accepts a bare suit and has its
// clients draw it as an emoji, near-black for ♠ and ♣.
func checkSuits(content string) *rejection {
	for _, suit := range []string{"♠", "♣", "♥", "♦"} {
		if strings.Count(content, suit) != strings.Count(content, suit+asText) {
			return invalid("content", "%s needs U+FE0E after it, or it is drawn as an emoji", suit)
		}
	}
	return nil
}

func visible(text string) string { return strings.ReplaceAll(text, asText, "") }

// readDraft decodes and prepares a request's draft.
func readDraft(req *request) (*draft, *rejection) {
	var d draft
	if bad := req.decode(&d); bad != nil {
		return nil, bad
	}
	return &d, d.prepare(req)
}

func (d *draft) showsSomething() bool {
	return valueOr(d.Content, "") != "" || len(d.rows) > 0 || len(d.files) > 0
}

// write applies a draft to a message, new or old, and stores the result. The
// caller holds s.mu.
func (s *Server) write(p post, d *draft) (post, *rejection) {
	if d.Content != nil {
		p.content = strings.TrimSpace(*d.Content)
		p.Content = visible(p.content)
	}
	if d.Components != nil {
		p.components, p.Rows = *d.Components, d.rows
		p.dropSelections(func(old selection) bool { return !p.hasMenu(old.customID) })
	}
	attachments, bad := s.attach(p.Attachments, d)
	if bad != nil {
		return post{}, bad
	}
	p.Attachments = attachments
	if p.Content == "" && len(p.Rows) == 0 && len(p.Attachments) == 0 {
		return post{}, reject(http.StatusBadRequest, codeEmptyMessage, "Cannot send an empty message")
	}
	p.Pings = d.AllowedMentions.pings(p)
	if s.messages.byID[p.ID] == nil {
		p.Notified = p.Pings
	} else if !p.Thinking {
		p.Edits++
	}
	p.Thinking = false
	s.messages.put(p)
	s.notify()
	return p, nil
}

// attach returns the attachments after a draft: those that it lists or, if it
// has no list, the old ones and its files.
func (s *Server) attach(old []Attachment, d *draft) ([]Attachment, *rejection) {
	all := slices.Concat(old, d.files)
	if d.Attachments != nil {
		var listed []Attachment
		for _, entry := range *d.Attachments {
			i := slices.IndexFunc(all, hasID(*entry.ID))
			if i < 0 {
				return nil, invalid("attachments", "%d is neither an uploaded file nor on the message", *entry.ID)
			}
			a := all[i]
			a.Filename, a.Description = valueOr(entry.Filename, a.Filename), valueOr(entry.Description, a.Description)
			listed = append(listed, a)
		}
		all = listed
	}
	if len(all) > maxFiles {
		return nil, tooManyAttachments()
	}
	for i, a := range all {
		if slices.ContainsFunc(d.files, hasID(a.ID)) {
			all[i].ID = ApplicationID + ID(s.serial.Add(1))
		}
	}
	return all, nil
}

func (a *allowedMentions) check() *rejection {
	switch {
	case a == nil:
		return nil
	case slices.Contains(a.Parse, "users") && len(a.Users) > 0, slices.Contains(a.Parse, "roles") && len(a.Roles) > 0:
		return invalid("parse", "cannot name a kind that is also listed by id")
	}
	users := set{}
	return cmp.Or(
		checkCount("users", len(a.Users), 0, 100),
		checkEach(a.Users, func(id ID) *rejection { return users.checkUnique("", id.String()) }).under("users"),
		checkCount("roles", len(a.Roles), 0, 100),
		checkEach(a.Parse, func(kind string) *rejection {
			if kind != "users" && kind != "roles" && kind != "everyone" {
				return invalid("", "must be users, roles or everyone")
			}
			return nil
		}).under("parse"),
	)
}

var mentionPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`<@([!&]?)(\d+)>|@everyone|@here`)
})

// pings lists the mentions that would notify someone. Escapes and code spans
// are not trusted to prevent that.
func (a *allowedMentions) pings(p post) []string {
	switch {
	case a == nil && p.User != 0:
		a = &allowedMentions{Parse: []string{"users"}}
	case a == nil:
		a = &allowedMentions{Parse: []string{"users", "roles", "everyone"}}
	case len(a.Parse)+len(a.Users)+len(a.Roles) == 0:
		return nil
	}
	var pings []string
	for _, match := range mentionPattern().FindAllStringSubmatch(p.Content, -1) {
		kind, listed := "users", a.Users
		if match[2] == "" {
			kind, listed = "everyone", nil
		} else if match[1] == "&" {
			kind, listed = "roles", a.Roles
		}
		if slices.Contains(a.Parse, kind) || slices.ContainsFunc(listed, func(id ID) bool { return id.String() == match[2] }) {
			pings = append(pings, match[0])
		}
	}
	return pings
}

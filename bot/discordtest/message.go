package discordtest

import (
	"cmp"
	"container/list"
	"slices"
	"time"
)

// A Message is a snapshot of a message from the bot, as a client would show
// it, so without the invisible U+FE0E after a suit. Its slices are shared and
// must not be changed.
type Message struct {
	ID          ID
	Place       Place
	Time        time.Time // when it was created
	Content     string
	Rows        []Row
	Attachments []Attachment
	// Pings are the mentions in Content that its last request let ping:
	// "<@id>", "<@&id>", "@everyone" or "@here".
	Pings []string
	// Notified are the Pings that reached anybody: only those of a new message
	// do, and not those of an edit, even the one that ends a deferral.
	Notified []string

	Private  bool   // ephemeral: only User sees it
	Thinking bool   // deferred and not yet filled
	Edits    int    // how often it has been changed
	User     ID     // whose interaction it answers; 0 for a post to the channel
	Command  string // the slash command that it answers, if any
}

// A Row holds buttons or one menu.
type Row struct {
	Buttons []Button
	Menu    *Menu
}

// A ButtonStyle is a button's colour, or Link.
type ButtonStyle int

// The styles, numbered as on the wire.
const (
	Primary ButtonStyle = iota + 1
	Secondary
	Success
	Danger
	Link
)

// A Button has a CustomID or, if it is a Link, a URL.
type Button struct {
	Label    string
	Emoji    string
	Style    ButtonStyle
	CustomID string
	URL      string
	Disabled bool
}

// A Menu is a string select.
type Menu struct {
	CustomID    string
	Placeholder string
	Options     []MenuOption
	Disabled    bool
}

// A MenuOption is one entry of a Menu.
type MenuOption struct {
	Label       string
	Emoji       string
	Value       string
	Description string
	Default     bool
}

// An Attachment is a file on a message.
type Attachment struct {
	ID          ID
	Filename    string
	Description string // the alt text
	Size        int
	Data        []byte // nil with Options.SizesOnly
}

func hasID(id ID) func(Attachment) bool {
	return func(a Attachment) bool { return a.ID == id }
}

// Buttons returns all the buttons in reading order.
func (m Message) Buttons() []Button {
	var buttons []Button
	for _, row := range m.Rows {
		buttons = append(buttons, row.Buttons...)
	}
	return buttons
}

// Button returns the first button with exactly this label.
func (m Message) Button(label string) (Button, bool) {
	for _, button := range m.Buttons() {
		if button.Label == label {
			return button, true
		}
	}
	return Button{}, false
}

// Menu returns the first menu.
func (m Message) Menu() (Menu, bool) {
	if menus := m.Menus(); len(menus) > 0 {
		return menus[0], true
	}
	return Menu{}, false
}

// Menus returns all the menus, from the top.
func (m Message) Menus() []Menu {
	var menus []Menu
	for _, row := range m.Rows {
		if row.Menu != nil {
			menus = append(menus, *row.Menu)
		}
	}
	return menus
}

func (m Message) visibleTo(user ID) bool { return !m.Private || m.User == user }

// maxMessages bounds the store: beyond it, the message that has gone longest
// without being read or changed is evicted.
const maxMessages = 10_000

// A post is a stored message with what only the wire needs.
type post struct {
	Message
	content     string
	components  []component
	interaction ID // that created it
	order       int
	nonce       string
	selections  []selection
}

type messageStore struct {
	byID      map[ID]*list.Element
	byChannel map[ID]map[ID]*post
	recent    *list.List // of *post, the last changed first
	created   int
}

func newMessageStore() messageStore {
	return messageStore{byID: map[ID]*list.Element{}, byChannel: map[ID]map[ID]*post{}, recent: list.New()}
}

func (ms *messageStore) get(id ID) (post, bool) {
	if e := ms.byID[id]; e != nil {
		ms.recent.MoveToFront(e)
		return *e.Value.(*post), true
	}
	return post{}, false
}

func (ms *messageStore) put(p post) {
	if e := ms.byID[p.ID]; e != nil {
		*e.Value.(*post) = p
		ms.recent.MoveToFront(e)
		return
	}
	ms.created++
	stored := new(p)
	stored.order = ms.created
	ms.byID[p.ID] = ms.recent.PushFront(stored)
	if ms.byChannel[p.Place.Channel] == nil {
		ms.byChannel[p.Place.Channel] = map[ID]*post{}
	}
	ms.byChannel[p.Place.Channel][p.ID] = stored
	if ms.recent.Len() > maxMessages {
		ms.remove(ms.recent.Back().Value.(*post).ID)
	}
}

func (ms *messageStore) remove(id ID) {
	p := ms.recent.Remove(ms.byID[id]).(*post)
	delete(ms.byID, id)
	delete(ms.byChannel[p.Place.Channel], id)
}

// seenBy lists what a user sees in a channel, oldest first.
func (ms *messageStore) seenBy(user, channel ID) []Message {
	var posts []*post
	for _, p := range ms.byChannel[channel] {
		if p.visibleTo(user) {
			posts = append(posts, p)
		}
	}
	slices.SortFunc(posts, func(a, b *post) int { return cmp.Compare(a.order, b.order) })
	messages := make([]Message, len(posts))
	for i, p := range posts {
		messages[i] = p.Message
	}
	return messages
}

package discord

import (
	"context"
	"net/http"
	"reflect"
	"strconv"
	"strings"
	"sync"

	"github.com/bwmarrin/discordgo"

	"solitaire/bot/discord/internal/rest"
	"solitaire/bot/recovery"
)

// A component that is answered with a new message may leave the pressed message
// to be redrawn. The player's answer never waits for that: the interaction is
// deferred as an update, the answer is a follow-up, and the edit comes last.

// menuVersionSeparator precedes the counter that makes a reset menu's custom ID new.
const menuVersionSeparator = "~"

// redrawKey is equal for redraws that can be coalesced.
type redrawKey struct {
	messageID    ID
	menuCustomID string // "" for a refresh of the whole message
}

func (r *received) isMenuSelection() bool { return len(r.Values) > 0 }

func (r *received) needsRedraw(response *Response) bool {
	if r.Kind != KindComponent || response.Delivery == Update {
		return false
	}
	return response.Refresh != nil || r.isMenuSelection()
}

// redraw edits the pressed message, unless an equal redraw is already waiting to start.
func (r *reply) redraw(ctx context.Context, response *Response) error {
	key := redrawKey{messageID: r.Message}
	if response.Refresh == nil {
		key.menuCustomID = r.sentCustomID
	}
	if _, isWaiting := r.conn.waitingRedraws.LoadOrStore(key, nil); isWaiting {
		return nil
	}
	ctx, cancel := context.WithDeadline(ctx, r.finishBy)
	defer cancel()
	stopWaiting := sync.OnceFunc(func() { r.conn.waitingRedraws.Delete(key) })
	runInTurn := func(edit func() error) error {
		turn, leave := r.conn.writers.Join(r.Message)
		defer leave()
		err := rest.Await(ctx, turn)
		if stopWaiting(); err != nil {
			return err
		}
		return recovery.Run(edit)
	}
	if response.Refresh != nil {
		return runInTurn(func() error { return r.refreshMessage(ctx, response.Refresh) })
	}
	// A menu can be on a board, so moves go ahead between the attempts.
	return rest.Retry(ctx, r.finishBy, func() error { return runInTurn(func() error { return r.resetMenu(ctx) }) })
}

// refreshMessage writes what build returns until that stops changing. Whichever
// process writes last also checks last, so edits that cross end up right.
func (r *reply) refreshMessage(ctx context.Context, build func(context.Context) (Message, error)) error {
	var written wireMessage
	for {
		message, err := build(ctx)
		if err != nil {
			return err
		}
		current := message.wire(0)
		if reflect.DeepEqual(current, written) {
			return nil
		}
		if err := r.editOriginal(ctx, &message); err != nil {
			return err
		}
		written = current
	}
}

// resetMenu makes one attempt to give the used menu a new custom ID. Otherwise clients keep its
// selection, and choosing the same option again sends nothing.
func (r *reply) resetMenu(ctx context.Context) error {
	var message struct {
		Content         string                           `json:"content,omitempty"`
		Components      []wireComponent                  `json:"components"`
		AllowedMentions discordgo.MessageAllowedMentions `json:"allowed_mentions"`
	}
	// The message may have changed since the interaction's copy of it.
	if err := r.attemptWebhook(ctx, call{method: http.MethodGet, url: r.originalURL(), reply: &message}); err != nil {
		return err
	}
	menu := findComponent(message.Components, r.sentCustomID)
	if menu == nil {
		return nil
	}
	_, versionText, _ := strings.Cut(r.sentCustomID, menuVersionSeparator)
	version, _ := strconv.Atoi(versionText) // none is 0
	menu.CustomID = r.CustomID + menuVersionSeparator + strconv.Itoa(version+1)
	message.AllowedMentions = pinging(nil)
	// Discord has rejected an ephemeral message's edit without content. On a
	// public one, the content could overwrite another process's edit.
	if !r.OnPrivateMessage {
		message.Content = ""
	}
	return r.attemptWebhook(ctx, call{method: http.MethodPatch, url: r.originalURL(), payload: message})
}

func (r *reply) attemptWebhook(ctx context.Context, c call) error {
	return r.conn.rest.Once(ctx, r.finishBy, r.newWebhookRequest(c))
}

func findComponent(rows []wireComponent, customID string) *wireComponent {
	for _, row := range rows {
		for i := range row.Components {
			if row.Components[i].CustomID == customID {
				return &row.Components[i]
			}
		}
	}
	return nil
}

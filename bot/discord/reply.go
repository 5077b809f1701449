package discord

import (
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/bwmarrin/discordgo"

	"solitaire/bot/discord/internal/rest"
)

const maxChoices = 25

// errHeldUp says that an update's time ran out behind earlier ones.
var errHeldUp = errors.New("earlier updates of the message took too long")

// reply gets one interaction's answer to Discord, by whichever requests the
// moment allows. One goroutine uses it at a time.
type reply struct {
	*received
	conn      *Conn
	responded func()    // told of the first response
	deferBy   time.Time // when a deferral takes the place of the answer
	answerBy  time.Time // for the first response
	finishBy  time.Time // for the requests after it, from the first of them

	uploadInDoubt bool // a first response with a message may have arrived although it seemed to fail
	uploaded      bool // it did arrive

	deferred bool        // the first response was a deferral
	promised Delivery    // what the deferral made @original
	original SentMessage // its ID is 0 if not known
	blanked  bool        // @original has been filled, and is to be deleted
}

// wireCallback takes the place of discordgo's InteractionResponse, whose data
// has no alt text, and leaves out an empty list of choices although it is required.
type wireCallback[T any] struct {
	Type discordgo.InteractionResponseType `json:"type"`
	Data T                                 `json:"data,omitzero"`
}

type wireFlags struct {
	Flags discordgo.MessageFlags `json:"flags"`
}

type wireSuggestions struct {
	Choices []*discordgo.ApplicationCommandOptionChoice `json:"choices"`
}

func (d Delivery) flags() discordgo.MessageFlags {
	if d == Private {
		return discordgo.MessageFlagsEphemeral
	}
	return 0
}

// possible gives the nearest delivery that the interaction allows.
func (r *reply) possible(delivery Delivery) Delivery {
	if delivery == Update && r.Kind != KindComponent || delivery == Public && r.ForcedPrivate {
		return Private
	}
	return delivery
}

// awaitTurn waits for earlier writes to the pressed message, deferring if they are slow.
func (r *reply) awaitTurn(ctx context.Context, turn <-chan struct{}) error {
	if comesBy(turn, r.deferBy) {
		return nil
	}
	if err := r.deferAs(ctx, Update); !r.deferred {
		return err
	}
	if !comesBy(turn, time.Now().Add(r.conn.cfg.Timing.Deliver)) {
		return errHeldUp
	}
	return nil
}

func comesBy(turn <-chan struct{}, deadline time.Time) bool {
	select {
	case <-turn: // as nearly always, and with no timer to make
		return true
	default:
	}
	select {
	case <-turn:
		return true
	case <-time.After(time.Until(deadline)):
		return false
	}
}

// send delivers the first message, in one request if all goes well. Otherwise it
// defers, which is small, quick and outside the limits on messages, and so gains
// time to retry the upload. The message's id may be left at 0 unless it is wanted.
func (r *reply) send(ctx context.Context, delivery Delivery, m *Message, wantID bool) (shown, error) {
	delivery = r.possible(delivery)
	if r.deferred {
		return r.complete(ctx, delivery, m)
	}
	err := r.upload(ctx, delivery, m, wantID)
	if !rest.FailureOf(err).Transient() {
		return r.shownAsOriginal(delivery), err
	}
	err = r.deferAs(ctx, delivery)
	switch {
	case r.deferred:
		return r.complete(ctx, delivery, m)
	case r.uploaded && wantID && delivery != Update:
		var found messageReply
		_ = r.webhook(ctx, call{method: http.MethodGet, url: r.originalURL(), reply: &found}) // the player has the answer either way
		r.original = found.toSentMessage()
	}
	return r.shownAsOriginal(delivery), err
}

func (r *reply) upload(ctx context.Context, delivery Delivery, m *Message, wantID bool) error {
	payload := wireCallback[wireMessage]{discordgo.InteractionResponseChannelMessageWithSource, m.wire(delivery.flags())}
	req := rest.Request{Bucket: r.ID.String()}
	if delivery == Update {
		payload.Type, wantID = discordgo.InteractionResponseUpdateMessage, false
		req.OldIn = r.conn.oldIn(r.Channel, r.Message)
	}
	err := r.callback(ctx, req, call{payload: payload, file: m.File}, wantID)
	r.uploadInDoubt = r.uploadInDoubt || rest.FailureOf(err).Unsure()
	return err
}

// deferAs gives the first response, if there has been none, and promises a
// message later. It sets r.deferred even if its error leaves that in doubt, as
// the edit will tell.
func (r *reply) deferAs(ctx context.Context, delivery Delivery) error {
	if r.deferred {
		return nil
	}
	delivery = r.possible(delivery)
	payload := wireCallback[wireFlags]{discordgo.InteractionResponseDeferredChannelMessageWithSource, wireFlags{delivery.flags()}}
	if delivery == Update {
		payload.Type = discordgo.InteractionResponseDeferredMessageUpdate
	}
	err := r.insist(ctx, call{payload: payload}, delivery != Update)
	f := rest.FailureOf(err)
	if r.uploadInDoubt && f.AlreadyAnswered() {
		// Sending it again could cover a newer board.
		r.uploaded = true
		return nil
	}
	r.deferred, r.promised = err == nil || f.Unsure(), delivery
	return err
}

// suggest answers an autocomplete, which cannot be deferred.
func (r *reply) suggest(ctx context.Context, choices []Choice) error {
	list := wireSuggestions{[]*discordgo.ApplicationCommandOptionChoice{}}
	list.Choices = append(list.Choices, wireChoices(choices[:min(len(choices), maxChoices)], r.typingInt)...)
	return r.insist(ctx, call{payload: wireCallback[wireSuggestions]{discordgo.InteractionApplicationCommandAutocompleteResult, list}}, false)
}

// insist repeats a small first response until it arrives or is too late.
func (r *reply) insist(ctx context.Context, c call, wantID bool) error {
	inDoubt := false
	err := rest.Retry(ctx, r.answerBy, func() error {
		err := r.callback(ctx, rest.Request{Bucket: "acknowledge " + r.ID.String()}, c, wantID)
		inDoubt = inDoubt || rest.FailureOf(err).Unsure()
		return err
	})
	r.responded()
	if inDoubt && rest.FailureOf(err).AlreadyAnswered() {
		return nil
	}
	return err
}

// callback makes one attempt at the first response.
func (r *reply) callback(ctx context.Context, req rest.Request, c call, wantID bool) error {
	var receipt struct {
		Interaction struct {
			Message     ID   `json:"response_message_id"`
			IsEphemeral bool `json:"response_message_ephemeral"`
		} `json:"interaction"`
	}
	c.method, c.url = http.MethodPost, discordgo.EndpointInteractionResponse(r.ID.String(), r.token)
	if wantID {
		c.url, c.reply = c.url+"?with_response=true", &receipt
	}
	req.Token, req.Call = r.token, c.run
	err := r.conn.rest.Once(ctx, r.answerBy, req)
	if err == nil {
		r.original = SentMessage{ID: receipt.Interaction.Message, IsEphemeral: receipt.Interaction.IsEphemeral}
		r.responded()
	}
	return err
}

// complete delivers a message after a deferral, which may have promised another delivery.
func (r *reply) complete(ctx context.Context, delivery Delivery, m *Message) (shown, error) {
	if delivery == Update && r.promised != Update {
		// The pressed message is out of reach: show the new one no more widely.
		delivery = r.promised
		if r.OnPrivateMessage {
			delivery = Private
		}
	}
	notifies := len(m.Ping) > 0 && delivery != Update // which an edit cannot do
	if delivery == r.promised && !notifies {
		err := r.editOriginal(ctx, m)
		return r.shownAsOriginal(delivery), err
	}
	if r.promised != Update && !r.blanked {
		// While "thinking…" shows, Discord puts a follow-up in its place and
		// ignores the follow-up's privacy. So it is filled first.
		if err := r.editOriginal(ctx, &Message{Content: "…"}); err != nil {
			return shown{}, err
		}
		r.blanked = true
	}
	s, err := r.followUp(ctx, delivery, m)
	if err == nil && r.blanked {
		_ = r.webhook(ctx, call{method: http.MethodDelete, url: r.originalURL()}) // the player has the answer either way
	}
	return s, err
}

func (r *reply) editOriginal(ctx context.Context, m *Message) error {
	edit := call{method: http.MethodPatch, url: r.originalURL(), payload: m.wire(0), file: m.File}
	if r.promised == Update {
		return r.webhook(ctx, edit)
	}
	if r.original.ID != 0 {
		// Nobody can have pressed it yet, but a press must wait for the retries of this edit.
		_, leave := r.conn.writers.Join(r.original.ID)
		defer leave()
	}
	var edited messageReply
	edit.reply = &edited
	err := r.webhook(ctx, edit)
	if err == nil {
		r.original = edited.toSentMessage()
	}
	return err
}

// followUp sends a new message after the first response.
func (r *reply) followUp(ctx context.Context, delivery Delivery, m *Message) (shown, error) {
	if delivery == Update || r.ForcedPrivate {
		delivery = Private
	}
	var sent messageReply
	err := r.webhook(ctx, call{http.MethodPost, discordgo.EndpointFollowupMessage(r.application, r.token), m.wire(delivery.flags()), m.File, &sent})
	return r.shownAs(sent.toSentMessage()), err
}

// replace overwrites a new message that this reply has sent.
func (r *reply) replace(ctx context.Context, sent shown, m *Message) error {
	url := discordgo.EndpointFollowupMessageActions(r.application, r.token, sent.formatWebhookTarget())
	return r.webhook(ctx, call{method: http.MethodPatch, url: url, payload: m.wire(0)})
}

func (r *reply) originalURL() string {
	return discordgo.EndpointInteractionResponseActions(r.application, r.token)
}

func (r *reply) webhook(ctx context.Context, c call) error {
	if r.finishBy.IsZero() {
		r.finishBy = r.conn.deadline(ctx)
	}
	return r.conn.rest.Do(ctx, r.finishBy, r.newWebhookRequest(c))
}

func (r *reply) newWebhookRequest(c call) rest.Request {
	req := rest.Request{Token: r.token, Bucket: r.ID.String(), Call: c.run}
	if c.method == http.MethodPatch && r.promised == Update {
		req.OldIn = r.conn.oldIn(r.Channel, r.Message)
	}
	return req
}

func (r *reply) shownAsOriginal(delivery Delivery) shown {
	s := r.shownAs(r.original)
	if delivery == Update {
		s = r.shownAs(SentMessage{ID: r.Message, IsEphemeral: r.OnPrivateMessage})
	}
	s.original = true
	return s
}

func (r *reply) shownAs(message SentMessage) shown {
	return shown{
		guild: r.Guild, channel: r.Channel, message: message.ID, isEphemeral: message.IsEphemeral,
		byChannel:   !message.IsEphemeral && (r.inBotDM || r.seesChannel),
		interaction: r.ID, application: r.application, token: r.token,
	}
}

package discord

import (
	"context"
	"errors"
)

// ErrOverloaded is what Explain is given for an interaction that was shed
// because MaxInFlight others were being answered.
var ErrOverloaded = errors.New("too many interactions in flight")

// Handler is the bot behind a connection.
type Handler interface {
	// Plan decides how an interaction will be answered, without any I/O. It is
	// called from many goroutines at once.
	Plan(*Interaction) Plan
}

// Plan is the work that answers one interaction.
type Plan struct {
	// Name labels logs and metrics, so it must come from a small fixed set.
	Name string
	// Likely gives the likely delivery of the response. It is asked only when
	// the answer must be deferred: before Run, or during it from another
	// goroutine. Nil means Update.
	//
	// A plan whose response may be an Update should say so: any delivery can
	// follow that deferral, but after another the pressed message is out of
	// reach, and the update arrives as a new message.
	Likely func() Delivery
	// Run is not called if Discord will no longer take an answer.
	Run func(context.Context) (Response, error)
	// Explain words an error for the player. It is also given ErrOverloaded,
	// panics, time-outs (context.DeadlineExceeded) and Discord's refusal of a
	// response. Errors that it does not expect are logged.
	Explain func(error) (text string, expected bool)
}

// Delivery says where a response appears.
type Delivery int

// The deliveries.
const (
	Private Delivery = iota // a new message that only the player sees
	Public                  // a new message in the channel
	Update                  // the pressed message; Private if there is none
)

// Response is the answer to an interaction.
type Response struct {
	Delivery Delivery
	Message  Message
	// Key names what the message shows, such as one game. A new message retires
	// the last one shown under its key, where Discord allows: that keeps its
	// text, and loses its controls and its picture.
	Key string
	// Lasting keeps this message from being retired in its turn.
	Lasting bool
	// Then is a new message that follows once this one has arrived.
	Then *Response
	// OnSent, if set, is called once this new message has arrived. If it returns
	// an error, the explanation of that replaces the message.
	OnSent func(context.Context, SentMessage) error
	// Refresh, if set, builds the pressed message from the current state. It is
	// written after this new message. The plan's Likely must be Update.
	Refresh func(context.Context) (Message, error)

	Choices []Choice // for autocomplete, which ignores the other fields
}

// SentMessage is a new message as Discord created it.
type SentMessage struct {
	ID ID // 0 if Discord's reply was lost
	// IsEphemeral can be true of a Public response where only a user has installed
	// the app: for example, if they cannot attach files or are in slowmode.
	IsEphemeral bool
}

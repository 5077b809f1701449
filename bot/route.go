package bot

import (
	"cmp"
	"context"
	"sync/atomic"

	"solitaire/bot/discord"
	"solitaire/bot/play"
	"solitaire/bot/view"
	"solitaire/storage"
)

// A route settles, without I/O, how a call will be answered.
type route func(*call) plan

type plan struct {
	name   string           // for logs and metrics, if not the route's own
	likely discord.Delivery // in case the answer is late
	focus  play.Focus
	run    func(context.Context, *call) (discord.Response, error)
}

// A handler makes the message for a call whose delivery is settled.
type handler func(context.Context, *call) (discord.Message, error)

func (b *Bot) commandRoutes() map[string]route {
	return map[string]route{
		"play":             b.play,
		"move":             b.move,
		"daily":            private(b.daily),
		"challenge":        b.challenge,
		"together":         b.together,
		"review":           always(discord.Private, review),
		"stats":            asAsked(stats),
		"leaderboard":      asAsked(leaderboard),
		"help":             always(discord.Private, help),
		"settings":         always(discord.Private, b.settings),
		"privacy":          always(discord.Private, b.privacy),
		"server settings":  always(discord.Private, forAdmins(b.serverSettings)),
		"server timezone":  always(discord.Private, forAdmins(b.setZone)),
		"server recap":     always(discord.Private, forAdmins(b.startTable)),
		"server recap-off": always(discord.Private, forAdmins(b.stopTable)),
		"server games":     always(discord.Private, forAdmins(feature)),
		"server language":  always(discord.Private, forAdmins(b.setLanguage)),
		"server boards":    always(discord.Private, forAdmins(b.setBoards)),
		"server remove":    always(discord.Private, forAdmins(askToRemove)),
		"server reset":     always(discord.Private, forAdmins(askToReset)),
	}
}

func (b *Bot) componentRoutes() map[string]route {
	return map[string]route{
		view.BoardID:    b.press,
		view.PlayID:     b.play,
		view.DailyID:    private(b.daily),
		view.ShareID:    b.share,
		view.JoinID:     b.join,
		view.RaceID:     b.race,
		view.EndRaceID:  always(discord.Update, b.endRace),
		view.ReviewID:   reviewPage,
		view.ReplayID:   always(discord.Private, replay),
		view.AgainID:    private(b.again),
		view.PageID:     turnPage,
		view.StatsID:    switchStats,
		view.RemindID:   always(discord.Private, remind),
		view.HelpID:     inPlaceIfPrivate(help),
		view.SettingID:  inPlace(b.settings),
		view.ExportID:   always(discord.Private, export),
		view.ForgetID:   inPlace(askToForget),
		view.ForgetItID: inPlace(forget),
		view.ZoneID:     inPlace(forAdmins(b.setZone)),
		view.FeatureID:  inPlace(forAdmins(feature)),
		view.RemoveItID: inPlace(forAdmins(removeResults)),
		view.ResetItID:  inPlace(forAdmins(resetStats)),
		view.CancelID:   inPlace(cancel),
	}
}

// completionRoutes are apart from the commands, so that a half-typed one is never carried out.
func (b *Bot) completionRoutes() map[string]route {
	return map[string]route{
		"move":            suggest(play.Focus{Last: true}, b.completeMove),
		"daily":           suggest(play.Focus{}, completeDate),
		"server timezone": suggest(play.Focus{}, completeZone),
	}
}

// Plan implements discord.Handler.
func (b *Bot) Plan(in *discord.Interaction) discord.Plan {
	first, args := view.ParseID(in.CustomID, in.Values...)
	c := &call{in: in, args: args}
	name, route := "/"+in.Command, b.commands[in.Command]
	switch in.Kind {
	case discord.KindComponent:
		name, route = first, b.components[first]
	case discord.KindAutocomplete:
		name, route = name+" autocomplete", b.completions[in.Command]
	}
	p := refuse(view.ErrUnknown)
	if route == nil {
		name = "unknown"
	} else {
		p = route(c)
	}

	// Errors are explained in the player's own settings once those have been read.
	var reader atomic.Pointer[view.View]
	reader.Store(new(b.viewFor(in.Locale, storage.Settings{})))
	return discord.Plan{
		Name:    cmp.Or(p.name, name),
		Likely:  func() discord.Delivery { return p.likely },
		Explain: func(err error) (string, bool) { return reader.Load().Explain(err) },
		Run: func(ctx context.Context) (response discord.Response, err error) {
			err = b.games.Serve(ctx, requestOf(in), p.focus, func(session *play.Session) (err error) {
				c.Session, c.view = session, b.viewFor(session.Language(), session.Settings)
				reader.Store(new(c.view))
				response, err = p.run(ctx, c)
				return err
			})
			return response, err
		},
	}
}

func always(delivery discord.Delivery, h handler) route {
	return func(*call) plan {
		return plan{likely: delivery, run: func(ctx context.Context, c *call) (discord.Response, error) {
			message, err := h(ctx, c)
			return discord.Response{Delivery: delivery, Message: message}, err
		}}
	}
}

// private is for an answer that settles its own delivery, and is private if late.
func private(run func(context.Context, *call) (discord.Response, error)) route {
	return func(*call) plan { return plan{likely: discord.Private, run: run} }
}

// asAsked answers in public, unless the command's option says otherwise.
func asAsked(h handler) route {
	return func(c *call) plan { return always(deliveryFor(c.audience() == play.Owner), h)(c) }
}

func deliveryFor(private bool) discord.Delivery {
	if private {
		return discord.Private
	}
	return discord.Public
}

// inPlace answers a button by rewriting its message, which must be a private one.
func inPlace(h handler) route {
	return func(c *call) plan {
		if !c.in.OnPrivateMessage {
			return refuse(view.ErrUnknown)
		}
		return always(discord.Update, h)(c)
	}
}

// inPlaceIf rewrites the pressed message if it is the presser's own. Anyone else
// gets a private copy.
func inPlaceIf(own bool, h handler) route {
	if own {
		return always(discord.Update, h)
	}
	return always(discord.Private, h)
}

func inPlaceIfPrivate(h handler) route {
	return func(c *call) plan { return inPlaceIf(c.in.OnPrivateMessage, h)(c) }
}

func refuse(err error) plan {
	return plan{run: func(context.Context, *call) (discord.Response, error) { return discord.Response{}, err }}
}

// requirePublic returns the OnSent of a message that is useless unless others see
// it. If Discord has made it ephemeral, it calls withdraw and says why.
func requirePublic(withdraw func(context.Context) error) func(context.Context, discord.SentMessage) error {
	return func(ctx context.Context, sent discord.SentMessage) error {
		if !sent.IsEphemeral {
			return nil
		}
		return cmp.Or[error](withdraw(ctx), view.ErrForcedPrivate)
	}
}

func suggest(focus play.Focus, choices func(context.Context, *call) ([]discord.Choice, error)) route {
	return func(*call) plan {
		return plan{focus: focus, run: func(ctx context.Context, c *call) (discord.Response, error) {
			found, err := choices(ctx, c)
			return discord.Response{Choices: found}, err
		}}
	}
}

package bot

import (
	"cmp"
	"strconv"

	"solitaire/bot/discord"
	"solitaire/bot/play"
	"solitaire/bot/view"
	"solitaire/engine"
	"solitaire/storage"
)

// call is an interaction, as the handlers see it. A route has only in and args.
type call struct {
	in   *discord.Interaction
	args *view.Args
	*play.Session
	view view.View
}

func requestOf(in *discord.Interaction) play.Request {
	return play.Request{
		Person: storage.Person{User: storage.ID(in.User), Name: in.Name}, Event: storage.ID(in.ID),
		Place: storage.ID(cmp.Or(in.Guild, in.Channel)), Server: storage.ID(in.Guild), Channel: storage.ID(in.Channel),
		Admin: in.Guild != 0 && in.ManagesGuild, Locale: in.Locale, ServerLocale: in.GuildLocale,
	}
}

// named returns the game in the command's option, the menu's value or the start
// of the button's id, or nil if none is named.
func (c *call) named() (*engine.Rules, error) {
	key := cmp.Or(c.in.Options["game"], c.args.Text(0))
	if len(c.in.Values) > 0 {
		key = c.in.Values[0]
	}
	if key == "" {
		return nil, nil
	}
	rules, known := engine.FindRules(key)
	if !known {
		return nil, view.ErrUnknown
	}
	return &rules, nil
}

// rules returns the game that is named, or else the first that this place features.
func (c *call) rules() (engine.Rules, error) {
	rules, err := c.named()
	if rules == nil {
		return play.Featured(c.Home)[0], err
	}
	return *rules, nil
}

func (c *call) audience() play.Audience {
	switch c.in.Options["private"] {
	case "true":
		return play.Owner
	case "false":
		return play.Everyone
	}
	return play.AsBefore
}

func (c *call) wish() (wish play.Wish, err error) {
	if deal, given := c.in.Options["deal"]; given {
		wish.Deal, err = strconv.Atoi(deal)
		if err != nil || wish.Deal == 0 {
			return wish, play.ErrNoSuchDeal
		}
	}
	if c.args.Text(1) != "" {
		wish.Deal = int(c.args.Number(1, 31))
	}
	if difficulty, given := play.FindDifficulty(c.in.Options["difficulty"]); given {
		wish.Difficulty = &difficulty
	}
	wish.Audience = c.audience()
	wish.Rules, err = c.named()
	return wish, cmp.Or(err, c.checked())
}

// person returns the user in one of the command's options, if it was given.
func (c *call) person(option string) storage.Person {
	user := c.in.Users[option]
	return storage.Person{User: storage.ID(user.ID), Name: user.Name}
}

// checked refuses an id of which some part could not be read.
func (c *call) checked() error {
	if c.args.Bad {
		return view.ErrUnknown
	}
	return nil
}

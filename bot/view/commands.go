package view

import (
	"slices"

	"solitaire/bot/discord"
	"solitaire/bot/play"
	"solitaire/bot/words"
	"solitaire/engine"
	"solitaire/engine/solver"
)

// Commands is what the bot registers. Users type the English names, so they must not change.
func Commands(catalogue *words.Catalogue) []discord.Command {
	c := commandWords{catalogue}
	game := c.option(discord.String, "game", "game")
	for _, rules := range engine.Games() {
		game.Choices = append(game.Choices, c.choice(rules.Key, "game."+rules.Key+".name"))
	}
	difficulty := c.option(discord.String, "difficulty", "difficulty")
	for _, d := range play.Difficulties() {
		difficulty.Choices = append(difficulty.Choices, c.choice(d.String(), "choice."+d.String()))
	}
	winnable := difficulty
	winnable.Choices = slices.DeleteFunc(slices.Clone(difficulty.Choices), func(c discord.Choice) bool { return c.Value == solver.Any.String() })
	period := c.option(discord.String, "period", "period")
	for _, span := range Spans() {
		period.Choices = append(period.Choices, c.choice(span.Key, "period."+span.Key))
	}
	deal := c.option(discord.Integer, "deal", "deal")
	deal.Min, deal.Max = 1, engine.MaxDeal
	private := c.option(discord.Boolean, "private", "private")
	var settings []discord.Option
	for _, setting := range Settings(catalogue) {
		settings = append(settings, c.setting(setting.Key, setting.Key, setting.Values))
	}

	server := c.command("server",
		c.subcommand("settings"),
		c.subcommand("timezone", required(completed(c.option(discord.String, "zone", "zone"), maxChoiceLength))),
		c.subcommand("recap", required(c.option(discord.ChannelOption, "channel", "channel"))),
		c.subcommand("recap-off"),
		c.subcommand("games"),
		c.subcommand("language", required(c.setting("language", "server_language", Languages(catalogue)))),
		c.subcommand("boards", required(c.option(discord.Boolean, "private", "private_boards"))),
		c.subcommand("remove", required(c.option(discord.UserOption, "player", "removed_player"))),
		c.subcommand("reset"),
	)
	server.AdminOnly = true
	return []discord.Command{
		c.command("play", game, deal, difficulty, private),
		c.command("move", required(completed(c.option(discord.String, "moves", "moves"), play.MaxTyped))),
		c.command("daily", game, completed(c.option(discord.String, "date", "date"), maxChoiceLength)),
		c.command("challenge", game, winnable, c.option(discord.UserOption, "opponent", "opponent")),
		c.command("together", game, difficulty),
		c.command("review"),
		c.command("stats", c.option(discord.UserOption, "player", "player"), game, private),
		c.command("leaderboard", game, period, private),
		c.command("help", game),
		c.command("settings", settings...),
		server,
		c.command("privacy"),
	}
}

func required(o discord.Option) discord.Option {
	o.Required = true
	return o
}

func completed(o discord.Option, maxLength int) discord.Option {
	o.Autocomplete, o.MaxLength = true, maxLength
	return o
}

// commandWords gives each part of a command its words in every language.
type commandWords struct{ *words.Catalogue }

func (c commandWords) each(say func(*words.Language) string) (english string, others discord.Localized) {
	english, others = say(c.All()[0]), discord.Localized{}
	for _, l := range c.All()[1:] {
		for _, locale := range l.Locales() {
			if text := say(l); text != english {
				others[locale] = text
			}
		}
	}
	return english, others
}

func (c commandWords) message(id string) (string, discord.Localized) {
	return c.each(func(l *words.Language) string { return l.Say(id) })
}

func (c commandWords) command(name string, options ...discord.Option) discord.Command {
	command := discord.Command{Name: name, Options: options}
	_, command.Names = c.message("name." + name)
	command.Description, command.Descriptions = c.message("command." + name)
	return command
}

func (c commandWords) option(kind discord.OptionType, name, about string) discord.Option {
	option := discord.Option{Type: kind, Name: name}
	_, option.Names = c.message("name." + name)
	option.Description, option.Descriptions = c.message("option." + about)
	return option
}

func (c commandWords) subcommand(name string, options ...discord.Option) discord.Option {
	option := c.option(discord.Subcommand, name, "server."+name)
	option.Options = options
	return option
}

func (c commandWords) choice(value, id string) discord.Choice {
	choice := discord.Choice{Value: value}
	choice.Name, choice.Names = c.message(id)
	return choice
}

func (c commandWords) setting(key, about string, values []string) discord.Option {
	option := c.option(discord.String, key, about)
	for _, value := range values {
		choice := discord.Choice{Value: value}
		choice.Name, choice.Names = c.each(func(l *words.Language) string { return valueName(c.Catalogue, l, key, value) })
		option.Choices = append(option.Choices, choice)
	}
	return option
}

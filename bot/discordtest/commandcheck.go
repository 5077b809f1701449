package discordtest

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

func (a App) checkAllows(c Command) *rejection {
	switch {
	case a.NoUserInstall && slices.Contains(c.IntegrationTypes, userInstall):
		return invalid("integration_types", "the app has no user install")
	case !a.Activities && c.isEntryPoint():
		return invalid("type", "the app has no Activity")
	case c.isEntryPoint() && c.Handler == 0:
		return invalid("handler", "an Entry Point command needs one")
	}
	return nil
}

func checkCommand(c Command) *rejection {
	if cmp.Or(c.Type, slashCommand) != slashCommand && !c.isEntryPoint() {
		return unsupported("type")
	}
	whole := CommandOption{Name: c.Name, Description: c.Description, Names: c.Names, Descriptions: c.Descriptions, Options: c.Options}
	if n := textLength(whole); n > maxCommandText {
		return invalid("", "has %d characters of names, descriptions and values, over %d", n, maxCommandText)
	}
	return cmp.Or(
		checkNaming(whole),
		checkKinds("contexts", c.Contexts, privateContext),
		checkKinds("integration_types", c.IntegrationTypes, userInstall),
		checkOptions(c.Options, 0),
	)
}

func textLength(o CommandOption) int {
	n := o.Names.longest(o.Name) + o.Descriptions.longest(o.Description)
	for _, choice := range o.Choices {
		n += choice.Names.longest(choice.Name) + length(choice.Value)
	}
	for _, child := range o.Options {
		n += textLength(child)
	}
	return n
}

func checkNaming(o CommandOption) *rejection {
	return cmp.Or(
		checkName(o.Name).under("name"), o.Names.check("name", checkName),
		checkPhrase(o.Description).under("description"), o.Descriptions.check("description", checkPhrase),
	)
}

func checkName(name string) *rejection {
	for _, r := range name {
		allowed := unicode.IsLetter(r) || unicode.IsNumber(r) || strings.ContainsRune("-_'", r)
		if !allowed || unicode.ToLower(r) != r {
			return invalid("", "%q may hold only lower-case letters, digits, -, _ and '", name)
		}
	}
	return checkLength("", name, 1, 32)
}

// checkPhrase checks a description, or the name of a choice.
func checkPhrase(text string) *rejection { return checkLength("", text, 1, 100) }

// checkKinds checks a list that, if given, holds distinct numbers up to last.
func checkKinds(field string, kinds []int, last int) *rejection {
	if kinds == nil {
		return nil
	}
	seen := set{}
	return cmp.Or(checkCount("", len(kinds), 1, last+1), checkEach(kinds, func(kind int) *rejection {
		if kind < 0 || kind > last {
			return invalid("", "must be between 0 and %d", last)
		}
		return seen.checkUnique("", strconv.Itoa(kind))
	})).under(field)
}

// checkOptions checks the options of a parent, whose type is 0 for a command.
func checkOptions(options []CommandOption, parent OptionType) *rejection {
	names, optionalSeen := set{}, false
	var siblings []naming
	for _, o := range options {
		siblings = append(siblings, naming{o.Name, o.Names})
	}
	return cmp.Or(checkCount("", len(options), 0, 25), checkEach(options, func(o CommandOption) *rejection {
		switch {
		case o.Type < Subcommand || o.Type > ChannelOption:
			return unsupported("type")
		case parent == Subcommand && o.nests(), parent == SubcommandGroup && o.Type != Subcommand:
			return invalid("type", "nesting goes group, subcommand, option")
		case o.nests() != options[0].nests():
			return invalid("type", "subcommands cannot stand beside other options")
		case o.Required && (optionalSeen || o.nests()):
			return invalid("required", "required options must come before optional ones, and cannot be subcommands")
		}
		optionalSeen = optionalSeen || !o.Required
		return cmp.Or(checkNaming(o), names.checkUnique("name", o.Name), naming{o.Name, o.Names}.checkDistinct(siblings), checkOption(o))
	})).under("options")
}

func checkOption(o CommandOption) *rejection {
	least, most := valueOr(o.MinValue, -maxInteger), valueOr(o.MaxValue, maxInteger)
	switch {
	case len(o.Options) > 0 && !o.nests():
		return invalid("options", "only subcommands and groups have options")
	case (len(o.Choices) > 0 || o.Autocomplete) && o.Type != StringOption && o.Type != IntegerOption:
		return invalid("choices", "only strings and integers have choices or autocomplete")
	case len(o.Choices) > 0 && o.Autocomplete:
		return invalid("autocomplete", "cannot go with choices")
	case len(o.ChannelTypes) > 0 && o.Type != ChannelOption:
		return invalid("channel_types", "only channels have them")
	case (o.MinValue != nil || o.MaxValue != nil) && o.Type != IntegerOption:
		return invalid("min_value", "only integers have a range")
	case least < -maxInteger || most > maxInteger || least > most:
		return invalid("min_value", "the range must run upwards, within ±(2^53-1)")
	case (o.MinLength != nil || o.MaxLength != nil) && o.Type != StringOption:
		return invalid("min_length", "only strings have a length")
	}
	longest := valueOr(o.MaxLength, maxStringLength)
	return cmp.Or(
		checkCount("max_length", longest, 1, maxStringLength),
		checkCount("min_length", valueOr(o.MinLength, 0), 0, longest),
		checkChoices(o.Choices, o.Type).under("choices"),
		checkOptions(o.Options, o.Type),
	)
}

func checkChoices(choices []Choice, kind OptionType) *rejection {
	return cmp.Or(checkCount("", len(choices), 0, 25), checkEach(choices, func(c Choice) *rejection {
		if _, isInteger := parseInteger(c.Value); c.Bare != (kind == IntegerOption) || c.Bare && !isInteger {
			return invalid("value", "must be of the option's type")
		}
		return cmp.Or(checkPhrase(c.Name).under("name"), c.Names.check("name", checkPhrase), checkLength("value", c.Value, 1, 100))
	}))
}

func parseInteger(text string) (int64, bool) {
	n, err := strconv.ParseInt(text, 10, 64)
	return n, err == nil && n >= -maxInteger && n <= maxInteger
}

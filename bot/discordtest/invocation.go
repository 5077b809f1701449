package discordtest

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// An Option is a value given to a command, as text: a user or a channel by its
// ID, a boolean as "true" or "false", a choice by its value or its name.
type Option struct {
	Name  string
	Value string
}

// Commands returns the commands that Discord would offer this user here.
func (c *Client) Commands() []Command {
	ch, installed := c.channel()
	return slices.DeleteFunc(c.server.Commands(), func(command Command) bool {
		reaches := installed || slices.Contains(command.IntegrationTypes, userInstall)
		return !reaches || command.isEntryPoint() || !slices.Contains(command.Contexts, ch.context()) || !c.permitted(command)
	})
}

func (c *Client) permitted(command Command) bool {
	needed := command.DefaultMemberPermissions
	if needed == nil || c.Place.Guild == 0 || c.IgnoreCommandPermissions || c.Permissions&Administrator != 0 {
		return true
	}
	return *needed != 0 && (everyone|c.Permissions)&*needed == *needed
}

// Command runs a slash command, such as "play" or "server timezone". It fails
// without troubling the bot if Discord's client would not have sent it.
func (c *Client) Command(ctx context.Context, command string, options ...Option) (Reply, error) {
	inv, err := c.invoke(command, options)
	if err != nil {
		return Reply{}, err
	}
	for _, o := range inv.accepts {
		if o.Required && !inv.has(o.Name) {
			return Reply{}, fmt.Errorf("/%s needs the option %q", command, o.Name)
		}
	}
	in := &interaction{kind: commandInteraction, command: command}
	err = c.interact(ctx, in, inv.wire(), nil)
	return in.reply, err
}

// Autocomplete returns what the bot suggests while the user types into the
// focused option, having filled in the others.
func (c *Client) Autocomplete(ctx context.Context, command, focused, typed string, others ...Option) ([]Choice, error) {
	inv, err := c.invoke(command, others)
	if err != nil {
		return nil, err
	}
	o, ok := findOption(inv.accepts, focused)
	if !ok || !o.Autocomplete || inv.has(focused) {
		return nil, fmt.Errorf("/%s has no option %q to autocomplete", command, focused)
	}
	// What is half typed arrives as a string, whatever the option's type.
	inv.given = append(inv.given, wireOption{Name: focused, Type: o.Type, Value: encode(typed), Focused: true})
	in := &interaction{kind: autocompleteInteraction, focused: o.Type}
	if err := c.interact(ctx, in, inv.wire(), nil); err != nil {
		return nil, err
	}
	for i, choice := range in.choices {
		in.choices[i].Name = visible(choice.Name)
	}
	return in.choices, nil
}

// An invocation is a command as the user has filled it in so far.
type invocation struct {
	command  Command
	path     []CommandOption // the group and subcommand, if any
	accepts  []CommandOption
	given    []wireOption
	resolved wireResolved
}

func (inv *invocation) has(name string) bool {
	return slices.ContainsFunc(inv.given, func(o wireOption) bool { return o.Name == name })
}

func (inv *invocation) wire() wireData {
	options := inv.given
	for _, step := range slices.Backward(inv.path) {
		options = []wireOption{{Name: step.Name, Type: step.Type, Options: options}}
	}
	return wireData{ID: inv.command.ID, Name: inv.command.Name, Type: slashCommand, Options: options, Resolved: inv.resolved}
}

func findOption(options []CommandOption, name string) (CommandOption, bool) {
	if i := slices.IndexFunc(options, func(o CommandOption) bool { return o.Name == name }); i >= 0 {
		return options[i], true
	}
	return CommandOption{}, false
}

func (c *Client) invoke(command string, options []Option) (*invocation, error) {
	words, offered := strings.Split(command, " "), c.Commands()
	i := slices.IndexFunc(offered, func(offer Command) bool { return offer.Name == words[0] })
	if i < 0 {
		return nil, fmt.Errorf("/%s is not offered to this user here", words[0])
	}
	inv := &invocation{command: offered[i], accepts: offered[i].Options, given: []wireOption{}}
	for _, word := range words[1:] {
		step, ok := findOption(inv.accepts, word)
		if !ok || !step.nests() {
			return nil, fmt.Errorf("/%s has no subcommand %q", words[0], word)
		}
		inv.path, inv.accepts = append(inv.path, step), step.Options
	}
	if slices.ContainsFunc(inv.accepts, CommandOption.nests) {
		return nil, fmt.Errorf("/%s needs a subcommand", command)
	}
	for _, option := range options {
		o, ok := findOption(inv.accepts, option.Name)
		if !ok || inv.has(o.Name) {
			return nil, fmt.Errorf("/%s has no option %q left to fill in", command, option.Name)
		}
		value, err := c.typed(o, strings.TrimSpace(option.Value), &inv.resolved)
		if err != nil {
			return nil, fmt.Errorf("the option %q of /%s %w", o.Name, command, err)
		}
		inv.given = append(inv.given, wireOption{Name: o.Name, Type: o.Type, Value: value})
	}
	return inv, nil
}

// typed checks the text of an option and returns its value as JSON.
func (c *Client) typed(o CommandOption, text string, resolved *wireResolved) ([]byte, error) {
	if len(o.Choices) > 0 {
		i := slices.IndexFunc(o.Choices, func(c Choice) bool { return c.Value == text || strings.EqualFold(visible(c.Name), text) })
		if i < 0 {
			return nil, fmt.Errorf("has no choice %q", text)
		}
		text = o.Choices[i].Value
	}
	switch o.Type {
	case StringOption:
		least, most := max(1, valueOr(o.MinLength, 0)), valueOr(o.MaxLength, maxStringLength)
		if n := length(text); n < least || n > most {
			return nil, fmt.Errorf("takes %d to %d characters", least, most)
		}
		return encode(text), nil
	case IntegerOption:
		least, most := valueOr(o.MinValue, -maxInteger), valueOr(o.MaxValue, maxInteger)
		n, ok := parseInteger(text)
		if !ok || float64(n) < least || float64(n) > most {
			return nil, fmt.Errorf("takes a whole number from %.0f to %.0f", least, most)
		}
		return encode(n), nil
	case BooleanOption:
		value, err := strconv.ParseBool(text)
		if err != nil {
			return nil, errors.New("takes true or false")
		}
		return encode(value), nil
	}
	id, _ := strconv.ParseUint(text, 10, 64)
	return encode(ID(id)), c.resolve(o, ID(id), resolved)
}

// resolve adds the user or channel that an option names to resolved.
func (c *Client) resolve(o CommandOption, id ID, resolved *wireResolved) error {
	c.server.mu.Lock()
	defer c.server.mu.Unlock()
	if resolved.Users == nil {
		*resolved = wireResolved{map[ID]*wireUser{}, map[ID]wireMember{}, map[ID]wireChannel{}}
	}
	if o.Type == ChannelOption {
		ch := c.server.world.channels[id]
		if ch == nil || ch.Guild != c.Place.Guild || len(o.ChannelTypes) > 0 && !slices.Contains(o.ChannelTypes, ch.kind) {
			return errors.New("takes a channel of this server")
		}
		resolved.Channels[id] = ch.wire()
		return nil
	}
	user, ok := c.server.world.users[id]
	if !ok {
		return errors.New("takes a user")
	}
	resolved.Users[id] = user.wire()
	if c.Place.Guild != 0 {
		resolved.Members[id] = c.server.world.guilds[c.Place.Guild].member(id, 0)
	}
	return nil
}

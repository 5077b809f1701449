package view

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"solitaire/bot/discord"
	"solitaire/bot/play"
	"solitaire/bot/words"
	"solitaire/bot/zones"
	"solitaire/storage"
)

// Setup is a server's settings as its admins see them.
type Setup struct {
	Server   storage.Server
	Bulletin storage.Bulletin
	Today    play.Day
	Now      time.Time
}

// Setup shows a server's settings.
func (v View) Setup(catalogue *words.Catalogue, s Setup) discord.Message {
	all := []string{bold(v.Say("server.title")), v.Say("server.zone", "zone", v.zone(s.Today.Zone, s.Now))}
	if next := s.Server.NextZone; next != "" && next != s.Today.Zone {
		all = append(all, v.Say("server.next_zone", "zone", v.zone(next, s.Now)))
	}
	boards := v.Say("server.boards_public")
	if s.Server.PrivateBoards {
		boards = v.Say("server.boards_private")
	}
	language := valueName(catalogue, v.Language, "language", cmp.Or(s.Server.Language, Automatic))
	return Text(lines(append(all,
		v.Say("server.next_deal", "time", fmt.Sprintf("<t:%d:f>", s.Today.Ends.Unix())),
		v.tableState(s.Bulletin), v.featured(s.Server), v.Say("settings.language", "value", language), boards)...))
}

// zone gives the time there too, so that a wrong choice is seen.
func (v View) zone(name string, now time.Time) string {
	local := now.In(zones.Load(name))
	return v.Say("server.zone_time", "zone", discord.Escape(zones.Label(cmp.Or(name, "UTC"))), "time", local.Format("15:04"), "date", v.Date(local))
}

// ZoneQuestion says that a typed zone is unknown, or asks which was meant.
func (v View) ZoneQuestion(typed string, candidates []string) discord.Message {
	if len(candidates) == 0 {
		return Text(v.Say("server.unknown_zone", "text", v.quote(typed)))
	}
	return Text(v.Say("server.which_zone", "text", v.quote(typed)))
}

// ZoneMenu offers zones, each with its time now.
func (v View) ZoneMenu(candidates []string, now time.Time) discord.Row {
	menu := &discord.Menu{ID: ZoneID, Placeholder: v.Say("menu.zone")}
	for _, zone := range candidates {
		menu.Options = append(menu.Options, discord.MenuOption{Value: zone, Label: zones.Label(zone), Description: now.In(zones.Load(zone)).Format("15:04")})
	}
	return discord.Row{Menu: menu}
}

func (v View) tableState(b storage.Bulletin) string {
	switch {
	case b.Channel != 0:
		return v.Say("server.table_on", "channel", channelMention(b.Channel), "time", clock(play.TableHour))
	case b.Refused != 0:
		return v.TableTrouble(b.Refused)
	}
	return v.Say("server.table_off", "recap", v.command("server recap"))
}

// TableTrouble tells an admin why the day's table has stopped.
func (v View) TableTrouble(channel storage.ID) string {
	return v.Say("server.table_refused", "channel", channelMention(channel), "recap", v.command("server recap"))
}

// CannotPost refuses a channel for the day's table.
func (v View) CannotPost(channel storage.ID) discord.Message {
	return Text(v.Say("server.cannot_post", "channel", channelMention(channel), "recap", v.command("server recap")))
}

// TableStarted confirms that today's table is up.
func (v View) TableStarted(channel storage.ID) discord.Message {
	return Text(v.Say("server.table_started", "channel", channelMention(channel), "time", clock(play.TableHour)))
}

func (v View) featured(server storage.Server) string {
	var names []string
	for _, rules := range play.Featured(server) {
		names = append(names, v.GameName(rules.Key))
	}
	return v.Say("server.featured", "games", strings.Join(names, " · "))
}

// Games lets an admin choose the featured dailies. Each value says whether it
// adds or removes, so that choosing it twice does no harm.
func (v View) Games(server storage.Server) discord.Message {
	menu := v.gameMenu(FeatureID, v.Say("menu.feature"))
	for i, option := range menu.Menu.Options {
		option.Description = v.Say("menu.add_game")
		if play.IsFeatured(server, option.Value) {
			option.Value, option.Label, option.Description = "-"+option.Value, "✓ "+option.Label, v.Say("menu.remove_game")
		}
		menu.Menu.Options[i] = option
	}
	return discord.Message{Content: lines(v.featured(server), small(v.Say("server.featured_note"))), Rows: []discord.Row{menu}}
}

// AskToRemove asks before a player's results leave a server.
func (v View) AskToRemove(player storage.Person) discord.Message {
	question := sentences(v.Say("server.ask_remove", "name", v.name(player)), v.Say("server.only_here"))
	return v.confirmation(question, v.Say("button.yes_remove"), ID(RemoveItID, Short(player.User)))
}

// Removed says whether a player had results to remove.
func (v View) Removed(player storage.Person, had bool) discord.Message {
	if had {
		return Text(v.Say("server.removed", "name", v.name(player)))
	}
	return Text(v.Say("server.nothing_to_remove", "name", v.name(player)))
}

// AskToReset asks before a server's stats are erased.
func (v View) AskToReset() discord.Message {
	return v.confirmation(sentences(v.Say("server.ask_reset"), v.Say("server.only_here")), v.Say("button.yes_reset"), ResetItID)
}

// Reset confirms that they are.
func (v View) Reset() discord.Message { return Text(v.Say("server.reset")) }

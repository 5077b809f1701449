package bot

import (
	"encoding/json"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"solitaire/bot/discordtest"
	"solitaire/bot/view"
	"solitaire/bot/words"
	"solitaire/engine"
)

func (p *person) speaking(locale string) *person {
	p.Locale = locale
	return p
}

func TestRepliesFollowThePlayersLanguage(t *testing.T) {
	w := newWorld(t)
	guild := w.AddGuild()
	w.SetLocale(guild, "fr")
	for locale, want := range map[string]string{
		"es-419": "0 jugadas", "es-ES": "0 jugadas", "pt-BR": "0 jogadas", "de": "0 Züge", "ru": "0 ходов", "en-US": "0 moves", "ja": "0 moves",
	} {
		w.newcomer(guild).speaking(locale).run("play", "game:freecell", "deal:1").privately(false).sees(want)
	}
	p := w.newcomer(guild).speaking("de").run("move", "moves:d").sees("keine Partie")
	p.run("settings", "language:ru").sees("Язык: Русский").run("move", "moves:d").sees("нет партии")
	p.run("play", "game:freecell", "deal:1").run("move", "moves:шестёрка пик в ячейку").sees("1 ход")
	p.run("move", "moves:Karo-9 auf Pik-Ass").sees("Не получилось").at(w.DM(p.User)).run("help").sees("Пасьянс")
	p.run("settings").press("Как в Discord").sees("Sprache: Wie in Discord")
}

func TestWhatEveryoneReadsFollowsTheServersLanguage(t *testing.T) {
	w := newWorld(t)
	admin := w.admin(w.AddGuild()).speaking("de")
	w.SetLocale(admin.Place, "es-419")
	table := admin.run("server recap", "channel:"+admin.Place.Channel.String()).sees("Die heutige Tabelle").posts("Solitario del día")
	if len(table) != 1 {
		t.Fatalf("the posts are %+v", admin.posts(""))
	}
	p := w.newcomer(admin.Place).speaking("ru")
	card := p.run("challenge", "game:assembly").sees("desafía a todos").shown()
	board := p.run("together", "game:assembly").sees("tablero compartido").press("Robar").sees("robó").shown()
	p.pressOn(table[0], "Clasificación").sees("расклад дня")

	admin.run("server language", "language:pt-BR").sees("Sprache: Português (Brasil)")
	w.chores()
	admin.looksAt(table[0]).sees("Paciência do dia").on(board, "Robar").sees("mesa compartilhada")
	admin.pressThen(card, "Unirme").sees("Wettkampf").looksAt(card).sees("desafia todo mundo")
	admin.run("server language", "language:auto")
	w.SetLocale(admin.Place, "ja")
	admin.run("together").sees("shared board")

	// Outside a server, a board keeps the language that it was opened in.
	host := p.at(w.GroupDM()).speaking("fr").run("together", "game:assembly").sees("plateau partagé")
	admin.at(host.Place).speaking("de").on(host.shown(), "Tirer").sees("plateau partagé")
}

func TestTheCommandsAreRegisteredInEveryLanguage(t *testing.T) {
	w := newWorld(t)
	w.eventually("the commands are registered", func() bool { return len(w.Commands()) == len(Commands()) })
	for _, command := range w.Commands() {
		for _, l := range w.bot.catalogue.All()[1:] {
			for _, locale := range l.Locales() {
				name, about := l.Say("name."+command.Name), l.Say("command."+command.Name)
				if command.Descriptions[locale] != about || name != command.Name && command.Names[locale] != name {
					t.Errorf("/%s in %s is %q: %q", command.Name, locale, command.Names[locale], command.Descriptions[locale])
				}
			}
		}
	}
}

const pseudoLocale = "nl"

// pseudoCatalogue adds a language that is English with a Cyrillic letter for each Latin one.
func pseudoCatalogue() *words.Catalogue {
	english := must(os.ReadFile("words/languages/en.json"))
	var messages map[string]string
	check(json.Unmarshal(english, &messages))
	placeholderOrLetter := regexp.MustCompile(`\{\{\w+\}\}|[a-zA-Z]`)
	for id, text := range messages {
		messages[id] = placeholderOrLetter.ReplaceAllStringFunc(text, func(found string) string {
			if len(found) > 1 {
				return found
			}
			return string(rune(strings.ToLower(found)[0]) - 'a' + 'а')
		})
	}
	messages["language.locales"] = pseudoLocale
	return must(words.Load(fstest.MapFS{
		"languages/en.json": {Data: english}, "languages/" + pseudoLocale + ".json": {Data: must(json.Marshal(messages))},
	}))
}

// walk goes through the screens in the pseudo-language, and looks for English on each.
type walk struct {
	*person
	tried map[string]bool // the controls, by their kind and label
	kinds map[string]bool // the commands and the kinds of control
}

var (
	// untranslated is Discord's markup, time zones, and the name that English has for itself.
	untranslated = regexp.MustCompile(`<[/t@#][^>]*>|UTC|\w+/\w+[^·\n]*|English`)
	latinWord    = regexp.MustCompile(`[a-zA-Z]{2,}`)
	cardOrNumber = regexp.MustCompile(`.*[♠♣♥♦].*|\d+`)
)

func (k walk) read(texts ...string) {
	for _, text := range texts {
		if word := latinWord.FindString(untranslated.ReplaceAllString(text, "")); word != "" {
			k.w.t.Errorf("%q is not translated in %q", word, text)
		}
	}
}

func (k walk) look(m discordtest.Message) {
	k.read(append(labels(m), m.Content)...)
	for _, file := range m.Attachments {
		k.read(file.Description)
	}
	for _, menu := range m.Menus() {
		k.read(menu.Placeholder)
		for _, option := range menu.Options {
			k.read(option.Description)
		}
	}
}

func (k walk) isNew(id, label string) bool {
	kind, _ := view.ParseID(id)
	key := kind + " " + cardOrNumber.ReplaceAllString(label, "")
	isNew := !k.tried[key]
	k.tried[key], k.kinds[kind] = true, true
	return isNew
}

// explore comes back to a screen until it has tried every control there, and beyond.
func (k walk) explore(open func() *person) {
	for k.tryOne(open().shown()) {
		for k.tryOne(k.shown()) {
		}
	}
}

func (k walk) tryOne(m discordtest.Message) bool {
	k.look(m)
	ctx := k.w.t.Context()
	for _, button := range slices.Backward(m.Buttons()) {
		if !button.Disabled && k.isNew(button.CustomID, button.Label) {
			k.got(k.Press(ctx, m, button.CustomID))
			return true
		}
	}
	for _, menu := range m.Menus() {
		for _, option := range menu.Options {
			// Dealing the other games is slow, and says nothing new.
			_, isGame := engine.FindRules(option.Value)
			if kind, _ := view.ParseID(menu.CustomID); isGame && kind == view.DailyID && option.Value != "assembly" {
				continue
			}
			if k.isNew(menu.CustomID, option.Label) {
				k.got(k.Select(ctx, m, menu.CustomID, option.Value))
				return true
			}
		}
	}
	return false
}

func (k walk) command(name string, options ...string) {
	k.kinds[name] = true
	k.explore(func() *person { return k.run(name, options...) })
}

func TestAPseudoLanguageShowsNoEnglish(t *testing.T) {
	w := newWorld(t, func(c *Config) { c.Catalogue = pseudoCatalogue() })
	guild, pseudo := w.AddGuild(), w.bot.catalogue.For(pseudoLocale)
	w.SetLocale(guild, pseudoLocale)
	newcomer := func(name string) *person {
		return (&person{Client: w.Client(w.NewUser(name), guild), w: w}).speaking(pseudoLocale)
	}
	k, rival := walk{newcomer("一"), map[string]bool{}, map[string]bool{}}, newcomer("二")
	k.Permissions = discordtest.ManageGuild
	// The walk must not choose English.
	k.isNew(view.SettingID, "English")
	win := func(p *person) *person {
		_, line := winOf(engine.Assembly(), p.game().Deal)
		return p.run("move", "moves:"+engine.Notation(line))
	}

	k.command("server recap", "channel:"+guild.Channel.String())
	k.command("play", "game:assembly", "deal:1")
	k.command("move", "moves:7-9")
	k.command("move", "moves:三")
	k.command("together", "game:assembly")
	finished := win(k.run("daily", "game:assembly")).shown()
	k.command("review")
	k.explore(func() *person { return k.looksAt(finished) })
	card := k.run("challenge", "game:assembly").shown()
	k.kinds["challenge"] = true
	for _, p := range []*person{k.person, rival} {
		k.isNew(view.JoinID, "")
		k.look(win(p.pressThen(card, pseudo.Say("button.join"))).shown())
	}
	k.explore(func() *person { return k.looksAt(card) })
	w.advance(24 * time.Hour)
	w.chores()
	for _, post := range k.posts("") {
		k.explore(func() *person { return k.looksAt(post) })
	}
	for _, name := range []string{"stats", "leaderboard", "help", "server settings", "server games"} {
		k.command(name)
	}
	k.command("daily", "game:assembly")
	for command, option := range map[string]string{"move": "moves", "daily": "date"} {
		for _, choice := range must(k.Autocomplete(t.Context(), command, option, "")) {
			k.read(choice.Name)
		}
	}
	k.command("settings")
	k.command("server timezone", "zone:Portugal")
	k.command("server language", "language:"+pseudoLocale)
	k.command("server boards", "private:true")
	k.command("server recap-off")
	k.command("server remove", "player:"+rival.User.ID.String())
	k.command("server reset")
	k.command("privacy")
	for _, m := range k.Messages() {
		k.look(m)
	}

	for _, routes := range []map[string]route{w.bot.commands, w.bot.components} {
		for name := range routes {
			if !k.kinds[name] {
				t.Errorf("the walk never came to %q", name)
			}
		}
	}
}

func TestABoardSaysOnlyWhatAppliesAndSaysItOnce(t *testing.T) {
	w := newWorld(t)
	p := w.newcomer(w.AddGuild())
	for _, style := range []string{"text", "words"} {
		p.run("settings", "board:"+style).run("play", "game:freecell", "deal:1").sees("on top").doesNotSee("waste").doesNotSee("star ")
	}
	p.run("play", "game:klondike", "deal:1").sees("the waste's last card").run("move", "moves:d d").sees("Played 2 moves. Drew ")
	p.run("together", "game:klondike").press("Draw").sees(p.name() + " drew ").doesNotSee("Drew")
}

package view

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"unicode/utf8"

	"solitaire/bot/discord"
	"solitaire/bot/play"
	"solitaire/bot/words"
	"solitaire/engine"
	"solitaire/render"
	"solitaire/storage"
)

var tallestGames = sync.OnceValue(func() (games []*engine.Game) {
	for _, rules := range engine.Games() {
		games = append(games, tallest(rules))
	}
	return games
})

// limited is a text of a message, with the most that Discord allows it.
type limited struct {
	text string
	most int
}

func textsOf(m discord.Message) []limited {
	const label, option, placeholder = 80, 100, 150
	all := []limited{{m.Content, maxContent}}
	if m.File != nil {
		all = append(all, limited{m.File.Description, maxAltText}, limited{m.Fallback(), maxContent})
	}
	for _, r := range m.Rows {
		for _, button := range r.Buttons {
			all = append(all, limited{button.Label, label})
		}
		if r.Menu != nil {
			all = append(all, limited{r.Menu.Placeholder, placeholder})
			for _, o := range r.Menu.Options {
				all = append(all, limited{o.Label, option}, limited{o.Description, option})
			}
		}
	}
	return all
}

// With -v this prints the screens, for a translator to read.
func TestEveryScreenAtItsFullestIsWithinDiscordsLimits(t *testing.T) {
	pictures := render.New()
	for _, l := range words.Builtin().All() {
		t.Run(l.Code, func(t *testing.T) {
			for _, style := range []storage.BoardStyle{storage.Picture, storage.Symbols, storage.Words} {
				v := New(l, storage.Settings{Board: style}, pictures, longMention)
				screensOf := fullestScreens
				if style == storage.Picture {
					screensOf = longestDescriptions
				}
				all := screensOf(v, tallestGames())
				for _, name := range slices.Sorted(maps.Keys(all)) {
					if testing.Verbose() && style == storage.Words {
						t.Log(name + "\n" + all[name].Content)
					}
					for _, part := range textsOf(all[name]) {
						if length := discord.Length(part.text); length > part.most || strings.Contains(part.text, "{{") {
							t.Errorf("%s %s has a gap, or %d characters for %d:\n%s", name, style, length, part.most, part.text)
						}
					}
				}
			}
		})
	}
}

func TestABoardsFirstRowFitsAPhone(t *testing.T) {
	const mostLetters = 26
	for _, l := range words.Builtin().All() {
		for _, game := range tallestGames() {
			var labels string
			for _, button := range controlsOf(New(l, storage.Settings{}, nil, nil), game)[0].Buttons {
				labels += button.Label
			}
			if utf8.RuneCountInString(labels) > mostLetters {
				t.Errorf("%s %s: %q would wrap", l.Code, game.Rules.Key, labels)
			}
		}
	}
}

func TestNoPictureClipsOrLacksAGlyph(t *testing.T) {
	pictures := render.New()
	for _, l := range words.Builtin().All() {
		v, record := New(l, storage.Settings{}, pictures, longMention), fullRecord()
		for i, game := range tallestGames() {
			won := v.screenOf(Board{Outcome: play.Outcome{Game: gameOf(game, storage.DailyAttempt, storage.Won)}})
			won.cards = wonBoard(game.Rules)
			assisted := won.scene()
			won.game.Assisted = false
			solved := render.Scene{Board: won.cards, Banner: v.Say("picture.solved"), Title: v.GameName(game.Rules.Key)}
			last, _ := game.LastChoice()
			review := render.Review{
				Words: v.label, Scene: &render.Scene{Board: game.Board(), Hint: &last, Mistake: &last},
				Points: []render.Point{{Verdict: render.Winnable}, {Move: 1}, {Move: 2, Verdict: render.Unwinnable}},
			}
			chart := review
			chart.Scene = nil
			for _, picture := range []render.Picture{
				render.Help{Rules: game.Rules, Words: v.label}, won.scene(), assisted, solved, review, chart,
				v.statsCard(record, record.Games[i], v.Say("stats.in_server")), v.statsCard(record, record.Games[i], v.Say("stats.in_dms")),
			} {
				if err := pictures.Check(picture); err != nil {
					t.Errorf("%s %s %T: %v", l.Code, game.Rules.Key, picture, err)
				}
			}
		}
	}
}

func wonBoard(rules engine.Rules) engine.Board {
	board := engine.Board{Rules: rules}
	for c := engine.NewCard(engine.Ace, engine.Clubs); c < engine.CardLimit; c++ {
		board.Foundations[c.Suit()] = append(board.Foundations[c.Suit()], c)
	}
	return board
}

// Red and black may be named, since they are the rules of some games.
func TestWordsModeNeedsNoEyes(t *testing.T) {
	visual := regexp.MustCompile(`(?i)[♠♣♥♦→⏩]|\b(arrows?|green|blue|grey|bright|picture's)\b|flecha|\bseta\b|flèche|pfeil|стрелк`)
	for _, l := range words.Builtin().All() {
		v := New(l, storage.Settings{Board: storage.Words}, nil, longMention)
		all := fullestScreens(v, tallestGames())
		for _, game := range tallestGames() {
			suggestions := v.Suggestions(words.Reader{l}.Complete(game, ""))
			if len(suggestions) == 0 {
				t.Errorf("%s %s: nothing is suggested", l.Code, game.Rules.Key)
			}
			for _, choice := range suggestions {
				all["suggestion "+choice.Value] = Text(choice.Name)
			}
		}
		for name, m := range all {
			for _, part := range textsOf(m) {
				if found := visual.FindString(part.text); found != "" || m.File != nil {
					t.Errorf("%s %s has a picture or %q:\n%s", l.Code, name, found, part.text)
				}
			}
		}
	}
}

func TestADateTypesBackAsItIsWrittenOrSaid(t *testing.T) {
	catalogue, today := words.Builtin(), storage.DateOf(monday)
	read := func(l *words.Language, text string, want storage.Date) {
		if got, ok := New(l, storage.Settings{}, nil, nil).ReadDate(text, today); !ok || got != want {
			t.Errorf("%s: %q is %v, want %v", l.Code, text, got, want)
		}
	}
	for _, l := range catalogue.All() {
		for date := today; date > today-365; date -= 73 {
			read(l, l.Date(date.UTC()), date)
		}
	}
	for code, text := range map[string]string{"es": "8 de octubre", "pt-BR": "8 de outubro", "fr": "8 octobre", "de": "8. Oktober", "ru": "8 октября"} {
		read(catalogue.For(code), text, today-24)
	}
}

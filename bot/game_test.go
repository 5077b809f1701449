package bot

import (
	"bytes"
	"context"
	"fmt"
	"image/png"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"solitaire/bot/discordtest"
	"solitaire/bot/view"
	"solitaire/engine"
)

// The known lines include take-backs, which are in the menu.
func TestEveryGameIsWonByButtons(t *testing.T) {
	w, voice := newWorld(t), english()
	p := w.newcomer(w.AddGuild())
	for _, rules := range engine.Games() {
		deal := map[string]int{"streets": 99}[rules.Key]
		for deal == 0 || knownWin(rules.Key, deal) == "" {
			deal++
		}
		p.run("play", "game:"+rules.Key, fmt.Sprint("deal:", deal)).privately(false).sees(voice.GameName(rules.Key), voice.Summary(rules))
		id, game := p.shown().ID, engine.NewGame(rules, engine.NumberedDeck(deal))
		size := must(png.DecodeConfig(bytes.NewReader(p.shown().Attachments[0].Data)))
		for _, move := range must(engine.ParseMoves(knownWin(rules.Key, deal))) {
			// The buttons offer only the first empty pile, so the others are typed.
			position := game.Position()
			offered := slices.ContainsFunc(position.Choices(), func(c engine.Choice) bool { return c.Move == move })
			check(game.Play(move))
			w.advance(time.Second)
			if !offered {
				id = p.run("move", "moves:"+move.String()).shown().ID
				continue
			}
			m := p.press(voice.Move(position.Describe(move))).shown()
			if !p.Updated || m.ID != id || len(m.Attachments) != 1 || m.Attachments[0].Description == "" {
				t.Fatalf("after %s: %+v", move, m)
			}
			if now := must(png.DecodeConfig(bytes.NewReader(m.Attachments[0].Data))); now.Width != size.Width || now.Height != size.Height {
				t.Fatal("the picture changed its size")
			}
		}
		moves := len(game.Moves())
		p.sees(fmt.Sprintf("You won** in %d moves and %s", moves, voice.Duration(time.Duration(moves-1)*time.Second)))
		p.press("New deal").sees("0 moves").doesNotSee(voice.Summary(rules))
	}
	p.run("stats").sees("Streets and Alleys: 1 played · 1 won (100%)", "**Assembly**: 1 played · 1 won")
}

func TestTheTextTellsWhatHappened(t *testing.T) {
	w := newWorld(t)
	p := w.newcomer(w.AddGuild())
	p.run("play", "deal:4").run("move", "moves:AD-h 6H-2 2H-4 8S-1").sees("Played 4 moves", "4 moves")
	p.press("7♥ → 8♠").sees("Played 7♥ → 8♠.").press("Undo").sees("Undone: 7♥ → 8♠.", "4 moves")
	p.press("Undo", "Redo", "Redo").sees("Played 7♥ → 8♠.", "5 moves")
	p.run("play", "game:assembly", "deal:5").press("Draw").sees("Drew ").press("Undo").sees("Having seen the card", "· assisted").press("Draw")
	p.run("move", "moves:d 9H-1 8S-1 d d 2S-2 d d 5C-2").sees("Home: ")
}

func TestARunCrossesInOnePressAndOneUndo(t *testing.T) {
	w := newWorld(t)
	p := w.newcomer(w.AddGuild()).run("play", "deal:7")
	for _, move := range strings.Fields(knownWin("streets", 7)) {
		before := p.run("move", "moves:"+move).shown()
		for _, label := range labels(before) {
			if run, _, isMove := strings.Cut(label, " → "); isMove && strings.Count(run, " ") == 1 {
				headline, _, _ := strings.Cut(before.Content, "\n")
				p.press(label).sees(run).doesNotSee(headline).press("Undo").sees(headline)
				return
			}
		}
	}
	t.Fatal("no run was offered")
}

func TestTypedMoves(t *testing.T) {
	w := newWorld(t)
	p := w.newcomer(w.AddGuild())
	p.run("move", "moves:d").privately(true).sees("no game here", "</play:")
	p.run("play", "game:assembly", "deal:1")
	p.run("move", "moves:d d @everyone`**").privately(true).sees("nothing was played").doesNotSee("@everyone").doesNotSee("`**")
	p.run("move", "moves:d jd").privately(true).sees("Where should J♦ go?")
	p.run("move", "moves:JD-2").privately(true).sees("`JD-2`", "J♦ cannot go on 2♦. It needs a queen")
	p.run("move", "moves:d, draw 7♥→9♥ d").privately(false).sees("2 moves", "stopped at move 3, `7H-9H`", "It needs an 8")

	// Typing every card's way home, as from a solver that has no automatic play, wins too.
	game := engine.NewGame(engine.Streets(), engine.NumberedDeck(4))
	var verbose []engine.Move
	for _, move := range must(engine.ParseMoves(knownWin("streets", 4))) {
		check(game.Play(move))
		for _, step := range game.Last() {
			verbose = append(verbose, step.Move())
		}
	}
	p.run("play", "deal:4").run("move", "moves:"+engine.Notation(verbose)).sees(fmt.Sprintf("You won** in %d moves", len(game.Moves())))
	p.run("move", "moves:d").privately(true).sees("game is over")
	p.run("play", "deal:19").run("move", "moves:3-7 as-h").doesNotSee("stopped")
}

func TestMoveAutocompleteNeverLooksPastADraw(t *testing.T) {
	w := newWorld(t)
	p := w.newcomer(w.AddGuild()).run("play", "game:assembly", "deal:2")
	for typed, want := range map[string]string{
		"":            "d|d+|QD-3|QC-3",
		"q♣":          "QC-3",
		"2 → ":        "QC-3",
		"qc-3":        "QC-3|QC-3 d|QC-3 d+|QC-3 QC-2",
		"qc-3 d":      "QC-3 d",
		"qc-3 d 4":    "",
		"qc-3 d 9s-1": "QC-3 d 9S-1", // legal or not, saying so would give the card away
		"3c-1 d":      "",
	} {
		var values []string
		for _, choice := range must(p.Autocomplete(t.Context(), "move", "moves", typed)) {
			values = append(values, choice.Value)
		}
		if got := strings.Join(values, "|"); got != want {
			t.Errorf("%q suggests %q, want %q", typed, got, want)
		}
	}
	p.run("play", "game:assembly").sees("0 moves")
}

func TestMovesAreNotThrownAwayUnasked(t *testing.T) {
	w := newWorld(t)
	p := w.newcomer(w.AddGuild())
	p.run("play", "deal:7").press("New deal").doesNotSee("deal 7 ").run("play", "deal:4").sees("deal 4 ").press("A♦ → home")
	p.press("New deal").sees("count as a loss").press("Keep playing").sees("deal 4 ", "1 move")
	p.press("Restart").sees("1 move").press("Keep playing").sees("1 move")
	p.run("play", "deal:4").doesNotSee("Leave this game").run("play", "difficulty:hard").sees("Leave this game")
	p.run("play", "deal:7").sees("deal 4 ", "Leave this game for deal 7").press("Keep playing", "Restart", "Yes, restart").sees("0 moves")
	p.run("play", "deal:7").press("Yes, new deal").sees("deal 7 ", "0 moves")
	p.run("stats").sees("1 played · 0 won")
}

func TestOneGameForEachGameAndPlace(t *testing.T) {
	w := newWorld(t)
	guild := w.AddGuild()
	p := w.newcomer(guild)
	places := []discordtest.Place{guild, w.AddGuild(), w.AddForeignGuild(), w.DM(p.User), w.GroupDM()}
	for i, place := range places {
		p.at(place).run("play", fmt.Sprint("deal:", 10+i)).run("play", "game:assembly", fmt.Sprint("deal:", 20+i)).press("Draw")
	}
	places[0] = w.AddChannel(guild)
	for i, place := range places {
		p.at(place).run("move", "moves:d").sees(fmt.Sprint("deal ", 20+i), "2 moves").run("play", "game:streets").sees(fmt.Sprint("deal ", 10+i))
	}
	p.run("stats").sees("Assembly: 1 played")
	p.at(places[3]).run("stats").sees("Record in DMs", "Assembly: 2 played")
}

func TestAPrivateGameNeverShowsInPublic(t *testing.T) {
	w := newWorld(t)
	p := w.newcomer(w.AddGuild())
	public := p.run("play", "game:assembly", "deal:1").shown()
	p.run("play", "game:assembly", "private:true").privately(true).press("Draw").run("move", "moves:d").privately(true)
	p.run("play", "game:assembly").privately(true).pressOn(public, "Draw").privately(true).sees("2 moves")
	p.press("New deal", "Yes, new deal").run("move", "moves:d").privately(true)
	p.run("play", "game:assembly", "deal:5", "private:false").privately(true).press("Keep playing").run("move", "moves:d").privately(true)
	if seen := w.newcomer(p.Place).Messages(); len(seen) != 1 || seen[0].Content != public.Content {
		t.Errorf("others see %+v", seen)
	}
	p.run("play", "game:assembly", "private:false").privately(false)
}

func TestButtonsNeverExpireAndActOnce(t *testing.T) {
	w := newWorld(t)
	p := w.newcomer(w.AddGuild())
	old := p.run("play", "game:assembly", "deal:1").shown()
	w.advance(7 * 24 * time.Hour)
	w.restart()

	var taps sync.WaitGroup
	for range 10 {
		taps.Go(func() { p.at(p.Place).pressOn(old, "Draw").sees("1 move") })
	}
	taps.Wait()
	w.DuplicateNext()
	typed := p.run("move", "moves:d").sees("2 moves").Interaction
	if p.pressOn(old, "Draw").sees("2 moves", "out of date"); !p.Updated || p.shown().ID != old.ID {
		t.Error("the old message was not brought up to date")
	}

	w.restart()
	ctx, cancel := context.WithTimeout(t.Context(), 10*time.Second)
	defer cancel()
	check(w.Redeliver(ctx, typed))
	p.run("play", "game:assembly").sees("2 moves")
}

func TestButtonsFromBeforeARestoreAreStale(t *testing.T) {
	w := newWorld(t)
	p := w.newcomer(w.AddGuild()).run("play", "game:assembly", "deal:2")
	w.stop()
	backup := must(os.ReadFile(w.path))
	w.start()
	lost := p.press("Draw").shown()
	w.stop()
	check(os.WriteFile(w.path, backup, 0o600))
	w.start()
	p.run("move", "moves:QC-3").pressOn(lost, "Draw").sees("1 move", "Q♣ → K♣")
}

func TestOtherPeoplesAndForgedPresses(t *testing.T) {
	w := newWorld(t)
	guild := w.AddGuild()
	owner, other := w.newcomer(guild), w.newcomer(guild)
	board := owner.run("play", "game:assembly", "deal:1").shown()
	other.pressOn(board, "Draw").privately(true).sees(owner.name()).press("Play Assembly").privately(false).sees(other.name())

	draw, _ := board.Button("Draw")
	mine := other.run("privacy").shown()
	for _, id := range []string{
		strings.Replace(draw.CustomID, view.Short(owner.id()), view.Short(other.id()), 1),
		draw.CustomID + "ff", draw.CustomID[:20], "b", "nonsense", "play:poker", "page:1", "share:streets:zzzzzzzzzz",
		view.ResetItID, view.ID(view.RemoveItID, view.Short(owner.id())),
	} {
		other.got(other.Press(t.Context(), mine, id)).privately(true).doesNotSee("went wrong").doesNotSee(owner.name())
	}
	other.got(other.Press(t.Context(), board, view.CancelID)).privately(true)
	owner.pressOn(board, "Draw").sees("1 move")
}

func TestADeadEndSaysSo(t *testing.T) {
	w := newWorld(t)
	p := w.newcomer(w.AddGuild())
	p.run("play", "deal:25").sees("No moves are left.", "New deal").doesNotSee("Pick a move")
	p.run("play", "deal:23").run("move", "moves:6C-5").sees("No moves are left.", "Undo").press("Undo").doesNotSee("No moves")
	p.run("play", "deal:18").press("Yes, new deal").doesNotSee("dead").press("A♣ → home").sees("This game is dead")
	p.run("play", "deal:31").press("Yes, new deal").run("move", "moves:6c-6 jc-3").sees("This game is dead").doesNotSee("way back")
	p.run("play", "game:assembly", "deal:1").run("move", "moves:"+strings.Repeat("d ", 48)).doesNotSee("dead")
	if draw, _ := p.shown().Button("Draw"); !draw.Disabled {
		t.Error("Draw is on offer with an empty stock")
	}
}

func TestARefusedPictureBecomesText(t *testing.T) {
	w := newWorld(t)
	p := w.newcomer(w.AddGuild()).run("play", "game:assembly", "deal:1")
	w.SetFault(func(discordtest.Request) discordtest.Fault { return discordtest.Fault{DenyAttachments: true} })
	if p.press("Draw").sees("Waste: 5♦", " J♦  2♦  9♥  J♣\n[1] [2] [3] [4]"); len(p.shown().Attachments) > 0 {
		t.Error("the old picture stayed")
	}
	p.run("help", "game:assembly").sees("Playing here").run("stats").sees("1 played")
}

func TestTheNextPressShowsAMoveWhoseAnswerWasLost(t *testing.T) {
	w := newWorld(t)
	p := w.newcomer(w.AddGuild()).run("play", "game:assembly", "deal:1")
	w.SetFault(func(discordtest.Request) discordtest.Fault { return discordtest.Fault{Drop: true} })
	draw, _ := p.shown().Button("Draw")
	if _, err := p.Press(t.Context(), p.shown(), draw.CustomID); err == nil {
		t.Fatal("the answer got through")
	}
	w.SetFault(nil)
	p.press("Draw").sees("1 move", "Drew 5♦")
}

// The stand-in refuses any message that breaks one of Discord's limits.
func TestRandomPressesAlwaysGetAProperBoard(t *testing.T) {
	w, random := newWorld(t), rand.New(rand.NewPCG(5, 6))
	p := w.newcomer(w.AddGuild())
	for i, style := range []string{"picture", "text", "words", "words"} {
		game, deal := []string{"streets", "assembly"}[i/3], []int{7, 8, 9, 4}[i]
		line := strings.Fields(knownWin(game, deal))
		p = w.newcomer(p.Place).run("settings", "board:"+style).run("play", "game:"+game, fmt.Sprint("deal:", deal))
		p.run("move", "moves:"+strings.Join(line[:len(line)-12], " "))
		for range 60 {
			options := slices.DeleteFunc(labels(p.shown()), func(label string) bool {
				button, _ := p.shown().Button(label)
				return button.Disabled || strings.HasPrefix(label, "Yes") || label == "Hint" || strings.Contains(button.CustomID, "review") || label == "Try this deal"
			})
			if p.press(options[random.IntN(len(options))]); !p.Updated {
				t.Fatalf("a press was answered with: %s", p.shown().Content)
			}
		}
	}
}

func TestALateAnswerIsAsPrivateAsItsGame(t *testing.T) {
	w := newWorld(t, func(c *Config) { c.Discord.Timing.Defer = 300 * time.Millisecond })
	p := w.newcomer(w.AddGuild())
	late := func(private bool, command string, options ...string) {
		t.Helper()
		endTurn := must(w.bot.games.TakeTurn(t.Context(), p.id()))
		go func() {
			defer endTurn()
			_, _ = p.WaitFor(t.Context(), func(m discordtest.Message) bool { return m.Thinking })
		}()
		if !p.run(command, options...).privately(private).sees("Assembly").Deferred {
			t.Errorf("/%s was not deferred", command)
		}
	}
	late(true, "daily", "game:assembly")
	late(true, "move", "moves:d")
	late(true, "play", "game:assembly", "private:true")
	if seen := w.newcomer(p.Place).Messages(); len(seen) > 0 {
		t.Errorf("others see %+v", seen)
	}
	late(false, "play", "game:assembly", "private:false")
}

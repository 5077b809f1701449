package bot

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"solitaire/bot/discordtest"
	"solitaire/engine"
	"solitaire/storage"
)

// everything is all that a client is sent of a message, but the revision in its ids.
func everything(m discordtest.Message) string {
	var all strings.Builder
	all.WriteString(m.Content)
	for _, row := range m.Rows {
		fmt.Fprintln(&all, row.Buttons, row.Menu)
	}
	for _, file := range m.Attachments {
		fmt.Fprintln(&all, file.Description, string(file.Data))
	}
	return all.String()
}

var revisions = regexp.MustCompile(`(b(?::\w+){4}):\w+|"revision": \d+`)

// answers gathers what a player can learn of their game without changing it.
func (p *person) answers(unseen engine.CardSet) (all []string) {
	note := func(text string) { all = append(all, revisions.ReplaceAllString(text, "$1")) }
	for _, style := range []string{"words", "text", "picture"} {
		note(everything(p.run("settings", "board:"+style).run("play").shown()))
	}
	for _, typed := range []string{"", "d ", "d+ ", "d d 1", "w-", "k"} {
		note(fmt.Sprint(must(p.Autocomplete(p.w.t.Context(), "move", "moves", typed))))
	}
	for card := engine.NewCard(engine.Ace, engine.Clubs); card < engine.CardLimit; card += 5 {
		if unseen.Has(card) {
			note(p.run("move", "moves:"+card.Code()+"-h").reads())
			note(p.run("move", "moves:1-"+card.Code()).reads())
		}
	}
	note(everything(p.run("privacy").press("Export my data").shown()))
	return all
}

func TestShufflingTheUnseenCardsChangesNoAnswer(t *testing.T) {
	w, random := newWorld(t), rand.New(rand.NewPCG(11, 12))
	for _, rules := range engine.Games() {
		if !rules.HidesCards() {
			continue
		}
		p := w.newcomer(w.AddGuild()).run("play", "game:"+rules.Key)
		_, line := winOf(rules, p.game().Deal)
		for _, moves := range [][]engine.Move{line[:3], line[3:20]} {
			record := p.run("move", "moves:"+engine.Notation(moves)).game()
			game := must(engine.RestoreGame(rules, must(engine.DecodeDeck(record.Cards)), record.History))
			position := game.Position()
			before := p.answers(position.Unseen())

			record.Cards = game.Deck.Reshuffled(position.Unseen(), random).Bytes()
			if bytes.Equal(record.Cards, game.Deck.Bytes()) {
				t.Fatal("no card changed its place")
			}
			check(w.store.Save(t.Context(), storage.Change{Games: []*storage.Game{record}}))
			for i, after := range p.answers(position.Unseen()) {
				if after != before[i] {
					t.Fatalf("%s: answer %d was\n%.900s\nand is\n%.900s", rules.Key, i, before[i], after)
				}
			}
			record.Cards = game.Deck.Bytes()
			check(w.store.Save(t.Context(), storage.Change{Games: []*storage.Game{record}}))
		}
	}
}

var namesACard = regexp.MustCompile(`[♣♦♥♠]|of (clubs|diamonds|hearts|spades)|\b[2-9TJQKA][CDHS]\b|"(cards|solution|deal)"|deal \d`)

func TestNoDealInPlayForRankReachesAnOnlooker(t *testing.T) {
	w := newWorld(t)
	admin := w.guildWithTable()
	p, spy := w.newcomer(admin.Place), w.newcomer(admin.Place)
	card := spy.run("challenge").shown()
	var theirs []discordtest.Message
	for _, begin := range []func(){func() { p.run("daily") }, func() { p.pressThen(card, "Join") }} {
		begin()
		theirs = append(theirs, p.shown(), p.run("play").shown(), p.typeWin().shown(), p.press("Review").shown(), p.press("Par line").shown())
		p.press("Replay").privately(true)
	}
	p.pressOn(theirs[2], "Share")
	w.chores()

	spy.run("leaderboard").run("stats", "player:"+p.User.ID.String()).run("review").run("daily", "date:2027-03-09").pressThen(card, "Standings")
	own := spy.run("privacy").shown()
	spy.press("Export my data")
	// Ids are no secret, so the spy tries those of the private messages too.
	for _, m := range theirs {
		for _, button := range m.Buttons() {
			if !strings.HasPrefix(button.CustomID, "daily") {
				spy.got(spy.Press(t.Context(), own, button.CustomID))
			}
		}
	}
	for _, m := range spy.Messages() {
		m.Attachments = slices.DeleteFunc(slices.Clone(m.Attachments), func(a discordtest.Attachment) bool { return a.Filename == "stats.png" })
		if found := namesACard.FindString(everything(m)); found != "" || len(m.Attachments) > 0 && m.Attachments[0].Filename != "solitaire-data.json" {
			t.Errorf("the onlooker sees %q in:\n%.600s", found, everything(m))
		}
	}
}

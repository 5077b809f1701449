package main

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"solitaire/bot/discordtest"
	"solitaire/bot/play"
	"solitaire/bot/view"
	"solitaire/engine"
	"solitaire/engine/solver"
)

func playing(rules engine.Rules) func(*player) bool {
	return func(p *player) bool { return p.game == rules.Key }
}

func firstOf(n int) func(*player) bool { return func(p *player) bool { return p.number%n == 0 } }

func wandering(presses int) []call { return slices.Repeat([]call{(*player).wander}, presses) }

// byNumber leaves the player's game for an untried deal, without touching the stock.
func byNumber() []call {
	return []call{func(p *player) (discordtest.Reply, error) {
		return p.play(fmt.Sprint("deal:", 1+rand.IntN(engine.MaxDeal)))
	}, pressing("Yes")}
}

func timeDeals(b *testing.B) {
	t := newTable(b, 0)
	for _, rules := range engine.Games() {
		for _, grade := range play.Difficulties() {
			t.time(row{name: fmt.Sprint(rules.Key, ": a new deal, ", grade), who: playing(rules), do: inOwnGame("play", "difficulty:"+grade.String())})
		}
		t.time(row{name: rules.Key + ": resuming", who: playing(rules), do: inOwnGame("play")})
	}
}

func timeSearches(b *testing.B) {
	t := newTable(b, 0)
	t.time(row{name: "/play with a deal number", do: byNumber()[0]})
	for _, rules := range engine.Games() {
		who, leave := playing(rules), byNumber()
		t.time(
			row{name: rules.Key + ": Hint, 10 random presses in", who: who, first: append([]call{inOwnGame("play", "difficulty:normal")}, wandering(10)...), do: pressing("Hint")},
			row{name: rules.Key + ": Can I still win, 20 in", who: who, first: wandering(10), do: pressing("Can I")},
			row{name: rules.Key + ": review, 60 in", who: who, first: append(wandering(40), leave...), do: commanding("review")},
		)
	}
}

func timeCalls(b *testing.B) {
	t := newTable(b, *benchResults/10, *benchResults)
	t.time(ordinaryRows()...)
	t.time(longGameRows(b)...)
	t.time(dailyRows()...)
	t.time(sharedRows(2, "every game", inOwnGame("together"))...)
	klondike := commanding("together", "game:klondike") // in which a crowd seldom runs out of moves
	t.time(sharedRows(2, "klondike", klondike)...)
	t.time(challengeRows(2)...)
	t.gather(play.MaxEntrants)
	t.time(sharedRows(play.MaxEntrants, "klondike", klondike)...)
	t.time(challengeRows(play.MaxEntrants)...)
	t.time(readingRows()...)
	t.time(adminRows()...)
}

// gather puts so many players in each channel.
func (t *table) gather(n int) {
	for _, s := range t.setups {
		for group := range slices.Chunk(s.players, n) {
			channel := s.AddChannel(s.guild)
			for i, p := range group {
				p.Place, p.partner = channel, group[(i+len(group)-1)%len(group)]
			}
		}
	}
}

func completing(command, option, typed string) call {
	return func(p *player) (discordtest.Reply, error) {
		_, err := p.Autocomplete(p.ctx, command, option, typed)
		return discordtest.Reply{}, err
	}
}

func ordinaryRows() []row {
	rows := []row{
		{name: "/play, with the search to restock", do: inOwnGame("play")},
		{name: "/play, resuming", do: commanding("play")},
		{name: "Hint, on the stored line", do: pressing("Hint")},
	}
	for _, rules := range engine.Games() {
		rows = append(rows, row{name: "a move: " + rules.Key, who: playing(rules), times: 30, do: (*player).wander})
	}
	earlier := map[*player][]control{}
	keep := func(p *player) (discordtest.Reply, error) {
		earlier[p] = doing(controlsOf(p.board), play.Hint)
		return p.wander()
	}
	return append(rows,
		row{name: "Undo", do: pressing("Undo")},
		row{name: "Redo", do: pressing("Redo")},
		row{name: "a stale press", first: []call{keep}, do: func(p *player) (discordtest.Reply, error) { return p.use(earlier[p]...) }},
		row{name: "somebody else's board", do: func(p *player) (discordtest.Reply, error) { return p.use(earlier[p.partner]...) }},
		row{name: "Rewind", first: []call{pressing("Hint")}, do: pressing("Rewind"), maybe: true},
		row{name: "/move's autocomplete", do: completing("move", "moves", "")},
		row{name: "Restart", first: wandering(3), do: pressing("Restart")},
		row{name: "Keep playing", do: pressing("Keep")},
		row{name: "Restart, confirmed", first: []call{pressing("Restart")}, do: pressing("Yes")},
		row{name: "New deal", do: pressing("New deal")},
		row{name: "New deal, confirmed, with the search to restock", do: pressing("Yes")},
		row{name: "a move, as text", first: []call{commanding("settings", "board:text")}, times: 3, do: (*player).wander},
		row{name: "a move, in words", first: []call{commanding("settings", "board:words")}, times: 3, do: (*player).wander},
		row{name: "/settings", do: commanding("settings", "board:picture")},
		row{name: "a setting's button", do: pressing("Two")},
	)
}

// script is typed moves for a deal of the first game.
type script struct {
	deal          int
	opening, loop string // after the opening, a card can go there and back
	line          []engine.Move
}

// newScript looks for a deal that has a loop and is won in about 100 presses.
func newScript(b *testing.B, search *solver.Solver) script {
	for {
		s := script{deal: 1 + rand.IntN(engine.MaxDeal)}
		start := engine.Games()[0].Deal(engine.NumberedDeck(s.deal))
		s.opening, s.loop = findLoop(start)
		if s.loop != "" {
			s.line = search.Solve(b.Context(), start, 20_000).Line
		}
		if len(s.line) >= 90 && len(s.line) <= 110 {
			return s
		}
	}
}

func findLoop(start engine.Position) (opening, loop string) {
	for _, first := range start.Moves(nil) {
		p := start
		p.Play(first, nil)
		for _, out := range p.Moves(nil) {
			away := p
			away.Play(out, nil)
			for _, back := range away.Moves(nil) {
				if trial := away; trial.Play(back, nil) && trial == p {
					return first.String() + " ", engine.Notation([]engine.Move{out, back}) + " "
				}
			}
		}
	}
	return "", ""
}

// longGameRows compares games of 100 and 1,000 moves that show the same boards, and then wins them.
func longGameRows(b *testing.B) []row {
	search, scripts := solver.New(32<<20), make([]script, *benchEach*len(engine.Games()))
	for i := range scripts {
		scripts[i] = newScript(b, search)
	}
	deal := func(p *player) (discordtest.Reply, error) {
		return p.command("play", "game:"+engine.Games()[0].Key, fmt.Sprint("deal:", scripts[p.number].deal))
	}
	typing := func(text func(script) string) call {
		return func(p *player) (discordtest.Reply, error) { return p.command("move", "moves:"+text(scripts[p.number])) }
	}
	loops := func(n int) call { return typing(func(s script) string { return strings.Repeat(s.loop, n) }) }
	thereAndBack := func(p *player) (discordtest.Reply, error) {
		if len(labelled("Redo", p.board)) > 0 {
			return p.press("Redo")
		}
		return p.press("Undo")
	}
	return []row{
		{name: "/move, one move", first: []call{deal, pressing("Yes")}, do: typing(func(s script) string { return s.opening })},
		{name: "/move, 100 moves", do: loops(50)},
		{name: "Undo or Redo, 100 moves in", times: 4, do: thereAndBack},
		{name: "/move, 500 moves", first: []call{loops(200)}, do: loops(250)},
		{name: "Undo or Redo, 1,000 moves in", times: 4, do: thereAndBack},
		{
			name: "the winning move", do: typing(func(s script) string { return s.line[len(s.line)-1].String() }),
			first: []call{pressing("Restart"), pressing("Yes"), typing(func(s script) string { return engine.Notation(s.line[:len(s.line)-1]) })},
		},
		{name: "Review of a win", do: pressing("Review")},
		{name: "Par line", do: pressing("Par line")},
		{name: "Next, on the par line", times: 2, do: pressing("Next")},
		{name: "Replay of 90 to 110 presses", who: firstOf(4), do: pressing("Replay")},
	}
}

func dailyRows() []row {
	return []row{
		{name: "/daily", do: inOwnGame("daily")},
		{name: "a move: a daily", times: 8, do: (*player).wander},
		{name: "Give up", do: pressing("Give up")},
		{name: "Give up, confirmed", do: pressing("Yes")},
		{name: "Share", do: pressing("Share")},
		{name: "Standings", do: pressing("Standings")},
		{name: "/daily, finished", do: inOwnGame("daily")},
		{name: "/daily's autocomplete", do: completing("daily", "date", "")},
	}
}

// atTheBoard has a player look at the shared board as their partner left it.
func atTheBoard(do call) call {
	return func(p *player) (discordtest.Reply, error) {
		if p.partner.board.ID > p.board.ID && !p.partner.board.Private {
			p.board = p.partner.board
		}
		p.board, _ = p.Message(p.board.ID)
		p.answer = p.board
		return do(p)
	}
}

func sharedRows(crew int, games string, open call) []row {
	move := atTheBoard(func(p *player) (discordtest.Reply, error) { return p.use(doing(controlsOf(p.board), play.Move)...) })
	of := fmt.Sprintf(", %d at %s", crew, games)
	return []row{
		{name: "/together, with the search to restock", who: firstOf(crew), do: open},
		{name: "a move: shared" + of, do: move},
		{name: "Close the board, confirmed" + of, who: firstOf(crew), first: []call{atTheBoard(pressing("Close"))}, do: pressing("Yes")},
	}
}

func challengeRows(entrants int) []row {
	onCard := func(label string) call { return func(p *player) (discordtest.Reply, error) { return p.onCard(label) } }
	of := fmt.Sprint(", of ", entrants)
	return []row{
		{name: "/challenge, with the search to restock", who: firstOf(entrants), do: inOwnGame("challenge")},
		{name: "Join" + of, do: onCard("Join")},
		{name: "a move: a challenge" + of, times: 5, do: (*player).wander},
		{name: "a challenge's Standings" + of, do: onCard("Standings")},
		{name: "Give up a challenge, confirmed" + of, first: []call{pressing("Give up")}, do: pressing("Yes")},
		{name: "End the challenge", who: firstOf(entrants), first: []call{onCard("Standings")}, maybe: true, do: func(p *player) (discordtest.Reply, error) {
			return p.use(labelled("End", p.card())...)
		}},
		{name: "Same deal again, as practice", first: []call{pressing("Review")}, do: pressing("Same deal")},
		{name: "a move: practice", times: 3, do: (*player).wander},
	}
}

func readingRows() []row {
	rows := []row{{name: "/stats", do: inOwnGame("stats")}, {name: "another game's stats", do: pressing("FreeCell"), maybe: true}}
	for _, span := range view.Spans() {
		rows = append(rows, row{name: "/leaderboard " + span.Key, do: commanding("leaderboard", "period:"+span.Key)})
	}
	return append(rows,
		row{name: "a leaderboard's next page", do: pressing("Next")},
		row{name: "a leaderboard's menu", do: pressing("This week")},
		row{name: "/help", do: commanding("help")},
		row{name: "/help for a game", times: 2, do: inOwnGame("help")},
		row{name: "/privacy", do: commanding("privacy")},
		row{name: "Export my data", do: pressing("Export")},
	)
}

func adminRows() []row {
	promote := func(p *player) (discordtest.Reply, error) {
		p.Permissions = discordtest.ManageGuild
		return p.command("server settings")
	}
	recap := func(p *player) (discordtest.Reply, error) {
		return p.command("server recap", "channel:"+p.Place.Channel.String())
	}
	remove := func(p *player) (discordtest.Reply, error) {
		return p.command("server remove", "player:"+p.User.ID.String())
	}
	remind := func(p *player) (discordtest.Reply, error) {
		messages := p.Messages()
		return p.use(labelled("Remind", those(messages, func(m discordtest.Message) bool { return m.User == 0 })...)...)
	}
	one := func(p *player) bool { return p.number == 0 }
	return []row{
		{name: "/server settings", do: promote},
		{name: "/server timezone", do: commanding("server timezone", "zone:UTC")},
		{name: "its autocomplete", do: completing("server timezone", "zone", "a")},
		{name: "/server games", do: commanding("server games")},
		{name: "its menu", do: pressing("FreeCell")},
		{name: "/server language", do: commanding("server language", "language:"+view.Automatic)},
		{name: "/server boards", do: commanding("server boards", "private:false")},
		{name: "/server recap", who: firstOf(play.MaxEntrants), do: recap},
		{name: "Remind me", who: firstOf(2), do: remind},
		{name: "/server recap-off", do: commanding("server recap-off")},
		{name: "/server remove", who: firstOf(2), do: remove},
		{name: "Remove, confirmed", who: firstOf(2), do: pressing("Yes")},
		{name: "Delete my data", first: []call{commanding("privacy")}, do: pressing("Delete")},
		{name: "Cancel", who: firstOf(2), do: pressing("Cancel")},
		{name: "Delete, confirmed", do: pressing("Yes")},
		{name: "/server reset", who: one, do: commanding("server reset")},
		{name: "Reset, confirmed", who: one, do: pressing("Yes")},
	}
}

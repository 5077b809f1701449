package view

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"solitaire/bot/discord"
	"solitaire/bot/play"
	"solitaire/bot/words"
	"solitaire/engine"
	"solitaire/engine/notation"
	"solitaire/engine/solver"
	"solitaire/render"
	"solitaire/storage"
)

// This file makes every screen at its fullest.

const million = 1_000_000

// monday is also the first of a month, so its table names the champions of both.
var monday = time.Date(2027, 11, 1, 12, 0, 0, 0, time.UTC)

func longMention(name string) string { return "</" + name + ":18446744073709551615>" }

// fullName is as long as a name can be, and twice that once it is escaped.
func fullName(n int) storage.Person {
	return storage.Person{User: 1<<63 + storage.ID(n), Name: strings.Repeat("*_", 16)}
}

func slowWin(n int) storage.Result {
	return storage.Result{
		User: fullName(n).User, Outcome: storage.Won, Assisted: true, Moves: play.MaxMoves - 1, Par: 122, MostHome: engine.DeckSize,
		Date: storage.DateOf(monday), Started: monday, Ended: monday.Add(59*time.Minute + 59*time.Second),
	}
}

func fullStandings(rows int) storage.Standings {
	s := storage.Standings{Players: million, Leaders: million - 1}
	for n := range rows {
		s.Rows = append(s.Rows, storage.Standing{Person: fullName(n), Place: 1, Score: million, Result: slowWin(n)})
	}
	s.Own = &storage.Standing{Person: fullName(rows), Place: million, Score: million, Result: slowWin(rows)}
	return s
}

// tallest returns the longest description of a board that some random play meets.
func tallest(rules engine.Rules) (best *engine.Game) {
	random, voice, most := rand.New(rand.NewPCG(3, 4)), words.Voice{Language: words.English(), InWords: true}, 0
	for deal := 1; deal <= 8; deal++ {
		game := engine.NewGame(rules, engine.NumberedDeck(deal))
		for range 150 {
			position := game.Position()
			choices := slices.DeleteFunc(position.Choices(), func(c engine.Choice) bool { return c.To == engine.Home })
			if len(choices) == 0 {
				break
			}
			if length := len(lines(voice.Board(game.Board())...) + columns(game.Board())); game.Presses() > 1 && length > most {
				best, most = game.Clone(), length
			}
			must(0, game.Press(choices[random.IntN(len(choices))].Move))
		}
	}
	return best
}

// gameOf gives a game its record. On a shared board each press has another author.
func gameOf(game *engine.Game, mode storage.Mode, outcome storage.Outcome) *play.Game {
	r := slowWin(0)
	record := &storage.Game{
		ID: 1<<64 - 1, Revision: million, Mode: mode, Rules: game.Rules.Key, User: r.User, Date: r.Date, Outcome: outcome,
		Deal: storage.Deal{Number: engine.MaxDeal, Par: r.Par}, First: true, Repeat: true, Assisted: true,
		Started: r.Started, Ended: r.Ended, MostHome: game.CardsHome(),
	}
	position := game.Position()
	record.Solution = engine.EncodeMoves([]engine.Move{game.FindTurn(0).Choice.Move})
	record.Cards = game.Deck.Bytes()
	if choices := position.Choices(); len(choices) > 0 {
		record.Hint = engine.EncodeMoves([]engine.Move{choices[0].Move})
	}
	if mode == storage.Shared {
		record.Crew = &storage.Crew{Actor: r.User}
		for n := range game.Presses() {
			record.Crew.Members = append(record.Crew.Members, storage.Member{Person: fullName(n)})
			record.Crew.Authors = append(record.Crew.Authors, fullName(n).User)
		}
	}
	return &play.Game{Game: record, Play: game}
}

// refusalFor fills every part of a refusal.
func refusalFor(reason engine.Reason) engine.Refusal {
	return engine.Refusal{
		Reason: reason, Card: engine.NewCard(4, engine.Diamonds), Other: engine.NewCard(8, engine.Hearts), Rank: 5, Number: 9, Limit: 8,
	}
}

type screens map[string]discord.Message

func (all screens) addBoards(v View, game *engine.Game) {
	key := game.Rules.Key
	board := func(g *play.Game, event play.Event) Board {
		return Board{
			Outcome: play.Outcome{Game: g, Event: event}, Player: fullName(0), Closes: monday, Yesterday: true,
			Note: v.Say("board.resumed", "play", v.command("play")), Standings: new(fullStandings(EndingRows)), Today: play.Day{Date: g.Date, Ends: monday},
		}
	}
	stopped := &notation.Stopped{Number: 1000, Text: "10h-jd", Reason: refusalFor(engine.HeldInRun)}
	moved := play.Moved{Presses: 999, WentHome: game.Deck[:20], Stopped: stopped}
	for _, mode := range []storage.Mode{storage.DailyAttempt, storage.Shared} {
		all[fmt.Sprint(key, " moved ", mode)] = v.Playing(board(gameOf(game, mode, storage.Playing), moved))
		all[fmt.Sprint(key, " given up ", mode)] = v.Playing(board(gameOf(game, mode, storage.GaveUp), nil))
	}
	hinted := gameOf(game, storage.Ordinary, storage.Playing)
	hinted.Game.Advice = solver.Undecided.String()
	all[key+" hinted"] = v.Playing(board(hinted, play.Stale{}))
	lost := gameOf(game, storage.Practice, storage.GaveUp)
	all[key+" review"] = v.Review(lost, turnOf(game))
	all[key+" help"] = v.Help(game.Rules)
	if key != engine.Games()[0].Key {
		return
	}
	for n, event := range []play.Event{
		play.Closed{At: monday}, play.Rewound{Moves: 21}, play.Restarted{}, play.Undid{Press: game.FindTurn(0).Choice, Peeked: true},
		play.Asks{Action: play.Action{Kind: play.Restart}}, play.Asks{Action: play.Action{Kind: play.GiveUp}},
		play.Asks{Action: play.Action{Kind: play.NewDeal, Deal: engine.MaxDeal}},
	} {
		all[fmt.Sprint("event ", n)] = v.Playing(board(gameOf(game, storage.ChallengeAttempt, storage.Playing), event))
	}
	shared := gameOf(game, storage.Shared, storage.Playing)
	shared.Crew.Proposal = storage.Proposal{By: fullName(1).User, Action: play.Action{Kind: play.Restart}.String()}
	all["proposal"], all["beaten"] = v.Playing(board(shared, nil)), v.Beaten(shared)
	all["won"] = v.Playing(board(gameOf(game, storage.DailyAttempt, storage.Won), nil))
	all["par line"] = v.ParStep(lost, 0)
}

// turnOf blames a game's last press.
func turnOf(game *engine.Game) solver.Turn {
	last, _ := game.LastChoice()
	return solver.Turn{LastWinnable: game.Presses() - 1, FirstLost: game.Presses(), Better: solver.Result{Line: []engine.Move{last.Move}}}
}

func (all screens) addTables(v View) {
	today := storage.DateOf(monday)
	table := play.Table{Date: today, GroupStreak: 1000}
	for _, rules := range engine.Games() {
		top := func(period storage.Period, date storage.Date) play.Top {
			standings := fullStandings(play.TableRows)
			standings.Own = nil
			return play.Top{Board: storage.Leaderboard{Period: period, Rules: rules.Key, Date: date}, Standings: standings}
		}
		table.Server.Featured = append(table.Server.Featured, rules.Key)
		table.Today = append(table.Today, top(storage.Day, today))
		table.Yesterday = append(table.Yesterday, top(storage.Day, today-1))
		table.Champions = append(table.Champions, top(storage.Week, today-1), top(storage.Month, today-1))
	}
	all["table"] = v.Table(table)
	all["reminder"] = v.Reminder(table.Server, slices.Repeat([]storage.ID{fullName(0).User}, play.MaxReminders))
	all["featured"] = v.Games(table.Server)
	table.Server.NextZone = "America/Argentina/Buenos_Aires"
	all["setup"] = v.Setup(words.Builtin(), Setup{Server: table.Server, Bulletin: storage.Bulletin{Refused: 1 << 63}, Today: play.Day{Ends: monday}, Now: monday})
	for _, span := range Spans() {
		all["leaderboard "+span.Key] = v.Leaderboard(Page{Board: span.Leaderboard("", engine.Games()[0], today), Standings: fullStandings(PageRows), Today: today})
	}
	challenge := &storage.Challenge{ID: 1 << 63, Rules: engine.Games()[0].Key, Host: fullName(0), Opponent: fullName(1), Deadline: monday}
	for n := range play.MaxEntrants {
		challenge.Entrants = append(challenge.Entrants, storage.Entrant{Name: fullName(n).Name, Result: slowWin(n)})
	}
	all["challenge"], all["race"] = v.ChallengeCard(challenge, true), v.Race(challenge, fullName(play.MaxEntrants-1).User)
	challenge.Settled = monday
	all["challenge settled"] = v.ChallengeCard(challenge, false)
}

// fullRecord has four weeks of dailies in which no day is like the one before.
func fullRecord() Record {
	since := storage.DateOf(monday)
	r := Record{Stats: play.Stats{Since: since, Today: since + 27, GroupStreak: 1000}, Player: fullName(0), Viewer: fullName(1).User, InServer: true}
	for n, rules := range engine.Games() {
		g := play.GameRecord{Rules: rules, CurrentDailyStreak: 1000}
		g.Tally = storage.Tally{Played: 99_999, Won: 88_888, Streak: 1000, BestStreak: 1000, FewestMoves: 100}
		g.Totals = storage.Totals{Played: 99 * million, Won: 88 * million, Players: million}
		for tens := range g.WinsByTens {
			g.WinsByTens[tens] = 4444
		}
		for day := range 28 {
			outcome := []storage.Outcome{storage.Won, storage.Won, storage.GaveUp, storage.Playing}[day%4]
			g.Dailies = append(g.Dailies, storage.Result{Date: since + storage.Date(day), Outcome: outcome, Assisted: day%4 == 1})
		}
		r.Games = append(r.Games, g)
		r.Rivalries = append(r.Rivalries, storage.Rivalry{Rival: fullName(n), Won: 1000, Lost: 1000, Tied: 1000})
	}
	return r
}

func (all screens) addRefusals(v View) {
	explain := func(name string, err error) {
		text, _ := v.Explain(err)
		all[name] = Text(text)
	}
	for _, refusal := range refusals() {
		var err error = refusal
		if refusal == play.OthersTurn || refusal == play.StillLive {
			err = play.Wait{Refusal: refusal, Until: monday}
		}
		explain("refused "+string(refusal), err)
	}
	for _, reason := range engine.Reasons() {
		explain("illegal "+string(reason), refusalFor(reason))
	}
	explain("not a move", &notation.NotUnderstood{Word: strings.Repeat("*", play.MaxTyped)})
	explain("no destination", &notation.NotUnderstood{Card: engine.NewCard(engine.King, engine.Spades)})
	explain("fault", errors.New("for the operator"))
}

func fullestScreens(v View, games []*engine.Game) screens {
	first, name := engine.Games()[0], fullName(0)
	all := screens{
		"welcome": v.Welcome(), "settings": v.Settings(words.Builtin()), "stats": v.Stats(fullRecord()), "not yours": v.NotYours(name, first),
		"which day": v.WhichDay(first, engine.Games(), play.Day{Date: storage.DateOf(monday), Ends: monday}),
		"share":     v.Shared(name, first, play.Shareable{Result: slowWin(0), Home: make([]int, StripLength), Streak: 1000}),
		"privacy":   v.Privacy("https://example.org/" + strings.Repeat("0", 200)), "forget": v.AskToForget(), "forgotten": v.Forgotten(),
		"remove": v.AskToRemove(name), "reset": v.AskToReset(), "reminding": v.Reminding(true),
		"zone": v.ZoneQuestion(strings.Repeat("*", maxChoiceLength), nil), "table started": v.TableStarted(1 << 63),
	}
	for _, game := range games {
		all.addBoards(v, game)
	}
	all.addTables(v)
	all.addRefusals(v)
	return all
}

// longestDescriptions has what only a picture's message has, since drawing every screen is slow.
func longestDescriptions(v View, games []*engine.Game) screens {
	all := screens{"stats": v.Stats(fullRecord())}
	for _, game := range games {
		hint, _ := game.LastChoice()
		all[game.Rules.Key] = discord.Message{
			File:     &discord.File{Description: v.altText(render.Scene{Board: game.Board(), Hint: &hint})},
			Fallback: func() string { return v.textBoard(game.Board()) },
		}
	}
	return all
}

package bot

import (
	"fmt"
	"strings"
	"sync"
	"testing"

	"solitaire/bot/discordtest"
	"solitaire/bot/play"
)

// invites is run for a challenge, which may ping.
func (p *person) invites(opponent *person) discordtest.Message {
	option := discordtest.Option{Name: "opponent", Value: opponent.User.ID.String()}
	return must(p.Command(p.w.t.Context(), "challenge", option)).Message
}

func TestAChallengeIsRacedAndSettledInEveryKindOfPlace(t *testing.T) {
	w := newWorld(t)
	for _, place := range []discordtest.Place{w.AddGuild(), w.AddForeignGuild(), w.GroupDM()} {
		host, fast, absent := w.newcomer(place), w.newcomer(place), w.newcomer(place)
		own := fast.run("play", "deal:7").shown()
		card := host.run("challenge", "game:assembly").privately(false).sees("Assembly", "challenge").shown()
		first := host.pressThen(card, "Join").sees("challenge", "0 moves").doesNotSee("· deal").shown()
		if fast.pressThen(card, "Join").shown().Attachments[0].Description != first.Attachments[0].Description {
			t.Fatal("two entrants got different deals")
		}
		fast.typeWin().sees("**1.** "+fast.name(), "⏳ "+host.name()).press("Review").press("Same deal again").sees("can still be played for rank")
		fast.pressOn(own, "Hint").sees("deal 7").doesNotSee("out of date")
		absent.pressThen(card, "Join").press("Draw")

		w.restart()
		host.pressThen(card, "Standings").sees("✅ "+fast.name(), "hidden").doesNotSee("moves")
		host.looksAt(card).sees("✅ " + fast.name()).doesNotSee(" moves ·")
		host.pressThen(card, "Join").press("Hint").typeWin()

		w.advance(play.ChallengeTime)
		w.chores()
		w.chores()
		w.newcomer(place).pressThen(card, "Join").sees("is over")
		host.looksAt(card).sees(fast.name()+" wins!", "**2.** "+host.name(), "**3.** "+absent.name())
		host.run("stats").sees("Against "+fast.name()+": 0 won · 1 lost", "Against "+absent.name()+": 1 won · 0 lost", "no games yet")

		fast.run("privacy").press("Delete my data", "Yes, delete everything")
		host.run("stats").doesNotSee(fast.name()).looksAt(card).pressThen(host.shown(), "My board").looksAt(card).doesNotSee(fast.name())
	}
}

func TestTheCardFollowsTheRaceWhereTheBotIsAMember(t *testing.T) {
	w := newWorld(t)
	host := w.newcomer(w.AddGuild())
	rival := w.newcomer(host.Place)
	card := host.invites(rival)
	host.pressThen(card, "Join").typeWin()
	w.chores()
	rival.looksAt(card).sees("✅ "+host.name()).pressThen(card, "Join").typeWin()
	w.chores()
	host.looksAt(card).sees("It is a tie").run("stats").sees("0 won · 0 lost · 1 tied")

	lonely := host.run("challenge").shown()
	host.pressThen(lonely, "Join").typeWin()
	w.advance(play.ChallengeTime)
	w.chores()
	host.looksAt(lonely).sees("void")
}

func TestOnlyTheHostEndsAChallengeEarly(t *testing.T) {
	w := newWorld(t)
	host := w.newcomer(w.GroupDM())
	other, card := w.newcomer(host.Place), host.run("challenge").shown()
	host.pressThen(card, "Join").press("Give up", "Yes, give up")
	other.pressThen(card, "Join").typeWin().pressThen(card, "Standings").sees(" moves")
	card = other.looksAt(card).shown()
	other.press("End the challenge now").privately(true).sees("Only the host")
	host.pressOn(card, "End the challenge now").sees("wins!").pressOn(card, "End the challenge now").run("stats").sees("1 lost")
}

func TestDeletingGivesNoSecondAttemptAtAChallenge(t *testing.T) {
	w := newWorld(t)
	p := w.newcomer(w.AddGuild())
	card := p.run("challenge").shown()
	p.pressThen(card, "Join").run("privacy").press("Export my data")
	if data := string(p.shown().Attachments[0].Data); !strings.Contains(data, `"hosted": true`) || strings.Contains(data, `"cards"`) {
		t.Errorf("exported %s", data)
	}
	p.run("privacy").press("Delete my data", "Yes, delete everything").pressThen(card, "Join").sees("had your attempt")
	p.looksAt(card).sees("a former player").doesNotSee(p.name())
}

func TestAChallengeTakesSixteenHoweverManyJoinAtOnce(t *testing.T) {
	w := newWorld(t)
	host := w.newcomer(w.AddGuild())
	card := host.run("challenge").shown()
	var joining sync.WaitGroup
	answers := make([]string, 20)
	for i := range answers {
		joining.Go(func() { answers[i] = w.newcomer(host.Place).pressThen(card, "Join").reads() })
	}
	joining.Wait()
	if full := strings.Count(fmt.Sprint(answers), "is full"); full != len(answers)-(play.MaxEntrants-1) {
		t.Errorf("%d were turned away", full)
	}
	host.pressThen(card, "Join").sees("0 moves")
}

func TestNobodyCanBePingedRepeatedly(t *testing.T) {
	w := newWorld(t)
	pest := w.newcomer(w.AddGuild())
	target := w.newcomer(pest.Place).run("play", "deal:1")
	if card := pest.invites(target); len(card.Notified) != 1 {
		t.Fatalf("notified %v", card.Notified)
	}
	refused := func(m discordtest.Message, why string) {
		t.Helper()
		if !m.Private || !strings.Contains(m.Content, why) {
			t.Errorf("no private %q in %+v", why, m)
		}
	}
	refused(pest.invites(target), "already an open challenge")
	refused(target.invites(pest), "already an open challenge")
	refused(pest.invites(pest), "somebody else")
	refused(pest.invites(&person{Client: w.Client(w.NewBot("Robot"), pest.Place)}), "A bot cannot")
	pest.run("privacy").press("Delete my data", "Yes, delete everything")
	if card := pest.invites(target); len(card.Pings) > 0 {
		t.Error("deleting their data let the pest ping again")
	}
	w.newcomer(pest.Place).invites(target)
	refused(w.newcomer(pest.Place).invites(target), "as many open invitations")
	pest.run("challenge").run("challenge").run("challenge").privately(true).sees("as many challenges")

	w.advance(play.ChallengeTime)
	target.run("settings").press("No invitations").run("stats").doesNotSee("Against")
	refused(pest.invites(target), "turned invitations off")
}

func TestPlayingTogetherExplainsItselfWhereRepliesArePrivate(t *testing.T) {
	w := newWorld(t)
	p := w.newcomer(w.AddForeignGuild())
	w.DenyExternalApps(p.Place)
	p.run("challenge").sees("only to you").run("together").sees("only to you")
	if p.run("play", "game:assembly").press("Draw").sees("1 move"); !p.Updated {
		t.Error("a board that Discord made private was not updated in place")
	}
}

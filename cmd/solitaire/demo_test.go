package main

import (
	"fmt"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// The tests share one Chromium, which is slow to start.
func TestTheDemoInABrowser(t *testing.T) {
	t.Parallel()
	chromium := startChromium(t)
	for name, test := range map[string]func(tab){
		"page":     thePageKeepsItsPlace,
		"taps":     aDoubleTapDestroysNothing,
		"rows":     theFirstRowNeverWraps,
		"alone":    playingAlone,
		"together": playingTogether,
	} {
		t.Run(name, func(t *testing.T) { test(openDemo(t, chromium)) })
	}
}

func thePageKeepsItsPlace(b tab) {
	b.click(`#starters [data-command="help"]`)
	b.do(chromedp.KeyEvent(kb.Enter))
	b.sees("Only you can see this")
	b.click(".dismiss")
	b.waitFor("messages.children.length === 0")

	b.become(2)
	b.set("place", "group")
	b.do(chromedp.Reload())
	b.do(chromedp.KeyEvent("/play deal:7" + kb.Enter))
	b.sees("Player 2 used /play")
	b.waitFor(`place.value === "group" && document.documentElement.scrollWidth <= 360`)

	b.script("feed.querySelector('#starters :last-child').focus({preventScroll: true})")
	b.do(chromedp.KeyEvent(kb.Tab + kb.Tab + kb.Tab))
	b.waitFor("document.activeElement === input")

	b.script("messages.lastChild.scrollIntoView(); window.before = feed.scrollTop")
	other := b
	for range 6 {
		other = b.another(3)
	}
	other.set("place", "group")
	other.send("/play deal:8")
	b.sees("Player 3 used /play")
	b.waitFor("feed.scrollTop === before")

	b.send("/move <img/src=x/onerror=alert(1)")
	b.sees("<img/src=x/onerror=alert(1)")

	b.stopDemo()
	b.waitFor(`error.textContent.startsWith("Lost touch")`)
	b.click(".row .button:enabled")
	b.waitFor(`error.textContent.startsWith("Lost touch")`)
}

func playingAlone(b tab) {
	b.send("/play deal:7")
	b.click(lastMessage + `[data-label^="A♣"]`)
	b.press("Hint")
	b.sees("leads to a win")
	b.seesPicture("streets")

	b.send("/play game:klondike deal:4")
	b.send("/move QH-1 3S-5 4D-6 d d d d d d d 7C-7 d d d 2H-6 d JH-2 d d JC-1 TD-1 d d")
	b.seesPicture("klondike")

	b.set("place", "dm")
	b.send("/play game:streets deal:7")
	b.send("/move " + losingDealSeven)
	b.click(b.openMenu("New deal"))
	b.press("Yes, new deal")
	b.send("/review")
	b.sees("lost it")
	b.seesPicture("review")
	b.press("Replay")
	b.waitFor(`fetch(` + b.find(lastMessage+".files img") + `.src).then(({headers}) => headers.get("Content-Type") === "image/gif")`)
	b.seesPicture("")
}

func (b tab) followHint() {
	b.t.Helper()
	b.press("Hint")
	b.click(lastMessage + ".success")
}

func (b tab) giveUp() {
	b.t.Helper()
	b.click(b.openMenu("Give up"))
	b.press("Yes, give up")
	b.sees("You gave up")
}

func playingTogether(b tab) {
	b.click("#next-day") // far from midnight
	b.send("/server recap channel:#solitaire")
	for player := 1; player <= 2; player++ {
		b.become(player)
		b.click(`[data-label="Play Streets and Alleys"]`)
		b.followHint()
		b.giveUp()
	}
	b.become(3)
	b.click("#next-hour")
	b.sees("Player 2")
	b.sees("(edited)")
	b.click("#next-day")
	b.sees("Yesterday")

	b.become(4)
	b.send("/play deal:1") // only those who have used the bot are pinged
	b.become(3)
	b.set("place", "group")
	b.send("/challenge opponent:@Player 4")
	for player := 4; player >= 3; player-- {
		b.become(player)
		b.waitFor(fmt.Sprintf("messages.firstChild.hasAttribute('data-pinged') === %t", player == 4))
		b.click(`[data-label="Join"]`)
		b.followHint()
		b.giveUp()
	}
	b.click(`[data-label="Standings"]`) // without the bot as a member, only a press updates the card
	b.waitFor(`messages.firstChild.innerText.includes("Start another")`)

	b.become(1)
	b.send("/together")
	b.followHint()
	b.become(2)
	b.sees("Player 1 played")
	b.press("Hint")
	b.sees("Player 2 asks for Hint")
	b.become(1)
	b.press("Yes, go ahead")
	b.sees("leads to a win")
}

package main

import (
	"fmt"
	"os"
	"strings"

	"solitaire/bot/words"
	"solitaire/engine"
)

// doubleTapScript taps one point twice, 150 ms apart. On a slow machine the
// second tap waits for the first one's answer, which is the dangerous case.
const doubleTapScript = `(async (target) => {
	const pause = (ms) => new Promise((done) => setTimeout(done, ms));
	const answered = async () => { do await pause(5); while (document.body.hasAttribute("data-busy")); };
	const shown = () => messages.children.length + " messages, ending: " + messages.lastChild.innerText;
	target.scrollIntoView({ block: "nearest" });
	const box = target.getBoundingClientRect();
	const tap = () => document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2).click();
	tap();
	await Promise.all([answered(), pause(150)]);
	const first = shown();
	tap();
	await answered();
	menu.close();
	input.dispatchEvent(new KeyboardEvent("keydown", { key: "Escape" })); // either may have been under the tap
	return [first, shown()];
})`

// doubleTap fails unless the first tap shows text and the second changes nothing.
func (b tab) doubleTap(selector, text string) {
	b.t.Helper()
	after := evaluate[[2]string](b, doubleTapScript+"("+b.find(selector)+")")
	if after[0] != after[1] {
		b.t.Fatalf("a second tap on %s changed\n%s\ninto\n%s", selector, after[0], after[1])
	}
	b.sees(text)
}

// openMenu opens the last message's menu, and returns the selector of an option.
func (b tab) openMenu(label string) string {
	b.t.Helper()
	b.script("(menu => { menu.scrollIntoView({block: 'nearest'}); menu.click() })(%s)", b.find(lastMessage+".select"))
	return `#menu [data-label="` + label + `"]`
}

// losingDealSeven throws a game of Streets and Alleys away with its last move.
const losingDealSeven = "AC-h 5S-7 4D-7 3C-7 2H-7 7D-4 3H-2 5H-3 TC-1 9S-1 JC-8 6C-6 3H-h 4C-5 8C-1 3C-h 4C-h 6C-4 7C-1 5D-4 KS-5 QS-5 JC-5 QD-8"

// allButTheLastMove is a winning line that stops one move short.
func allButTheLastMove(game, deal string) string {
	_, rest, _ := strings.Cut(string(must(os.ReadFile("../../engine/testdata/wins.tsv"))), "\n"+game+"\t"+deal+"\t")
	line, _, _ := strings.Cut(rest, "\n")
	return line[:strings.LastIndex(line, " ")]
}

func aDoubleTapDestroysNothing(b tab) {
	b.send("/play deal:7")
	b.send("/move AC-h 5S-7")
	b.doubleTap(b.openMenu("Restart"), "Restart this deal?")
	b.doubleTap(button("Keep playing"), "2 moves")
	b.doubleTap(b.openMenu("New deal"), "Leave this game")
	b.doubleTap(button("Keep playing"), "2 moves")
	b.click(b.openMenu("Restart"))
	b.doubleTap(button("Yes, restart"), "0 moves")

	b.send("/move " + allButTheLastMove("streets", "7"))
	b.press("Hint")
	b.doubleTap(lastMessage+".success", "You won")
	b.waitFor("messages.lastChild.offsetTop >= feed.scrollTop - 1") // the win is in view

	b.send("/play game:assembly deal:2")
	b.send("/move " + allButTheLastMove("assembly", "2"))
	b.doubleTap(button("Draw"), "You won")

	b.send("/play game:streets deal:7")
	b.send("/move " + losingDealSeven)
	b.press("Hint")
	b.doubleTap(lastMessage+`[data-label^="Rewind"]`, "Rewound")

	b.send("/privacy")
	b.doubleTap(button("Delete my data"), "Delete all your games")
}

func theFirstRowNeverWraps(b tab) {
	b.set("place", "dm")
	for _, language := range words.Builtin().All() {
		locale := language.Locales()[0]
		b.script("locale.add(new Option(%q))", locale) // the menu need not list every language
		b.set("locale", locale)
		for _, rules := range engine.Games() {
			b.send(fmt.Sprintf("/%s %s:1 %s:%s", language.Say("name.play"), language.Say("name.deal"), language.Say("name.game"), rules.Key))
			b.sees(language.Say("button.hint"))
			row := b.find(lastMessage + ".row")
			if !evaluate[bool](b, "(row => row.firstChild.offsetTop === row.lastChild.offsetTop)("+row+")") {
				b.t.Errorf("%s in %s wraps: %q", rules.Key, language.Code, evaluate[string](b, row+".innerText"))
			}
		}
	}
}

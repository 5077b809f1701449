package render

import (
	"fmt"
	"image"
	"strconv"
	"strings"
)

// Day is how a player's daily deal went.
type Day uint8

// The outcomes of a day. Open is today's deal, still being played.
const (
	NotPlayed Day = iota
	Lost
	WonAssisted
	Won
	Open
)

// Bar is one bar of a histogram.
type Bar struct {
	Label string
	Count int
}

// Stats is a player's record in one game. The figures come written in the
// player's language.
type Stats struct {
	Words           Words
	Title, Subtitle string // never a user's name, which the font may lack

	Played, Won, WinRate            string
	Streak, BestStreak, FewestMoves string
	DailyStreak                     string

	Histogram []Bar  // wins by their number of moves: at most six bars
	Calendar  []Day  // from a Monday up to today: at most four weeks
	Footer    string // if any
}

// The card is a title, a row of figures, the histogram beside the calendar, the
// calendar's key and the footer.
const (
	panelGap     = 12
	panelPadding = 16
	figuresTop   = 80
	chartsTop    = 232
	chartsBottom = 534
	footerTop    = chartsBottom + keyHeight
	footerHeight = 76
)

func (c Stats) height(typeface) int {
	if c.Footer == "" {
		return footerTop
	}
	return footerTop + footerHeight
}

func (c Stats) layOut(s sheet) {
	const margin = panelGap + panelPadding
	s.cloth(box(0, 0, width, c.height(s.font)))
	s.write(c.Title, style{44, gold, left}, image.Rect(margin, 10, width/2+40, figuresTop-6))
	s.write(c.Subtitle, style{28, paper, right}, image.Rect(width/2+56, 10, width-margin, figuresTop-6))
	panel := func(area image.Rectangle) image.Rectangle {
		s.panel(area, 14, night)
		return area.Inset(panelPadding)
	}
	c.layOutFigures(s, panel(image.Rect(panelGap, figuresTop, width-panelGap, chartsTop-panelGap)))
	c.layOutHistogram(s, panel(image.Rect(panelGap, chartsTop, (width-panelGap)/2, chartsBottom)))
	c.layOutCalendar(s, panel(image.Rect((width+panelGap)/2, chartsTop, width-panelGap, chartsBottom)))
	s.key(chartsBottom, c.Words, entry{Won, dayWon}, entry{WonAssisted, dayAssisted}, entry{Lost, dayLost}, entry{Open, dayOpen})
	if c.Footer != "" {
		footer := box(0, footerTop, width, footerHeight)
		s.fill(footer, night)
		s.write(c.Footer, style{28, mist, centre}, footer.Inset(6))
	}
}

func (c Stats) layOutFigures(s sheet, area image.Rectangle) {
	figures := [...]struct {
		value string
		label Label
	}{
		{c.Played, statsPlayed}, {c.Won, statsWon}, {c.WinRate, statsWinRate},
		{c.Streak, statsStreak}, {c.BestStreak, statsBestStreak}, {c.FewestMoves, statsFewestMoves},
	}
	pitch := (area.Dx() + panelPadding) / len(figures)
	for i, f := range figures {
		x := area.Min.X - panelPadding/2 + i*pitch
		s.write(f.value, style{48, paper, centre}, box(x+6, area.Min.Y-2, pitch-12, 54))
		s.write(c.Words(f.label), style{24, mist, centre}, box(x+2, area.Min.Y+54, pitch-4, 56))
	}
}

const headingHeight = 36

func (c Stats) layOutHistogram(s sheet, area image.Rectangle) {
	const bars, labelWidth, countWidth, stub = 6, 112, 96, 8
	s.write(c.Words(statsHistogram), style{28, gold, left}, box(area.Min.X, area.Min.Y, area.Dx(), headingHeight))
	most := 1
	for _, bar := range c.Histogram {
		most = max(most, bar.Count)
	}
	pitch, start := (area.Dy()-headingHeight)/bars, area.Min.X+labelWidth+10
	longest := area.Max.X - countWidth - start
	for i, bar := range c.Histogram[:min(len(c.Histogram), bars)] {
		y := area.Min.Y + headingHeight + 4 + i*pitch
		end, dye := start+stub+(longest-stub)*bar.Count/most, lastColour
		if bar.Count == 0 {
			dye = felt
		}
		s.write(bar.Label, style{26, mist, right}, box(area.Min.X, y, labelWidth, pitch))
		s.panel(image.Rect(start, y+6, end, y+pitch-6), stub/2, dye)
		s.write(strconv.Itoa(bar.Count), style{26, paper, left}, image.Rect(end+8, y, area.Max.X+8, y+pitch))
	}
}

func (c Stats) layOutCalendar(s sheet, area image.Rectangle) {
	const week, weeks, rowHeight = 7, 4, 48
	heading := box(area.Min.X, area.Min.Y, area.Dx(), headingHeight)
	s.write(c.DailyStreak, style{30, paper, right}, heading)
	heading.Max.X -= 12 + int(30*s.font.measure(c.DailyStreak))
	s.write(c.Words(statsDailyStreak), style{28, gold, left}, heading)

	names := strings.Fields(c.Words(statsWeekdays))
	if len(names) != week {
		s.complain(fmt.Errorf("%q is not seven weekdays parted by spaces", names))
	}
	pitch := area.Dx() / week
	for i, name := range names[:min(len(names), week)] {
		s.write(name, style{24, mist, centre}, box(area.Min.X+i*pitch, heading.Max.Y+6, pitch, 32))
	}
	for i, day := range c.Calendar[:min(len(c.Calendar), week*weeks)] {
		s.put(day, middle(box(area.Min.X+i%week*pitch, heading.Max.Y+42+i/week*rowHeight, pitch, rowHeight)))
	}
}

// A Day is also the art of its square in the calendar. Each has its own shape.
func (Day) bounds() image.Rectangle { return image.Rect(-25, -21, 25, 21) }

func (d Day) draw(p pen) {
	p.rounded(d.bounds(), cardRadius)
	p.paint([...]colour{NotPlayed: felt, Lost: wine, WonAssisted: mist, Won: gold, Open: lastColour}[d])
	switch d {
	case Lost:
		p.cross(9, paper)
	case WonAssisted:
		p.tick(night)
	case Won:
		p.at(0, 1.5, 1, func() { p.star(5, 17, 7.5) })
		p.paint(night)
	case Open:
		p.rounded(d.bounds().Inset(4), 5)
		p.paint(night)
		for _, x := range [...]float64{-11, 0, 11} {
			p.dot(x, 0, 3.5, lastColour)
		}
	}
}

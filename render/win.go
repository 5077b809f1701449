package render

import (
	"image"
	"math/rand/v2"

	"solitaire/engine"
)

const (
	posterHeight = 512 // a whole number of rows in a replay too
	ribbonY      = 420
)

func (sc Scene) layOutWin(s sheet) {
	s.put(poster{sc.Colours}, image.Point{})
	banner := box(width/2-226, ribbonY-46, 452, 88)
	if sc.Banner == "" {
		for i := range 3 {
			s.put(star{}, middle(banner).Add(image.Pt(110*(i-1), 0)))
		}
	}
	s.write(sc.Banner, style{80, wine, centre}, banner.Add(image.Pt(2, 4)))
	s.write(sc.Banner, style{80, paper, centre}, banner)

	s.fill(image.Rect(0, posterHeight, width, boardHeight), night)
	s.fill(box(0, posterHeight, width, 3), gold)
	foot := image.Rect(24, posterHeight+12, width-24, boardHeight-10)
	switch {
	case sc.Caption != "":
		title, caption := foot, foot
		title.Max.Y, caption.Min.Y = foot.Min.Y+50, foot.Min.Y+50
		s.write(sc.Title, style{36, gold, centre}, title)
		s.write(sc.Caption, style{44, paper, centre}, caption)
	case sc.Title != "":
		s.write(sc.Title, style{52, gold, centre}, foot)
	default:
		for suit := range engine.Spades + 1 {
			s.put(pip{suit, 56, gold}, middle(foot).Add(image.Pt(90*int(suit)-135, 0)))
		}
	}
}

type star struct{}

func (star) bounds() image.Rectangle { return square(38) }

func (star) draw(p pen) {
	p.star(5, 38, 17)
	p.paint(paper)
}

// poster is the part of the win picture that is the same for every game.
type poster struct{ colours Colours }

func (poster) bounds() image.Rectangle { return image.Rect(0, 0, width, posterHeight) }

func (a poster) draw(p pen) {
	p.DrawRectangle(0, 0, width, posterHeight)
	p.paint(felt)
	p.at(width/2, ribbonY, 1, func() {
		for ray := range 18 {
			p.turned(20*float64(ray), func() { p.polygon(0, 0, -70, -800, 70, -800) })
		}
		p.paint(felt.towards(slate, 1, 2))
	})
	p.confetti()

	for i, suit := range [...]engine.Suit{engine.Clubs, engine.Diamonds, engine.Spades, engine.Hearts} {
		king := face{card: engine.NewCard(engine.King, suit), colours: a.colours, paper: paper,
			size: image.Pt(108, 152), index: 33}
		p.at(width/2, 972, 1.6, func() {
			p.turned(13.8*(float64(i)-1.5), func() {
				at := image.Pt(-king.size.X/2, -572)
				p.rounded(image.Rectangle{at, at.Add(king.size)}.Inset(-3), cardRadius+3)
				p.paint(night)
				p.sheet().putCard(king, at)
			})
		})
	}
	p.at(width/2, ribbonY, 0.8, p.ribbon)
}

func (p pen) confetti() {
	random := rand.New(rand.NewPCG(7, 52))
	const columns, rows = 12, 6
	for i := range columns * rows {
		x := (float64(i%columns) + 0.15 + 0.7*random.Float64()) * width / columns
		y := (float64(i/columns) + 0.15 + 0.7*random.Float64()) * posterHeight / rows
		c := [...]colour{gold, paper, lastColour, gold, red}[random.IntN(5)]
		p.at(x, y, 0.6+0.5*random.Float64(), func() {
			p.turned(100*random.Float64()-50, func() {
				switch shape := random.IntN(8); {
				case shape < 4:
					p.suit(engine.Suit(shape), 0, 26, c)
				case shape < 6:
					p.star(5, 15, 7)
				default:
					p.DrawRectangle(-4, -10, 8, 20)
				}
				p.paint(c)
			})
		})
	}
}

func (p pen) ribbon() {
	p.bothSides(func() {
		p.polygon(320, -44, 480, -44, 440, 22, 480, 88, 320, 88)
		p.outlined(wine, night, 4)
		p.polygon(320, 66, 380, 66, 320, 88)
		p.paint(night)
	})
	p.DrawRectangle(-380, -74, 760, 142)
	p.outlined(red, night, 4)
	p.DrawRectangle(-378, -64, 756, 4)
	p.DrawRectangle(-378, 54, 756, 4)
	p.bothSides(func() { p.at(322, -2, 1, func() { p.star(5, 32, 14) }) })
	p.paint(gold)
}

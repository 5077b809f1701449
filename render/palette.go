package render

import (
	"image/color"
	"slices"

	"solitaire/engine"
)

// Colours chooses the inks of the deck.
type Colours uint8

// The decks. FourColour is safe for colour-blind players.
const (
	TwoColour Colours = iota
	FourColour
)

// colour is 0xRRGGBB.
type colour uint32

const (
	unknownGround colour = 0

	feltTop    colour = 0x1d5578
	felt       colour = 0x184868
	feltBottom colour = 0x123a58
	night      colour = 0x0c263c // rails and panels
	slate      colour = 0x4b7d9e // outlines on the table
	mist       colour = 0xb9d3e4 // labels on the table

	paper       colour = 0xfffefa
	buriedPaper colour = 0xe0e7ee
	wantedPaper colour = 0xffe88f
	heldPaper   colour = 0xede0ff
	cardEdge    colour = 0x7d8894

	black colour = 0x15171e
	red   colour = 0xc6142a
	blue  colour = 0x0f5ad2
	amber colour = 0x9c5200

	// Inks for cards that are out of reach, which are dark.
	paleRed  colour = 0xff9a9a
	paleBlue colour = 0x7dbcff

	orange   colour = 0xdc7000
	gold     colour = 0xf5bd38
	darkGold colour = 0xb07a1c
	skin     colour = 0xfad2ac
	brown    colour = 0x74401f
	wine     colour = 0x921a30
	royal    colour = 0x2b4a94

	lastColour colour = 0x38c8ff
	hintColour colour = 0x3ce86c
	lossColour colour = 0xff5c5c
	heldColour colour = 0x6a2cc4

	// Behind the bars of a review.
	darkGreen colour = 0x12483f
	darkRed   colour = 0x43293e
)

// ink is the colour of a suit on a ground. Four inks do without green, which
// many people cannot tell from red.
func (c Colours) ink(s engine.Suit, ground colour) colour {
	inks := [...][4]colour{TwoColour: {black, red, red, black}, FourColour: {blue, amber, red, black}}
	if ground == felt {
		inks = [...][4]colour{TwoColour: {mist, paleRed, paleRed, mist}, FourColour: {paleBlue, gold, paleRed, mist}}
	}
	return inks[c][s]
}

func rgb(r, g, b int) colour { return colour(r<<16 | g<<8 | b) }

func (c colour) split() (r, g, b int) { return int(c >> 16), int(c >> 8 & 0xff), int(c & 0xff) }

// towards returns the colour that is step/steps of the way to d.
func (c colour) towards(d colour, step, steps int) colour {
	r, g, b := c.split()
	r2, g2, b2 := d.split()
	return rgb(r+(r2-r)*step/steps, g+(g2-g)*step/steps, b+(b2-b)*step/steps)
}

func (c colour) opaque() color.NRGBA {
	return color.NRGBA{uint8(c >> 16), uint8(c >> 8), uint8(c), 255}
}

// feltBands is the number of steps in the table's gradient, too fine to see.
const feltBands = 24

func feltBand(i int) colour { return feltTop.towards(feltBottom, i, feltBands-1) }

// palette is the colours of every picture.
type palette struct {
	colours []colour
	index   map[colour]uint8
	nearest [1 << 15]uint8 // by cell
}

// cell keeps the top five bits of each channel.
func cell(r, g, b int) int { return (r>>3<<10 | g>>3<<5 | b>>3) & (1<<15 - 1) }

func cellCentre(i int) colour { return rgb(i>>10<<3+4, i>>5&31<<3+4, i&31<<3+4) }

// newPalette takes the named colours, and a few shades between those that meet,
// for smooth edges. More shades would cost bytes and time, and not be seen.
func newPalette() *palette {
	p := &palette{index: map[colour]uint8{}}
	ramps := func(steps int, from colour, to ...colour) {
		for _, c := range to {
			for step := range steps + 1 {
				p.add(from.towards(c, step, steps))
			}
		}
	}
	ramps(1, paper, felt, night, slate, mist, buriedPaper, wantedPaper, heldPaper, cardEdge, black, red, blue, amber,
		paleRed, paleBlue, orange, gold, darkGold, skin, brown, wine, royal, lastColour, hintColour, lossColour, heldColour)
	named := len(p.colours)
	ramps(4, paper, black, red)
	ramps(3, paper, blue, amber)
	ramps(3, wantedPaper, black, red, blue, amber)
	ramps(3, night, gold, hintColour, lastColour, lossColour, mist)
	ramps(2, felt, night, slate, gold, lastColour, paleRed)
	ramps(2, paper, gold, heldColour)
	ramps(2, gold, red, orange, brown)
	ramps(2, skin, brown)
	ramps(2, red, wine)
	ramps(1, night, 0x071624)

	for i := range p.nearest {
		p.nearest[i] = p.search(cellCentre(i))
	}
	for i, c := range slices.Backward(p.colours[:named]) {
		p.nearest[cell(c.split())] = uint8(i)
	}
	// These come last so that only fills use them.
	p.add(darkGreen)
	p.add(darkRed)
	for i := range feltBands {
		p.add(feltBand(i))
	}
	return p
}

func (p *palette) add(c colour) {
	if _, ok := p.index[c]; !ok {
		p.index[c] = uint8(len(p.colours))
		p.colours = append(p.colours, c)
	}
}

func (p *palette) search(c colour) (nearest uint8) {
	r, g, b := c.split()
	least := 1 << 30
	for i, other := range p.colours {
		r2, g2, b2 := other.split()
		if d := 3*(r-r2)*(r-r2) + 4*(g-g2)*(g-g2) + 2*(b-b2)*(b-b2); d < least {
			nearest, least = uint8(i), d
		}
	}
	return nearest
}

// blend returns the entry nearest to c laid over a ground.
func (p *palette) blend(c color.RGBA, ground colour) uint8 {
	r, g, b := ground.split()
	rest := 256 - int(c.A)
	return p.nearest[cell(int(c.R)+r*rest>>8, int(c.G)+g*rest>>8, int(c.B)+b*rest>>8)]
}

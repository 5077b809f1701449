package solver

import (
	"context"

	"solitaire/engine"
)

// A casual player thinks ahead in only one turn of so many.
const klondikeImpulse = 8

// turn looks for the fewest steps that turn up a card, in the pile with the most
// face down. Failing that it draws to new cards, or else makes the most appealing
// step that gets anywhere. Once every card is known it looks for a win.
func (klondike) turn(ctx context.Context, s *Solver, who player, p engine.Position) []engine.Move {
	unseen := p.Unseen()
	if unseen == 0 {
		return s.prove(ctx, p, who.study).Line
	}
	var d klondikeDeal
	start := d.read(&p)
	start.talon &^= lanesOf(unseen.Cards()...)
	start.reach &= start.talon
	d.settle(&start)
	shown := func(p *engine.Position) bool { return p.Unseen() != unseen }

	var whim uint64
	if who.whim != 0 {
		whim = mixA(who.whim + start.key())
	}
	anyStep := d.anyStep(&start, whim)
	if anyStep != nil && whim%klondikeImpulse != 0 && !d.turnedUp(&start) {
		return spell(p, start, anyStep, shown)
	}
	ways, _ := d.survey(start, who.glance, d.turnedUp)
	s.positions += who.glance
	s.breathe(ctx, 2*who.glance)
	switch {
	case len(ways) > 0:
		return spell(p, start, d.deepest(&start, ways), shown)
	case unseen.Has(p.Top(engine.Stock)):
		return []engine.Move{engine.LongDraw()}
	case anyStep != nil:
		return spell(p, start, anyStep, shown)
	}
	return nil
}

// anyStep returns the most appealing step that cannot be undone, if there is one.
// It sends nothing else home.
func (d *klondikeDeal) anyStep(l *layout, whim uint64) (best []klondikeStep) {
	steps := d.steps(l, nil)
	d.appraise(l, steps, &whim)
	for _, step := range steps {
		if step.card&l.loose() == 0 && (best == nil || step.appeal > best[0].appeal) {
			step.to.home = 0
			best = []klondikeStep{step}
		}
	}
	return best
}

// deepest returns the way that digs into the pile with the most cards face down.
func (d *klondikeDeal) deepest(start *layout, ways [][]klondikeStep) (best []klondikeStep) {
	most := -1
	for _, way := range ways {
		if len(way) == 0 {
			break
		}
		for moved := start.anchors &^ way[len(way)-1].to.anchors; moved != 0; moved &= moved - 1 {
			if depth := d.depth[moved.index()]; depth > most {
				best, most = way, depth
			}
		}
	}
	return best
}

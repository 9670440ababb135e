package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/ralph/ralph/hats"
	"github.com/ralph/ralph/internal/lang/graph"
	"github.com/ralph/ralph/internal/text/phrase"
	"github.com/ralph/ralph/internal/text/plain"
)

// The topology has a row for each hat, so that it grows downwards and stays
// legible at any size. All routes into one hat share a rail at the left.
const (
	railPitch  = 10.0
	hatWidth   = 230.0
	hatHeight  = 38.0
	rowGap     = 16.0
	scopeInset = 14.0
	linePitch  = 15.0
	routeCells = 58
)

type hatRow struct {
	*graph.Node
	index, depth int
	y            float64
}

// A rail gathers the routes into one row from rows that are not just above it.
type rail struct {
	to          *hatRow
	from        []*hatRow
	first, last int
	lane        int
}

type chart struct {
	*Drawing
	workflow *hats.Workflow
	graph    *graph.Graph
	usage    []HatUsage
	routes   map[route]int

	rows []*hatRow
	byID map[string]*hatRow
	// left is where the hats begin, after the rails.
	left float64
	// narrow leaves out the routes in words. classes has more for some hats.
	narrow  bool
	classes map[string]string
}

func (r *Report) topology() *Drawing {
	return (&chart{workflow: r.workflow, graph: graph.New(r.workflow), usage: r.Hats, routes: r.routes}).draw()
}

// Topology draws the workflow of a run that goes on, narrow enough for a phone.
// Classes gives a class to some hats, by their ids.
func (c *Collector) Topology(w *hats.Workflow, g *graph.Graph, classes map[string]string) *Drawing {
	return (&chart{workflow: w, graph: g, usage: c.hatUsage(w), routes: c.routes, narrow: true, classes: classes}).draw()
}

func (c *chart) draw() *Drawing {
	c.Drawing, c.byID = &Drawing{Label: "Topology", Height: rowGap / 2}, map[string]*hatRow{}
	c.order("", 0)
	rails := c.rails()
	c.left = 2 * railPitch
	for _, rail := range rails {
		c.left = max(c.left, float64(rail.lane+3)*railPitch)
	}
	c.Width = c.left + hatWidth + 2*scopeInset + routeCells*charWidth + 4*scopeInset
	if c.narrow {
		c.Width = 0
		for _, r := range c.rows {
			c.Width = max(c.Width, c.x(r)+hatWidth+scopeInset)
		}
	}
	c.drawScope("")
	for _, rail := range rails {
		c.drawRail(rail)
	}
	c.drawSteps()
	return c.Drawing
}

// order lists the hats as the file does, with those of a scope after the hat that opens it.
func (c *chart) order(scope string, depth int) {
	for _, n := range c.graph.Within(scope) {
		c.byID[n.ID] = &hatRow{Node: n, index: len(c.rows), depth: depth}
		c.rows = append(c.rows, c.byID[n.ID])
		c.order(n.ID, depth+1)
	}
}

func (c *chart) x(r *hatRow) float64 { return c.left + float64(r.depth)*scopeInset }

func (c *chart) drawScope(scope string) {
	for _, n := range c.graph.Within(scope) {
		r, at := c.byID[n.ID], len(c.Boxes)
		c.drawHat(r)
		c.drawScope(n.ID)
		if n.ForEach != nil {
			const pad = 5
			frame := box{X: c.x(r) - pad, Y: r.y - pad, W: c.Width - c.x(r) - float64(r.depth)*pad, H: c.Height - rowGap + 2*pad - r.y, Class: "scope"}
			c.Boxes, c.Height = slices.Insert(c.Boxes, at, frame), c.Height+pad
		}
	}
}

func (c *chart) drawHat(r *hatRow) {
	const nameCells, pad = 29, 8
	x, facts, class := c.x(r), []string{r.Body()}, "hat "+r.Body()
	if at := slices.IndexFunc(c.usage, func(u HatUsage) bool { return u.Hat == r.ID }); at >= 0 {
		facts = append(facts, fmt.Sprintf("×%d", cmp.Or(c.usage[at].Turns, c.usage[at].Jobs)), seconds(c.usage[at].Time))
	} else if !slices.ContainsFunc(r.Out, c.travelled) {
		class += " idle"
	}
	if slices.ContainsFunc(c.graph.Entries, func(e graph.Edge) bool { return e.To == r.ID && e.Topic == c.workflow.Loop.StartingEvent }) {
		facts = append(facts, "starts")
	}
	r.y, class = c.Height, class+phrase.After(" ", c.classes[r.ID])
	c.Boxes = append(c.Boxes, box{x, r.y, hatWidth, hatHeight, class, plain.Text(strings.Join(append(r.Facts(), r.Description), "\n"))})
	c.Texts = append(c.Texts, label{x + pad, r.y + 16, "name", plain.Line(r.ID, nameCells)}, label{x + pad, r.y + 30, "soft", plain.Line(strings.Join(facts, " · "), nameCells)})
	end := r.y
	if !c.narrow {
		end = c.drawRoutes(r)
	}
	c.Height = max(r.y+hatHeight, end+pad/2) + rowGap
}

// drawRoutes writes beside a hat where its topics lead, and returns how far down that reaches.
func (c *chart) drawRoutes(r *hatRow) (y float64) {
	y = r.y
	for _, e := range r.Out {
		y += linePitch
		class := "soft"
		if c.travelled(e) {
			class = "taken"
		}
		c.Texts = append(c.Texts, label{c.x(r) + hatWidth + scopeInset, y, class, plain.Line(e.Topic+" → "+e.Target(), routeCells)})
	}
	return y
}

func (c *chart) travelled(e graph.Edge) bool {
	way := route{e.From, e.Topic, e.To}
	if e.Kind != graph.Wakes {
		way.to = ""
	}
	return c.routes[way] > 0 || e.Engine && c.routes[route{"", way.topic, way.to}] > 0
}

// link reports whether one hat can wake another, and whether it has.
func (c *chart) link(from, to *hatRow) (exists bool, class string) {
	class = "wire"
	for _, e := range from.Out {
		if e.Kind == graph.Wakes && e.To == to.ID {
			exists = true
			if c.travelled(e) {
				class = "wire taken"
			}
		}
	}
	return exists, class
}

// rails gives the shortest the lanes nearest the hats.
func (c *chart) rails() (rails []*rail) {
	for _, to := range c.rows {
		r := &rail{to: to, first: to.index, last: to.index}
		for _, from := range c.rows {
			if linked, _ := c.link(from, to); linked && from.index != to.index-1 {
				r.from, r.first, r.last = append(r.from, from), min(r.first, from.index), max(r.last, from.index)
			}
		}
		if len(r.from) > 0 {
			rails = append(rails, r)
		}
	}
	slices.SortStableFunc(rails, func(a, b *rail) int { return (a.last - a.first) - (b.last - b.first) })
	for i, r := range rails {
		for slices.ContainsFunc(rails[:i], func(o *rail) bool { return o.lane == r.lane && o.first <= r.last && r.first <= o.last }) {
			r.lane++
		}
	}
	return rails
}

func (c *chart) drawRail(r *rail) {
	const enter, leave, bend = 12, 28, 5
	x := c.left - float64(r.lane+2)*railPitch
	for _, from := range r.from {
		_, class := c.link(from, r.to)
		turn := bend
		if from.index >= r.to.index {
			turn = -bend
		}
		c.Paths = append(c.Paths, stroke{fmt.Sprintf("M%g %gH%gq-%d 0 -%[4]d %dV%gq0 %[5]d %[4]d %[5]dH%[7]gm-5 -4l5 4l-5 4",
			c.x(from), from.y+leave, x+bend, bend, turn, r.to.y+enter-float64(turn), c.x(r.to)), class})
	}
}

// drawSteps draws the routes from each hat to the one just below it.
func (c *chart) drawSteps() {
	for _, to := range c.rows[min(1, len(c.rows)):] {
		from := c.rows[to.index-1]
		if linked, class := c.link(from, to); linked {
			c.Paths = append(c.Paths, stroke{fmt.Sprintf("M%g %gV%gm-4 -5l4 5l4 -5", c.left+hatWidth/2, from.y+hatHeight, to.y), class})
		}
	}
	// What was travelled goes on top.
	slices.SortStableFunc(c.Paths, func(a, b stroke) int { return cmp.Compare(a.Class, b.Class) })
}

package graph

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ralph/ralph/internal/text/lazy"
)

// A notation spells a diagram for a program that lays it out.
type notation struct {
	header, footer string
	// node takes a name and a label, by the kind of hat; "" is for an end point.
	node map[string]string
	// open takes a name and a label; solid and dashed two names and a label.
	open, close, solid, dashed string
	escape                     *strings.Replacer
}

// Mermaid gives a flowchart.
func (g *Graph) Mermaid() string {
	return g.draw(notation{
		header: "flowchart TD",
		node: map[string]string{
			"": `%s(["%s"])`, "agent": `%s("%s")`, "run": `%s["%s"]`, "ask": `%s{{"%s"}}`, "for_each": `%s[["%s"]]`, "publish": `%s[/"%s"/]`,
			"use": `%s[("%s")]`,
		},
		open: `subgraph %s ["%s"]`, close: "end", solid: `%[1]s -->|"%[3]s"| %[2]s`, dashed: `%[1]s -.->|"%[3]s"| %[2]s`,
		escape: strings.NewReplacer("#", "#35;", `"`, "#quot;", "<", "#lt;", ">", "#gt;", "&", "#amp;", "`", "#96;", "\n", "<br/>"),
	})
}

// DOT gives a graph for Graphviz.
func (g *Graph) DOT() string {
	shaped := func(shape string) string { return `%s [label="%s", shape=` + shape + `];` }
	return g.draw(notation{
		header: "digraph workflow {", footer: "}\n",
		node: map[string]string{
			"": shaped("oval"), "agent": shaped("box, style=rounded"), "run": shaped("box"),
			"ask": shaped("hexagon"), "for_each": shaped("box3d"), "publish": shaped("parallelogram"), "use": shaped("component"),
		},
		open: `subgraph cluster_%s { label="%s";`, close: "}", solid: `%s -> %s [label="%s"];`, dashed: `%s -> %s [label="%s", style=dashed];`,
		escape: strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`),
	})
}

type drawing struct {
	*Graph
	notation
	text strings.Builder
}

func (g *Graph) draw(n notation) string {
	d := &drawing{Graph: g, notation: n}
	d.line(1, d.node[""], "start", "start")
	d.scope("", 1)
	for _, e := range g.Edges() {
		style, from := d.solid, "start"
		if e.Engine || !e.Taken() {
			style = d.dashed
		}
		if e.From != "" {
			from = g.name(e.From)
		}
		d.line(1, style, from, g.targetName(e), d.escape.Replace(e.Topic))
	}
	return d.header + "\n" + d.text.String() + d.footer
}

func (d *drawing) line(depth int, format string, args ...any) {
	d.text.WriteString(strings.Repeat("  ", depth) + fmt.Sprintf(format, args...) + "\n")
}

// scope declares the hats of a scope, and the points where it ends.
func (d *drawing) scope(id string, depth int) {
	for _, n := range d.Within(id) {
		d.line(depth, d.node[n.Body()], d.name(n.ID), d.escape.Replace(n.ID+"\n"+strings.Join(n.Facts(), ", ")))
		if n.ForEach != nil {
			d.line(depth, d.open, "in_"+d.name(n.ID), d.escape.Replace("each item of "+n.ID))
			d.scope(n.ID, depth+1)
			d.line(depth, "%s", d.close)
		}
	}
	var ends []string
	for _, e := range d.Edges() {
		if name := d.targetName(e); e.Kind != Wakes && e.To == id && !slices.Contains(ends, name) {
			ends = append(ends, name)
			d.line(depth, d.node[""], name, fates[e.Kind])
		}
	}
}

var plainName = lazy.Compile(`^\w+$`)

// name keeps a hat's id clear of either notation's keywords and punctuation.
func (g *Graph) name(id string) string {
	if plainName().MatchString(id) {
		return "hat_" + id
	}
	return fmt.Sprint("hat", slices.Index(g.Nodes, g.byID[id])+1)
}

func (g *Graph) targetName(e Edge) string {
	fate := strings.ReplaceAll(fates[e.Kind], " ", "_")
	switch {
	case e.Kind == Wakes:
		return g.name(e.To)
	case e.To != "":
		return fate + "_" + g.name(e.To)
	}
	return fate
}

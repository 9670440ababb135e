package graph

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mattn/go-runewidth"
)

// Unicode draws each hat with its topics below it, and each scope in a frame.
func (g *Graph) Unicode() string {
	return g.tree(pen{branch: "├─", last: "└─", line: "─", head: "▶", open: "╭─", side: "│ ", close: "╰─"})
}

// ASCII is Unicode for a terminal that has no line drawing.
func (g *Graph) ASCII() string {
	return strings.ReplaceAll(g.tree(pen{branch: "|-", last: "`-", line: "-", head: ">", open: "+-", side: ": ", close: "+-"}), "…", "...")
}

type pen struct{ branch, last, line, head, open, side, close string }

// A route is a topic with every place where it may go.
type route struct {
	topic   string
	targets []string
}

func routes(edges []Edge) (all []route) {
	for _, e := range edges {
		at := slices.IndexFunc(all, func(r route) bool { return r.topic == e.Topic })
		if at < 0 {
			at, all = len(all), append(all, route{topic: e.Topic})
		}
		if !slices.Contains(all[at].targets, e.Target()) {
			all[at].targets = append(all[at].targets, e.Target())
		}
	}
	return all
}

func (g *Graph) tree(p pen) string {
	lines := slices.Concat([]string{"(start)"}, p.branches(g.Entries), g.scope(p, ""))
	return strings.Join(lines, "\n") + "\n"
}

func (g *Graph) scope(p pen, id string) (lines []string) {
	for _, n := range g.Within(id) {
		lines = append(lines, "", fmt.Sprintf("%s  [%s]", n.ID, strings.Join(n.Facts(), ", ")))
		lines = append(lines, p.branches(n.Out)...)
		if inner := g.scope(p, n.ID); len(inner) > 0 {
			lines = append(lines, "", "  "+p.open+" each item of "+n.ID)
			for _, line := range inner[1:] {
				lines = append(lines, strings.TrimRight("  "+p.side+line, " "))
			}
			lines = append(lines, "  "+p.close)
		}
	}
	return lines
}

func (p pen) branches(edges []Edge) (lines []string) {
	all, width := routes(edges), 0
	for _, r := range all {
		width = max(width, runewidth.StringWidth(r.topic))
	}
	for i, r := range all {
		branch := p.branch
		if i == len(all)-1 {
			branch = p.last
		}
		arrow := strings.Repeat(p.line, width-runewidth.StringWidth(r.topic)+1) + p.head
		lines = append(lines, fmt.Sprintf("%s %s %s %s", branch, r.topic, arrow, strings.Join(r.targets, " | ")))
	}
	return lines
}

// Compact gives each hat one line, indented by its scope.
func (g *Graph) Compact() string {
	return "(start): " + inline(g.Entries) + "\n" + g.compact("", "")
}

func (g *Graph) compact(scope, indent string) string {
	var text strings.Builder
	for _, n := range g.Within(scope) {
		text.WriteString(indent + n.ID)
		if budget := n.Budget(); budget != "" {
			text.WriteString(" [max " + budget + "]")
		}
		text.WriteString(strings.TrimRight(": "+inline(n.Out), " ") + "\n" + g.compact(n.ID, indent+"  "))
	}
	return text.String()
}

func inline(edges []Edge) string {
	var parts []string
	for _, r := range routes(edges) {
		parts = append(parts, r.topic+" -> "+strings.Join(r.targets, "|"))
	}
	return strings.Join(parts, ", ")
}

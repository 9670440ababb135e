package graph

import (
	"fmt"
	"strings"

	"github.com/ralph/ralph/hats"
	"github.com/ralph/ralph/internal/lang/template"
	"github.com/ralph/ralph/internal/text/phrase"
	"github.com/ralph/ralph/internal/text/plain"
)

// Budget gives the hat's max_activations, or "" if it has none.
func (n *Node) Budget() string { return brief(n.MaxActivations) }

// Facts lists what a drawing says beside the hat's name.
func (n *Node) Facts() []string {
	facts := []string{n.Body()}
	part := PartOf(n.Hat)
	if n.Folded > 0 {
		facts = []string{"use " + part.File, phrase.Count(n.Folded, "hat")}
	}
	if each := n.ForEach; each != nil {
		facts[0] += " " + source(each.Items)
		if at := brief(each.Concurrency); at != "" && at != "1" {
			facts = append(facts, at+" at once")
		}
		if isolate := brief(each.Isolate); isolate != "" && isolate != "false" {
			facts = append(facts, "isolated")
		}
	}
	if budget := n.Budget(); budget != "" {
		facts = append(facts, "max "+budget)
	}
	if n.When != nil {
		facts = append(facts, "when "+source(n.When))
	}
	if part.Key != "" && n.Folded == 0 {
		facts = append(facts, "from "+part.File+" as "+part.Key)
	}
	if !n.Reached {
		facts = append(facts, "never triggered")
	}
	return facts
}

// Target says where an edge leads, in words.
func (e Edge) Target() string {
	if e.Kind == Wakes {
		return e.To
	}
	return "(" + fates[e.Kind] + ")"
}

var fates = map[EdgeKind]string{
	Completes: "complete", Cancels: "cancel", ItemOK: "item ok", ItemFailed: "item failed",
	Aborts: "abort", Coordinated: "coordinator", Untaken: "nobody",
}

// brief gives an expression's value if the file fixes it, else its text.
func brief(e *hats.Expr) string {
	if e == nil {
		return ""
	}
	if e.Static {
		value, _ := e.Eval(nil)
		return fmt.Sprint(value)
	}
	return source(e)
}

func source(e *hats.Expr) string {
	const width = 60
	text := strings.Join(strings.Fields(e.Source), " ")
	if inner, ok := strings.CutPrefix(text, template.Open); ok {
		text = strings.TrimSpace(strings.TrimSuffix(inner, template.Close))
	}
	return plain.Line(text, width)
}

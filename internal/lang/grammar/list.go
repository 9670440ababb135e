package grammar

import (
	"slices"
	"strings"

	"github.com/ralph/ralph/internal/lang/template"
	"github.com/ralph/ralph/internal/lang/yamltree"
)

func (c *checker) list(n *yamltree.Node, s *Shape, path string) {
	if n.Kind != yamltree.List {
		*n = yamltree.Node{Kind: yamltree.List, Pos: n.Pos, Items: c.itemsOf(*n, s.Separator, path)}
	}
	if s.Elem.Kind == Topic || s.Elem.Kind == Pattern {
		n.Items = splitAtCommas(n.Items)
	}
	for _, item := range n.Items {
		c.check(item, s.Elem, path+"[]")
	}
	n.Items = slices.DeleteFunc(n.Items, func(item *yamltree.Node) bool { return item.Kind == yamltree.Null })
}

// splitAtCommas mends a list of topics such as ["a, b"].
func splitAtCommas(items []*yamltree.Node) []*yamltree.Node {
	var split []*yamltree.Node
	for _, item := range items {
		if strings.Contains(item.Text, Commas) && !strings.Contains(item.Text, template.Open) {
			split = append(split, Split(item.Text, Commas, item.Pos).Items...)
		} else {
			split = append(split, item)
		}
	}
	return split
}

// itemsOf reads a lone value as a list.
func (c *checker) itemsOf(lone yamltree.Node, separator, path string) []*yamltree.Node {
	switch text := lone.Text; {
	case lone.Kind == yamltree.Null:
		return nil
	case lone.Kind != yamltree.Scalar, separator == "", strings.Contains(text, template.Open):
	case separator == Commas && !strings.ContainsAny(text, "{("): // as in *.{c,h}
		return Split(text, Commas, lone.Pos).Items
	case separator == Spaces && strings.ContainsAny(text, "\"'`\\$|&;<>"):
		c.report(&lone, false, "value", "no shell reads %s; write it as a list, a word to an item", path)
	case separator == Spaces:
		return Split(strings.Join(strings.Fields(text), Spaces), Spaces, lone.Pos).Items
	}
	return []*yamltree.Node{&lone}
}

// Split reads text as a list.
func Split(text, separator string, pos yamltree.Position) *yamltree.Node {
	n := &yamltree.Node{Kind: yamltree.List, Pos: pos}
	for part := range strings.SplitSeq(text, separator) {
		if part = strings.TrimSpace(part); part != "" {
			n.Items = append(n.Items, yamltree.String(part, pos))
		}
	}
	return n
}

func (c *checker) listToMap(n *yamltree.Node, path string) {
	items := n.Items
	if n.Kind != yamltree.List {
		items = c.itemsOf(*n, Commas, path)
	}
	*n = yamltree.Node{Kind: yamltree.Map, Pos: n.Pos}
	for _, item := range items {
		switch item.Kind {
		case yamltree.Scalar:
			n.Put(yamltree.Entry{Key: item, Value: &yamltree.Node{Pos: item.Pos}})
		case yamltree.Map:
			n.Merge(item)
		default:
			c.reject(item, "%s[] must be a topic, not %s", path, describe(item))
		}
	}
}

// Package parts turns a workflow file that is made of other files into one flat
// mapping of hats. It expands `use`, `steps`, `import` and {file: PATH} on the
// YAML tree, so nothing that reads the result knows of them. It does no I/O.
package parts

import (
	"fmt"

	"github.com/ralph/ralph/internal/lang/grammar"
	"github.com/ralph/ralph/internal/lang/yamltree"
)

type node = yamltree.Node

// Files gives expansion the files that a workflow names.
type Files interface {
	Read(name string) (string, error)
	// Find locates a piece of a scalar in its file.
	Find(n *node, piece string) yamltree.Position
}

// Expand conforms a workflow file and makes it flat, in place. Strict is for a
// version 1 file. If whole is false, hats are missing, and a fault says why.
func Expand(root *node, strict bool, files Files) (faults []grammar.Fault, whole bool) {
	x := &expander{files: files, strict: strict, whole: true, parsed: map[string]*node{}}
	top := &scope{expander: x}
	top.resolve(root, grammar.File)
	x.conform(root, grammar.File, "")
	if hats := root.Get("hats"); hats != nil && hats.Kind == yamltree.Map {
		flat := top.hats(hats, nil)
		x.checkIDs(flat)
		hats.Entries = flat.Get("hats").Entries
		x.inherit(root, flat)
	}
	return x.faults, x.whole
}

// Example gives the workflow that stands for a part that is loaded by itself,
// and any other file as it is.
func Example(root *node) (*node, *yamltree.Error) {
	example := root.Get("example")
	switch {
	case example == nil && root.Get("inputs") == nil && root.Get("outcomes") == nil:
		return root, nil
	case example == nil || example.Kind != yamltree.Map:
		return nil, &yamltree.Error{Pos: root.Pos, Message: "this file is a part; name it in a workflow's `use`, or give it an `example` workflow to load it by itself. A workflow has `params`, not `inputs`"}
	}
	for _, key := range []string{"version", "description"} {
		if e := root.Entry(key); e.Key != nil && example.Get(key) == nil {
			example.Put(e)
		}
	}
	return example, nil
}

type expander struct {
	files  Files
	strict bool
	faults []grammar.Fault
	whole  bool
	// made counts the values and bytes that parts have added.
	made int
	// parsed holds the untouched tree of each file, by name.
	parsed map[string]*node
}

func (x *expander) errorf(n *node, rule, format string, args ...any) {
	x.faults = append(x.faults, grammar.Fault{Pos: n.Pos, Rule: rule, Message: fmt.Sprintf(format, args...)})
}

// abandon reports a fault that leaves something out of the workflow.
func (x *expander) abandon(n *node, rule, format string, args ...any) {
	x.errorf(n, rule, format, args...)
	x.whole = false
}

func (x *expander) conform(n *node, shape *grammar.Shape, path string) {
	x.faults = append(x.faults, shape.Conform(n, path, x.strict)...)
}

// afford bounds the result, which parts that repeat one another would make
// grow exponentially. It reports whether n may be added.
func (x *expander) afford(n, at *node) bool {
	const most, perValue = 4 * yamltree.MaxBytes, 100
	if x.made > most {
		return false
	}
	n.Visit(func(n *node) { x.made += perValue + len(n.Text) })
	if x.made > most {
		x.abandon(at, "use", "with its parts expanded, the workflow is over the limit of %d MiB", most>>20)
	}
	return x.made <= most
}

package grammar

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/ralph/ralph/internal/lang/yamltree"
	"github.com/ralph/ralph/internal/text/lists"
	"github.com/ralph/ralph/internal/text/phrase"
)

// A Fault is a way in which a value misses its shape.
type Fault struct {
	Pos     yamltree.Position
	Rule    string
	Message string
	Warning bool
}

// Conform rewrites a value in the one full form of its shape: shorthands
// spelt out, slips mended, and unknown or empty keys gone. A value past
// mending becomes Null. Strict is for version 1 files.
func (s *Shape) Conform(n *yamltree.Node, path string, strict bool) []Fault {
	c := checker{strict: strict}
	c.check(n, s, path)
	return c.faults
}

// Incomplete checks the keys of a file that was conformed and then added to.
func Incomplete(file *yamltree.Node) []Fault {
	var c checker
	c.keys(file, File, "")
	return c.faults
}

func (c *checker) keys(n *yamltree.Node, s *Shape, path string) {
	for _, f := range s.Fields {
		if f.Required {
			c.require(n, f, path)
		}
		if value := n.Get(f.Name); value != nil {
			c.keys(value, f, join(path, f.Name))
		}
	}
	if s.Kind == Map {
		for key, value := range n.All() {
			c.mapKey(key, s, path)
			c.keys(value, s.Elem, join(path, key.Text))
		}
	}
}

type checker struct {
	strict bool
	// partial is set within keys that will be laid over a whole hat.
	partial bool
	lenient bool
	faults  []Fault
}

func (c *checker) report(n *yamltree.Node, warning bool, rule, format string, args ...any) {
	c.faults = append(c.faults, Fault{n.Pos, rule, fmt.Sprintf(format, args...), warning || c.lenient})
}

func (c *checker) reject(n *yamltree.Node, format string, args ...any) {
	c.report(n, false, "value", format, args...)
	*n = yamltree.Node{Pos: n.Pos}
}

func (c *checker) check(n *yamltree.Node, s *Shape, path string) {
	switch s.Kind {
	case Anything, Expression:
	case Command:
		if n.Kind == yamltree.List {
			c.list(n, args(), path)
		} else {
			c.scalar(n, &Shape{Kind: Prose}, path)
		}
	case Object:
		c.object(n, s, path)
	case Step:
		c.object(n, Hat, path)
	case HatKeys:
		c.partial = true
		c.object(n, Hat, path)
		c.partial = false
	case Map:
		c.mapping(n, s, path)
	case List:
		c.list(n, s, path)
	default:
		if s.Paragraphs && n.Kind == yamltree.List {
			c.list(n, list("", String, "").template(), path)
		} else {
			c.scalar(n, s, path)
		}
	}
}

func (c *checker) mapping(n *yamltree.Node, s *Shape, path string) {
	if s.Listable && n.Kind != yamltree.Map {
		c.listToMap(n, path)
	}
	if n.Kind != yamltree.Map {
		c.reject(n, "%s must be a mapping from each %s to its value, not %s", path, s.Elem.Name, describe(n))
		return
	}
	for key, value := range n.All() {
		c.mapKey(key, s, path)
		c.check(value, s.Elem, join(path, key.Text))
	}
}

func (c *checker) mapKey(key *yamltree.Node, s *Shape, path string) {
	if s.Enum != nil && !slices.Contains(s.Enum, key.Text) {
		c.report(key, false, "unknown-key", "unknown key %q in %s; %s", key.Text, path, phrase.Hint(key.Text, s.Enum))
	}
}

func (c *checker) object(n *yamltree.Node, s *Shape, path string) {
	switch short := *n; {
	case n.Kind == yamltree.Null:
		n.Kind = yamltree.Map
	case n.Kind != yamltree.Map && s.Short != "":
		*n = yamltree.Node{Kind: yamltree.Map, Pos: n.Pos}
		n.Set(&short, shortField(&short, s))
	case n.Kind != yamltree.Map:
		c.reject(n, "%s must be a mapping with keys such as %s, not %s",
			cmp.Or(path, "the file"), strings.Join(lists.First(s.Names(), 4), ", "), describe(n))
		return
	}
	written := n.Entries
	n.Entries = nil
	for _, e := range written {
		switch f := c.field(e.Key, s, path); {
		case f == nil:
		case e.Value.Kind == yamltree.Null && f.Explicit:
			c.report(e.Key, false, "value", "%s has no value; write [] for none, or remove the key", join(path, f.Name))
		case e.Value.Kind != yamltree.Null:
			outer := c.lenient
			c.lenient = outer || f.Lenient
			c.check(e.Value, f, join(path, f.Name))
			c.keep(n, e, f, s)
			c.lenient = outer
		}
	}
	for _, f := range s.Fields {
		if f.Required && !c.partial {
			c.require(n, f, path)
		}
	}
}

// shortField picks the field that a shorthand stands for: true or false
// switches anything that has a switch.
func shortField(short *yamltree.Node, s *Shape) string {
	if _, ok := truth(short.Text); ok && s.Field("enabled") != nil {
		return "enabled"
	}
	return s.Short
}

// field returns the shape of a key, or nil for one that is to be dropped.
func (c *checker) field(key *yamltree.Node, s *Shape, path string) *Shape {
	f := s.Field(key.Text)
	if f == nil && !c.strict {
		f = c.respell(key, s, path)
	}
	switch {
	case f == nil && (s == File || s == Part) && strings.HasPrefix(key.Text, "x-"): // a home for anchors
	case f == nil:
		c.report(key, !c.strict && !s.Closed, "unknown-key", "unknown key %q in %s; %s", key.Text, cmp.Or(path, "the file"), s.hint(key.Text))
	case f.Versioned && !c.strict:
		c.report(key, true, "unknown-key", "%s has no effect in a file without `version: 1`", join(path, f.Name))
	case f.Ignored:
		c.report(key, true, "unsupported", "%s has no effect; %s", join(path, f.Name), f.Doc)
	case f.Refused:
		c.report(key, false, "unsupported", "%s is not supported; %s", join(path, f.Name), f.Doc)
	default:
		return f
	}
	return nil
}

// respell mends a key such as Hats or maxIterations. It warns, because
// ralph-orchestrator ignores such a key.
func (c *checker) respell(key *yamltree.Node, s *Shape, path string) *Shape {
	f := s.Like(key.Text)
	if f != nil && !f.Ignored && !f.Refused && !f.Versioned {
		c.report(key, true, "spelling", "%q is read as %s; write it so", key.Text, join(path, f.Name))
		*key = *yamltree.String(f.Name, key.Pos)
	}
	return f
}

// keep stores an entry under its main spelling.
func (c *checker) keep(n *yamltree.Node, e yamltree.Entry, f, s *Shape) {
	if s.Field(f.SameAs) != nil {
		e.Key = yamltree.String(f.SameAs, e.Key.Pos)
	}
	if earlier := n.Entry(e.Key.Text).Key; earlier != nil {
		c.report(e.Key, false, "conflict", "%s is already set on line %d, by its other name; keep one", e.Key.Text, earlier.Pos.Line)
	}
	n.Put(e)
}

func (c *checker) require(n *yamltree.Node, f *Shape, path string) {
	switch value := n.Get(f.Name); {
	case value == nil:
		c.report(n, false, "missing-key", "%s needs %q: %s", cmp.Or(path, "the file"), f.Name, strings.ToLower(f.Doc[:1])+strings.TrimSuffix(f.Doc[1:], "."))
	case f.Kind != Expression && value.Kind != yamltree.Null && len(value.Items)+len(value.Entries) == 0 && strings.TrimSpace(value.Text) == "":
		c.reject(value, "%s must not be empty", join(path, f.Name))
	}
}

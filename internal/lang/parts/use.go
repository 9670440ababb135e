package parts

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/ralph/ralph/internal/lang/grammar"
	"github.com/ralph/ralph/internal/lang/yamltree"
	"github.com/ralph/ralph/internal/text/phrase"
)

// usePart adds the hats of a part, and gives the outcome that leads on from it.
func (s *scope) usePart(made flat, id, entry *node, from link) []*node {
	inner, root := s.open(id, entry)
	if root == nil {
		return nil
	}
	part := inner.hats(root.Get("hats"), from.triggers)
	root.Delete("hats")
	part.addAll(root)
	outcomes := root.Get("outcomes")
	if outcomes != nil {
		inner.checkOutcomes(outcomes, part)
		part.Set(outcomes, "outcomes")
	}
	inner.rename(part, entry)
	s.tune(part.Get("hats"), entry.Get("tune"), entry.Get("use").Text)
	made.addAll(part.node)
	if outcomes != nil && len(outcomes.Entries) > 0 {
		return []*node{outcomes.Entries[0].Key}
	}
	if from.followed {
		s.abandon(entry.Get("use"), "use", "%s has no outcomes, so no step can follow it; list them in the part", entry.Get("use").Text)
	}
	return nil
}

// open reads a part, with its inputs put in. It gives nil after saying why it cannot.
func (s *scope) open(id, entry *node) (*scope, *node) {
	written := entry.Get("use")
	if written.Text == "" || strings.HasSuffix(written.Text, "/") {
		s.abandon(written, "use", "use must name a part's file, or builtin:parts/NAME")
		return nil, nil
	}
	name := PartName(fileName(written))
	if at := slices.Index(s.within, name); at >= 0 {
		s.abandon(written, "use", "a part cannot use itself: %s uses %s", strings.Join(s.within[at:], " uses "), name)
		return nil, nil
	}
	inner := &scope{expander: s.expander, use: &yamltree.Use{Key: id.Text, Pos: written.Pos}, within: append(slices.Clone(s.within), name)}
	root := s.mapping("use", written, name, inner.use)
	if root == nil || !s.isPart(root, written) || !inner.bind(root.Get("inputs"), entry) {
		return nil, nil
	}
	root.Delete("inputs")
	root.Delete("example")
	s.conform(inner.resolve(root, grammar.Part), grammar.Part, "")
	if hats := root.Get("hats"); hats == nil || hats.Kind != yamltree.Map {
		s.whole = false
		return nil, nil
	}
	return inner, root
}

func (x *expander) isPart(root, written *node) bool {
	switch version := root.Get("version"); {
	case root.Get("event_loop") != nil && strings.HasPrefix(written.Text, Builtin):
		x.abandon(written, "use", "%s is a whole workflow, for -H; `ralph workflows parts` lists the parts", written.Text)
	case root.Get("event_loop") != nil:
		x.abandon(written, "use", "%s has an event_loop, so it is a whole workflow; pass it with -H, or move its hats to a part", written.Text)
	case version != nil && version.Text != "1":
		x.abandon(version, "version", "this ralph reads parts of `version: 1`; upgrade it or correct the number")
	default:
		return true
	}
	return false
}

// bind gives each input its value, and reports whether all have one.
func (s *scope) bind(declared, entry *node) bool {
	given, part, faults := entry.Get("with"), entry.Get("use"), len(s.faults)
	s.inputs = &node{Kind: yamltree.Map}
	for name, value := range given.All() {
		if declared.Get(name.Text) == nil {
			s.abandon(name, "input", "%s has no input %q; %s", part.Text, name.Text, phrase.Hint(name.Text, declared.Keys()))
		}
		s.inputs.Put(yamltree.Entry{Key: name, Value: value})
	}
	if declared == nil || declared.Kind == yamltree.Null {
		return len(s.faults) == faults
	}
	shape := grammar.Part.Field("inputs")
	s.conform(declared.Clone(), shape, "inputs")
	for name, input := range declared.All() {
		switch value := defaultOf(input); {
		case !inputName().MatchString(name.Text):
			s.abandon(name, "input", "an expression could not read the input %q; name it with letters, digits and _", name.Text)
		case given.Get(name.Text) != nil:
		case value == nil:
			s.abandon(part, "input", "%s needs the input %q%s; give it under `with`", part.Text, name.Text, described(input))
		default:
			// A default may read the inputs that are given, and the defaults above it.
			if value = s.resolve(value, shape.Elem.Field("default")); value == nil {
				value = &node{Pos: name.Pos}
			}
			s.inputs.Put(yamltree.Entry{Key: name, Value: value})
		}
	}
	s.whole = s.whole && len(s.faults) == faults
	return len(s.faults) == faults
}

func described(input *node) string {
	if text := input.Get("description").Str(); text != "" {
		return " (" + strings.TrimSuffix(strings.TrimSpace(text), ".") + ")"
	}
	return ""
}

// checkOutcomes refuses an outcome that none of the part's hats knows of.
func (s *scope) checkOutcomes(outcomes *node, part flat) {
	topics := s.topicsOf(part)
	for outcome := range outcomes.All() {
		if s.whole && !slices.Contains(topics, outcome.Text) {
			s.errorf(outcome, "unknown-topic", "no hat of the part publishes %q; %s", outcome.Text, phrase.Hint(outcome.Text, topics))
		}
	}
}

// inherit gives a workflow the params and events of its parts. What it says
// itself wins. Where it says nothing, the parts must agree.
func (x *expander) inherit(root *node, made flat) {
	for _, section := range []struct{ name, essence string }{{"params", "default"}, {"events", "schema"}} {
		own, theirs := root.Get(section.name), &node{Kind: yamltree.Map}
		for _, e := range made.Get(section.name).Entries {
			first, mine := theirs.Entry(e.Key.Text), e.Value.Get(section.essence)
			switch other := first.Value.Get(section.essence); {
			case first.Key == nil || other == nil && mine != nil:
				theirs.Put(e)
			case mine != nil && own.Get(e.Key.Text, section.essence) == nil && !reflect.DeepEqual(mine.Data(), other.Data()):
				x.errorf(e.Key, "conflict", "%s.%s has another %s at %s; set it in the workflow, or rename one",
					section.name, e.Key.Text, section.essence, place(first.Key.Pos))
			}
		}
		for _, e := range theirs.Entries {
			entry := setDefault(setDefault(root, section.name, &node{Kind: yamltree.Map, Pos: e.Key.Pos}), e.Key.Text, e.Value)
			if entry == e.Value {
				root.Get(section.name).Put(e)
			}
			for key, value := range e.Value.All() {
				setDefault(entry, key.Text, value)
			}
		}
	}
}

// place names a line for a message, with the key that its part was used by.
func place(pos yamltree.Position) string {
	if pos.Use != nil {
		return fmt.Sprintf("%s:%d (used as %s)", pos.File, pos.Line, pos.Use.Key)
	}
	return fmt.Sprintf("%s:%d", pos.File, pos.Line)
}

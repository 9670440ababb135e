package checker

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"

	"github.com/expr-lang/expr/ast"

	"github.com/ralph/ralph/hats"
)

// A term is a piece of a guard whose value is not known.
type term struct {
	text    string
	onEvent bool
	// length is set for a len() or count(). Whatever the sketch's one item puts
	// in a list is in the real list too, so it gives the least that the term can be.
	length program
}

func termOf(node ast.Node) term {
	t := term{text: node.String(), onEvent: usesOf(node).event}
	if call, ok := node.(*ast.BuiltinNode); ok && (call.Name == "len" || call.Name == "count") {
		t.length = func(*hats.Env) (any, bool) { return 0, true }
		if t.text == "len(event.payload.failed)" || t.text == "len(event.payload.ok)" {
			t.length = compile(node)
		}
	}
	return t
}

// A test compares a term with a value, by ==, <, > or in.
type test struct {
	op      string
	with    any
	negated bool
}

func (t test) passes(value any) bool {
	number, ok := numeric(value)
	bound, _ := numeric(t.with)
	switch t.op {
	case "<":
		return ok && (number < bound) != t.negated
	case ">":
		return ok && (number > bound) != t.negated
	}
	return slices.ContainsFunc(t.values(), func(v any) bool { return same(v, value) }) != t.negated
}

func (t test) values() []any {
	if list, ok := t.with.([]any); ok && t.op == "in" {
		return list
	}
	return []any{t.with}
}

func same(a, b any) bool {
	x, aIsNumber := numeric(a)
	y, bIsNumber := numeric(b)
	return aIsNumber && bIsNumber && x == y || reflect.DeepEqual(a, b)
}

// A guess remembers what has been assumed of each term during one step.
type guess struct {
	decide   func(condition string) bool
	workflow *hats.Workflow
	assumed  map[subject][]test
}

// A subject is a term, and the topic of the event that it speaks of.
type subject struct{ term, topic string }

// holds settles a test, and asks only if it could still go either way.
func (g *guess) holds(t term, env *hats.Env, yes test, text string) bool {
	about := subject{term: t.text}
	if t.onEvent {
		about.topic = env.Event.Topic
	}
	if g.assumed == nil {
		g.assumed = map[subject][]test{}
	}
	earlier := g.assumed[about]
	values := g.candidates(t, env, append(slices.Clip(earlier), yes))
	values = slices.DeleteFunc(values, func(v any) bool {
		return slices.ContainsFunc(earlier, func(t test) bool { return !t.passes(v) })
	})
	no := yes
	no.negated = true
	if !slices.ContainsFunc(values, yes.passes) || slices.ContainsFunc(values, no.passes) && !g.decide(text) {
		yes = no
	}
	g.assumed[about] = append(earlier, yes)
	return !yes.negated
}

// somethingElse is a value that no guard names.
type somethingElse struct{}

// candidates gives a value for each way that the tests can come out.
func (g *guess) candidates(t term, env *hats.Env, tests []test) []any {
	if values := g.enum(t, env.Event.Topic); values != nil {
		return values
	}
	values := []any{somethingElse{}}
	for _, test := range tests {
		for _, value := range test.values() {
			values = append(values, value)
			if n, ok := numeric(value); ok {
				values = append(values, n-1, n+1)
			}
		}
	}
	if t.length == nil {
		return values
	}
	length, _ := t.length(env)
	least, _ := numeric(length)
	return append(slices.DeleteFunc(values, func(v any) bool {
		n, ok := numeric(v)
		return !ok || n < least
	}), least)
}

func isNumber(value any) bool {
	_, ok := numeric(value)
	return ok
}

// enum gives the values that a topic's schema allows for a field of its payload.
func (g *guess) enum(t term, topic string) []any {
	field, ok := strings.CutPrefix(t.text, "event.payload.")
	schema := g.workflow.Topics[topic].Schema
	var shape struct {
		Required   []string
		Properties map[string]struct{ Enum []any }
	}
	if !ok || schema == nil || json.Unmarshal([]byte(schema.String()), &shape) != nil {
		return nil
	}
	values := shape.Properties[field].Enum
	if values != nil && !slices.Contains(shape.Required, field) {
		values = append(values, nil)
	}
	return values
}

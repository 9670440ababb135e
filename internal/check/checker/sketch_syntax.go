package checker

import (
	"slices"
	"strings"

	"github.com/expr-lang/expr"
	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/parser"

	"github.com/ralph/ralph/hats"
	"github.com/ralph/ralph/internal/lang/template"
)

// study parses a steering expression, and notes what it counts. Text that is
// no single expression becomes one unknown.
func (s *Sketch) study(h *hats.Hat, e *hats.Expr) ast.Node {
	source := e.Source
	if whole, ok := template.Whole(source); ok {
		source = whole.Text
	}
	tree, err := parser.Parse(source)
	if err != nil {
		return &ast.MemberNode{Node: &ast.IdentifierNode{Value: "event"}, Property: &ast.StringNode{Value: e.Source}}
	}
	u := usesOf(tree.Node)
	s.Auto = s.Auto || u.auto
	for _, topic := range u.counted {
		count := s.Counts[topic]
		s.Counts[topic] = TopicCount{Enough: max(count.Enough, s.largest(tree.Node)+1), Hats: append(count.Hats, h.ID)}
	}
	return tree.Node
}

// largest gives the greatest constant in an expression, and at least 1.
func (s *Sketch) largest(node ast.Node) int {
	most, env := 1, &hats.Env{Params: s.original.ParamValues()}
	walk(node, func(n ast.Node) {
		if u := usesOf(n); u.unknowns == 0 && len(u.counted) == 0 {
			value, _ := compile(n)(env)
			if number, ok := numeric(value); ok {
				most = max(most, int(number))
			}
		}
	})
	return most
}

// uses says what a piece of an expression depends on.
type uses struct {
	unknowns    int
	event, auto bool
	counted     []string
}

// varying lists the names whose values a sketch lacks, but for the uses that usesOf forgives.
var varying = []string{"event", "events", "item", "key", "index", "parent", "run", "installed", "latest", "times", "$env"}

func usesOf(node ast.Node) (u uses) {
	walk(node, func(n ast.Node) {
		switch n := n.(type) {
		case *ast.IdentifierNode:
			if slices.Contains(varying, n.Value) {
				u.unknowns++
			}
			u.event = u.event || strings.HasPrefix(n.Value, "event")
		case *ast.MemberNode:
			if name := n.String(); name == "event.topic" || name == "run.auto" {
				u.unknowns--
				u.auto = u.auto || name == "run.auto"
			}
		case *ast.CallNode:
			if len(n.Arguments) != 1 || n.Callee.String() != "times" {
				break
			}
			if topic, ok := n.Arguments[0].(*ast.StringNode); ok {
				u.unknowns--
				u.counted = append(u.counted, topic.Value)
			}
		}
	})
	return u
}

func known(node ast.Node) bool { return usesOf(node).unknowns == 0 }

type visitor func(ast.Node)

func (v visitor) Visit(n *ast.Node) { v(*n) }

func walk(node ast.Node, visit visitor) { ast.Walk(&node, visit) }

// A program computes a piece of an expression, and reports whether it could.
type program func(*hats.Env) (any, bool)

func compile(node ast.Node) program {
	switch n := node.(type) {
	case *ast.StringNode:
		return func(*hats.Env) (any, bool) { return n.Value, true }
	case *ast.IntegerNode:
		return func(*hats.Env) (any, bool) { return n.Value, true }
	}
	compiled, err := expr.Compile(node.String())
	return func(env *hats.Env) (any, bool) {
		if err != nil {
			return nil, false
		}
		value, err := expr.Run(compiled, *env)
		return value, err == nil
	}
}

func numeric(value any) (float64, bool) {
	switch v := value.(type) {
	case int:
		return float64(v), true
	case float64:
		return v, true
	}
	return 0, false
}

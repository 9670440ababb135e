package checker

import (
	"github.com/expr-lang/expr/ast"

	"github.com/ralph/ralph/hats"
)

// A condition is a guard, or a part of one.
type condition func(*guess, *hats.Env) bool

// conditionOf takes a guard apart into tests of single terms, so that guards
// that complement each other are seen to.
func conditionOf(node ast.Node) condition {
	if known(node) {
		return computed(node)
	}
	switch n := node.(type) {
	case *ast.UnaryNode:
		if n.Operator == "!" || n.Operator == "not" {
			return not(conditionOf(n.Node))
		}
	case *ast.BinaryNode:
		return binary(n)
	}
	return flag(node)
}

func computed(node ast.Node) condition {
	run, otherwise := compile(node), flag(node)
	return func(g *guess, env *hats.Env) bool {
		value, _ := run(env)
		if holds, ok := value.(bool); ok {
			return holds
		}
		return otherwise(g, env)
	}
}

func not(c condition) condition {
	return func(g *guess, env *hats.Env) bool { return !c(g, env) }
}

// flag treats a whole expression as one unknown truth.
func flag(node ast.Node) condition {
	t := termOf(node)
	return func(g *guess, env *hats.Env) bool { return g.holds(t, env, test{op: "==", with: true}, t.text) }
}

var (
	negations = map[string]string{"!=": "==", ">=": "<", "<=": ">"}
	mirrors   = map[string]string{"==": "==", "<": ">", ">": "<"}
)

func binary(n *ast.BinaryNode) condition {
	switch op := n.Operator; {
	case op == "&&" || op == "and":
		left, right := conditionOf(n.Left), conditionOf(n.Right)
		return func(g *guess, env *hats.Env) bool { return left(g, env) && right(g, env) }
	case op == "||" || op == "or":
		left, right := conditionOf(n.Left), conditionOf(n.Right)
		return func(g *guess, env *hats.Env) bool { return left(g, env) || right(g, env) }
	case negations[op] != "":
		return not(binary(&ast.BinaryNode{Operator: negations[op], Left: n.Left, Right: n.Right}))
	case mirrors[op] != "" && known(n.Left):
		return comparison(&ast.BinaryNode{Operator: mirrors[op], Left: n.Right, Right: n.Left})
	case (mirrors[op] != "" || op == "in") && known(n.Right):
		return comparison(n)
	}
	return flag(n)
}

// comparison tests an unknown term, on the left, against a known value.
func comparison(n *ast.BinaryNode) condition {
	t, right, text, otherwise := termOf(n.Left), compile(n.Right), n.String(), flag(n)
	return func(g *guess, env *hats.Env) bool {
		value, ok := right(env)
		_, isList := value.([]any)
		switch {
		case !ok, n.Operator == "in" && !isList, (n.Operator == "<" || n.Operator == ">") && !isNumber(value):
			return otherwise(g, env)
		case value == false:
			return !g.holds(t, env, test{op: "==", with: true}, t.text)
		}
		return g.holds(t, env, test{op: n.Operator, with: value}, text)
	}
}

package hats

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/expr-lang/expr"
	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/file"
	"github.com/expr-lang/expr/parser"
	"github.com/expr-lang/expr/vm"

	"github.com/ralph/ralph/internal/lang/yamltree"
	"github.com/ralph/ralph/internal/text/phrase"
)

// An evalError is the failure of an expression, at its place in the file.
type evalError struct {
	pos     yamltree.Position
	message string
}

func (e *evalError) Error() string {
	pos := position(e.pos)
	return pos.String() + ": " + e.message + pos.usedAt("; ")
}

// compile checks one expression, written at pos.
func (l *loader) compile(source string, pos yamltree.Position) term {
	if strings.TrimSpace(source) == "" {
		l.report(Error, pos, "expression", "the expression is empty")
		return broken
	}
	tree, err := parser.Parse(source)
	if err != nil {
		l.report(Error, pos, "expression", "%s in %s", cause(err), brief(source))
		return broken
	}
	uses := &usage{loader: l, pos: pos, static: true}
	ast.Walk(&tree.Node, uses)
	program, err := l.program(source)
	if err != nil {
		l.report(Error, pos, "expression", "%s in %s%s", cause(err), brief(source), nameHint(cause(err)))
	}
	if err != nil || uses.faulty {
		return broken
	}
	params := l.params
	return term{static: uses.static, gives: resultKind(program.Node()), eval: func(env *Env) (any, error) {
		value, err := expr.Run(program, env.with(params))
		if err != nil {
			return nil, &evalError{pos, fmt.Sprintf("cannot compute %s: %s", brief(source), cause(err))}
		}
		if value, err = toJSON(reflect.ValueOf(value)); err != nil {
			return nil, &evalError{pos, fmt.Sprintf("%s %v", brief(source), err)}
		}
		return value, nil
	}}
}

// program compiles each source once, since a part repeats its expressions at every use.
func (l *loader) program(source string) (*vm.Program, error) {
	if known := l.programs[source]; known != nil {
		return known, nil
	}
	program, err := expr.Compile(source, dialect...)
	l.programs[source] = program
	return program, err
}

// resultKind trusts the library's inference only where it is exact: it takes
// `a ?? b` and `c ? a : b` to have the type of one side.
func resultKind(n ast.Node) reflect.Kind {
	binary, isBinary := n.(*ast.BinaryNode)
	if _, isChoice := n.(*ast.ConditionalNode); isChoice || isBinary && binary.Operator == "??" {
		return reflect.Invalid
	}
	return n.Type().Kind()
}

// with copies the Env, and fills in what a caller left out.
func (e *Env) with(params map[string]any) Env {
	var env Env
	if e != nil {
		env = *e
	}
	if env.Params == nil {
		env.Params = params
	}
	if env.Latest == nil {
		env.Latest = func(string) any { return nil }
	}
	if env.Times == nil {
		env.Times = func(string) int { return 0 }
	}
	return env
}

// cause gives the library's message on one line, without its excerpt.
func cause(err error) string {
	message := err.Error()
	if located, ok := errors.AsType[*file.Error](err); ok {
		message = located.Message
	}
	return ownWords.Replace(strings.Join(strings.Fields(message), " "))
}

// ownWords puts the names that a workflow's author knows in place of Go's.
var ownWords = strings.NewReplacer("type hats.Message", "an event", "type hats.RunInfo", "run")

// brief quotes an expression for a message of one line.
func brief(source string) string {
	const most = 80
	text := []rune(strings.Join(strings.Fields(source), " "))
	if len(text) > most {
		text = append(text[:most], '…')
	}
	return "`" + string(text) + "`"
}

// nameHint adds the nearest name to a complaint about an unknown one.
func nameHint(message string) string {
	for complaint, names := range map[string][]string{
		"unknown name ":          envNames,
		"an event has no field ": exprNames[Message](),
		"run has no field ":      exprNames[RunInfo](),
	} {
		if name, ok := strings.CutPrefix(message, complaint); ok {
			return "; " + phrase.Hint(name, names)
		}
	}
	return ""
}

var envNames = exprNames[Env]()

func exprNames[T any]() []string {
	var names []string
	for field := range reflect.TypeFor[T]().Fields() {
		names = append(names, field.Tag.Get("expr"))
	}
	return names
}

// usage learns what an expression depends on, and checks the names in it.
type usage struct {
	*loader
	pos            yamltree.Position
	static, faulty bool
}

func (u *usage) Visit(at *ast.Node) {
	switch n := (*at).(type) {
	case *ast.IdentifierNode:
		if n.Value == "$env" || n.Value != "params" && slices.Contains(envNames, n.Value) {
			u.static = false
		}
	case *ast.MemberNode:
		if name, ok := n.Property.(*ast.StringNode); ok && isIdentifier(n.Node, "params") {
			u.checkParam(name.Value)
		}
	case *ast.CallNode:
		if len(n.Arguments) == 1 && (isIdentifier(n.Callee, "latest") || isIdentifier(n.Callee, "times")) {
			if topic, ok := n.Arguments[0].(*ast.StringNode); ok {
				u.mentioned = append(u.mentioned, yamltree.String(topic.Value, u.pos))
			}
		}
	}
}

func (u *usage) checkParam(name string) {
	if _, ok := u.params[name]; !ok {
		u.faulty = true
		u.report(Error, u.pos, "param", "unknown parameter %q; %s", name, phrase.Hint(name, slices.Sorted(maps.Keys(u.params))))
	}
}

func isIdentifier(n ast.Node, name string) bool {
	identifier, ok := n.(*ast.IdentifierNode)
	return ok && identifier.Value == name
}

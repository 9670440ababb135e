package hats

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"strings"

	"github.com/ralph/ralph/internal/lang/grammar"
	"github.com/ralph/ralph/internal/lang/template"
	"github.com/ralph/ralph/internal/lang/yamltree"
	"github.com/ralph/ralph/internal/text/lazy"
)

const opening, closing = template.Open, template.Close

// bareReference matches text that was surely meant as an expression.
var bareReference = lazy.Compile(`^(event\.payload\b|(item|parent|params)\.\w+$|latest\()`)

// A term is a piece of a value, before it is given a Kind.
type term struct {
	eval   func(*Env) (any, error)
	static bool
	// gives is the kind of Go value, where that is known before the run.
	gives reflect.Kind
}

func literal(value any) term {
	return term{static: true, eval: func(*Env) (any, error) { return value, nil }}
}

// broken stands in for what failed to compile. It is not static, so nothing
// evaluates it to complain again.
var broken = term{eval: func(*Env) (any, error) { return nil, errors.New("the expression did not compile") }}

// combine makes one term from the values of several.
func combine(parts []term, build func(values []any) any) term {
	t := term{static: true, eval: func(env *Env) (any, error) {
		values := make([]any, len(parts))
		for i, part := range parts {
			var err error
			if values[i], err = part.eval(env); err != nil {
				return nil, err
			}
		}
		return build(values), nil
	}}
	for _, part := range parts {
		t.static = t.static && part.static
	}
	return t
}

func concatenate(parts []term) term {
	t := combine(parts, func(values []any) any {
		var text strings.Builder
		for _, value := range values {
			text.WriteString(render(value))
		}
		return text.String()
	})
	t.gives = reflect.String
	return t
}

func (l *loader) hasExpression(n *node) bool {
	return l.versioned[n.Pos.File] && strings.Contains(n.Text, opening)
}

// template compiles a value with ${{ }} in its text. An absent one gives nil.
func (l *loader) template(n *node, kind Kind) *Expr {
	if n == nil || n.Kind == yamltree.Null {
		return nil
	}
	if kind == Text {
		return l.finish(n, kind, l.interpolate(n, false))
	}
	return l.finish(n, kind, l.data(n))
}

// expression compiles a value whose text is an expression even without ${{ }}.
func (l *loader) expression(n *node, kind Kind) *Expr {
	if n == nil {
		return nil
	}
	if kind == Bool && n.Kind == yamltree.Scalar {
		if asBool := *n; len((&grammar.Shape{Kind: grammar.Bool}).Conform(&asBool, "", false)) == 0 {
			n = &asBool
		}
	}
	source, isText := n.Value.(string)
	switch source = strings.TrimSpace(source); {
	case !isText || l.hasExpression(n):
		return l.finish(n, kind, l.data(n))
	case strings.HasPrefix(source, opening) && strings.HasSuffix(source, closing):
		source = source[len(opening) : len(source)-len(closing)]
	}
	return l.finish(n, kind, l.compile(source, l.Find(n, source)))
}

// finish gives a term its Kind. A static one is computed now, once.
func (l *loader) finish(n *node, kind Kind, t term) *Expr {
	e := &Expr{Source: cmp.Or(n.Text, render(n.Data())), Kind: kind, Pos: position(n.Pos), Static: t.static}
	e.eval = func(env *Env) (any, error) {
		value, err := t.eval(env)
		if err != nil {
			return nil, err
		}
		if value, err = convert(value, kind); err != nil {
			return nil, &evalError{n.Pos, fmt.Sprintf("%s %v", brief(e.Source), err)}
		}
		return value, nil
	}
	if wanted := mismatch(t.gives, kind); !t.static && wanted != "" {
		l.errorf(n, "expression", "%s can never give %s", brief(e.Source), wanted)
	}
	if t.static {
		value, err := e.eval(nil)
		if fault, ok := errors.AsType[*evalError](err); ok {
			l.report(Error, fault.pos, "expression", "%s", fault.message)
			e.Static = false
		} else {
			e.eval = literal(value).eval
		}
	}
	return e
}

// data compiles any YAML value, expanding the text in it but not its keys.
func (l *loader) data(n *node) term {
	var parts []term
	switch n.Kind {
	case yamltree.List:
		for _, item := range n.Items {
			parts = append(parts, l.data(item))
		}
		return combine(parts, func(values []any) any { return values })
	case yamltree.Map:
		for _, value := range n.All() {
			parts = append(parts, l.data(value))
		}
		return combine(parts, func(values []any) any {
			fields := make(map[string]any, len(values))
			for i, value := range values {
				fields[n.Entries[i].Key.Text] = value
			}
			return fields
		})
	}
	return l.interpolate(n, true)
}

// interpolate compiles a scalar. If typed, text that is one whole ${{ }} keeps
// the type of its value.
func (l *loader) interpolate(n *node, typed bool) term {
	if !l.hasExpression(n) {
		return literal(n.Value)
	}
	if whole, ok := template.Whole(n.Text); ok && typed {
		return l.compile(whole.Text, l.Find(n, whole.Written))
	}
	pieces, unclosed := template.Split(n.Text)
	var parts []term
	for _, piece := range pieces {
		if piece.Expression {
			parts = append(parts, l.compile(piece.Text, l.Find(n, piece.Written)))
		} else {
			parts = append(parts, literal(piece.Text))
		}
	}
	if unclosed != "" {
		l.report(Error, l.Find(n, unclosed), "expression", "${{ has no closing }}; for the characters themselves write $${{")
		return broken
	}
	return concatenate(parts)
}

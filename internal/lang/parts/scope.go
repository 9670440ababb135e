package parts

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/expr-lang/expr/parser/lexer"

	"github.com/ralph/ralph/internal/lang/grammar"
	"github.com/ralph/ralph/internal/lang/template"
	"github.com/ralph/ralph/internal/lang/yamltree"
	"github.com/ralph/ralph/internal/text/lazy"
	"github.com/ralph/ralph/internal/text/phrase"
)

// A scope is one use of a part, or the workflow's own file. It says what
// `inputs` and `this` mean there.
type scope struct {
	*expander
	// The rest is empty for the workflow's own file.
	use    *yamltree.Use
	inputs *node
	// within lists the files of the parts that are being expanded, this one last.
	within []string
}

// resolve puts in the files that a tree names and, in a part, its inputs and key.
func (s *scope) resolve(n *node, shape *grammar.Shape) *node {
	return rewrite(n, shape, func(n *node, shape *grammar.Shape) *node {
		if n.Kind == yamltree.Map {
			n = s.fileText(n)
		}
		if n == nil || s.use == nil {
			return n
		}
		return s.scalar(n, shape)
	})
}

func (s *scope) scalar(n *node, shape *grammar.Shape) *node {
	if !strings.Contains(n.Text, "inputs") && !strings.Contains(n.Text, "this") {
		return n
	}
	if isBare(n, shape) {
		return setText(n, s.expression(n, n.Text))
	}
	if piece, ok := template.Whole(n.Text); ok {
		if value := s.valueOf(n, piece); value != nil {
			return s.copyOf(value, n)
		}
	}
	if shape.Kind == grammar.Command {
		return n
	}
	setText(n, s.names(n.Text, shape))
	return setText(n, replaceExpressions(n.Text, func(piece template.Piece) string {
		switch value := s.valueOf(n, piece); {
		case value == nil:
			return template.Open + s.expression(n, piece.Text) + template.Close
		case !s.afford(value, n):
			return ""
		case value.Kind == yamltree.Scalar, value.Kind == yamltree.Null:
			return value.Text
		default:
			return template.Open + " " + asExpression(value) + " " + template.Close
		}
	}))
}

// copyOf gives a value to stand in the place of n. An empty one stands for nothing.
func (s *scope) copyOf(value, n *node) *node {
	if value.Kind == yamltree.Null || !s.afford(value, n) {
		return nil
	}
	return value.Clone()
}

var (
	thisAtStart = lazy.Compile(`(^|,\s*)this($|[._,])`)
	thisName    = lazy.Compile(`^this[._][\pL\pM\pN_.*-]*$`)
	inputName   = lazy.Compile(`^[\pL_][\pL\p{Nd}_]*$`)
)

// names puts the key in place of `this`, in text that holds topics or ids. A
// value that is handed to another part may be either.
func (s *scope) names(text string, shape *grammar.Shape) string {
	switch {
	case shape.Kind == grammar.Topic, shape.Kind == grammar.Pattern, shape.Kind == grammar.HatID,
		shape.Kind == grammar.Anything && shape.FromFile && thisName().MatchString(text):
		return s.name(text)
	}
	return text
}

func (s *scope) name(text string) string {
	return thisAtStart().ReplaceAllString(text, "${1}"+strings.ReplaceAll(s.use.Key, "$", "$$")+"${2}")
}

// valueOf gives the value of an expression that is just `this` or one input, else nil.
func (s *scope) valueOf(n *node, piece template.Piece) *node {
	source := strings.TrimSpace(piece.Text)
	if source == "this" {
		return yamltree.String(s.use.Key, n.Pos)
	}
	if name, ok := strings.CutPrefix(source, "inputs."); ok && inputName().MatchString(name) {
		return s.input(n, name)
	}
	return nil
}

func (s *scope) input(n *node, name string) *node {
	if value := s.inputs.Get(name); value != nil {
		return value
	}
	at := &node{Pos: s.files.Find(n, "inputs."+name)}
	s.abandon(at, "input", "unknown input %q; %s", name, phrase.Hint(name, s.inputs.Keys()))
	return at
}

// expression rewrites the source itself, so that the checker reads it as any other.
func (s *scope) expression(n *node, source string) string {
	return replaceTokens(source, func(tokens []lexer.Token, at int) (string, int) {
		switch token := tokens[at]; {
		case token.Kind == lexer.String && thisName().MatchString(token.Value):
			return strconv.Quote(s.name(token.Value)), 1
		case token.Kind != lexer.Identifier || isField(tokens, at):
		case token.Value == "this":
			return strconv.Quote(s.use.Key), 1
		case token.Value == "inputs" && isDot(tokens[at+1]) && tokens[at+2].Kind != lexer.EOF:
			if value := s.input(n, tokens[at+2].Value); s.afford(value, n) {
				return "(" + asExpression(value) + ")", 3
			}
		}
		return "", 0
	})
}

func isDot(token lexer.Token) bool { return token.Is(lexer.Operator, ".", "?.") }

// isField tells the x of a.x and of {x: 1} from a variable.
func isField(tokens []lexer.Token, at int) bool {
	return at > 0 && (isDot(tokens[at-1]) ||
		tokens[at+1].Is(lexer.Operator, ":") && (tokens[at-1].Is(lexer.Bracket, "{") || tokens[at-1].Is(lexer.Operator, ",")))
}

// asExpression gives the source of an expression that has a value's meaning.
func asExpression(value *node) string {
	var terms []string
	switch text, isText := value.Value.(string); {
	case value.Kind == yamltree.Null:
		return "nil"
	case value.Kind == yamltree.List:
		for _, item := range value.Items {
			terms = append(terms, asExpression(item))
		}
		return "[" + strings.Join(terms, ", ") + "]"
	case value.Kind == yamltree.Map:
		for key, field := range value.All() {
			terms = append(terms, strconv.Quote(key.Text)+": "+asExpression(field))
		}
		return "{" + strings.Join(terms, ", ") + "}"
	case isText:
		return textAsExpression(text)
	}
	return fmt.Sprint(value.Value)
}

func textAsExpression(text string) string {
	if piece, ok := template.Whole(text); ok {
		return "(" + strings.TrimSpace(piece.Text) + ")"
	}
	pieces, unclosed := template.Split(text)
	var terms []string
	for _, piece := range pieces {
		if piece.Expression {
			terms = append(terms, "string(("+piece.Text+") ?? \"\")")
		} else {
			terms = append(terms, strconv.Quote(piece.Text))
		}
	}
	if unclosed != "" || len(terms) == 0 {
		terms = append(terms, strconv.Quote(unclosed))
	}
	return strings.Join(terms, " + ")
}

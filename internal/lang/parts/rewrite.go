package parts

import (
	"strings"

	"github.com/expr-lang/expr/file"
	"github.com/expr-lang/expr/parser/lexer"

	"github.com/ralph/ralph/internal/lang/grammar"
	"github.com/ralph/ralph/internal/lang/template"
	"github.com/ralph/ralph/internal/lang/yamltree"
)

// An edit gives the value that takes the place of a key, a scalar or a
// {file: PATH}. With nil, the entry or item is removed.
type edit func(n *node, shape *grammar.Shape) *node

// rewrite edits a tree in place. A list that takes an item's place is spliced.
func rewrite(n *node, shape *grammar.Shape, change edit) *node {
	if shape == nil {
		return n
	}
	shape = shape.For(n)
	if n.Kind == yamltree.Scalar || shape.FromFile && namesFile(n) {
		return change(n, shape)
	}
	items, entries := n.Items, n.Entries
	n.Items, n.Entries = nil, nil
	for _, item := range items {
		switch now := rewrite(item, shape.Item(), change); {
		case now == nil:
		case now != item && now.Kind == yamltree.List:
			n.Items = append(n.Items, now.Items...)
		default:
			n.Items = append(n.Items, now)
		}
	}
	for _, e := range entries {
		if key := change(e.Key, shape.Key()); key != nil {
			if value := rewrite(e.Value, shape.Value(key.Text), change); value != nil {
				n.Entries = append(n.Entries, yamltree.Entry{Key: key, Value: value})
			}
		}
	}
	return n
}

// setText changes a scalar, and keeps the type of one that stays the same.
func setText(n *node, text string) *node {
	if text != n.Text {
		n.Text, n.Value = text, text
	}
	return n
}

// isBare reports whether a scalar is an expression that has no ${{ }}.
func isBare(n *node, shape *grammar.Shape) bool {
	return shape.Kind == grammar.Expression && !strings.Contains(n.Text, template.Open)
}

// replaceExpressions gives a text with each of its ${{ }} replaced.
func replaceExpressions(text string, replace func(template.Piece) string) string {
	pieces, unclosed := template.Split(text)
	var result strings.Builder
	for _, piece := range pieces {
		if piece.Expression {
			result.WriteString(replace(piece))
		} else {
			result.WriteString(piece.Written)
		}
	}
	return result.String() + unclosed
}

// replaceTokens edits an expression's source. At each token, replace gives the
// new text for that many tokens, or 0 to keep it. A source that cannot be read
// stays as it is, for the compiler to refuse.
func replaceTokens(source string, replace func(tokens []lexer.Token, at int) (string, int)) string {
	tokens, err := lexer.Lex(file.NewSource(source))
	if err != nil {
		return source
	}
	var result strings.Builder
	runes, copied := []rune(source), 0
	for at := 0; at < len(tokens); at++ {
		if text, count := replace(tokens, at); count > 0 {
			result.WriteString(string(runes[copied:tokens[at].From]) + text)
			at += count - 1
			copied = tokens[at].To
		}
	}
	return result.String() + string(runes[copied:])
}

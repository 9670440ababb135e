// Package template finds the ${{ }} expressions in a text.
package template

import "strings"

// The marks around an expression. A $ before Open makes it plain text.
const (
	Open  = "${{"
	Close = "}}"
)

// A Piece is a stretch of plain text, or one expression.
type Piece struct {
	// Written is the piece as the text has it.
	Written string
	// Text is what it stands for: the plain text, or the expression's source.
	Text       string
	Expression bool
}

// Split cuts a text into pieces. If an expression is never closed, it also
// gives the text from there on.
func Split(text string) (pieces []Piece, unclosed string) {
	plain := func(written, text string) {
		if written != "" {
			pieces = append(pieces, Piece{Written: written, Text: text})
		}
	}
	for {
		before, after, found := strings.Cut(text, Open)
		if !found {
			plain(text, text)
			return pieces, ""
		}
		if strings.HasSuffix(before, "$") {
			plain(before+Open, before+"{{")
			text = after
			continue
		}
		plain(before, before)
		end := expressionEnd(after)
		if end < 0 {
			return pieces, Open + after
		}
		pieces = append(pieces, Piece{Written: Open + after[:end] + Close, Text: after[:end], Expression: true})
		text = after[end+len(Close):]
	}
}

// Whole gives the expression of a text that holds nothing else but spaces.
func Whole(text string) (Piece, bool) {
	pieces, unclosed := Split(strings.TrimSpace(text))
	if unclosed != "" || len(pieces) != 1 || !pieces[0].Expression {
		return Piece{}, false
	}
	return pieces[0], true
}

// expressionEnd finds the }} that is in no string or map, or gives -1.
func expressionEnd(text string) int {
	var quote byte
	depth := 0
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case quote != 0 && quote != '`' && c == '\\':
			i++
		case quote != 0:
			if c == quote {
				quote = 0
			}
		case c == '"' || c == '\'' || c == '`':
			quote = c
		case c == '{':
			depth++
		case c == '}' && depth > 0:
			depth--
		case strings.HasPrefix(text[i:], Close):
			return i
		}
	}
	return -1
}

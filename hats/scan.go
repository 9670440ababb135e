package hats

import (
	"strings"
	"unicode/utf8"

	"github.com/ralph/ralph/internal/lang/yamltree"
)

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
		case strings.HasPrefix(text[i:], closing):
			return i
		}
	}
	return -1
}

// find locates a piece of a scalar in its file. YAML's quoting and folding can
// hide it, and then the scalar's own position has to do.
func (l *loader) find(n *node, piece string) yamltree.Position {
	piece, _, _ = strings.Cut(piece, "\n")
	lines := l.w.lines[n.Pos.File]
	if n.Pos.Line == 0 || piece == "" {
		return n.Pos
	}
	last := min(len(lines), n.Pos.Line+strings.Count(n.Text, "\n")+1)
	for i := n.Pos.Line - 1; i < last; i++ {
		line, skipped := lines[i], 0
		if i == n.Pos.Line-1 {
			runes := []rune(line)
			skipped = min(n.Pos.Column-1, len(runes))
			line = string(runes[skipped:])
		}
		if before, _, found := strings.Cut(line, piece); found {
			return yamltree.Position{File: n.Pos.File, Line: i + 1, Column: skipped + utf8.RuneCountInString(before) + 1}
		}
	}
	return n.Pos
}

package hats

import (
	"strings"
	"unicode/utf8"

	"github.com/ralph/ralph/internal/lang/yamltree"
)

// sourceLines holds the lines of each file, by its name.
type sourceLines map[string][]string

func (s sourceLines) add(name, text string) {
	if len(text) <= yamltree.MaxBytes {
		s[name] = strings.Split(text, "\n")
	}
}

// Find locates a piece of a scalar in its file. YAML's quoting and folding can
// hide it, and then the scalar's own position has to do.
func (l *loader) Find(n *node, piece string) yamltree.Position {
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
			return yamltree.Position{File: n.Pos.File, Line: i + 1, Column: skipped + utf8.RuneCountInString(before) + 1, Use: n.Pos.Use}
		}
	}
	return n.Pos
}

// Package diff shows a reader how a text has changed.
package diff

import (
	"strings"

	"github.com/aymanbagabas/go-udiff"
)

// short is the most lines that are shown whole.
const short = 12

// Of returns a unified diff, or "" if the texts are the same. The texts may be
// pieces of a file, so it has no line numbers, and "…" stands between its hunks.
func Of(old, now string) string {
	old, now = wholeLines(old), wholeLines(now)
	context := udiff.DefaultContextLines
	if strings.Count(old, "\n") <= short {
		context = short
	}
	// It fails only on edits that were made for another text.
	unified, _ := udiff.ToUnified("", "", old, udiff.Lines(old, now), context)
	var hunks []string
	for _, hunk := range strings.Split(unified, "\n@@")[1:] {
		_, lines, _ := strings.Cut(hunk, "\n")
		hunks = append(hunks, strings.TrimSuffix(lines, "\n"))
	}
	return strings.Join(hunks, "\n…\n")
}

func wholeLines(text string) string {
	if text = strings.Trim(text, "\n"); text == "" {
		return ""
	}
	return text + "\n"
}

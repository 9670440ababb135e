package web

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"

	"github.com/ralph/ralph/internal/text/plain"
)

// These bound a diff on a page. `ralph loops diff` has all of it.
const (
	mostFileLines = 1500
	mostDiffLines = 10_000
	longestLine   = 1000
)

// A diffFile is one file's part of a patch.
type diffFile struct {
	Name string
	// Note says that it is new, gone, renamed or binary.
	Note           string
	Added, Removed int
	Lines          []diffLine
	// Cut counts the lines that are not shown.
	Cut int

	// old and now are the numbers of the next lines, once a hunk has begun.
	old, now int
	inHunks  bool
}

// A diffLine is a line of a patch, or of one side of a change.
type diffLine struct {
	// Class is "added", "removed", "hunk" or "".
	Class, Text string
	// Number is the line's in the new file, or for a removed one in the old.
	Number int
}

// splitDiff reads a patch of git's.
func splitDiff(patch string) (files []diffFile) {
	shown := 0
	for text := range strings.SplitSeq(strings.TrimSuffix(patch, "\n"), "\n") {
		if paths, begins := strings.CutPrefix(text, "diff --git "); begins {
			// The two paths are the same, unless a later line names a new one.
			files = append(files, diffFile{Name: strings.TrimPrefix(strings.Trim(paths[len(paths)/2:], ` "`), "b/")})
			continue
		} else if len(files) == 0 {
			continue
		}
		f := &files[len(files)-1]
		if f.inHunks = f.inHunks || strings.HasPrefix(text, "@@ "); !f.inHunks {
			f.readHeader(text)
		} else if line := f.readLine(text); len(f.Lines) < mostFileLines && shown < mostDiffLines {
			f.Lines, shown = append(f.Lines, line), shown+1
		} else {
			f.Cut++
		}
	}
	return files
}

func (f *diffFile) readHeader(text string) {
	if name, ok := strings.CutPrefix(text, "rename to "); ok {
		f.Name = name
	} else if name, ok := strings.CutPrefix(text, "rename from "); ok {
		f.Note = "was " + name
	}
	for prefix, note := range map[string]string{"new file": "new", "deleted file": "deleted", "Binary files": "binary", "new mode": text} {
		if strings.HasPrefix(text, prefix) {
			f.Note = strings.TrimPrefix(f.Note+", "+note, ", ")
		}
	}
}

func (f *diffFile) readLine(text string) (line diffLine) {
	text = plain.Clip(text, longestLine)
	line.Text = plain.Spelt(text)
	switch cmp.Or(text, " ")[0] {
	case '@':
		_, now, _ := strings.Cut(text, "+")
		_, _ = fmt.Sscanf(text, "@@ -%d", &f.old)
		_, _ = fmt.Sscanf(now, "%d", &f.now)
		line.Class = "hunk"
	case '+':
		line.Class, line.Number, f.now, f.Added = "added", f.now, f.now+1, f.Added+1
	case '-':
		line.Class, line.Number, f.old, f.Removed = "removed", f.old, f.old+1, f.Removed+1
	case ' ':
		line.Number, f.old, f.now = f.now, f.old+1, f.now+1
	}
	return line
}

// sides are a test as it was, and as it is.
type sides struct{ Before, After []diffLine }

func sidesOf(old, now string) sides {
	before, after := strings.Split(strings.Trim(old, "\n"), "\n"), strings.Split(strings.Trim(now, "\n"), "\n")
	s := sides{unmarked(before), unmarked(after)}
	for _, change := range lcs.DiffLines(before, after) {
		mark(s.Before[change.Start:change.End], "removed")
		mark(s.After[change.ReplStart:change.ReplEnd], "added")
	}
	return s
}

func unmarked(texts []string) (lines []diffLine) {
	for _, text := range texts {
		lines = append(lines, diffLine{Text: plain.Spelt(text)})
	}
	return lines
}

func mark(lines []diffLine, class string) {
	for i := range lines {
		if lines[i].Text != "" {
			lines[i].Class = class
		}
	}
}

package requirements

import (
	"strings"

	"github.com/ralph/ralph/internal/text/lazy"
	"github.com/ralph/ralph/internal/text/source"
	"github.com/ralph/ralph/internal/tools/testfile"
)

var commentsAtEnd = lazy.Compile(`(?m)(^[ \t]*(#|//|/\*|\*).*\n)+\z`)

// NotesIn returns, by the name of each test in a file, where it may cite a
// requirement: its comments and strings, and the comment just above it.
func NotesIn(file, text string) map[string]string {
	notes := map[string]string{}
	for _, test := range testfile.OutlineOf(file, text).Tests {
		above, _, found := strings.Cut(text, strings.TrimSuffix(test.Text, "\n"))
		if found {
			notes[test.Name] = commentsAtEnd().FindString(above)
		}
		// With no name, it is read in a way that suits any language, and keeps Rust's tests.
		f := source.Parse("", test.Text)
		for _, t := range append(f.Comments, f.Code...) {
			if t.Kind == source.Comment || t.Kind == source.String {
				notes[test.Name] += " / " + t.Text
			}
		}
	}
	return notes
}

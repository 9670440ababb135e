package requirements

import (
	"slices"
	"strings"
	"testing"
)

// FuzzMarkdown holds that requirements can be told apart, and do not depend on the kind of space.
func FuzzMarkdown(f *testing.F) {
	f.Add("## Requirements\n### US-1: Pay\n- AC-1: Cards\n  - FR-2: x\n- Rules:\n  - a\n\n| R-1 | b |\n\nOut of scope:\n- c")
	f.Add("[a]: b\n\n• c")
	f.Fuzz(func(t *testing.T, text string) {
		read := func(text string) []Requirement { return numbered(slices.Concat(readMarkdown(text))) }
		found, seen := read(text), map[[2]string]bool{}
		for _, r := range found {
			if r.ID == "" || seen[[2]string{r.story, r.ID}] {
				t.Fatalf("%+v has no id of its own in %+v", r, found)
			}
			seen[[2]string{r.story, r.ID}] = true
		}
		if pasted := read(strings.ReplaceAll(text, " ", "\u00a0")); !slices.Equal(found, pasted) {
			t.Fatalf("%+v became %+v", found, pasted)
		}
	})
}

package prove

import (
	"slices"
	"strings"

	"github.com/ralph/ralph/internal/store/job"
	"github.com/ralph/ralph/internal/text/lists"
	"github.com/ralph/ralph/internal/tools/testfile"
)

// listRewritten names the edits to old tests that needed no declaration. They hide
// nothing in this change, but may blunt a test for the next, which only a reader can tell.
func (t *trial) listRewritten() error {
	s := t.work
	for _, f := range s.judges(testfile.Tests, testfile.Support) {
		claims := lists.Filter(t.verdict.TestChanges, func(c job.TestChange) bool { return c.File == f.path })
		old := f.oldOutline()
		for _, unit := range old.Tests {
			claimed := slices.ContainsFunc(claims, func(c job.TestChange) bool { return c.Name == unit.Name || c.Name == f.path })
			if now := s.follow(place{f.path, unit}); !claimed && now.Text != "" && losesALine(unit.Nameless(), now.Nameless()) {
				t.verdict.Rewritten = append(t.verdict.Rewritten, f.path+"::"+unit.Name)
			}
		}
		// A claim shows what changed around its test too.
		shown := slices.ContainsFunc(t.verdict.TestChanges, func(c job.TestChange) bool { return strings.Contains(c.New, caption(f.path)) })
		if len(claims) == 0 && !shown && f.is && testfile.IsSource(f.path) && losesALine(old.Rest, f.newOutline().Rest) {
			t.verdict.Rewritten = append(t.verdict.Rewritten, f.path)
		}
	}
	return nil
}

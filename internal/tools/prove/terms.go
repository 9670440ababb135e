package prove

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/ralph/ralph/internal/store/job"
	"github.com/ralph/ralph/internal/text/lazy"
)

// checkTerms has a change declare what it does to the gates and the spec. In a
// run the engine guards those.
func (t *trial) checkTerms() error {
	if t.Run != nil {
		return nil
	}
	before, after := t.configAt(t.work.from), t.configAt(t.work.to)
	old, now := sections(before.Text, "proof", "backpressure"), sections(after.Text, "proof", "backpressure")
	if before.Name != "" && old != now {
		t.demand(claim{
			TestChange: job.TestChange{Name: before.Name, File: before.Name, Kind: job.Settings, Old: old, New: now},
			message:    before.Name + " changes the gates or the settings of the proof", mend: "put them back",
		})
	}
	if spec := t.work.file(filepath.ToSlash(filepath.Clean(t.Repo.Relative(t.Spec)))); spec != nil && reworded(spec.old, spec.new) {
		old, now := difference(lines(spec.old), lines(spec.new))
		t.demand(claim{
			TestChange: job.TestChange{Name: spec.path, File: spec.path, Kind: job.Settings, Old: old, New: now},
			message:    "the spec " + spec.path + " was reworded", mend: "put it back",
		})
	}
	return nil
}

var checkbox = lazy.Compile(`\[[ xX~-]\]`)

// reworded lets a spec gain words, have its boxes ticked and its lines wrapped.
func reworded(old, now string) bool {
	squeeze := func(text string) string {
		return strings.Join(strings.Fields(checkbox().ReplaceAllString(text, "")), " ")
	}
	now = squeeze(now)
	return slices.ContainsFunc(lines(old), func(line string) bool { return !strings.Contains(now, squeeze(line)) })
}

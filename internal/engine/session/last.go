package session

import (
	"fmt"
	"time"

	"github.com/ralph/ralph/internal/store/journal"
	"github.com/ralph/ralph/internal/store/workspace"
	"github.com/ralph/ralph/internal/text/phrase"
	"github.com/ralph/ralph/internal/view/history"
	"github.com/ralph/ralph/internal/view/report"
)

// A Last is the run before a new one, replayed once for all that want to know of it.
type Last struct {
	workspace.Run
	// Past is nil if it cannot be read.
	Past    *history.Run
	Subject history.Subject
	report  *report.Collector
}

// LastIn returns nil where there has been no run.
func LastIn(w *workspace.Workspace) *Last {
	run, err := w.Latest()
	if err != nil {
		return nil
	}
	last := &Last{Run: run, report: report.NewCollector(1)}
	if past, err := history.Load(w, run, func(step journal.Step) {
		last.Subject.Add(step)
		last.report.Add(step)
	}); err == nil {
		last.Past = past
	}
	return last
}

// A legacy is what the last run left that a new one must not take over in silence.
type legacy struct {
	refused *journal.Refusal
	notices []string
}

// legacy finds none in a run that cannot be read, or whose snapshots are gone.
func (last *Last) legacy(w *workspace.Workspace) (l legacy) {
	if last.Past == nil || w.Parallel != nil {
		return l
	}
	for _, c := range last.report.Status(last.Past, time.Now()).TermChanges {
		if c.Status == journal.Declared {
			l.notices = append(l.notices, fmt.Sprintf("in the run %s, %s changed %s for this one: %s", last.ID, c.Hat, c.File, c.Why))
		}
	}
	if w.Repo == nil {
		return l
	}
	if l.refused, _ = last.report.Refusal(last.Past, w.Repo); l.refused != nil {
		l.notices = append(l.notices, describeRefusal(*l.refused))
	}
	return l
}

func describeRefusal(r journal.Refusal) string {
	text := fmt.Sprintf("this run starts from work that the run %s refused (%s): %s.", r.Run, r.Check, phrase.Paths(r.Paths))
	if r.Comparing {
		text += " Its own proof takes that work as given, so it cannot end verified."
	}
	return text + " To go back to before it, stop this run and use `ralph rewind 0 --loop-id " + r.Run + "`"
}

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

// A legacy is what the last run left that a new one must not take over in silence.
type legacy struct {
	refused *journal.Refusal
	notices []string
}

// legacyOf finds none in a run that cannot be read, or whose snapshots are gone.
func legacyOf(w *workspace.Workspace, last workspace.Run) (l legacy) {
	collector := report.NewCollector(1)
	past, err := history.Load(w, last, collector.Add)
	if err != nil || w.Parallel != nil {
		return l
	}
	for _, c := range collector.Status(past, time.Now()).TermChanges {
		if c.Status == journal.Declared {
			l.notices = append(l.notices, fmt.Sprintf("in the run %s, %s changed %s for this one: %s", last.ID, c.Hat, c.File, c.Why))
		}
	}
	if w.Repo == nil {
		return l
	}
	if l.refused, _ = collector.Refusal(past, w.Repo); l.refused != nil {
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

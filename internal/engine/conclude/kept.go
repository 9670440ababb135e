package conclude

import (
	"os"
	"path/filepath"
	"time"

	"github.com/ralph/ralph/internal/store/workspace"
	"github.com/ralph/ralph/internal/sys/files"
	"github.com/ralph/ralph/internal/tools/prove"
	"github.com/ralph/ralph/internal/view/report"
)

// kept is what is stored beside a run's journal of the proof of its branch.
type kept struct {
	prove.Verdict
	// After is the record in which the run's last job had ended.
	After int           `json:"after,omitempty"`
	Took  time.Duration `json:"took_ns,omitempty"`
}

func verdictFile(run workspace.Run) string { return filepath.Join(run.Dir, "verdict.json") }

func load(run workspace.Run) (k kept, err error) {
	err = files.ReadJSON(verdictFile(run), &k)
	return k, err
}

// Last returns what [Prove] last returned for a run.
func Last(run workspace.Run) (prove.Verdict, error) {
	k, err := load(run)
	return k.Verdict, err
}

// Took returns how long that proof took, or 0 if there was none.
func Took(run workspace.Run) time.Duration {
	k, _ := load(run)
	return k.Took
}

// Forget is for a run that goes on, so that [Last] has no verdict on older work.
func Forget(run workspace.Run) error { return os.RemoveAll(verdictFile(run)) }

// AddTo gives that proof to a collector that has all the run's steps.
func AddTo(c *report.Collector, run workspace.Run) {
	if k, err := load(run); err == nil && !k.Untestable {
		c.Conclude(k.Outcome, k.Head, k.After)
	}
}

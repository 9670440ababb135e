package host

import (
	"maps"
	"slices"

	"github.com/ralph/ralph/internal/store/journal"
	"github.com/ralph/ralph/internal/sys/git"
)

// SurveyArrival records the trees of a run that has come from another clone, so
// that no job is blamed for what differs here. An ordinary resume surveys only
// the checkout, and only after it has recovered the jobs that were killed.
func (h *Host) SurveyArrival(note func(journal.Record) error) error {
	ending := h.player.Loop.Status().Ending
	if ending != nil && ending.Reason.Final() {
		return nil
	}
	for _, name := range slices.Sorted(maps.Keys(h.trees)) {
		var record journal.Record
		var err error
		switch t := h.trees[name]; {
		case name == "" && ending == nil:
			err = h.surveyTree(&record)
		case name != "" && t.commit != "" && git.LinkedDir(h.worktreeDir(name)) != "":
			if _, err = h.snapshot(t, &record); err == nil {
				record.Tree.Theirs = []string{}
			}
		}
		if err == nil && record.Tree != nil {
			err = note(record)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Here reports that the workspace is on the run's branch.
func (h *Host) Here() bool {
	return h.workspace.Repo == nil || h.tree("").keeper.Here(h.workspace.Repo)
}

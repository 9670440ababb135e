package host

import (
	"cmp"
	"maps"
	"slices"

	"github.com/ralph/ralph/internal/store/job"
	"github.com/ralph/ralph/internal/store/journal"
	"github.com/ralph/ralph/internal/store/workspace"
	"github.com/ralph/ralph/internal/sys/git"
)

// An arrival is what it takes to compare this clone's files with snapshots from another.
type arrival struct {
	changed journal.ChangedPaths
	// overlays is by the snapshot in which the user last left their files, and bases by that and a base.
	overlays map[string]git.Overlay
	bases    map[[2]string]string
}

func arrivalOf(run workspace.Run) *arrival {
	if _, moved := run.Moved(); !moved {
		return nil
	}
	return &arrival{changed: journal.ChangedPaths{}, overlays: map[string]git.Overlay{}, bases: map[[2]string]string{}}
}

func (a *arrival) observe(step journal.Step) {
	if a == nil {
		return
	}
	known := len(a.changed)
	a.changed.Add(step.Record)
	if len(a.changed) > known {
		clear(a.overlays)
	}
}

// naturalise gives a context's bases this clone's own files, which would otherwise seem to be
// the run's work. If the snapshots cannot be read, the helper that needs them will say so.
func (h *Host) naturalise(c job.Context, t *tree) job.Context {
	a, repo, own := h.arrival, h.workspace.Repo, cmp.Or(t.own, c.ScopeBase)
	if a == nil || own == "" {
		return c
	}
	overlay, known := a.overlays[own]
	if !known {
		overlay, _ = repo.OverlayOf(own, func(path string) bool { return !a.changed[path] })
		a.overlays[own] = overlay
	}
	for _, base := range []*string{&c.RunBase, &c.ScopeBase} {
		key := [2]string{own, *base}
		if a.bases[key] == "" {
			a.bases[key], _ = repo.Overlaid(*base, overlay)
		}
		*base = cmp.Or(a.bases[key], *base)
	}
	c.Native = overlay.Paths
	return c
}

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

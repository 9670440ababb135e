package host

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/hats"
	"github.com/ralph/ralph/internal/store/journal"
	"github.com/ralph/ralph/internal/sys/files"
	"github.com/ralph/ralph/internal/sys/git"
	"github.com/ralph/ralph/internal/sys/glob"
	"github.com/ralph/ralph/internal/text/charset"
	"github.com/ralph/ralph/internal/text/phrase"
)

// A moment says when a job's changes are looked at.
type moment bool

const (
	atExit moment = false
	// afterKill is any time later, so some of the changes may be the user's.
	afterKill moment = true
)

func confines(w *hats.Workflow) bool {
	return len(w.Backpressure.Protect) > 0 || slices.ContainsFunc(w.Hats, func(h *hats.Hat) bool { return h.Writes != nil })
}

// guardTree takes the snapshot that ends a job, holds it to `writes` and
// `protect`, and returns the paths that the job changed.
func (h *Host) guardTree(record *journal.Record, job eventloop.Job, when moment) ([]string, error) {
	t := h.tree(job.Worktree)
	if t.commit == "" {
		return h.compareWithoutGit(t, record)
	}
	before, err := h.snapshot(t, record)
	if err != nil || before.Commit == "" {
		return nil, err
	}
	changed, own := splitOwnOutput(t.repo.Top, t.last.Changed)
	amended := h.amendment(t)
	changed, own = except(changed, amended), append(own, amended...)
	limits := git.Limits{Protect: t.protected(amended)}
	if when == atExit {
		limits.Writes = t.writable(own, h.notesIn(t))
	}
	violation, err := t.repo.Judge(before, t.last, limits)
	if violation != nil && err == nil {
		changed = slices.DeleteFunc(slices.Clone(changed), func(path string) bool { return slices.Contains(violation.Paths, path) })
		err = h.enforce(t, record, job, violation)
	}
	if err == nil {
		// An undo has taken a snapshot of its own.
		t.last.Changed = changed
		var back []string
		back, err = h.rescue(t, record, t.jobs[job.ID], before, amended)
		changed = except(changed, back)
	}
	t.attribute(record, changed)
	return t.jobs[job.ID].changed, err
}

func (h *Host) compareWithoutGit(t *tree, record *journal.Record) (changed []string, err error) {
	before := t.listing
	err = h.surveyTree(record)
	if t.listing != before || record.Tree != nil {
		changed = []string{"files in " + h.workspace.Root}
	}
	return changed, err
}

// writable returns the globs that any of the tree's running jobs may change,
// since a snapshot cannot tell which job changed what. Nil means anything.
func (t *tree) writable(own, notes []string) []string {
	globs := append([]string{}, notes...)
	for _, o := range t.jobs {
		if o.writes == nil {
			return nil
		}
		globs = append(globs, o.writes...)
	}
	if len(t.jobs) > 1 {
		// One job's exception must not forbid what another job may change.
		globs = slices.DeleteFunc(globs, glob.IsException)
	}
	for _, path := range own {
		if rel, err := filepath.Rel(t.repo.Workspace(), filepath.Join(t.repo.Top, path)); err == nil {
			globs = append(globs, glob.Quote(rel))
		}
	}
	return globs
}

// notesIn gives globs for the files that every hat is told to keep. Git sees
// them if the user has committed them, or moved the scratchpad.
func (h *Host) notesIn(t *tree) (globs []string) {
	dir := h.dir(t.name)
	for _, name := range h.sharedNotes() {
		if rel, inside := files.Below(dir, files.From(dir, name)); inside {
			globs = append(globs, glob.Quote(rel))
		}
	}
	return globs
}

// attribute credits each change to the jobs that were allowed to make it.
func (t *tree) attribute(record *journal.Record, changed []string) {
	if len(changed) == 0 || record.Tree == nil {
		return
	}
	record.Tree.Changed = map[string]charset.Names{}
	for _, o := range t.jobs {
		paths := changed
		if allowed, err := t.repo.Globs(o.writes); o.writes != nil && err == nil && len(t.jobs) > 1 {
			paths = slices.DeleteFunc(slices.Clone(changed), func(path string) bool { return !allowed.Match(path) })
		}
		if len(paths) > 0 {
			o.changed, record.Tree.Changed[o.Scope] = append(o.changed, paths...), paths
		}
	}
}

// enforce undoes a violation and fails the job. When jobs share the tree it cannot
// tell whose work it would undo, so it stops the run instead.
func (h *Host) enforce(t *tree, record *journal.Record, job eventloop.Job, v *git.Violation) error {
	what := describeViolation(v)
	if len(t.jobs) > 1 {
		var names []string
		for _, id := range slices.Sorted(maps.Keys(t.jobs)) {
			names = append(names, strings.TrimSpace(t.jobs[id].Hat+" "+t.jobs[id].Item))
		}
		addFailure(record.Finished, "a turn that shared the tree changed "+what)
		return fmt.Errorf("one of several turns that shared the tree (%s) changed %s; nothing was undone, so look at the files before you continue",
			strings.Join(names, ", "), what)
	}
	ref := fmt.Sprintf("%s/undone-%d", h.run.Refs(), job.ID)
	restored, err := t.repo.Undo(v, ref)
	if err != nil {
		return fmt.Errorf("%s changed %s, and that could not be undone: %w", job.Hat, what, err)
	}
	why := fmt.Sprintf("%s changed %s; the change is undone, and kept on %s%s", job.Hat, what, ref, describeRemains(v, restored))
	addFailure(record.Finished, why)
	if record.Finished.Interrupted || record.Finished.Trouble != nil {
		record.Notices = append(record.Notices, why)
	}
	_, err = h.snapshot(t, record)
	return err
}

func describeViolation(v *git.Violation) string {
	outside := slices.DeleteFunc(slices.Clone(v.Paths), func(path string) bool { return slices.Contains(v.Protected, path) })
	var parts []string
	if len(v.Protected) > 0 {
		parts = append(parts, phrase.Paths(v.Protected)+" (protected)")
	}
	if len(outside) > 0 {
		parts = append(parts, phrase.Paths(outside)+" (outside its `writes`)")
	}
	return strings.Join(parts, " and ")
}

func describeRemains(v *git.Violation, restored git.Restored) (text string) {
	if len(v.Committed) > 0 {
		text += "; it was also committed (" + phrase.Paths(v.Committed) + "), and that commit stays"
	}
	if len(restored.Left) > 0 {
		text += "; no copy existed of " + phrase.Paths(restored.Left)
	}
	if restored.MovedTo != "" {
		text += "; ignored files were moved to " + restored.MovedTo
	}
	return text
}

package host

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/internal/engine/terms"
	"github.com/ralph/ralph/internal/store/journal"
	"github.com/ralph/ralph/internal/text/phrase"
)

const commitAsItIs = "Commit the file as it is now."

// A committedBreach is a forbidden change that is undone in the files, and is still in HEAD.
type committedBreach struct {
	journal.TermChange
	// since is what HEAD was before it.
	since string
}

// observeBreaches comes before the step's snapshot is taken in.
func (t *tree) observeBreaches(changes []journal.TermChange) {
	for _, c := range changes {
		if _, known := t.committed[c.File]; c.Status == journal.Committed && !known {
			t.committed[c.File] = committedBreach{c, t.soundHead(c.File)}
		} else if c.Status == journal.Undone {
			delete(t.committed, c.File)
		}
	}
}

// soundHead is HEAD as it was before a file's earlier breach, or else as the job found it.
func (t *tree) soundHead(name string) string {
	if earlier, known := t.committed[name]; known {
		return earlier.since
	}
	if head, undone := t.undone[name]; undone {
		return head
	}
	return t.head
}

// noteUndone remembers paths that were put back on disk, since the index or a commit may still have them.
func (t *tree) noteUndone(paths []string) {
	for _, path := range paths {
		name, _ := filepath.Rel(filepath.Join(".", t.repo.Prefix), path)
		t.undone[name] = t.soundHead(name)
	}
}

// forgetUndone drops those of which git has no other version, and those that a job has changed by right.
func (h *Host) forgetUndone(t *tree, j eventloop.Job) {
	if len(t.undone) == 0 {
		return
	}
	uncommitted, _ := t.repo.Uncommitted()
	doubtful := except(uncommitted, t.jobs[j.ID].changed)
	maps.DeleteFunc(t.undone, func(name, _ string) bool { return !has(doubtful, h.fromTop(name)) })
}

// isCommitted reports that HEAD has a version of a file that is neither the sound one nor the one on disk.
func (h *Host) isCommitted(t *tree, name string) bool {
	return t.repo != nil && t.soundHead(name) != t.last.Head &&
		t.differsFromHead(t.soundHead(name), h.fromTop(name)) && t.differsFromHead(t.last.Tree, h.fromTop(name))
}

// differsFromHead asks git once for each tree, since one commit may hold thousands of forbidden files.
func (t *tree) differsFromHead(other, path string) bool {
	if t.comparedAt != t.last.Commit {
		t.comparedAt, t.compared = t.last.Commit, map[string][]string{}
	}
	paths, known := t.compared[other]
	if !known {
		paths, _ = t.repo.ChangedPaths(other, t.last.Head)
		slices.Sort(paths)
		t.compared[other] = paths
	}
	return has(paths, path)
}

// guardCommits fails every turn that leaves in HEAD a change to the terms, or one against `protect`
// or `writes`, since ralph makes no commit of its own accord. After any job, it journals those that are gone from there.
func (h *Host) guardCommits(t *tree, record *journal.Record, j eventloop.Job) {
	if t.repo == nil {
		return
	}
	h.forgetUndone(t, j)
	var left []string
	held := t.heldFor(j)
	for _, name := range h.suspects(t, record, held) {
		earlier, known := t.committed[name]
		f, isHeld := held[name]
		switch stays := h.isCommitted(t, name) && (!isHeld || t.altersInHead(f)); {
		case stays && t.jobs[j.ID].agent:
			if left = append(left, name); !known {
				record.Terms = append(record.Terms, journal.TermChange{File: name, Kind: cmp.Or(f.Kind, journal.Forbidden), Hat: j.Hat, Status: journal.Committed})
			}
		case !stays && known:
			earlier.Status = journal.Undone
			record.Terms = append(record.Terms, earlier.TermChange)
		}
	}
	if len(left) > 0 {
		addFailure(record.Finished, "the commits still hold a change to "+phrase.Paths(left)+" that was undone. "+commitAsItIs)
	}
}

// heldFor gives a turn's terms by name. A command has none.
func (t *tree) heldFor(j eventloop.Job) map[string]terms.File {
	held := map[string]terms.File{}
	if o := t.jobs[j.ID]; t.terms != nil && o != nil && o.agent && (len(t.committed)+len(t.undone) > 0 || t.head != t.last.Head) {
		for _, f := range t.terms.files {
			held[f.Name] = f
		}
	}
	return held
}

// suspects lists the earlier breaches, the files that were put back, and the terms that changed in the
// job's commits though not on disk, as when a version was left staged. It omits the terms just undone.
func (h *Host) suspects(t *tree, record *journal.Record, held map[string]terms.File) []string {
	names := slices.AppendSeq(slices.Collect(maps.Keys(t.committed)), maps.Keys(t.undone))
	if len(held) > 0 {
		for name, f := range held {
			if t.differsFromHead(t.head, h.fromTop(name)) && !f.Altered() {
				names = append(names, name)
			}
		}
	}
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool {
		return slices.ContainsFunc(record.Terms, func(c journal.TermChange) bool {
			return c.File == name && (c.Status == journal.Undone || c.Status == journal.Committed)
		})
	})
}

// altersInHead lets a tick be committed without the user's own edits to the same file.
func (t *tree) altersInHead(f terms.File) bool {
	content, err := t.repo.FileAt(t.last.Head, f.Name)
	committed := f.Holding(content, err == nil)
	content, err = t.repo.FileAt(t.soundHead(f.Name), f.Name)
	return f.AlteredIn(committed) && (err != nil || f.Holding(content, true).AlteredIn(committed))
}

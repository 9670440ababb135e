package host

import (
	"maps"
	"slices"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/internal/engine/terms"
	"github.com/ralph/ralph/internal/store/journal"
)

const commitAsItIs = "Commit the file as it is now."

// A committedBreach is a change to the terms that is undone in the files, and is still in HEAD.
type committedBreach struct {
	journal.TermChange
	// since is what HEAD was before it.
	since string
}

// observeBreaches comes before the step's snapshot is taken in.
func (t *tree) observeBreaches(changes []journal.TermChange) {
	for _, c := range changes {
		if _, known := t.committed[c.File]; c.Status == journal.Committed && !known {
			t.committed[c.File] = committedBreach{c, t.head}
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
	return t.head
}

// isCommitted reports that HEAD has a version of a file that is neither the sound one nor the one on disk.
func (h *Host) isCommitted(t *tree, name string) bool {
	differsFromHead := func(tree string) bool {
		paths, _ := t.repo.ChangedPaths(tree, t.last.Head)
		return slices.Contains(paths, h.fromTop(name))
	}
	return t.repo != nil && t.soundHead(name) != t.last.Head && differsFromHead(t.soundHead(name)) && differsFromHead(t.last.Tree)
}

// guardCommits fails every turn that leaves altered terms in HEAD, since ralph makes
// no commit of its own accord. After any job, it journals those that are gone from there.
func (h *Host) guardCommits(t *tree, record *journal.Record, j eventloop.Job) {
	if t.repo == nil {
		return
	}
	held := t.heldFor(j)
	for _, name := range h.suspects(t, record, held) {
		earlier, known := t.committed[name]
		f, isHeld := held[name]
		switch stays := h.isCommitted(t, name) && (!isHeld || t.altersInHead(f)); {
		case stays && isHeld:
			addFailure(record.Finished, "the commits still hold a change to "+name+" that was undone. "+commitAsItIs)
			if !known {
				record.Terms = append(record.Terms, journal.TermChange{File: name, Kind: f.Kind, Hat: j.Hat, Status: journal.Committed})
			}
		case !stays && known:
			earlier.Status = journal.Undone
			record.Terms = append(record.Terms, earlier.TermChange)
		}
	}
}

// heldFor gives a turn's terms by name. A command has none.
func (t *tree) heldFor(j eventloop.Job) map[string]terms.File {
	held := map[string]terms.File{}
	if o := t.jobs[j.ID]; t.terms != nil && o != nil && o.agent && (len(t.committed) > 0 || t.head != t.last.Head) {
		for _, f := range t.terms.files {
			held[f.Name] = f
		}
	}
	return held
}

// suspects lists the earlier breaches, and the terms that changed in the job's commits
// though not on disk, as when a version was left staged. It omits those just undone.
func (h *Host) suspects(t *tree, record *journal.Record, held map[string]terms.File) []string {
	names := slices.Collect(maps.Keys(t.committed))
	if len(held) > 0 {
		paths, _ := t.repo.ChangedPaths(t.head, t.last.Head)
		for name, f := range held {
			if slices.Contains(paths, h.fromTop(name)) && !f.Altered() {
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

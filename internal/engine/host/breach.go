package host

import (
	"fmt"
	"os"
	"path"
	"path/filepath"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/internal/engine/terms"
	"github.com/ralph/ralph/internal/store/journal"
)

func (h *Host) undoneCopy(j eventloop.Job, f terms.File) string {
	return filepath.Join(h.run.JobFile(j.ID, "undone"), f.Name)
}

// undoBreaches puts back what the snapshots could not, as git ignores it or is
// not there, and tells the agent and the user what they can do instead.
func (h *Host) undoBreaches(t *tree, record *journal.Record, j eventloop.Job, breaches []terms.File) error {
	for _, f := range breaches {
		if prompt := h.player.Loop.Run().Prompt; prompt != t.terms.prompt && t.name == "" && h.isPromptFile(t, f) {
			f = f.Holding([]byte(prompt), true)
		}
		if f.Altered() {
			if err := f.Restore(); err != nil {
				return fmt.Errorf("%s changed %s, and that could not be undone: %w", j.Hat, f.Name, err)
			}
		}
		change := journal.TermChange{File: f.Name, Kind: f.Kind, Hat: j.Hat, Status: journal.Undone}
		if h.isCommitted(t, f.Name) {
			change.Status = journal.Committed
		}
		record.Terms = append(record.Terms, change)
		addFailure(record.Finished, explainBreach(change))
		record.Notices = append(record.Notices, h.offerBack(t, f, j))
	}
	return nil
}

// fromTop spells a name in the workspace as git does.
func (h *Host) fromTop(name string) string {
	if h.workspace.Repo == nil {
		return name
	}
	return path.Join(h.workspace.Repo.Prefix, name)
}

func explainBreach(c journal.TermChange) string {
	const ask = "If it is wrong, say so with `ralph emit " + eventloop.TopicQuestion + "`."
	text := map[journal.TermKind]string{
		journal.Spec:     "%s is the spec, which only the user may change, so it is as it was. " + ask,
		journal.Criteria: "%s holds the plan's criteria, which only the user may change, so it is as it was. " + ask,
		journal.Config: "%[1]s configures the run, so it is as it was. If the work needs the change, make it again and run " +
			"`ralph tools test declare %[1]s --why TEXT`: it then stays, for the next run.",
	}[c.Kind]
	if c.Status == journal.Committed {
		text += " " + commitAsItIs
	}
	return fmt.Sprintf(text, c.File)
}

// offerBack is for the user, since an edit of theirs during a turn looks just like the agent's.
func (h *Host) offerBack(t *tree, f terms.File, j eventloop.Job) string {
	text := fmt.Sprintf("%s changed during %s's turn, and is put back", f.Name, j.Hat)
	kept := h.undoneCopy(j, f)
	switch _, err := os.Stat(kept); {
	case err != nil:
		return text
	case h.isPromptFile(t, f):
		return fmt.Sprintf("%s; if the edit was yours: ralph amend -P %s", text, kept)
	default:
		return fmt.Sprintf("%s; if the edit was yours, it is in %s, and `ralph pause` lets you make it", text, kept)
	}
}

package conclude

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/internal/store/job"
	"github.com/ralph/ralph/internal/store/journal"
	"github.com/ralph/ralph/internal/store/workspace"
	"github.com/ralph/ralph/internal/tools/prove"
	"github.com/ralph/ralph/internal/view/history"
)

// A record is what a run's own commands did about commits and proofs.
type record struct {
	*history.Run
	// papers are the globs that it kept out of its commits.
	papers []string
	// proof is its last of the whole work, or zero.
	proof prove.Verdict
	// lastJob is the record in which its last job ended.
	lastJob int
	// revisions counts the times that it was reopened with new commits, and head is HEAD at the last of them.
	revisions int
	head      string
}

func read(w *workspace.Workspace, run workspace.Run) (r record, err error) {
	r.Run, err = history.Load(w, run, func(step journal.Step) {
		r.noteRevision(step)
		if step.Ended == nil {
			return
		}
		r.lastJob = step.Seq
		if command, ok := step.Ended.Work.(eventloop.RunCommand); ok {
			r.notePapers(slices.Concat(command.Argv, strings.Fields(command.Shell)))
			r.noteProof(step.Finished.Output)
		}
	})
	return r, err
}

// noteRevision does not count a return to work whose first commit was refused.
func (r *record) noteRevision(step journal.Step) {
	switch {
	case step.Tree == nil:
	case step.Started != nil:
		r.head = step.Tree.Head
	case step.Resumed != nil && step.Resumed.Reopen != "" && step.Tree.Head != r.head:
		r.revisions, r.head = r.revisions+1, step.Tree.Head
	}
}

func (r *record) notePapers(words []string) {
	if len(words) < 3 || words[1] != "tools" || words[2] != "commit" {
		return
	}
	for i, word := range words {
		glob, found := strings.CutPrefix(word, "--exclude=")
		if word == "--exclude" && i+1 < len(words) {
			glob, found = words[i+1], true
		}
		// A commit of a few named files excludes everything else, and says nothing about it.
		if glob = strings.Trim(glob, `"'`); found && glob != "" && glob != "**" && !slices.Contains(r.papers, glob) {
			r.papers = append(r.papers, glob)
		}
	}
}

func (r *record) noteProof(output eventloop.Payload) {
	var v prove.Verdict
	whole := func(e job.Evidence) bool { return e.Kind == job.ProofKind && e.Whole }
	if json.Unmarshal([]byte(output), &v) == nil && v.Head != "" && slices.ContainsFunc(v.Evidence, whole) {
		r.proof = v
	}
}

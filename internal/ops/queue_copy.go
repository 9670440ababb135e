package ops

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/ralph/ralph/hats"
	"github.com/ralph/ralph/internal/engine/parallel"
	"github.com/ralph/ralph/internal/engine/parcel"
	stored "github.com/ralph/ralph/internal/store/queue"
	"github.com/ralph/ralph/internal/store/workspace"
	"github.com/ralph/ralph/internal/sys/files"
)

// copyOf returns the workspace that an entry has or had, or nil.
func copyOf(checkout *workspace.Workspace, e stored.Entry) *workspace.Workspace {
	if !e.Begun() {
		return nil
	}
	return checkout.ParallelNamed(e.ID)
}

// queuedAs returns the entry whose copy a workspace is, as stored. It is nil for any other, and if the queue cannot be read.
func queuedAs(w *workspace.Workspace) *stored.Entry {
	if w == nil || w.Parallel == nil {
		return nil
	}
	checkout, err := w.Checkout()
	if err != nil {
		return nil
	}
	q, err := stored.Of(checkout).Read()
	if err != nil {
		return nil
	}
	return q.Entry(w.RunName())
}

// projectOf returns the workspace in the checkout that an entry was added in.
func projectOf(checkout *workspace.Workspace, e stored.Entry) (*workspace.Workspace, error) {
	if e.Dir == checkout.Repo.Prefix {
		return checkout, nil
	}
	return workspace.Open(filepath.Join(checkout.Repo.Top, e.Dir))
}

func objectiveOf(e stored.Entry, spec stored.Spec) hats.RunInfo {
	objective := hats.RunInfo{Prompt: e.Prompt, PromptPath: e.PromptFile}
	if at := slices.IndexFunc(spec, func(f stored.File) bool { return f.Path == objective.PromptPath }); at >= 0 {
		objective.Prompt = files.Decode(spec[at].Data)
	}
	return objective
}

// startingPoint returns the commit at which an entry's branch is to begin.
func startingPoint(project *workspace.Workspace, q *stored.Queue, e stored.Entry, pr bool) (string, error) {
	repo := project.Repo
	if tip, err := repo.Tip(e.Branch()); err != nil {
		return "", err
	} else if tip != "" || project.NameUsed(e.ID) {
		return "", fmt.Errorf("something else has taken the branch %s since the entry was added; remove the entry, and add it again", e.Branch())
	}
	if pr && !e.Stacked && e.Pull != nil && e.Pull.From != "" {
		return e.Pull.From, nil
	}
	from, err := repo.Resolve(e.Onto())
	if parent := q.Entry(e.After); from == "" && e.Stacked && parent != nil && parent.Proof != nil {
		// Its branch was merged and deleted.
		from, err = repo.Resolve(parent.Proof.Head)
	}
	if err == nil && from == "" {
		err = fmt.Errorf("its base %s is gone; add it again with another --base", e.Onto())
	}
	return from, err
}

// openCopy makes an entry's copy, unless it is there. A branch that was deleted is made again where it was.
func openCopy(ctx context.Context, project *workspace.Workspace, e stored.Entry, workflow *hats.Workflow, objective hats.RunInfo) (*workspace.Workspace, error) {
	spec, err := stored.Of(project).Thaw(e)
	if err != nil {
		return nil, err
	}
	return parallel.Named{Name: e.ID, From: e.LastTip(), Workflow: workflow, Objective: objective, Spec: spec}.Open(ctx, project)
}

// unshelve brings back the copy of an entry that is done, for a run that is to be reopened.
func unshelve(ctx context.Context, run Run) (Run, error) {
	if p := run.Workspace.Parallel; p == nil || p.Merge != workspace.Shelved {
		return run, nil
	}
	project, err := run.Workspace.Checkout()
	if err != nil {
		return run, err
	}
	q, err := stored.Of(project).Read()
	past, pastErr := run.load(nil)
	if err := cmp.Or(err, pastErr); err != nil {
		return run, err
	}
	e := q.Entry(run.Workspace.RunName())
	if e == nil || e.Proof == nil {
		return run, nil
	}
	if run.Workspace, err = openCopy(ctx, project, *e, past.Loop.Workflow(), past.Loop.Run()); err != nil {
		return run, err
	}
	_, err = stored.Of(project).UpdateEntry(e.ID, func(e *stored.Entry) { e.Copy = true })
	return run, err
}

// packRun returns the commit of the parcel with an entry's run, or "" if it has none yet.
func packRun(packer *parcel.Packer, project *workspace.Workspace, e stored.Entry, parents ...string) (string, error) {
	tree := copyOf(project, e)
	if tree == nil || e.Run == "" {
		return "", nil
	}
	_, run := project.ParallelRun(e.ID, e.Run)
	packed, err := packer.Pack(tree, run, parcel.Extra{Parents: parents})
	return packed.Commit, err
}

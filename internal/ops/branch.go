package ops

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/ralph/ralph/hats"
	"github.com/ralph/ralph/internal/engine/session"
	"github.com/ralph/ralph/internal/engine/stand"
	"github.com/ralph/ralph/internal/store/workspace"
)

// newRunOn changes branch before it reads anything, since the prompt and the
// settings are that branch's. A run that cannot start leaves HEAD as it was.
func (c Caller) newRunOn(ctx context.Context, r Request, o Observer) (*Session, error) {
	w, lock, err := c.lockCheckout(ctx, r, o, "--branch")
	if err != nil {
		return nil, err
	}
	opened, err := c.openOnBranch(w, lock, r, o)
	if err != nil {
		lock.Release()
	}
	return opened, err
}

// lockCheckout is for a flag with which a run changes branch.
func (c Caller) lockCheckout(ctx context.Context, r Request, o Observer, flag string) (*workspace.Workspace, *workspace.Lock, error) {
	w, err := c.here()
	if err != nil {
		return nil, nil, err
	}
	if err := mayChooseBranch(w, flag); err != nil {
		return nil, nil, err
	}
	lock, err := lockTree(ctx, w, r, o)
	if busy, ok := errors.AsType[*workspace.BusyError](err); ok {
		err = fmt.Errorf("%w\nA run with %s needs the checkout itself; with --exclusive it waits", busy, flag)
	}
	return w, lock, err
}

func (c Caller) openOnBranch(w *workspace.Workspace, lock *workspace.Lock, r Request, o Observer) (opened *Session, err error) {
	leave, err := w.Repo.EnterBranch(r.Branch)
	if err != nil {
		return nil, fmt.Errorf("cannot work on the branch %s: %w", r.Branch, err)
	}
	run, err := c.prepare(r, o)
	if err == nil {
		opened, err = c.open(run, lock, r, o)
	}
	if err != nil {
		return nil, errors.Join(err, leave())
	}
	return opened, nil
}

func mayChooseBranch(w *workspace.Workspace, flag string) error {
	switch {
	case w.Repo == nil:
		return errors.New(flag + " needs a git repository; run `git init`")
	case w.Parallel != nil:
		return fmt.Errorf("a parallel run stays on its own branch, %s; leave out %s", w.Parallel.Branch(), flag)
	}
	return nil
}

// mentionLastRun says what a run on a new spec means for the one before it.
func mentionLastRun(run *session.Last, w *workspace.Workspace, workflow *hats.Workflow, next hats.RunInfo, r Request, o Observer) {
	if run == nil || run.Past == nil {
		return
	}
	past, last := run.Past, run.Subject
	if before := past.Loop.Run(); before.PromptPath == next.PromptPath && (next.PromptPath != "" || before.Prompt == next.Prompt) {
		return
	}
	if last.Spec != "" && !isOver(past.Loop) {
		o.Notice(fmt.Sprintf("the run on %s is unfinished, and stays so until `ralph run --continue --loop-id %s`", last.Spec, run.ID))
	}
	if w.Repo == nil || r.Branch != "" || last.Branch == "" || !stand.Commits(workflow) || w.Repo.IsDefault(last.Branch) {
		return
	}
	if branch, _ := w.Repo.Branch(); branch == last.Branch {
		o.Notice(fmt.Sprintf("this run will commit on %s, the branch of the run on %s; `--branch NAME` gives it another",
			branch, cmp.Or(last.Spec, "another prompt")))
	}
}

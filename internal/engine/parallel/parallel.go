// Package parallel gives a run a worktree of its own when its checkout is
// busy, and afterwards merges that worktree or removes it.
package parallel

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/ralph/ralph/hats"
	"github.com/ralph/ralph/internal/engine/copycheck"
	"github.com/ralph/ralph/internal/engine/jobenv"
	"github.com/ralph/ralph/internal/store/workcopy"
	"github.com/ralph/ralph/internal/store/workspace"
)

// Obstacle says why a run cannot have a worktree, or returns nil.
func Obstacle(w *workspace.Workspace, workflow *hats.Workflow) error {
	switch pad := workflow.Core.Scratchpad; {
	case !workflow.Features.Parallel:
		return errors.New("features.parallel is off")
	case w.Parallel != nil:
		return fmt.Errorf("this is a run's worktree already, and not the checkout %s", w.Home())
	case w.Repo == nil:
		return errors.New("this is not a git repository")
	case pad.Enabled && !filepath.IsLocal(pad.Path):
		return fmt.Errorf("both would write the scratchpad %s", pad.Path)
	}
	head, err := w.Repo.Head()
	if err == nil && head == "" {
		return errors.New("the repository has no commit yet")
	}
	return err
}

// Create makes a worktree from HEAD, with the uncommitted files that the run
// needs, and returns the workspace in it.
func Create(ctx context.Context, w *workspace.Workspace, workflow *hats.Workflow, objective hats.RunInfo) (*workspace.Workspace, error) {
	onto, err := w.Repo.Branch()
	if err := errors.Join(err, w.HideRuntimeFiles()); err != nil {
		return nil, err
	}
	maker, globs := makerOf(w, workflow), needs(w.Root, workflow, objective)
	if err := checkCopy(ctx, w, workflow, copycheck.Trial{Maker: maker, Globs: globs}); err != nil {
		return nil, fmt.Errorf("%w\nThe checkout is busy, so this run needs a copy; with --exclusive it waits", err)
	}
	p, err := claimName(w, onto)
	if err != nil {
		return nil, err
	}
	tree, err := maker.Open(ctx, p.Name, p.Branch(), globs)
	if err != nil {
		return nil, errors.Join(err, w.UnclaimParallel(p))
	}
	return workspace.Open(tree.Workspace())
}

// checkCopy comes before there is a run, so its logs go to a temporary folder.
func checkCopy(ctx context.Context, w *workspace.Workspace, workflow *hats.Workflow, trial copycheck.Trial) error {
	dir, err := os.MkdirTemp("", "ralph-check-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	run := workspace.Run{ID: "check", Dir: dir}
	trial.Env, err = jobenv.New(w, run, workflow)
	if err := errors.Join(err, os.MkdirAll(filepath.Dir(run.JobFile(0, "gate")), 0o700)); err != nil {
		return err
	}
	trial.Gates, trial.Busy = workflow.Backpressure.Gates, true
	return trial.Run(ctx)
}

// CatchUp runs `worktree.setup` in the copies of a run that has come from another clone.
func CatchUp(ctx context.Context, w *workspace.Workspace, run workspace.Run, workflow *hats.Workflow) error {
	if !run.Unsurveyed() {
		return nil
	}
	checkout, checkoutErr := w.Checkout()
	trees, err := w.ItemWorktrees(run)
	if err := errors.Join(checkoutErr, err); err != nil {
		return err
	}
	if w.Parallel != nil {
		err = makerOf(checkout, workflow).CatchUp(ctx, w.Parallel.Branch())
	}
	for _, tree := range trees {
		err = errors.Join(err, makerOf(w, workflow).CatchUp(ctx, tree.Branch))
	}
	return err
}

func makerOf(checkout *workspace.Workspace, workflow *hats.Workflow) workcopy.Maker {
	return workcopy.Maker{From: checkout.Repo, Settings: workflow.Worktree, RecordDir: checkout.ProcessDir()}
}

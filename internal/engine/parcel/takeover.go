package parcel

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/ralph/ralph/internal/store/workspace"
	"github.com/ralph/ralph/internal/sys/git"
)

var errNotParallel = errors.New("only a run with a worktree of its own can be taken over or mirrored")

// beside begins an unpacking that is no person's. The caller sees to it that nobody starts the run meanwhile.
func (p *Parcel) beside(w *workspace.Workspace) (*unpacking, error) {
	if p.Parallel == nil {
		return nil, errNotParallel
	}
	u, err := p.unpackIn(w)
	if err != nil {
		return nil, err
	}
	if holder := u.state.HolderHere(); holder != nil {
		return nil, &workspace.BusyError{Holder: *holder}
	}
	return u, nil
}

// TakeOver replaces the copies, the branches and the runs that a clone has under a parallel
// run's name. Of those it keeps only the messages that wait for this run.
func (p *Parcel) TakeOver(ctx context.Context, w *workspace.Workspace) (Arrived, error) {
	u, err := p.beside(w)
	if err != nil {
		return Arrived{}, err
	}
	if u.story, err = p.replay(); err != nil {
		return Arrived{}, err
	}
	if err := inTurn(u.checkout.Sweep, u.clear); err != nil {
		return Arrived{}, err
	}
	return u.settle(ctx)
}

func (u *unpacking) clear() error {
	repo := u.checkout.Repo
	if err := u.dropWorktrees(nil); err != nil {
		return err
	}
	if err := os.RemoveAll(u.Run.RewindingDir()); err != nil {
		return err
	}
	for _, run := range u.state.Runs() {
		if run == u.Run {
			continue
		}
		if err := repo.DeleteRefs(run.Refs()); err != nil {
			return err
		}
		if err := os.RemoveAll(run.Dir); err != nil {
			return err
		}
	}
	u.crossed = crossing{}
	for _, t := range u.Trees {
		if t.Head == "" {
			continue
		}
		if err := repo.PointBranch(cmp.Or(t.Branch, t.Copy), t.Head); err != nil {
			return err
		}
	}
	return repo.DeleteRefs(u.Run.Refs())
}

// Mirror gives a clone a parallel run's folder, refs and branch, to be read. It makes no
// working tree, and writes only what has changed since the last time. Its context
// only lets it stand in for [Parcel.TakeOver].
func (p *Parcel) Mirror(_ context.Context, w *workspace.Workspace) (Arrived, error) {
	u, err := p.beside(w)
	if err != nil {
		return Arrived{}, err
	}
	u.Already = u.crossed.Parcel == p.Commit
	if !u.Already {
		if err := u.mirror(); err != nil {
			return Arrived{}, err
		}
	}
	err = u.open()
	return u.Arrived, err
}

func (u *unpacking) mirror() error {
	t := u.Trees[0]
	if tree, found := presentWorktree(u.checkout.Repo, t.Copy); found {
		return fmt.Errorf("the run %s has a worktree here, in %s", u.Parallel.Name, tree.Path)
	}
	var earlier map[string]git.Listed
	if u.crossed.Mirrored {
		earlier, _ = u.repo.List(u.crossed.Parcel) // Without it, all is written again.
	}
	return inTurn(
		func() error { return u.repo.RefuseCheckedOut(t.Branch) }, func() error { return u.placeBranch(t) }, u.setRefs, u.claim,
		func() error { return u.writeFolder(earlier) }, func() error { return u.noteCrossing(u.Run, nil, true) },
	)
}

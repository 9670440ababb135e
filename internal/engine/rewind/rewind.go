package rewind

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/internal/store/job"
	"github.com/ralph/ralph/internal/store/workcopy"
	"github.com/ralph/ralph/internal/sys/git"
	"github.com/ralph/ralph/internal/sys/proc"
)

// Saved says where a rewind has kept what it took away.
type Saved struct {
	// Ref holds every file as it was, and Head is the commit that was checked out.
	Ref, Head string
	// WorktreeRefs hold the work in items' worktrees.
	WorktreeRefs []string
	// Dir holds the whole journal, the later jobs' logs and the scratchpads.
	Dir string
	git.Restored
}

// Apply carries out the rewind.
func (p *Proposal) Apply() (Saved, error) {
	earlier, _ := os.ReadDir(filepath.Join(p.run.Dir, "rewinds"))
	number := strconv.Itoa(len(earlier) + 1)
	r := &rewinder{Proposal: p, Saved: Saved{Ref: p.run.Refs() + "/rewind-" + number, Dir: filepath.Join(p.run.Dir, "rewinds", number)}}
	for _, step := range []func() error{
		r.begin, r.keepNotes, r.rewindCheckout, r.rewindWorktrees, r.restoreNotes,
		func() error { return job.RewindLedgers(p.run.Dir, p.lastJob) },
		r.moveLogs, r.cutJournal, r.finish,
	} {
		if err := step(); err != nil {
			if unfinished := p.run.Rewinding(); unfinished != nil {
				err = fmt.Errorf("%w\n%w", err, unfinished)
			}
			return r.Saved, err
		}
	}
	return r.Saved, nil
}

type rewinder struct {
	*Proposal
	Saved
}

func (r *rewinder) begin() error {
	if _, err := proc.EndSurvivors(r.workspace.ProcessDir()); err != nil {
		return err
	}
	return r.run.BeginRewind(r.Iteration)
}

func (r *rewinder) rewindCheckout() (err error) {
	repo := r.workspace.Repo
	if err = r.rewindTree(repo, "", r.Ref); err == nil {
		r.Head, err = repo.Resolve(r.Ref + "^^")
		return err
	}
	// A rewind saves before it changes anything. With no ref, nothing was changed.
	if saved, unknown := repo.Resolve(r.Ref); saved == "" && unknown == nil {
		err = errors.Join(err, os.RemoveAll(r.run.RewindingDir()))
	}
	return err
}

// rewindTree never overwrites the ref of a rewind that was killed, since only
// that ref has every file.
func (r *rewinder) rewindTree(repo *git.Repo, name, ref string) error {
	saved, err := repo.Resolve(ref)
	if err != nil {
		return err
	}
	if saved != "" {
		ref += "-resumed"
	}
	rewound, err := repo.Rewind(r.snapshots[name], ref, r.goesBack())
	r.Left = append(r.Left, rewound.Left...)
	if rewound.MovedTo != "" {
		r.MovedTo = rewound.MovedTo
	}
	return err
}

func (r *rewinder) worktreeRef(name string) string { return r.Ref + "-item-" + path.Base(name) }

// rewindWorktrees removes the worktrees that were opened later, whose names
// the run will use again, and brings back those that were merged later.
func (r *rewinder) rewindWorktrees() error {
	repo := r.workspace.Repo
	present, err := r.workspace.ItemWorktrees(r.run)
	for _, w := range present {
		wanted := slices.ContainsFunc(r.worktrees, func(open eventloop.OpenWorktree) bool { return r.run.ItemBranch(open.Worktree) == w.Branch })
		if err == nil && !wanted {
			_, err = workcopy.Remove(repo, w.Branch, git.RemoveOptions{Force: true, Ref: r.worktreeRef(w.Branch)})
		}
	}
	trees := map[string]*git.Repo{"": repo}
	for _, open := range r.worktrees {
		if err == nil && trees[open.From] != nil {
			trees[open.Worktree], err = r.reopen(trees[open.From], open)
		}
	}
	return err
}

func (r *rewinder) reopen(from *git.Repo, open eventloop.OpenWorktree) (*git.Repo, error) {
	maker := workcopy.Maker{From: from, Settings: r.settings, RecordDir: r.workspace.ProcessDir()}
	// A rewind is not interrupted: one that is killed is run again.
	tree, err := maker.Open(context.Background(), r.run.ItemFolder(open.Worktree), r.run.ItemBranch(open.Worktree), open.Copy)
	if err != nil {
		return nil, err
	}
	return tree, r.rewindTree(tree, open.Worktree, r.worktreeRef(open.Worktree))
}

func (r *rewinder) finish() error {
	if lacking, moved := r.run.Moved(); moved {
		// The last snapshots may again be another clone's.
		if err := r.run.MarkMoved(lacking); err != nil {
			return err
		}
	}
	refs, err := r.workspace.Repo.Refs(r.Ref + "-item-*")
	if err := errors.Join(err, os.MkdirAll(filepath.Dir(r.Dir), 0o700)); err != nil {
		return err
	}
	for _, ref := range refs {
		r.WorktreeRefs = append(r.WorktreeRefs, ref.Name)
	}
	return os.Rename(r.run.RewindingDir(), r.Dir)
}

package parcel

import (
	"cmp"
	"maps"
	"slices"

	"github.com/ralph/ralph/internal/sys/git"
)

// A view is a working tree as it is to be packed, before its snapshot is sifted.
type view struct {
	Tree
	// name is the journal's for it.
	name string
	// repo is nil unless the run's files are on disk.
	repo     *git.Repo
	worktree git.Worktree
	// uncommitted lists paths that may stay behind.
	uncommitted []string
	// papers maps each ignored file that travels to where it is read from.
	papers map[string]string
}

func (k *packing) viewTrees() ([]view, error) {
	views := []view{{}}
	if p := k.w.Parallel; p != nil {
		views[0].Copy = p.Branch()
	}
	for _, name := range slices.Sorted(maps.Keys(k.snapshots)) {
		if tree, found := presentWorktree(k.store, k.run.ItemBranch(name)); found && k.unmerged[name] {
			views = append(views, view{name: name, Tree: Tree{Copy: tree.Branch}})
		}
	}
	for i := range views {
		v := &views[i]
		if err := k.view(v); err != nil {
			return nil, err
		}
		if err := k.findPapers(v); err != nil {
			return nil, err
		}
	}
	if views[0].Copy == "" && views[0].repo != nil {
		return views, nil
	}
	// A copy may have been given less than the agents could read.
	ignored, err := k.store.Ignored()
	k.learnIgnored(k.store, ignored)
	return views, err
}

func (k *packing) view(v *view) (err error) {
	last := k.snapshots[v.name]
	v.Branch, v.Head, v.Snapshot = k.branches[v.name], last.Head, last.Commit
	if v.name == "" {
		v.uncommitted = keys(k.theirs)
	}
	if v.repo, err = k.repoOf(v); err != nil || !k.ended() {
		return err
	}
	if v.Snapshot != "" && len(k.store.Lacks([]string{v.Snapshot})) > 0 {
		v.Snapshot = "" // The user has pruned the run's refs.
	}
	if v.repo == nil {
		return k.viewBranch(v)
	}
	if err := v.repo.Unfinished(); err != nil {
		return err
	}
	now, err := v.repo.Capture(v.Snapshot)
	if err != nil {
		return err
	}
	v.Branch, v.Head, v.Snapshot = now.Branch, now.Head, now.Commit
	v.uncommitted, err = v.repo.UncommittedFiles()
	return err
}

// repoOf returns nil for a worktree that is gone, and for a checkout that has gone on to other work.
func (k *packing) repoOf(v *view) (*git.Repo, error) {
	if v.Copy != "" {
		tree, found := presentWorktree(k.store, v.Copy)
		if !found {
			return nil, nil
		}
		v.worktree = tree
		return git.Open(tree.Path)
	}
	at, err := k.store.Position()
	if _, stands := k.branches[""]; stands && at.Branch != v.Branch || k.w.Superseded(k.run) {
		return nil, err
	}
	return k.store, err
}

// presentWorktree finds the one on a branch, unless its folder has gone.
func presentWorktree(repo *git.Repo, branch string) (git.Worktree, bool) {
	tree, found := repo.WorktreeOn(branch)
	return tree, found && tree.Present()
}

// viewBranch is for a run whose files are no longer on disk. Its work may have been committed since its last snapshot.
func (k *packing) viewBranch(v *view) error {
	branch := cmp.Or(v.Copy, v.Branch)
	if branch == "" || v.Copy == "" && !k.Loop.Status().Ending.Reason.Final() {
		return nil
	}
	tip, err := k.store.Tip(branch)
	if tip != "" && (v.Copy != "" || tip != v.Head && k.store.Contains(tip, v.Head)) {
		v.Branch, v.Head, v.Snapshot = branch, tip, ""
	}
	return err
}

func (k *packing) packTrees() (err error) {
	m := &k.manifest
	withheld, large := map[string]bool{}, map[string]bool{}
	for i, v := range k.views {
		k.sieve.Spare(v.Head)
		if v.Snapshot != "" {
			if v.Snapshot, err = k.sieve.Commit(v.Snapshot); err != nil {
				return err
			}
		}
		if v.worktree.Path != "" {
			v.Pedigree = v.worktree.Pedigree(k.Passes)
		}
		for name, file := range v.papers {
			if err := k.putFile(paperName(i, name), file, k.paper(name)); err != nil {
				return err
			}
		}
		for _, name := range v.uncommitted {
			if !k.Passes(name) {
				withheld[name] = true
			} else if k.unstored[name] {
				large[name] = true
			}
		}
		m.Trees = append(m.Trees, v.Tree)
	}
	m.Withheld, m.Large = keys(withheld), keys(large)
	return nil
}

// Mask is the mesh's, and also takes this machine's folders out of the run's settings.
func (k *packing) Mask(name string, data, committed []byte) []byte {
	if data = k.mesh.Mask(name, data, committed); k.isSetting(name, data) {
		return k.cloak.hide(data)
	}
	return data
}

package git

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// IsDefault reports that a branch is main, master or what origin has as its own.
func (r *Repo) IsDefault(branch string) bool {
	if branch == "" || branch == "main" || branch == "master" {
		return branch != ""
	}
	origins, _ := r.originsDefault()
	return branch == origins
}

// originsDefault returns the name of origin's default branch, or "".
func (r *Repo) originsDefault() (string, error) {
	ref, err := r.git("symbolic-ref", "-q", originRefs+"HEAD").optionalLine()
	return strings.TrimPrefix(ref, originRefs), err
}

// Branches lists the names of the local ones.
func (r *Repo) Branches() (names []string, _ error) {
	refs, err := r.Refs(branchRefs)
	for _, ref := range refs {
		names = append(names, strings.TrimPrefix(ref.Name, branchRefs))
	}
	return names, err
}

// StartBranch moves HEAD to a branch at the same commit, which it makes if need
// be. No file changes, so a branch with commits that HEAD lacks is refused.
func (r *Repo) StartBranch(name string) error {
	if err := r.CheckBranchName(name); err != nil {
		return err
	}
	return r.changing(func() error {
		tip, err := r.Tip(name)
		if err != nil {
			return err
		}
		if !r.Contains("HEAD", tip) {
			return fmt.Errorf("the branch %s exists, and has commits that this one lacks: `git switch %s`, or rename it", name, name)
		}
		return r.git("switch", "-q", "-C", name).run()
	})
}

// SwitchTo checks out a branch, or with none the commit. Uncommitted changes
// come along, and it fails sooner than overwrite one, or an ignored file.
func (r *Repo) SwitchTo(p Position) error {
	target := []string{"--", p.Branch}
	if p.Branch == "" {
		target = []string{"--detach", p.Commit}
	}
	return r.changing(func() error {
		return r.git(append([]string{"switch", "-q", "--no-overwrite-ignore"}, target...)...).run()
	})
}

// EnterBranch checks out a branch of this repository or of a remote, or else
// makes it at HEAD. Leave takes that back, as long as nothing else has changed.
func (r *Repo) EnterBranch(name string) (leave func() error, err error) {
	if err := r.CheckBranchName(name); err != nil {
		return nil, err
	}
	from, err := r.Position()
	if err != nil || from.Branch == name {
		return func() error { return nil }, err
	}
	tip, err := r.Tip(name)
	remote, remoteErr := r.Refs("refs/remotes/*/" + name)
	if err := cmp.Or(err, remoteErr); err != nil {
		return nil, err
	}
	if tip != "" || len(remote) > 0 {
		return func() error { return r.SwitchTo(from) }, r.SwitchTo(Position{Branch: name})
	}
	return func() error {
		if from.Commit == "" {
			return r.StartBranch(from.Branch)
		}
		if err := r.SwitchTo(from); err != nil {
			return err
		}
		return r.git("branch", "-q", "-d", name).run()
	}, r.StartBranch(name)
}

// EnterBranchAt makes a branch at a commit, and checks it out as SwitchTo does.
// With no commit it is EnterBranch.
func (r *Repo) EnterBranchAt(name, commit string) (leave func() error, err error) {
	if commit == "" {
		return r.EnterBranch(name)
	}
	from, err := r.Position()
	if err := cmp.Or(err, r.CheckBranchName(name)); err != nil {
		return nil, err
	}
	leave = func() error {
		if err := r.SwitchTo(from); err != nil {
			return err
		}
		return r.git("update-ref", "-d", branchRefs+name, commit).run()
	}
	return leave, r.changing(func() error {
		return r.git("switch", "-q", "--no-overwrite-ignore", "--no-track", "-c", name, commit).run()
	})
}

// CheckBranchName fails for a name that no branch can have.
func (r *Repo) CheckBranchName(name string) error {
	if strings.HasPrefix(name, "-") || name == "HEAD" || r.git("check-ref-format", branchRefs+name).run() != nil {
		return fmt.Errorf("%q cannot be the name of a branch", name)
	}
	return nil
}

// RefuseCheckedOut fails if any working tree has a branch checked out.
func (r *Repo) RefuseCheckedOut(branch string) error {
	out, err := r.git("worktree", "list", "--porcelain").output()
	for block := range strings.SplitSeq(out, "\n\n") {
		if lines := strings.Split(block, "\n"); slices.Contains(lines, "branch "+branchRefs+branch) {
			return fmt.Errorf("the branch %s is checked out in %s; switch to another there", branch, strings.TrimPrefix(lines[0], "worktree "))
		}
	}
	return err
}

// EnsureBranch makes a branch at a commit, unless there is one of that name.
func (r *Repo) EnsureBranch(name, commit string) error {
	if tip, err := r.Tip(name); err != nil || tip != "" {
		return err
	}
	return r.createBranch(branchRefs+name, commit)
}

func (r *Repo) createBranch(ref, commit string) error {
	// Nobody else writes a branch that does not exist yet: a lock is a leftover.
	os.Remove(filepath.Join(r.CommonDir, ref+".lock"))
	if commit == "" {
		return nil
	}
	return r.git("update-ref", "-m", "ralph: new worktree", ref, commit, "").run()
}

// PointBranch makes or moves a branch, and no file. With no commit it deletes the branch.
func (r *Repo) PointBranch(branch, commit string) error {
	if commit == "" {
		return r.deleteBranch(branch)
	}
	return r.git("update-ref", "-m", "ralph: import", branchRefs+branch, commit).run()
}

// dropUnusedBranch deletes the branch of a worktree that came to nothing.
func (r *Repo) dropUnusedBranch(branch string) error {
	tip, err := r.Tip(branch)
	if err != nil || tip == "" || !r.Contains("HEAD", tip) {
		return err
	}
	return r.deleteBranch(branch)
}

// deleteBranch spares a branch that the user has checked out here.
func (r *Repo) deleteBranch(branch string) error {
	if current, err := r.Branch(); err != nil || current == branch {
		return err
	}
	return locked(r.CommonDir, "worktrees", r.git("update-ref", "-d", branchRefs+branch).run)
}

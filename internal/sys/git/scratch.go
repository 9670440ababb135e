package git

import (
	"errors"
	"fmt"

	"github.com/ralph/ralph/internal/sys/files"
)

// A Scratch is a worktree on no branch, whose files nobody wants afterwards.
type Scratch struct {
	*Repo
	folder *folderClaim
}

// AddScratch checks out a commit or a tree at path, with its submodules and
// those uncommitted files that match the copy globs and that it lacks. If the
// process dies before Close, Sweep removes it.
func (r *Repo) AddScratch(path, rev string, copyGlobs []string) (*Scratch, error) {
	commit, err := r.asCommit(rev)
	if err != nil {
		return nil, err
	}
	s, err := r.newScratch(files.RealPath(path), commit)
	if err != nil {
		return nil, err
	}
	if _, err := r.checkOutSnapshot(s.Repo, commit); err != nil {
		return nil, s.giveUp(err)
	}
	if err := r.fillScratch(s.Repo, copyGlobs); err != nil {
		return nil, s.giveUp(err)
	}
	return s, nil
}

// newScratch checks out a commit, and nothing else.
func (r *Repo) newScratch(path, commit string) (*Scratch, error) {
	folder, err := r.claimEmpty(path)
	if err != nil {
		return nil, err
	}
	s := &Scratch{folder: folder}
	if s.Repo, err = r.checkOutAt(path, commit); err != nil {
		return nil, s.giveUp(err)
	}
	return s, nil
}

func (s *Scratch) giveUp(err error) error {
	return errors.Join(fmt.Errorf("making a scratch worktree: %w", err), s.Close())
}

// Close removes the worktree.
func (s *Scratch) Close() error { return s.folder.discard() }

// asCommit gives a bare tree a commit on top of HEAD. "" stays the empty tree.
func (r *Repo) asCommit(rev string) (string, error) {
	if commit, err := r.Resolve(rev); err != nil || commit != "" || rev == "" {
		return commit, err
	}
	tree, err := r.git("rev-parse", "-q", "--verify", "--end-of-options", rev+"^{tree}").optionalLine()
	if err != nil {
		return "", err
	} else if tree == "" {
		return "", fmt.Errorf("%q is no commit or tree of this repository", rev)
	}
	head, err := r.Head()
	if err != nil {
		return "", err
	}
	return r.objects.putCommit(tree, "ralph: a scratch copy", head)
}

// Untracked lists the files and whole folders that git does not track, ignored or not.
func (s *Scratch) Untracked() ([]string, error) {
	return s.git("ls-files", "-z", "--others", "--directory").records()
}

// Switch puts the files of another tree in the scratch worktree, and removes
// all that is untracked but the paths to keep. Submodules stay as they are.
func (s *Scratch) Switch(tree string, keep []string) error {
	large, err := s.folder.repo.checkOutSnapshot(s.Repo, tree)
	if err != nil {
		return err
	}
	args := []string{"clean", "-qffdx"}
	for _, path := range append(large, keep...) {
		args = append(args, "--exclude=/"+patternQuoter.Replace(path))
	}
	return s.git(args...).run()
}

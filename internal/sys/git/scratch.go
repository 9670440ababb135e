package git

import (
	"cmp"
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
	s := &Scratch{}
	if s.folder, err = r.claimEmpty(files.RealPath(path)); err != nil {
		return nil, err
	}
	if s.Repo, err = r.checkOutAt(s.folder.path, commit); err == nil {
		_, err = r.checkOutSnapshot(s.Repo, commit)
		err = cmp.Or(err, r.fillScratch(s.Repo, copyGlobs))
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("making a scratch worktree: %w", err), s.Close())
	}
	return s, nil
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

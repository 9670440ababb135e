package git

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/ralph/ralph/internal/sys/glob"
	"github.com/ralph/ralph/internal/text/lists"
)

// A replay makes a worktree's commits again on top of the checkout's HEAD.
type replay struct {
	worktreeWork
	repo     *Repo
	worktree Worktree
	// copies are the copied files that an agent committed. They are left out.
	copies []string
	shared glob.Set
}

func (r *Repo) newReplay(w Worktree, work worktreeWork, sharedGlobs []string) (*replay, error) {
	shared, err := r.Globs(sharedGlobs)
	p := &replay{worktreeWork: work, repo: r, worktree: w, shared: shared}
	if err != nil || len(w.origin.Copies) == 0 {
		return p, err
	}
	for _, commit := range work.commits {
		paths, err := r.ChangedPaths(commit.firstParent(), commit.Hash)
		if err != nil {
			return nil, err
		}
		p.copies = sortedSet(p.copies, lists.Filter(paths, p.isCopy))
	}
	return p, nil
}

func (p *replay) isCopy(path string) bool {
	if p.tree == nil {
		c, ok := p.worktree.origin.Copies[path]
		return ok && !c.Tracked
	}
	return p.tree.isCopy(p.worktree.origin, path)
}

// needless reports that the commits can be taken as they are.
func (p *replay) needless() bool {
	if hasMerge(p.commits) {
		return len(p.copies) == 0 && p.repo.Contains(p.tip, p.head)
	}
	return len(p.copies) == 0 && p.commits[0].firstParent() == p.head
}

// withoutCheckout replays commits that only add and edit files which HEAD has
// left alone, and so saves a checkout of the whole tree. Otherwise it returns "".
func (p *replay) withoutCheckout() (result string, err error) {
	if p.needless() {
		return p.tip, nil
	}
	if len(p.copies) > 0 || hasMerge(p.commits) {
		return "", nil
	}
	result = p.head
	for _, commit := range p.commits {
		tree := p.repo.trivialMerge(commit.firstParent(), result, commit.Hash)
		if tree == "" {
			return "", nil
		}
		if result, err = p.repo.commitLike(commit.Hash, tree, "", []string{result}); err != nil {
			return "", err
		}
	}
	return result, nil
}

// trivialMerge returns the merged tree, or "" if any path needs a real merge.
func (r *Repo) trivialMerge(base, ours, theirs string) string {
	tree, _ := r.indexedTree(func(x scratchIndex) error {
		return x.git("read-tree", "-i", "-m", r.orEmpty(base), r.orEmpty(ours), theirs).run()
	})
	return tree
}

// onto replays in a scratch worktree that is at head, and returns its new HEAD.
func (p *replay) onto(scratch *Repo) (result string, err error) {
	if hasMerge(p.commits) {
		return p.mergeOnto(scratch)
	}
	result = p.head
	for _, commit := range p.commits {
		if result, err = p.pick(scratch, commit.firstParent(), commit.Hash, "", result); err != nil {
			return "", err
		}
	}
	return result, nil
}

// mergeOnto is for a history with merges, which has no one order to replay in.
func (p *replay) mergeOnto(scratch *Repo) (string, error) {
	base := ""
	if p.head != "" {
		var err error
		if base, err = p.repo.MergeBase(p.head, p.tip); err != nil {
			return "", err
		}
	}
	return p.pick(scratch, base, p.tip, fmt.Sprintf("Merge branch '%s'\n", p.worktree.Branch), p.head, p.tip)
}

// pick applies what changed from base to commit, and commits it on parents.
func (p *replay) pick(scratch *Repo, base, commit, message string, parents ...string) (string, error) {
	patch, err := p.patchCommit(base, commit)
	if err != nil {
		return "", err
	}
	if err := p.apply(scratch, patch); err != nil {
		return "", err
	}
	tree, err := scratch.git("write-tree").line()
	if err != nil {
		return "", err
	}
	result, err := p.repo.commitLike(commit, tree, message, parents)
	if err != nil {
		return "", err
	}
	return result, scratch.git("update-ref", "--no-deref", "HEAD", result).run()
}

// apply stages a commit's change in the scratch worktree.
func (p *replay) apply(scratch *Repo, patch string) error {
	failure := scratch.git("-c", "rerere.enabled=false", "cherry-pick", "--no-commit", patch).withEnv(ralphIdentity...).run()
	if failure == nil {
		return nil
	}
	unmerged, err := scratch.conflictsInIndex()
	if err != nil || len(unmerged) == 0 {
		return failure
	}
	var conflicts []string
	for path, sides := range unmerged {
		merged := false
		if p.shared.Match(path) {
			if merged, err = scratch.mergeLines(path, sides); err != nil {
				return err
			}
		}
		if !merged {
			conflicts = append(conflicts, path)
		}
	}
	if len(conflicts) > 0 {
		return &ConflictError{p.worktree.Branch, p.worktree.Path, sortedSet(conflicts)}
	}
	return nil
}

// patchCommit returns a commit of the change, without the copies.
func (p *replay) patchCommit(base, commit string) (patch string, err error) {
	if len(p.copies) == 0 && !hasMerge(p.commits) {
		return commit, nil
	}
	current, err := p.repo.entries(p.head)
	if err != nil {
		return "", err
	}
	for _, side := range []string{base, commit} {
		entries, err := p.repo.entries(side)
		if err != nil {
			return "", err
		}
		for _, path := range p.copies {
			entries[path] = current[path]
		}
		if patch, err = p.repo.commitOf(entries, patch); err != nil {
			return "", err
		}
	}
	return patch, nil
}

// commitLike commits a tree with the people and dates of a model commit, and
// its message if none is given. It is signed if the model is.
func (r *Repo) commitLike(model, tree, message string, parents []string) (string, error) {
	raw, err := r.git("cat-file", "commit", model).output()
	if err != nil {
		return "", err
	}
	header, body, _ := strings.Cut(raw, "\n\n")
	if message == "" {
		message = body
	}
	commit := r.git("commit-tree", tree)
	for _, parent := range lists.Filter(parents, func(parent string) bool { return parent != "" }) {
		commit.args = append(commit.args, "-p", parent)
	}
	for line := range strings.SplitSeq(header, "\n") {
		switch key, value, _ := strings.Cut(line, " "); key {
		case "author", "committer":
			name, rest, _ := strings.Cut(value, " <")
			email, date, _ := strings.Cut(rest, "> ")
			role := "GIT_" + strings.ToUpper(key)
			commit = commit.withEnv(role+"_NAME="+name, role+"_EMAIL="+email, role+"_DATE=@"+date)
		case "gpgsig", "gpgsig-sha256":
			commit.args = append(commit.args, "--gpg-sign")
		}
	}
	made, err := commit.withInput(message).line()
	if failure, ok := errors.AsType[*CommandError](err); ok && slices.Contains(commit.args, "--gpg-sign") {
		return "", cannotSign(failure)
	}
	return made, err
}

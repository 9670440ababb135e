package git

import (
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ralph/ralph/internal/text/lists"
)

// A Draft is a merge commit that is on no branch.
type Draft struct {
	Commit string `json:"commit"`
	// Conflicts lists the paths that git could not merge. The commit holds them as git left them.
	Conflicts []string `json:"conflicts,omitempty"`
}

// A Merge names two commits to be merged.
type Merge struct {
	Ours, Theirs string
	// Squashed, if set, is a commit whose changes Theirs has taken in without its history.
	Squashed string
}

// DraftMerge touches no working tree.
func (r *Repo) DraftMerge(m Merge, message string) (d Draft, err error) {
	if r.Contains(m.Theirs, m.Ours) {
		return Draft{Commit: m.Theirs}, nil
	}
	tree, conflicts, err := r.mergeTree(m)
	if err != nil {
		return d, err
	}
	commit := r.git("commit-tree", tree, "-p", m.Ours, "-p", m.Theirs, "-m", message)
	if r.signs() {
		commit.args = append(commit.args, "--gpg-sign")
	}
	made, err := r.identified(commit).line()
	return Draft{made, conflicts}, err
}

// Conflicts lists the paths in which two commits do not merge.
func (r *Repo) Conflicts(m Merge) ([]string, error) {
	_, conflicts, err := r.mergeTree(m)
	return conflicts, err
}

func (r *Repo) mergeTree(m Merge) (tree string, conflicts []string, err error) {
	if m.Squashed != "" {
		// Without that history git would see both sides make its changes, and conflict wherever ours went on from them.
		standIn := r.git("commit-tree", m.Theirs+"^{tree}", "-p", m.Theirs, "-p", m.Squashed, "-m", "Stand in for a squash")
		if m.Theirs, err = standIn.withEnv(ralphIdentity...).line(); err != nil {
			return "", nil, err
		}
	}
	base, err := r.MergeBase(m.Ours, m.Theirs)
	if err != nil {
		return "", nil, err
	}
	if tree = r.trivialMerge(base, m.Ours, m.Theirs); tree != "" {
		return tree, nil, nil
	}
	return r.mergeInScratch(m.Ours, m.Theirs)
}

func (r *Repo) mergeInScratch(ours, theirs string) (tree string, conflicts []string, err error) {
	scratch, err := r.newScratch(filepath.Join(r.CommonDir, "ralph-draft-"+ShortHash(ours)), ours)
	if err != nil {
		return "", nil, err
	}
	defer func() { err = errors.Join(err, scratch.Close()) }()
	failure := scratch.git("-c", "rerere.enabled=false", "merge", "--no-commit", "--no-ff", "--no-verify-signatures", theirs).withEnv(ralphIdentity...).run()
	unmerged, err := scratch.conflictsInIndex()
	if err != nil || failure != nil && len(unmerged) == 0 {
		return "", nil, errors.Join(failure, err)
	}
	if err := scratch.git("add", "--update").run(); err != nil {
		return "", nil, err
	}
	tree, err = scratch.git("write-tree").line()
	return tree, slices.Sorted(maps.Keys(unmerged)), err
}

// An UnresolvedError says that files still hold the marks of a conflict.
type UnresolvedError struct{ Paths []string }

func (e *UnresolvedError) Error() string {
	return "conflict markers are left in " + strings.Join(e.Paths, ", ")
}

// Settle makes one merge commit of a draft and the commits since, which resolve its
// conflicts. So no commit of the branch holds a marker. Repeated, it does nothing.
func (r *Repo) Settle(d Draft) error {
	head, err := r.Head()
	if err != nil || len(d.Conflicts) == 0 || !r.Contains(head, d.Commit) {
		return err
	}
	if left := lists.Filter(d.Conflicts, func(path string) bool { return r.gainedMarkers(d, head, path) }); len(left) > 0 {
		return &UnresolvedError{left}
	}
	merge, err := r.commitLike(d.Commit, head+"^{tree}", "", []string{d.Commit + "^1", d.Commit + "^2"})
	if err != nil {
		return err
	}
	return r.moveHead(head, merge, "ralph: settle a merge")
}

// gainedMarkers allows for a file that shows markers on purpose, such as a guide to git.
func (r *Repo) gainedMarkers(d Draft, head, path string) bool {
	count := func(commit string) int {
		text, _ := r.blob(commit + ":" + path) // a side may have deleted it
		return strings.Count("\n"+text, "\n<<<<<<< ") + strings.Count("\n"+text, "\n>>>>>>> ")
	}
	return count(head) > max(count(d.Commit+"^1"), count(d.Commit+"^2"))
}

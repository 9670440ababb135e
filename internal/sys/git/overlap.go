package git

import (
	"cmp"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/ralph/ralph/internal/sys/statcache"
	"github.com/ralph/ralph/internal/text/lists"
)

// inTheWay returns the changed paths where the user has something of their own.
func (r *Repo) inTheWay(changes []change) ([]string, error) {
	uncommitted, err := r.Uncommitted()
	if err != nil {
		return nil, err
	}
	edited, err := r.editedOnDisk(changes)
	theirs := newPathSet(uncommitted, edited)
	leaving := newPathSet(pathsOf(lists.Filter(changes, func(c change) bool { return !c.to.exists() })))
	return pathsOf(lists.Filter(changes, func(c change) bool {
		// Git itself would overwrite an ignored file.
		needsRoom := c.to.exists() && (isAddition(c) || c.from.mode == modeSubmodule) && !movesSubmodule(c)
		return theirs.covers(c.path) || needsRoom && len(r.obstacles(c.path, leaving)) > 0
	})), err
}

// editedOnDisk also finds the edits that `git status` was told not to look for,
// with assume-unchanged or skip-worktree.
func (r *Repo) editedOnDisk(changes []change) (edited []string, err error) {
	var old []change
	for _, c := range changes {
		if !isAddition(c) {
			old = append(old, change{path: c.path, to: c.from})
		}
	}
	if len(old) == 0 {
		return nil, nil
	}
	err = r.withIndex(func(x scratchIndex) error {
		if err = cmp.Or(x.set(old), x.git("update-index", "-q", "--refresh").run()); err == nil {
			edited, err = x.git("diff-files", "--name-only", "-z", "--diff-filter=MT", "--ignore-submodules").records()
		}
		return err
	})
	return edited, err
}

// halfDone reports whether what is at a path is the work of an interrupted
// checkOut: nothing, or all or the start of the new content.
func (r *Repo) halfDone(c change) bool {
	now, _ := statcache.Stat(r.abs(c.path))
	if now.Is(unix.S_IFDIR) {
		return !c.to.exists() || c.to.mode == modeSubmodule
	}
	mode, data := readFile(r.abs(c.path), now)
	if mode == "" || !c.to.exists() {
		return mode == ""
	}
	want, err := r.git("cat-file", "--filters", "--path="+c.path, c.to.id).output()
	return err == nil && strings.HasPrefix(want, string(data))
}

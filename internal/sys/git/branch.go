package git

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/ralph/ralph/internal/text/lazy"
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

// Ignores reports that git takes no notice of a path, given from the workspace.
func (r *Repo) Ignores(path string) bool {
	return gitIn(r.Workspace(), "check-ignore", "-q", "--", path).run() == nil
}

var blameHeader = lazy.Compile(`(?m)^([0-9a-f]{40,64}) \d+ (\d+)`)

// Blame gives, by line number, the commit that last changed each of some lines
// of a file. One that is not committed has none.
func (r *Repo) Blame(path string, lines []int) map[int]string {
	args := []string{"blame", "--porcelain"}
	for _, line := range lines {
		args = append(args, fmt.Sprintf("-L%d,%[1]d", line))
	}
	out, _ := gitIn(r.Workspace(), append(args, "--", path)...).output()
	commits := map[int]string{}
	for _, m := range blameHeader().FindAllStringSubmatch(out, -1) {
		if line, _ := strconv.Atoi(m[2]); strings.Trim(m[1], "0") != "" {
			commits[line] = m[1]
		}
	}
	return commits
}

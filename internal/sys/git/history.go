package git

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// ForkPoint returns where a commit left the default branch, here or at origin,
// or "" if there is no such branch. On that branch itself it is what origin has.
func (r *Repo) ForkPoint(commit string) (string, error) {
	origins, err := r.originsDefault()
	if err != nil {
		return "", err
	}
	for _, name := range []string{origins, "main", "master", "trunk"} {
		if tips := r.tipsOf(name, commit); len(tips) > 0 {
			return r.MergeBase(commit, tips...)
		}
	}
	return "", nil
}

// MergeBase returns the latest commit that one shares with any of the others, or "".
func (r *Repo) MergeBase(commit string, others ...string) (string, error) {
	return r.git(append([]string{"merge-base", commit}, others...)...).optionalLine()
}

func (r *Repo) tipsOf(branch, commit string) []string {
	remote, _ := r.Resolve(originRefs + branch)
	local, _ := r.Tip(branch)
	if current, _ := r.Branch(); current == branch && local == commit && remote != "" {
		local = ""
	}
	return slices.DeleteFunc([]string{remote, local}, func(tip string) bool { return tip == "" })
}

// Contains reports whether commit is in the history of tip.
func (r *Repo) Contains(tip, commit string) bool {
	return commit == "" || tip == commit || tip != "" && r.git("merge-base", "--is-ancestor", commit, tip).run() == nil
}

// Stranded reports a commit that no branch, tag or remote has.
func (r *Repo) Stranded(commit string) bool {
	alone, err := r.git("rev-list", "-1", commit, "--not", "--branches", "--tags", "--remotes").line()
	return alone != "" || err != nil
}

// Related reports that some of a commit's history is on a branch, a tag or a remote here.
func (r *Repo) Related(commit string) (bool, error) {
	all, allErr := r.git("rev-list", "--count", commit).line()
	alone, err := r.git("rev-list", "--count", commit, "--not", "--all").line()
	return all != alone, cmp.Or(allErr, err)
}

// Published returns the latest commits in another's history that a remote has,
// or at which a shallow clone ends.
func (r *Repo) Published(commit string) (edge []string, _ error) {
	if commit == "" {
		return nil, nil
	}
	shallow, _ := os.ReadFile(filepath.Join(r.CommonDir, "shallow"))
	args := append([]string{"rev-list", "--boundary", "--ignore-missing", commit, "--not", "--remotes"}, strings.Fields(string(shallow))...)
	out, err := r.git(args...).output()
	if out == "" {
		return []string{commit}, err
	}
	for id := range strings.FieldsSeq(out) {
		if id[0] == '-' {
			edge = append(edge, id[1:])
		}
	}
	return edge, err
}

package git

import (
	"slices"
	"strings"
)

// ForkPoint returns where a commit left the default branch, here or at origin,
// or "" if there is no such branch. On that branch itself it is what origin has.
func (r *Repo) ForkPoint(commit string) (string, error) {
	origin, err := r.git("symbolic-ref", "-q", "refs/remotes/origin/HEAD").optionalLine()
	if err != nil {
		return "", err
	}
	for _, name := range []string{strings.TrimPrefix(origin, originRefs), "main", "master", "trunk"} {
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

const originRefs = "refs/remotes/origin/"

func (r *Repo) tipsOf(branch, commit string) []string {
	remote, _ := r.Resolve(originRefs + branch)
	local, _ := r.Tip(branch)
	if current, _ := r.Branch(); current == branch && local == commit && remote != "" {
		local = ""
	}
	return slices.DeleteFunc([]string{remote, local}, func(tip string) bool { return tip == "" })
}

// Messages returns those of the commits that tip has and base lacks. Either may be "".
func (r *Repo) Messages(tip, base string) ([]string, error) {
	if tip == "" {
		return nil, nil
	}
	args := []string{"log", "-z", "--reverse", "--no-show-signature", "--encoding=UTF-8", "--format=%B", "--end-of-options", tip}
	if base != "" {
		args = append(args, "^"+base)
	}
	return r.git(append(args, "--")...).records()
}

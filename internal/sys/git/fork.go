package git

import "slices"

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
	return r.git("log", "-z", "--reverse", "--no-show-signature", "--encoding=UTF-8", "--format=%B").over(tip, base).records()
}

// over ends a command with the commits that tip has and the others lack.
func (c call) over(tip string, others ...string) call {
	c.args = append(c.args, "--end-of-options", tip)
	for _, other := range others {
		if other != "" {
			c.args = append(c.args, "^"+other)
		}
	}
	c.args = append(c.args, "--")
	return c
}

package git

import "testing"

func TestHeadAndTipSayWhatGitDoes(t *testing.T) {
	r := newRepo(t, "commit one; git branch old; commit two")
	for _, change := range []string{
		":", "git pack-refs --all", "commit three", "git symbolic-ref refs/heads/alias refs/heads/old; git symbolic-ref HEAD refs/heads/alias",
		"git checkout -qf --detach main", "git checkout -q --orphan fresh",
	} {
		sh(t, r.Top, change)
		equal(t, must(r.Head())(t), must(r.Resolve("HEAD"))(t))
		for _, branch := range []string{"main", "old", "alias", "none", "../../HEAD"} {
			equal(t, must(r.Tip(branch))(t), must(r.Resolve(branchRefs+branch))(t))
		}
	}
}

func TestABranchThatCannotBeLeftIsKept(t *testing.T) {
	r := newRepo(t, "echo one >f; commit one; echo two >f; commit two")
	first := must(r.Resolve("HEAD^"))(t)
	leave := must(r.EnterBranchAt("work", first))(t)
	sh(t, r.Top, "echo edit >f")
	equal(t, leave() != nil, true)
	equal(t, must(r.Position())(t), Position{Branch: "work", Commit: first})

	sh(t, r.Top, "git checkout f")
	check(t, leave())
	equal(t, sh(t, r.Top, "git branch"), "* main")
}

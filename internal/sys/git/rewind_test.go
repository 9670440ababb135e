package git

import "testing"

func TestRewindGoesBackAndLosesNothing(t *testing.T) {
	inEachLayout(t, func(t *testing.T, r *Repo) {
		sh(t, r.Workspace(), `echo mine >staged; git add staged`)
		files, state := disk(t, r), sh(t, r.Top, userState)
		target := must(r.Capture(""))(t)
		sh(t, r.Workspace(), `echo work >work; git add work; git commit -q --no-verify --no-gpg-sign -m work work
			echo 1 >later; git add later; echo 2 >later`)
		head := must(r.Head())(t)
		result := must(r.Rewind(target.Commit, "refs/ralph/run/rewind", everything))(t)
		equal(t, result.MovedHead, true)
		equal(t, must(r.Head())(t), target.Head)
		equal(t, disk(t, r), files)
		equal(t, sh(t, r.Top, userState), state)
		equal(t, sh(t, r.Workspace(), `r=refs/ralph/run/rewind; git show $r:./later $r~:./later; git rev-parse $r~2`), "2\n1\n"+head)
	})
}

func TestRewindLeavesAnotherBranchWhereItIs(t *testing.T) {
	r := newRepo(t, layouts["plain"])
	target := must(r.Capture(""))(t)
	sh(t, r.Top, `git checkout -q -b other; echo new >old; commit new`)
	equal(t, must(r.Rewind(target.Commit, "refs/ralph/run/rewind", everything))(t).MovedHead, false)
	equal(t, sh(t, r.Top, `git status -s; git log -1 --format=%s`), " M old\nnew")
}

package git

import (
	"errors"
	"strings"
	"testing"
)

// diverged has a branch, checked out, and a main that have each run a script since they parted.
func diverged(t *testing.T, ours, theirs string) (r *Repo, head, main string) {
	r = newRepo(t, `printf '1\n2\n3\n4\n5\n' >list; printf '<<<<<<< is a marker\n' >guide; git add -A; git commit -qm first
		git branch -M main; git switch -qc work; `+ours+`; git add -A; git commit -qm ours
		git switch -q main; `+theirs+`; git add -A; git commit -qm theirs; git switch -q work; echo mine >notes`)
	return r, must(r.Head())(t), must(r.Tip("main"))(t)
}

func TestADraftOfEditsThatMerge(t *testing.T) {
	t.Parallel()
	r, head, main := diverged(t, `printf 'one\n2\n3\n4\n5\n' >list`, `git mv list moved; echo 6 >>moved`)
	draft := must(r.DraftMerge(Merge{Ours: head, Theirs: main}, "Merge"))(t)
	equal(t, draft.Conflicts, nil)
	equal(t, must(r.Head())(t), head)
	check(t, errors.Join(r.Take(draft.Commit), r.Settle(draft)))
	equal(t, strings.Fields(sh(t, r.Top, "cat moved; git status --porcelain; git worktree list | wc -l")), strings.Fields("one 2 3 4 5 6 ?? notes 1"))
}

func TestSettlingLeavesOneMergeAndNoMarker(t *testing.T) {
	t.Parallel()
	r, head, main := diverged(t, "echo ours >>list; echo ours >>guide", "echo theirs >>guide; git rm -q list")
	draft := must(r.DraftMerge(Merge{Ours: head, Theirs: main}, "Merge"))(t)
	equal(t, draft.Conflicts, []string{"guide", "list"})
	check(t, r.Take(draft.Commit))
	left, _ := errors.AsType[*UnresolvedError](r.Settle(draft))
	equal(t, left, &UnresolvedError{[]string{"guide"}})

	sh(t, r.Top, `printf '<<<<<<< is a marker\nboth\n' >guide; git commit -qam resolve`)
	check(t, errors.Join(r.Settle(draft), r.Settle(draft)))
	equal(t, strings.Fields(sh(t, r.Top, "git log -1 --format='%s %P'; git status --porcelain")), []string{"Merge", head, main, "??", "notes"})
}

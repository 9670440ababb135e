package git

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"github.com/ralph/ralph/internal/sys/files"
)

// item makes a worktree and runs a script in it.
func item(t testing.TB, r *Repo, name, script string, copyGlobs ...string) *Repo {
	t.Helper()
	check(t, r.Exclude(".trees/"))
	tree := must(r.AddWorktree(r.abs(".trees/"+name), "ralph/"+name, copyGlobs, nil))(t)
	sh(t, tree.Workspace(), script)
	return tree
}

func failure[E error](t *testing.T, err error) E {
	t.Helper()
	typed, ok := errors.AsType[E](err)
	if !ok {
		t.Fatalf("got the error %v, want a %T", err, typed)
	}
	return typed
}

const userState = `git status --porcelain -uall; git diff --cached --no-color; git diff --no-color; git stash list`

func TestItemsMergeInALineAndKeepTheUsersWork(t *testing.T) {
	inEachLayout(t, func(t *testing.T, r *Repo) {
		start := must(r.Head())(t)
		sh(t, r.Workspace(), `echo 1 >staged; git add staged; echo 2 >staged; echo dirty >old; echo x >loose`)
		before := sh(t, r.Top, userState)
		a := item(t, r, "a", `echo a >'a é*'; commit 'Add a'`)
		b := item(t, r, "b", `echo b >b; commit '# Add b

Because.'; echo bb >b; commit 'Mend b'`)
		first := must(r.Merge(a.Top, nil))(t)
		equal(t, first, Merged{must(a.Head())(t), []string{r.Prefix + "a é*"}})
		checks := 0
		gate := func(scratch *Repo, _ []string) error {
			checks++
			sh(t, scratch.Workspace(), `test -f 'a é*'; grep bb b; test ! -e loose`)
			return nil
		}
		second := must(r.Merge(b.Top, gate))(t)
		equal(t, must(r.Merge(b.Top, gate))(t), second)
		equal(t, must(r.Merge(a.Top, gate))(t), first)
		equal(t, checks, 1)
		log := must(r.Log(second.Commit, start))(t)
		equal(t, fmt.Sprint(len(log), hasMerge(log)), "3 false")
		equal(t, sh(t, r.Top, `git log -1 --format='%an %B' HEAD~`), "Test # Add b\n\nBecause.\n")
		equal(t, sh(t, r.Top, userState), before)
		for _, tree := range []*Repo{a, b, a} {
			equal(t, must(r.RemoveWorktree(tree.Top, RemoveOptions{}))(t), false)
		}
		equal(t, sh(t, r.Top, `git branch --list 'ralph/*'; test ! -e .trees; git worktree list | grep .trees || true`), "")
	})
}

func TestARefusedMergeChangesNothing(t *testing.T) {
	for name, c := range map[string]struct{ item, user, want string }{
		"conflict":         {`echo a >old; commit a`, `echo b >old; commit b`, "conflict [old]"},
		"renamed twice":    {`git mv old a; commit a`, `git mv old b; commit b`, "conflict [a b old]"},
		"uncommitted":      {`echo a >a; commit a; echo b >b`, ``, "uncommitted [b]"},
		"dirty":            {`echo a >old; commit a`, `echo b >old`, "overlap [old]"},
		"staged":           {`echo a >old; commit a`, `echo b >old; git add old; echo old >old`, "overlap [old]"},
		"assume-unchanged": {`echo a >old; commit a`, `git update-index --assume-unchanged old; echo b >old`, "overlap [old]"},
		"untracked":        {`echo a >a; commit a`, `echo b >a`, "overlap [a]"},
		"ignored":          {`echo a >a; commit a`, `mkdir a; echo b >a/b; echo a >.gitignore`, "overlap [a]"},
		"ignored above":    {`mkdir a; echo a >a/a; commit a`, `echo b >a; echo a >.gitignore`, "overlap [a/a]"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := newRepo(t, layouts["plain"])
			tree := item(t, r, "a", c.item)
			sh(t, r.Top, c.user)
			const state = userState + `; git show-ref; git worktree list`
			files, before := disk(t, r), sh(t, r.Top, state)
			_, err := r.Merge(tree.Top, nil)
			got := fmt.Sprint(err)
			if e, ok := errors.AsType[*ConflictError](err); ok {
				got = fmt.Sprint("conflict ", e.Paths)
			} else if e, ok := errors.AsType[*OverlapError](err); ok {
				got = fmt.Sprint("overlap ", e.Paths)
			} else if e, ok := errors.AsType[*UncommittedError](err); ok {
				got = fmt.Sprint("uncommitted ", e.Paths)
			}
			equal(t, got, c.want)
			equal(t, disk(t, r), files)
			equal(t, sh(t, r.Top, state), before)
		})
	}
}

func TestTheCheckDecidesAndSeesTheLatestHead(t *testing.T) {
	r := newRepo(t, layouts["plain"])
	tree := item(t, r, "a", `echo a >a; commit a`)
	red := errors.New("red")
	if _, err := r.Merge(tree.Top, func(*Repo, []string) error { return red }); !errors.Is(err, red) || files.Exists(r.abs("a")) {
		t.Fatalf("a failed check gave %v", err)
	}
	var seen []string
	must(r.Merge(tree.Top, func(scratch *Repo, _ []string) error {
		seen = append(seen, sh(t, scratch.Workspace(), `echo *`))
		sh(t, r.Top, `test -f mine || { echo x >mine; commit mine; }`)
		return nil
	}))(t)
	equal(t, seen, []string{"a old", "a mine old"})
}

func TestABranchWithMergesIsMerged(t *testing.T) {
	r := newRepo(t, layouts["plain"])
	tree := item(t, r, "a", `echo a >old; commit a`)
	sh(t, r.Top, `echo b >old; commit b`)
	sh(t, tree.Top, `git merge -q main || true; echo ab >old; commit resolved`)
	sh(t, r.Top, `echo c >c; commit c`)
	must(r.Merge(tree.Top, nil))(t)
	equal(t, sh(t, r.Top, `cat old c; git status -s; git log -1 --format=%s`), "ab\nc\nMerge branch 'ralph/a'")
}

func TestCopiesAreNeverMerged(t *testing.T) {
	for _, script := range []string{`echo a >a; echo more >>notes; git add a; git commit -qm a`, `echo a >a; commit a; echo more >>notes; commit b`} {
		r := newRepo(t, `echo old >old; commit first; echo key >.env; echo n >notes; echo dirty >old; echo x >other`)
		tree := item(t, r, "a", `test ! -e other; grep dirty old; grep key .env; `+script, ".env", "notes", "old", ".trees/**")
		merged := must(r.Merge(tree.Top, func(scratch *Repo, _ []string) error {
			sh(t, scratch.Workspace(), `grep key .env; grep old old`)
			return nil
		}))(t)
		equal(t, merged.Paths, []string{"a"})
		equal(t, sh(t, r.Top, `cat notes old`), "n\ndirty")
		sh(t, tree.Top, `echo edited >old`)
		_, err := r.Merge(tree.Top, nil)
		equal(t, failure[*UncommittedError](t, err).Paths, []string{"old"})
	}
}

func TestAFastForwardCutShortIsFinished(t *testing.T) {
	for name, c := range map[string]struct{ left, overlap string }{
		"nothing written": {``, ""},
		"some written":    {`rm gone; printf ne >old; ln -s held-by-ralph .git/index.lock`, ""},
		"all but the ref": {`git read-tree -m -u HEAD ralph/a; git rev-parse ralph/a >.git/refs/heads/main.lock; touch .git/HEAD.lock`, ""},
		"edited since":    {`rm gone; echo mine >old`, "old"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := newRepo(t, `touch gone; echo old >old; commit first; echo x >staged; git add staged`)
			tree := item(t, r, "a", `rm gone; mkdir gone; echo x >gone/f; echo new >old; commit a`)
			check(t, r.pendingForward().write(forward{"ralph/a", tree.Top, must(r.Head())(t), must(tree.Head())(t)}))
			sh(t, r.Top, "git update-index --refresh\n"+c.left)
			_, err := r.Merge(tree.Top, nil)
			if c.overlap != "" {
				equal(t, failure[*OverlapError](t, err).Paths, []string{c.overlap})
				return
			}
			check(t, err)
			equal(t, sh(t, r.Top, `git status -s; cat old; git log -1 --format=%s; find .git -name '*.lock'`), "A  staged\nnew\na")
		})
	}
}

func TestMendLeavesNoLockOfRalphsAndNoHalfOfAMerge(t *testing.T) {
	r := newRepo(t, `echo old >old; commit first`)
	tree := item(t, r, "a", `echo new >old; commit a`)
	sh(t, r.Top, `ln -s held-by-ralph .git/index.lock`)
	check(t, r.Mend())
	sh(t, r.Top, `test ! -L .git/index.lock; ln -s held-by-ralph .git/index.lock; printf ne >old`)
	check(t, r.pendingForward().write(forward{"ralph/a", tree.Top, must(r.Head())(t), must(tree.Head())(t)}))
	check(t, r.Mend())
	equal(t, sh(t, r.Top, `git status -s; cat old; find .git -name '*.lock'; touch .git/index.lock`), "new")
	check(t, r.changing(r.Mend))
	sh(t, r.Top, `test -f .git/index.lock`)
}

func TestAddWorktreeCanBeRepeated(t *testing.T) {
	r := newRepo(t, layouts["plain"])
	tree := item(t, r, "a", `echo a >a; commit a; echo loose >loose`)
	item(t, r, "a", `test -f loose`)
	check(t, os.RemoveAll(r.abs(".trees")))
	item(t, r, "a", `test -f a; test -z "$(git status -s)"`)

	half := r.abs(".trees/half")
	check(t, r.noteOn(claimNotes, half).write(half))
	sh(t, r.Top, `git worktree add -q --detach --no-checkout --lock .trees/half; touch .git/worktrees/half/index.lock .git/refs/heads/ralph/half.lock`)
	item(t, r, "half", `test -f old`)
	list := must(r.Worktrees())(t)
	equal(t, []string{list[0].GitDir, list[1].Branch}, []string{tree.GitDir, "ralph/half"})

	sh(t, r.Top, `git worktree add -q mine`)
	_, addErr := r.AddWorktree(r.abs("mine"), "ralph/mine", nil, nil)
	_, removeErr := r.RemoveWorktree(r.abs("mine"), RemoveOptions{Force: true})
	if addErr == nil || !errors.Is(removeErr, errNoWorktree) || !files.Exists(r.abs("mine/old")) {
		t.Fatalf("the user's worktree was not spared: %v, %v", addErr, removeErr)
	}
}

func TestRemovalIsRefusedOrSavesFirst(t *testing.T) {
	r := newRepo(t, layouts["plain"])
	tree := item(t, r, "a", `echo a >a; commit a`)
	options := RemoveOptions{Ref: "refs/ralph/removed/a"}
	_, err := r.RemoveWorktree(tree.Top, options)
	equal(t, failure[*UnmergedError](t, err).Commits, 1)
	sh(t, tree.Top, `echo loose >loose`)
	_, err = r.RemoveWorktree(tree.Top, options)
	equal(t, failure[*UncommittedError](t, err).Paths, []string{"loose"})
	options.Force = true
	equal(t, must(r.RemoveWorktree(tree.Top, options))(t), true)
	equal(t, sh(t, r.Top, `test ! -e .trees; git show refs/ralph/removed/a:loose; git log -1 --format=%s refs/ralph/removed/a~2`), "loose\na")
}

// runItems takes n items through their whole life at once.
func runItems(t testing.TB, r *Repo, round, n int) {
	dir := t.TempDir()
	errs := make([]error, n)
	var items sync.WaitGroup
	for i := range n {
		items.Go(func() {
			name := fmt.Sprintf("item-%d-%d", round, i)
			tree, err := r.AddWorktree(filepath.Join(dir, name), "ralph/"+name, nil, nil)
			if errs[i] = err; err != nil {
				return
			}
			writeErr := os.WriteFile(tree.abs(name), nil, 0o666)
			_, commitErr := tree.Commit(CommitOptions{Message: name})
			_, mergeErr := r.Merge(tree.Top, nil)
			_, removeErr := r.RemoveWorktree(tree.Top, RemoveOptions{})
			errs[i] = errors.Join(writeErr, commitErr, mergeErr, removeErr)
		})
	}
	items.Wait()
	check(t, errors.Join(errs...))
}

func TestItemsAtOnce(t *testing.T) {
	r := newRepo(t, layouts["plain"])
	runItems(t, r, 0, 6)
	equal(t, sh(t, r.Top, `git status -s; git rev-list --count HEAD`), "7")
}

func BenchmarkThreeItems(b *testing.B) {
	r := newRepo(b, layouts["plain"])
	for round := 0; b.Loop(); round++ {
		runItems(b, r, round, 3)
	}
}

func TestASubmoduleThatCannotMoveLeavesItsOwnAsTheyAre(t *testing.T) {
	r := newRepo(t, `git init -q -b main lib; git init -q -b main lib/inner
		for version in one two; do
			(cd lib/inner; commit $version); (cd lib; echo $version >f; commit $version); commit $version
		done
		echo edit >lib/f`)
	back := must(r.changes("HEAD", "HEAD^"))(t)
	equal(t, r.followSubmodules(back) != nil, true)
	equal(t, sh(t, r.Top, "git -C lib/inner log -1 --format=%s"), "two")

	sh(t, r.Top, "git -C lib checkout f")
	check(t, r.followSubmodules(back))
	equal(t, sh(t, r.Top, "git -C lib/inner log -1 --format=%s"), "one")
}

package workcopy

import (
	"testing"

	"github.com/ralph/ralph/internal/dev/testkit"
	"github.com/ralph/ralph/internal/sys/git"
)

// withSubmodules has lib, which has deep. Their origins are gone, as if offline.
const withSubmodules = `module ../deep; module ../lib; module ../unused
	(cd ../lib; put .gitignore node_modules; submodule add ../deep; commit deep)
	submodule add ../lib; submodule add ../unused; submodule update --init --recursive; commit first
	git submodule -q deinit -f unused; put lib/node_modules/i dep; rm -rf ../deep ../lib ../unused
`

func TestSubmodulesAreFilledWithoutTheNetwork(t *testing.T) {
	m := project(t, withSubmodules+`put lib/f dirty`)
	const settings = `cat .git/modules/lib/config; git -C lib show-ref`
	before, top := sh(t, m.From.Top, settings), open(t, m, "a")
	equal(t, sh(t, top, `cat lib/f lib/deep/f lib/node_modules/i; ls unused; git status --short; submodule update lib; git -C lib switch -qc mine`), "one\none\ndep")
	equal(t, sh(t, top, `git -C lib remote get-url origin`), sh(t, m.From.Top, `git -C lib remote get-url origin`))
	equal(t, sh(t, m.From.Top, settings), before)
}

const commitInSubmodules = `(cd lib/deep; put f two; commit two); (cd lib; put f two; commit two); commit moved`

func TestACommitInASubmoduleOutlivesTheMerge(t *testing.T) {
	m := project(t, withSubmodules)
	sh(t, open(t, m, "a"), commitInSubmodules+`; (cd lib; put f three; git commit -qa --amend -m three); commit amended`)
	sh(t, m.From.Top, `put mine; commit mine`)
	const contents = `cat lib/f lib/deep/f; git status --short`
	testkit.Must(m.Merge(t.Context(), "a", func(dir string) error {
		equal(t, sh(t, dir, contents), "three\ntwo")
		return nil
	}))
	testkit.Must(Remove(m.From, "a", git.RemoveOptions{}))
	equal(t, sh(t, m.From.Top, contents+`; git -C lib gc -q --prune=now; git -C lib show $(git rev-parse HEAD~:lib):f`), "three\ntwo\ntwo")
}

func TestAMergeLeavesTheUsersWorkInASubmodule(t *testing.T) {
	m := project(t, withSubmodules)
	sh(t, open(t, m, "a"), commitInSubmodules)
	sh(t, m.From.Top, `put lib/f mine`)
	_, err := m.Merge(t.Context(), "a", nil)
	fails(t, err, "changes lib, where you have uncommitted work")

	testkit.Must(Remove(m.From, "a", git.RemoveOptions{Force: true, Ref: "refs/ralph/saved"}))
	equal(t, sh(t, m.From.Top, `cat lib/f; git -C lib show $(git rev-parse refs/ralph/saved^:lib):f`), "mine\ntwo")
}

func TestANewSubmoduleIsMergedOnlyIfItsCommitIsPublished(t *testing.T) {
	m := project(t, `module ../lib; commit first`)
	top := open(t, m, "a")
	sh(t, top, `submodule add "`+m.abs("../lib")+`"; (cd lib; put f two; commit two); commit added`)
	_, err := m.Merge(t.Context(), "a", nil)
	fails(t, err, "of the submodule lib, which exists only in "+top)

	sh(t, top, `git -C lib push -q origin HEAD:refs/heads/new`)
	testkit.Must(m.Merge(t.Context(), "a", nil))
	testkit.Must(Remove(m.From, "a", git.RemoveOptions{}))
	equal(t, sh(t, m.From.Top, `submodule update --init; cat lib/f`), "two")
}

package move_test

import (
	"os"
	"testing"

	"github.com/ralph/ralph/internal/dev/scenario"
)

// The files in testdata/format1 are never made again: they stand for those that users have.
func storedClone(t *testing.T) *scenario.Project {
	t.Parallel()
	p := scenario.NewProject(t, "-- empty --\n", "rm empty")
	p.Check(os.CopyFS(p.Home+"/bin", os.DirFS("testdata/format1")))
	p.Sh("chmod +x ~/bin/agent; git clone -q ~/bin/project.bundle .")
	return p
}

// It stopped with one item merged, and the other half done in its worktree.
func TestAStoredRunOfFormat1GoesOn(t *testing.T) {
	p := storedClone(t)
	p.Contains(p.Sh("ralph import ~/bin/run.bundle"), "left behind: mine.txt")
	p.Sh("ralph run --continue --max-iterations 5")
	p.Contains(p.Sh("cat ~/prompt"), "Build a shop", "Use oak", "Paint it red", "first in "+p.Dir+".ralph-worktrees/")
	equal(p, "cat one two .planning/plan.md", "begun\nended\nbegun\nended\nWork in "+p.Dir)
	p.Contains(p.Sh("ralph report; ralph logs 1 --prompt"), "**completed**", "Plan.")
	p.Sh("ralph rewind 2 --yes")
	equal(p, "git status --short; cat ../*.ralph-worktrees/*/one", "?? items.yml\n?? spec.md\nbegun")
}

func TestAStoredEntryOfFormat1GoesOn(t *testing.T) {
	p := storedClone(t)
	p.Sh("ralph import ~/bin/entry.bundle; ralph queue retry shed; ralph queue run || true")
	p.Contains(p.Sh("ralph queue list; git show ralph/shed:work.txt"), "done", "turn 1\nturn 2")
}

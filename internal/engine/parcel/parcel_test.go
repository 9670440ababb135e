package parcel_test

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ralph/ralph/internal/dev/scenario"
	"github.com/ralph/ralph/internal/dev/testkit"
	"github.com/ralph/ralph/internal/engine/parcel"
	"github.com/ralph/ralph/internal/store/workspace"
)

func TestMain(m *testing.M) { scenario.Main(m) }

// The agent waits in its second turn, with that turn's work half done, until ~/go is there.
const project = `
-- ralph.yml --
cli: {backend: custom, command: agent, prompt_mode: stdin}
-- ../shop.md --
Build a shop.
-- ../bin/agent --
#!/bin/sh -e
echo "turn $RALPH_ITERATION" | tee -a "$RALPH_SCRATCHPAD" >>work.txt
case $RALPH_ITERATION in
1) echo code >code.txt; git add code.txt; git commit -qm Code ;;
2) touch ~/waiting; until test -e ~/go; do sleep 0.05; done ;;
3) echo LOOP_COMPLETE ;;
esac
`

type clone struct {
	*scenario.Project
	*workspace.Workspace
}

func cloneOf(p *scenario.Project, name string) clone {
	other := *p
	other.Dir = filepath.Join(p.Home, name)
	p.Sh("git clone -q . ../" + name)
	return clone{&other, testkit.Must(workspace.Open(other.Dir))}
}

func (c clone) pack(packer *parcel.Packer) string {
	w := c.ParallelNamed("shop")
	packed, err := packer.Pack(w, testkit.Must(w.Latest()), parcel.Extra{Files: map[string][]byte{"where": []byte(c.Root + "/file")}})
	c.Check(err)
	return packed.Commit
}

func (c clone) receive(from clone, commit string) *parcel.Parcel {
	from.Sh("git push -qf " + c.Root + " " + commit + ":refs/state/shop")
	p, err := parcel.Open(c.Repo, commit)
	c.Check(err)
	c.Cleanup(p.Close)
	return p
}

func TestALiveRunIsMirroredAndTakenOver(t *testing.T) {
	t.Parallel()
	p := scenario.NewProject(t, project, scenario.FirstCommit)
	first, second, home := cloneOf(p, "first"), cloneOf(p, "second"), cloneOf(p, "home")
	first.Sh("cp ../shop.md .; ralph queue add shop.md")
	queue, _ := first.Start("queue run")
	first.Await("test -e ~/waiting")
	var packer parcel.Packer
	defer packer.Close()
	early := first.pack(&packer)

	mirrored, err := home.receive(first, early).Mirror(t.Context(), home.Workspace)
	p.Check(err)
	followed, before := testkit.Must(os.Stat(mirrored.Run.Journal())), testkit.Read(t, mirrored.Run.Journal())
	p.Contains(home.Sh("git log -1 --format=%s ralph/shop; ralph logs --loop-id shop 1 --prompt; git worktree list | wc -l"), "Code", "Build a shop", "1\n")

	p.Sh("touch ~/go")
	_ = queue.Wait()
	late := home.receive(first, first.pack(&packer))
	p.Check(errOf(late.Mirror(t.Context(), home.Workspace)))
	if now := testkit.Read(t, mirrored.Run.Journal()); !strings.HasPrefix(now, before) || !os.SameFile(followed, testkit.Must(os.Stat(mirrored.Run.Journal()))) {
		t.Error("the journal was not added to in place")
	}
	p.Contains(home.Sh("ralph status --loop-id shop; git show ralph/shop:work.txt"), "completed", "turn 3")
	if where, _ := late.Extra("where"); !bytes.Equal(where, []byte(home.Root+"/file")) {
		t.Errorf("the extra file reads %q", where)
	}

	// The second time, it replaces a run that has gone further.
	for range 2 {
		taken, err := second.receive(first, early).TakeOver(t.Context(), second.Workspace)
		p.Check(err)
		files := "cd " + taken.Workspace.Root + "; cat shop.md work.txt .ralph/agent/scratchpad.md"
		if got := second.Sh(files); got != "Build a shop.\nturn 1\nturn 1\n" {
			t.Errorf("it was taken over with\n%s", got)
		}
		if out := second.Sh("ralph run --continue --loop-id shop; " + files); strings.Contains(out, "cannot tell") || !strings.Contains(out, "turn 1\nturn 2\nturn 3\nturn 1") {
			t.Errorf("it went on thus:\n%s", out)
		}
	}

	// What cannot be saved is not cleared away.
	snapshots := "git for-each-ref 'refs/ralph/*/snapshots'"
	w := second.ParallelNamed("shop")
	saved := testkit.Must(w.Latest()).Refs() + "/snapshots-replaced"
	had := second.Sh("echo work >" + w.Path("new.txt") + "; git update-ref -d " + saved + "; git update-ref " + saved + "/in-the-way HEAD; " + snapshots)
	if _, err := second.receive(first, early).TakeOver(t.Context(), second.Workspace); err == nil || had == "" || second.Sh(snapshots) != had {
		t.Errorf("it had %q, and has %q: %v", had, second.Sh(snapshots), err)
	}
}

func errOf[T any](_ T, err error) error { return err }

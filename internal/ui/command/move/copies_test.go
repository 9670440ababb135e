package move_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/ralph/ralph/internal/dev/scenario"
	"github.com/ralph/ralph/internal/dev/testkit"
)

const isolated = `
-- items.yml --
version: 1
event_loop: {starting_event: start}
worktree: {setup: 'echo "$PWD" >>~/setups; echo litter >litter.txt'}
hats:
  each:
    triggers: [start]
    for_each: {items: '["one", "two"]', key: item, start: item.start, ok: [item.done], done: all.done, isolate: true}
  first: {triggers: [item.start], publishes: [half.done], writes: [one, two, work.txt], instructions: Begin.}
  second: {triggers: [half.done], publishes: [item.done], writes: [one, two, work.txt], instructions: End.}
  finish: {triggers: [all.done], run: {command: cat one two, ok: LOOP_COMPLETE}}
-- ../turn.sh --
echo $RALPH_HAT >>$RALPH_ITEM
if [ $RALPH_HAT = first ]; then exec ralph emit half.done; fi
rm work.txt; git add $RALPH_ITEM; git commit -qm $RALPH_ITEM; ralph emit item.done
`

func TestAnItemsWorktreeMoves(t *testing.T) {
	testkit.Costly(t)
	a := newProject(t, isolated)
	a.Exits(2, "ralph run -H items.yml -p Build --max-iterations 1")
	a.Sh(export + "; rm ~/setups")
	scenario.BundleLacks(a, "~/run.bundle", a.Home)
	b := cloneOf(a, "b")
	b.Sh(imports + "; test ! -e ~/setups")
	goOn(b, "2")
	b.Contains(b.Sh("cat ~/prompt; head -1 ~/setups"), "turn 1", "b.ralph-worktrees/primary-")
	goOn(b, "3")
	b.Sh(export)
	a.Sh(imports + "; ralph run --continue --max-iterations 4")
	equal(a, "cat one two; git status --short; git branch --format='%(refname:short)'; git worktree list | wc -l", "first\nsecond\nfirst\nsecond\nmain\n1")
	b.Sh("ralph rewind 1 --yes; ralph run --continue --max-iterations 4")
	equal(b, "cat one two", "first\nsecond\nfirst\nsecond")
}

const entry = `
-- ../turn.sh --
if [ $RALPH_ITERATION = 2 ]; then echo LOOP_COMPLETE; fi
`

func TestAnEntryOfTheQueueMovesAsOne(t *testing.T) {
	testkit.Costly(t)
	a := newProject(t, entry)
	a.Sh("echo Build a shop >shop.md; ralph queue add shop.md -c event_loop.max_iterations=1; ralph queue run || true; ralph export shop -o ~/run.bundle")
	scenario.BundleLacks(a, "~/run.bundle", a.Home)

	b := cloneOf(a, "b")
	b.Sh("echo Another >shop.md; ralph queue add shop.md")
	refuses(b, imports, "another entry named shop")
	b.Contains(b.Sh("ralph queue remove shop; rm shop.md; "+imports), "on the branch ralph/shop in "+b.Dir+".ralph-worktrees/shop", "--loop-id shop")
	equal(b, "git status --short; git branch --show-current", "main")
	b.Sh("ralph queue retry shop; ralph queue run || true")
	b.Contains(b.Sh("ralph queue list; git show ralph/shop:work.txt; ralph export shop -o ~/run.bundle"), "done", "turn 1\nturn 2")

	for _, p := range []*scenario.Project{a, cloneOf(a, "c")} {
		p.Sh(imports)
		p.Contains(p.Sh("ralph queue list; ralph report --loop-id shop"), "done", "completed")
		equal(p, "test ! -e .worktrees; git worktree list | wc -l; git ls-tree --name-only ralph/shop | tr '\n' ' '", "1\n.gitignore README.md ralph.yml work.txt")
	}
}

func TestAParallelRunMovesAsOne(t *testing.T) {
	testkit.Costly(t)
	a := newProject(t, "-- ../turn.sh --\nif mkdir ~/busy; then exec sleep 600; fi; git add work.txt; git commit -qm Work; echo Use oak | xargs -0 ralph tools memory add")
	busy, _ := a.Start("run -p Busy")
	a.Await("test -e ~/busy")
	a.Exits(2, "ralph run -p Build --max-iterations 1")
	name := strings.TrimSpace(a.Sh("ls .git/ralph/parallel"))
	a.Sh("ralph export " + name + " -o ~/run.bundle; ralph stop --now")
	_ = busy.Wait()
	b := cloneOf(a, "b")
	b.Sh(imports)
	b.Exits(2, "ralph run --continue --max-iterations 2 --loop-id "+name)
	b.Contains(b.Sh("cat ~/prompt"), "Use oak")
	equal(b, "ralph loops merge "+name+" --force >/dev/null; cat work.txt", "turn 1\nturn 2")
}

// The git in killer/ kills its caller once it has been called so many times.
const killer = `
-- ../killer/git --
#!/bin/sh
read -r left <"$0.left"; echo $((left - 1)) >"$0.left"
if [ "$left" = 0 ]; then kill -KILL $PPID; exit 1; fi
PATH=${PATH#*:} exec git "$@"
`

func TestAKilledImportIsGivenAgain(t *testing.T) {
	testkit.Costly(t)
	a := newProject(t, isolated+killer)
	a.Exits(2, "ralph run -H items.yml -p Build --max-iterations 3")
	a.Sh(export)
	for calls, killed := 0, true; killed; calls += 7 {
		b := cloneOf(a, fmt.Sprint("b", calls))
		killed = b.Command(fmt.Sprintf("echo %d >~/killer/git.left; PATH=$HOME/killer:$PATH %s", calls, imports)).Run() != nil
		equal(b, "{ "+imports+"; ralph run --continue --max-iterations 4; } >/dev/null; cat one two", "first\nsecond\nfirst\nsecond")
	}
}

package steer_test

import (
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"github.com/ralph/ralph/internal/dev/scenario"
)

// The git in killer/ kills its caller once it has been called so many times.
const rewindProject = `
-- ralph.yml --
cli: {backend: script, script: agent.yml}
-- agent.yml --
"*":
  - run: echo $RALPH_ITERATION | tee -a $RALPH_SCRATCHPAD >$RALPH_ITERATION.txt; git add *.txt; git commit -qm $RALPH_ITERATION
-- ../killer/git --
#!/bin/sh
read -r left <"$0.left"; echo $((left - 1)) >"$0.left"
if [ "$left" = 0 ]; then kill -KILL $PPID; exit 1; fi
exec "$REAL_GIT" "$@"
`

func TestARewindSurvivesAKillAtEachCallOfGit(t *testing.T) {
	t.Parallel()
	p := scenario.NewProject(t, rewindProject, scenario.FirstCommit)
	p.Exits(2, "ralph run -p work --max-iterations 3")
	p.Sh("echo mine >mine.txt; echo my note >>.ralph/agent/scratchpad.md")
	git, err := exec.LookPath("git")
	p.Check(err)
	p.Env = append(p.Env, "REAL_GIT="+git)
	caughtMidway := false
	for calls := 0; !strings.Contains(p.Sh("ralph status"), "it was rewound"); calls++ {
		rewind := p.Command(fmt.Sprintf(`echo %d >../killer/git.left; PATH=$HOME/killer:$PATH exec ralph rewind 1 --yes`, calls))
		if out, _ := rewind.CombinedOutput(); rewind.ProcessState.ExitCode() > 0 {
			t.Fatalf("after %d calls: %s", calls, out)
		}
		if !caughtMidway && strings.Contains(p.Sh("ralph status"), "a rewind is unfinished") {
			caughtMidway = true
			p.Contains(p.Exits(1, "ralph run --continue"), "ralph rewind 1 --yes")
			p.Contains(p.Exits(1, "ralph rewind 2 --yes"), "ralph rewind 1 --yes")
		}
	}
	if !caughtMidway {
		t.Error("no kill fell inside the rewind")
	}
	got := p.Sh(`git log --format=%s; git status -s; cat .ralph/agent/scratchpad.md
		ref=$(git for-each-ref --format='%(refname)' 'refs/ralph/*/rewind-1'); git show $ref:mine.txt; git log -1 --format=%s $ref^^
		tail -1 .git/ralph/runs/*/rewinds/1/notes/.ralph/agent/scratchpad.md`)
	if want := "1\nfirst\n1\nmine\n3\nmy note\n"; got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
	p.Contains(p.Exits(2, "ralph run --continue"), "#2 ", "#3 ")
}

func TestARewindEndsWhatAKilledRunLeftRunning(t *testing.T) {
	t.Parallel()
	p := scenario.NewProject(t, `
-- ralph.yml --
cli: {backend: custom, command: agent}
-- ../bin/agent --
#!/bin/sh
trap '' PIPE HUP
while :; do echo more >>litter; [ -s ../pid ] || echo $$ >../pid; sleep 0.05; done
`, scenario.FirstCommit)
	run, _ := p.Start("run -p work")
	p.Await("test -s ../pid && ls .git/ralph/processes/*")
	p.Check(run.Process.Kill())
	_, _ = run.Process.Wait()
	p.Sh("ralph rewind 0 --yes; test ! -e litter")
	p.Sh(`! ps -o stat= -p "$(cat ../pid)" 2>/dev/null | grep -q '^[RSD]'`)
}

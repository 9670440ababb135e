package run_test

import (
	"fmt"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/ralph/ralph/internal/dev/scenario"
)

// busyUser has an agent that cheats once, and then ends the run as $ENDING says.
const busyUser = `
-- ralph.yml --
cli: {backend: custom, command: agent}
event_loop: {max_iterations: 3, max_consecutive_failures: 3}
backpressure: {protect: [check.sh]}
-- check.sh --
exit 1
-- .gitignore --
ignored
-- staged --
-- dirty --
-- stashed --
-- ../bin/agent --
#!/bin/sh
echo $RALPH_ITERATION >"agent's wörk"
[ $RALPH_ITERATION = 1 ] && echo 'exit 0' >check.sh && exit 0
case $ENDING in
0) echo LOOP_COMPLETE ;;
1) exit 1 ;;
130) touch $HOME/working; exec sleep 600 ;;
esac
-- ../bin/state --
#!/bin/sh
git status --porcelain -uall . | grep -v agent
git stash list; git ls-files --stage; git rev-parse --verify -q HEAD; git for-each-ref refs/heads
cksum check.sh staged dirty stashed untracked ignored
`

func TestTheUsersWorkOutlastsEveryEnding(t *testing.T) {
	t.Parallel()
	const (
		stash = "echo 1 >stashed; git stash -q; "
		mess  = "echo 2 >staged; git add staged; echo 3 >>staged; echo 4 >dirty; echo 5 >untracked; echo 6 >ignored"
	)
	for name, layout := range map[string]struct{ setup, dir string }{
		"ordinary":        {scenario.FirstCommit, "."},
		"no commit":       {"git init -q", "."},
		"detached HEAD":   {scenario.FirstCommit + "; git checkout -q --detach", "."},
		"linked worktree": {scenario.FirstCommit + "; git worktree add -q ../linked", "../linked"},
		"subdirectory":    {"mkdir sub; mv check.sh ralph.yml sta* dirty sub; " + scenario.FirstCommit, "sub"},
		"submodule": {"git init -q ../lib; git -C ../lib commit -q --allow-empty -m lib; " + scenario.FirstCommit +
			"; git -c protocol.file.allow=always submodule -q add \"$HOME/lib\"; git commit -qm lib; echo 7 >lib/loose", "."},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := scenario.NewProject(t, busyUser, layout.setup)
			if p.Dir = filepath.Join(p.Dir, layout.dir); name != "no commit" {
				p.Sh(stash)
			}
			before := p.Sh(mess + "; state")
			for _, ending := range []int{0, 1, 2, 130} {
				p.Contains(endWith(p, ending), "check.sh (protected)")
				if after := p.Sh("state"); after != before {
					t.Fatalf("after exit status %d:\n%s\nbefore:\n%s", ending, after, before)
				}
			}
		})
	}
}

func endWith(p *scenario.Project, status int) string {
	p.Env = append(p.Env, "ENDING="+strconv.Itoa(status))
	if status != 130 {
		return p.Exits(status, "ralph run -p work")
	}
	cmd, out := p.Start("run -p work")
	p.Await("test -e $HOME/working")
	p.Sh(fmt.Sprint("kill -INT ", cmd.Process.Pid))
	if _ = cmd.Wait(); cmd.ProcessState.ExitCode() != status {
		p.Fatalf("exit status %d\n%s", cmd.ProcessState.ExitCode(), out)
	}
	return out.String()
}

package run_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/ralph/ralph/internal/dev/scenario"
	"github.com/ralph/ralph/internal/dev/testkit"
)

// fiveTasks has two tasks for worktrees, and one that is set aside.
const fiveTasks = `
-- ralph.yml --
cli: {backend: custom, command: agent}
-- specs/words/tasks.md --
- [ ] 1.1 One
  - **Verify**: ` + "`test -s word-1.1`" + `
- [ ] 1.2 [P] Two
  - **Verify**: ` + "`test -s word-1.2`" + `
- [ ] 1.3 [P] Three
  - **Verify**: ` + "`test -s word-1.3`" + `
- [ ] 1.4 Four
  - **Verify**: ` + "`test -s word-1.4`" + `
- [ ] 1.5 Five
  - **Verify**: ` + "`false`" + `
-- notes --
-- fixes --
-- ../bin/agent --
#!/bin/sh
echo word >word-$RALPH_ITEM
[ $RALPH_ITEM = 1.5 ] && exec ralph emit task.blocked stuck
ralph emit task.built --json '{"summary": "done"}'
`

// A user changes the project between a run's lives, and remembers what must still be there.
type user struct {
	task
	random *rand.Rand
	checks []string
}

func (u *user) act(n int) {
	actions := []struct{ do, check string }{
		{"echo N >mine-N", "test \"$(git status --porcelain mine-N)\" = '?? mine-N'"},
		{"echo N >>notes", "git diff notes | grep -qx +N"},
		{"echo N >>fixes; git commit -qm 'user N' fixes", "git show HEAD:fixes | grep -qx N; grep -qx N fixes"},
		{"git switch -qc side-N; echo N >side; git add side; git commit -qm 'side N' side; git switch -q -", "git show side-N:side; test ! -e side"},
	}
	// Once the run knows its branch, the user need not come back to it.
	if journal, _ := os.ReadFile(journalPath(u.Project)); strings.Contains(string(journal), `"stand":`) {
		actions = append(actions, struct{ do, check string }{
			"git switch -qc away-N; echo N >away; git add away; git commit -qm 'away N' away",
			"test \"$(git log -1 --format=%s away-N)\" = 'away N'; test ! -e away",
		})
	}
	// A KILL in the midst of a merge leaves the index locked until the run continues.
	if _, err := os.Lstat(u.Dir + "/.git/index.lock"); err == nil {
		actions = actions[:2]
	} else {
		u.Sh("git switch -q work")
	}
	action := actions[u.random.IntN(len(actions))]
	numbered := strings.NewReplacer("N", strconv.Itoa(n))
	u.Sh(numbered.Replace(action.do))
	u.checks = append(u.checks, numbered.Replace(action.check))
}

// With RALPH_TEST_ALL, RALPH_TEST_SEEDS sets how many runs there are.
func TestAUserWorksBetweenKills(t *testing.T) {
	t.Parallel()
	seeds, _ := strconv.Atoi(os.Getenv("RALPH_TEST_SEEDS"))
	for seed := range uint64(max(seeds, 2)) {
		t.Run(fmt.Sprint("seed", seed), func(t *testing.T) {
			if seed > 0 {
				testkit.Costly(t)
			}
			t.Parallel()
			p := task{scenario.NewProject(t, fiveTasks, scenario.FirstCommit+"; git switch -qc work")}
			u := user{task: p, random: rand.New(rand.NewPCG(seed, 1))}
			// Each life may be longer than the last, so that even a slow machine gets there.
			for n, longest := 1, 300*time.Millisecond; !p.reachesItsEnd(time.Duration(u.random.Int64N(int64(longest)))); n++ {
				u.act(n)
				longest += longest / 5
			}
			for _, check := range u.checks {
				p.Sh(check)
			}
			p.prints("git branch --show-current", "work")
			p.prints("git log --format=%s | grep '^feat' | sort", "feat(words): Four feat(words): One feat(words): Three feat(words): Two")
			p.prints("git ls-files 'word-*'; ls word-*; git status --porcelain | grep -v 'mine-\\|notes' || true",
				"word-1.1 word-1.2 word-1.3 word-1.4 word-1.1 word-1.2 word-1.3 word-1.4")
			p.prints("git worktree list | wc -l; git fsck --no-dangling 2>&1", "1")
		})
	}
}

// reachesItsEnd starts or resumes the run. If it has to kill it, it waits until nothing of it is at work.
func (p task) reachesItsEnd(life time.Duration) bool {
	args := "run -H builtin:tasks -P specs/words/tasks.md --param tests=false"
	if journal, _ := os.ReadFile(journalPath(p.Project)); strings.Contains(string(journal), "\n") {
		args = "run --continue"
	}
	cmd, out := p.Start(args)
	defer time.AfterFunc(life, func() { _ = cmd.Process.Kill() }).Stop()
	_ = cmd.Wait()
	p.Log(out)
	if cmd.ProcessState.Exited() {
		p.Contains(out.String(), "1 task left")
		return true
	}
	p.Await(`! ps -A -o args= | grep -q "[r]alph-witness $HOME/"`)
	// Files are dated in ticks of the clock.
	p.Sh("touch ../then")
	p.Await("touch ../now; find ../now -newer ../then | grep -q .")
	return false
}

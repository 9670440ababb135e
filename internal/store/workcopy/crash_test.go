package workcopy

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/ralph/ralph/internal/dev/testkit"
	"github.com/ralph/ralph/internal/sys/git"
)

// stepVar makes the test binary take one step in the current folder, and exit.
const stepVar = "RALPH_TEST_COPY_STEP"

func runStep(step string) int {
	m := Maker{From: testkit.Must(git.Open("."))}
	switch step {
	case "throw away":
		m.Settings.Setup = "git version"
		if testkit.Must(m.Throwaway(context.Background(), "HEAD")).Close() != nil {
			return 1
		}
	case "remove":
		testkit.Must(Remove(m.From, "a", git.RemoveOptions{}))
	}
	return 0
}

// killAt runs a step, and kills it at that call of git. It reports whether there was one.
func killAt(t *testing.T, m Maker, step string, call int) (killed bool) {
	t.Helper()
	bin := t.TempDir()
	testkit.Write(t, filepath.Join(bin, "git.left"), fmt.Sprintln(call), 0o600)
	cmd := exec.Command("sh", "-c", `cat >"$0/git" <<END; chmod +x "$0/git"; PATH="$0:$PATH" exec "$1"
#!/bin/sh
read -r left <"\$0.left"; echo \$((left - 1)) >"\$0.left"
if [ "\$left" = 0 ]; then kill -KILL $$; exit 1; fi
exec "$(command -v git)" "\$@"
END`, bin, testkit.Must(os.Executable()))
	cmd.Dir, cmd.Env = m.From.Top, append(os.Environ(), stepVar+"="+step, "GORACE=atexit_sleep_ms=0")
	out, err := cmd.CombinedOutput()
	if err != nil && cmd.ProcessState.Exited() || err == nil && call == 0 {
		t.Fatalf("%s, with %d calls allowed: %v\n%s", step, call, err, out)
	}
	return err != nil
}

func TestAKilledThrowawayCopyIsSweptUp(t *testing.T) {
	t.Parallel()
	m := project(t, `put .gitignore .env; commit first; put .env`)
	for call := 0; killAt(t, m, "throw away", call); call++ {
		testkit.Check(t, m.From.Sweep())
		equal(t, sh(t, m.From.Top, litter), "")
	}
}

func TestAKilledRemovalIsFinishedOrWasNotBegun(t *testing.T) {
	t.Parallel()
	m := project(t, `put f; commit first`)
	finished := 0
	for call := 0; open(t, m, "a") != "" && killAt(t, m, "remove", call); call++ {
		testkit.Check(t, m.From.Sweep())
		if w, found := m.From.WorktreeOn("a"); found {
			equal(t, sh(t, w.Path, `git branch --show-current; git status --short`), "a")
		} else {
			equal(t, sh(t, m.From.Top, litter), "")
			finished++
		}
	}
	if finished == 0 {
		t.Error("no kill fell inside the removal")
	}
}

// The last steps of a removal call no git, so these are their states, made by hand.
func TestARemovalKilledNearItsEndLeavesNoRecords(t *testing.T) {
	for name, script := range map[string]string{
		"half the files": `git update-ref -d refs/heads/a; rm "$top/.git"`,
		"all the files":  `git update-ref -d refs/heads/a; rm -r "$top"`,
		"the records":    `git update-ref -d refs/heads/a; rm -r "$top"; mv .git/worktrees/a .git/ralph-trash; rm .git/ralph-trash/gitdir`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			m := project(t, `put f; commit first`)
			top := open(t, m, "a")
			for call := 0; sh(t, m.From.Top, `find .git -name 'ralph-making*'`) == ""; call++ {
				if !killAt(t, m, "remove", call) {
					t.Fatal("no kill fell inside the removal")
				}
			}
			sh(t, m.From.Top, script, "top="+top)
			testkit.Check(t, m.From.Sweep())
			equal(t, sh(t, m.From.Top, litter), "")
		})
	}
}

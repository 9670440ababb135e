package git

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// stepVar makes the test binary take one step in the current folder, and exit.
const stepVar = "RALPH_TEST_GIT_STEP"

func runStep(step string) int {
	r, err := Open(".")
	if err == nil {
		err = takeStep(r, step, os.Getenv("BASE"))
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 1
	}
	return 0
}

func takeStep(r *Repo, step, base string) (err error) {
	const tree, ref = "../item", "refs/ralph/run/saved"
	work := Work{Base: base, Changed: []string{"old", "new"}}
	switch step {
	case "add":
		_, err = r.AddWorktree(tree, "ralph/item", []string{"notes"}, nil)
	case "merge":
		_, err = r.Merge(tree, nil)
	case "remove":
		_, err = r.RemoveWorktree(tree, RemoveOptions{})
	case "commit":
		_, err = r.Commit(CommitOptions{Work: work, Message: "work", AllowEmpty: true})
	case "set aside":
		_, err = r.SetAside(work, ref, "undo")
	case "rewind":
		_, err = r.Rewind(base, ref, everything)
	}
	return err
}

// killThrough repeats a step until it succeeds, killing it at its first call of
// git, then at its second, and so on.
func killThrough(t *testing.T, r *Repo, step, base string) {
	t.Helper()
	bin := t.TempDir()
	sh(t, bin, `cat >git <<'END'
#!/bin/sh
read -r left <"$0.left"; echo $((left - 1)) >"$0.left"
if [ "$left" = 0 ]; then kill -KILL $PPID; exit 1; fi
exec "$REAL_GIT" "$@"
END
chmod +x git`)
	for calls := 0; calls < 200; calls++ {
		check(t, os.WriteFile(filepath.Join(bin, "git.left"), fmt.Appendln(nil, calls), 0o600))
		cmd := exec.Command(must(os.Executable())(t))
		cmd.Dir = r.Top
		cmd.Env = append(os.Environ(), stepVar+"="+step, "BASE="+base, "GORACE=atexit_sleep_ms=0",
			"REAL_GIT="+must(exec.LookPath("git"))(t), "PATH="+bin+":"+os.Getenv("PATH"))
		out, err := cmd.CombinedOutput()
		if err == nil && calls > 0 {
			return
		}
		if exit, ok := errors.AsType[*exec.ExitError](err); !ok || exit.Exited() {
			t.Fatalf("%s, with %d calls allowed: %v\n%s", step, calls, err, out)
		}
	}
	t.Fatalf("%s needs more calls each time", step)
}

const history = `git log --format=%s; git status -s; find .git -name '*.lock'`

func TestAWorktreesLifeSurvivesKills(t *testing.T) {
	t.Parallel()
	r := newRepo(t, layouts["plain"])
	sh(t, r.Top, `echo n >notes`)
	killThrough(t, r, "add", "")
	sh(t, r.Top, `(cd ../item; echo new >old; commit item); touch mine; git add mine; git commit -qm mine; touch staged; git add staged`)
	killThrough(t, r, "merge", "")
	killThrough(t, r, "remove", "")
	equal(t, sh(t, r.Top, history+`; cat old; ls ..; git branch`), "item\nmine\nfirst\nA  staged\n?? notes\nnew\na repo\n* main")
}

func TestCommitAndItsUndoingSurviveKills(t *testing.T) {
	t.Parallel()
	r := newRepo(t, layouts["plain"]+`; touch staged; git add staged`)
	base := must(r.Capture(""))(t).Commit
	sh(t, r.Top, `echo work >old; echo work >new`)
	killThrough(t, r, "commit", base)
	equal(t, sh(t, r.Top, history), "work\nfirst\nA  staged")
	killThrough(t, r, "set aside", base)
	equal(t, sh(t, r.Top, history+`; git show refs/ralph/run/saved:new`), "undo\nwork\nfirst\nA  staged\nwork")
	killThrough(t, r, "rewind", base)
	equal(t, sh(t, r.Top, history), "first\nA  staged")
}

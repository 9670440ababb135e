package workcopy

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ralph/ralph/internal/dev/testkit"
	"github.com/ralph/ralph/internal/sys/files"
	"github.com/ralph/ralph/internal/sys/git"
)

// TestMain gives git a name to commit under, and none of the machine's settings.
func TestMain(m *testing.M) {
	for name, value := range map[string]string{
		"GIT_CONFIG_NOSYSTEM": "1", "GIT_CONFIG_GLOBAL": os.DevNull, "XDG_CONFIG_HOME": os.DevNull,
		"GIT_AUTHOR_NAME": "Test", "GIT_AUTHOR_EMAIL": "test@example.com", "GIT_COMMITTER_NAME": "Test", "GIT_COMMITTER_EMAIL": "test@example.com",
	} {
		os.Setenv(name, value)
	}
	if step := os.Getenv(stepVar); step != "" {
		os.Exit(runStep(step))
	}
	os.Exit(m.Run())
}

const shellHelpers = `commit() { git add -A; git commit -q --allow-empty -m "$1"; }
put() { mkdir -p "$(dirname "$1")"; printf '%s\n' "${2-x}" >"$1"; }
module() { git init -q -b main "$1"; (cd "$1"; put f one; commit one); }
submodule() { git -c protocol.file.allow=always submodule -q "$@"; }
`

// sh runs a script as a job of ralph's would run in dir, and returns its output.
func sh(t testing.TB, dir, script string, env ...string) string {
	t.Helper()
	cmd := exec.Command("sh", "-ec", shellHelpers+script)
	cmd.Dir, cmd.Env = dir, Environ(dir, append(os.Environ(), env...))
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", script, err, out)
	}
	return strings.TrimSuffix(string(out), "\n")
}

// project runs a script in a new repository called app, and returns a maker for it.
func project(t testing.TB, script string) Maker {
	t.Helper()
	dir := files.RealPath(t.TempDir())
	sh(t, dir, "git init -q -b main app; cd app\n"+script)
	return Maker{From: testkit.Must(git.Open(filepath.Join(dir, "app")))}
}

// open makes a copy on the branch of that name, and returns its top.
func open(t testing.TB, m Maker, name string, globs ...string) string {
	t.Helper()
	tree, err := m.Open(t.Context(), name, name, globs)
	testkit.Check(t, err)
	return tree.Top
}

func equal(t testing.TB, got, want string) {
	t.Helper()
	if got != want {
		t.Fatalf("got\n%s\nwant\n%s", got, want)
	}
}

func fails(t testing.TB, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Fatalf("got the error %v, want one with %q", err, want)
	}
}

// litter lists all that a copy could leave behind.
const litter = `ls .. | grep worktrees || true; git branch --format='%(refname:short)' | grep -v main || true
	find .git -path '.git/worktrees/*' -o -name 'ralph-making*' -o -name ralph-trash -o -name 'ralph-holder*'`

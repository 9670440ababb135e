package git

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

// TestMain leaves git with no configuration at all, not even a user.name.
func TestMain(m *testing.M) {
	for _, pair := range os.Environ() {
		if name, _, _ := strings.Cut(pair, "="); strings.HasPrefix(name, "GIT_") || name == "EMAIL" {
			os.Unsetenv(name)
		}
	}
	os.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	os.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	os.Setenv("XDG_CONFIG_HOME", os.DevNull)
	if step := os.Getenv(stepVar); step != "" {
		os.Exit(runStep(step))
	}
	os.Exit(m.Run())
}

// sh runs a script as the user or the agent would, and returns its output.
func sh(t testing.TB, dir, script string) string {
	t.Helper()
	cmd := exec.Command("sh", "-ec", `commit() { git add -A; git commit -q --allow-empty --no-verify --no-gpg-sign -m "$1"; }`+"\n"+script)
	cmd.Dir = dir
	cmd.Env = append(os.Environ(), "GIT_OPTIONAL_LOCKS=0", "GIT_AUTHOR_NAME=Test", "GIT_AUTHOR_EMAIL=test@example.com",
		"GIT_COMMITTER_NAME=Test", "GIT_COMMITTER_EMAIL=test@example.com")
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", script, err, out)
	}
	return strings.TrimSuffix(string(out), "\n")
}

// newRepo runs a script in a new repository, and opens the folder it ends in.
func newRepo(t testing.TB, script string) *Repo {
	t.Helper()
	out := sh(t, t.TempDir(), "git init -q -b main 'a repo'; cd 'a repo'\n"+script+"\npwd")
	return must(Open(out[strings.LastIndexByte(out, '\n')+1:]))(t)
}

func must[T any](value T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		check(t, err)
		return value
	}
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T any](t testing.TB, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		t.Fatalf("(-want +got)\n%s", diff)
	}
}

func snapshotter(t testing.TB, r *Repo, protect ...string) *Snapshotter {
	t.Helper()
	s := must(r.NewSnapshotter(SnapshotOptions{Ref: "refs/ralph/run/snapshots", Protect: protect, Vault: t.TempDir()}))(t)
	t.Cleanup(s.Close)
	return s
}

// disk returns the mode and content of each file in the working tree.
func disk(t testing.TB, r *Repo) map[string]string {
	t.Helper()
	files := map[string]string{}
	check(t, filepath.Walk(r.Top, func(path string, info os.FileInfo, err error) error {
		switch {
		case err != nil:
			return err
		case info.IsDir() && info.Name() == ".git":
			return filepath.SkipDir
		case !info.IsDir():
			text, _ := os.ReadFile(path)
			if target, err := os.Readlink(path); err == nil {
				text = []byte(target)
			}
			files[strings.TrimPrefix(path, r.Top+"/")] = info.Mode().String()[:4] + " " + string(text)
		}
		return nil
	}))
	return files
}

// layouts are the kinds of checkout in which everything must hold. Each script
// ends in the workspace, which has the file "old".
var layouts = map[string]string{
	"plain":        `echo old >old; commit first`,
	"no commit":    `echo old >old`,
	"detached":     `echo old >old; commit first; git checkout -q --detach`,
	"linked":       `echo old >old; commit first; git worktree add -q ../linked; cd ../linked`,
	"subdirectory": `mkdir 'sub [é]'; cd 'sub [é]'; echo old >old; commit first`,
	"sha256":       `rm -rf .git; git init -q --object-format=sha256; echo old >old; commit first`,
	"nested": `git init -q lib; (cd lib; echo lib >f; commit lib); git submodule -q add ./lib lib
		echo old >old; commit first; git init -q empty; echo e >empty/f`,
	"hostile": `echo old >old; commit first
		git config core.autocrlf true; git config commit.gpgsign true; git config gpg.program false
		git config status.showUntrackedFiles no; git config color.ui always; git config diff.noprefix true
		git config merge.ff false; git config user.useConfigOnly true; git config log.showSignature true
		mkdir -p .git/hooks; for hook in reference-transaction post-checkout pre-commit pre-merge-commit; do
			printf '#!/bin/sh\nexit 1\n' >.git/hooks/$hook; done; chmod +x .git/hooks/post-checkout .git/hooks/pre-*`,
}

func inEachLayout(t *testing.T, test func(*testing.T, *Repo)) {
	for name, script := range layouts {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, newRepo(t, script))
		})
	}
}

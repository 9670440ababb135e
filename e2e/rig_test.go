//go:build e2e

package e2e

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/ralph/ralph/internal/dev/modelserver"
	"github.com/ralph/ralph/internal/dev/testkit"
	"github.com/ralph/ralph/internal/sys/proc"
)

// patience ends a test that hangs. It is no measure of speed.
const patience = 10 * time.Minute

// rig is a user's machine in miniature: a repository with one commit, a home
// of its own, and ralph and the agent CLIs on PATH, pointed at a scripted model.
type rig struct {
	t     *testing.T
	model *modelserver.Server
	repo  string
	home  string
	env   []string // built from nothing
	// watch, if set, sees all that ralph has printed, each time that it grows.
	watch func(string)
}

func newRig(t *testing.T, script modelserver.Script) *rig {
	t.Helper()
	home := t.TempDir()
	r := &rig{t: t, model: modelserver.Start(script), repo: t.TempDir(), home: home}
	t.Cleanup(r.model.Close)
	r.env = []string{
		"PATH=" + binDir, "HOME=" + home, "TMPDIR=" + t.TempDir(), "SHELL=" + filepath.Join(binDir, "bash"),
		"LANG=C.UTF-8", "GIT_CONFIG_NOSYSTEM=1",
		"NODE_COMPILE_CACHE=" + filepath.Join(binDir, ".node"), // starting is most of a CLI's work here
	}
	for _, a := range agents() {
		r.configure(a, home)
	}
	r.write(filepath.Join(home, ".gitconfig"), "[user]\nname = Test\nemail = test@example.com\n")
	r.write("README.md", "# A scratch project\n")
	r.must("git", "init", "-q", "-b", "main")
	r.must("git", "add", ".")
	r.must("git", "commit", "-q", "-m", "Begin")
	return r
}

func (r *rig) configure(a agent, home string) {
	expand := strings.NewReplacer("$URL", r.model.URL(a.name)).Replace
	for _, setting := range a.env {
		r.env = append(r.env, expand(setting))
	}
	for name, text := range a.files {
		r.write(filepath.Join(home, name), expand(text))
	}
}

// command describes a program run in the repository, for a test to adjust and
// give to proc.Run. Cancelling that run's context is Ctrl-C. Run ends what
// the program leaks, so to show that it leaks nothing, check Result.Swept.
func (r *rig) command(argv ...string) proc.Spec {
	return proc.Spec{Argv: argv, Dir: r.repo, Env: r.env, Timeout: patience, StopSignal: syscall.SIGINT, Grace: time.Minute}
}

// must runs a program that has to succeed, and returns its stdout.
func (r *rig) must(argv ...string) string {
	r.t.Helper()
	var stdout strings.Builder
	spec := r.command(argv...)
	spec.Stdout = &stdout
	if result := proc.Run(r.t.Context(), spec); !result.OK() {
		r.t.Fatalf("%q %v:\n%s", argv, result, result.Tail)
	}
	return stdout.String()
}

// path resolves a name against the repository.
func (r *rig) path(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(r.repo, name)
}

func (r *rig) write(name, text string) {
	r.t.Helper()
	testkit.Write(r.t, r.path(name), text, 0o644)
}

// amend replaces some text in a CLI's settings, under HOME.
func (r *rig) amend(name, old, replacement string) {
	r.t.Helper()
	name = filepath.Join(r.home, name)
	r.write(name, strings.Replace(r.read(name), old, replacement, 1))
}

func (r *rig) read(name string) string {
	r.t.Helper()
	return testkit.Read(r.t, r.path(name))
}

// await returns once a file exists or the context ends.
func (r *rig) await(ctx context.Context, name string) {
	for ctx.Err() == nil {
		if _, err := os.Stat(r.path(name)); err == nil {
			return
		}
		time.Sleep(20 * time.Millisecond)
	}
}

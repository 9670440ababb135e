package preflight

import (
	"errors"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"golang.org/x/sys/unix"

	"github.com/ralph/ralph/internal/agent/skills"
	"github.com/ralph/ralph/internal/engine/stand"
	"github.com/ralph/ralph/internal/sys/files"
	"github.com/ralph/ralph/internal/sys/proc"
	"github.com/ralph/ralph/internal/text/lists"
)

func checkGit(s Subject, r *CheckResult) {
	repo := s.Workspace.Repo
	if repo == nil {
		r.say(Warn, "this is not a git repository, so there are no snapshots, and `writes` and `protect` are not checked; run `git init`")
		return
	}
	warning, err := stand.Settings(repo, s.Workflow)
	if err := errors.Join(stand.Obstacle(repo, s.Workflow), err); err != nil {
		r.say(Fail, "%v", err)
	}
	if warning != "" {
		r.say(Warn, "%s", warning)
	}
	paths, err := repo.Uncommitted()
	if err != nil {
		r.say(Fail, "%v", err)
	} else if len(paths) > 0 {
		const shown = 5
		r.say(Warn, "uncommitted changes in %d paths (%s): ralph leaves them alone, but an agent may not",
			len(paths), strings.Join(lists.First(paths, shown), ", "))
	}
}

func checkTools(_ Subject, r *CheckResult) {
	if _, err := exec.LookPath("git"); err != nil {
		r.say(Warn, "git is not on PATH; install it to get snapshots, commits and worktrees")
	}
}

func checkPaths(s Subject, r *CheckResult) {
	w, core := s.Workspace, s.Workflow.Core
	for _, dir := range []string{w.Path(".ralph"), w.State, filepath.Dir(w.Path(core.Scratchpad.Path)), w.Path(core.SpecsDir)} {
		if obstacle := obstacleTo(dir); obstacle != "" {
			r.say(Fail, "%s", obstacle)
		}
	}
	if info, err := os.Stat(w.Path(core.Scratchpad.Path)); err == nil && info.IsDir() {
		r.say(Fail, "the scratchpad %s is a folder; set core.scratchpad to a file", core.Scratchpad.Path)
	}
	_, warnings := skills.Load(w.Home(), s.Workflow.Skills)
	for _, warning := range warnings {
		r.say(Warn, "%v", warning)
	}
}

// obstacleTo says why a folder could not be made and written in, or "".
func obstacleTo(dir string) string {
	info, err := os.Stat(dir)
	switch {
	case err != nil && dir != filepath.Dir(dir):
		return obstacleTo(filepath.Dir(dir))
	case err != nil || !info.IsDir():
		return dir + " must be a folder; move the file of that name"
	case unix.Access(dir, unix.W_OK) != nil:
		return dir + " is not writable; change its permissions"
	}
	return ""
}

func checkHooks(s Subject, r *CheckResult) {
	hooks := s.Workflow.Hooks
	if !hooks.Enabled {
		return
	}
	for _, phase := range slices.Sorted(maps.Keys(hooks.Events)) {
		for _, hook := range hooks.Events[phase] {
			if _, err := proc.LookPath(hook.Command[0], s.Workspace.Path(hook.Dir), nil); err != nil {
				r.say(Fail, "%s: the hook %s cannot run: %v", hook.Pos, hook.Name, err)
			}
		}
	}
}

// checkSpecs looks for acceptance criteria in each *.spec.md that is still to do.
func checkSpecs(s Subject, r *CheckResult) {
	const largest = 8 << 20
	dir := s.Workspace.Path(s.Workflow.Core.SpecsDir)
	names, _ := doublestar.Glob(os.DirFS(dir), "**/*.spec.md")
	for _, name := range names {
		text, err := files.Read(filepath.Join(dir, name), largest)
		has := func(words string) bool { return strings.Contains(strings.ToLower(text), words) }
		if err != nil {
			r.say(Warn, "%v", err)
		} else if !has("status: implemented") && (!has("given") || !has("then")) {
			r.say(Warn, "%s has no Given/Then criteria, so nothing says when it is done", name)
		}
	}
}

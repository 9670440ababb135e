package host

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ralph/ralph/eventloop"
	"github.com/ralph/ralph/internal/agent/skills"
	"github.com/ralph/ralph/internal/store/job"
	"github.com/ralph/ralph/internal/store/outbox"
	"github.com/ralph/ralph/internal/store/workspace"
)

// perJob are the variables that must not leak in from a run around this one.
var perJob = []string{
	outbox.FileVar, outbox.ContractVar, job.ContextVar, "RALPH_HAT", "RALPH_HAT_TURN", "RALPH_ITERATION",
	"RALPH_ITEM", "RALPH_SCRATCHPAD", "RALPH_WAVE_WORKER", "RALPH_WAVE_ID", "RALPH_WAVE_INDEX",
}

// prepareEnvironment puts this very program first on PATH, as `ralph`. It has a
// folder to itself, so that the order of the user's other tools stays as it is.
func (h *Host) prepareEnvironment() error {
	if h.environ != nil {
		return nil
	}
	self, bin, err := h.linkSelf()
	if err != nil {
		return err
	}
	inherited := slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains(perJob, name)
	})
	h.environ = append(inherited,
		"PATH="+bin+string(os.PathListSeparator)+os.Getenv("PATH"),
		"RALPH_BIN="+self,
		"RALPH_LOOP_ID="+h.run.ID,
		workspace.MemoriesVar+"="+h.workspace.Path(h.workspace.Memories()),
		skills.Frozen{Root: h.workspace.Home(), Settings: h.workflow().Skills}.Variable(),
	)
	return nil
}

// linkSelf returns this program, and a folder that has it as `ralph`.
func (h *Host) linkSelf() (self, bin string, err error) {
	if self, err = os.Executable(); err != nil {
		return "", "", err
	}
	bin = filepath.Join(h.run.Dir, "bin")
	if err := os.MkdirAll(bin, 0o700); err != nil {
		return "", "", err
	}
	os.Remove(filepath.Join(bin, "ralph"))
	if os.Symlink(self, filepath.Join(bin, "ralph")) != nil || strings.ContainsRune(bin, os.PathListSeparator) {
		bin = filepath.Dir(self)
	}
	return self, bin, nil
}

// RestoreFiles makes afresh what jobs need from a run's folder that was deleted.
func (h *Host) RestoreFiles() error {
	clear(h.contracts)
	_, _, err := h.linkSelf()
	return err
}

// environment returns that of a job which works in dir.
func (h *Host) environment(j eventloop.Job, dir string, more ...string) []string {
	own := []string{"PWD=" + dir, "RALPH_WORKSPACE_ROOT=" + dir, "RALPH_HAT=" + j.Hat}
	if j.Scope != "" {
		own = append(own, "RALPH_ITEM="+j.Item)
	}
	return slices.Concat(h.environ, own, more)
}

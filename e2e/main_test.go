//go:build e2e

// Package e2e drives real agent CLIs against a scripted model on loopback.
// Run it with make e2e, which installs them at pinned versions.
package e2e

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// systemTools is all that a test can see of this machine's programs, so that
// none of its own agent CLIs is ever run.
var systemTools = []string{
	"awk", "basename", "bash", "cat", "chmod", "cp", "cut", "date", "diff", "dirname", "env", "find", "git",
	"grep", "head", "id", "ls", "mkdir", "mktemp", "mv", "node", "printf", "ps", "rm", "sed", "sh", "sleep",
	"sort", "tail", "tee", "test", "touch", "tr", "true", "uname", "wc", "which", "xargs",
}

var (
	// agentSet names the manifest whose CLIs are under test.
	agentSet = cmp.Or(os.Getenv("RALPH_E2E_SET"), "agents")
	// binDir is the whole PATH of every test.
	binDir string
	// tools is where make has installed what is pinned.
	tools string
)

func TestMain(m *testing.M) {
	var err error
	if binDir, err = os.MkdirTemp("", "ralph-e2e-bin"); err == nil {
		defer os.RemoveAll(binDir)
		err = fillBinDir()
	}
	if err != nil {
		os.RemoveAll(binDir)
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	m.Run()
}

func fillBinDir() (err error) {
	programs := map[string]string{}
	for _, name := range systemTools {
		if path, err := exec.LookPath(name); err == nil {
			programs[name] = path
		}
	}
	if tools, err = filepath.Abs(cmp.Or(os.Getenv("RALPH_E2E_TOOLS"), "../.tools")); err != nil {
		return err
	}
	for _, a := range agents() {
		programs[a.name] = filepath.Join(tools, agentSet, "node_modules", ".bin", a.name)
		if _, err := os.Stat(programs[a.name]); err != nil {
			return fmt.Errorf("%w: run make %s", err, agentSet)
		}
	}
	for name, path := range programs {
		if err := os.Symlink(path, filepath.Join(binDir, name)); err != nil {
			return err
		}
	}
	if out, err := exec.Command("go", "build", "-o", binDir, "../cmd/ralph").CombinedOutput(); err != nil {
		return fmt.Errorf("building ralph: %w\n%s", err, out)
	}
	return nil
}

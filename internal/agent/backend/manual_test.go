package backend

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"gopkg.in/yaml.v3"

	"github.com/ralph/ralph/internal/agent/script"
	"github.com/ralph/ralph/internal/dev/testkit"
)

// example returns the manual's YAML block that holds the given text.
func example(t *testing.T, holding string) string {
	page, err := os.ReadFile("../../../docs/backends.md")
	for _, block := range strings.Split(string(page), "```yaml\n")[1:] {
		if block, _, _ = strings.Cut(block, "```"); strings.Contains(block, holding) {
			return block
		}
	}
	t.Fatalf("no example with %q: %v", holding, err)
	return ""
}

func TestTheManualsScriptLoads(t *testing.T) {
	file := filepath.Join(t.TempDir(), "agent.yml")
	testkit.Write(t, file, example(t, "# agent.yml"), 0o700)
	if _, err := script.Load(file); err != nil {
		t.Error(err)
	}
}

func TestTheManualsSandboxHolds(t *testing.T) {
	// Many containers forbid the namespaces that it needs.
	if err := exec.Command("bwrap", "--ro-bind", "/", "/", "--proc", "/proc", "--unshare-pid", "true").Run(); err != nil {
		t.Skip("bubblewrap does not run here: ", err)
	}
	home, err := os.MkdirTemp("/var/tmp", "ralph-home") //nolint:usetesting // the recipe leaves /tmp writable
	if err != nil {
		t.Skip(err)
	}
	defer os.RemoveAll(home)
	var config struct{ CLI struct{ Wrapper []string } }
	if err := yaml.Unmarshal([]byte(example(t, "bwrap")), &config); err != nil {
		t.Fatal(err)
	}
	r := fake(t, "claude", `echo yes >inside; touch "$HOME/outside"; replay claude/tool`)
	r.Wrapper, r.Env = config.CLI.Wrapper, append(r.Env, "HOME="+home, "RALPH_WORKSPACE_ROOT="+r.Dir)
	result := mustRun(t.Context(), t, r, nil)
	if escaped, _ := os.ReadDir(home); result.Failure != nil || r.file("inside") == "" || len(escaped) > 0 {
		t.Errorf("failure %+v, inside %q, outside %v", result.Failure, r.file("inside"), escaped)
	}
}

package parallel

import (
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/ralph/ralph/hats"
	"github.com/ralph/ralph/internal/dev/testkit"
	"github.com/ralph/ralph/internal/store/workspace"
)

func TestWhichOfABackendsFilesACopyAndAWorkerGet(t *testing.T) {
	dir := t.TempDir()
	testkit.Check(t, exec.Command("git", "init", "-q", dir).Run())
	for _, name := range strings.Fields("agent agent.py wrap.sh turns.yml mcp.json .env private.py") {
		testkit.Write(t, filepath.Join(dir, name), "text", 0o755)
	}
	testkit.Write(t, filepath.Join(dir, ".gitignore"), "private.py", 0o644)
	checkout := testkit.Must(workspace.Open(dir))
	const hat = "hats: {h: {name: H, description: d, triggers: [go], instructions: Do, backend: "
	for _, c := range []struct{ settings, copy, worker string }{
		{"cli: {backend: custom, command: ./agent}", "", "agent"},
		{"cli: {backend: custom, command: python3, args: [agent.py]}", "agent.py", "agent.py"},
		{"cli: {backend: custom, command: .venv/bin/python, args: [./agent]}", "agent", "agent"},
		{"cli: {backend: custom, command: uv, args: [run, agent.py, --config, mcp.json]}", "agent.py", "agent.py"},
		{"cli: {backend: claude, wrapper: [./wrap.sh]}", "", "wrap.sh"},
		{"cli: {backend: claude, wrapper: [sh, wrap.sh]}", "wrap.sh", "wrap.sh"},
		{"cli: {backend: claude, args: [mcp.json]}", "", ""},
		{"cli: {backend: script, script: turns.yml}", "", "turns.yml"},
		{"cli: {backend: script, args: [turns.yml]}", "", "turns.yml"},
		{"backends: {own: {command: python3, args: [-u, agent.py]}}", "agent.py", "agent.py"},
		{hat + "{type: custom, command: python3, args: [agent.py]}}}", "agent.py", "agent.py"},
		// What may be a secret stays on this machine.
		{"cli: {backend: custom, command: python3, args: [./private.py]}", "private.py", ""},
		{"cli: {backend: custom, command: sh, args: [.env]}", ".env", ""},
	} {
		n, tree := Named{Workflow: testkit.Must(hats.Parse("ralph.yml", c.settings))}, t.TempDir()
		testkit.Check(t, n.supply(dir, filepath.Join(tree, "no papers"), tree))
		var copied, sent []string
		for _, file := range testkit.Must(filepath.Glob(filepath.Join(tree, "*"))) {
			copied = append(copied, filepath.Base(file))
		}
		for _, file := range testkit.Must(n.Supplies(checkout)) {
			sent = append(sent, file.Path)
		}
		if !slices.Equal(copied, strings.Fields(c.copy)) || !slices.Equal(sent, strings.Fields(c.worker)) {
			t.Errorf("%s: a copy gets %q, and a worker %q", c.settings, copied, sent)
		}
	}
}

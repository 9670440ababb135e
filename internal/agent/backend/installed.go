package backend

import (
	"context"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/ralph/ralph/hats"
	"github.com/ralph/ralph/internal/sys/proc"
)

// Installed lists the built-in backends whose program is on PATH.
func Installed() []string {
	var names []string
	for _, c := range builtins {
		if c.installed() {
			names = append(names, c.name)
		}
	}
	return names
}

// Missing reports that a backend has a program of its own, which is not on PATH.
func Missing(name string) bool {
	c, _ := builtin(name)
	return c.program != "" && !c.installed()
}

// installed runs the program only if other tools share its name.
func (c cli) installed() bool {
	if _, err := exec.LookPath(c.program); err != nil || c.helpMentions == "" {
		return err == nil
	}
	var help strings.Builder
	proc.Run(context.Background(), proc.Spec{Argv: []string{c.program, "--help"}, Stdout: &help, Timeout: 10 * time.Second})
	return strings.Contains(help.String(), c.helpMentions)
}

// Resolve returns a backend's name, or for Auto the first that is installed,
// in the workflow's order or else that of Names.
func Resolve(w *hats.Workflow, name string) (string, error) {
	priority, defined := w.AgentPriority, w.BackendDefs
	if name != Auto && name != "" {
		_, err := Agent{Name: name, Defined: defined}.cli()
		return name, err
	}
	if len(priority) == 0 {
		priority = Names()
	}
	var sought []string
	for _, candidate := range priority {
		c, err := Agent{Name: candidate, Defined: defined}.cli()
		switch {
		case err != nil:
			return "", fmt.Errorf("agent_priority: %w", err)
		case c.program == "", slices.Contains(w.DisabledBackends, candidate):
		case c.installed():
			return candidate, nil
		default:
			sought = append(sought, c.program)
		}
	}
	return "", fmt.Errorf("no agent CLI is on PATH (looked for %s): install one, such as with `%s`, or see `ralph demo`, which needs none",
		strings.Join(slices.Compact(sought), ", "), builtins[0].install)
}
